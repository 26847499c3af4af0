/**
 * Node splitting: gives a cycle a single entry by copying code, where `fix-irreducible` adds branches. One entry
 * becomes the header. The blocks that the other entries lead to before the header are copied, and the edges from
 * outside go to the copies, which lead into the cycle only through the header.
 *
 * The copies may hold smaller irreducible cycles, so the code can grow exponentially, and the pass has a budget. It has
 * no upstream counterpart.
 */
import { cycleInfo, type Loop } from '../../analysis/loops.ts';
import { SsaUpdater } from '../../ir/ssa-updater.ts';
import { reachableFrom } from '../../graph/orders.ts';
import type { Block } from '../../ir/block.ts';
import { canSplitEdge } from '../../ir/cfg-edits.ts';
import { cloneBlocks, dropAliasScopes, type ValueMap } from '../../ir/clone.ts';
import { canDuplicate, isConvergent } from '../../ir/effects.ts';
import type { Func } from '../../ir/function.ts';
import type { Instruction } from '../../ir/instruction.ts';
import { addIncoming, blockOfUse, incomingEntries, removeIncomingWhere } from '../../ir/phi.ts';
import type { Value } from '../../ir/value.ts';
import { type FunctionPass, numberParameter } from '../../pass/pass.ts';
import { counted, nameOf } from '../../pass/wording.ts';
import { Probe } from '../../support/probe.ts';

const BUDGET = 'max-copied=';
const DEFAULT_BUDGET = 2000;

export const splitNodes: FunctionPass = {
  name: 'split-nodes',
  aliases: ['node-splitting'],
  unit: 'function',
  summary: 'Give every cycle a single entry by copying blocks',
  explanation:
    'The textbook cure for irreducible control flow. One entry of a cycle becomes its header, and the ways in at ' +
    'other blocks get their own copy of the code that leads there. Unlike `fix-irreducible` it adds no branch, but the ' +
    `code can grow exponentially, so it copies at most ${DEFAULT_BUDGET} instructions in a function (\`${BUDGET}\`). It ` +
    'never copies a convergent call, since each copy would see only some of the lanes. Follow it with ' +
    '`fix-irreducible` for the cycles that it leaves.',
  parameters: [BUDGET],
  run(fn, context) {
    let budget = numberParameter(context, BUDGET) ?? DEFAULT_BUDGET;
    const refused = new Set<Block>();
    // These cycles are disjoint, so splitting one changes neither the blocks nor the entries of another.
    for (let cycles = nextCycles(fn, refused); cycles.length > 0; cycles = nextCycles(fn, refused)) {
      for (const cycle of cycles) {
        const choices = cycle.entries().map((header) => choiceOf(header, cycle));
        const [cheapest] = choices.toSorted((a, b) => Number(!!a.obstacle) - Number(!!b.obstacle) || a.size - b.size);
        const { header, size } = cheapest;
        const obstacle =
          cheapest.obstacle ??
          (size > budget ? `it would copy ${counted(size, 'instruction')}, with ${budget} left to spend` : undefined);
        splitProbe.report?.({ kind: 'weighed', cycle, choices, chosen: obstacle ? undefined : cheapest });
        if (obstacle) {
          refused.add(cycle.header);
          context.missed(`Left the cycle at ${nameOf(cycle.header)} for fix-irreducible: ${obstacle}`, cycle.header);
          continue;
        }
        budget -= size;
        split(cheapest, cycle);
        const copied = counted(cheapest.blocks.size, 'block');
        context.remark(`Copied ${copied}, so that ${nameOf(header)} is the only entry of its cycle`, header);
      }
    }
  },
};

/** What it takes to make `header` the only entry. */
export interface Choice {
  readonly header: Block;
  readonly blocks: ReadonlySet<Block>;
  /** Their instructions. */
  readonly size: number;
  /** Why they cannot be copied. */
  readonly obstacle: string | undefined;
}

export type SplitEvent =
  | { readonly kind: 'weighed'; readonly cycle: Loop; readonly choices: Choice[]; readonly chosen: Choice | undefined }
  | { readonly kind: 'copied'; readonly copies: readonly Block[] }
  | { readonly kind: 'redirected'; readonly source: Block; readonly entry: Block; readonly copy: Block }
  | { readonly kind: 'merged' };

export const splitProbe = new Probe<SplitEvent>();

/** The outermost irreducible cycles. */
function nextCycles(fn: Func, refused: ReadonlySet<Block>): Loop[] {
  const outer = reachableFrom(cycleInfo(fn).topLevel, (cycle) => (cycle.isReducible ? cycle.children : []));
  return [...outer].filter((cycle) => !cycle.isReducible && !cycle.blocks().some((block) => refused.has(block)));
}

function choiceOf(header: Block, cycle: Loop): Choice {
  const isCopied = (block: Block): boolean => block !== header && cycle.contains(block);
  const blocks = reachableFrom(cycle.entries().filter(isCopied), (block) => block.successors().filter(isCopied));
  const size = [...blocks].reduce((sum, block) => sum + block.instructions.size, 0);
  return { header, blocks, size, obstacle: [...blocks].map(whyNotCopied).find(Boolean) };
}

function whyNotCopied(block: Block): string | undefined {
  const code = [...block.instructions];
  if (code.some(isConvergent)) return `each copy of the convergent call in ${nameOf(block)} would see only some lanes`;
  const isPlain =
    !block.address &&
    ['br', 'switch'].includes(block.terminator.opcode) &&
    block.predecessors().every((source) => canSplitEdge(source, block));
  return isPlain && code.every(canDuplicate) ? undefined : `${nameOf(block)} cannot be copied`;
}

function split({ header, blocks }: Choice, cycle: Loop): void {
  const originals = [...blocks];
  const map: ValueMap = new Map();
  const copies = cloneBlocks(originals, map, '.copy', header.function, header);
  const copyOf = <Kind extends Value>(value: Kind): Kind => (map.get(value) ?? value) as Kind;
  for (const copy of copies) {
    for (const inst of copy.instructions) dropAliasScopes(inst);
    // Of the cycle's own blocks, only the copied ones have copies that lead here.
    for (const phi of copy.phis()) removeIncomingWhere(phi, (source) => cycle.contains(source));
  }
  for (const target of new Set(originals.flatMap((block) => block.successors()))) {
    for (const phi of blocks.has(target) ? [] : target.phis()) {
      for (const { value, block } of incomingEntries(phi)) {
        if (blocks.has(block)) addIncoming(phi, copyOf(value), copyOf(block));
      }
    }
  }
  splitProbe.report?.({ kind: 'copied', copies });

  for (const entry of originals) {
    for (const source of new Set(entry.predecessors().filter((block) => !cycle.contains(block)))) {
      for (const phi of entry.phis()) removeIncomingWhere(phi, (block) => block === source);
      source.terminator.replaceOperand(entry, copyOf(entry));
      splitProbe.report?.({ kind: 'redirected', source, entry, copy: copyOf(entry) });
    }
  }
  for (const inst of originals.flatMap((block) => [...block.instructions])) mergeWithCopy(inst, copyOf(inst), blocks);
  splitProbe.report?.({ kind: 'merged' });
}

/** Code after the cycle may now get a value from either. Among the copied blocks, each still dominates its own uses. */
function mergeWithCopy(original: Instruction, copy: Instruction, copied: ReadonlySet<Block>): void {
  const uses = original.uses().filter((use) => !copied.has(blockOfUse(use)));
  if (uses.length === 0) return;
  const updater = new SsaUpdater(original.type, original.name, original);
  updater.define(original.block, original);
  updater.define(copy.block, copy);
  for (const use of uses) updater.rewriteUse(use);
}
