// Reads the text of spirv-dis into instructions. One ends where the next begins, so line breaks mean nothing.

import { InputError } from '../../support/diagnostics.ts';
import { didYouMean } from '../../support/nearest.ts';
import { spanOf, SpirvInstruction, type Token } from './instruction.ts';
import { OPCODES_BY_NAME, withoutVendor } from './opcodes.ts';

const LINE_BREAK = /\r\n?|\n/g;

/** Throws an `InputError` at a string that is never closed. */
export function tokenize(text: string): Token[] {
  const tokens: Token[] = [];
  const next = /\r\n?|\n|;[^\r\n]*|["=]|[^\s;"=]+/g;
  let [line, lineStart] = [1, 0];
  for (let found = next.exec(text); found; found = next.exec(text)) {
    const [[first], { index }] = [found[0], found];
    const place = { line, column: index - lineStart + 1 };
    if (first === '"') next.lastIndex = endOfString(text, index, place);
    const spelled = text.slice(index, next.lastIndex);
    if (!';\r\n'.includes(first)) tokens.push({ text: spelled, ...place });
    for (const lineBreak of '"\r\n'.includes(first) ? spelled.matchAll(LINE_BREAK) : []) {
      line++;
      lineStart = index + lineBreak.index + lineBreak[0].length;
    }
  }
  return tokens;
}

function endOfString(text: string, start: number, place: Omit<Token, 'text'>): number {
  for (let at = start + 1; at < text.length; at += text[at] === '\\' ? 2 : 1) if (text[at] === '"') return at + 1;
  throw new InputError('this string is never closed', place);
}

export function parseSpirv(tokens: readonly Token[]): SpirvInstruction[] {
  const hasResult = (at: number): boolean => tokens.at(at + 1)?.text === '=';
  // The words of an instruction that has no name start a line.
  const isRaw = (at: number): boolean =>
    tokens[at].text.startsWith('!0x') && tokens[at].line !== tokens.at(at - 1)?.line;
  const starts = (at: number): boolean => hasResult(at) || /^Op[A-Z]/.test(tokens[at].text) || isRaw(at);
  const instructions: SpirvInstruction[] = [];
  for (let at = 0; at < tokens.length;) {
    const result = hasResult(at) ? tokens[at] : undefined;
    if (result && !result.text.startsWith('%')) refuse('expected an id, which starts with %', result);
    const first = result ? at + 2 : at;
    if (first === tokens.length || !starts(first) || hasResult(first))
      refuse('expected an instruction, such as OpLoad', tokens.at(first) ?? tokens[at]);
    for (at = first + 1; at < tokens.length && !starts(at);) at++;
    instructions.push(instructionOf(tokens[first], result, tokens.slice(first + 1, at)));
  }
  return instructions;
}

/** One that we do not know is kept, because the capability that it needs makes the better message. */
function instructionOf(opcode: Token, result: Token | undefined, operands: readonly Token[]): SpirvInstruction {
  const op = withoutVendor(opcode.text.slice('Op'.length));
  const form = OPCODES_BY_NAME.get(op)?.form;
  if (!form) return new SpirvInstruction('', opcode, result, undefined, operands);
  if (form.includes('result') !== (result !== undefined))
    refuse(
      result ? `${opcode.text} has no result` : `${opcode.text} needs a result, as in %x = ${opcode.text}`,
      opcode,
    );
  if (form[0] !== 'type') return new SpirvInstruction(op, opcode, result, undefined, operands);
  if (!operands.at(0)?.text.startsWith('%')) refuse(`${opcode.text} needs the type of its result`, opcode);
  return new SpirvInstruction(op, opcode, result, operands[0], operands.slice(1));
}

export function refuseUnknown({ opcode }: SpirvInstruction): never {
  const { text } = opcode;
  if (text.startsWith('!'))
    refuse(`the opcode ${Number(text.slice(1)) & 0xffff} is unknown to Reconverge; the module may be corrupt`, opcode);
  refuse(
    `Reconverge does not know ${text}${didYouMean(text.slice(2), [...OPCODES_BY_NAME.keys()], { prefix: 'Op' })}`,
    opcode,
  );
}

function refuse(problem: string, token: Token): never {
  throw new InputError(problem, spanOf(token));
}
