// Modifiers, semantics, registers and offsets on declarations.

import type { Span } from '../../../support/diagnostics.ts';
import { profileName } from '../options.ts';
import type { Register } from '../../tree/program.ts';
import type { Annotated, InterpolationModifier } from '../../tree/types.ts';
import type { Token } from '../../c-family/preprocess/lexer.ts';
import { modifierOf } from '../syntax/nodes.ts';
import type { Annotations, RegisterAnnotation, Specifier } from '../syntax/nodes.ts';
import type { Checker } from './checker.ts';
import { constantInteger, convert } from './conversions.ts';
import type { Mutable } from './symbols.ts';
import { elementOf, UINT } from './types.ts';
import type { Type } from './types.ts';

export type Declared = 'global variable' | 'local variable' | 'parameter' | 'field' | 'function' | 'typedef';

const INTERPOLATIONS: readonly InterpolationModifier[] = [
  'linear',
  'nointerpolation',
  'noperspective',
  'centroid',
  'sample',
];
const SIGNATURE_PARTS: readonly Declared[] = ['parameter', 'field', 'function', 'global variable'];

/** Where each may stand. Those not listed may stand anywhere. */
const ALLOWED: ReadonlyMap<string, readonly Declared[]> = new Map([
  ...['in', 'out', 'inout'].map((word) => [word, ['parameter']] as const),
  ...[...INTERPOLATIONS, 'center'].map((word) => [word, SIGNATURE_PARTS] as const),
  ['static', ['global variable', 'local variable', 'field', 'function']],
  ['extern', ['global variable', 'function']],
  ['uniform', ['global variable', 'parameter']],
  ['groupshared', ['global variable', 'parameter']],
  ['shared', ['global variable']],
  ['inline', ['function']],
  ['export', ['function']],
  ['typedef', ['typedef']],
]);

const CONFLICTS: readonly (readonly [string, string])[] = [
  ['row_major', 'column_major'],
  ['snorm', 'unorm'],
  ['static', 'extern'],
  ['static', 'uniform'],
  ['groupshared', 'in'],
  ['groupshared', 'out'],
  ['groupshared', 'inout'],
  ['groupshared', 'extern'],
  ['uniform', 'out'],
  ['uniform', 'inout'],
  ['const', 'out'],
  ['const', 'inout'],
  ...INTERPOLATIONS.filter((word) => word !== 'nointerpolation').map((word) => ['nointerpolation', word] as const),
];

export function checkModifiers(c: Checker, specifier: Specifier, declared: Declared): void {
  for (const { text, span } of specifier.modifiers) {
    if (ALLOWED.get(text)?.includes(declared) === false)
      c.error(span, `'${text}' is not a valid modifier for a ${declared}`);
  }
  if (specifier.modifiers.length < 2) return;
  for (const [first, second] of CONFLICTS) {
    const clash = modifierOf(specifier, first) && modifierOf(specifier, second);
    if (clash) c.error(clash.span, `'${first}' and '${second}' cannot be used together`);
  }
}

export function annotationsOf(specifier: Specifier, semantic: Token | undefined): Annotated {
  const annotated: Mutable<Annotated> = {};
  if (semantic) annotated.semantic = { text: semantic.text, span: semantic.span };
  if (specifier.modifiers.length === 0) return annotated;
  const interpolation = INTERPOLATIONS.filter((word) => modifierOf(specifier, word));
  if (interpolation.length > 0) annotated.interpolation = interpolation;
  if (modifierOf(specifier, 'precise')) annotated.isPrecise = true;
  return annotated;
}

/** Undefined for a struct, which may hold resources of any kind, and for numbers. */
export function registerLetterOf(type: Type): Register['letter'] {
  const element = elementOf(type);
  if (element.kind !== 'resource') return undefined;
  const { shape, isWritable } = element.shader;
  return shape === 'Sampler' ? 's' : shape === 'CBuffer' ? 'b' : isWritable ? 'u' : 't';
}

function numberAfter(c: Checker, { text, span }: Token, prefixLength: number, what: string): number | undefined {
  const digits = text.slice(prefixLength);
  if (/^\d*$/.test(digits) && Number(digits) < 2 ** 32) return Number(digits);
  c.error(span, `invalid ${what} '${text}'; expected ${text.slice(0, prefixLength)} and a number below 2^32`);
  return undefined;
}

export interface Placement {
  readonly registers: Register[];
  /** From a `c` register, in bytes. */
  offset?: number;
}

function appliesToTarget({ target }: Checker, { profile }: RegisterAnnotation): boolean {
  if (!profile) return true;
  return target?.stage !== undefined && profileName(target.stage, target.minor).startsWith(profile.text);
}

/** `wanted` is the letter that the declaration needs, if it needs just one. */
export function placementOf(
  c: Checker,
  annotations: readonly RegisterAnnotation[],
  wanted: Register['letter'],
): Placement {
  const placement: Placement = { registers: [] };
  const applying = annotations.filter((annotation) => appliesToTarget(c, annotation));
  const specific = applying.filter(({ profile }) => profile);
  let misfit: Span | undefined;
  for (const { span, slot, shift, space: spaceWord } of specific.length > 0 ? specific : applying) {
    const space = (spaceWord && numberAfter(c, spaceWord, 'space'.length, 'space')) ?? 0;
    const written = slot?.text[0].toLowerCase();
    // Direct3D 9 had one register for a texture and its sampler, so DXC lets either letter stand for the other.
    const isSwapped = applying.length === 1 && ['ts', 'st'].includes(`${written}${wanted}`);
    const letter = isSwapped ? wanted : written;
    const first = slot && numberAfter(c, slot, 1, 'register');
    const added = Number(
      (shift && constantInteger(c, convert(c, c.expression(shift), UINT, shift.span), "a register's offset")) ?? 0,
    );
    const number = first === undefined ? undefined : first + added;
    if (letter === 'b' || letter === 't' || letter === 'u' || letter === 's' || letter === undefined) {
      const earlier = placement.registers.find((register) => register.letter === letter);
      if (letter && wanted && letter !== wanted) misfit = span;
      else if (!earlier) placement.registers.push({ letter, number, space, span });
      else if (earlier.number !== number || earlier.space !== space) c.error(span, 'the registers conflict');
    } else if (letter !== 'c' && letter !== 'i')
      c.error(span, `unknown kind of register '${slot?.text}'; expected b, t, u, s or c`);
    else if (wanted) misfit = span;
    else if (letter === 'c' && number !== undefined) placement.offset = 16 * number;
  }
  if (misfit && placement.registers.length === 0)
    c.error(misfit, `invalid register; this needs a '${wanted}' register`);
  return placement;
}

/** In bytes. */
export function packOffsetOf(
  c: Checker,
  { row, component }: NonNullable<Annotations['packOffset']>,
): number | undefined {
  const column = component
    ? Math.max(...['xyzw', 'rgba'].map((names) => Array.from(names).indexOf(component.text)))
    : 0;
  if (row.text[0].toLowerCase() !== 'c') return void c.error(row.span, 'packoffset takes a c register, such as c0');
  if (component && column < 0)
    return void c.error(component.span, 'the component of a packoffset must be x, y, z or w');
  const number = numberAfter(c, row, 1, 'register');
  return number === undefined ? undefined : 16 * number + 4 * column;
}
