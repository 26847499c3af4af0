import { DominatorTree } from '../../graph/dominators.ts';
import type { Block } from '../../ir/block.ts';
import type { Func } from '../../ir/function.ts';
import type { Instruction } from '../../ir/instruction.ts';
import { blockOfUse, type Phi } from '../../ir/phi.ts';
import type { Use, Value } from '../../ir/value.ts';
import { buildBlockGraph } from '../block-graph.ts';
import { BlockDominators } from '../dominator-trees.ts';
import { quoted, type Problem, type Problems } from './problems.ts';

const FEW_EDGES = 8;

/** Whether the function is a graph at all: blocks end properly and refer to nothing outside it. */
export function checkBlocks(fn: Func, problems: Problems): boolean {
  const before = problems.count;
  for (let block = fn.blocks.first; block; block = block.next) {
    if (!block.findTerminator()) problems.add(block, `block ${quoted(block)} has no terminator`);
    for (let inst = block.instructions.first; inst; inst = inst.next) {
      const problem = placementProblem(inst) ?? operandProblem(inst, fn);
      if (problem) problems.add(inst, problem);
    }
  }
  for (const branch of fn.entry.users()) {
    if (!branch.parent || !branch.isTerminator) continue;
    problems.add(branch, `nothing may branch to the entry block ${quoted(fn.entry)}; put a new block before it`);
  }
  return problems.count === before;
}

function placementProblem(inst: Instruction): Problem {
  const { opcode, previous, next } = inst;
  if (next && inst.isTerminator) return `this '${opcode}' is in the middle of block ${quoted(inst.block)}`;
  if (!previous || previous.opcode === 'phi') return undefined;
  if (opcode === 'phi') return `phis must come first in their block, but this one follows a '${previous.opcode}'`;
  return inst.opcodeClass === 'pad' ? `only phis may come before a '${opcode}' in its block` : undefined;
}

function isOutside(value: Value, fn: Func): boolean {
  if (value.kind === 'instruction') return value.parent?.parent !== fn;
  return (value.kind === 'block' || value.kind === 'argument') && value.parent !== fn;
}

function operandProblem(inst: Instruction, fn: Func): Problem {
  for (const { value } of inst.operandUses) {
    if (isOutside(value, fn)) return `this '${inst.opcode}' uses ${quoted(value)}, which is not in the function`;
  }
  const stray = inst.is('phi') ? inst.data.blocks.find((block) => block.parent !== fn) : undefined;
  return stray && `this phi has an entry for ${quoted(stray)}, which is not in the function`;
}

function countEach(blocks: readonly Block[]): Map<Block, number> {
  const counts = new Map<Block, number>();
  for (const block of blocks) counts.set(block, (counts.get(block) ?? 0) + 1);
  return counts;
}

export function checkPhis(block: Block, problems: Problems): void {
  if (block.instructions.first?.opcode !== 'phi') return;
  const predecessors = block.predecessors();
  let edges: Map<Block, number> | undefined;
  for (const phi of block.phis()) {
    if (plainlyMatches(phi, predecessors)) continue;
    edges ??= countEach(predecessors);
    const problem = entryProblem(phi, edges) ?? disagreement(phi, edges);
    if (problem) problems.add(phi, problem);
  }
}

/** Most phis have a few entries and no twin edges, and checking that takes no tables. */
function plainlyMatches({ data, operandCount }: Phi, predecessors: readonly Block[]): boolean {
  const { length } = predecessors;
  if (length > FEW_EDGES || data.blocks.length !== length || operandCount !== length) return false;
  return data.blocks.every((from, index) => predecessors.includes(from) && data.blocks.indexOf(from) === index);
}

function entryProblem(phi: Phi, edges: ReadonlyMap<Block, number>): Problem {
  const { blocks } = phi.data;
  if (blocks.length !== phi.operandCount) return `phi ${quoted(phi)} has unequal numbers of values and blocks`;
  const entries = countEach(blocks);
  for (const from of entries.keys()) {
    if (edges.has(from)) continue;
    return `phi ${quoted(phi)} has an entry for ${quoted(from)}, which does not branch to ${quoted(phi.block)}`;
  }
  for (const [from, count] of edges) {
    const found = entries.get(from);
    if (!found) return `phi ${quoted(phi)} has no entry for ${quoted(from)}, which branches to ${quoted(phi.block)}`;
    if (found !== count)
      return `phi ${quoted(phi)} needs one entry for each edge from ${quoted(from)}: ${count}, not ${found}`;
  }
  return undefined;
}

/** Twin edges cannot be told apart at run time, so their entries must agree. */
function disagreement(phi: Phi, edges: ReadonlyMap<Block, number>): Problem {
  if (edges.size === phi.operandCount) return undefined;
  const values = new Map<Block, Value>();
  for (const [index, from] of phi.data.blocks.entries()) {
    const value = phi.operand(index);
    if ((values.get(from) ?? value) !== value) return `phi ${quoted(phi)} has different values for ${quoted(from)}`;
    values.set(from, value);
  }
  return undefined;
}

/**
 * The verifier builds its own tree. A fault in one that a pass keeps up to date must not hide a fault in the IR, and a
 * cached one for each function would outlive its use.
 */
function ownDominatorTree(fn: Func): BlockDominators {
  const graph = buildBlockGraph(fn);
  return new BlockDominators(graph, new DominatorTree(graph.cfg));
}

export function checkDominance(fn: Func, problems: Problems): void {
  const tree = ownDominatorTree(fn);
  for (let block = fn.blocks.first; block; block = block.next) {
    if (!tree.isReachable(block)) continue;
    for (let inst = block.instructions.first; inst; inst = inst.next) {
      if (inst.is('phi') && inst.data.blocks.length !== inst.operandCount) continue;
      for (const use of inst.operandUses) {
        const { value } = use;
        if (value.kind !== 'instruction' || isEarlierInBlock(value, inst)) continue;
        if (!tree.dominatesUse(value, use)) problems.add(inst, undominated(value, use));
      }
    }
  }
}

function isEarlierInBlock(definition: Instruction, user: Instruction): boolean {
  return definition.parent === user.parent && user.opcode !== 'phi' && definition.comesBefore(user);
}

function undominated(definition: Instruction, use: Use): string {
  const name = quoted(definition);
  if (definition === use.user) return `${name} is used in its own definition, which only a phi may do`;
  const line = definition.origin.span?.line;
  const where = line === undefined ? '' : ` on line ${line}`;
  const block = blockOfUse(use);
  if (block === definition.block) return `${name} is used before its definition${where}`;
  const path = `${quoted(block)} can be reached without passing its definition${where}`;
  return `${name} does not dominate this use: ${path}`;
}
