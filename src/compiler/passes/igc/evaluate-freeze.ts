/**
 * Removes every `freeze`. Of undef or poison it becomes a fixed constant, and of anything else its operand.
 *
 * Upstream counterpart: IGC's `EvaluateFreeze`.
 */
import { reachableFrom } from '../../graph/orders.ts';
import { constantParts, intConstant, isConstant, isUndefOrPoison, zeroConstant } from '../../ir/constants.ts';
import type { Instruction } from '../../ir/instruction.ts';
import type { Value } from '../../ir/value.ts';
import type { FunctionPass } from '../../pass/pass.ts';
import { InputError } from '../../support/diagnostics.ts';
import { printType, printValue } from '../../text/printer.ts';

/** Patterns that spell "FREEZE" and stand out in a dump, by the least width that holds each. */
const MARKERS: readonly (readonly [bits: number, pattern: bigint])[] = [
  [64, 0xf4ee7e00f4ee7e00n],
  [32, 0xf4ee7e00n],
  [16, 0xf47en],
];

export const evaluateFreeze: FunctionPass = {
  name: 'igc-evaluate-freeze',
  unit: 'function',
  summary: "Replace each freeze with its operand, or with a marker constant, as Intel's IGC does",
  explanation:
    '`freeze` turns undef or poison into some fixed value, and leaves any other value alone. Hardware has no poison, so ' +
    'IGC drops the instruction. Where the operand is plainly undef it picks a constant that is easy to spot in a ' +
    'register dump: 0xF4EE7E00 for a 32-bit integer. If the operand turns out to be poison only when the code runs, the ' +
    'poison now gets through, and bisecting reports that.',
  run(fn, context) {
    for (const freeze of fn.instructions().filter((inst) => inst.opcode === 'freeze')) {
      const value = frozenValue(freeze);
      const isMarker = value !== freeze.operand(0);
      context.remark(isMarker ? `A freeze of nothing defined became ${printValue(value)}` : 'Dropped a freeze', freeze);
      freeze.replaceWith(value);
    }
  },
};

function frozenValue(freeze: Instruction): Value {
  const { type } = freeze;
  const operand = freeze.operand(0);
  // Only in unreachable code can a freeze be its own operand.
  if (operand === freeze) return zeroConstant(type);
  if (!isConstant(operand) || ![...reachableFrom([operand], constantParts)].some(isUndefOrPoison)) return operand;
  if (type.kind === 'int') return intConstant(type, MARKERS.find(([bits]) => type.bits >= bits)?.[1] ?? 0n);
  if (type.kind === 'float') return zeroConstant(type);
  throw new InputError(
    `igc-evaluate-freeze has no value for an undefined ${printType(type)}: it handles only scalar integers and floats`,
    freeze.origin.span,
  );
}
