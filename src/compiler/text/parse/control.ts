// Terminators and exception pads.

import { Instruction } from '../../ir/instruction.ts';
import { Flag } from '../../ir/opcodes.ts';
import { TOKEN, VOID } from '../../ir/types.ts';
import type { Value } from '../../ir/value.ts';
import { parseArgument } from './metadata.ts';
import type { ParseState } from './state.ts';
import { isTypeWord, parseResultType, parseType } from './types.ts';
import { parseLabel, parseTypedValue, parseValue } from './values.ts';

function parseNextLabel(input: ParseState): Value {
  input.expect(',');
  return parseLabel(input);
}

function parseLabelList(input: ParseState): Value[] {
  input.expect('[');
  return input.list(']', () => parseLabel(input));
}

export function parseRet(input: ParseState): Instruction {
  const type = parseResultType(input);
  return new Instruction('ret', VOID, type === VOID ? [] : [parseValue(input, type)], undefined);
}

export function parseBr(input: ParseState): Instruction {
  if (input.atWord('label')) return new Instruction('br', VOID, [parseLabel(input)], undefined);
  if (!input.at('word') || !isTypeWord(input.text)) input.expected("'label' or 'i1'", ", as in 'br label %next'");
  return new Instruction('br', VOID, [parseTypedValue(input), parseNextLabel(input), parseNextLabel(input)], undefined);
}

export function parseSwitch(input: ParseState): Instruction {
  const operands = [parseTypedValue(input), parseNextLabel(input)];
  input.expect('[');
  while (!input.accept(']')) {
    if (!input.at('word') || !/^i\d/.test(input.text)) input.expected("a case or ']'");
    operands.push(parseTypedValue(input), parseNextLabel(input));
  }
  return new Instruction('switch', VOID, operands, undefined);
}

export function parseIndirectBr(input: ParseState): Instruction {
  const address = parseTypedValue(input);
  input.expect(',');
  return new Instruction('indirectbr', VOID, [address, ...parseLabelList(input)], undefined);
}

/** `within %pad` or `from %pad` */
function parsePad(input: ParseState, preposition: string): Value {
  input.expectWord(preposition);
  return parseValue(input, TOKEN);
}

/** `unwind label %block`, or `unwind to caller`, which gives no operand. */
function parseUnwind(input: ParseState): Value[] {
  input.expectWord('unwind');
  if (!input.acceptWord('to')) return [parseLabel(input)];
  input.expectWord('caller');
  return [];
}

export function parseCatchSwitch(input: ParseState): Instruction {
  const operands = [parsePad(input, 'within'), ...parseLabelList(input)];
  const unwind = parseUnwind(input);
  const flags = unwind.length > 0 ? Flag.unwinds : 0;
  return new Instruction('catchswitch', TOKEN, [...operands, ...unwind], undefined, flags);
}

export function parseCatchRet(input: ParseState): Instruction {
  const pad = parsePad(input, 'from');
  input.expectWord('to');
  return new Instruction('catchret', VOID, [pad, parseLabel(input)], undefined);
}

export function parseCleanupRet(input: ParseState): Instruction {
  return new Instruction('cleanupret', VOID, [parsePad(input, 'from'), ...parseUnwind(input)], undefined);
}

export function parseFuncletPad(input: ParseState, opcode: 'catchpad' | 'cleanuppad'): Instruction {
  const parent = parsePad(input, 'within');
  input.expect('[');
  const args = input.list(']', () => parseArgument(input, parseType(input)));
  return new Instruction(opcode, TOKEN, [parent, ...args], undefined);
}

export function parseLandingPad(input: ParseState): Instruction {
  const type = parseType(input);
  const flags = input.acceptWord('cleanup') ? Flag.cleanup : 0;
  const clauses: Value[] = [];
  while (input.acceptOneOf(['catch', 'filter'])) clauses.push(parseTypedValue(input));
  return new Instruction('landingpad', type, clauses, undefined, flags);
}
