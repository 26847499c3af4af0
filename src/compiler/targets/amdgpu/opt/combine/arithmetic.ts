/** Pairs of operations that one instruction can do. */
import { clampsNanToZero } from '../../float-mode.ts';
import type { Unit } from '../../isa/opcode.ts';
import { exactLog2 } from '../../isa/word-bits.ts';
import { withModifiers, type MachineInstr } from '../../mir/instruction.ts';
import { immediate, isVgpr, sameRegisters, type Operand } from '../../mir/operand.ts';
import { float32ToNumber } from '../../../../support/float.ts';
import {
  bothOrders,
  kindOf,
  operationOf,
  ruleFor,
  type Combiner,
  type CombineRule,
  type Operation,
} from './combiner.ts';

/** By `outer inner`: the instruction that takes the inner sources and then the other outer one. */
const FUSIONS: Partial<Record<string, string>> = {
  'add add': 'v_add3_u32',
  'add shl': 'v_lshl_add_u32',
  'add xor': 'v_xad_u32',
  'add v_mul_u32_u24': 'v_mad_u32_u24',
  'add v_mul_i32_i24': 'v_mad_i32_i24',
  'shl add': 'v_add_lshl_u32',
  'or shl': 'v_lshl_or_b32',
  'or and': 'v_and_or_b32',
  'or or': 'v_or3_b32',
  'xor xor': 'v_xor3_b32',
  ...Object.fromEntries(
    ['min', 'max'].flatMap((which) =>
      ['i32', 'u32', 'f32', 'f16'].map((type) => [`v_${which}_${type} v_${which}_${type}`, `v_${which}3_${type}`]),
    ),
  ),
  ...Object.fromEntries(
    ['i32', 'u32', 'f32'].flatMap((type) => [
      [`v_min_${type} v_max_${type}`, `v_maxmin_${type}`],
      [`v_max_${type} v_min_${type}`, `v_minmax_${type}`],
    ]),
  ),
};

const OUTER_KINDS = Object.keys(FUSIONS).map((pair) => pair.split(' ')[0]);

/** The opcodes that do one of these operations, on one unit or on either. */
function doing(kinds: readonly string[], unit?: Unit): CombineRule['suits'] {
  return (opcode) => kinds.includes(kindOf(opcode)) && (unit === undefined || opcode.unit === unit);
}

/** The operation of an instruction whose carry, if it has one, nothing reads. */
function plainOperation(c: Combiner, instr: MachineInstr): Operation | undefined {
  return instr.defs.length === 2 && c.isUsed(instr.defs[1]) ? undefined : operationOf(instr);
}

function inner(c: Combiner, operand: Operand, kind: string): Operation | undefined {
  const operation = operationOf(c.soleProducer(operand));
  return operation?.kind === kind ? operation : undefined;
}

const fuseThreeSources = ruleFor(doing(OUTER_KINDS, 'valu'), (c, instr) => {
  const outer = plainOperation(c, instr);
  if (!outer) return false;
  return bothOrders(outer).some(([first, other], order) => {
    const nested = order === 0 || outer.kind !== 'shl' ? operationOf(c.soleProducer(first)) : undefined;
    const fused = nested && FUSIONS[`${outer.kind} ${nested.kind}`];
    return fused !== undefined && nested !== undefined && c.rewrite(instr, fused, [nested.a, nested.b, other]);
  });
});

const addConstantsFirst = ruleFor(doing(['add']), (c, instr) => {
  const outer = plainOperation(c, instr);
  const nested = outer && inner(c, outer.a, 'add');
  const first = nested && c.constant(nested.b);
  const second = nested && c.constant(outer.b);
  if (!nested || first === undefined || second === undefined) return false;
  return c.rewrite(instr, instr.name, [nested.a, immediate(first + second)]);
});

const fuseScalarShiftAndAdd = ruleFor(['s_add_i32'], (c, instr) => {
  const outer = operationOf(instr);
  return (outer ? bothOrders(outer) : []).some(([first, other]) => {
    const shift = inner(c, first, 'shl');
    return shift !== undefined && c.rewrite(instr, `s_lshl${c.constant(shift.b)}_add_u32`, [shift.a, other]);
  });
});

/** With a float maximum outside, a NaN would come out as the upper bound, and the median gives the lower. */
const OUTER_BOUNDS = ['v_min_i32', 'v_max_i32', 'v_min_u32', 'v_max_u32', 'v_min_f32'];

/** A minimum and a maximum with constant bounds in the right order. */
const formMedian = ruleFor(OUTER_BOUNDS, (c, instr) => {
  const { which, type } = instr.opcode.extreme ?? {};
  const nested = inner(c, instr.uses[0], `v_${which === 'min' ? 'max' : 'min'}_${type}`);
  if (!nested) return false;
  const bounds = which === 'min' ? [nested.b, instr.uses[1]] : [instr.uses[1], nested.b];
  const [low, high] = bounds.map((bound) => {
    const bits = c.constant(bound);
    return bits === undefined ? NaN : type === 'f32' ? float32ToNumber(bits) : type === 'u32' ? bits >>> 0 : bits;
  });
  return low < high && c.rewrite(instr, `v_med3_${type}`, [nested.a, ...bounds]);
});

const ONE_AS_FLOAT = 0x3f800000;
const CAN_CLAMP = new Set(
  ['add', 'sub', 'mul', 'fma', 'fma_mix', 'mad', 'rcp', 'rsq', 'sqrt', 'exp', 'log', 'sin', 'cos'].map(
    (stem) => `v_${stem}_f32`,
  ),
);

/** Float instructions can hold their own result between 0 and 1. Like the median, they turn a NaN into 0. */
const foldClamp = ruleFor(['v_med3_f32'], (c, instr) => {
  if (c.constant(instr.uses[1]) !== 0 || c.constant(instr.uses[2]) !== ONE_AS_FLOAT) return false;
  const source = c.soleProducer(instr.uses[0]);
  if (!source || !CAN_CLAMP.has(source.name) || !clampsNanToZero(c.fn.source)) return false;
  const modifiers = withModifiers(source.modifiers, { clamp: true });
  return c.rewrite(source, source.name, source.uses, source.defs, modifiers) && c.takeOver(instr, source);
});

function rewriteAsField(
  c: Combiner,
  instr: MachineInstr,
  sign: string,
  source: Operand,
  offset: number,
  width: number,
): boolean {
  if (isVgpr(instr.defs[0])) return c.rewrite(instr, `v_bfe_${sign}32`, [source, immediate(offset), immediate(width)]);
  return c.rewrite(instr, `s_bfe_${sign}32`, [source, immediate((width << 16) | offset)]);
}

/** The second source, if it is constant. A shift reads only five bits of it. */
function constantOf(c: Combiner, { kind, b }: Operation): number | undefined {
  const value = c.constant(b);
  return value !== undefined && ['shl', 'lshr', 'ashr'].includes(kind) ? value & 31 : value;
}

/** A shift and a mask, or two shifts. */
const extractField = ruleFor(doing(['and', 'lshr', 'ashr']), (c, instr) => {
  const outer = instr.writes.length === 1 ? operationOf(instr) : undefined;
  const nested = outer && operationOf(c.soleProducer(outer.a));
  const first = nested && constantOf(c, nested);
  const second = nested && constantOf(c, outer);
  if (!outer || !nested || first === undefined || second === undefined) return false;
  if (outer.kind === 'and' && (nested.kind === 'lshr' || nested.kind === 'ashr')) {
    const width = exactLog2(second + 1);
    return width !== undefined && first + width <= 32 && rewriteAsField(c, instr, 'u', nested.a, first, width);
  }
  if (nested.kind !== 'shl' || (outer.kind !== 'lshr' && outer.kind !== 'ashr') || first > second) return false;
  return rewriteAsField(c, instr, outer.kind === 'ashr' ? 'i' : 'u', nested.a, second - first, 32 - second);
});

const formFunnelShift = ruleFor(['v_or_b32'], (c, instr) => {
  const outer = operationOf(instr);
  return (outer ? bothOrders(outer) : []).some(([first, second]) => {
    const [high, low] = [inner(c, first, 'shl'), inner(c, second, 'lshr')];
    const isWholeWord = high && low && (constantOf(c, high) ?? NaN) + (constantOf(c, low) ?? NaN) === 32;
    return isWholeWord === true && c.rewrite(instr, 'v_alignbit_b32', [high.a, low.a, low.b]);
  });
});

/** `((x ^ y) & mask) ^ y`, and `(x & mask) | (y & ~mask)`. */
const formBitSelect = ruleFor(['v_xor_b32', 'v_or_b32'], (c, instr) => {
  const outer = operationOf(instr);
  return (outer ? bothOrders(outer) : []).some(([first, second]) => {
    const masked = inner(c, first, 'and');
    return (masked ? bothOrders(masked) : []).some(([value, mask]) => {
      const sides = outer?.kind === 'xor' ? sidesOfDifference(c, value, second) : sidesOfUnion(c, value, mask, second);
      return sides !== undefined && c.rewrite(instr, 'v_bfi_b32', [mask, ...sides]);
    });
  });
});

function sidesOfDifference(c: Combiner, difference: Operand, y: Operand): [Operand, Operand] | undefined {
  const operation = inner(c, difference, 'xor');
  return operation && bothOrders(operation).find(([, second]) => sameRegisters(second, y));
}

function sidesOfUnion(c: Combiner, x: Operand, mask: Operand, rest: Operand): [Operand, Operand] | undefined {
  const operation = inner(c, rest, 'and');
  const isInverse = ([, other]: Operand[]): boolean => {
    const inversion = operationOf(c.producer(other));
    return inversion?.kind === 'xor' && c.constant(inversion.b) === -1 && sameRegisters(inversion.a, mask);
  };
  const y = operation && bothOrders(operation).find(isInverse)?.[0];
  return y && [x, y];
}

/** Adding a boolean is adding with carry. */
const addBooleanAsCarry = ruleFor(doing(['add', 'sub'], 'valu'), (c, instr) => {
  const outer = plainOperation(c, instr);
  if (!outer) return false;
  return bothOrders(outer)
    .slice(0, outer.kind === 'add' ? 2 : 1)
    .some(([other, bit]) => {
      const select = c.soleProducer(bit);
      const step =
        select?.name === 'v_cndmask_b32' && c.constant(select.uses[0]) === 0 ? c.constant(select.uses[1]) : undefined;
      if (!select || (step !== 1 && step !== -1)) return false;
      const name = (step === 1) === (outer.kind === 'add') ? 'v_addc_co_u32' : 'v_subb_co_u32';
      return c.rewrite(
        instr,
        name,
        [other, immediate(0), select.uses[2]],
        [instr.defs[0], instr.defs[1] ?? c.createMask()],
      );
    });
});

const convertByte = ruleFor(['v_cvt_f32_u32', 'v_cvt_f32_i32'], (c, instr) => {
  const source = c.producer(instr.uses[0]);
  const operation = operationOf(source);
  let offset: number | undefined;
  if (source?.name === 'v_bfe_u32' && c.constant(source.uses[2]) === 8) offset = c.constant(source.uses[1]);
  else if (operation?.kind === 'and' && c.constant(operation.b) === 0xff) offset = 0;
  else if (operation?.kind === 'lshr' && c.constant(operation.b) === 24) offset = 24;
  return (
    source !== undefined &&
    offset !== undefined &&
    c.rewrite(instr, `v_cvt_f32_ubyte${offset / 8}`, [operation?.a ?? source.uses[0]])
  );
});

export const ARITHMETIC_RULES: readonly CombineRule[] = [
  addConstantsFirst,
  extractField,
  formFunnelShift,
  formBitSelect,
  formMedian,
  foldClamp,
  addBooleanAsCarry,
  fuseThreeSources,
  fuseScalarShiftAndAdd,
  convertByte,
];
