/** Finds the lane loop of an operation that has an evaluator. */
import type { Operation } from '../../../compiler/ir/fold/rule.ts';
import { F32, scalarOf } from '../../../compiler/ir/types.ts';
import { arithmeticLoop, floatLoop } from './float-loops.ts';
import { integerLoop } from './integer-loops.ts';
import { inTurn, type LoopMaker } from './loop.ts';
import type { RegisterMaker } from './register.ts';
import { shapeLoop } from './shape-loops.ts';

/** The first vector's scalars all come before the second's. */
function dotProduct(registers: RegisterMaker): LoopMaker {
  return (operands, [result]) => {
    const length = operands.length / 2;
    const products = Array.from({ length }, () => registers.words());
    const sums = products.map((product, at) => (at === 0 ? product : at === length - 1 ? result : registers.words()));
    return inTurn([
      ...products.map((product, at) => arithmeticLoop('fmul', product, operands[at][0], operands[length + at][0])),
      ...sums.slice(1).map((sum, at) => arithmeticLoop('fadd', sum, sums[at], products[at + 1])),
    ]);
  };
}

export function operationLoop(operation: Operation, registers: RegisterMaker): LoopMaker | undefined {
  const { intrinsic = '', type, operandTypes } = operation;
  const first = operandTypes.at(0);
  if (!first) return undefined;
  if (/^llvm\.dx\.dot[234]$/.test(intrinsic)) return type === F32 ? dotProduct(registers) : undefined;
  const moving = shapeLoop(operation, registers);
  if (moving) return moving;
  return scalarOf(first).kind === 'int' ? integerLoop(operation) : floatLoop(operation);
}
