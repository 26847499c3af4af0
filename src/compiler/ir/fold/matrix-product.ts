import { scalarCount, scalarOf } from '../types.ts';
import { members, POISON, type Datum } from './datum.ts';
import type { Evaluator, Operation } from './rule.ts';

/** `llvm.matrix.multiply`, on matrices that hold their columns in turn. `step` evaluates one opcode on scalars. */
export function matrixProduct(
  operation: Operation,
  step: (opcode: string) => Evaluator | undefined,
): Evaluator | undefined {
  const prefix = scalarOf(operation.type).kind === 'float' ? 'f' : '';
  const [multiply, add] = [step(`${prefix}mul`), step(`${prefix}add`)];
  if (!multiply || !add) return undefined;
  return ([left, right, rowCount, innerCount]) => {
    const [rows, inner] = [Number(rowCount), Math.min(Number(innerCount), members(left).length)];
    return Array.from({ length: scalarCount(operation.type) }, (_, at) => {
      const [row, column] = [at % rows, Math.floor(at / rows)];
      const term = (k: number): Datum =>
        multiply([members(left)[k * rows + row] ?? POISON, members(right)[column * inner + k] ?? POISON]);
      let sum = term(0);
      for (let k = 1; k < inner; k++) sum = add([sum, term(k)]);
      return sum;
    });
  };
}
