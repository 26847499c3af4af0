// Builtins that deal with the stage and with resources.

import { boolConstant, i32Constant, intConstant } from '../../../ir/constants.ts';
import { I1, I8, VOID } from '../../../ir/types.ts';
import type { Value } from '../../../ir/value.ts';
import type { ResourceBuiltin, StageBuiltin } from '../../tree/builtins.ts';
import { convert, operate } from '../arithmetic.ts';
import { numberIn } from '../emitter.ts';
import { allLanes, vectorOf } from '../lanes.ts';
import { fixed, intrinsic, type Lowering, type Lowerings, type Site } from './site.ts';

/** The bits of DXIL's barrier mode. */
const Barrier = { waitForGroup: 1, device: 2, groupShared: 8 } as const;

function barrier(mode: number): Lowering {
  return fixed('dx.barrier', i32Constant(mode));
}

function clip({ out, scalar }: Site, x: Value): Value {
  const isNegative = operate(out, '<', scalar, x, numberIn(x.type, 0));
  return out.call('dx.discard', VOID, [
    x.type.kind === 'vector' ? out.call('dx.any', I1, [isNegative], [isNegative.type]) : isNegative,
  ]);
}

export const STAGE: Lowerings<StageBuiltin> = {
  clip,
  groupBarrier: barrier(Barrier.groupShared),
  groupBarrierWithSync: barrier(Barrier.groupShared | Barrier.waitForGroup),
  deviceBarrier: barrier(Barrier.device),
  deviceBarrierWithSync: barrier(Barrier.device | Barrier.waitForGroup),
  allBarrier: barrier(Barrier.device | Barrier.groupShared),
  allBarrierWithSync: barrier(Barrier.device | Barrier.groupShared | Barrier.waitForGroup),
  barrierByFlags: fixed('dx.barrier.by.memory.type'),
  barrierOnResource: onResource('dx.barrier.by.memory.handle'),
  renderTargetSampleCount: fixed('dx.render.target.sample.count'),
  renderTargetSamplePosition: fixed('dx.render.target.sample.position'),
  evaluateAtCentroid: intrinsic('dx.value.at.centroid'),
  evaluateAtSample: intrinsic('dx.value.at.sample'),
  evaluateSnapped: ({ out }, x, offset) => out.apply('dx.value.at.offset', x, ...allLanes(out, offset)),
  attributeAtVertex: intrinsic('dx.value.at.vertex'),
};

/** An intrinsic that is overloaded on its handles, with constants after its arguments. */
function onResource(name: string, ...constants: Value[]): Lowering {
  return ({ out, result }, ...args) => {
    const handles = args.map(({ type }) => type).filter(({ kind }) => kind === 'target');
    return out.call(name, result, [...args, ...constants], handles);
  };
}

function nonUniform({ out, scalar }: Site, index: Value): Value {
  const marked = allLanes(out, convert(out, index, scalar, 'u32')).map((each) =>
    out.call('dx.resource.nonuniformindex', each.type, [each]),
  );
  return convert(out, vectorOf(out, marked), 'u32', scalar);
}

export const RESOURCES: Lowerings<ResourceBuiltin> = {
  nonUniform,
  fromHeap: ({ out, result }, index) => out.call('dx.resource.handlefromheap', result, [index], [result]),
  resourceSize: onResource('dx.resource.getdimensions'),
  incrementCounter: onResource('dx.resource.updatecounter', intConstant(I8, 1)),
  decrementCounter: onResource('dx.resource.updatecounter', intConstant(I8, -1)),
  levelOfDetail: onResource('dx.resource.calculatelod', boolConstant(true)),
  levelOfDetailUnclamped: onResource('dx.resource.calculatelod', boolConstant(false)),
  samplePosition: onResource('dx.resource.sampleposition'),
  isFullyMapped: ({ out, scalar }, status) => convert(out, status, scalar, 'bool'),
};
