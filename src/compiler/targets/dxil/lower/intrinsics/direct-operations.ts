// The intrinsics that are one DXIL operation each.

import { callArguments } from '../../../../ir/calls.ts';
import { i32Constant, intConstant, type Constant } from '../../../../ir/constants.ts';
import { I16, I32, I8, memberCount, scalarCount, scalarOf, type Type } from '../../../../ir/types.ts';
import type { Value } from '../../../../ir/value.ts';
import { buildVector, checkSignature, componentOf, refuse } from '../intrinsic-calls.ts';
import { replaceMembers, timesOf, type Call } from '../intrinsic-calls.ts';
import { resultType, type OperationBuilder } from './operation-builder.ts';

/** Replaces the builder's call. */
export type Lowering = (out: OperationBuilder) => void;
export type LoweringTable = Readonly<Record<string, Lowering | undefined>>;

interface Details {
  /** Whose scalar names the overload, if not the type of the first argument. */
  readonly overload?: 'result' | 'last' | 'none';
  /** Constants that follow the intrinsic's arguments. */
  readonly extra?: readonly Constant[];
  /** The DXIL name of the struct that it returns, in place of a literal struct or a vector. */
  readonly struct?: string | ((result: Type) => string);
  /** Whether the operation takes each lane of the last argument as an operand. */
  readonly spreadsLast?: boolean;
}

export interface DirectOperation extends Details {
  readonly operation: string;
  /** As `checkSignature` takes it. */
  readonly signature: string;
}

type Rows = Record<string, DirectOperation>;

function direct(operation: string, signature: string, details?: Details): DirectOperation {
  return { operation, signature, ...details };
}

function lowerDirectly(out: OperationBuilder, row: DirectOperation): void {
  const { call, builder, module } = out;
  const { operation, overload, extra = [], struct } = row;
  checkSignature(call, row.signature);
  const args = callArguments(call);
  const last = row.spreadsLast ? args.pop() : undefined;
  if (last) args.push(...timesOf(scalarCount(last.type), (lane) => componentOf(builder, last, lane)));
  const scalar = scalarOf((overload === 'last' && last ? last : call).type);
  const overloaded = overload === 'none' ? undefined : overload ? scalar : args[0].type;
  const result = resultType(module, call.type, typeof struct === 'function' ? struct(call.type) : struct);
  replaceCall(out, out.emit(operation, overloaded, result, [...args, ...extra], call.name));
}

/** `made` may return a named struct where the intrinsic returns the same members in a literal one, or in a vector. */
export function replaceCall({ call, builder }: OperationBuilder, made: Call): void {
  const member = (index: number): Value => builder.extractValue(made, [index]);
  if (made.type === call.type) {
    call.replaceWith(made);
  } else if (call.type.kind === 'vector') {
    call.replaceWith(buildVector(builder, call.type, timesOf(memberCount(call.type), member)));
  } else {
    for (const user of call.users()) if (user.opcode === 'extractvalue') user.setOperand(0, made);
    replaceMembers(call, member);
  }
}

/** Rows for intrinsics that share a signature: the name after `llvm.`, and the operation. */
function family(signature: string, operations: Record<string, string>, details?: Details): Rows {
  return Object.fromEntries(
    Object.entries(operations).map(([name, operation]) => [`llvm.${name}`, direct(operation, signature, details)]),
  );
}

/** Rows for intrinsics that share an operation, whose codes for them are their positions in `names`. */
function coded(prefix: string, names: string, operation: string, signature: string, ...after: number[]): Rows {
  const codes = (first: number): Constant[] => [first, ...after].map((code) => intConstant(I8, code));
  const rows = names
    .split(' ')
    .map((name, code): [string, DirectOperation] => [
      `llvm.dx.${prefix}${name}`,
      direct(operation, signature, { extra: codes(code) }),
    ]);
  return Object.fromEntries(rows.filter(([name]) => !name.endsWith(NO_INTRINSIC)));
}

const NO_INTRINSIC = '-';
const [SIGNED, UNSIGNED] = [0, 1];
const LANE_SET = 'i32 i32 i32 i32';

/** DXIL counts in an i32, whatever the operand's width. */
function lowerPopulationCount(out: OperationBuilder): void {
  const { call } = out;
  checkSignature(call, 'I I');
  const count = out.emit('Countbits', call.type, I32, callArguments(call), call.name);
  for (const user of call.users()) {
    if (user.type === I32 && ['zext', 'sext', 'trunc'].includes(user.opcode)) user.replaceWith(count);
  }
  if (call.hasUses) call.replaceAllUsesWith(out.builder.resize(count, call.type, 'zext', 'ctpop.cast'));
  call.erase();
}

/** The masks of `llvm.is.fpclass` that have an operation. */
export const CLASS_OPERATIONS: ReadonlyMap<bigint, string> = new Map([
  [0x003n, 'IsNaN'],
  [0x204n, 'IsInf'],
  [0x1f8n, 'IsFinite'],
  [0x108n, 'IsNormal'],
]);

function lowerClassTest(out: OperationBuilder): void {
  const { call } = out;
  checkSignature(call, 'i1 F i32');
  const [value, mask] = callArguments(call);
  const operation = mask.kind === 'int' ? CLASS_OPERATIONS.get(mask.value) : undefined;
  if (!operation) refuse(call, 'DXIL has no operation for this class test: run dxil-intrinsic-expansion first');
  call.replaceWith(out.emit(operation, value.type, call.type, [value], call.name));
}

/** Wait for the whole group, and order accesses to group-shared memory. */
const GROUP_BARRIER_MODE = 1 | 8;

const dotSignature = (length: number): string => `F${' F'.repeat(2 * length)}`;

// prettier-ignore
export const DIRECT_OPERATIONS: Readonly<Record<string, DirectOperation | undefined>> = {
  ...family('F F', {
    fabs: 'FAbs', cos: 'Cos', sin: 'Sin', tan: 'Tan', acos: 'Acos', asin: 'Asin', atan: 'Atan', cosh: 'Hcos',
    sinh: 'Hsin', tanh: 'Htan', exp2: 'Exp', log2: 'Log', sqrt: 'Sqrt', roundeven: 'Round_ne', rint: 'Round_ne',
    nearbyint: 'Round_ne', floor: 'Round_ni', ceil: 'Round_pi', trunc: 'Round_z', 'dx.frac': 'Frc', 'dx.rsqrt': 'Rsqrt',
    'dx.ddx.coarse': 'DerivCoarseX', 'dx.ddy.coarse': 'DerivCoarseY', 'dx.ddx.fine': 'DerivFineX',
    'dx.ddy.fine': 'DerivFineY', 'dx.saturate': 'Saturate',
  }),
  ...family('i1 F', { 'dx.isinf': 'IsInf', 'dx.isnan': 'IsNaN' }),
  ...family('I I', { bitreverse: 'Bfrev' }),
  ...family('i32 I', { 'dx.firstbitlow': 'FirstbitLo', 'dx.firstbituhigh': 'FirstbitHi', 'dx.firstbitshigh': 'FirstbitSHi' }),
  ...family('F F F', { maxnum: 'FMax', minnum: 'FMin' }),
  ...family('I I I', { smax: 'IMax', smin: 'IMin', umax: 'UMax', umin: 'UMin' }),
  ...family('F F F F', { fmuladd: 'FMad', fma: 'Fma' }),
  ...family('I I I I', { 'dx.imad': 'IMad', 'dx.umad': 'UMad' }),
  ...family('i32 i32 i32 i32', { 'dx.dot4add.i8packed': 'Dot4AddI8Packed', 'dx.dot4add.u8packed': 'Dot4AddU8Packed' }),
  ...family('i32 i32', { 'dx.thread.id': 'ThreadId', 'dx.group.id': 'GroupId', 'dx.thread.id.in.group': 'ThreadIdInGroup' }),
  ...family('i1 i1', { 'dx.wave.any': 'WaveAnyTrue', 'dx.wave.all': 'WaveAllTrue' }, { overload: 'none' }),
  ...family('i32', { 'dx.wave.getlaneindex': 'WaveGetLaneIndex', 'dx.wave.get.lane.count': 'WaveGetLaneCount' }, { overload: 'none' }),
  ...family('i32', {
    'dx.sample.index': 'SampleIndex', 'dx.coverage': 'Coverage', 'dx.inner.coverage': 'InnerCoverage',
    'dx.view.id': 'ViewID', 'dx.start.vertex.location': 'StartVertexLocation',
    'dx.start.instance.location': 'StartInstanceLocation',
  }, { overload: 'result' }),
  ...coded('wave.reduce.', 'sum product min max', 'WaveActiveOp', 'N N', SIGNED),
  ...coded('wave.reduce.u', 'sum product min max', 'WaveActiveOp', 'N N', UNSIGNED),
  ...coded('wave.reduce.', 'and or xor', 'WaveActiveBit', 'I I'),
  ...coded('wave.prefix.', 'sum product', 'WavePrefixOp', 'N N', SIGNED),
  ...coded('wave.prefix.u', 'sum product', 'WavePrefixOp', 'N N', UNSIGNED),
  ...coded('wave.multiprefix.', 'sum and or xor product', 'WaveMultiPrefixOp', `N N ${LANE_SET}`, SIGNED),
  ...coded('wave.multiprefix.u', 'sum - - - product', 'WaveMultiPrefixOp', `N N ${LANE_SET}`, UNSIGNED),
  ...coded('quad.read.across.', 'x y diagonal', 'QuadOp', 'N N'),
  ...coded('quad.', 'any all', 'QuadVote', 'i1 i1'),
  'llvm.uadd.with.overflow': direct('UAddc', 'struct I I', { struct: 'i32c' }),
  'llvm.dx.dot2': direct('Dot2', dotSignature(2)),
  'llvm.dx.dot3': direct('Dot3', dotSignature(3)),
  'llvm.dx.dot4': direct('Dot4', dotSignature(4)),
  'llvm.dx.dot2add': direct('Dot2AddHalf', 'f32 f32 f16 f16 f16 f16'),
  'llvm.dx.asdouble': direct('MakeDouble', 'f64 i32 i32', { overload: 'result' }),
  'llvm.dx.splitdouble': direct('SplitDouble', 'struct f64', { struct: 'splitdouble' }),
  'llvm.dx.legacyf16tof32': direct('LegacyF16ToF32', 'f32 i32', { overload: 'none' }),
  'llvm.dx.flattened.thread.id.in.group': direct('FlattenedThreadIdInGroup', 'i32', { overload: 'result' }),
  'llvm.dx.discard': direct('Discard', 'void i1', { overload: 'none' }),
  'llvm.dx.group.memory.barrier.with.group.sync': direct('Barrier', 'void', { overload: 'none', extra: [i32Constant(GROUP_BARRIER_MODE)] }),
  'llvm.dx.wave.is.first.lane': direct('WaveIsFirstLane', 'i1', { overload: 'none' }),
  'llvm.dx.wave.active.countbits': direct('WaveAllBitCount', 'i32 i1', { overload: 'none' }),
  'llvm.dx.wave.ballot': direct('WaveActiveBallot', 'struct i1', { overload: 'none', struct: 'fouri32' }),
  'llvm.dx.wave.readlane': direct('WaveReadLaneAt', 'N N i32'),
  'llvm.dx.wave.readfirstlane': direct('WaveReadLaneFirst', 'N N'),
  'llvm.dx.wave.all.equal': direct('WaveActiveAllEqual', 'i1 N'),
  'llvm.dx.wave.match': direct('WaveMatch', 'struct N', { struct: 'fouri32' }),
  'llvm.dx.wave.prefix.bit.count': direct('WavePrefixBitCount', 'i32 i1', { overload: 'none' }),
  'llvm.dx.wave.multiprefix.bit.count': direct('WaveMultiPrefixBitCount', `i32 i1 ${LANE_SET}`, { overload: 'none' }),
  'llvm.dx.quad.read.lane.at': direct('QuadReadLaneAt', 'N N i32'),
  'llvm.dx.legacyf32tof16': direct('LegacyF32ToF16', 'i32 f32', { overload: 'none' }),
  'llvm.dx.msad': direct('Msad', 'I I I I'),
  'llvm.dx.unpack4x8': direct('Unpack4x8', 'W i8 i32', {
    overload: 'result', struct: (result) => (scalarOf(result) === I16 ? 'fouri16' : 'fouri32'),
  }),
  'llvm.dx.pack4x8': direct('Pack4x8', 'i32 i8 W', { overload: 'last', spreadsLast: true }),
  'llvm.dx.barrier': direct('Barrier', 'void i32', { overload: 'none' }),
  'llvm.dx.barrier.by.memory.type': direct('BarrierByMemoryType', 'void i32 i32', { overload: 'none' }),
  'llvm.dx.barrier.by.memory.handle': direct('BarrierByMemoryHandle', 'void handle i32', { overload: 'none' }),
  'llvm.dx.is.helper.lane': direct('IsHelperLane', 'i1', { overload: 'result' }),
  'llvm.dx.render.target.sample.count': direct('RenderTargetGetSampleCount', 'i32', { overload: 'none' }),
  'llvm.dx.render.target.sample.position': direct('RenderTargetGetSamplePosition', 'V i32', { overload: 'none', struct: 'SamplePos' }),
};

export const DIRECT_LOWERINGS: LoweringTable = {
  ...Object.fromEntries(
    Object.entries(DIRECT_OPERATIONS).map(([name, row]) => [
      name,
      row && ((out: OperationBuilder) => lowerDirectly(out, row)),
    ]),
  ),
  'llvm.ctpop': lowerPopulationCount,
  'llvm.is.fpclass': lowerClassTest,
};
