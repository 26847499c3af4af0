/** Groups live registers by the value of the source that they hold. */
import type { LiveValue, ShaderLine } from '../../../protocol/index.ts';

export interface Holder {
  readonly name: string;
  /** What its source line does, in one word: `fmul`, `rawBufferLoad`, or the input that it reads. */
  readonly operation?: string;
  readonly sourceLine?: number;
  readonly shaderLine?: ShaderLine;
  readonly registers: string[];
  vgprs: number;
}

const DEFINITION = /^\s*(%(?:[-\w$.]+|"[^"]*")) = (\w+)/;
const CALLEE = /@(?:dx\.op\.(\w+)[\w.]*|(?:llvm\.(?:amdgcn\.)?)?([\w.$]+))\(/;

/** DXC names the operation in a comment, where the callee gives only its class. */
const DXC_COMMENT = /@dx\.op\..*; ([A-Z]\w*)\(/;

/** Those that hold the most VGPRs come first. */
export function holdersOf(values: readonly LiveValue[], source: readonly string[]): Holder[] {
  const holders = new Map<string, Holder>();
  for (const { register, name: valueName, input, sourceLine, shaderLine } of values) {
    const text = source[(sourceLine ?? 0) - 1] ?? '';
    const [, defined, opcode] = DEFINITION.exec(text) ?? [];
    const isHeader = text.startsWith('define ');
    const callee = isHeader ? null : CALLEE.exec(text);
    // The user knows the names in their text, and DXIL's values have only numbers, which passes do not keep.
    const name = defined ?? (valueName ? `%${valueName}` : 'temporary');
    const operation = isHeader
      ? 'input'
      : (input ?? DXC_COMMENT.exec(text)?.[1] ?? callee?.[1] ?? callee?.[2] ?? opcode ?? /\w+/.exec(text)?.[0]);

    const key = `${name} ${sourceLine}`;
    const holder = holders.get(key) ?? { name, operation, sourceLine, shaderLine, registers: [], vgprs: 0 };
    holder.registers.push(register);
    if (/^v\d/.test(register)) holder.vgprs++;
    holders.set(key, holder);
  }
  return [...holders.values()].sort((a, b) => b.vgprs - a.vgprs || (a.sourceLine ?? 0) - (b.sourceLine ?? 0));
}

export function vgprsByLine(holders: readonly Holder[]): Map<number, number> {
  const counts = new Map<number, number>();
  for (const { sourceLine, vgprs } of holders) {
    if (sourceLine !== undefined && vgprs > 0) counts.set(sourceLine, (counts.get(sourceLine) ?? 0) + vgprs);
  }
  return counts;
}
