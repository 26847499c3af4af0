/**
 * Gives a sketched graph code. Each block counts each lane's visits, which no pass may drop or merge with another
 * block's. An unmarked branch reads an argument of its own, a marked one reads the lane's number, and in a cycle both
 * also count the rounds. A lane's path never depends on which lanes run beside it, so every correct pass leaves the
 * counts alone.
 */
import { Uniformity } from '../../analysis/uniformity.ts';
import { cfgFromSuccessors } from '../../graph/cfg.ts';
import type { CycleForest } from '../../graph/cycle-forest.ts';
import { findCycles } from '../../graph/cycles.ts';
import { reachableFrom } from '../../graph/orders.ts';
import type { Block } from '../../ir/block.ts';
import { Builder } from '../../ir/builder.ts';
import { i32Constant } from '../../ir/constants.ts';
import type { Func } from '../../ir/function.ts';
import { Flag } from '../../ir/opcodes.ts';
import { I32 } from '../../ir/types.ts';
import type { Value } from '../../ir/value.ts';
import { InputError, type Diagnostic } from '../../support/diagnostics.ts';
import { emitBranch, fixedChoice } from './conditions.ts';
import type { SketchGraph, SketchNode } from './graph.ts';
import {
  at,
  BUFFER,
  createKernel,
  finishKernel,
  freeName,
  LANES,
  readLane,
  type LoweredSketch,
  type Parameter,
} from './kernel.ts';
import { RoundCounters } from './round-counters.ts';
import { Routes } from './routes.ts';

/** Each node's count of rounds in every cycle around it is a value, so depth costs much. */
const MAX_CYCLE_DEPTH = 40;

/** What keeps an unmarked branch uniform where a count of rounds, by itself, would be divergent. */
type Remedy = 'first-lane' | 'no-count';

interface Shape {
  readonly nodes: readonly SketchNode[];
  readonly cycles: CycleForest;
  readonly routes: Routes;
  readonly remedies: Map<number, Remedy>;
}

const isBranch = ({ successors }: SketchNode): boolean => successors.length > 1;
const isMarked = (node: SketchNode): boolean => isBranch(node) && node.divergentAt !== undefined;

export function lowerGraph(graph: SketchGraph): LoweredSketch {
  if (graph.nodes.length === 0) throw new InputError('this graph has no blocks', { line: 1, column: 1 });
  const nodes = withEntry(graph.nodes);
  const indices = new Map(nodes.map((node, index) => [node, index]));
  const cycles = findCycles(
    cfgFromSuccessors(nodes.map(({ successors }) => successors.map((each) => indices.get(each) ?? 0))),
  );
  const tooDeep = cycles.all.find(({ depth }) => depth > MAX_CYCLE_DEPTH);
  if (tooDeep) throw new InputError(`a sketch's cycles may nest ${MAX_CYCLE_DEPTH} deep`, nodes[tooDeep.header].span);
  const routes = new Routes(cycles, (node) => isMarked(nodes[node]));
  const shape: Shape = { nodes, cycles, routes, remedies: new Map() };
  if (cycles.all.length > 0 && nodes.some(isMarked)) findRemedies(shape);
  return { build: () => finishKernel(build(shape)), diagnostics: remarksOn(shape, graph.nodes[0]) };
}

/** No edge may lead to a function's first block. */
function withEntry(nodes: readonly SketchNode[]): readonly SketchNode[] {
  const [first] = nodes;
  if (!nodes.some(({ successors }) => successors.includes(first))) return nodes;
  const taken = new Set(nodes.map(({ name }) => name));
  const name = freeName(taken.has('entry') ? 'start' : 'entry', taken);
  return [{ name, index: -1, span: first.span, successors: [first] }, ...nodes];
}

/** Lanes that are together in a natural loop are in the same round. In other cycles they need not be. */
function findRemedies(shape: Shape): void {
  const fn = build(shape);
  const uniformity = new Uniformity(fn);
  [...fn.blocks].forEach((block, node) => {
    if (isMarked(shape.nodes[node]) || !uniformity.isDivergent(block.terminator)) return;
    let cycle = shape.cycles.innermost(node);
    while (cycle?.isReducible) cycle = cycle.parent;
    shape.remedies.set(node, cycle ? 'no-count' : 'first-lane');
  });
}

function parameterOf({ nodes, cycles, routes, remedies }: Shape, index: number): Parameter | undefined {
  const node = nodes[index];
  const { name, span, successors } = node;
  const cycle = cycles.innermost(index);
  if (!isBranch(node) || (!cycle && isMarked(node))) return undefined;
  if (!cycle || remedies.get(index) === 'no-count') {
    const edge = cycle ? routes.wayOut(index) : routes.scenicWay(index);
    return { name: `${name}.way`, span, ...fixedChoice(successors.length, edge) };
  }
  const staysInside = cycles.cfg.successors[index].every((to) => cycle.contains(to));
  return { name: `${name}.rounds`, span, type: I32, madeUp: staysInside && !isMarked(node) ? 1 : 2 };
}

function build(shape: Shape): Func {
  const { nodes, cycles, routes, remedies } = shape;
  const parameters = nodes.map((_, index) => parameterOf(shape, index));
  const rows = nodes.filter(({ index }) => index >= 0).length;
  const visits = { name: 'visits', type: BUFFER, span: nodes[0].span, madeUp: rows * LANES };
  const { fn, blocks } = createKernel(nodes, [visits, ...parameters.flatMap((each) => each ?? [])]);
  const lane = readLane(Builder.atEnd(blocks[0]));
  const column = Builder.atEnd(blocks[0]).gep(I32, fn.arguments[0], [lane], 'column');
  const counters = new RoundCounters(cycles, blocks);
  let [argumentsUsed, marksSeen] = [1, 0];
  nodes.forEach((node, index) => {
    const { name, span, divergentAt } = node;
    const builder = Builder.atEnd(blocks[index], at(span));
    if (node.index >= 0) countVisit(builder, column, node);
    const targets: Block[] = cycles.cfg.successors[index].map((to) => blocks[to]);
    if (targets.length === 0) builder.ret();
    if (targets.length === 1) builder.br(targets[0]);
    if (targets.length < 2) return;
    const cycle = cycles.innermost(index);
    const remedy = remedies.get(index);
    let round = cycle && remedy !== 'no-count' ? counters.countIn(index, cycle) : undefined;
    if (round && remedy) round = builder.intrinsic('llvm.amdgcn.readfirstlane', [I32], I32, [round], `${name}.shared`);
    emitBranch(builder, {
      name,
      targets,
      round,
      wayOut: cycle ? routes.wayOut(index) : targets.length - 1,
      argument: parameters[index] && fn.arguments[argumentsUsed++],
      split: divergentAt && { lane, rank: marksSeen++ },
    });
  });
  counters.complete();
  return fn;
}

function countVisit(builder: Builder, column: Value, { name, index }: SketchNode): void {
  const cell = index === 0 ? column : builder.gep(I32, column, [i32Constant(index * LANES)], `${name}.cell`);
  const seen = builder.create('load', I32, [cell], { align: 4 }, `${name}.seen`, Flag.volatile);
  const count = builder.binary('add', seen, i32Constant(1), `${name}.count`);
  builder.store(count, cell).flags |= Flag.volatile;
}

function remarksOn({ nodes, cycles, routes, remedies }: Shape, first: SketchNode): Diagnostic[] {
  const remarks: Diagnostic[] = [];
  const remark = (severity: Diagnostic['severity'], message: string, { span }: Pick<SketchNode, 'span'>): void => {
    remarks.push({ severity, message, span });
  };
  if (nodes[0] !== first)
    remark('note', `an edge leads back to '${first.name}', so a block '${nodes[0].name}' is put before it`, first);
  const reached = reachableFrom([0], (node) => cycles.cfg.successors[node]);
  nodes.forEach((node, index) => {
    const { name, divergentAt } = node;
    if (!reached.has(index)) remark('note', `no path leads from '${first.name}' to '${name}'`, node);
    if (divergentAt && !isBranch(node))
      remark('warning', `'${name}' needs two edges or more to be divergent`, { span: divergentAt });
    if (remedies.get(index) === 'no-count') {
      const why = 'lanes are out of step in its irreducible cycle';
      remark('note', `to stay uniform, '${name}' goes the same way in every round, since ${why}`, node);
    }
  });
  for (const { header } of cycles.topLevel) {
    if (routes.ending.has(header)) continue;
    const node = nodes[header];
    remark('warning', `no path leads from '${node.name}' to an exit, so a wave that gets there never ends`, node);
  }
  return remarks;
}
