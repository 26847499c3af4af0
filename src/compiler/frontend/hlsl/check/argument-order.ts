// DXC evaluates a call's numbers from right to left, which shows in `f(random(seed), random(seed))`. The tree goes from
// left to right, so arguments that could tell are worked out before the call.

import { isNumeric } from '../../tree/types.ts';
import { visitTree } from '../../tree/visit.ts';
import { isLiteral } from './bases.ts';
import { held } from './values.ts';
import type { Value } from './values.ts';

function mayHaveEffects({ node }: Value): boolean {
  let found = false;
  visitTree(node, (part) => {
    found ||= ['call', 'assign', 'update', 'atomic'].includes(part.kind);
    found ||= part.kind === 'builtin' && ['incrementCounter', 'decrementCounter'].includes(part.builtin);
  });
  return found;
}

function hasLiteralType({ type }: Value): boolean {
  return type.kind === 'numeric' && isLiteral(type.base);
}

/** `isInput` is false for the arguments that the callee writes to. */
export function inDxcOrder(
  values: readonly Value[],
  isInput: (at: number) => boolean,
  call: (values: readonly Value[]) => Value,
): Value {
  const varying = [...values.keys()].filter((at) => values[at].node.kind !== 'constant');
  if (varying.length < 2 || !values.some(mayHaveEffects)) return call(values);
  const numbers = varying.filter((at) => isInput(at) && isNumeric(values[at].node.type));
  // The other arguments come first, from left to right. Only those that are no place can be moved ahead.
  const others = varying.filter((at) => !numbers.includes(at) && mayHaveEffects(values[at]));
  const isMovable = (at: number): boolean =>
    (isInput(at) ? ['call', 'compose', 'let'] : ['call']).includes(values[at].node.kind);
  if (!others.every(isMovable)) return call(values);
  // The first argument is last where it stands, and a literal stays there to take its type.
  const moved = [...others, ...numbers.reverse().filter((at) => at > 0 && !hasLiteralType(values[at]))];
  const bound = [...values];
  const bindings = moved.map((at) => {
    const { value, around } = held(values[at], 'argument');
    bound[at] = value;
    return around;
  });
  return bindings.reduceRight((body, around) => around(body), call(bound));
}
