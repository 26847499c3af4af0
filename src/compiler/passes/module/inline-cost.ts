// Whether a call is worth inlining. Costs are in LLVM's units, five to an instruction, so its thresholds carry over.

import { cachedAnalysis } from '../../analysis/cache.ts';
import { codeSize } from '../../analysis/code-size.ts';
import { underlyingObject } from '../../ir/addressing.ts';
import { findAttribute, hasAttribute } from '../../ir/attributes.ts';
import { callArguments, callAttribute } from '../../ir/calls.ts';
import { isConstant } from '../../ir/constants.ts';
import type { Func } from '../../ir/function.ts';
import { type Instruction, isOp } from '../../ir/instruction.ts';
import { SUBNORMALS_KEPT, inheriting, isSameModes, subnormalModes } from '../../ir/subnormal-modes.ts';

export interface Decision {
  readonly inlines: boolean;
  readonly why: string;
}

export const DEFAULT_THRESHOLD = 225;
const INSTRUCTION_COST = 5;
const CALL_COST = 30;
/** Inlining the only call of a private function moves its code rather than copying it. */
const ONLY_CALL_BONUS = 15_000;
const HINT_FACTOR = 1.5;
const SMALL_CODE_FACTOR = 0.2;
const GPU_FACTOR = 11;

/** These change what a function's instructions mean, or which it may use. */
const MODE_ATTRIBUTES = ['target-cpu', 'amdgpu-ieee', 'amdgpu-dx10-clamp', 'null_pointer_is_valid'];

export const sizeOf = cachedAnalysis('code', (fn: Func) => codeSize(fn.blocks));

export function isForced(call: Instruction<'call'>): boolean {
  return callAttribute(call, 'alwaysinline') !== undefined && !hasAttribute(call.data.attributes.function, 'noinline');
}

export function decide(call: Instruction<'call'>, callee: Func, baseThreshold: number): Decision {
  if (isForced(call)) return { inlines: true, why: 'it is alwaysinline' };
  const veto = findVeto(call, callee);
  if (veto) return { inlines: false, why: veto };
  const [cost, threshold] = [costOf(call, callee), thresholdFor(call, baseThreshold)];
  const inlines = cost < threshold;
  return { inlines, why: `its cost of ${cost} is ${inlines ? '' : 'not '}below the threshold of ${threshold}` };
}

function findVeto(call: Instruction<'call'>, callee: Func): string | undefined {
  const caller = call.function;
  if (callAttribute(call, 'noinline')) return 'it is noinline';
  if (hasAttribute(caller.attributes.function, 'optnone')) return 'the caller is optnone';
  if (callee.isInterposable) return 'the linker may replace it';
  const mode = MODE_ATTRIBUTES.find((name) => {
    const [wanted, given] = [callee, caller].map((fn) => findAttribute(fn.attributes.function, name));
    return wanted !== undefined && (!given || given.value !== wanted.value);
  });
  if (mode) return `the two differ in ${mode}`;
  // A callee that says nothing of subnormals gets the caller's mode whether it is inlined or not.
  const [wanted, given] = [callee, caller].map(subnormalModes);
  if (wanted !== SUBNORMALS_KEPT && !isSameModes(inheriting(wanted, given), given))
    return 'the two differ in denormal-fp-math';
  const available = featuresOf(caller);
  const feature = featuresOf(callee).find((each) => each.startsWith('+') && !available.includes(each));
  return feature && `the caller lacks the target feature ${feature}`;
}

function featuresOf(fn: Func): string[] {
  return findAttribute(fn.attributes.function, 'target-features')?.value?.split(',') ?? [];
}

/** The code that is added, less the call and the users of arguments that later passes will see through. */
function costOf(call: Instruction<'call'>, callee: Func): number {
  let instructions = sizeOf(callee) - call.data.argumentCount;
  callArguments(call).forEach((value, index) => {
    const isTransparent = isConstant(value) || isOp(underlyingObject(value), 'alloca');
    if (isTransparent) instructions -= callee.arguments.at(index)?.uses().length ?? 0;
  });
  const bonus = callee.hasLocalLinkage && callee.hasOneUse ? ONLY_CALL_BONUS : 0;
  return instructions * INSTRUCTION_COST - CALL_COST - bonus;
}

function thresholdFor(call: Instruction<'call'>, base: number): number {
  const { attributes, module } = call.function;
  let threshold = base;
  if (['optsize', 'minsize'].some((name) => hasAttribute(attributes.function, name))) threshold *= SMALL_CODE_FACTOR;
  else if (callAttribute(call, 'inlinehint')) threshold *= HINT_FACTOR;
  if (/^(amdgcn|nvptx|dxil|spir)/.test(module.triple ?? '')) threshold *= GPU_FACTOR;
  return Math.round(threshold);
}
