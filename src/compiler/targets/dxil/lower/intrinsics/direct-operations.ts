// The intrinsics that are one DXIL operation each.

import { callArguments } from '../../../../ir/calls.ts';
import { i32Constant, intConstant } from '../../../../ir/constants.ts';
import { I32, I8 } from '../../../../ir/types.ts';
import type { Value } from '../../../../ir/value.ts';
import { checkSignature, refuse, replaceMembers, type Call } from '../intrinsic-calls.ts';
import { dxilStruct, type OperationBuilder } from './operation-builder.ts';

/** Replaces the builder's call. */
export type Lowering = (out: OperationBuilder) => void;
export type LoweringTable = Readonly<Record<string, Lowering | undefined>>;

interface Details {
  /** Whose type names the overload. By default, the first argument's. */
  readonly overload?: 'result' | 'none';
  /** Constants that follow the intrinsic's arguments. */
  readonly extra?: readonly Value[];
  /** The DXIL name of the struct that it returns. */
  readonly struct?: string;
}

/** `signature` is as `checkSignature` takes it. */
function direct(operation: string, signature: string, { overload, extra = [], struct }: Details = {}): Lowering {
  return (out) => {
    const { call } = out;
    checkSignature(call, signature);
    const args = callArguments(call);
    const overloaded = overload === 'none' ? undefined : overload === 'result' ? call.type : args[0].type;
    const result = struct && call.type.kind === 'struct' ? dxilStruct(out.module, struct, call.type.fields) : call.type;
    replaceCall(out, out.emit(operation, overloaded, result, [...args, ...extra], call.name));
  };
}

/** `made` may return a named struct where the intrinsic returns a literal one with the same members. */
export function replaceCall({ call, builder }: OperationBuilder, made: Call): void {
  if (made.type === call.type) {
    call.replaceWith(made);
    return;
  }
  for (const user of call.users()) if (user.opcode === 'extractvalue') user.setOperand(0, made);
  replaceMembers(call, (index) => builder.extractValue(made, [index]));
}

/** Rows for intrinsics that share a signature: the name after `llvm.`, and the operation. */
function family(signature: string, operations: Record<string, string>, details?: Details): LoweringTable {
  const rows = Object.entries(operations).map(([name, operation]) => [
    `llvm.${name}`,
    direct(operation, signature, details),
  ]);
  return Object.fromEntries(rows) as LoweringTable;
}

const WAVE_REDUCTIONS = ['sum', 'product', 'min', 'max'];

function waveReductions(): LoweringTable {
  const rows = WAVE_REDUCTIONS.flatMap((reduction, code) =>
    ['', 'u'].map((sign, isUnsigned) => [
      `llvm.dx.wave.reduce.${sign}${reduction}`,
      direct('WaveActiveOp', 'N N', { extra: [intConstant(I8, code), intConstant(I8, isUnsigned)] }),
    ]),
  );
  return Object.fromEntries(rows) as LoweringTable;
}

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
export const DIRECT_LOWERINGS: LoweringTable = {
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
  ...waveReductions(),
  'llvm.ctpop': lowerPopulationCount,
  'llvm.is.fpclass': lowerClassTest,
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
};
