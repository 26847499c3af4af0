// What makes it impossible, rather than unwise, to inline a call.

import { cachedAnalysis } from '../../analysis/cache.ts';
import { hasAttribute } from '../../ir/attributes.ts';
import { callAttribute, calledFunction, type CallSite, intrinsicName, isCallSite } from '../../ir/calls.ts';
import { isConvergent } from '../../ir/effects.ts';
import type { Func } from '../../ir/function.ts';
import type { Instruction } from '../../ir/instruction.ts';

/** Intrinsics that speak of the function they stand in. */
const FRAME_INTRINSICS =
  /^llvm\.(va_start|localescape|(frame|return|addressofreturn)address|coro\.|gcroot|experimental\.deoptimize|amdgcn\.(cs\.chain|init\.))/;
const STACK_ATTRIBUTES = ['inalloca', 'preallocated', 'swifterror'];

/** Why `inlineCall` cannot handle the call, if it cannot, as a clause about the callee. */
export function inliningObstacle(call: Instruction<'call'>): string | undefined {
  const [caller, callee] = [call.function, calledFunction(call)];
  if (!callee || callee.isDeclaration) return 'its body is not known';
  if (callee === caller) return 'it is recursive';
  if (call.data.callingConvention !== callee.callingConvention) return 'it has another calling convention';
  if (call.data.tail === 'musttail') return 'the call is musttail';
  if (call.data.bundles?.some(({ tag }) => tag !== 'convergencectrl')) return 'the call has an operand bundle';
  const [isStrict, isInStrict] = [callee, caller].map((fn) => hasAttribute(fn.attributes.function, 'strictfp'));
  if (isStrict !== isInStrict) return 'only one of the two is strictfp';

  const { obstacle, convergence } = summarise(callee);
  const expected = hasConvergenceToken(call) ? 'tokens' : 'implicit';
  if (convergence && convergence !== expected) return 'only one of the two uses convergence tokens';
  return obstacle;
}

interface Summary {
  readonly obstacle: string | undefined;
  /** How its convergent operations are tied to control flow, if it has any. A function may not mix the two ways. */
  readonly convergence: 'tokens' | 'implicit' | undefined;
}

const summarise = cachedAnalysis('code', (fn: Func): Summary => {
  const instructions = fn.instructions();
  const convergence = instructions.some(usesConvergenceTokens) ? 'tokens' : 'implicit';
  return {
    obstacle: obstacleInSignature(fn) ?? instructions.map(obstacleIn).find(Boolean),
    convergence: instructions.some(isConvergent) ? convergence : undefined,
  };
});

function obstacleInSignature(fn: Func): string | undefined {
  if (fn.personality || fn.gc) return 'it handles exceptions or collected memory';
  if (fn.prefix || fn.prologue || hasAttribute(fn.attributes.function, 'naked')) return 'it has its own prologue';
  if ([...fn.blocks].some(({ address }) => address)) return 'it takes the address of a block';
  const special = STACK_ATTRIBUTES.find((name) => fn.attributes.parameters.some((set) => hasAttribute(set, name)));
  return special && `it has a parameter marked ${special}`;
}

function obstacleIn(inst: Instruction): string | undefined {
  if (inst.opcode === 'alloca') {
    const isStatic = inst.block === inst.function.entry && inst.operand(0).kind === 'int';
    return isStatic ? undefined : 'it allocates stack as it runs';
  }
  if (!isCallSite(inst)) return undefined;
  if (inst.data.tail === 'musttail') return 'it makes a musttail call';
  const attribute = ['returns_twice', 'noduplicate'].find((name) => callAttribute(inst, name));
  if (attribute) return `it makes a ${attribute} call`;
  const name = intrinsicName(inst) ?? '';
  return FRAME_INTRINSICS.test(name) ? `it calls ${name}` : undefined;
}

function usesConvergenceTokens(inst: Instruction): boolean {
  return intrinsicName(inst)?.startsWith('llvm.experimental.convergence.') ?? false;
}

function hasConvergenceToken(call: CallSite): boolean {
  return call.data.bundles?.some(({ tag }) => tag === 'convergencectrl') ?? false;
}
