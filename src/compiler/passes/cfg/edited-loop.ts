import type { Loop } from '../../analysis/loops.ts';
import type { Block } from '../../ir/block.ts';

/** The innermost loop of each block that was added to a function's loops. */
type Homes = Map<Block, EditedLoop>;

/**
 * A natural loop that follows the edits of `loop-simplify`. It lists its blocks only once it has been split, since a
 * list for each loop would be quadratic in a deep nest.
 */
export class EditedLoop {
  readonly header: Block;
  parent: EditedLoop | undefined;
  /** The blocks that may branch out of it. */
  exiting: readonly Block[];
  private readonly original: Loop;
  private readonly homes: Homes;
  /** Set when it is only a part of the original. */
  private members: Set<Block> | undefined;

  private constructor(original: Loop, header: Block, parent: EditedLoop | undefined, homes: Homes) {
    this.original = original;
    this.header = header;
    this.parent = parent;
    this.exiting = original.exitingBlocks();
    this.homes = homes;
  }

  /** A loop and those nested in it, level by level. */
  static nestOf(outermost: Loop): EditedLoop[] {
    const nest = [new EditedLoop(outermost, outermost.header, undefined, new Map())];
    for (const parent of nest) {
      for (const child of parent.original.children)
        nest.push(new EditedLoop(child, child.header, parent, parent.homes));
    }
    return nest;
  }

  has(block: Block): boolean {
    if (this.members) return this.members.has(block);
    return this.original.contains(block) || this.original.encloses(this.homes.get(block)?.original);
  }

  /** Leaves out the added ones, which hold only phis and a jump. */
  originalBlocks(): Block[] {
    return this.original.blocks().filter((block) => this.has(block));
  }

  /** Adds a new block to it, and to the loops around it. */
  add(block: Block): void {
    this.homes.set(block, this);
    this.members?.add(block);
    for (let outer = this.parent; outer?.members; outer = outer.parent) outer.members.add(block);
  }

  /** Shrinks it to `inner`, and gives a new loop around it that holds the rest under a new header. */
  separate(inner: Iterable<Block>, outerHeader: Block): EditedLoop {
    const outer = new EditedLoop(this.original, outerHeader, this.parent, this.homes);
    outer.members = this.members;
    outer.exiting = this.exiting;
    this.members = new Set([...inner].filter((block) => this.has(block)));
    this.exiting = this.originalBlocks();
    this.parent = outer;
    outer.add(outerHeader);
    return outer;
  }
}
