/**
 * Makes descriptors and call targets uniform. The hardware reads them from scalar registers, so where lanes disagree
 * a loop serves them one value at a time. Upstream builds the same loop on machine code, in `si-fix-sgpr-copies`.
 */
import { blocksInReversePostorder } from '../../../analysis/block-graph.ts';
import { cycleInfo } from '../../../analysis/loops.ts';
import { uniformity, type Uniformity } from '../../../analysis/uniformity.ts';
import { Builder } from '../../../ir/builder.ts';
import { callArgument, intrinsicName } from '../../../ir/calls.ts';
import { splitBlock } from '../../../ir/cfg-edits.ts';
import { cloneInstruction, remapInstruction, type ValueMap } from '../../../ir/clone.ts';
import { poisonConstant, TRUE } from '../../../ir/constants.ts';
import { eraseIfDead, isSimpleAccess, isSpeculatable } from '../../../ir/effects.ts';
import type { Instruction } from '../../../ir/instruction.ts';
import { I32, I64, intType, pointerType } from '../../../ir/types.ts';
import type { Value } from '../../../ir/value.ts';
import type { FunctionPass } from '../../../pass/pass.ts';
import { defined } from '../../../support/assert.ts';
import { AddressSpace, spaceOf } from '../address-spaces.ts';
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
    const candidates = blocksInReversePostorder(fn)
      .flatMap((block) => [...block.instructions])
      .filter((inst) => scalarOperandsOf(inst).length > 0);
    if (candidates.length === 0) return;
    const lanes = uniformity(fn);
    const work = candidates.map((call) => {
      const scalars = scalarOperandsOf(call);
      const uses = call.operandUses.filter((use) => scalars.includes(use.value) && lanes.isDivergentUse(use));
      return { call, operands: uses.map(({ value }) => traceOperand(value, call, lanes)) };
    });
    // One call's result may be a later one's key, and is replaced when it gets its own loop. So the later goes first.
    for (const { call, operands } of work.toReversed()) {
      if (operands.length === 0) continue;
      context.remark('Added a loop, since lanes may disagree on an operand that must be in scalar registers', call);
      wrapInLoop(call, operands);
    }
    for (const { steps } of work.flatMap(({ operands }) => operands)) steps.forEach((step) => eraseIfDead(step));
  },
};

/** The value that lanes are grouped by, and the instructions that make an operand from it, in order. */
interface Recipe {
  readonly key: Value;
  readonly steps: readonly Instruction[];
}

const MAX_STEPS = 8;

/** A descriptor from a table is loaded inside the loop, so that lanes compare one index and not eight words. */
function traceOperand(value: Value, call: Instruction, lanes: Uniformity): Recipe {
  const loops = cycleInfo(call.function);
  const steps: Instruction[] = [];
  let key = value;
  while (key.kind === 'instruction' && (key.type !== I32 || key.opcode === 'shl') && steps.length < MAX_STEPS) {
    const isRepeatable = key.opcode === 'load' ? readsTable(key) : isSpeculatable(key);
    const [varying, ...others] = key.operandUses.filter((use) => lanes.isDivergentUse(use));
    const hasLeftLoop = loops.loopOf(key.block)?.contains(call.block) === false;
    if (!isRepeatable || !varying || others.length > 0 || hasLeftLoop || !isComparable(varying.value)) break;
    steps.unshift(key);
    key = varying.value;
  }
  return steps.some((step) => step.is('load')) ? { key, steps } : { key: value, steps: [] };
}

function readsTable(load: Instruction): boolean {
  return isSimpleAccess(load) && spaceOf(load.operand(0)) === AddressSpace.constant;
}

function isComparable({ type }: Value): boolean {
  return type === I32 || type === I64 || type === pointerType(AddressSpace.constant);
}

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
function wrapInLoop(call: Instruction, operands: readonly Recipe[]): void {
  const header = splitBlock(call, 'waterfall');
  const builder = Builder.before(call);
  const replacements: ValueMap = new Map();
  let matches: Value = TRUE;
  for (const key of new Set(operands.map((operand) => operand.key))) {
    const chosen = readFirstLane(builder, key);
    const isSame = builder.icmp('eq', bitsOf(builder, key), bitsOf(builder, chosen));
    matches = matches === TRUE ? isSame : builder.binary('and', matches, isSame);
    replacements.set(key, chosen);
  }
  const latch = guardInstruction(call, matches, 'waterfall.serve');
  for (const step of new Set(operands.flatMap(({ steps }) => steps))) {
    const copy = Builder.before(call).insert(cloneInstruction(step));
    remapInstruction(copy, replacements);
    replacements.set(step, copy);
  }
  remapInstruction(call, replacements);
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
