// Runs rules over a function, with both dominator trees repaired as it goes rather than rebuilt.

import { ConvergentCycles } from '../../../analysis/convergent-cycles.ts';
import { dominatorTree, type DomTreeUpdater, keepingDominators } from '../../../analysis/dominators.ts';
import { reachableFrom } from '../../../graph/orders.ts';
import type { Block } from '../../../ir/block.ts';
import { eraseBlocks, eraseUnreachableBlocks } from '../../../ir/cfg-edits.ts';
import type { Func } from '../../../ir/function.ts';
import { isFlagSet, type PassContext, type PassFlag } from '../../../pass/pass.ts';
import { counted } from '../../../pass/wording.ts';
import { findLoopHeaders } from '../threading.ts';
import type { Rule, RuleContext, Settings } from './rule.ts';

export const CHECK_TREES: PassFlag = {
  name: 'simplifycfg-require-and-preserve-domtree',
  summary: 'Check the dominator trees that CFG passes keep up to date against fresh ones',
};

/** Checking after every change takes quadratic time, so a function with more blocks is checked after each sweep. */
const MAX_BLOCKS_TO_CHECK_OFTEN = 200;

/** Sweeps the function until no rule fits. `prepare` runs first, once unreachable blocks are gone. */
export function applyRules(
  fn: Func,
  rules: readonly Rule[],
  settings: Settings,
  context: PassContext,
  prepare?: () => void,
): void {
  keepingDominators(fn, (updater) => {
    const sweeper = new Sweeper(fn, updater, rules, settings, context);
    prepare?.();
    while (sweeper.sweep([...fn.blocks]));
  });
}

export class Sweeper {
  private readonly fn: Func;
  private readonly rules: readonly Rule[];
  private readonly settings: Settings;
  private readonly context: PassContext;
  private readonly treesToCheck: DomTreeUpdater | undefined;

  /** Erases unreachable blocks, so that no rule has to cope with them. */
  constructor(fn: Func, updater: DomTreeUpdater, rules: readonly Rule[], settings: Settings, context: PassContext) {
    this.fn = fn;
    this.rules = rules;
    this.settings = settings;
    this.context = context;
    this.treesToCheck = isFlagSet(context.options, CHECK_TREES) ? updater : undefined;
    this.reportErased(eraseUnreachableBlocks(fn));
  }

  /** Applies rules at each block for as long as one fits. Returns whether any did. */
  sweep(blocks: readonly Block[]): boolean {
    const { fn } = this;
    const { version } = fn;
    const ruleContext = { ...this.settings, loopHeaders: findLoopHeaders(fn), convergence: new ConvergentCycles() };
    for (const block of blocks) {
      while (block.parent && (block.hasUses || block === fn.entry) && this.applyOne(block, ruleContext)) {
        if (fn.blocks.size <= MAX_BLOCKS_TO_CHECK_OFTEN) this.treesToCheck?.verify();
      }
    }
    this.treesToCheck?.verify();
    return fn.version !== version;
  }

  private applyOne(block: Block, ruleContext: RuleContext): boolean {
    const neighbours = [block, ...block.successors()];
    for (const rule of this.rules) {
      const remark = rule(block, ruleContext);
      if (remark === undefined) continue;
      this.context.remark(remark, block);
      this.eraseCutOff(neighbours);
      return true;
    }
    return false;
  }

  private eraseCutOff(suspects: readonly Block[]): void {
    const dominators = dominatorTree(this.fn);
    const isCutOff = (block: Block): boolean => block.parent !== undefined && !dominators.isReachable(block);
    const dead = reachableFrom(suspects.filter(isCutOff), (block) => block.successors().filter(isCutOff));
    eraseBlocks(dead);
    this.reportErased([...dead]);
  }

  private reportErased(blocks: readonly Block[]): void {
    if (blocks.length > 0) this.context.remark(`Removed ${counted(blocks.length, 'unreachable block')}`, blocks[0]);
  }
}
