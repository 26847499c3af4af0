/**
 * `lds_param_load` fills all four lanes of a quad if any is active, and would overwrite what a parked lane keeps in
 * that register. So it moves up to where quads are whole. Upstream instead wakes the quad around it.
 */
import { dominatorTree } from '../../../../analysis/dominators.ts';
import { uniformity } from '../../../../analysis/uniformity.ts';
import { callArguments, intrinsicName } from '../../../../ir/calls.ts';
import type { Func } from '../../../../ir/function.ts';
import type { Instruction } from '../../../../ir/instruction.ts';
import type { PassContext } from '../../../../pass/pass.ts';
import { lastBlockWithAllLanes } from '../../whole-quads.ts';
import { refuse } from '../expand/expander.ts';
import { canBeFollowedBy } from './spine.ts';

export function hoistAttributeLoads(fn: Func, context: PassContext): void {
  const callsOf = (name: string): Instruction[] => fn.instructions().filter((inst) => intrinsicName(inst) === name);
  const loads = callsOf('llvm.amdgcn.lds.param.load');
  if (loads.length === 0) return;
  const lanes = uniformity(fn);
  const kills = callsOf('llvm.amdgcn.kill');
  const start = kills.find(({ block }) => block === fn.entry) ?? fn.entry.terminator;
  for (const load of loads) {
    const followsKill = kills.some((kill) => leadsTo(kill, load));
    const home = lastBlockWithAllLanes([], load.block, lanes);
    if (!followsKill && home === load.block) continue;
    const place = followsKill ? start : home.terminator;
    if (
      load.is('call') &&
      !callArguments(load).every((value) => dominatorTree(fn).dominatesInstruction(value, place))
    ) {
      refuse(
        load,
        'Reconverge cannot load an attribute from a place that is computed after a kill or a divergent branch',
      );
    }
    load.moveBefore(place);
    context.remark('Moved the load of an attribute to where every quad is whole', load);
  }
}

function leadsTo(earlier: Instruction, later: Instruction): boolean {
  return canBeFollowedBy(later.function.blocks, (inst) => inst === later)(earlier);
}
