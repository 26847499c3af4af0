// `uselistorder` directives. They change nothing that is printed but the order of `; preds =`, yet passes that walk
// uses depend on them, which is why bug reports carry them.

import type { Value } from '../../ir/value.ts';
import type { ParseState } from './state.ts';
import { parseTypedValue } from './values.ts';

function parsePositions(input: ParseState): number[] {
  input.expect(',');
  input.expect('{');
  return input.list('}', () => input.expectCount('a position'));
}

/** Our lists leave out uses by constants, so a directive that counts those does not fit and has no effect. */
function reorder(value: Value, positions: readonly number[]): void {
  const uses = value.uses();
  if (uses.length !== positions.length) return;
  const lastFirst = [...uses.keys()].sort((a, b) => positions[b] - positions[a]);
  for (const index of lastFirst) uses[index].set(value);
}

/** What follows `uselistorder`. */
export function parseUseListOrder(input: ParseState): void {
  reorder(parseTypedValue(input), parsePositions(input));
}

/** What follows `uselistorder_bb`. */
export function parseBlockUseListOrder(input: ParseState): void {
  if (!input.atGlobal) input.expected("a function's name");
  const fn = input.globals.get(input.key);
  input.next();
  input.expect(',');
  if (!input.atLocal) input.expected("a block's name");
  const block = fn?.kind === 'function' ? input.scopeOf(fn).find(input.key) : undefined;
  input.next();
  const positions = parsePositions(input);
  if (block) reorder(block, positions);
}
