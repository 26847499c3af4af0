/**
 * Gives each natural loop a preheader, a single back edge, and exit blocks that only the loop branches to. Edges that
 * cannot be split, such as those of an `indirectbr`, leave a loop short of that form, so loop passes must still check.
 *
 * Upstream counterpart: `LoopSimplify`.
 */
import { ConvergentCycles } from '../../analysis/convergent-cycles.ts';
import { freshDominatorTree } from '../../analysis/dominators.ts';
import { type Loop, loopInfo } from '../../analysis/loops.ts';
import { reachableFrom } from '../../graph/orders.ts';
import type { Block } from '../../ir/block.ts';
import { Builder } from '../../ir/builder.ts';
import { canSplitEdge, cutBlockAt, splitPredecessors } from '../../ir/cfg-edits.ts';
import { boolConstant, isUndefOrPoison } from '../../ir/constants.ts';
import { isConvergent } from '../../ir/effects.ts';
import type { Func } from '../../ir/function.ts';
import { isOp } from '../../ir/instruction.ts';
import { addIncoming, incomingEntries, removeIncomingWhere } from '../../ir/phi.ts';
import { conditionalBranch } from '../../ir/terminators.ts';
import type { FunctionPass, PassContext } from '../../pass/pass.ts';
import { nameOf } from '../../pass/wording.ts';
import { codeOf, foldTrivialPhis } from './block-contents.ts';
import { EditedLoop } from './edited-loop.ts';
import { DEFAULT_SETTINGS } from './simplify/rule.ts';
import { foldIntoCommonDestination } from './simplify/speculation.ts';

export const loopSimplify: FunctionPass = {
  name: 'loop-simplify',
  unit: 'function',
  summary: 'Give every loop a preheader, one back edge and exits of its own',
  explanation:
    'Loop passes want every loop in one shape: a preheader, where hoisted code can go; a single back edge, so that ' +
    'each header phi has one starting and one next value; and exit blocks that nothing else branches to, where sunk ' +
    'code can go. This pass adds the empty blocks that it takes.',
  run(fn, context) {
    simplifyLoops(fn, context);
    mergeExitTests(fn, context);
  },
};

/** With more back edges than this, looking for a loop nested in the same header is not worth the blocks. */
const MAX_BACK_EDGES_TO_SEPARATE = 7;

type Remarks = Pick<PassContext, 'remark'>;

export function simplifyLoops(fn: Func, context?: Remarks): void {
  const forest = loopInfo(fn);
  if (forest.all.length === 0) return;
  cutUnreachableEntries(fn, forest.topLevel);

  for (const outermost of forest.topLevel) {
    const pending = EditedLoop.nestOf(outermost);
    for (let loop = pending.pop(); loop; loop = pending.pop()) {
      const outer = simplifyLoop(loop, context);
      if (outer) pending.push(outer, loop);
    }
  }
}

/** Returns a new loop around `loop`, if it turned out to be two. Both then need another look. */
function simplifyLoop(loop: EditedLoop, context: Remarks | undefined): EditedLoop | undefined {
  const report = (what: string, block: Block | undefined): void => {
    if (block) context?.remark(`Added ${nameOf(block)} as ${what} the loop at ${nameOf(loop.header)}`, block);
  };
  leaveOnUndef(loop);
  report('the preheader of', addPreheader(loop));
  for (const exit of addDedicatedExits(loop)) report('an exit only of', exit);

  const sources = loop.header.predecessors();
  const latches = sources.filter((block) => loop.has(block));
  const isSplittable = sources.every((block) => canSplitEdge(block, loop.header));
  if (latches.length > 1 && isSplittable) {
    const outer = latches.length <= MAX_BACK_EDGES_TO_SEPARATE ? separateOuterLoop(loop) : undefined;
    report('the header of a loop around', outer?.header);
    if (outer) return outer;
    report('the only latch of', addSingleLatch(loop, latches));
  }
  foldTrivialPhis(loop.header);
  return undefined;
}

/** Two tests in a row that leave for a loop's only exit block become one, so that fewer blocks exit. */
function mergeExitTests(fn: Func, context: Remarks): void {
  const loops = loopInfo(fn);
  const rules = {
    ...DEFAULT_SETTINGS,
    bonusInstructions: 0,
    loopHeaders: new Set<Block>(),
    convergence: new ConvergentCycles(),
  };
  const candidates = loops.all
    .filter((loop) => loop.exitBlocks().length === 1)
    .flatMap((loop) => loop.exitingBlocks().filter((block) => loops.loopOf(block) === loop));
  for (const block of candidates) {
    const source = block.singlePredecessor();
    const [test, ...others] = codeOf(block);
    const isBareTest = others.length === 0 && (isOp(test, 'icmp') || isOp(test, 'fcmp'));
    if (!isBareTest || !source || loops.loopOf(source) !== loops.loopOf(block)) continue;
    const remark = foldIntoCommonDestination(block, rules);
    if (remark) context.remark(remark, source);
  }
}

/** Only unreachable code can branch into the middle of a natural loop. */
function cutUnreachableEntries(fn: Func, loops: readonly Loop[]): void {
  const dominators = freshDominatorTree(fn);
  if (dominators.nodes.preorder().length === fn.blocks.size) return;
  for (const loop of loops) {
    for (const source of new Set(
      loop
        .blocks()
        .slice(1)
        .flatMap((block) => block.predecessors()),
    )) {
      if (!dominators.isReachable(source)) cutBlockAt(source.terminator);
    }
  }
}

/** A branch on undef may go either way, and leaving gives the loop a trip count. */
function leaveOnUndef(loop: EditedLoop): void {
  for (const { terminator } of loop.exiting) {
    const branch = conditionalBranch(terminator);
    if (!branch || !isUndefOrPoison(branch.condition)) continue;
    const [staysIfTrue, staysIfFalse] = [loop.has(branch.ifTrue), loop.has(branch.ifFalse)];
    if (!staysIfTrue || !staysIfFalse) terminator.setOperand(0, boolConstant(!staysIfTrue));
  }
}

function addPreheader(loop: EditedLoop): Block | undefined {
  const { header } = loop;
  const outside = header.predecessors().filter((block) => !loop.has(block));
  if (outside.length === 1 && outside[0].terminator.opcode === 'br' && outside[0].singleSuccessor()) return undefined;
  if (!outside.every((block) => canSplitEdge(block, header))) return undefined;
  const preheader = splitPredecessors(header, outside, `${header.name}.preheader`);
  preheader.terminator.setAttachment('dbg', header.terminator.attachment('dbg'));
  placeAfterSource(preheader, outside, loop);
  loop.parent?.add(preheader);
  return preheader;
}

function addDedicatedExits(loop: EditedLoop): Block[] {
  const added: Block[] = [];
  for (const exit of new Set(loop.exiting.flatMap((block) => block.successors()))) {
    if (loop.has(exit)) continue;
    const sources = exit.predecessors();
    const inside = sources.filter((block) => loop.has(block));
    if (inside.length === sources.length || !inside.every((block) => canSplitEdge(block, exit))) continue;
    const dedicated = splitPredecessors(exit, inside, `${exit.name}.loopexit`);
    let around = loop.parent;
    while (around && !around.has(exit)) around = around.parent;
    around?.add(dedicated);
    if (around?.header === exit) moveLoopMetadata(inside, dedicated, loop);
    added.push(dedicated);
  }
  return added;
}

/**
 * A header phi that keeps its value along some back edges shows two loops sharing a header: those edges close the
 * inner one. The others get a header of their own. That changes which lanes meet, so convergent code rules it out.
 */
function separateOuterLoop(loop: EditedLoop): EditedLoop | undefined {
  const { header } = loop;
  if (loop.originalBlocks().some((block) => [...block.instructions].some(isConvergent))) return undefined;
  foldTrivialPhis(header);
  for (const phi of header.phis()) {
    const entries = incomingEntries(phi);
    const innerLatches = entries.filter(({ value, block }) => value === phi && loop.has(block));
    if (innerLatches.length === 0) continue;

    const outerSources = entries.filter((entry) => !innerLatches.includes(entry)).map(({ block }) => block);
    const outerHeader = splitPredecessors(header, outerSources, `${header.name}.outer`);
    placeAfterSource(outerHeader, outerSources, loop);
    const inner = reachableFrom(
      innerLatches.map(({ block }) => block),
      (block) => (block === header ? [] : block.predecessors()),
    );
    return loop.separate(inner, outerHeader);
  }
  return undefined;
}

function addSingleLatch(loop: EditedLoop, latches: readonly Block[]): Block {
  const { header } = loop;
  const latch = header.function.createBlock(`${header.name}.backedge`, latches[latches.length - 1].next, header);
  const branch = Builder.atEnd(latch, header.firstNonPhi()).br(header);
  for (const phi of header.phis()) {
    const entries = incomingEntries(phi).filter(({ block }) => loop.has(block));
    const next = entries.every(({ value }) => value === entries[0].value)
      ? entries[0].value
      : Builder.before(branch, phi).phi(phi.type, entries, `${phi.name}.be`);
    removeIncomingWhere(phi, (block) => loop.has(block));
    addIncoming(phi, next, latch);
  }
  for (const old of latches) old.terminator.replaceOperand(header, latch);
  moveLoopMetadata(latches, latch);
  loop.add(latch);
  return latch;
}

/** `!llvm.loop` belongs on a loop's latch. An old latch that still closes `inner` keeps it as well. */
function moveLoopMetadata(oldLatches: readonly Block[], latch: Block, inner?: EditedLoop): void {
  const hints = oldLatches.map(({ terminator }) => terminator.attachment('llvm.loop')).find(Boolean);
  latch.terminator.setAttachment('llvm.loop', hints);
  for (const old of oldLatches) {
    if (!inner || !old.successors().includes(inner.header)) old.terminator.setAttachment('llvm.loop', undefined);
  }
}

/** Keeps a new block out of the middle of the loop's code, and lets one of its sources fall through to it. */
function placeAfterSource(block: Block, sources: readonly Block[], loop: EditedLoop): void {
  if (block.previous && sources.includes(block.previous)) return;
  const source = sources.find(({ next }) => next && loop.has(next)) ?? sources[0];
  block.function.insertBlock(block, source.next);
}
