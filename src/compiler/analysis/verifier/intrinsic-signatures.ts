// The signatures of the intrinsics that passes, the interpreter and the AMDGPU backend act on without looking twice.
// DirectX's, and the image family, are checked where they are lowered.

const names = (prefixes: string, rest: string): string =>
  prefixes
    .split(' ')
    .flatMap((prefix) => rest.split(/\s+/).map((name) => `${prefix}.${name}`))
    .join(' ');

const amdgcn = (rest: string): string => names('amdgcn', rest);

function bufferSignatures(kind: string, address: string): [string, string][] {
  const buffer = (rest: string): string => names(`amdgcn.${kind}.buffer amdgcn.${kind}.ptr.buffer`, rest);
  const atomics = names('atomic', 'swap add sub smin umin smax umax and or xor inc dec fadd fmin fmax');
  return [
    [`Any (Descriptor, ${address})`, buffer('load load.format')],
    [`void (Any, Descriptor, ${address})`, buffer('store store.format')],
    [`Any (Any, Descriptor, ${address})`, buffer(atomics)],
    [`Any (Any, Any, Descriptor, ${address})`, buffer('atomic.cmpswap')],
  ];
}

/**
 * A capitalised word stands for one type throughout a signature; `intrinsics.ts` says which types it may be. A name in
 * several rows has had several forms, and its newest comes first.
 */
export const SIGNATURES: readonly (readonly [signature: string, names: string])[] = [
  ['Int (Int)', 'ctpop bswap bitreverse'],
  ['Int (Int, i1)', 'abs ctlz cttz'],
  ['Int (Int)', 'ctlz cttz'],
  ['Int (Int, Int)', 'smin smax umin umax sadd.sat uadd.sat ssub.sat usub.sat sshl.sat ushl.sat clmul expect'],
  ['Int (Int, Int, Int)', 'fshl fshr'],
  ['Int (Int, Int, i32)', names('smul umul sdiv udiv', 'fix fix.sat')],
  ['Int (Int, Int, double)', 'expect.with.probability'],
  ['Int2 (Int, Int)', 'scmp ucmp'],
  ['{ Int, Bool } (Int, Int)', names('sadd uadd ssub usub smul umul', 'with.overflow')],

  [
    'Float (Float)',
    `fabs sqrt floor ceil trunc rint nearbyint round roundeven canonicalize arithmetic.fence
     sin cos tan asin acos atan sinh cosh tanh exp exp2 exp10 log log2 log10`,
  ],
  ['Float (Float, Float)', 'minnum maxnum minimum maximum minimumnum maximumnum copysign pow atan2'],
  ['Float (Float, Float, Float)', 'fma fmuladd'],
  ['Float (Float, Int)', 'ldexp'],
  ['Float (Float, IntScalar)', 'ldexp powi'],
  ['Float (Float, Int)', 'powi'],
  ['Float2 (Float, metadata)', 'fptrunc.round'],
  ['{ Float, Int } (Float)', 'frexp'],
  ['{ Float, Float } (Float)', 'modf sincos sincospi'],
  ['Int (Float)', 'fptosi.sat fptoui.sat lround llround lrint llrint'],
  ['Bool (Float, i32)', 'is.fpclass'],
  ['Float (i16)', 'convert.from.fp16'],
  ['i16 (Float)', 'convert.to.fp16'],

  ['Element (IntVector)', names('vector.reduce', 'add mul and or xor smin smax umin umax')],
  ['Element (FloatVector)', names('vector.reduce', 'fmin fmax fminimum fmaximum')],
  ['Element (Element, FloatVector)', names('vector.reduce', 'fadd fmul')],
  ['Vector (Vector)', 'vector.reverse'],
  ['Vector2 (Vector, i64)', 'vector.extract'],
  ['Vector (Vector, Vector2, i64)', 'vector.insert'],
  ['Vector2 (Vector, Vector)', 'vector.interleave2'],
  ['{ Vector2, Vector2 } (Vector)', 'vector.deinterleave2'],
  ['Vector (Vector, Mask, Vector)', 'experimental.vector.compress'],

  ['void (Ptr, Ptr2, IntScalar, i1)', 'memcpy memcpy.inline memmove'],
  ['void (Ptr, Ptr2, IntScalar, i32, i1)', 'memcpy memmove'],
  ['void (Ptr, i8, IntScalar, i1)', 'memset memset.inline'],
  ['void (Ptr, i8, IntScalar, i32, i1)', 'memset'],
  ['Vector (Ptr, Mask, Vector)', 'masked.load masked.expandload'],
  ['Vector (Ptr, i32, Mask, Vector)', 'masked.load'],
  ['Vector (PtrVector, Mask, Vector)', 'masked.gather'],
  ['Vector (PtrVector, i32, Mask, Vector)', 'masked.gather'],
  ['void (Vector, Ptr, Mask)', 'masked.store masked.compressstore'],
  ['void (Vector, Ptr, i32, Mask)', 'masked.store'],
  ['void (Vector, PtrVector, Mask)', 'masked.scatter'],
  ['void (Vector, PtrVector, i32, Mask)', 'masked.scatter'],
  ['Ptrs (Ptrs, Int)', 'ptrmask'],
  ['Ptr (Ptr)', 'launder.invariant.group strip.invariant.group threadlocal.address'],
  ['IntScalar (Ptr, i1, i1, i1)', 'objectsize'],
  ['IntScalar (Ptr, i1, i1)', 'objectsize'],
  ['IntScalar (Ptr, i1)', 'objectsize'],

  ['void (i1)', 'assume'],
  ['i1 (Any)', 'is.constant'],
  ['Any (Any)', 'ssa.copy'],
  ['Int (metadata)', 'read_register'],
  ['Int (Int, Ptr, Ptr, i32)', 'annotation'],
  ['Ptr (Ptr, Ptr2, Ptr2, i32, Ptr2)', 'ptr.annotation'],
  ['Ptr (Ptr, Ptr2, Ptr2, i32)', 'ptr.annotation'],

  ['i32 ()', names('amdgcn.workitem.id amdgcn.workgroup.id', 'x y z')],
  ['void ()', amdgcn('s.barrier endpgm s.dcache.inv')],
  ['void (i32, i32)', amdgcn('s.sendmsg s.setreg')],
  ['i1 (Ptr)', amdgcn('is.private is.shared')],
  ['Ptrs2 (Ptrs)', amdgcn('addrspacecast.nonnull')],

  ['Float (Float)', amdgcn('rcp rsq sqrt sin cos log exp2 fract frexp.mant')],
  ['Float (Float, Float)', amdgcn('fdiv.fast fmul.legacy')],
  ['Float (Float, Float, Float)', amdgcn('fmed3 fma.legacy fmad.ftz div.fixup')],
  ['Float (Float, i32)', amdgcn('trig.preop')],
  ['{ Float, i1 } (Float, Float, i1)', amdgcn('div.scale')],
  ['i1 (Float, i32)', amdgcn('class')],
  ['Int (Float)', amdgcn('frexp.exp')],
  ['Int (Int)', amdgcn('sffbh')],
  ['Int (Int, i32, i32)', amdgcn('ubfe sbfe')],
  ['IntScalar (i32, i32)', amdgcn('mul.i24 mul.u24')],
  ['i32 (i32, i32)', amdgcn('mbcnt.lo mbcnt.hi mulhi.i24 mulhi.u24 ds.permute ds.bpermute ds.swizzle')],
  ['i32 (i32, i32, i32)', amdgcn('alignbyte perm lerp sad.u8 sad.u16 msad.u8')],
  ['i32 (i32, i32, i32, i1)', amdgcn('sdot4 udot4 sdot8 udot8')],

  ['Int (i1)', amdgcn('ballot')],
  ['i1 (IntScalar)', amdgcn('inverse.ballot loop')],
  ['IntScalar (Any, Any, i32)', amdgcn('icmp fcmp')],
  ['{ i1, IntScalar } (i1)', amdgcn('if')],
  ['{ i1, IntScalar } (IntScalar2)', amdgcn('else')],
  ['i1 (i1)', amdgcn('wqm.vote')],
  ['Int (Int)', amdgcn('s.wqm')],
  ['Any (Any)', amdgcn('readfirstlane wqm softwqm')],
  ['Any (Any, i32)', amdgcn(`readlane ${names('wave.reduce', 'add and or xor min max umin umax')}`)],
  ['Any (Any, i32, Any)', amdgcn('writelane')],
  ['Any (Any, i32, i32, i32, i1)', amdgcn('mov.dpp')],
  ['Any (Any, Any, i32, i32, i32, i1)', amdgcn('update.dpp')],
  ['Any (Any, Any, i32, i32, i1, i1)', amdgcn('permlane16 permlanex16')],

  ['Ptr2 (Ptr, i16, IntScalar, i32)', amdgcn('make.buffer.rsrc')],
  ['Any (Descriptor, i32, i32)', amdgcn('s.buffer.load')],
  ...bufferSignatures('raw', 'i32, i32, i32'),
  ...bufferSignatures('struct', 'i32, i32, i32, i32'),
];
