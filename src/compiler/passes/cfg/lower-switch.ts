/**
 * Replaces each `switch` with a balanced tree of comparisons. Neighbouring cases with one target are tested as a
 * range, and a test that earlier ones or the condition's known bits have settled is left out.
 *
 * Upstream counterpart: `LowerSwitch`, which also narrows the condition's range by the branches that lead to it.
 */
import { knownBits, knownRange } from '../../analysis/known-bits.ts';
import type { Block } from '../../ir/block.ts';
import { Builder } from '../../ir/builder.ts';
import { eraseBlocks } from '../../ir/cfg-edits.ts';
import { intConstant } from '../../ir/constants.ts';
import type { Instruction } from '../../ir/instruction.ts';
import { addIncoming, incomingValue, removeIncomingWhere, setIncomingBlock } from '../../ir/phi.ts';
import { switchCases, switchDefault } from '../../ir/terminators.ts';
import type { Value } from '../../ir/value.ts';
import type { FunctionPass, PassContext } from '../../pass/pass.ts';
import { counted, nameOf } from '../../pass/wording.ts';
import { Probe } from '../../support/probe.ts';
import { foldTrivialPhis, isDeadEnd } from './block-contents.ts';

export const lowerSwitch: FunctionPass = {
  name: 'lower-switch',
  aliases: ['lowerswitch'],
  unit: 'function',
  summary: 'Turn switches into trees of two-way branches',
  explanation:
    'A wave splits only two ways at a time, so a `switch` becomes a binary search. Each `NodeBlock` halves the cases ' +
    'with one comparison, and each `LeafBlock` tests for one case or range and otherwise goes to the default.',
  establishes: ['no-switch'],
  run: (fn, context) => lowerSwitchesIn([...fn.blocks], context),
};

export function lowerSwitchesIn(blocks: readonly Block[], context: PassContext): void {
  const abandoned = new Set<Block>();
  for (const block of blocks) {
    const inst = block.terminator;
    if (!inst.is('switch')) continue;
    const cases = counted(switchCases(inst).length, 'case');
    const plan = planFor(inst);
    if (plan.clusters.length > 0) abandoned.add(switchDefault(inst));
    const tests = counted(lower(inst, plan), 'comparison');
    context.remark(`The switch in ${nameOf(block)}, with ${cases}, became ${tests}`, block);
  }
  eraseBlocks([...abandoned].filter((block) => !block.hasUses));
}

/** Signed and inclusive. */
export interface Range {
  readonly low: bigint;
  readonly high: bigint;
}

export interface Cluster extends Range {
  readonly target: Block;
}

interface Plan {
  readonly clusters: readonly Cluster[];
  readonly fallback: Block;
  /** What the condition is known to lie in. */
  readonly bounds: Range;
  /** If set, the condition is never a value between two cases, unless that value starts one of these clusters. */
  readonly foldedStarts?: ReadonlySet<bigint>;
}

export type SwitchEvent =
  | { readonly kind: 'planned'; readonly inst: Instruction<'switch'>; readonly plan: Plan }
  /** Without a `block`, the bounds leave nothing to test. */
  | { readonly kind: 'leaf'; readonly cluster: Cluster; readonly bounds: Range; readonly block?: Block }
  | { readonly kind: 'node'; readonly pivot: bigint; readonly block: Block }
  | { readonly kind: 'lowered'; readonly block: Block; readonly root: Block };

export const switchProbe = new Probe<SwitchEvent>();

/** Returns the number of comparisons. */
function lower(inst: Instruction<'switch'>, plan: Plan): number {
  const { block } = inst;
  const oldTargets = new Set(inst.successors());
  const oldDefault = switchDefault(inst);
  switchProbe.report?.({ kind: 'planned', inst, plan });
  const tree = new SearchTree(inst, plan);
  const root = plan.clusters.length > 0 ? tree.build(plan.clusters, plan.bounds) : plan.fallback;
  Builder.before(inst).br(root);
  inst.erase();

  const newSources = new Map([...oldTargets].map((target): [Block, Block[]] => [target, []]));
  for (const source of [...tree.blocks, block]) {
    for (const target of source.successors()) newSources.get(target)?.push(source);
  }
  for (const [target, sources] of newSources) relabelPhis(target, block, sources, target !== plan.fallback);
  if (plan.foldedStarts && oldDefault.hasUses) foldTrivialPhis(oldDefault);
  switchProbe.report?.({ kind: 'lowered', block, root });
  return tree.blocks.length;
}

function planFor(inst: Instruction<'switch'>): Plan {
  const fallback = switchDefault(inst);
  const clusters = clustersOf(inst);
  const [least, greatest] = knownRange(knownBits(inst.operand(0)), true);
  if (clusters.length === 0) return { clusters, fallback, bounds: { low: least, high: greatest } };

  const covered = { low: clusters[0].low, high: clusters[clusters.length - 1].high };
  const possible = {
    low: least < covered.low ? least : covered.low,
    high: greatest > covered.high ? greatest : covered.high,
  };
  const isExhaustive = clusters.reduce((sum, cluster) => sum + sizeOf(cluster), 0n) === sizeOf(possible);
  if (!isExhaustive && !isDeadEnd(fallback)) return { clusters, fallback, bounds: possible };

  // The default is never taken, so the target with the most cases can take its place and need no tests.
  const popular = mostPopularTarget(clusters);
  return {
    clusters: clusters.filter(({ target }) => target !== popular),
    fallback: popular,
    bounds: covered,
    foldedStarts: new Set(clusters.filter(({ target }) => target === popular).map(({ low }) => low)),
  };
}

function sizeOf({ low, high }: Range): bigint {
  return high - low + 1n;
}

/** In ascending order, without the cases that go to the default anyway. */
function clustersOf(inst: Instruction<'switch'>): Cluster[] {
  const cases = switchCases(inst)
    .filter(({ target }) => target !== switchDefault(inst))
    .sort((a, b) => (a.value.signed < b.value.signed ? -1 : 1));
  const clusters: Cluster[] = [];
  for (const { value, target } of cases) {
    const last = clusters.at(-1);
    const continuesLast = last?.target === target && last.high + 1n === value.signed;
    if (continuesLast) clusters.pop();
    clusters.push({ low: continuesLast ? last.low : value.signed, high: value.signed, target });
  }
  return clusters;
}

function mostPopularTarget(clusters: readonly Cluster[]): Block {
  const counts = new Map<Block, bigint>();
  let leader = { target: clusters[0].target, count: 0n };
  for (const cluster of clusters) {
    const count = (counts.get(cluster.target) ?? 0n) + sizeOf(cluster);
    counts.set(cluster.target, count);
    if (count > leader.count) leader = { target: cluster.target, count };
  }
  return leader.target;
}

class SearchTree {
  /** In order of creation, which decides the numbers in their names. */
  readonly blocks: Block[] = [];
  private readonly inst: Instruction;
  private readonly condition: Value;
  private readonly plan: Plan;

  constructor(inst: Instruction, plan: Plan) {
    this.inst = inst;
    this.condition = inst.operand(0);
    this.plan = plan;
  }

  /** The block that decides among `clusters` for a condition within `bounds`. It recurses to a logarithmic depth. */
  build(clusters: readonly Cluster[], bounds: Range): Block {
    if (clusters.length === 1) return this.buildLeaf(clusters[0], bounds);
    const middle = clusters.length >> 1;
    const pivot = clusters[middle].low;
    const high = this.greatestBelow(pivot, clusters[middle - 1]);
    const below = this.build(clusters.slice(0, middle), { low: bounds.low, high });
    const above = this.build(clusters.slice(middle), { low: pivot, high: bounds.high });
    const builder = this.newBlock('NodeBlock');
    builder.condBr(builder.icmp('slt', this.condition, this.constant(pivot), 'Pivot'), below, above);
    switchProbe.report?.({ kind: 'node', pivot, block: builder.block });
    return builder.block;
  }

  /** The greatest value below `pivot` that the condition can have, given the last cluster before it. */
  private greatestBelow(pivot: bigint, last: Cluster): bigint {
    const { foldedStarts } = this.plan;
    const gapIsImpossible = foldedStarts && ![...foldedStarts].some((start) => last.high < start && start < pivot);
    return gapIsImpossible ? last.high : pivot - 1n;
  }

  private buildLeaf(cluster: Cluster, bounds: Range): Block {
    if (cluster.low === bounds.low && cluster.high === bounds.high) {
      switchProbe.report?.({ kind: 'leaf', cluster, bounds });
      return cluster.target;
    }
    const builder = this.newBlock('LeafBlock');
    builder.condBr(this.rangeTest(builder, cluster, bounds), cluster.target, this.plan.fallback);
    switchProbe.report?.({ kind: 'leaf', cluster, bounds, block: builder.block });
    return builder.block;
  }

  private rangeTest(builder: Builder, { low, high }: Range, bounds: Range): Value {
    const { condition } = this;
    if (low === high) return builder.icmp('eq', condition, this.constant(low), 'SwitchLeaf');
    if (low === bounds.low) return builder.icmp('sle', condition, this.constant(high), 'SwitchLeaf');
    if (high === bounds.high) return builder.icmp('sge', condition, this.constant(low), 'SwitchLeaf');
    const name = `${'name' in condition ? condition.name : ''}.off`;
    const offset = low === 0n ? condition : builder.binary('add', condition, this.constant(-low), name);
    return builder.icmp('ule', offset, this.constant(high - low), 'SwitchLeaf');
  }

  private newBlock(name: string): Builder {
    const { block } = this.inst;
    const created = block.function.createBlock(name, block.next, this.inst);
    this.blocks.push(created);
    return Builder.atEnd(created, this.inst);
  }

  private constant(value: bigint): Value {
    return intConstant(this.condition.type, value);
  }
}

/** Gives the entries for `old` to `sources`: in their places if `inPlace`, else at the end. */
function relabelPhis(target: Block, old: Block, sources: readonly Block[], inPlace: boolean): void {
  for (const phi of target.phis()) {
    const value = incomingValue(phi, old);
    const places = phi.data.blocks.flatMap((block, index) => (block === old ? [index] : []));
    const reusable = inPlace || sources.includes(old) ? sources.length : 0;
    const [kept, surplus] = [places.slice(0, reusable), new Set(places.slice(reusable))];
    kept.forEach((place, at) => setIncomingBlock(phi, place, sources[at]));
    removeIncomingWhere(phi, (_, index) => surplus.has(index));
    for (const source of sources.slice(kept.length)) addIncoming(phi, value, source);
  }
}
