import type { Value } from '../../ir/value.ts';
import { printValue } from '../../text/printer.ts';

/** Names a value in a remark. A number such as `%7` would be stale by the end of the pass, so we say what it is. */
export function describe(value: Value): string {
  if (value.kind === 'instruction' && value.name === '') return `the ${value.opcode}`;
  if (value.kind === 'block' && value.name === '') return 'an unnamed block';
  return value.kind === 'argument' && value.name === '' ? `argument ${value.index}` : printValue(value);
}
