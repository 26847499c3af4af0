/** The intrinsics through which a kernel learns where it is in the grid, and those that only steer the hardware. */
import { defined } from '../../../compiler/support/assert.ts';
import { coordinates } from '../../launch/launch.ts';
import { Trap } from '../../launch/run-error.ts';
import { createDispatchPacket } from '../../launch/runtime-data.ts';
import { addressSpaceCastEvaluator } from '../address-arithmetic.ts';
import { FLAT, LOCAL, PRIVATE } from '../address-spaces.ts';
import {
  evaluating,
  firstArgument,
  noEffect,
  perLane,
  perWave,
  type Behaviour,
  type BehaviourMaker,
  type CallTable,
  type Site,
} from '../behaviour.ts';
import type { Dispatch } from '../dispatch.ts';

function constant(value: number): Behaviour {
  const bits = BigInt(value);
  return perWave(() => bits);
}

function argumentsOf({ dispatch }: Site): NonNullable<Dispatch['kernelArguments']> {
  return defined(dispatch.kernelArguments, 'the kernel arguments');
}

function workitemId(axis: number): BehaviourMaker {
  return ({ dispatch: { waveSize, workgroupSize } }) =>
    perLane(({ index, lane }) => BigInt(coordinates(index * waveSize + lane, workgroupSize)[axis]));
}

function workgroupId(axis: number): BehaviourMaker {
  return ({ dispatch }) => perWave(({ workgroup }) => BigInt(coordinates(workgroup, dispatch.workgroups)[axis]));
}

function isInSegment(segment: number): BehaviourMaker {
  return ({ dispatch }) =>
    evaluating(([pointer]) => {
      if (typeof pointer !== 'bigint') return pointer;
      return dispatch.spaces.segmentOf(pointer, FLAT) === segment ? 1n : 0n;
    });
}

const HINTS = `wave.barrier sched.barrier sched.group.barrier iglp.opt s.waitcnt s.sleep s.nop s.setprio s.barrier.signal
  s.wait.loadcnt s.wait.storecnt s.wait.dscnt s.wait.kmcnt s.wait.samplecnt s.wait.expcnt s.wait.bvhcnt s.prefetch.data
  s.dcache.inv s.dcache.wb buffer.wbinvl1 buffer.wbinvl1.vol s.incperflevel s.decperflevel`;

export const AMDGCN_DISPATCH_CALLS: CallTable = {
  'llvm.amdgcn.workitem.id.x': workitemId(0),
  'llvm.amdgcn.workitem.id.y': workitemId(1),
  'llvm.amdgcn.workitem.id.z': workitemId(2),
  'llvm.amdgcn.workgroup.id.x': workgroupId(0),
  'llvm.amdgcn.workgroup.id.y': workgroupId(1),
  'llvm.amdgcn.workgroup.id.z': workgroupId(2),
  'llvm.r600.read.local.size.x': ({ dispatch }) => constant(dispatch.workgroupSize[0]),
  'llvm.r600.read.local.size.y': ({ dispatch }) => constant(dispatch.workgroupSize[1]),
  'llvm.r600.read.local.size.z': ({ dispatch }) => constant(dispatch.workgroupSize[2]),
  'llvm.amdgcn.ps.live': () => perLane(({ helperLanes, lane }) => (helperLanes.has(lane) ? 0n : 1n)),
  'llvm.amdgcn.wavefrontsize': ({ dispatch }) => constant(dispatch.waveSize),
  'llvm.amdgcn.dispatch.id': () => constant(0),
  'llvm.amdgcn.kernarg.segment.ptr': (site) => constant(argumentsOf(site).region.base),
  'llvm.amdgcn.implicitarg.ptr': (site) => constant(argumentsOf(site).region.base + argumentsOf(site).hiddenOffset),
  'llvm.amdgcn.dispatch.ptr': (site) =>
    constant(createDispatchPacket(site.dispatch.spaces.global, site.dispatch, argumentsOf(site).region).base),
  'llvm.amdgcn.lds.kernel.id': ({ dispatch }) => {
    const [id] =
      dispatch.entry.attachments.find(({ name }) => name === 'llvm.amdgcn.lds.kernel.id')?.node.operands ?? [];
    if (id?.kind === 'value' && id.value.kind === 'int') return constant(Number(id.value.value));
    throw new Trap('unsupported', `@${dispatch.entry.name} has no number by which functions could find its LDS`);
  },
  'llvm.amdgcn.addrspacecast.nonnull': (site) => evaluating(addressSpaceCastEvaluator(site, site.dispatch.spaces)),
  'llvm.amdgcn.is.shared': isInSegment(LOCAL),
  'llvm.amdgcn.is.private': isInSegment(PRIVATE),
  'llvm.amdgcn.wqm': firstArgument,
  'llvm.amdgcn.softwqm': firstArgument,
  'llvm.amdgcn.unreachable': () =>
    perLane(() => {
      throw new Trap('undefined-behaviour', 'unreachable code is reached');
    }),
  ...Object.fromEntries(HINTS.split(/\s+/).map((name) => [`llvm.amdgcn.${name}`, noEffect])),
};
