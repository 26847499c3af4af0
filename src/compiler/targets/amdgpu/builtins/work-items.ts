/** Ids and sizes. They come from the hardware's registers, the dispatch packet and the hidden arguments. */
import { requiredWorkgroupSize } from '../../../analysis/workgroup-size.ts';
import type { Site, Term } from '../../../ir/formula.ts';
import { I16, I32, I64, I8, type Type } from '../../../ir/types.ts';
import { AddressSpace } from '../address-spaces.ts';
import { addressOf, familyOf, hardwareValue, knownInteger, loadFrom, type Builtin, type Call } from './builtin.ts';

type AxisValue = (site: Site, axis: number) => Term;

const AXES = ['x', 'y', 'z'];
const PACKET = { dimensions: 2, workgroupSize: 4, gridSize: 12 };
/** In the hidden arguments of code object version 5. */
const GLOBAL_OFFSET = 40;

function field(site: Site, segment: 'dispatch' | 'implicitarg', offset: number, type: Type): Term {
  const base = hardwareValue(site, `${segment}.ptr`, site.builder.module.pointerTo(I8, AddressSpace.constant));
  return loadFrom(addressOf(base, I8, site.constant(I64, offset)), type);
}

const localId: AxisValue = (site, axis) => hardwareValue(site, `workitem.id.${AXES[axis]}`, I32);
const groupId: AxisValue = (site, axis) => hardwareValue(site, `workgroup.id.${AXES[axis]}`, I32);
const globalSize: AxisValue = (site, axis) => field(site, 'dispatch', PACKET.gridSize + 4 * axis, I32);
const globalOffset: AxisValue = (site, axis) => field(site, 'implicitarg', GLOBAL_OFFSET + 8 * axis, I64);

const enqueuedSize: AxisValue = (site, axis) => {
  const required = requiredWorkgroupSize(site.inst.function);
  if (required) return site.constant(I32, required[axis]);
  return field(site, 'dispatch', PACKET.workgroupSize + 2 * axis, I16).resize(32);
};

const groupStart: AxisValue = (site, axis) => groupId(site, axis).mul(enqueuedSize(site, axis));
const gridId: AxisValue = (site, axis) => groupStart(site, axis).add(localId(site, axis));

/** The last workgroup of a grid may be smaller than the others. */
const localSize: AxisValue = (site, axis) =>
  globalSize(site, axis).sub(groupStart(site, axis)).call('umin', enqueuedSize(site, axis));

const groupCount: AxisValue = (site, axis) =>
  globalSize(site, axis).sub(1).apply('udiv', enqueuedSize(site, axis)).add(1);

function linearId(site: Site, id: AxisValue, size: AxisValue, bits: number): Term {
  const along = (axis: number, outer: Term): Term =>
    outer.mul(size(site, axis).resize(bits)).add(id(site, axis).resize(bits));
  return along(0, along(1, id(site, 2).resize(bits)));
}

export function localLinearId(site: Site): Term {
  return linearId(site, localId, localSize, 32);
}

export function localLinearSize(site: Site): Term {
  return localSize(site, 0).mul(localSize(site, 1)).mul(localSize(site, 2));
}

/** The linear id of the work-item whose local ids are given. */
export function linearIdAt(site: Site, ids: readonly Term[]): Term {
  return linearId(site, (_, axis) => ids.at(axis)?.resize(32) ?? site.constant(I32, 0), localSize, 32);
}

export function waveSize(site: Site): Term {
  return hardwareValue(site, 'wavefrontsize', I32);
}

/** How many bits of a 64-bit mask belong to lanes before this one. */
export function lanesBelow(mask: Term): Term {
  const low = mask.resize(32).intrinsic('amdgcn.mbcnt.lo', [], I32, mask.site.constant(I32, 0));
  return mask.lshr(32).resize(32).intrinsic('amdgcn.mbcnt.hi', [], I32, low);
}

export function laneId(site: Site): Term {
  return lanesBelow(site.constant(I64, -1));
}

export function waveId(site: Site): Term {
  return inWaves(localLinearId(site));
}

function inWaves(count: Term): Term {
  return count.lshr(waveSize(count.site).lshr(6).add(5));
}

export function wavesFor(count: Term): Term {
  return inWaves(count.sub(1)).add(1);
}

function asResult({ result }: Call, value: Term): Term {
  return result.kind === 'int' ? value.resize(result.bits) : value;
}

/** `beyond` is the value for a dimension past the third. */
function alongAxis(valueOn: AxisValue, beyond: number): Builtin {
  return {
    takes: 'i',
    build(call) {
      const [dimension] = call.args;
      const on = (axis: number): Term =>
        asResult(call, axis < AXES.length ? valueOn(call.site, axis) : call.site.constant(I32, beyond));
      const known = knownInteger(dimension);
      if (known !== undefined) return on(known);
      return [2, 1, 0].reduce((other, axis) => dimension.icmp('eq', axis).choose(on(axis), other), on(AXES.length));
    },
  };
}

function plain(valueAt: (site: Site) => Term): Builtin {
  return { takes: '', build: (call) => asResult(call, valueAt(call.site)) };
}

export const WORK_ITEMS = familyOf({
  get_local_id: alongAxis(localId, 0),
  get_group_id: alongAxis(groupId, 0),
  get_global_id: alongAxis((site, axis) => gridId(site, axis).resize(64).add(globalOffset(site, axis)), 0),
  get_global_offset: alongAxis(globalOffset, 0),
  get_local_size: alongAxis(localSize, 1),
  get_enqueued_local_size: alongAxis(enqueuedSize, 1),
  get_global_size: alongAxis(globalSize, 1),
  get_num_groups: alongAxis(groupCount, 1),
  get_work_dim: plain((site) => field(site, 'dispatch', PACKET.dimensions, I16).and(3)),
  get_local_linear_id: plain(localLinearId),
  get_global_linear_id: plain((site) => linearId(site, gridId, globalSize, 64)),

  get_sub_group_local_id: plain(laneId),
  lane: plain(laneId),
  get_sub_group_id: plain(waveId),
  get_num_sub_groups: plain((site) => wavesFor(localLinearSize(site))),
  get_enqueued_num_sub_groups: plain((site) => wavesFor(enqueuedLinearSize(site))),
  get_max_sub_group_size: plain((site) => enqueuedLinearSize(site).call('umin', waveSize(site))),
  get_sub_group_size: plain((site) =>
    localLinearSize(site)
      .sub(waveId(site).mul(waveSize(site)))
      .call('umin', waveSize(site)),
  ),
});

function enqueuedLinearSize(site: Site): Term {
  return enqueuedSize(site, 0).mul(enqueuedSize(site, 1)).mul(enqueuedSize(site, 2));
}
