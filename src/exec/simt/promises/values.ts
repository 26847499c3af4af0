/**
 * What attributes and metadata promise about a value. A broken promise makes it poison, which is undefined behaviour
 * only where the value is also promised to be defined.
 */
import { findAttribute, hasAttribute, type AttributeSet } from '../../../compiler/ir/attributes.ts';
import { calledFunction, callArguments } from '../../../compiler/ir/calls.ts';
import { POISON, isDefined, isList, type Datum } from '../../../compiler/ir/fold/datum.ts';
import { computableFormat } from '../../../compiler/ir/fold/rule.ts';
import type { Instruction } from '../../../compiler/ir/instruction.ts';
import { addressSpaceOf, scalarOf, type Type } from '../../../compiler/ir/types.ts';
import { floatClass } from '../../../compiler/support/float.ts';
import { wrap } from '../../../compiler/support/integer.ts';
import { Trap } from '../../launch/run-error.ts';
import type { Column } from '../behaviour.ts';
import type { Wave } from '../wave.ts';

/** Gives the value as the promises leave it, in the wave's current lane. */
export type Check = (wave: Wave, datum: Datum) => Datum;

/** From the least value up to but not including the second. It may wrap round. */
export type Range = readonly [bigint, bigint];

interface ScalarPromise {
  readonly name: string;
  readonly holds: (bits: bigint) => boolean;
}

// prettier-ignore
const FLOAT_CLASSES: Readonly<Record<string, number | undefined>> = {
  all: 0x3ff, nan: 0x3, snan: 0x1, qnan: 0x2, inf: 0x204, ninf: 0x4, pinf: 0x200, norm: 0x108, nnorm: 0x8, pnorm: 0x100,
  sub: 0x90, nsub: 0x10, psub: 0x80, zero: 0x60, nzero: 0x20, pzero: 0x40,
};

export function metadataIntegers(inst: Instruction | undefined, name: string): bigint[] {
  return (inst?.attachment(name)?.operands ?? []).flatMap((operand) =>
    operand?.kind === 'value' && operand.value.kind === 'int' ? operand.value.value : [],
  );
}

export function isInRanges(bits: bigint, bounds: readonly bigint[], width: number): boolean {
  return bounds.some((low, at) => at % 2 === 0 && wrap(width, bits - low) < wrap(width, bounds[at + 1] - low));
}

export function statedRange(attributes: AttributeSet): Range | undefined {
  const bounds = /^(-?\d+), (-?\d+)$/.exec(findAttribute(attributes, 'range')?.value ?? '');
  return bounds ? [BigInt(bounds[1]), BigInt(bounds[2])] : undefined;
}

/** The number in an attribute such as `align 4`, or else in the metadata of that name. */
function amount(name: string, attributes: AttributeSet, inst: Instruction | undefined): number {
  return Number(findAttribute(attributes, name)?.value ?? metadataIntegers(inst, name).at(0) ?? 0);
}

function scalarPromises(scalar: Type, attributes: AttributeSet, inst: Instruction | undefined): ScalarPromise[] {
  const promises: ScalarPromise[] = [];
  if (scalar.kind === 'int') {
    for (const bounds of [statedRange(attributes) ?? [], metadataIntegers(inst, 'range')]) {
      if (bounds.length > 0) promises.push({ name: 'range', holds: (bits) => isInRanges(bits, bounds, scalar.bits) });
    }
  } else if (scalar.kind === 'pointer') {
    // The alignment of a `byval` argument is that of its copy.
    const align = hasAttribute(attributes, 'byval') ? 0n : BigInt(amount('align', attributes, inst));
    if (align > 1n) promises.push({ name: `align ${align}`, holds: (bits) => bits % align === 0n });
    if (hasAttribute(attributes, 'nonnull') || inst?.attachment('nonnull'))
      promises.push({ name: 'nonnull', holds: (bits) => bits !== 0n });
  }
  const format = computableFormat(scalar);
  const words = findAttribute(attributes, 'nofpclass')?.value?.split(' ') ?? [];
  const stated = Number(metadataIntegers(inst, 'nofpclass').at(0) ?? 0);
  const excluded = words.reduce((mask, word) => mask | (FLOAT_CLASSES[word] ?? Number(word)), stated);
  if (format && excluded) promises.push({ name: 'nofpclass', holds: (bits) => !(floatClass(format, bits) & excluded) });
  return promises;
}

/** `role` names the value in messages. `inst` is the load or call whose metadata counts too. */
export function checkFor(type: Type, attributes: AttributeSet, role: string, inst?: Instruction): Check | undefined {
  if (attributes.length === 0 && !inst?.attachments.length) return undefined;
  const promises = scalarPromises(scalarOf(type), attributes, inst);
  const [always, unlessNull] = ['dereferenceable', 'dereferenceable_or_null'].map((name) =>
    type.kind === 'pointer' ? amount(name, attributes, inst) : 0,
  );
  const isNoUndef = hasAttribute(attributes, 'noundef') || inst?.attachment('noundef') !== undefined;
  const mustBeDefined = isNoUndef || always > 0 || unlessNull > 0;
  if (!mustBeDefined && promises.length === 0) return undefined;

  const keep = (datum: Datum): Datum => {
    if (isList(datum)) return datum.map(keep);
    const broken = typeof datum === 'bigint' ? promises.find(({ holds }) => !holds(datum)) : undefined;
    if (broken && mustBeDefined) throw new Trap('undefined-behaviour', `${role} breaks its promise of ${broken.name}`);
    return broken ? POISON : datum;
  };
  return (wave, datum) => {
    if (mustBeDefined && !isDefined(datum))
      throw new Trap(
        'undefined-behaviour',
        `${role} is ${datum === POISON ? 'poison' : 'undef'}, but is promised to be defined`,
      );
    const bytes = Math.max(always, datum === 0n ? 0 : unlessNull);
    if (bytes > 0 && !wave.isDereferenceable(datum as bigint, addressSpaceOf(type) ?? 0, bytes))
      throw new Trap('undefined-behaviour', `${role} breaks its promise of dereferenceable(${bytes})`);
    return promises.length === 0 ? datum : keep(datum);
  };
}

/** For each argument of a call. What a function with a body says itself is checked as it is entered. */
export function argumentChecks(call: Instruction<'call'>): (Check | undefined)[] {
  const callee = calledFunction(call);
  const declared = callee?.isDeclaration ? callee.attributes.parameters : [];
  return callArguments(call).map(({ type }, at) =>
    checkFor(
      type,
      [...(call.data.attributes.parameters[at] ?? []), ...(declared[at] ?? [])],
      `argument ${at} of this call`,
    ),
  );
}

export function resultCheck(inst: Instruction): Check | undefined {
  if (inst.opcode === 'load') return checkFor(inst.type, [], 'the value loaded', inst);
  if (!inst.is('call') || inst.type.kind === 'void') return undefined;
  const callee = calledFunction(inst);
  const declared = callee?.isDeclaration ? callee.attributes.result : [];
  return checkFor(inst.type, [...inst.data.attributes.result, ...declared], 'the result of this call', inst);
}

/** Checks the active lanes of a column, and writes them to `result`. */
export function applyCheck(check: Check, wave: Wave, column: Column, result: Datum[] = []): Datum[] {
  for (const lane of wave.lanes) {
    wave.lane = lane;
    result[lane] = check(wave, column[lane]);
  }
  return result;
}
