/** Ties the live IR of a step to the lines that the page shows for it. A dump's lines have ids of their own. */
import type { Block } from '../../compiler/ir/block.ts';
import type { Func } from '../../compiler/ir/function.ts';
import type { Instruction } from '../../compiler/ir/instruction.ts';
import { isUnavailable, type Answer } from '../../protocol/index.ts';
import type { Steps } from '../steps.ts';
import { functionAt } from './diff.ts';

export interface ShownFunction {
  /** Holds only until the next query for live IR. */
  readonly fn: Func;
  /** Lacks whatever could not be paired with a line. */
  readonly shownIds: ReadonlyMap<Block | Instruction, number>;
}

export function shownFunction(steps: Steps, step: number, name: string): Answer<ShownFunction> {
  const shown = steps.listing(step, name);
  if (isUnavailable(shown)) return shown;
  if (shown.kind !== 'ir') return { unavailable: 'This is known only for steps that are LLVM IR.' };
  const fn = functionAt(steps, step, name);
  if (isUnavailable(fn)) return fn;

  const { blocks, ids } = shown.listing;
  const shownIds = new Map<Block | Instruction, number>();
  if (blocks.length !== fn.blocks.size) return { fn, shownIds };
  [...fn.blocks].forEach((block, index) => {
    const { id, start, end } = blocks[index];
    shownIds.set(block, id);
    const lineIds = [...new Set(ids.subarray(start, end))].filter((other) => other !== 0 && other !== id);
    const instructions = [...block.instructions];
    if (instructions.length === lineIds.length) instructions.forEach((inst, at) => shownIds.set(inst, lineIds[at]));
  });
  return { fn, shownIds };
}
