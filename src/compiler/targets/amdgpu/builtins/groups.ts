/** What the work-items of a wave or of a workgroup do together. A sub-group is a wave. */
import { poisonConstant, TRUE, zeroConstant } from '../../../ir/constants.ts';
import type { Site, Term } from '../../../ir/formula.ts';
import { arrayType, I32, I64, type Type } from '../../../ir/types.ts';
import { AddressSpace } from '../address-spaces.ts';
import { addressOf, familyOf, loadFrom, storeTo, total, type Builtin, type Call, type Family } from './builtin.ts';
import { barrier } from './synchronisation.ts';
import { laneId, lanesBelow, linearIdAt, localLinearId, localLinearSize, waveId, wavesFor } from './work-items.ts';

/** A workgroup of 1,024 has this many waves of 32. */
const MOST_WAVES = 32;
const EXCHANGE_AREA = 'builtins.exchange';

/** Whose values a work-item gets combined: everyone's, or those of the work-items before it, with or without itself. */
type Extent = 'reduce' | 'scan_inclusive' | 'scan_exclusive';

interface Combination {
  readonly combine: (total: Term, value: Term) => Term;
  readonly identity: Term;
}

function combinationOf(operation: string, x: Term, isSigned: boolean): Combination {
  if (operation === 'add') return { combine: (a, b) => a.add(b), identity: x.like(0) };
  if (operation === 'and' || operation === 'or' || operation === 'xor') {
    return { combine: (a, b) => a.apply(operation, b), identity: x.like(operation === 'and' ? -1 : 0) };
  }
  const isFloat = x.type.kind === 'float';
  const half = 1n << BigInt(x.bits - 1);
  const [least, greatest] = isFloat ? [-Infinity, Infinity] : isSigned ? [-half, half - 1n] : [0, -1];
  const intrinsic = isFloat ? `${operation}num` : `${isSigned ? 's' : 'u'}${operation}`;
  return { combine: (a, b) => a.call(intrinsic, b), identity: x.like(operation === 'min' ? greatest : least) };
}

function ballot(condition: Term): Term {
  return condition.intrinsic('amdgcn.ballot', [I64], I64);
}

function activeLanes(site: Site): Term {
  return ballot(site.term(TRUE));
}

function readLane(x: Term, lane: Term): Term {
  return x.intrinsic('amdgcn.readlane', [x.type], x.type, lane.resize(32));
}

/** Combines the active lanes' values one after another. With `end`, only those of the lanes before that one. */
function combineLanes(x: Term, { combine, identity }: Combination, end?: Term): Term {
  return x.site.loop('lanes', [identity, activeLanes(x.site)], (sum, unread) => {
    const lane = total('cttz', unread).resize(32);
    const rest = unread.and(unread.sub(1));
    const combined = combine(sum, readLane(x, lane));
    return { next: [end ? lane.icmp('ult', end).choose(combined, sum) : combined, rest], again: rest.icmp('ne', 0) };
  })[0];
}

function acrossWave(x: Term, combination: Combination, extent: Extent): Term {
  if (extent === 'reduce') return combineLanes(x, combination);
  return combineLanes(x, combination, laneId(x.site).add(extent === 'scan_inclusive' ? 1 : 0));
}

/** A wave's slot in LDS. */
function exchangeSlot(index: Term): Term {
  const { module } = index.site.builder;
  let area = module.find(EXCHANGE_AREA);
  if (!area) {
    area = module.createVariable(EXCHANGE_AREA, arrayType(I64, MOST_WAVES), AddressSpace.local);
    Object.assign(area, { linkage: 'internal', align: 8, initializer: poisonConstant(area.valueType) });
  }
  return addressOf(index.site.term(area), I64, index);
}

/** Each wave publishes its total, and then adds up those of the others. The last barrier frees the slots again. */
function acrossWorkgroup(x: Term, combination: Combination, extent: Extent): Term {
  const { site } = x;
  const { combine, identity } = combination;
  const [ownWave, waveCount] = [waveId(site), wavesFor(localLinearSize(site))];
  const waveTotal = combineLanes(x, combination);
  storeTo(exchangeSlot(ownWave), waveTotal);
  barrier(site);
  const [others] = site.loop('waves', [identity, site.constant(I32, 0)], (sum, wave) => {
    const combined = combine(sum, loadFrom(exchangeSlot(wave), x.type));
    const next = [extent === 'reduce' ? combined : wave.icmp('ult', ownWave).choose(combined, sum), wave.add(1)];
    return { next, again: next[1].icmp('ult', waveCount) };
  });
  barrier(site);
  return extent === 'reduce' ? others : combine(others, acrossWave(x, combination, extent));
}

function broadcastInWorkgroup({ site, args: [x, ...ids] }: Call): Term {
  const bits = x.asInteger();
  const own = localLinearId(site).icmp('eq', linearIdAt(site, ids)).choose(bits, 0);
  return acrossWorkgroup(own, combinationOf('or', bits, false), 'reduce').cast('bitcast', x.type);
}

/** Each lane reads the lane that it names. */
function shuffle(x: Term, lane: Term): Term {
  const address = lane.resize(32).shl(2);
  const word = (bits: Term): Term => address.intrinsic('amdgcn.ds.bpermute', [], I32, bits.resize(32)).resize(x.bits);
  const bits = x.asInteger();
  return (x.bits > 32 ? word(bits).or(word(bits.lshr(32)).shl(32)) : word(bits)).cast('bitcast', x.type);
}

function copyTogether(
  { site, args: [target, source, count], result, pointee }: Call,
  strides: Term[],
): Term | undefined {
  if (!pointee) return undefined;
  const [first, step] = [localLinearId(site), localLinearSize(site)].map((each) => each.resize(count.bits));
  const copyOne = (index: Term): { next: Term[]; again: Term } => {
    const [to, from] = [target, source].map((pointer, side) => addressOf(pointer, pointee, index.mul(strides[side])));
    storeTo(to, loadFrom(from, pointee));
    const next = index.add(step);
    return { next: [next], again: next.icmp('ult', count) };
  };
  site.loop('copy', [first], copyOne, first.icmp('ult', count));
  return site.term(zeroConstant(result));
}

function isLocal(type: Type): boolean {
  return type.kind === 'pointer' && type.addressSpace === AddressSpace.local;
}

function vote(isCarried: (predicate: Term) => Term): Builtin {
  return { takes: 'i', build: ({ args: [x], result }) => isCarried(x).resize(result.kind === 'int' ? result.bits : 1) };
}

const anyLane = vote((x) => ballot(x.icmp('ne', 0)).icmp('ne', 0));
const allLanes = vote((x) => ballot(x.icmp('eq', 0)).icmp('eq', 0));
const broadcast: Builtin = { takes: '[if]i', build: ({ args: [x, lane] }) => readLane(x, lane) };

function workgroupVote(operation: string): Builtin {
  return vote((x) => acrossWorkgroup(x.icmp('ne', 0).resize(32), combinationOf(operation, x, false), 'reduce'));
}

const NAMED = familyOf({
  sub_group_any: anyLane,
  sub_group_all: allLanes,
  wfany: anyLane,
  wfall: allLanes,
  sub_group_broadcast: broadcast,
  wfbcast: broadcast,
  sub_group_shuffle: { takes: '[if]i', build: ({ args: [x, lane] }) => shuffle(x, lane) },
  sub_group_shuffle_xor: { takes: '[if]i', build: ({ site, args: [x, mask] }) => shuffle(x, laneId(site).xor(mask)) },
  sub_group_shuffle_up: { takes: '[if]i', build: ({ site, args: [x, by] }) => shuffle(x, laneId(site).sub(by)) },
  sub_group_shuffle_down: { takes: '[if]i', build: ({ site, args: [x, by] }) => shuffle(x, laneId(site).add(by)) },
  activelane: { takes: '', build: ({ site }) => lanesBelow(activeLanes(site)) },

  work_group_any: workgroupVote('or'),
  work_group_all: workgroupVote('and'),
  work_group_broadcast: { takes: '[if]i{1,3}', build: broadcastInWorkgroup },
  // The copy is made at once, so waiting for it is a barrier.
  async_work_group_copy: {
    takes: 'ppip',
    build: (call) => copyTogether(call, [call.args[2].like(1), call.args[2].like(1)]),
  },
  async_work_group_strided_copy: {
    takes: 'ppiip',
    build(call) {
      const [target, , , stride] = call.args;
      return copyTogether(call, isLocal(target.type) ? [stride.like(1), stride] : [stride, stride.like(1)]);
    },
  },
  wait_group_events: { takes: 'ip', build: ({ site }) => barrier(site) },
  prefetch: { takes: 'pi', build: () => undefined },
});

const COLLECTIVE =
  /^(?:(sub_group(?:_non_uniform)?|work_group)_(reduce|scan_inclusive|scan_exclusive)|(wfred|wgred|wfscan))_(add|min|max|and|or|xor)$/;

export const GROUPS: Family = (name) => {
  const [, group, extent = 'reduce', library, operation] = COLLECTIVE.exec(name) ?? [];
  if (operation === undefined) return NAMED(name);
  const across = group === 'work_group' || library === 'wgred' ? acrossWorkgroup : acrossWave;
  return {
    takes: library === 'wfscan' ? '[if]i' : '[if]',
    build({ site, args: [x, isInclusive], isSigned }) {
      const combination = combinationOf(operation, x, isSigned);
      if (library === 'wfscan') return combineLanes(x, combination, laneId(site).add(isInclusive.resize(32)));
      return across(x, combination, extent as Extent);
    },
  };
};
