/** The meaning of every operation without effects. Constant folding and the interpreter both compute through it. */
import { calledFunction, callArguments, intrinsicBaseName, isCallSite } from '../calls.ts';
import type { ConstantExpression } from '../constants.ts';
import type { DataLayout } from '../data-layout.ts';
import type { Instruction } from '../instruction.ts';
import type { Opcode } from '../opcodes.ts';
import { subnormalModes, type SubnormalModes } from '../subnormal-modes.ts';
import { scalarOf, type Type } from '../types.ts';
import type { Value } from '../value.ts';
import { AMDGCN_INTRINSICS, APPROXIMATE_AMDGCN_INTRINSICS } from './amdgcn-rules.ts';
import { members } from './datum.ts';
import { APPROXIMATE_INTRINSICS, FLOAT_INSTRUCTIONS, FLOAT_INTRINSICS } from './float-rules.ts';
import { INTEGER_INSTRUCTIONS, INTEGER_INTRINSICS } from './integer-rules.ts';
import { matrixProduct } from './matrix-product.ts';
import { computableFormat, type Evaluator, type Operation, type RuleTable } from './rule.ts';
import { evaluatorFromRule } from './scalar-evaluator.ts';
import { SHAPE_INSTRUCTIONS, SHAPE_INTRINSICS } from './shape-evaluators.ts';
import { mayFlush } from './subnormals.ts';
import { APPROXIMATE_DIRECT3D_INTRINSICS, DIRECT3D_RULES } from './direct3d-rules.ts';

const RULES: RuleTable = {
  ...INTEGER_INSTRUCTIONS,
  ...FLOAT_INSTRUCTIONS,
  ...INTEGER_INTRINSICS,
  ...FLOAT_INTRINSICS,
  ...AMDGCN_INTRINSICS,
  ...DIRECT3D_RULES,
};

/** What `llvm.vector.reduce.*` combines with, where that is not the opcode of the same name. */
const REDUCING_INTRINSICS: Readonly<Record<string, string | undefined>> = {
  smin: 'llvm.smin',
  smax: 'llvm.smax',
  umin: 'llvm.umin',
  umax: 'llvm.umax',
  fmin: 'llvm.minnum',
  fmax: 'llvm.maxnum',
  fminimum: 'llvm.minimum',
  fmaximum: 'llvm.maximum',
};

/** Undefined for an operation that has effects, depends on the machine, or is not modelled. */
export function evaluatorFor(operation: Operation): Evaluator | undefined {
  const name = operation.intrinsic ?? operation.opcode;
  const types = [operation.type, ...operation.operandTypes];
  if (types.some((type) => type.kind === 'vector' && type.scalable)) return undefined;
  if (name.startsWith('llvm.vector.reduce.')) return reduction(operation, name.slice('llvm.vector.reduce.'.length));
  if (name === 'llvm.matrix.multiply') {
    const { type, layout, flags, subnormals } = operation;
    return matrixProduct(operation, (opcode) => binaryEvaluator(opcode, scalarOf(type), layout, flags, subnormals));
  }
  if (DOT_PRODUCT.test(name)) return dotProduct(operation);
  const makeEvaluator = SHAPE_INSTRUCTIONS[name] ?? SHAPE_INTRINSICS[name];
  if (makeEvaluator) return makeEvaluator(operation);
  const makeRule = RULES[name];
  return makeRule && !types.some(isLongFloat) ? evaluatorFromRule(operation, makeRule) : undefined;
}

/** Whether right implementations of the intrinsic may give results that differ a little. */
export function isApproximate(intrinsic: string): boolean {
  return [APPROXIMATE_INTRINSICS, APPROXIMATE_AMDGCN_INTRINSICS, APPROXIMATE_DIRECT3D_INTRINSICS].some(
    (table) => intrinsic in table,
  );
}

/** Whether the operation is arithmetic whose subnormal operands or results may become zero. */
export function flushesSubnormals(operation: Operation): boolean {
  const name = operation.intrinsic ?? operation.opcode;
  return mayFlush(operation) && (name in RULES || name === 'atomicrmw' || name.startsWith('llvm.vector.reduce.'));
}

function isLongFloat(type: Type): boolean {
  return scalarOf(type).kind === 'float' && !computableFormat(type);
}

/** The evaluator of a binary opcode or intrinsic on two values of one type. */
export function binaryEvaluator(
  name: string,
  type: Type,
  layout: DataLayout,
  flags: number = 0,
  subnormals?: SubnormalModes,
): Evaluator | undefined {
  const named = name.startsWith('llvm.') ? { opcode: 'call' as const, intrinsic: name } : { opcode: name as Opcode };
  return evaluatorFor({ ...named, type, operandTypes: [type, type], flags, layout, subnormals });
}

/** Combines in order, after the start value of `fadd` and `fmul`. */
function reduction({ type, layout, flags, subnormals }: Operation, combiner: string): Evaluator | undefined {
  const combine = binaryEvaluator(REDUCING_INTRINSICS[combiner] ?? combiner, type, layout, flags, subnormals);
  if (!combine) return undefined;
  return (operands) => {
    const terms = operands.length === 2 ? [operands[0], ...members(operands[1])] : members(operands[0]);
    return terms.reduce((total, term) => combine([total, term]));
  };
}

export const DOT_PRODUCT = /^llvm\.dx\.dot[234]$/;

/**
 * Direct3D lets hardware fuse the products. Here each is rounded, as in DXC's folding and Mesa's rasterisers.
 * The first vector's scalars all come before the second's.
 */
function dotProduct(operation: Operation): Evaluator | undefined {
  const { type, layout, flags, subnormals, operandTypes } = operation;
  const length = operandTypes.length / 2;
  if (!computableFormat(type) || !Number.isInteger(length) || length < 1 || operandTypes.some((each) => each !== type))
    return undefined;
  const multiply = binaryEvaluator('fmul', type, layout, flags, subnormals);
  const add = binaryEvaluator('fadd', type, layout, flags, subnormals);
  if (!multiply || !add) return undefined;
  return (operands) => {
    let sum = multiply([operands[0], operands[length]]);
    for (let at = 1; at < length; at++) sum = add([sum, multiply([operands[at], operands[length + at]])]);
    return sum;
  };
}

/** The operands that an evaluator takes: for a call, just the arguments. */
export function inputsOf(inst: Instruction): Value[] {
  return isCallSite(inst) ? callArguments(inst) : inst.operands();
}

export function operationOf(inst: Instruction, layout: DataLayout): Operation {
  const [callee, fn] = [calledFunction(inst), inst.parent?.parent];
  const details: Partial<Pick<Operation, 'predicate' | 'indices'> & { mask: readonly number[] }> = Object(inst.data);
  return {
    opcode: inst.opcode,
    intrinsic: callee && intrinsicBaseName(callee),
    type: inst.type,
    operandTypes: inputsOf(inst).map((input) => input.type),
    flags: inst.flags,
    predicate: details.predicate,
    indices: details.indices ?? details.mask,
    layout,
    subnormals: fn && subnormalModes(fn),
  };
}

/** The wrappers that exist only as constants, such as `splat`, give operations that have no evaluator. */
export function operationOfExpression(expression: ConstantExpression, layout: DataLayout): Operation {
  const { flags = 0, predicate, indices } = expression.details;
  const operandTypes = expression.operands.map((operand) => operand.type);
  return {
    opcode: expression.opcode as Opcode,
    type: expression.type,
    operandTypes,
    flags,
    predicate,
    indices,
    layout,
  };
}
