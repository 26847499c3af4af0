/** Each processor's cache bits and cache instructions, after the tables of AMDGPUUsage. */

export interface CacheBits {
  readonly glc?: boolean;
  readonly slc?: boolean;
  readonly dlc?: boolean;
  /** CDNA 3 has two bits for the scope and one for nontemporal data. On an atomic, `sc0` asks for the old value. */
  readonly sc0?: boolean;
  readonly sc1?: boolean;
  readonly nt?: boolean;
  /** RDNA 4 has a temporal hint, whose meaning depends on the kind of access, and a scope. */
  readonly hint?: number;
  readonly scope?: number;
}

export const CacheScope = { computeUnit: 0, shaderEngine: 1, device: 2, system: 3 } as const;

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

/** L2 is not coherent with the rest of the system. */
export const CDNA2_CACHES: Caches = {
  ...GCN_CACHES,
  scopes: {
    ...GCN_CACHES.scopes,
    system: { load: { glc: true }, release: ['buffer_wbl2'], acquire: [['buffer_invl2'], ['buffer_wbinvl1']] },
  },
};

function cdna3Scope(bits: CacheBits, atomic: CacheBits): Coherence {
  return { load: bits, store: bits, atomic, release: ['buffer_wbl2', bits], acquire: [['buffer_inv', bits]] };
}

/** One device has several L2 caches. */
export const CDNA3_CACHES: Caches = {
  policyMasks: { sc0: 1, nt: 2, sc1: 16 },
  swizzleMask: 8,
  volatile: { load: { sc0: true, sc1: true }, store: { sc0: true, sc1: true } },
  nontemporal: { load: { nt: true }, store: { nt: true } },
  returning: { sc0: true },
  scopes: {
    workgroup: { load: { sc0: true }, store: { sc0: true } },
    agent: cdna3Scope({ sc1: true }, {}),
    system: cdna3Scope({ sc0: true, sc1: true }, { sc1: true }),
  },
};

function rdna4Scope(scope: number): Coherence {
  return { load: { scope }, store: { scope }, atomic: { scope }, acquire: [['global_inv', { scope }]] };
}

export const RDNA4_CACHES: Caches = {
  policyMasks: { hint: 7, scope: 24 },
  swizzleMask: 64,
  volatile: { load: { scope: CacheScope.system }, store: { scope: CacheScope.system } },
  nontemporal: { load: { hint: 1 }, store: { hint: 1 } },
  returning: { hint: 1 },
  scopes: {
    workgroup: rdna4Scope(CacheScope.shaderEngine),
    agent: rdna4Scope(CacheScope.device),
    system: { ...rdna4Scope(CacheScope.system), release: ['global_wb', { scope: CacheScope.system }] },
  },
};

/** Reads the last argument of a buffer or image intrinsic. Fields that are zero are left out. */
export function decodePolicy(word: number, { policyMasks }: Caches): CacheBits {
  const fields = Object.entries(policyMasks).filter(([, mask]) => (word & mask) !== 0);
  const isOneBit = (mask: number): boolean => (mask & -mask) === mask;
  return Object.fromEntries(fields.map(([name, mask]) => [name, isOneBit(mask) || (word & mask) / (mask & -mask)]));
}

export function encodePolicy(policy: CacheBits, { policyMasks }: Caches): number {
  const fields = Object.entries(policyMasks);
  return fields.reduce(
    (word, [name, mask]) => word | (Number(policy[name as keyof CacheBits] ?? 0) * (mask & -mask)),
    0,
  );
}

/** The bits of an atomic, with those that ask for the old value. */
export function withReturn(bits: CacheBits, caches: Caches): CacheBits {
  return decodePolicy(encodePolicy(bits, caches) | encodePolicy(caches.returning, caches), caches);
}
