// Specialisation constants. Their values are known from the start, because they may size arrays and groups, but the
// code gets each from a call, so that people can watch a pass fold it.

import { i32Constant, type Constant } from '../../../ir/constants.ts';
import { SPEC_CONSTANT } from '../../../ir/shader/markers.ts';
import type { Value } from '../../../ir/value.ts';
import { InputError, type Span } from '../../../support/diagnostics.ts';
import type { Emitter } from '../emitter.ts';

/** What the user has set, as text, by id or by name. */
export type Specialisations = ReadonlyMap<string, string>;

export interface SpecConstantName {
  readonly id: number;
  readonly name?: string;
  readonly span?: Span;
}

/** `scalar` is `bool`, or a letter and a width, such as `u32`. Floats are numbers, and the rest are bigints. */
export function specialisedValue(
  settings: Specialisations,
  { id, name = '', span }: SpecConstantName,
  scalar: string,
  usual: number | bigint,
): number | bigint {
  const text = settings.get(String(id)) ?? settings.get(name);
  if (text === undefined) return usual;
  const value = parsed(text, scalar);
  if (value !== undefined) return value;
  const wanted = scalar === 'bool' ? 'true or false' : scalar.startsWith('f') ? 'a number' : `an ${scalar}`;
  throw new InputError(`-spec gives '${text}' to constant ${name || id}, which takes ${wanted}`, span);
}

function parsed(text: string, scalar: string): number | bigint | undefined {
  if (scalar === 'bool') return /^(true|1)$/.test(text) ? 1n : /^(false|0)$/.test(text) ? 0n : undefined;
  if (scalar.startsWith('f')) return text.trim() === '' || Number.isNaN(Number(text)) ? undefined : Number(text);
  if (!/^(-?\d+|0x[\da-f]+)$/i.test(text)) return undefined;
  const [value, bits] = [BigInt(text), Number(scalar.slice(1))];
  return (scalar.startsWith('i') ? BigInt.asIntN(bits, value) : BigInt.asUintN(bits, value)) === value
    ? value
    : undefined;
}

/** Throws if a setting names none of the shader's constants, since it would silently do nothing. */
export function checkSpecialisations(settings: Specialisations, declared: readonly SpecConstantName[]): void {
  const stray = [...settings.keys()].find((key) => !declared.some(({ id, name }) => key === `${id}` || key === name));
  if (stray === undefined) return;
  const known = declared.map(({ id, name }) => (name ? `${id} (${name})` : id)).join(', ');
  throw new InputError(`-spec sets '${stray}', but the specialisation constants are: ${known || 'none'}`);
}

export function specConstant(out: Emitter, id: number, value: Constant, name = 'spec'): Value {
  return out.inPrologue((builder) =>
    builder.intrinsic(SPEC_CONSTANT, [value.type], value.type, [i32Constant(id), value], name),
  );
}
