/** Reductions across a wave, as a scalar loop that reads one active lane on each trip. */
import { FALSE, TRUE } from '../../../../ir/constants.ts';
import type { Term } from '../../../../ir/formula.ts';
import { intType } from '../../../../ir/types.ts';
import type { Subtarget } from '../../isa/subtarget.ts';
import type { Recipe } from './expander.ts';

interface Reduction {
  readonly combine: (total: Term, value: Term) => Term;
  readonly identity: (bits: bigint) => bigint;
}

const REDUCTIONS: Partial<Record<string, Reduction>> = {
  add: { combine: (a, b) => a.add(b), identity: () => 0n },
  and: { combine: (a, b) => a.and(b), identity: () => -1n },
  or: { combine: (a, b) => a.or(b), identity: () => 0n },
  xor: { combine: (a, b) => a.xor(b), identity: () => 0n },
  umin: { combine: (a, b) => a.call('umin', b), identity: () => -1n },
  umax: { combine: (a, b) => a.call('umax', b), identity: () => 0n },
  min: { combine: (a, b) => a.call('smin', b), identity: (bits) => (1n << (bits - 1n)) - 1n },
  max: { combine: (a, b) => a.call('smax', b), identity: (bits) => -(1n << (bits - 1n)) },
};

export function waveReductionRecipe(operation: string, { waveSize }: Subtarget): Recipe | undefined {
  const reduction = REDUCTIONS[operation];
  if (!reduction) return undefined;
  return (value) => {
    const { site, type, bits } = value;
    const mask = intType(waveSize);
    const active = site.term(TRUE).intrinsic('amdgcn.ballot', [mask], mask);
    const start = value.like(reduction.identity(BigInt(bits)));
    const [result] = site.loop('reduce', [start, active], (total, unread) => {
      const lane = unread.intrinsic('cttz', [mask], mask, site.term(FALSE)).resize(32);
      const rest = unread.and(unread.sub(1));
      const next = reduction.combine(total, value.intrinsic('amdgcn.readlane', [type], type, lane));
      return { next: [next, rest], again: rest.icmp('ne', 0) };
    });
    return result;
  };
}
