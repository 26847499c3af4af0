// LLVM gives intrinsics their attributes whatever a declaration says, and hand-written IR relies on that.
// Every intrinsic here returns and does not throw. Any other is judged by the attributes that it was declared with.

import type { MemoryEffects } from './effects.ts';

export interface IntrinsicTraits {
  readonly memory: MemoryEffects;
  readonly speculatable: boolean;
  readonly convergent: boolean;
}

const NONE: MemoryEffects = { reads: false, writes: false, onlyArguments: true };
const READS: MemoryEffects = { reads: true, writes: false, onlyArguments: false };
const WRITES_ARGUMENTS: MemoryEffects = { reads: false, writes: true, onlyArguments: true };
const ARGUMENTS: MemoryEffects = { reads: true, writes: true, onlyArguments: true };
const ANYTHING: MemoryEffects = { reads: true, writes: true, onlyArguments: false };

function traits(memory: MemoryEffects, trait?: 'speculatable' | 'convergent'): IntrinsicTraits {
  return { memory, speculatable: trait === 'speculatable', convergent: trait === 'convergent' };
}

/** Patterns for the part of the name after `llvm.`, without type suffixes. The first match wins. */
const FAMILIES: readonly (readonly [IntrinsicTraits, string])[] = [
  [
    traits(NONE, 'speculatable'),
    String.raw`abs [su](min|max|cmp) ctpop ctlz cttz bswap bitreverse fsh[lr] [su](add|sub|shl)\.sat
      [su](add|sub|mul)\.with\.overflow fpto[su]i\.sat ptrmask vector\.reduce\..* dbg\..*
      sqrt powi? a?(sin|cos|tan) (sin|cos|tan)h atan2 sincos (exp|log)(2|10)? ldexp frexp modf fabs copysign fma fmuladd
      (min|max)(num|imum|imumnum) floor ceil trunc l{0,2}(rint|round) nearbyint roundeven canonicalize is\.fpclass
      convert\.(to|from)\.fp16 matrix\.(transpose|multiply)
      amdgcn\.work(item|group)\.id\.[xyz] amdgcn\.(dispatch|implicitarg|queue|kernarg\.segment)\.ptr amdgcn\.dispatch\.id
      amdgcn\.(rcp|rsq|sqrt|sin|cos|log|exp2|fract|ldexp|class|fmed3|sffbh|alignbit|alignbyte|perm|lerp|[su]bfe)
      amdgcn\.(frexp|div|cvt|mul|mulhi|fmul|rcp|rsq|fma|fmad)\..* amdgcn\.is\.(shared|private) amdgcn\.wavefrontsize
      amdgcn\.make\.buffer\.rsrc amdgcn\.cube(id|ma|sc|tc) amdgcn\.msad\.u8 amdgcn\.[su]dot[248] amdgcn\.interp\.(mov|p[12])`,
  ],
  [
    traits(NONE),
    String.raw`expect(\.with\.probability)? donothing objectsize amdgcn\.mbcnt\.(lo|hi)
    amdgcn\.s\.buffer\.load amdgcn\.ps\.live amdgcn\.image\.getresinfo\..*`,
  ],
  [
    traits(NONE, 'convergent'),
    String.raw`is\.constant experimental\.convergence\..*
      amdgcn\.(ballot|inverse\.ballot|[if]cmp|readfirstlane|readlane|writelane|if\.break|permlanex?(16|64))
      amdgcn\.ds\.(b?permute|swizzle) amdgcn\.(mov|update)\.dpp8? amdgcn\.wave\.reduce\..* amdgcn\.set\.inactive
      amdgcn\.(s\.)?wqm amdgcn\.wqm\.vote amdgcn\.lds\.param\.load amdgcn\.interp\.inreg\..* amdgcn\.image\.getlod\..*`,
  ],
  [traits(ANYTHING, 'convergent'), String.raw`amdgcn\.(s|wave)\.barrier amdgcn\.(if|else|loop|end\.cf|unreachable)`],
  [
    traits(NONE, 'speculatable'),
    String.raw`dx\.(all|any|cross|degrees|radians|isinf|isnan|[fsu]dot|dot[234]|dot2add|dot4add\..*|lerp|[nsu]clamp|sign)
      dx\.(normalize|step|frac|rsqrt|saturate|[iu]mad|firstbit\w+|asdouble|splitdouble|legacyf\w+|msad|(un)?pack4x8)`,
  ],
  [
    traits(NONE),
    String.raw`dx\.((flattened\.)?thread|group)\.id.* dx\.wave\.(getlaneindex|get\.lane\.count)
      dx\.(load\.input|eval\..*|attribute\.at\.vertex|sample\.index|(inner\.)?coverage|view\.id|start\..*|render\..*)
      dx\.resource\.(handlefrom\w+|get(base)?pointer|nonuniformindex|load\.cbufferrow.*|getdimensions.*|sampleposition)`,
  ],
  [traits(NONE, 'convergent'), String.raw`dx\.dd[xy]\..* dx\.resource\.calculatelod`],
  [traits(READS, 'convergent'), String.raw`dx\.resource\.sample(cmp)?(bias)?`],
  [traits(READS), String.raw`dx\.resource\.(load\..*|sample\w+|gather\w*) dx\.is\.helper\.lane`],
  [traits(WRITES_ARGUMENTS), String.raw`dx\.store\.output`],
  [traits(ANYTHING), String.raw`dx\.resource\.(store\..*|atomic\..*|updatecounter) dx\.discard`],
  [traits(ANYTHING, 'convergent'), String.raw`dx\.(wave|quad|group\.memory\.barrier)\..* dx\.barrier.*`],
  [
    traits(READS),
    String.raw`amdgcn\.(raw|struct)(\.ptr)?\.t?buffer\.load(\.format)? masked\.(load|gather)
      amdgcn\.image\.(load|(sample|gather4)(\.c)?\.(lz?|c?d))\..*`,
  ],
  [traits(READS, 'convergent'), String.raw`amdgcn\.image\.(sample|gather4)\..*`],
  [traits(WRITES_ARGUMENTS), String.raw`memset(\.inline)? matrix\.column\.major\.store`],
  [traits({ ...READS, onlyArguments: true }), String.raw`matrix\.column\.major\.load`],
  [
    traits(ARGUMENTS),
    String.raw`memcpy(\.inline)? memmove lifetime\.(start|end) assume experimental\.noalias\.scope\.decl`,
  ],
];

let patterns: RegExp[] | undefined;
const known = new Map<string, IntrinsicTraits | undefined>();

export function intrinsicTraits(baseName: string | undefined): IntrinsicTraits | undefined {
  if (baseName === undefined) return undefined;
  if (!known.has(baseName)) {
    patterns ??= FAMILIES.map(([, names]) => new RegExp(`^llvm\\.(${names.split(/\s+/).join('|')})$`));
    known.set(baseName, FAMILIES[patterns.findIndex((pattern) => pattern.test(baseName))]?.[0]);
  }
  return known.get(baseName);
}
