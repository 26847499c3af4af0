/**
 * Replaces calls with the bodies of the functions they call, callees before their callers. A function that can reach
 * itself is never inlined. A private function whose last call goes is removed.
 *
 * Upstream counterparts: `Inliner` and `AlwaysInliner`. LLVM simplifies each function between inlining into it and
 * inlining it; here that is left to the passes before and after.
 */
import { stronglyConnectedComponents } from '../../graph/components.ts';
import { calledFunction } from '../../ir/calls.ts';
import type { Func } from '../../ir/function.ts';
import type { Global } from '../../ir/globals.ts';
import type { Instruction } from '../../ir/instruction.ts';
import type { Module } from '../../ir/module.ts';
import { type ModulePass, numberParameter, type PassContext } from '../../pass/pass.ts';
import { removeUnusedGlobals } from './globaldce.ts';
import { inlineCall } from './inline-call.ts';
import { type Decision, decide, DEFAULT_THRESHOLD, isForced, sizeOf } from './inline-cost.ts';
import { inliningObstacle } from './inline-obstacles.ts';

const THRESHOLD = 'threshold=';

export const inline: ModulePass = {
  name: 'inline',
  unit: 'module',
  summary: 'Replace calls with the body of the function they call',
  explanation:
    'A call costs a GPU far more than it costs a CPU: registers are saved to memory for every lane, and the caller ' +
    'must assume the worst of the callee. Copying the body in removes that cost and lets later passes fit the copy ' +
    'to its arguments. The price is code size, so each call is weighed against a threshold.',
  parameters: [THRESHOLD],
  run(module, context) {
    const threshold = numberParameter(context, THRESHOLD) ?? DEFAULT_THRESHOLD;
    inlineCalls(module, context, (call, callee) => decide(call, callee, threshold));
  },
};

export const alwaysInline: ModulePass = {
  name: 'always-inline',
  unit: 'module',
  summary: 'Inline only the calls marked alwaysinline',
  explanation:
    'The attribute `alwaysinline` asks for a function to be copied into its callers whatever its size, even when ' +
    'nothing else is optimised. This pass does that and weighs no costs.',
  run(module, context) {
    inlineCalls(module, context, (call) => (isForced(call) ? { inlines: true, why: 'it is alwaysinline' } : undefined));
  },
};

/** Undefined passes over a call without a remark. */
export type InliningPolicy = (call: Instruction<'call'>, callee: Func) => Decision | undefined;

/** A chain of functions that each call the next twice doubles at every level, so even `alwaysinline` needs a limit. */
const MAX_CALLER_SIZE = 100_000;

/** Inlines every direct call that can be inlined and that `policy` accepts. */
export function inlineCalls(module: Module, context: PassContext, policy: InliningPolicy): void {
  const { calleesFirst, recursive } = orderByCalls(module);
  const inlined = new Set<Global>();
  for (const caller of calleesFirst) {
    let size = sizeOf(caller);
    // From the last call back, so that splitting a block never moves the same code twice.
    for (const [call, callee] of callsOfDefinitions(caller).toReversed()) {
      const decision = policy(call, callee);
      if (!decision) continue;
      const refusal = decision.inlines ? refuse(call, callee, size) : decision.why;
      if (refusal) {
        context.missed(`Kept the call of @${callee.name} in @${caller.name}: ${refusal}`, call);
        continue;
      }
      context.remark(`Inlined @${callee.name} into @${caller.name}: ${decision.why}`, call);
      inlineCall(call);
      inlined.add(callee);
      size += sizeOf(callee);
    }
  }
  for (const fn of removeUnusedGlobals(module, (global) => inlined.has(global))) {
    context.remark(`Removed @${fn.name}, which is no longer called`, fn);
  }

  function refuse(call: Instruction<'call'>, callee: Func, callerSize: number): string | undefined {
    if (recursive.has(callee)) return 'it is recursive';
    return callerSize + sizeOf(callee) > MAX_CALLER_SIZE ? 'the caller would grow too large' : inliningObstacle(call);
  }
}

function callsOfDefinitions(fn: Func): [call: Instruction<'call'>, callee: Func][] {
  return fn.instructions().flatMap((inst) => {
    const callee = calledFunction(inst);
    return inst.is('call') && callee && !callee.isDeclaration ? [[inst, callee] as const] : [];
  });
}

function orderByCalls(module: Module): { calleesFirst: Func[]; recursive: Set<Func> } {
  const functions = module.definitions();
  const nodes = new Map(functions.map((fn, node) => [fn, node]));
  const successors = functions.map((fn) => callsOfDefinitions(fn).flatMap(([, callee]) => nodes.get(callee) ?? []));
  const components = stronglyConnectedComponents({ size: functions.length, successors }, functions.keys());
  const cycles = components.filter((members) => members.length > 1 || successors[members[0]].includes(members[0]));
  return {
    calleesFirst: components.flat().map((node) => functions[node]),
    recursive: new Set(cycles.flat().map((node) => functions[node])),
  };
}
