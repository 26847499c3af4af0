/**
 * A hub funnels a set of edges through one block. That block remembers in phis where each edge was going, and a
 * chain of guard blocks sends control on there. Upstream counterpart: `ControlFlowHub`.
 *
 * Upstream moves a phi's entry whenever its block is a source of the hub, and so takes entries from edges that stay
 * and loses the value that a self loop carries. Here an entry moves exactly when its edge does.
 */
import type { Loop } from '../../analysis/loops.ts';
import type { Block } from '../../ir/block.ts';
import { Builder } from '../../ir/builder.ts';
import { canSplitEdge, outgoingEdges, splitPredecessors } from '../../ir/cfg-edits.ts';
import { FALSE, i32Constant, isUndefOrPoison, poisonConstant, TRUE } from '../../ir/constants.ts';
import { eraseIfDead } from '../../ir/effects.ts';
import { addIncoming, incomingEntries, removeIncomingWhere } from '../../ir/phi.ts';
import { I1, I32 } from '../../ir/types.ts';
import type { Value } from '../../ir/value.ts';
import { Probe } from '../../support/probe.ts';
import { invertCondition } from './conditions.ts';

/** The edges of one block that are to go through the hub. */
export interface Route {
  readonly source: Block;
  /** Once each, in successor order. */
  readonly targets: readonly Block[];
}

export interface Hub {
  /** The first is where the routes meet. */
  readonly guards: readonly Block[];
  /** For each predecessor of the first guard, the block whose edge it carries: itself, unless that is no `br`. */
  readonly sources: ReadonlyMap<Block, Block>;
}

export type HubEvent =
  /** A pass has chosen the edges into `cycle`, or out of it, that need a hub. */
  | { readonly kind: 'wanted'; readonly cycle: Loop; readonly routes: readonly Route[] }
  | { readonly kind: 'guards'; readonly guards: readonly Block[]; readonly routes: readonly Route[] }
  | { readonly kind: 'redirected'; readonly route: Route }
  | { readonly kind: 'dispatched'; readonly guard: Block }
  | { readonly kind: 'phis-moved'; readonly target: Block }
  | { readonly kind: 'carried'; readonly value: Value; readonly phi: Value };

export const hubProbe = new Probe<HubEvent>();

export function routeFrom(source: Block, isTarget: (block: Block) => boolean): Route {
  return { source, targets: [...new Set(source.successors())].filter(isTarget) };
}

export function canRoute({ source, targets }: Route): boolean {
  return targets.every((target) => canSplitEdge(source, target));
}

/** The routes must have two targets or more. With more than `maxBooleans`, one integer records the target. */
export function buildHub(wanted: readonly Route[], prefix: string, maxBooleans = Infinity): Hub {
  const sources = new Map<Block, Block>();
  const routes = wanted.flatMap((route) => {
    const branches = asBranchRoutes(route);
    for (const branch of branches) sources.set(branch.source, route.source);
    return branches;
  });
  const targets = [...new Set(routes.flatMap((route) => route.targets))];
  const fn = targets[0].function;
  const guards = targets.slice(1).map((target) => fn.createBlock(`${prefix}.guard`, undefined, target));

  const tests = (targets.length > maxBooleans ? testsOnIndex : testsOnBooleans)(routes, targets, guards);
  hubProbe.report?.({ kind: 'guards', guards, routes });
  for (const route of routes) {
    redirect(route, guards[0]);
    hubProbe.report?.({ kind: 'redirected', route });
  }
  guards.forEach((guard, at) => {
    Builder.atEnd(guard).condBr(tests[at], targets[at], guards[at + 1] ?? targets[at + 1]);
    hubProbe.report?.({ kind: 'dispatched', guard });
  });
  targets.forEach((target, at) => movePhis(target, guards[at] ?? guards[at - 1], guards[0], routes));
  return { guards, sources };
}

/** Only a `br` can say by an `i1` where it was going, so other terminators get a block for each target. */
function asBranchRoutes(route: Route): Route[] {
  const { source, targets } = route;
  if (source.terminator.opcode === 'br') return [route];
  return targets.map((target) => ({
    source: splitPredecessors(target, [source], `${source.name}.target.${target.name}`),
    targets: [target],
  }));
}

/** Guards are tested in order, so a route's later target needs no condition: the earlier one has been ruled out. */
function testsOnBooleans(routes: readonly Route[], targets: readonly Block[], guards: readonly Block[]): Value[] {
  const position = new Map(targets.map((target, at) => [target, at]));
  const goesTo = ({ source, targets: own }: Route, target: Block): Value => {
    if (!own.includes(target)) return FALSE;
    if (own.every((other) => (position.get(other) ?? 0) <= (position.get(target) ?? 0))) return TRUE;
    const condition = source.terminator.operand(0);
    return target === own[0] ? condition : invertCondition(condition, source.function);
  };
  return targets.slice(0, -1).map((target) => {
    const entries = routes.map((route) => ({ value: goesTo(route, target), block: route.source }));
    return Builder.atEnd(guards[0]).phi(I1, entries, `Guard.${target.name}`);
  });
}

function testsOnIndex(routes: readonly Route[], targets: readonly Block[], guards: readonly Block[]): Value[] {
  const index = Builder.atEnd(guards[0]).phi(I32, [], 'merged.bb.idx');
  for (const { source, targets: own } of routes) {
    const [first, second] = own.map((target) => i32Constant(targets.indexOf(target)));
    const { terminator } = source;
    const chosen = second && Builder.before(terminator).select(terminator.operand(0), first, second, 'target.bb.idx');
    addIncoming(index, chosen ?? first, source);
  }
  return guards.map((guard, at) =>
    Builder.atEnd(guard).icmp('eq', index, i32Constant(at), `${targets[at].name}.predicate`),
  );
}

function redirect({ source, targets }: Route, meeting: Block): void {
  const edges = outgoingEdges(source).filter((edge) => targets.includes(edge.value as Block));
  if (edges.length === 1) {
    edges[0].set(meeting);
    return;
  }
  const old = source.terminator;
  const condition = old.operand(0);
  Builder.before(old).br(meeting);
  old.erase();
  eraseIfDead(condition);
}

/** What a target's phis got along the routes is now merged where the routes meet, and arrives from `guard`. */
function movePhis(target: Block, guard: Block, meeting: Block, routes: readonly Route[]): void {
  const rerouted = new Set(routes.filter((route) => route.targets.includes(target)).map((route) => route.source));
  for (const phi of target.phis()) {
    const poison = poisonConstant(phi.type);
    const values = new Map(incomingEntries(phi).map(({ block, value }) => [block, value]));
    const entries = routes.map(({ source: block }) => ({
      value: (rerouted.has(block) ? values.get(block) : undefined) ?? poison,
      block,
    }));
    const moved = entries.every(({ value }) => isUndefOrPoison(value))
      ? (entries.find(({ value }) => value !== poison)?.value ?? poison)
      : Builder.atStart(meeting, phi).phi(phi.type, entries, `${phi.name}.moved`);
    removeIncomingWhere(phi, (block) => rerouted.has(block));
    if (phi.operandCount === 0) phi.replaceWith(moved);
    else addIncoming(phi, moved, guard);
  }
  hubProbe.report?.({ kind: 'phis-moved', target });
}
