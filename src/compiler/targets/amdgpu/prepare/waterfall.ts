/**
 * Makes descriptors and call targets uniform. The hardware reads them from scalar registers, so where lanes disagree
 * a loop serves them one value at a time. Upstream builds the same loop on machine code, in `si-fix-sgpr-copies`.
 */
import { uniformity } from '../../../analysis/uniformity.ts';
import { Builder } from '../../../ir/builder.ts';
import { callArgument, intrinsicName } from '../../../ir/calls.ts';
import { splitBlock } from '../../../ir/cfg-edits.ts';
import { poisonConstant, TRUE } from '../../../ir/constants.ts';
import type { Instruction } from '../../../ir/instruction.ts';
import { intType } from '../../../ir/types.ts';
import type { Value } from '../../../ir/value.ts';
import type { FunctionPass } from '../../../pass/pass.ts';
import { defined } from '../../../support/assert.ts';
import { asBufferCall, asImageCall } from '../graphics-intrinsics.ts';
import { guardInstruction } from './guard.ts';

export const insertWaterfalls: FunctionPass = {
  name: 'amdgpu-waterfall',
  unit: 'function',
  summary: 'Loop over the values of a descriptor or callee that differs between lanes',
  explanation:
    'A buffer, an image, a sampler or a called function has to be the same for the whole wave. Where it may not be, ' +
    "a loop takes the first active lane's value, serves every lane that has the same, and repeats for the rest.",
  run(fn, context): void {
    const candidates = fn.instructions().filter((inst) => scalarOperandsOf(inst).length > 0);
    if (candidates.length === 0) return;
    const lanes = uniformity(fn);
    const work = candidates.map((call) => {
      const scalars = scalarOperandsOf(call);
      return { call, uses: call.operandUses.filter((use) => scalars.includes(use.value) && lanes.isDivergentUse(use)) };
    });
    for (const { call, uses } of work) {
      if (uses.length === 0) continue;
      context.remark('Added a loop, since lanes may disagree on an operand that must be in scalar registers', call);
      wrapInLoop(call, new Set(uses.map((use) => use.value)));
    }
  },
};

function scalarOperandsOf(inst: Instruction): Value[] {
  if (!inst.is('call')) return [];
  const name = intrinsicName(inst);
  if (name === undefined)
    return inst.operand(0).kind === 'function' || inst.operand(0).kind === 'asm' ? [] : [inst.operand(0)];
  if (name === 'llvm.amdgcn.s.buffer.load') return [callArgument(inst, 0)];
  const [buffer, image] = [asBufferCall(inst), asImageCall(inst)];
  return [buffer?.resource, buffer?.scalarOffset, image?.resource, image?.sampler].filter(
    (value) => value !== undefined,
  );
}

/** The call stays inside the loop: after it, the chosen value would again differ between lanes. */
function wrapInLoop(call: Instruction, values: ReadonlySet<Value>): void {
  const header = splitBlock(call, 'waterfall');
  const builder = Builder.before(call);
  let matches: Value = TRUE;
  for (const value of values) {
    const chosen = readFirstLane(builder, value);
    const isSame = builder.icmp('eq', bitsOf(builder, value), bitsOf(builder, chosen));
    matches = matches === TRUE ? isSame : builder.binary('and', matches, isSame);
    call.replaceOperand(value, chosen);
  }
  const latch = guardInstruction(call, matches, 'waterfall.serve');
  const exit = splitBlock(defined(latch.firstNonPhi(), 'a terminator'), 'waterfall.end');
  latch.terminator.erase();
  Builder.atEnd(latch, call).condBr(matches, exit, header);
}

function readFirstLane(builder: Builder, value: Value): Value {
  const { type } = value;
  if (type.kind !== 'vector') return builder.intrinsic('llvm.amdgcn.readfirstlane', [type], type, [value]);
  let vector: Value = poisonConstant(type);
  for (let index = 0; index < type.length; index++) {
    vector = builder.insertElement(vector, readFirstLane(builder, builder.extractElement(value, index)), index);
  }
  return vector;
}

function bitsOf(builder: Builder, value: Value): Value {
  return value.type.kind === 'vector'
    ? builder.bitcast(value, intType(builder.module.layout.sizeInBits(value.type)))
    : value;
}
