/**
 * Repeats the body of a loop. A loop with a small, known number of iterations is written out in full. Any other is
 * unrolled only if its `!llvm.loop` metadata or the parameters `partial` and `runtime` ask for it.
 *
 * Upstream counterpart: `LoopUnroll`. We do not peel, and take no credit for code that unrolling would fold away.
 */
import type { Block } from '../../../ir/block.ts';
import { loopProperties, makeLoopId, propertyName } from '../../../ir/loop-metadata.ts';
import { type MetadataNode, stringMetadata, tupleMetadata } from '../../../ir/metadata.ts';
import type { FunctionPass, PassContext } from '../../../pass/pass.ts';
import { counted } from '../../../pass/wording.ts';
import { type ClosedLoop, visitLoops } from '../visit-loops.ts';
import { addRemainderLoop, unrollFully, unrollPartly } from './copies.ts';
import { FULL_UNROLL_MAX, planUnrolling } from './plan.ts';

export const loopUnroll: FunctionPass = {
  name: 'loop-unroll',
  aliases: ['loop-unroll-full'],
  unit: 'function',
  optional: true,
  summary: 'Repeat the body of a loop, so that it goes round less often or not at all',
  explanation:
    'Writing out the iterations of a loop removes its counter and its branch. On a GPU the larger gain is that array ' +
    'indices become constants, so that a private array can live in registers. The price is code size, and often more ' +
    'registers, since loads from several iterations are in flight at once.',
  parameters: ['partial', 'no-partial', 'runtime', 'no-runtime', FULL_UNROLL_MAX, 'O2'],
  run(fn, context) {
    visitLoops(fn, context, (closed) => unroll(closed, context));
  },
};

function unroll(closed: ClosedLoop, context: PassContext): boolean {
  const { loop, latch, title } = closed;
  const plan = planUnrolling(closed, context);
  if (plan.kind === 'keep') {
    context.missed(`Did not unroll ${title}: ${plan.why}`, loop.header);
    return false;
  }
  if (plan.kind === 'full') {
    context.remark(`Wrote out the ${counted(plan.trips, 'iteration')} of ${title}`, loop.header);
    unrollFully(closed, plan.exit, plan.trips);
    return true;
  }

  const { factor } = plan;
  latch.terminator.setAttachment('llvm.loop', unrolledLoopId(latch));
  if (plan.kind === 'partial') {
    context.remark(`Unrolled ${title} ${factor} times`, loop.header);
    unrollPartly(closed, factor, plan.leaves);
  } else {
    context.remark(`Unrolled ${title} ${factor} times, after a loop for the iterations left over`, loop.header);
    addRemainderLoop(closed, plan.test, factor, unrolledLoopId(latch));
    unrollPartly(closed, factor, { exit: plan.test.exit, copy: factor - 1 });
  }
  return true;
}

/** The loop's other properties, and a mark against unrolling it again. */
function unrolledLoopId(latch: Block): MetadataNode {
  const properties = loopProperties(latch.terminator.attachment('llvm.loop'));
  const kept = properties.filter((property) => !propertyName(property)?.startsWith('llvm.loop.unroll.'));
  return makeLoopId([...kept, tupleMetadata([stringMetadata('llvm.loop.unroll.disable')])]);
}
