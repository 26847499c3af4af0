/** Spells the parts of the source's variables that registers and values hold. */
import { memoryAccess, stripConstantOffsets } from '../../compiler/ir/addressing.ts';
import { homeAt, nameOfPart, partsHeldBy, partsIn, type VariablePart } from '../../compiler/ir/source-variables.ts';
import type { Value } from '../../compiler/ir/value.ts';
import type { HeldPart } from '../../compiler/targets/amdgpu/mir/function.ts';

const COMPONENT = /^\.[xyzw]$/;

export function spellPart(part: HeldPart): string {
  return part.word === undefined ? nameOfPart(part) : `${nameOfPart(part)} (word ${part.word})`;
}

/** One name for several parts of a variable: `n.xz`, or else what they are all part of. */
export function spellTogether(parts: readonly VariablePart[]): string {
  const [{ variable, path }] = parts;
  const differing = path.findIndex((step, at) => parts.some((other) => other.path[at] !== step));
  if (differing < 0) return nameOfPart(parts[0]);
  const whole = variable.name + path.slice(0, differing).join('');
  const rests = new Set(parts.map((part) => part.path.slice(differing).join('')));
  if (![...rests].every((rest) => COMPONENT.test(rest))) return whole;
  return `${whole}.${['x', 'y', 'z', 'w'].filter((letter) => rests.has(`.${letter}`)).join('')}`;
}

/**
 * The variable that a scalar of an IR value is. Until its slot is promoted, that shows where it is loaded or stored.
 */
export function variableOf(value: Value, lane: number): VariablePart | undefined {
  const marked = partsHeldBy(value, lane).at(0);
  if (marked || value.kind !== 'instruction') return marked;
  const { layout } = value.function.module;
  const stores = value.users().filter((user) => user.opcode === 'store' && user.operand(0) === value);
  for (const inst of [value, ...stores]) {
    const access = inst.opcode === 'load' || inst.opcode === 'store' ? memoryAccess(inst) : undefined;
    const address = access && stripConstantOffsets(access.pointer, layout);
    const home = address && homeAt(address.base, Number(address.offset));
    if (home) return partsIn(home, value.type, layout)[lane];
  }
  return undefined;
}
