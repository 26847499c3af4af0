import type { Value } from '../../ir/value.ts';
import { nameOf } from '../../pass/wording.ts';
import { printValue } from '../../text/printer.ts';

/** Names any value in a remark, be it a local or a constant. */
export function describe(value: Value): string {
  const isLocal = value.kind === 'instruction' || value.kind === 'block' || value.kind === 'argument';
  return isLocal ? nameOf(value) : printValue(value);
}
