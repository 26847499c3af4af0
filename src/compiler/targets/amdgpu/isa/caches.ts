/** Each processor's cache bits and cache instructions, after the tables of AMDGPUUsage. */

export interface CacheBits {
  readonly glc?: boolean;
  readonly slc?: boolean;
  readonly dlc?: boolean;
}

export type AccessKind = 'load' | 'store' | 'atomic';
/** The scopes that reach past one wave. */
export type SharedScope = 'workgroup' | 'agent' | 'system';

type CacheInstruction = readonly [name: string, bits?: CacheBits];

export interface Coherence extends Partial<Record<AccessKind, CacheBits>> {
  /** Writes dirty lines back, before a release waits for them. */
  readonly release?: CacheInstruction;
  /** Drop stale lines, after an acquire has waited. */
  readonly acquire?: readonly CacheInstruction[];
}

export interface Caches {
  /** Where the last argument of buffer and image intrinsics holds each field, as a mask. */
  readonly policyMasks: Partial<Record<keyof CacheBits, number>>;
  /** The bit there which says that neighbouring offsets need not be neighbours in memory. */
  readonly swizzleMask: number;
  readonly volatile: Record<'load' | 'store', CacheBits>;
  readonly nontemporal: Record<'load' | 'store', CacheBits>;
  /** What an atomic that returns the old value sets. */
  readonly returning: CacheBits;
  /** What an atomic access of each scope takes. A workgroup that stays on one compute unit of RDNA takes nothing. */
  readonly scopes: Record<SharedScope, Coherence>;
}

const GCN_DEVICE: Coherence = { load: { glc: true }, acquire: [['buffer_wbinvl1']] };

export const GCN_CACHES: Caches = {
  policyMasks: { glc: 1, slc: 2 },
  swizzleMask: 8,
  volatile: { load: { glc: true }, store: {} },
  nontemporal: { load: { glc: true, slc: true }, store: { glc: true, slc: true } },
  returning: { glc: true },
  scopes: { workgroup: {}, agent: GCN_DEVICE, system: GCN_DEVICE },
};

function rdnaScopes(load: CacheBits): Caches['scopes'] {
  const device: Coherence = { load, acquire: [['buffer_gl1_inv'], ['buffer_gl0_inv']] };
  return { workgroup: { load: { glc: true }, acquire: [['buffer_gl0_inv']] }, agent: device, system: device };
}

/** `dlc` goes past a cache that lies between the first level and L2. */
export const RDNA2_CACHES: Caches = {
  ...GCN_CACHES,
  policyMasks: { ...GCN_CACHES.policyMasks, dlc: 4 },
  volatile: { load: { glc: true, dlc: true }, store: {} },
  nontemporal: { load: { slc: true }, store: { glc: true, slc: true } },
  scopes: rdnaScopes({ glc: true, dlc: true }),
};

/** Here `dlc` asks the last-level cache not to keep the line. */
export const RDNA3_CACHES: Caches = {
  ...RDNA2_CACHES,
  volatile: { load: { glc: true, dlc: true }, store: { dlc: true } },
  nontemporal: { load: { slc: true, dlc: true }, store: { glc: true, slc: true, dlc: true } },
  scopes: rdnaScopes({ glc: true }),
};

/** Reads the last argument of a buffer or image intrinsic. Fields that are zero are left out. */
export function decodePolicy(word: number, { policyMasks }: Caches): CacheBits {
  const fields = Object.entries(policyMasks).filter(([, mask]) => (word & mask) !== 0);
  return Object.fromEntries(fields.map(([name]) => [name, true]));
}

export function encodePolicy(policy: CacheBits, { policyMasks }: Caches): number {
  const fields = Object.entries(policyMasks);
  return fields.reduce(
    (word, [name, mask]) => word | (Number(policy[name as keyof CacheBits] ?? 0) * (mask & -mask)),
    0,
  );
}
