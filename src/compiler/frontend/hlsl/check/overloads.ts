// Ranks candidates for a call as DXC does: by counting the conversions of each kind over all arguments, worst kind
// first.

import type { Expression } from '../../tree/expressions.ts';
import { BASES, combineBases, isFloating, isLiteral, isUnsigned } from './bases.ts';
import type { Base } from './bases.ts';
import type { Checker } from './checker.ts';
import { classify } from './conversions.ts';
import type { ParameterInfo } from './symbols.ts';
import { components, contentsOf, isSpeltAlike, nameOf, numericOf } from './types.ts';
import type { Type } from './types.ts';
import type { Value } from './values.ts';

/**
 * From the mildest. A component goes to the type in which it meets the parameter's, and then on to that; the steps are
 * counted apart.
 */
// prettier-ignore
const KINDS = [
  'reshaping', 'splat', 'promotion', 'signOnward', 'signToCommon', 'castOnward', 'castToCommon', 'truncation',
] as const;
const COSTS = Object.fromEntries(KINDS.map((kind, rank) => [kind, 64 ** rank])) as Record<
  (typeof KINDS)[number],
  number
>;

function promotes(from: Base, to: Base): boolean {
  const [a, b] = [BASES[from], BASES[to]];
  if (a.bits === 0 || isFloating(from) !== isFloating(to)) return false;
  if (isFloating(from)) return b.bits > a.bits || (from === 'half' && to === 'float');
  return b.bits > a.bits && (!a.isMinimum || isUnsigned(from) === isUnsigned(to));
}

function stepOf(from: Base, to: Base): 'none' | 'promotion' | 'sign' | 'cast' {
  const [a, b] = [BASES[from], BASES[to]];
  if (from === to) return 'none';
  if (promotes(from, to)) return 'promotion';
  if (isFloating(from) !== isFloating(to) || a.isMinimum || b.isMinimum || from === 'bool' || to === 'bool')
    return 'cast';
  if (isLiteral(from)) return 'none';
  return !isFloating(from) && a.bits === b.bits && isUnsigned(from) !== isUnsigned(to) ? 'sign' : 'cast';
}

function costOfBases(from: Base, to: Base): number {
  const common = combineBases(to, from);
  const [first, second] = [stepOf(from, common), stepOf(common, to)];
  const toCommon = { none: 0, promotion: COSTS.promotion, sign: COSTS.signToCommon, cast: COSTS.castToCommon };
  const onward = { none: 0, promotion: COSTS.promotion, sign: COSTS.signOnward, cast: COSTS.castOnward };
  return toCommon[first] + onward[second];
}

function costOf(from: Type, to: Type): number {
  // Arithmetic forgets how its operands' type was spelt, so a spelling that is known counts for more.
  if (from.key === to.key) return isSpeltAlike(from, to) ? 0 : COSTS.reshaping * (numericOf(from)?.spelling ? 2 : 1);
  const [given, wanted] = [contentsOf(from).count, contentsOf(to).count];
  const size = given < wanted ? COSTS.splat : given > wanted ? COSTS.truncation : 0;
  const [a, b] = [numericOf(from), numericOf(to)];
  if (!a || !b) return size + COSTS.reshaping;
  const fromEnum = from.kind === 'enum' ? COSTS.castToCommon : 0;
  return size + fromEnum + costOfBases(a.base, b.base) + (size === 0 && a.shape !== b.shape ? COSTS.reshaping : 0);
}

function isShared(node: Expression): boolean {
  if (node.kind === 'field' || node.kind === 'index') return isShared(node.object);
  if (node.kind !== 'variable') return false;
  return (
    node.variable.storage === 'groupshared' || ('direction' in node.variable && node.variable.direction === 'reference')
  );
}

function arityProblem(least: number, most: number, given: number): string | undefined {
  if (given >= least && given <= most) return undefined;
  const wanted = least === most ? `${most}` : `${least} to ${most}`;
  return `it takes ${wanted} argument${wanted === '1' ? '' : 's'}, but is given ${given}`;
}

/** The cost of passing the values, or why they cannot be passed. */
export function rank(c: Checker, parameters: readonly ParameterInfo[], values: readonly Value[]): number | string {
  const required = parameters.findLastIndex(({ fallback }) => !fallback) + 1;
  const problem = arityProblem(required, parameters.length, values.length);
  if (problem) return problem;
  let cost = 0;
  for (const [at, { type: given, access, node }] of values.entries()) {
    const { type, direction } = parameters[at];
    if (direction === 'in' && given === type) continue;
    const which = `argument ${at + 1}`;
    if (direction === 'reference' && !isShared(node)) return `${which} must be groupshared`;
    if (direction !== 'out') {
      const conversion = classify(c, given, type);
      if (!conversion || (direction === 'reference' && conversion !== 'identity' && conversion !== 'opaque')) {
        return `${which} cannot be converted from '${nameOf(given)}' to '${nameOf(type)}'`;
      }
      cost += costOf(given, type);
    }
    if (direction === 'out' || direction === 'inout') {
      if (access !== true) return `${which} is written to, but is ${access ?? 'a temporary value'}`;
      if (!classify(c, type, given) && classify(c, given, type) !== 'base') {
        return `${which} cannot be converted back from '${nameOf(type)}' to '${nameOf(given)}'`;
      }
      if (given.kind === 'numeric' && type.kind === 'numeric' && components(given) > components(type)) {
        return `${which} is written to, so it cannot be truncated from '${nameOf(given)}' to '${nameOf(type)}'`;
      }
      cost += costOf(type, given);
    }
  }
  return cost;
}
