/**
 * A sample reads the coordinates of a whole quad from their registers, whether those lanes are active or not. If some
 * may be parked, the coordinates are put in place before the lanes part, and the allocator then leaves them alone.
 */
import type { Uniformity } from '../../../analysis/uniformity.ts';
import type { Block } from '../../../ir/block.ts';
import type { Func } from '../../../ir/function.ts';
import type { Instruction } from '../../../ir/instruction.ts';
import type { Value } from '../../../ir/value.ts';
import { asImageCall, differencedCoordinates, readsQuad } from '../graphics-intrinsics.ts';
import type { Tuple } from '../mir/operand.ts';
import { lastBlockWithAllLanes } from '../whole-quads.ts';
import type { Emitter } from './emit/emitter.ts';
import type { Word } from './emit/words.ts';

interface EarlyAddress {
  readonly sample: Instruction;
  readonly address: readonly Value[];
  readonly positions: readonly number[];
}

export class QuadOperands {
  private readonly byBlock = new Map<Block, EarlyAddress[]>();
  private readonly placed = new Map<Instruction, Map<number, Tuple>>();

  constructor(fn: Func, lanes: Uniformity) {
    for (const sample of fn.instructions()) {
      const call = readsQuad(sample) ? asImageCall(sample) : undefined;
      if (!call) continue;
      const positions = differencedCoordinates(call);
      const coordinates = positions.map((at) => call.address[at]);
      const home = lastBlockWithAllLanes(coordinates, sample.block, lanes);
      if (home === sample.block) continue;
      const early = { sample, address: call.address, positions };
      if (!this.byBlock.get(home)?.push(early)) this.byBlock.set(home, [early]);
    }
  }

  /** At the end of a block, copies the coordinates that later samples need from it. */
  leave(block: Block, e: Emitter, wordOf: (value: Value) => Word): void {
    for (const { sample, address, positions } of this.byBlock.get(block) ?? []) {
      e.from = sample;
      this.placed.set(sample, new Map(positions.map((at) => [at, ownCopy(e, wordOf(address[at]))])));
    }
  }

  /** The sample's address in registers that nothing else has a say in. Undefined if no lane can be parked. */
  addressOf(sample: Instruction, e: Emitter, words: readonly Word[]): Tuple[] | undefined {
    const placed = this.placed.get(sample);
    return placed && words.map((word, at) => placed.get(at) ?? ownCopy(e, word));
  }
}

function ownCopy(e: Emitter, word: Word): Tuple {
  return e.append('copy', [e.fn.createTuple('vgpr')], [word], { unshared: true }).defs[0];
}
