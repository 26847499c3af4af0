/** The syntax of what follows a mnemonic: operands between commas, then modifiers between spaces. */
import { LOCAL_APERTURE, PRIVATE_APERTURE } from '../../launch/memory.ts';
import { refuse } from '../faults.ts';
import { FIRST_AGPR, FIRST_VGPR, NAMED_REGISTERS, VCC, type Half, type RegisterRange } from '../registers.ts';

interface Decorated {
  readonly text: string;
  readonly negate?: boolean;
  readonly absolute?: boolean;
  readonly signExtend?: boolean;
}

export interface RegisterOperand extends Decorated, RegisterRange {
  readonly kind: 'register';
  /** From `.l` or `.h`. */
  readonly half?: Half;
}

export type Operand =
  | RegisterOperand
  | (Decorated & { readonly kind: 'integer'; readonly value: bigint })
  | (Decorated & { readonly kind: 'float'; readonly value: number });

export interface OperandList {
  readonly operands: readonly string[];
  /** `offset:16` maps `offset` to `16`, and a bare `glc` maps to the empty string. */
  readonly modifiers: Map<string, string>;
}

const BARE_MODIFIER =
  /^(glc|slc|dlc|sc0|sc1|nt|offen|idxen|addr64|clamp|gds|lds|tfe|done|vm|compr|da|unorm|a16|d16|lwe|r128|row_mirror|row_half_mirror)$/;

const APERTURE_CONSTANTS: ReadonlyMap<string, bigint> = new Map([
  ['src_shared_base', BigInt(LOCAL_APERTURE) << 32n],
  ['src_private_base', BigInt(PRIVATE_APERTURE) << 32n],
]);

/** Splits at any of the separator characters that is outside brackets and strings, and drops empty pieces. */
export function splitOutsideBrackets(text: string, separators: string): string[] {
  const pieces: string[] = [];
  let depth = 0;
  let start = 0;
  const masked = text.replaceAll(/"(?:[^"\\]|\\.)*"/g, (string) => '_'.repeat(string.length));
  for (let index = 0; index <= text.length; index++) {
    const character = masked[index];
    if (character === '(' || character === '[') depth++;
    else if (character === ')' || character === ']') depth--;
    else if (index === text.length || (depth === 0 && separators.includes(character))) {
      const piece = text.slice(start, index).trim();
      if (piece !== '') pieces.push(piece);
      start = index + 1;
    }
  }
  return pieces;
}

export function splitOperands(text: string): OperandList {
  const operands = splitOutsideBrackets(text, ',');
  const modifiers = new Map<string, string>();
  const lastOperand: string[] = [];
  for (const word of splitOutsideBrackets(operands.pop() ?? '', ' \t')) {
    const keyed = /^(\w+):(.*)$/.exec(word);
    const isAgpr = word === 'a16' && lastOperand.length === 0;
    if (keyed) modifiers.set(keyed[1], keyed[2]);
    else if (BARE_MODIFIER.test(word) && !isAgpr) modifiers.set(word, '');
    else lastOperand.push(word);
  }
  if (lastOperand.length > 0) operands.push(lastOperand.join(' '));
  return { operands, modifiers };
}

export function parseOperand(text: string, evaluate: (expression: string) => bigint): Operand {
  let rest = text;
  function strip(pattern: RegExp): boolean {
    const match = pattern.exec(rest);
    if (match) rest = match[1];
    return match !== null;
  }
  const negate = strip(/^neg\((.*)\)$/) || strip(/^-([|a-z].*)$/);
  const absolute = strip(/^\|(.*)\|$/) || strip(/^abs\((.*)\)$/);
  const signExtend = strip(/^sext\((.*)\)$/);
  const register = parseRegister(rest);
  if (register) {
    const half = rest.endsWith('.h') ? 1 : rest.endsWith('.l') ? 0 : undefined;
    return { kind: 'register', text, negate, absolute, signExtend, first: register.first, count: register.count, half };
  }
  if (/^-?\d+\.\d*(e[-+]?\d+)?$/i.test(rest)) return { kind: 'float', text, negate, absolute, value: Number(rest) };
  const value = APERTURE_CONSTANTS.get(rest) ?? evaluate(rest);
  return { kind: 'integer', text, negate, absolute, signExtend, value };
}

function parseRegister(text: string): RegisterRange | undefined {
  const match = /^([sva])(?:(\d+)|\[(\d+)(?::(\d+))?\])(?:\.[lh])?$/.exec(text);
  if (!match) return NAMED_REGISTERS.get(text);
  const [, bank, single, from = single, to = from] = match;
  const [first, last] = [Number(from), Number(to)];
  if (last < first || last >= (bank === 's' ? VCC : 256)) refuse(`there is no register ${text}`);
  return { first: first + (bank === 's' ? 0 : bank === 'v' ? FIRST_VGPR : FIRST_AGPR), count: last - first + 1 };
}
