// The vocabulary that the parser and the printer share.

import { FAST_MATH, Flag, INBOUNDS, type Opcode } from '../ir/opcodes.ts';

function words(list: string): string[] {
  return list.trim().split(/\s+/);
}

export const LINKAGES: readonly string[] = words(`
  private internal available_externally linkonce weak common appending extern_weak linkonce_odr weak_odr external
`);

export const TOP_LEVEL_KEYWORDS: ReadonlySet<string> = new Set(
  words('define declare attributes target source_filename module deplibs uselistorder uselistorder_bb'),
);

/** Keyword attributes, in the order that LLVM prints them. */
export const ATTRIBUTE_RANKS: ReadonlyMap<string, number> = new Map(
  words(`
    allocalign allocptr alwaysinline argmemonly builtin cold convergent coro_only_destroy_when_complete coro_elide_safe
    dead_on_return dead_on_unwind disable_sanitizer_instrumentation fn_ret_thunk_extern hot hybrid_patchable immarg
    inreg inaccessiblememonly inaccessiblemem_or_argmemonly inlinehint jumptable minsize mustprogress naked nest noalias
    nobuiltin nocallback nocapture nocf_check nocreateundeforpoison nodivergencesource noduplicate noext nofree
    noimplicitfloat noinline nomerge nooutline noprofile norecurse noredzone noreturn nosanitize_bounds
    nosanitize_coverage nosync noundef nounwind nonlazybind nonnull null_pointer_is_valid optforfuzzing optdebug optsize
    optnone presplitcoroutine readnone readonly returned returns_twice signext safestack sanitize_address
    sanitize_alloc_token sanitize_hwaddress sanitize_memtag sanitize_memory sanitize_numerical_stability
    sanitize_realtime sanitize_realtime_blocking sanitize_thread sanitize_type shadowcallstack skipprofile speculatable
    speculative_load_hardening ssp sspreq sspstrong strictfp swiftasync swifterror swiftself willreturn writable
    writeonly zeroext byref byval elementtype inalloca preallocated sret align allockind allocsize captures
    dereferenceable dereferenceable_or_null memory nofpclass alignstack uwtable vscale_range range initializes
  `).map((name, rank) => [name, rank]),
);

/** Attributes whose parentheses start with a type. */
export const TYPED_ATTRIBUTES: ReadonlySet<string> = new Set(
  words('byref byval elementtype inalloca preallocated sret range'),
);

/** Conventions are kept as written, so their shape is enough to know them: `fastcc`, `amdgpu_kernel`, `cc10`. */
export const CALLING_CONVENTION = /cc\d*$|^(?:amdgpu|ptx|spir|aarch64|riscv|intel)_|^hhvm_c$/;

/** Attachments that LLVM has fixed numbers for. It prints them in this order, before any others. */
export const ATTACHMENT_RANKS: ReadonlyMap<string, number> = new Map(
  words(`
    dbg tbaa prof fpmath range tbaa.struct invariant.load alias.scope noalias nontemporal llvm.mem.parallel_loop_access
    nonnull dereferenceable dereferenceable_or_null make.implicit unpredictable invariant.group align llvm.loop type
    section_prefix absolute_symbol associated callees irr_loop llvm.access.group callback llvm.preserve.access.index
    vcall_visibility noundef annotation nosanitize func_sanitize exclude memprof callsite kcfi_type pcsections
    DIAssignID coro.outside.frame mmra noalias.addrspace callee_type
  `).map((name, rank) => [name, rank]),
);

/** The words that may follow an opcode, in printed order. A word that stands for several flags precedes them. */
export const FLAG_WORDS: ReadonlyMap<string, number> = new Map([
  ['fast', FAST_MATH],
  ['inbounds', INBOUNDS],
  ...(
    words(`
    reassoc nnan ninf nsz arcp contract afn nusw nuw nsw exact disjoint nneg samesign inalloca swifterror weak volatile
  `) as (keyof typeof Flag)[]
  ).map((word): [string, number] => [word, Flag[word]]),
]);

const NO_WRAP = Flag.nuw | Flag.nsw;

/** Which of those words each opcode takes. */
// prettier-ignore
export const ALLOWED_FLAGS: Readonly<Partial<Record<Opcode, number>>> = {
  add: NO_WRAP, sub: NO_WRAP, mul: NO_WRAP, shl: NO_WRAP, trunc: NO_WRAP,
  udiv: Flag.exact, sdiv: Flag.exact, lshr: Flag.exact, ashr: Flag.exact,
  or: Flag.disjoint, zext: Flag.nneg, uitofp: Flag.nneg, icmp: Flag.samesign,
  fneg: FAST_MATH, fadd: FAST_MATH, fsub: FAST_MATH, fmul: FAST_MATH, fdiv: FAST_MATH, frem: FAST_MATH,
  fcmp: FAST_MATH, fptrunc: FAST_MATH, fpext: FAST_MATH, phi: FAST_MATH, select: FAST_MATH, call: FAST_MATH,
  getelementptr: INBOUNDS | Flag.nuw,
  alloca: Flag.inalloca | Flag.swifterror,
  load: Flag.volatile, store: Flag.volatile, atomicrmw: Flag.volatile, cmpxchg: Flag.weak | Flag.volatile,
};

/** Those of `flags` that LLVM 14 and earlier cannot read on this opcode. */
export function modernFlags(opcode: Opcode, flags: number): number {
  if (opcode === 'getelementptr') return flags & (flags & Flag.inbounds ? Flag.nuw : Flag.nuw | Flag.nusw);
  if (opcode === 'trunc' || opcode === 'fptrunc' || opcode === 'fpext') return flags;
  return flags & (Flag.disjoint | Flag.nneg | Flag.samesign);
}
