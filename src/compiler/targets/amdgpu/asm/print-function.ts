/** One function's code, with llc's labels and comments so that its tests and its readers feel at home. */
import type { CycleForest } from '../../../graph/cycle-forest.ts';
import type { Listing } from '../../../text/listing.ts';
import { InputError } from '../../../support/diagnostics.ts';
import { formatAssembly, formatInlineCode, formatPair, type Style } from '../mir/format.ts';
import type { MachineBlock } from '../mir/block.ts';
import type { MachineFunction } from '../mir/function.ts';
import type { MachineInstr } from '../mir/instruction.ts';
import { ListingWriter } from '../mir/listing-writer.ts';
import { loopsOf } from '../mir/loops.ts';
import { preloadedWords, preloadHeader } from './preload-header.ts';
import { spellSymbol } from './symbols.ts';

const COMMENT_COLUMN = 40;

export function endLabel(functionNumber: number): string {
  return `.Lfunc_end${functionNumber}`;
}

export function listAssembly(fn: MachineFunction, functionNumber: number): Listing {
  const loops = loopsOf(fn);
  const blockName = (index: number): string => `BB${functionNumber}_${index}`;
  const style: Style = { subtarget: fn.subtarget, blockLabel: ({ index }) => `.L${blockName(index)}` };
  const targets = new Set(fn.blocks.flatMap((block) => block.targets()));
  const writer = new ListingWriter();
  writer.write(withComment(`${spellSymbol(fn.source)}:`, `@${printable(fn.name)}`), fn.source);
  if (preloadedWords(fn) > 0) {
    targets.add(fn.blocks[0]);
    writer.writeAll(preloadHeader(fn, style.blockLabel(fn.blocks[0])));
  }
  for (const block of fn.blocks) {
    const start = writer.lines.length;
    const label = targets.has(block) ? `${style.blockLabel(block)}:` : `; %bb.${block.index}:`;
    const [first, second] = [block.name && `%${printable(block.name)}`, loopComment(block, loops, blockName)].filter(
      Boolean,
    );
    writer.write(first ? withComment(label, first) : label, block);
    if (second) writer.write(withComment('', second));
    for (let at = 0; at < block.instructions.length; at++) {
      const instr = block.instructions[at];
      const { asm, dual } = instr.modifiers;
      if (dual) {
        const partner = block.instructions[++at];
        writer.write(`\t${formatPair([instr, partner], style)}`, instr, partner);
        continue;
      }
      if (asm) {
        const lines = formatInlineCode(instr, asm, style).split('\n');
        for (const line of [';;#ASMSTART', ...lines, ';;#ASMEND'])
          if (line.trim()) writer.write(`\t${line.trim()}`, instr);
        continue;
      }
      const isLast = block === fn.blocks.at(-1);
      writer.write(
        `\t${instr.name === 'si_return' ? shaderReturn(isLast, functionNumber) : formatReal(instr, style)}`,
        instr,
      );
    }
    writer.localIds.set(style.blockLabel(block), block.id);
    const name = block.name ? `${blockName(block.index)} ${block.name}` : blockName(block.index);
    writer.endBlock(block, fn.blocks.at(block.index + 1), name, start, ({ index }) => index);
  }
  return writer.finish('asm');
}

function formatReal(instr: MachineInstr, style: Style): string {
  if (instr.opcode.unit !== 'pseudo') return formatAssembly(instr, style);
  throw new InputError(`${instr.name} is still to be expanded: the pipeline lacks a pass`, instr.origin.span);
}

/** The driver appends the epilogue to a shader's code, so returning is running off the end. */
function shaderReturn(isLastBlock: boolean, functionNumber: number): string {
  return `${isLastBlock ? '' : `s_branch ${endLabel(functionNumber)} `}; return to shader part epilog`;
}

function loopComment({ index }: MachineBlock, loops: CycleForest, blockName: (index: number) => string): string {
  const loop = loops.innermost(index);
  if (!loop) return '';
  if (loop.header !== index) return `  in Loop: Header=${blockName(loop.header)} Depth=${loop.depth}`;
  return `=>This ${loop.children.length === 0 ? 'Inner ' : ''}Loop Header: Depth=${loop.depth}`;
}

function withComment(text: string, comment: string): string {
  return `${text.padEnd(COMMENT_COLUMN - 1)} ; ${comment}`;
}

/** A line break in a name would end its comment. */
function printable(name: string): string {
  return name.replace(/[^ -~]/g, '?');
}
