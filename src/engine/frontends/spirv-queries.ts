// The editor's questions about SPIR-V, answered from where the text mentions each id.

import { spanOf, type SpirvInstruction } from '../../compiler/frontend/spirv/instruction.ts';
import type { EditorQueries, Span } from '../../protocol/index.ts';
import { sketchQueries, type SketchSymbol } from './sketch-queries.ts';

const MOST_OPERANDS_SHOWN = 12;

export function spirvQueries(instructions: readonly SpirvInstruction[]): EditorQueries {
  const symbols = new Map<string, SketchSymbol & { spans: Span[] }>();
  for (const { result, opcode, resultType, operands } of instructions) {
    if (!result) continue;
    const words = [opcode, resultType ?? [], operands.slice(0, MOST_OPERANDS_SHOWN)].flat();
    const meaning = `\`${words.map(({ text }) => text.split(/[\r\n`]/, 1)[0]).join(' ')}\``;
    symbols.set(result.text, { name: result.text, kind: 'variable', spans: [spanOf(result)], meaning });
  }
  for (const { resultType, operands } of instructions)
    for (const token of [resultType ?? [], operands].flat()) symbols.get(token.text)?.spans.push(spanOf(token));
  const queries = sketchQueries([...symbols.values()], (name) => (/^%\w+$/.test(name) ? name : undefined));
  const entryName = instructions.find(({ op }) => op === 'EntryPoint')?.operands.at(2)?.text;
  return {
    ...queries,
    rename: (at, newName) => queries.rename(at, newName.replace(/^%?/, '%')),
    folding: () => [],
    mainFunction: () => entryName?.slice(1, -1) ?? null,
  };
}
