// Calls of functions. The source's own come first, since older versions lack many that are built in now.

import type { Span } from '../../../support/diagnostics.ts';
import type { Expression } from '../../tree/expressions.ts';
import type { ShaderType } from '../../tree/types.ts';
import { BUILTIN_FUNCTIONS } from '../builtins/index.ts';
import { stageName } from '../dialect.ts';
import type { Checker } from './checker.ts';
import { adviceOnIntegers, bestOf, convert } from './conversions.ts';
import { Maker } from './maker.ts';
import { isWritable } from './places.ts';
import { channelAsCube } from './shadertoy.ts';
import type { Overloads, Signature } from './symbols.ts';
import { contentsOf, spellType, UNKNOWN } from './types.ts';

export function spellParameters({ parameters }: Signature): string[] {
  return parameters.map(
    ({ name, type, direction }) => (direction === 'in' ? '' : `${direction} `) + spellType(type, name),
  );
}

function passed(c: Checker, { parameters }: Signature, given: readonly Expression[]): Expression[] | undefined {
  const isSound = given
    .map((argument, at) => parameters[at].direction === 'in' || isWritable(c, argument))
    .every(Boolean);
  return isSound
    ? given.map((argument, at) =>
        parameters[at].direction === 'in' ? convert(c, argument, parameters[at].type) : argument,
      )
    : undefined;
}

export function checkCall(
  c: Checker,
  name: string,
  declared: Overloads | undefined,
  given: readonly Expression[],
  span: Span,
): Expression {
  const make = new Maker(span);
  const builtin = BUILTIN_FUNCTIONS.get(name);
  const types = given.map(({ type }) => type);
  const choose = (each: readonly ShaderType[]) => ({
    own: declared && bestOf(c, declared.members, each),
    standard: builtin && bestOf(c, builtin.overloads(each[0]), each),
  });
  const { own, standard } = choose(types);
  if (own && own.cost <= (standard?.cost ?? Infinity)) {
    const { overload } = own;
    c.note(span, overload);
    if (own.isAmbiguous) return c.error(span, `several overloads of '${name}' fit these arguments equally well`);
    const joined = given.find(({ kind, type }) => kind === 'compose' && contentsOf(type).isOpaque);
    if (joined)
      return c.error(joined.span, 'a sampler can be combined with a texture only where it is used; pass the two apart');
    const values = passed(c, overload, given);
    return values
      ? { kind: 'call', type: overload.result, span, callee: overload.shader, arguments: values }
      : make.unknown;
  }
  c.note(span, standard || !declared ? { kind: 'builtin', name, chosen: standard?.overload } : declared);
  if (builtin && standard) {
    const { stage } = c.settings;
    if (builtin.stage && builtin.stage !== stage)
      return c.error(
        span,
        `'${name}' is only for ${stageName(builtin.stage)} shaders, and this is a ${stageName(stage)} shader`,
      );
    const values = passed(c, standard.overload, given);
    return values ? standard.overload.build({ c, make, result: standard.overload.result }, ...values) : make.unknown;
  }
  if (types.includes(UNKNOWN)) return make.unknown;
  channelAsCube(c, given, (each) => Object.values(choose(each)).some(Boolean));
  c.error(
    span,
    `no overload of '${name}' takes (${types.map((type) => spellType(type)).join(', ')})${adviceOnIntegers(c, types)}`,
  );
  for (const member of declared?.members ?? [])
    c.reporter.note(member.span, `this one takes (${spellParameters(member).join(', ')})`);
  return make.unknown;
}
