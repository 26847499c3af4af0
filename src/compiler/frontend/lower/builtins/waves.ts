// Builtins that look at other lanes.

import { I1, I32, structType, withScalar } from '../../../ir/types.ts';
import type { Value } from '../../../ir/value.ts';
import type { WaveBuiltin } from '../../tree/builtins.ts';
import { allLanes, upTo, vectorOf } from '../lanes.ts';
import { fixed, intrinsic, type Lowering, type Lowerings, type Site } from './site.ts';

const MASK_WORDS = 4;
const MASK = structType(upTo(MASK_WORDS).map(() => I32));

function laneMask({ out }: Site, name: string, value: Value): Value {
  const mask = out.call(name, MASK, [value], value.type === I1 && name.endsWith('ballot') ? [] : [value.type]);
  return vectorOf(
    out,
    upTo(MASK_WORDS).map((word) => out.builder.extractValue(mask, [word])),
  );
}

/** An operation in the family `group`, whose name has a `u` in front for unsigned integers. */
function arithmetic(group: string, name: string): Lowering {
  return intrinsic(`dx.wave.${group}.${name}`, `dx.wave.${group}.${name}`, `dx.wave.${group}.u${name}`);
}

/** The intrinsic takes the mask's words one by one. */
function partitioned(lower: Lowering): Lowering {
  return (site, value, mask) => lower(site, value, ...allLanes(site.out, mask));
}

export const WAVES: Lowerings<WaveBuiltin> = {
  waveLaneIndex: fixed('dx.wave.getlaneindex'),
  waveLaneCount: fixed('dx.wave.get.lane.count'),
  waveIsFirstLane: fixed('dx.wave.is.first.lane'),
  waveAny: fixed('dx.wave.any'),
  waveAll: fixed('dx.wave.all'),
  waveAllEqual: ({ out }, x) => out.call('dx.wave.all.equal', withScalar(x.type, I1), [x], [x.type]),
  waveBallot: (site, x) => laneMask(site, 'dx.wave.ballot', x),
  waveCountBits: fixed('dx.wave.active.countbits'),
  wavePrefixCountBits: fixed('dx.wave.prefix.bit.count'),
  waveReadFirst: intrinsic('dx.wave.readfirstlane'),
  waveMatch: (site, x) =>
    allLanes(site.out, x)
      .map((component) => laneMask(site, 'dx.wave.match', component))
      .reduce((both, mask) => site.out.binary('and', both, mask)),
  waveSum: arithmetic('reduce', 'sum'),
  waveProduct: arithmetic('reduce', 'product'),
  waveMin: arithmetic('reduce', 'min'),
  waveMax: arithmetic('reduce', 'max'),
  waveAnd: intrinsic('dx.wave.reduce.and'),
  waveOr: intrinsic('dx.wave.reduce.or'),
  waveXor: intrinsic('dx.wave.reduce.xor'),
  wavePrefixSum: arithmetic('prefix', 'sum'),
  wavePrefixProduct: arithmetic('prefix', 'product'),
  waveReadLane: intrinsic('dx.wave.readlane'),
  quadReadLane: intrinsic('dx.quad.read.lane.at'),
  waveMultiPrefixSum: partitioned(arithmetic('multiprefix', 'sum')),
  waveMultiPrefixProduct: partitioned(arithmetic('multiprefix', 'product')),
  waveMultiPrefixAnd: partitioned(intrinsic('dx.wave.multiprefix.and')),
  waveMultiPrefixOr: partitioned(intrinsic('dx.wave.multiprefix.or')),
  waveMultiPrefixXor: partitioned(intrinsic('dx.wave.multiprefix.xor')),
  waveMultiPrefixCountBits: partitioned(fixed('dx.wave.multiprefix.bit.count')),
  quadReadAcrossX: intrinsic('dx.quad.read.across.x'),
  quadReadAcrossY: intrinsic('dx.quad.read.across.y'),
  quadReadAcrossDiagonal: intrinsic('dx.quad.read.across.diagonal'),
  quadAny: fixed('dx.quad.any'),
  quadAll: fixed('dx.quad.all'),
  ddxCoarse: intrinsic('dx.ddx.coarse'),
  ddyCoarse: intrinsic('dx.ddy.coarse'),
  ddxFine: intrinsic('dx.ddx.fine'),
  ddyFine: intrinsic('dx.ddy.fine'),
  fwidth({ out }, x) {
    const [across, down] = ['dx.ddx.coarse', 'dx.ddy.coarse'].map((name) => out.apply('fabs', out.apply(name, x)));
    return out.binary('fadd', across, down, 'fwidth');
  },
  isHelperLane: fixed('dx.is.helper.lane'),
};
