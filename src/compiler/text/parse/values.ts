import type { Block } from '../../ir/block.ts';
import type { Type } from '../../ir/types.ts';
import type { Value } from '../../ir/value.ts';
import { defined } from '../../support/assert.ts';
import { parseConstant } from './constants.ts';
import type { ParseState } from './state.ts';
import { parseType } from './types.ts';

export function parseValue(input: ParseState, type: Type): Value {
  if (!input.atLocal || !input.locals) return parseConstant(input, type);
  // A line that lacks its last operand must not take the name that the next line defines.
  if (input.startsLine && input.lookAhead(() => input.at('='))) input.expected('a value');
  const value = input.locals.use(input.key, type);
  input.next();
  return value;
}

export function parseTypedValue(input: ParseState): Value {
  return parseValue(input, parseType(input));
}

/** `, type value` */
export function parseNextOperand(input: ParseState): Value {
  input.expect(',');
  return parseTypedValue(input);
}

export function parseBlockName(input: ParseState): Block {
  if (!input.atLocal) input.expected("a block's name, such as %exit");
  const block = defined(input.locals, 'the function being read').useBlock(input.key);
  input.next();
  return block;
}

/** `label %name` */
export function parseLabel(input: ParseState): Block {
  input.expectWord('label');
  return parseBlockName(input);
}
