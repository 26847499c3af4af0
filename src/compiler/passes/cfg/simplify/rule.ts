import type { ConvergentCycles } from '../../../analysis/convergent-cycles.ts';
import type { Block } from '../../../ir/block.ts';

export interface Settings {
  /** Keep the empty blocks that give a loop its preheader or its single latch. */
  readonly keepsLoops: boolean;
  readonly comparesRanges: boolean;
  readonly hoists: boolean;
  readonly sinks: boolean;
  readonly speculates: boolean;
  /** Change conditional branches by more than folding constant ones. */
  readonly rewritesBranches: boolean;
  /** How many instructions, besides the condition, may run needlessly so that two branches become one. */
  readonly bonusInstructions: number;
}

export const DEFAULT_SETTINGS: Settings = {
  keepsLoops: true,
  comparesRanges: false,
  hoists: false,
  sinks: false,
  speculates: true,
  rewritesBranches: true,
  bonusInstructions: 1,
};

export interface RuleContext extends Settings {
  /** A rule that replaces a header adds the new one. */
  readonly loopHeaders: Set<Block>;
  readonly convergence: ConvergentCycles;
}

/**
 * Makes one change at a block and returns a remark about it, or returns nothing and changes nothing. Every block is
 * reachable when it starts. It may remove edges to the block and from it, and the sweep erases what that cuts off.
 */
export type Rule = (block: Block, context: RuleContext) => string | undefined;
