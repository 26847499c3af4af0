/**
 * Gives a loop a scalar counter when its lanes start from different values but all go round equally often, as in
 * `for (i = id; i != id + 64; i++)`. The exit test then reads only the counter, so the loop needs no EXEC masking.
 * Addresses that follow the induction variable become a base, computed once, plus the counter, which counts bytes.
 *
 * Needs preheaders and single latches. Upstream: LoopStrengthReduce, which also rewrites loops whose exit would gain
 * nothing. We do not, since each rewritten address holds two VGPRs for the whole loop.
 */
import {
  addedTo,
  asSimpleLoop,
  exitAt,
  exitTestOf,
  type Induction,
  inductionsOf,
  type SimpleLoop,
} from '../../analysis/induction.ts';
import { loopInfo, type Loop } from '../../analysis/loops.ts';
import { uniformity } from '../../analysis/uniformity.ts';
import { asGep, gepOffset } from '../../ir/addressing.ts';
import { Builder } from '../../ir/builder.ts';
import { intConstant } from '../../ir/constants.ts';
import { eraseIfDead } from '../../ir/effects.ts';
import type { Instruction } from '../../ir/instruction.ts';
import { Flag } from '../../ir/opcodes.ts';
import { addIncoming } from '../../ir/phi.ts';
import { addressSpaceOf, I8, intType } from '../../ir/types.ts';
import type { Value } from '../../ir/value.ts';
import type { FunctionPass } from '../../pass/pass.ts';
import { nameOf } from '../../pass/wording.ts';
import { fitsSigned } from '../../support/integer.ts';
import { eraseIfUnused } from './erase-induction.ts';

export const reduceLoops: FunctionPass = {
  name: 'loop-reduce',
  summary: 'Count a loop on the scalar unit when every lane goes round equally often',
  explanation:
    'A loop from `id` to `id + 64` compares values that differ between lanes, so it looks divergent. Counting from 0 ' +
    'to 64 is the same test, but uniform: the loop becomes a scalar compare and branch.',
  unit: 'function',
  optional: true,
  run(fn, context) {
    for (const counted of loopInfo(fn).all.flatMap((loop) => findCountedLoop(loop) ?? [])) {
      context.remark(
        `Every lane runs ${nameOf(counted.loop.header)} equally often, so a scalar counts it`,
        counted.test,
      );
      introduceCounter(counted);
    }
  },
};

/** `test` asks whether the variable, or its next value, has reached `start + distance`. */
interface CountedLoop extends SimpleLoop, Induction {
  readonly test: Instruction<'icmp'>;
  readonly testsNext: boolean;
  readonly distance: Value;
}

function findCountedLoop(loop: Loop): CountedLoop | undefined {
  const simple = asSimpleLoop(loop);
  const exit = simple && exitAt(simple.latch, loop);
  const found = exit && exitTestOf(exit, inductionsOf(simple));
  if (found?.predicate !== 'ne' || !simple) return undefined;
  const { compare: test, induction, testsNext, limit } = found;
  const lanes = uniformity(test.function);
  if (!lanes.isDivergent(test) || !loop.contains(test.block)) return undefined;
  const distance = addedTo(induction.start, limit);
  if (!distance || !loop.isInvariant(distance) || lanes.isDivergent(distance)) return undefined;
  return { ...simple, ...induction, test, testsNext, distance };
}

function introduceCounter(counted: CountedLoop): void {
  const { loop, preheader, latch, variable, start, next, step, test, distance } = counted;
  const { addresses, scale, bits } = findAddresses(counted) ?? { addresses: [], scale: 1n, bits: step.type.bits };
  const type = intType(bits);
  const counter = Builder.atStart(loop.header, variable).phi(
    type,
    [{ value: intConstant(type, 0), block: preheader }],
    'lsr.iv',
  );
  const nextCounter = Builder.after(next).binary('add', counter, intConstant(type, step.signed * scale), 'lsr.iv.next');
  addIncoming(counter, nextCounter, latch);

  const builder = Builder.before(test);
  const count = builder.resize(counted.testsNext ? nextCounter : counter, step.type, 'sext');
  const goal = distance.kind === 'int' ? intConstant(step.type, distance.signed * scale) : distance;
  const oldOperands = test.operands();
  test.setOperand(0, count);
  test.setOperand(1, goal);

  for (const address of addresses) {
    const [base, ...indices] = address.operands();
    const firstIndices = indices.map((index) => (index === variable ? start : index));
    const first = Builder.before(preheader.terminator, address).gep(
      address.data.sourceType,
      base,
      firstIndices,
      'lsr.base',
    );
    const here = Builder.before(address);
    address.replaceWith(here.bitcast(here.gep(I8, first, [counter], 'lsr.address'), address.type));
  }
  for (const operand of oldOperands) eraseIfDead(operand);
  eraseIfUnused(counted);
}

/**
 * The variable's users, if all are addresses of one stride, and it cannot wrap. The test then compares bytes, which is
 * the same test only if the distance is a whole number of steps and its bytes fit the variable's type.
 */
function findAddresses(
  counted: CountedLoop,
): { addresses: Instruction<'getelementptr'>[]; scale: bigint; bits: number } | undefined {
  const { loop, variable, next, step, test, distance } = counted;
  const { layout } = variable.function.module;
  const users = [...new Set(variable.users())].filter((user) => user !== next && user !== test);
  const addresses = users.filter((user) => user.is('getelementptr')).filter(({ type }) => type.kind === 'pointer');
  if (addresses.length === 0 || addresses.length < users.length || !next.hasFlag(Flag.nsw) || distance.kind !== 'int')
    return undefined;

  const shapes = addresses.map((address) => {
    const gep = asGep(address);
    const terms =
      gep && loop.isInvariant(gep.base) && loop.contains(address.block) ? gepOffset(gep, layout)?.terms : undefined;
    const scale = terms?.length === 1 ? BigInt(terms[0].scale) : 0n;
    return { scale, bits: layout.indexBits(addressSpaceOf(address.type) ?? 0) };
  });
  const [{ scale, bits }] = shapes;
  if (scale === 0n || bits < step.type.bits || shapes.some((shape) => shape.scale !== scale || shape.bits !== bits))
    return undefined;
  const isReached = step.signed !== 0n && distance.signed % step.signed === 0n && distance.signed / step.signed > 0n;
  return isReached && fitsSigned(step.type.bits, distance.signed * scale) ? { addresses, scale, bits } : undefined;
}
