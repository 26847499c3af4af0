import { postorder } from '../../../graph/orders.ts';
import { cfgFromSuccessors } from '../../../graph/cfg.ts';
import { callsOf } from './convention.ts';
import type { MachineFunction } from './function.ts';
import type { MachineInstr } from './instruction.ts';
import type { MachineModule } from './module.ts';

/** The function that a call is sure to reach. */
export function calleeOf(call: MachineInstr, module: MachineModule): MachineFunction | undefined {
  const callee = module.findFunction(call.modifiers.callee);
  return callee?.source.isInterposable ? undefined : callee;
}

/** Each function after those that it calls, as far as recursion allows. */
export function calleesFirst(module: MachineModule): MachineFunction[] {
  const functions = module.machineFunctions;
  // Node 0 is a root that calls everything.
  const nodes = new Map(functions.map((fn, index) => [fn, index + 1]));
  const calleeNodes = (fn: MachineFunction): number[] =>
    callsOf(fn).flatMap((call) => {
      const callee = calleeOf(call, module);
      return (callee && nodes.get(callee)) ?? [];
    });
  const graph = cfgFromSuccessors([[...nodes.values()], ...functions.map(calleeNodes)]);
  return postorder(graph)
    .slice(0, -1)
    .map((node) => functions[node - 1]);
}
