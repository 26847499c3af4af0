import type { Module } from '../../compiler/ir/module.ts';
import { InputError } from '../../compiler/support/diagnostics.ts';
import { writeContainer } from '../../compiler/targets/dxil/container/write.ts';
import { disassemble } from '../../compiler/targets/dxil/disassembly.ts';
import { listFunction } from '../../compiler/text/printer.ts';
import type { Assembly, Line } from '../../protocol/index.ts';

/** The DXIL target's output. When there is no container, a comment above the text says why. */
export function dxilOutput(module: Module): Assembly {
  const view = (text: string): Assembly => ({ language: 'llvm', summaries: [], lines: linkedLines(module, text) });
  const text = disassemble(module);
  try {
    return { ...view(text), container: writeContainer(module) };
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return view(`; There is no container: ${error.message}.\n${text}`);
  }
}

/** Gives the lines of each function their ids, so that the selection shows here too. */
function linkedLines(module: Module, text: string): Line[] {
  const lines: Line[] = text
    .trimEnd()
    .split('\n')
    .map((line) => ({ text: line }));
  const isHeader = (line: string): boolean => line.startsWith('define ');
  const headers = [...lines.keys()].filter((at) => isHeader(lines[at].text));
  module.definitions().forEach((fn, index) => {
    const listing = listFunction(fn);
    const first = headers[index] - listing.lines.findIndex(isHeader);
    listing.ids.forEach((id, at) => {
      const span = listing.origins[at]?.span;
      if (id !== 0) lines[first + at] = { ...lines[first + at], id, sourceLine: span?.line, sourceFile: span?.file };
    });
  });
  return lines;
}
