/**
 * Spells out what each divergent branch does to the wave's mask, as intrinsics for instruction selection:
 *
 *     {any, rest} = if(condition)      keeps the lanes with the condition; `rest` are those switched off
 *     {any, rest} = else(rest)         swaps the two sets
 *     broken = if.break(leave, broken) adds the lanes that leave a loop in this iteration
 *     done = loop(broken)              switches those off, and is true when no lane is left
 *     end.cf(mask)                     switches the lanes of `mask` back on
 *
 * Precondition: `structurizecfg` has run. A branch that is not annotated is to be run as a uniform one.
 *
 * Upstream counterpart: `SIAnnotateControlFlow`. Ours always puts `if.break` right before its `loop`.
 */
import { dominatorTree, keepingDominators } from '../../../analysis/dominators.ts';
import { branchShape, divergentBlocks } from '../../../analysis/structure.ts';
import type { Block } from '../../../ir/block.ts';
import { Builder } from '../../../ir/builder.ts';
import { intrinsicName } from '../../../ir/calls.ts';
import { splitPredecessors } from '../../../ir/cfg-edits.ts';
import { FALSE, intConstant, TRUE } from '../../../ir/constants.ts';
import { eraseIfDead } from '../../../ir/effects.ts';
import { type Instruction, isOp } from '../../../ir/instruction.ts';
import { addIncoming, incomingEntries } from '../../../ir/phi.ts';
import { I1, intType, structType, type Type, VOID } from '../../../ir/types.ts';
import type { Value } from '../../../ir/value.ts';
import type { FunctionPass, PassContext } from '../../../pass/pass.ts';
import { nameOf } from '../../../pass/wording.ts';

export const annotateControlFlow: FunctionPass = {
  name: 'si-annotate-control-flow',
  unit: 'function',
  summary: 'Mark where divergent branches narrow and restore the EXEC mask',
  explanation:
    'A divergent branch does not jump: it switches lanes off. `llvm.amdgcn.if` keeps the lanes whose condition holds ' +
    'and saves the others, `else` swaps the two sets, `if.break` and `loop` retire lanes from a loop until none is ' +
    'left, and `end.cf` switches the saved lanes back on where the paths meet. Uniform branches need none of this.',
  parameters: ['wave32', 'wave64'],
  requires: ['no-switch', 'structured'],
  run(fn, context) {
    const branches = divergentBlocks(fn).map((block) => ({ block, shape: branchShape(block) }));
    if (branches.length === 0) return;
    keepingDominators(fn, () => {
      const annotator = new Annotator(intType(waveSizeOf(context)), context);
      for (const { block, shape } of branches) {
        if (shape === 'loop') annotator.annotateLoop(block);
        else annotator.annotateIf(block);
      }
      annotator.restoreMasks();
    });
  },
};

function waveSizeOf({ parameters, options }: PassContext): number {
  if (parameters.includes('wave32')) return 32;
  return parameters.includes('wave64') ? 64 : (options.waveSize ?? 64);
}

/** Lanes that were switched off, and the block where they wait. */
interface Parked {
  readonly mask: Instruction;
  readonly join: Block;
}

class Annotator {
  private readonly maskType: Type;
  private readonly context: PassContext;
  /** By the block whose branch parked them, outer branches first. */
  private readonly parked = new Map<Block, Parked>();

  constructor(maskType: Type, context: PassContext) {
    this.maskType = maskType;
    this.context = context;
  }

  annotateIf(block: Block): void {
    const branch = block.terminator;
    const condition = branch.operand(0);
    const [arm, join] = branch.successors();
    const builder = Builder.before(branch);
    const { maskType } = this;
    const resultType = structType([I1, maskType]);

    const waiting = this.takeLanesForElse(block);
    const call = waiting
      ? builder.intrinsic('llvm.amdgcn.else', [maskType, maskType], resultType, [waiting])
      : builder.intrinsic('llvm.amdgcn.if', [maskType], resultType, [condition]);
    branch.setOperand(0, builder.extractValue(call, [0]));
    this.parked.set(block, { mask: builder.extractValue(call, [1]), join });
    eraseIfDead(condition);
    const who = waiting ? 'The lanes that skipped the first arm' : 'Only some lanes';
    this.context.remark(`${who} run ${nameOf(arm)}; the others wait at ${nameOf(join)}`, call, join);
  }

  annotateLoop(latch: Block): void {
    const branch = latch.terminator;
    const [next, header] = branch.successors();
    const { maskType } = this;
    const builder = Builder.before(branch);
    const brokenBefore = Builder.atStart(header, branch).phi(maskType, [], 'phi.broken');
    const broken = builder.intrinsic('llvm.amdgcn.if.break', [maskType], maskType, [branch.operand(0), brokenBefore]);

    // Loops may share a header. An inner one's edge keeps the lanes that have left; an outer one's starts afresh.
    const dominators = dominatorTree(latch.function);
    for (const source of header.predecessors()) {
      const isInner = dominators.dominates(header, source) && !dominators.dominates(latch, source);
      const carried = isInner ? brokenBefore : intConstant(maskType, 0);
      addIncoming(brokenBefore, source === latch ? broken : carried, source);
    }
    const done = builder.intrinsic('llvm.amdgcn.loop', [maskType], I1, [broken]);
    branch.setOperand(0, done);
    this.parked.set(latch, { mask: broken, join: next });
    const message = `Lanes leave the loop at ${nameOf(header)} in different iterations, and wait at ${nameOf(next)}`;
    this.context.remark(message, done, header);
  }

  /** Outer branches go first, so that an inner one which shares their join is restored in a block before it. */
  restoreMasks(): void {
    const restoring = new Set<Block>();
    for (const [block, { mask }] of this.parked) {
      const place = ownJoin(block, mask, restoring);
      restoring.add(place);
      if (place.firstInsertionPoint()?.opcode === 'unreachable') continue;
      Builder.afterPhis(place, mask).intrinsic('llvm.amdgcn.end.cf', [this.maskType], VOID, [mask]);
    }
  }

  /** The mask of the `if` that joins at `block`, if exactly the lanes that skipped its arm take this block's branch. */
  private takeLanesForElse(block: Block): Value | undefined {
    const condition = block.terminator.operand(0);
    const opener = dominatorTree(block.function).idom(block);
    const parked = opener && this.parked.get(opener);
    if (!opener || parked?.join !== block || !isOp(condition, 'phi') || condition.parent !== block) return undefined;
    const isElse = incomingEntries(condition).every((entry) => entry.value === (entry.block === opener ? TRUE : FALSE));
    // Code in the join is for the lanes of both arms, which an `else` never has on together.
    const isBare = block.firstNonPhi() === block.terminator;
    if (!isElse || !isBare || closesLoop(parked.mask)) return undefined;
    this.parked.delete(opener);
    return parked.mask;
  }
}

function closesLoop(mask: Value): boolean {
  return intrinsicName(mask) === 'llvm.amdgcn.if.break';
}

/** The block where a branch's lanes meet, split off if other edges arrive there too or it is `taken`. */
function ownJoin(block: Block, mask: Value, taken: ReadonlySet<Block>): Block {
  const join = block.successors()[closesLoop(mask) ? 0 : 1];
  const dominators = dominatorTree(block.function);
  const sources = join.predecessors().filter((source) => dominators.isReachable(source));
  const own = sources.filter((source) => dominators.dominates(block, source) && !dominators.dominates(join, source));
  return own.length === sources.length && !taken.has(join) ? join : splitPredecessors(join, own, 'endcf.split');
}
