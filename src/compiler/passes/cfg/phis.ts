import type { Block } from '../../ir/block.ts';
import { onlyIncomingValue } from '../../ir/phi.ts';

/** Replaces the phis of `block` that merge only one value, as losing an edge leaves them. */
export function foldTrivialPhis(block: Block): void {
  for (const phi of block.phis()) {
    const only = onlyIncomingValue(phi);
    // A value from the block itself can be the only one in unreachable code, and would end up using itself.
    if (only && !(only.kind === 'instruction' && only.parent === block)) phi.replaceWith(only);
  }
}
