/** An index as a multiple of some value, plus a constant that an instruction can add for free. */
import { knownBits, trailingZeros } from '../../../../analysis/known-bits.ts';
import type { Instruction } from '../../../../ir/instruction.ts';
import { Flag } from '../../../../ir/opcodes.ts';
import { I32 } from '../../../../ir/types.ts';
import type { Value } from '../../../../ir/value.ts';
import type { Selector } from '../selector.ts';

/**
 * An index, extended to the width of the pointer, is `value` extended as `signed` says, times `factor`, plus
 * `constant`.
 */
export interface Term {
  readonly value: Value;
  readonly signed: boolean;
  readonly factor: bigint;
  readonly constant: bigint;
}

const MAX_FACTOR = 256n;

/** Takes constants out of an index, as far as wrapping allows, so that neighbouring accesses share the rest. */
export function splitIndex(s: Selector, index: Value, pointerBits: number): Term {
  let [value, signed, factor, constant] = [index, true, 1n, 0n];
  let term: Term = { value, signed, factor, constant };
  while (value.kind === 'instruction' && value.type.kind === 'int') {
    const isNarrow = value.type.bits < pointerBits;
    const addend = value.operandCount === 2 ? value.operand(1) : undefined;
    const cannotWrap = value.is('or')
      ? value.hasFlag(Flag.disjoint) || fillsClearBits(value)
      : !isNarrow || value.hasFlag(signed ? Flag.nsw : Flag.nuw) || fillsClearBits(value);
    if ((value.opcode === 'add' || value.opcode === 'or') && addend?.kind === 'int' && cannotWrap) {
      constant += factor * (signed || !isNarrow ? addend.signed : addend.value);
    } else if (pointerBits === 32 && factor * factorOf(value) < MAX_FACTOR) {
      factor *= factorOf(value);
    } else if (!isNarrow && (value.opcode === 'sext' || value.opcode === 'zext') && s.bitsOf(value.operand(0)) >= 32) {
      signed = value.opcode === 'sext';
    } else {
      break;
    }
    value = value.operand(0);
    if (constant !== 0n || factor !== 1n) term = { value, signed, factor, constant };
  }
  return term;
}

/**
 * What it multiplies a word by, which wraps as a 32-bit address does and so can join the scale. Otherwise the limit.
 */
function factorOf(inst: Instruction): bigint {
  const amount = inst.type === I32 && (inst.opcode === 'shl' || inst.opcode === 'mul') ? inst.operand(1) : undefined;
  if (amount?.kind !== 'int') return MAX_FACTOR;
  return inst.opcode === 'mul' ? amount.value : 1n << (amount.value & 31n);
}

/** Whether it adds a constant that fits in the low bits which the other operand leaves clear, as in `4 * x + 3`. */
function fillsClearBits(sum: Instruction): boolean {
  const addend = sum.opcode === 'add' || sum.opcode === 'or' ? sum.operand(1) : undefined;
  return (
    addend?.kind === 'int' &&
    addend.signed >= 0n &&
    addend.value >> BigInt(trailingZeros(knownBits(sum.operand(0)))) === 0n
  );
}
