// The loops that OpLoopMerge declares.

import type { SpirvInstruction } from '../instruction.ts';
import type { SpirvBlock } from '../module.ts';
import { isWaveOperation, targetsOf } from './usage.ts';

export interface Loop {
  readonly header: string;
  readonly merge: string;
  readonly controls: readonly string[];
  /** The labels of its blocks, with those that can only go on to leave it. */
  readonly blocks: ReadonlySet<string>;
  readonly hasWaveOperations: boolean;
}

/** `usingWaves` are the functions that hold wave operations. */
export function loopsOf(blocks: readonly SpirvBlock[], usingWaves: ReadonlySet<string>): Loop[] {
  const byLabel = new Map(blocks.map((block) => [block.label.id, block]));
  const looksAcross = (inst: SpirvInstruction): boolean =>
    isWaveOperation(inst) || (inst.op === 'FunctionCall' && usingWaves.has(inst.idAt(0).text));
  return blocks.flatMap(({ label, body }) => {
    const declaration = body.find(({ op }) => op === 'LoopMerge');
    if (!declaration) return [];
    const merge = declaration.idAt(0).text;
    const members = new Set([label.id]);
    let hasWaveOperations = false;
    for (const member of members) {
      const block = byLabel.get(member);
      for (const target of block ? targetsOf(block) : []) if (target !== merge) members.add(target);
      hasWaveOperations ||= block?.body.some(looksAcross) ?? false;
    }
    return [{ header: label.id, merge, controls: declaration.flags(2), blocks: members, hasWaveOperations }];
  });
}
