// Finds the lines of a source that the module carries. They stand in the text, inside a string, so code can point to
// them.

import type { Span } from '../../support/diagnostics.ts';
import type { SpirvInstruction, Token } from './instruction.ts';
import type { SpirvModule } from './module.ts';

/** By the source's own line numbers. */
type Lines = Map<number, Span>;

export class EmbeddedSource {
  private readonly module: SpirvModule;
  /** By the id of the file's name, and by that of its DebugSource. */
  private readonly files = new Map<string, Lines>();

  constructor(module: SpirvModule) {
    this.module = module;
    const sources: { ids: string[]; parts: Token[] }[] = [];
    for (const inst of module.globals) {
      const { op, operands } = inst;
      const debug = debugName(module, inst);
      const stringAt = (index: number): Token => module.definition(inst, inst.idAt(index)).token(0);
      if (op === 'Source' && operands.length > 3) sources.push({ ids: [operands[2].text], parts: [operands[3]] });
      else if (op === 'SourceContinued') sources.at(-1)?.parts.push(inst.token(0));
      else if (debug === 'DebugSourceContinued') sources.at(-1)?.parts.push(stringAt(2));
      else if (debug === 'DebugSource')
        sources.push({ ids: [inst.idAt(2).text, inst.id], parts: operands.length > 3 ? [stringAt(3)] : [] });
    }
    for (const { ids, parts } of sources) {
      const lines = parts.length > 0 ? linesOf(parts) : this.files.get(ids[0]);
      for (const id of ids) if (lines) this.files.set(id, lines);
    }
  }

  /** The line that is in force after an instruction, given the one before it. */
  lineAfter(inst: SpirvInstruction, before: Span | undefined): Span | undefined {
    if (this.files.size === 0) return undefined;
    if (inst.op === 'Line') return this.files.get(inst.idAt(0).text)?.get(inst.number(1));
    const debug = debugName(this.module, inst);
    if (debug === 'DebugLine')
      return this.files.get(inst.idAt(2).text)?.get(this.module.definition(inst, inst.idAt(3)).number(0));
    return inst.op === 'NoLine' || debug === 'DebugNoLine' ? undefined : before;
  }
}

function debugName(module: SpirvModule, inst: SpirvInstruction): string | undefined {
  return module.isNonSemantic(inst) ? inst.token(1).text : undefined;
}

/** A long source is cut into several strings, even within a line. `#line` renumbers what follows it. */
function linesOf(parts: readonly Token[]): Lines {
  const lines: Lines = new Map();
  let number = 1;
  for (const part of parts) {
    const texts = part.text.slice(1, -1).split(/\r\n?|\n/);
    for (const [at, text] of texts.entries()) {
      const column = at === 0 ? part.column + 1 : 1;
      lines.set(number, { line: part.line + at, column, endColumn: column + text.length, isEmbedded: true });
      if (at < texts.length - 1) number = Number(/^\s*#\s*line\s+(\d+)/.exec(text)?.[1] ?? number + 1);
    }
  }
  return lines;
}
