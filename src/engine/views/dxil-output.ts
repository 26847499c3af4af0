import type { Module } from '../../compiler/ir/module.ts';
import { InputError } from '../../compiler/support/diagnostics.ts';
import { writeContainer } from '../../compiler/targets/dxil/container/write.ts';
import { disassemble } from '../../compiler/targets/dxil/disassembly.ts';
import type { Assembly } from '../../protocol/index.ts';

/** The DXIL target's output. When there is no container, a comment above the text says why. */
export function dxilOutput(module: Module): Assembly {
  const view = (text: string): Assembly => {
    const lines = text.trimEnd().split('\n');
    return { language: 'llvm', summaries: [], lines: lines.map((line) => ({ text: line })) };
  };
  const text = disassemble(module);
  try {
    return { ...view(text), container: writeContainer(module) };
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return view(`; There is no container: ${error.message}.\n${text}`);
  }
}
