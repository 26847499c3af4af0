/** What one seed's kernel is made of. Each seed leaves some features out, so that the others meet more densely. */
import type { Random } from '../../compiler/support/random.ts';

/** Each feature, and the share of kernels that have it. */
const FEATURE_SHARES = {
  loops: 0.75,
  switches: 0.5,
  /** Jumps to anywhere, which make irreducible cycles. */
  gotos: 0.5,
  exits: 0.5,
  /**
   * Constant conditions, branches with one target, dead blocks, and untaken edges to `unreachable` or endless loops.
   */
  oddities: 0.4,
  narrow: 0.4,
  i64: 0.4,
  /** Widths that no register has: i24, i48 and i128. */
  'odd-widths': 0.1,
  floats: 0.3,
  halves: 0.1,
  doubles: 0.1,
  vectors: 0.15,
  division: 0.2,
  intrinsics: 0.4,
  allocas: 0.35,
  memory: 0.5,
  lds: 0.15,
  atomics: 0.15,
  calls: 0.3,
  /** Makes some of those calls through pointers, which may differ between lanes. */
  indirect: 0.5,
  /** Values that are poison on the paths where nothing reads them. */
  poison: 0.2,
  /** Divisions, loads and `nsw` that are only safe where they stand, so that hoisting them shows. */
  guards: 0.3,
  /** A pointer that leads to different arrays on different paths, and copies between arrays. */
  pointers: 0.25,
  /** Flat pointers, which gfx600 lacks: that one, views of the arrays in any memory, and an argument of each callee. */
  flat: 0.5,
  /** Addresses that are reached by a detour, which without `inbounds` leaves the array. */
  detours: 0.3,
  /** Volatile, nontemporal and atomic loads and stores. */
  volatile: 0.3,
  /** A mode for subnormal floats, and values small enough for it to matter. */
  denormals: 0.2,
  pressure: 0.15,
} as const;

export type Feature = keyof typeof FEATURE_SHARES;

export const FEATURES = Object.keys(FEATURE_SHARES) as Feature[];

const FEATURE_TYPES: Partial<Record<Feature, readonly string[]>> = {
  narrow: ['i8', 'i16'],
  i64: ['i64'],
  'odd-widths': ['i24', 'i48', 'i128'],
  floats: ['float'],
  halves: ['half'],
  doubles: ['double'],
  denormals: ['float'],
  vectors: ['<2 x i32>', '<4 x i8>', '<2 x i16>', '<3 x i32>'],
};

const DENORMAL_MODES = [
  '"denormal-fp-math"="ieee,ieee"',
  '"denormal-fp-math-f32"="preserve-sign,preserve-sign"',
  '"denormal-fp-math"="preserve-sign,preserve-sign"',
  '"denormal-fp-math"="preserve-sign,preserve-sign" "denormal-fp-math-f32"="ieee,ieee"',
  '"denormal-fp-math"="preserve-sign,ieee"',
  '"denormal-fp-math"="ieee,preserve-sign"',
  '"denormal-fp-math-f32"="positive-zero,positive-zero"',
];

export interface Plan {
  readonly random: Random;
  readonly features: ReadonlySet<Feature>;
  /** The types that values may have. */
  readonly types: readonly string[];
  /** The share of branches whose condition may differ between lanes. */
  readonly divergence: number;
  /** What every function must agree on. */
  readonly attributes: string;
  /** The declarations that the functions written so far need. */
  readonly declarations: Set<string>;
}

export function makePlan(random: Random, without: readonly Feature[]): Plan {
  const chosen = FEATURES.filter((feature) => random.chance(FEATURE_SHARES[feature]) && !without.includes(feature));
  return {
    random,
    features: new Set(chosen),
    types: ['i1', 'i32', 'i32', ...chosen.flatMap((feature) => FEATURE_TYPES[feature] ?? [])],
    divergence: random.pick([0, 0.3, 0.6, 0.6, 1]),
    attributes: chosen.includes('denormals') ? random.pick(DENORMAL_MODES) : '',
    declarations: new Set(),
  };
}
