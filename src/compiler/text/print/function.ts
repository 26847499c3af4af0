import type { Block } from '../../ir/block.ts';
import type { Func } from '../../ir/function.ts';
import type { Instruction } from '../../ir/instruction.ts';
import { spellAttributeComment, spellHeader } from './globals.ts';
import { spellDebugRecord, spellInstruction } from './instructions.ts';
import type { Speller } from './speller.ts';

const PREDECESSORS_COLUMN = 50;

/** Takes text and what it shows, if anything. An instruction's text may hold line breaks. */
export type Emit = (text: string, subject?: Func | Block | Instruction) => void;

/** The speller must have entered the function. */
export function writeFunction(spell: Speller, fn: Func, emit: Emit): void {
  const comment = spellAttributeComment(spell, fn);
  if (comment) emit(comment);
  emit(spellHeader(spell, fn), fn);
  for (let block = fn.blocks.first; block; block = block.next) {
    if (block.previous) emit('');
    if (block.previous || block.name !== '') emit(spellLabel(spell, block), block);
    for (let inst = block.instructions.first; inst; inst = inst.next) {
      const records = inst.debugRecords;
      for (let at = 0; at < records.length; at++) emit(`    ${spellDebugRecord(spell, records[at])}`);
      emit(`  ${spellInstruction(spell, inst)}`, inst);
    }
  }
  if (!fn.isDeclaration) emit('}');
}

function spellLabel(spell: Speller, block: Block): string {
  const name = spell.value(block).slice(1);
  const isComment = spell.isDxc && block.name === '';
  if (!block.previous) return `${name}:`;
  const predecessors = block.predecessors().map((predecessor) => spell.value(predecessor));
  const label = isComment ? `; <label>:${name}` : `${name}:`;
  const comment = predecessors.length > 0 ? `preds = ${predecessors.join(', ')}` : 'No predecessors!';
  return `${label.padEnd(PREDECESSORS_COLUMN - 1)} ; ${comment}`;
}
