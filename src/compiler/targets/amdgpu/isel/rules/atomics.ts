/** Atomics that the hardware has. `atomic-expand` turns the others into loops around `cmpxchg`. */
import { isOp, type Instruction } from '../../../../ir/instruction.ts';
import type { AtomicOperation } from '../../../../ir/opcodes.ts';
import { AddressSpace, spaceOf } from '../../address-spaces.ts';
import { withModifiers } from '../../mir/instruction.ts';
import type { Tuple } from '../../mir/operand.ts';
import { compare } from '../emit/compares.ts';
import { wordsOf, type Words } from '../emit/words.ts';
import { packWords, unpackWords, type Leaf } from '../leaves.ts';
import type { Rules, Selector } from '../selector.ts';
import { addressingMode, operandsOf, type AddressingMode } from './addressing-modes.ts';
import { atomicPolicy, withOrdering } from './memory-model.ts';
import { addressOf } from './pointers.ts';

/** The name in vector memory, if any, and in LDS, where `#` stands for the place of `_rtn`. */
const NAMES: Partial<Record<AtomicOperation, readonly [vector: string | undefined, lds: string]>> = {
  xchg: ['swap', 'wrxchg_rtn_b'],
  add: ['add', 'add#_u'],
  sub: ['sub', 'sub#_u'],
  and: ['and', 'and#_b'],
  or: ['or', 'or#_b'],
  xor: ['xor', 'xor#_b'],
  min: ['smin', 'min#_i'],
  max: ['smax', 'max#_i'],
  umin: ['umin', 'min#_u'],
  umax: ['umax', 'max#_u'],
  uinc_wrap: ['inc', 'inc#_u'],
  udec_wrap: ['dec', 'dec#_u'],
  fadd: [undefined, 'add#_f'],
  fmin: [undefined, 'min#_f'],
  fmax: [undefined, 'max#_f'],
};

/** The opcode of an atomic, which the target may or may not have. */
export function atomicOpcode(
  family: AddressingMode['family'],
  operation: AtomicOperation,
  bits: number,
  returns: boolean,
): string | undefined {
  const [vector, lds] = NAMES[operation] ?? [];
  if (bits !== 32 && bits !== 64) return undefined;
  if (family === 'ds') return lds && `ds_${lds.replace('#', returns ? '_rtn' : '')}${bits}`;
  return vector && vectorAtomicOpcode(family, vector, bits, returns);
}

export function vectorAtomicOpcode(family: string, name: string, bits: number, returns: boolean): string {
  return `${family}_atomic_${name}${bits === 64 ? '_x2' : ''}${returns ? '_rtn' : ''}`;
}

function modeOf(s: Selector, inst: Instruction<'atomicrmw' | 'cmpxchg'>): AddressingMode {
  const [pointer, { type }] = inst.operands();
  if ((inst.data.align ?? Infinity) < s.layout.storeSize(type)) s.refuse('an atomic must be aligned to its size');
  if (spaceOf(pointer) === AddressSpace.private) s.refuse('this atomic must first be expanded by atomic-expand');
  const mode = addressingMode(s, spaceOf(pointer), addressOf(s, pointer));
  return { ...mode, modifiers: withModifiers(mode.modifiers, atomicPolicy(s, inst)) };
}

function emitAtomic(s: Selector, name: string, mode: AddressingMode, ...data: Words[]): Tuple | undefined {
  const tuples = data.map((words) => s.tuple(words, 'vgpr'));
  return s.instr(name, operandsOf(mode, ...tuples), mode.modifiers).defs.at(0);
}

function readModifyWrite(s: Selector, inst: Instruction): Leaf[] | undefined {
  if (!isOp(inst, 'atomicrmw')) return undefined;
  const mode = modeOf(s, inst);
  const data = packWords(s, s.leaves(inst.operand(1)), inst.type);
  const name =
    atomicOpcode(mode.family, inst.data.operation, s.layout.sizeInBits(inst.type), inst.hasUses) ??
    s.refuse(`Reconverge cannot compile an atomic ${inst.data.operation} of this type in this address space`);
  const old = withOrdering(s, inst, () => emitAtomic(s, name, mode, data));
  return old && unpackWords(s, wordsOf(old), inst.type);
}

function compareAndExchange(s: Selector, inst: Instruction): Leaf[] | undefined {
  if (!isOp(inst, 'cmpxchg')) return undefined;
  const mode = modeOf(s, inst);
  const bits = s.bitsOf(inst.operand(1));
  if (bits !== 32 && bits !== 64) s.refuse(`Reconverge cannot compile an atomic exchange of ${bits} bits`);
  const [expected, replacement] = [s.words(inst.operand(1)), s.words(inst.operand(2))];
  const result = withOrdering(s, inst, () => {
    if (mode.family !== 'ds') {
      return emitAtomic(s, vectorAtomicOpcode(mode.family, 'cmpswap', bits, true), mode, [...replacement, ...expected]);
    }
    return s.has('ds_cmpst_rtn_b32')
      ? emitAtomic(s, `ds_cmpst_rtn_b${bits}`, mode, expected, replacement)
      : emitAtomic(s, `ds_cmpstore_rtn_b${bits}`, mode, replacement, expected);
  });
  const old = result ? wordsOf(result).slice(0, expected.length) : [];
  return [old, compare(s, 'eq', old, expected, bits)];
}

export const ATOMIC_RULES: Rules = {
  atomicrmw: readModifyWrite,
  cmpxchg: compareAndExchange,
  fence: (s, inst) => (isOp(inst, 'fence') ? withOrdering(s, inst, () => undefined) : undefined),
};
