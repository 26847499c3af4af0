/**
 * Writes out the `llvm.matrix.*` intrinsics. A matrix is one vector that holds its columns in turn, and the work is
 * done a column at a time.
 *
 * Upstream counterpart: `LowerMatrixIntrinsics`. We do not tile or fuse, and leave element-wise operations whole.
 */
import { Builder } from '../../ir/builder.ts';
import { callArguments, intrinsicName } from '../../ir/calls.ts';
import { intConstant, isZero, poisonConstant } from '../../ir/constants.ts';
import type { Func } from '../../ir/function.ts';
import type { Instruction } from '../../ir/instruction.ts';
import { Flag, INBOUNDS } from '../../ir/opcodes.ts';
import { scalarCount, scalarOf, vectorType } from '../../ir/types.ts';
import type { Value } from '../../ir/value.ts';
import type { FunctionPass, PassContext } from '../../pass/pass.ts';
import { InputError } from '../../support/diagnostics.ts';

type Call = Instruction<'call'>;
/** Gives what replaces the call, if it has a result. */
type Lowering = (builder: Builder, call: Call, args: Value[]) => Value | undefined;

export const lowerMatrixIntrinsics: FunctionPass = {
  name: 'lower-matrix-intrinsics',
  unit: 'function',
  summary: 'Write out matrix loads, stores, transposes and products as work on columns',
  explanation:
    'A GPU has no matrices for a single lane. A front end keeps each as one long vector of its columns, and marks the ' +
    'operations that depend on its shape. This pass turns a product into multiplications and additions of columns, a ' +
    'transpose into a shuffle, and a load or store into one for each column.',
  run: lowerMatrices,
};

const LOWERINGS: ReadonlyMap<string, readonly [what: string, lower: Lowering]> = new Map([
  ['llvm.matrix.transpose', ['a transpose as a shuffle', transpose]],
  ['llvm.matrix.multiply', ['a product as sums of scaled columns', multiply]],
  ['llvm.matrix.column.major.load', ['a load as one for each column', load]],
  ['llvm.matrix.column.major.store', ['a store as one for each column', store]],
]);

function lowerMatrices(fn: Func, context: PassContext): void {
  for (const inst of fn.instructions()) {
    const row = LOWERINGS.get(intrinsicName(inst) ?? '');
    if (!row || !inst.is('call')) continue;
    const result = row[1](Builder.before(inst), inst, callArguments(inst));
    context.remark(`Wrote ${row[0]}`, inst);
    if (result) inst.replaceWith(result);
    else inst.erase();
  }
}

/** Reads the constant sizes, and checks them against the matrices. Each entry names two of the sizes. */
function shapeOf(call: Call, sizes: readonly Value[], ...matrices: [Value, number, number][]): number[] {
  const numbers = sizes.map((size) => (size.kind === 'int' ? Number(size.value) : 0));
  const fits = ([{ type }, rows, columns]: [Value, number, number]): boolean =>
    type.kind === 'vector' && type.length === numbers[rows] * numbers[columns];
  if (matrices.every(fits)) return numbers;
  throw new InputError("a matrix's rows and columns must be constants whose product is its length", call.origin.span);
}

function listOf<T>(length: number, item: (index: number) => T): T[] {
  return Array.from({ length }, (_, index) => item(index));
}

function pick(builder: Builder, vector: Value, count: number, lane: (index: number) => number, name = ''): Value {
  if (count === 1) return builder.extractElement(vector, lane(0), name);
  return builder.shuffleVector(vector, poisonConstant(vector.type), listOf(count, lane), name);
}

/** The columns, which are scalars if there is one row, as one vector. */
function join(builder: Builder, columns: readonly Value[]): Value {
  const rows = scalarCount(columns[0].type);
  const length = rows * columns.length;
  if (rows > 1 && columns.length === 1) return columns[0];
  return columns.reduce(
    (matrix, column, at) => {
      if (rows === 1) return builder.insertElement(matrix, column, at);
      const isInColumn = (lane: number): boolean => Math.floor(lane / rows) === at;
      const wide = pick(builder, column, length, (lane) => (isInColumn(lane) ? lane % rows : -1));
      return at === 0
        ? wide
        : builder.shuffleVector(
            matrix,
            wide,
            listOf(length, (lane) => lane + (isInColumn(lane) ? length : 0)),
          );
    },
    poisonConstant(vectorType(scalarOf(columns[0].type), length)),
  );
}

function transpose(builder: Builder, call: Call, [matrix, ...sizes]: Value[]): Value {
  const [rows, columns] = shapeOf(call, sizes, [matrix, 0, 1]);
  if (rows === 1 || columns === 1) return matrix;
  return pick(
    builder,
    matrix,
    rows * columns,
    (lane) => (lane % columns) * rows + Math.floor(lane / columns),
    'transposed',
  );
}

function multiply(builder: Builder, call: Call, [left, right, ...sizes]: Value[]): Value {
  const [rows, inner, columns] = shapeOf(call, sizes, [left, 0, 1], [right, 1, 2], [call, 0, 2]);
  const isFloat = scalarOf(call.type).kind === 'float';
  const times = (a: Value, b: Value): Value => builder.binary(isFloat ? 'fmul' : 'mul', a, b, '', call.flags);
  const plusProduct = (sum: Value, a: Value, b: Value): Value => {
    if (!isFloat || !call.hasFlag(Flag.contract))
      return builder.binary(isFloat ? 'fadd' : 'add', sum, times(a, b), '', call.flags);
    const fused = builder.intrinsic('llvm.fmuladd', [a.type], a.type, [a, b, sum]);
    fused.setFlags(call.flags);
    return fused;
  };
  const leftColumns = listOf(inner, (column) => pick(builder, left, rows, (row) => column * rows + row, 'column'));
  const products = listOf(columns, (column) => {
    const factor = (at: number): Value => pick(builder, right, rows, () => column * inner + at);
    return leftColumns.reduce(
      (sum, each, at) => (at === 0 ? sum : plusProduct(sum, each, factor(at))),
      times(leftColumns[0], factor(0)),
    );
  });
  return join(builder, products);
}

function columnAddress(builder: Builder, matrix: Value, [pointer, stride]: Value[], column: number): Value {
  if (column === 0) return pointer;
  const start =
    stride.kind === 'int'
      ? intConstant(stride.type, stride.value * BigInt(column))
      : builder.binary('mul', stride, intConstant(stride.type, column));
  return builder.gep(scalarOf(matrix.type), pointer, [start], '', INBOUNDS);
}

function markAccess(access: Instruction, isVolatile: Value): Instruction {
  if (!isZero(isVolatile)) access.setFlags(Flag.volatile);
  return access;
}

function load(builder: Builder, call: Call, args: Value[]): Value {
  const [rows, columns] = shapeOf(call, args.slice(3), [call, 0, 1]);
  const scalar = scalarOf(call.type);
  const [type, align] = [rows === 1 ? scalar : vectorType(scalar, rows), builder.module.layout.abiAlign(scalar)];
  const loadColumn = (at: number): Value =>
    markAccess(builder.load(type, columnAddress(builder, call, args, at), 'column', align), args[2]);
  return join(builder, listOf(columns, loadColumn));
}

function store(builder: Builder, call: Call, [matrix, ...args]: Value[]): undefined {
  const [rows, columns] = shapeOf(call, args.slice(3), [matrix, 0, 1]);
  const align = builder.module.layout.abiAlign(scalarOf(matrix.type));
  for (let at = 0; at < columns; at++) {
    const column = pick(builder, matrix, rows, (row) => at * rows + row, 'column');
    markAccess(builder.store(column, columnAddress(builder, matrix, args, at), align), args[2]);
  }
}
