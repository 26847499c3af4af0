// The mechanics of unrolling: copying a loop's body, and joining the copies.

import type { Exit, ExitTest } from '../../../analysis/induction.ts';
import { reachableFrom } from '../../../graph/orders.ts';
import type { Block } from '../../../ir/block.ts';
import { Builder } from '../../../ir/builder.ts';
import {
  cutBlockAt,
  eraseBlocks,
  foldTerminator,
  mergeIntoPredecessor,
  outgoingEdges,
  splitEdge,
  splitPredecessors,
} from '../../../ir/cfg-edits.ts';
import { cloneBlocks, dropAliasScopes, type ValueMap } from '../../../ir/clone.ts';
import { intConstant } from '../../../ir/constants.ts';
import { eraseIfDead } from '../../../ir/effects.ts';
import type { MetadataNode } from '../../../ir/metadata.ts';
import {
  addIncoming,
  type Incoming,
  incomingEntries,
  incomingValue,
  type Phi,
  removeIncomingWhere,
  replaceIncomingBlock,
  setIncomingValue,
} from '../../../ir/phi.ts';
import type { Value } from '../../../ir/value.ts';
import { arithmetic, buildPassCount, simplified } from '../trip-count.ts';
import { type ClosedLoop, instructionsIn } from '../visit-loops.ts';

/** An exit that can be taken only in one copy of the body, counting from 0. */
export interface KnownExit {
  readonly exit: Exit;
  readonly copy: number;
}

/** One copy of the body. An empty map stands for the original. */
class Copy {
  readonly map: ValueMap = new Map();

  of(value: Value): Value {
    return this.map.get(value) ?? value;
  }

  block(block: Block): Block {
    return this.of(block) as Block;
  }
}

export function unrollFully(closed: ClosedLoop, exit: Exit, trips: number): void {
  const copies = repeatBody(closed, trips);
  const last = copies[trips - 1];
  last.block(closed.latch).terminator.setAttachment('llvm.loop', undefined);
  removeTests(copies, { exit, copy: trips - 1 });
  foldTerminator(last.block(exit.block), exit.outside);
  tidy(closed, copies);
}

/** For a loop whose edge back is not taken the last time. Its exits keep their tests. */
export function unrollToItsEnd(closed: ClosedLoop, trips: number): void {
  const copies = repeatBody(closed, trips);
  const latch = copies[trips - 1].block(closed.latch);
  latch.terminator.setAttachment('llvm.loop', undefined);
  for (const edge of outgoingEdges(latch)) {
    if (edge.value === closed.loop.header) cutBlockAt(splitEdge(edge, 'unrolled.end').terminator);
  }
  tidy(closed, copies);
}

export function unrollPartly(closed: ClosedLoop, factor: number, leaves: KnownExit | undefined): void {
  const copies = repeatBody(closed, factor);
  if (leaves) removeTests(copies, leaves);
  tidy(closed, copies);
}

/** Makes one loop of `count` bodies in a row, each with all its exit tests. */
function repeatBody(closed: ClosedLoop, count: number): Copy[] {
  const { loop, latch, blocks } = closed;
  const { header } = loop;
  const after = latch.next;
  const copies = [new Copy()];
  const exitEntries = entriesAtExits(closed);
  for (let index = 1; index < count; index++) copies.push(copyBody(blocks, exitEntries, `.${index}`, after));

  const carried = header.phis().map((phi) => ({ phi, next: incomingValue(phi, latch) }));
  for (const [index, copy] of copies.slice(1).entries()) {
    const previous = copies[index];
    for (const { phi, next } of carried) {
      const start = previous.of(next);
      (copy.of(phi) as Phi).replaceWith(start);
      copy.map.set(phi, start);
    }
    const { terminator } = previous.block(latch);
    terminator.replaceOperand(previous.block(header), copy.block(header));
    terminator.setAttachment('llvm.loop', undefined);
  }

  const last = copies[count - 1];
  last.block(latch).terminator.replaceOperand(last.block(header), header);
  for (const { phi, next } of carried) setIncomingValue(phi, latch, last.of(next));
  replaceIncomingBlock(header, latch, last.block(latch));
  return copies;
}

type ExitEntries = readonly { readonly phi: Phi; readonly entries: readonly Incoming[] }[];

function entriesAtExits({ loop }: ClosedLoop): ExitEntries {
  const phis = loop.exitBlocks().flatMap((exit) => exit.phis());
  return phis.map((phi) => ({ phi, entries: incomingEntries(phi).filter(({ block }) => loop.contains(block)) }));
}

/** The copy is a loop of its own, which nothing enters yet. It leaves by the same exits. */
function copyBody(blocks: readonly Block[], exitEntries: ExitEntries, suffix: string, before?: Block): Copy {
  const copy = new Copy();
  for (const inst of instructionsIn(cloneBlocks(blocks, copy.map, suffix, blocks[0].function, before))) {
    dropAliasScopes(inst);
  }
  for (const { phi, entries } of exitEntries) {
    for (const { value, block } of entries) addIncoming(phi, copy.of(value), copy.block(block));
  }
  return copy;
}

function removeTests(copies: readonly Copy[], { exit, copy: leaving }: KnownExit): void {
  const passing = copies.filter((_, index) => index !== leaving).map((copy) => copy.block(exit.block));
  // Taking the phi entries out together, rather than with each edge, keeps this linear.
  const sources = new Set(passing);
  for (const phi of exit.outside.phis()) removeIncomingWhere(phi, (block) => sources.has(block));
  for (const { terminator: test } of passing) {
    const [condition, ...targets] = test.operands();
    const jump = Builder.before(test).br(targets[exit.staysIfTrue ? 0 : 1] as Block);
    jump.setAttachment('llvm.loop', test.attachment('llvm.loop'));
    test.erase();
    eraseIfDead(condition);
  }
}

/** Removes what can no longer run, folds what is now constant, and joins the blocks that follow one another. */
function tidy({ loop, blocks }: ClosedLoop, copies: readonly Copy[]): void {
  const all = new Set(copies.flatMap((copy) => blocks.map((block) => copy.block(block))));
  const reached = reachableFrom([loop.header], (block) => block.successors().filter((next) => all.has(next)));
  eraseBlocks([...all].filter((block) => !reached.has(block)));

  const live = [...all].filter((block) => reached.has(block));
  const instructions = instructionsIn(live);
  for (const inst of instructions) simplified(inst);
  for (const inst of instructions) eraseIfDead(inst);
  for (const block of live) if (block.singlePredecessor()?.singleSuccessor()) mergeIntoPredecessor(block);
}

/**
 * Puts a copy of the loop in front of it, which runs just so often that the iterations left are a multiple of
 * `factor`. The copy keeps its exits, by which it leaves if there are none left.
 */
export function addRemainderLoop(closed: ClosedLoop, test: ExitTest, factor: number, loopId: MetadataNode): void {
  const { loop, preheader, latch, blocks } = closed;
  const { header } = loop;
  const builder = Builder.before(preheader.terminator);
  // The loop may have left by another exit before it ever looked at a limit that is poison.
  const passes = builder.freeze(buildPassCount(builder, test));
  const remainderOf = (value: Value): Value => arithmetic(builder, 'urem', value, BigInt(factor));
  const extra = remainderOf(arithmetic(builder, 'add', remainderOf(passes), 1n));
  const zero = intConstant(extra.type, 0);

  const copy = copyBody(blocks, entriesAtExits(closed), '.prol', header);
  const [copyHeader, copyLatch] = [copy.block(header), copy.block(latch)];
  builder.condBr(builder.icmp('eq', extra, zero, 'prol.skip'), header, copyHeader);
  preheader.terminator.erase();

  const counting = splitPredecessors(copyHeader, [copyLatch], `${latch.name}.prol.count`);
  header.function.insertBlock(counting, header);
  copyLatch.terminator.setAttachment('llvm.loop', undefined);
  const left = Builder.atStart(copyHeader).phi(extra.type, [{ value: extra, block: preheader }], 'prol.iter');
  const atEnd = Builder.before(counting.terminator);
  const nextLeft = atEnd.binary('add', left, intConstant(extra.type, -1), 'prol.iter.next');
  addIncoming(left, nextLeft, counting);
  atEnd.condBr(atEnd.icmp('eq', nextLeft, zero, 'prol.done'), header, copyHeader).setAttachment('llvm.loop', loopId);
  counting.terminator.erase();
  for (const phi of header.phis()) addIncoming(phi, copy.of(incomingValue(phi, latch)), counting);
}
