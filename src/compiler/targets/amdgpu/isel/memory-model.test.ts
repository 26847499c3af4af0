import { describe, expect, it } from 'vitest';
import { compileChecked, compileToGcn, laneKernel, laneLaunch } from '../../../../testing/amdgpu/compile.ts';
import { launchOf } from '../../../../testing/ir/behaviour.ts';
import { emulate } from '../../../../exec/wave/emulate.ts';

/** What `code` becomes, between two markers and with a load, a store and an LDS store in flight. */
function sequenceOf(code: string, request: object): string {
  const assembly = compileToGcn(
    `define i32 @f(<4 x i32> inreg %d, ptr addrspace(1) %g, ptr addrspace(3) %l, ptr addrspace(5) %s, i32 %x) {
      %early = load atomic i32, ptr addrspace(1) %g syncscope("singlethread") monotonic, align 4
      store atomic i32 %x, ptr addrspace(1) %g syncscope("singlethread") monotonic, align 4
      store volatile i32 %x, ptr addrspace(3) %l
      call void @llvm.amdgcn.s.sleep(i32 1)
      ${code}
      call void @llvm.amdgcn.s.sleep(i32 2)
      %sum = add i32 %early, ${code.startsWith('%r') ? '%r' : '%x'}
      ret i32 %sum
    }
    !0 = !{i32 1}`,
    request,
  );
  const lines = assembly.split('s_sleep')[1].split('\n');
  const words = lines.map((line) =>
    line.match(/[a-z]+cnt(?=\(0| null)|\b[gsd]lc\b|\w*inv\w*|load|store|read|write|atomic/g),
  );
  return words.flatMap((each) => each ?? []).join(' ');
}

const acquire = (pointer: string, scope: string) =>
  `%r = load atomic i32, ${pointer} syncscope("${scope}") acquire, align 4`;
const [GLOBAL, LOCAL, PRIVATE] = ['ptr addrspace(1) %g', 'ptr addrspace(3) %l', 'ptr addrspace(5) %s'];

// Each expectation is what llc 22 gives, on gfx900, gfx1030 and gfx1100.
describe('cache bits and waits', () => {
  it.each([
    [`%r = load volatile i32, ${GLOBAL}`, 'load glc vmcnt', 'load glc dlc vmcnt', 'load glc dlc vmcnt'],
    [`store volatile i32 %x, ${PRIVATE}`, 'store vmcnt', 'store vscnt', 'store dlc vscnt'],
    [`store volatile i32 %x, ${LOCAL}`, 'write', 'write', 'store'],
    [`%r = load i32, ${PRIVATE}, !nontemporal !0`, 'load glc slc', 'load slc', 'load slc dlc'],
    [`store i32 %x, ${GLOBAL}, !nontemporal !0`, 'store glc slc', 'store glc slc', 'store glc slc dlc'],
    [
      '%r = call i32 @llvm.amdgcn.raw.buffer.load.i32(<4 x i32> %d, i32 %x, i32 0, i32 -2147483648)',
      'load glc vmcnt',
      'load glc dlc vmcnt',
      'load glc dlc vmcnt',
    ],
    [
      acquire(GLOBAL, 'agent'),
      'load glc vmcnt buffer_wbinvl1_vol',
      'load glc dlc vmcnt buffer_gl1_inv buffer_gl0_inv',
      'load glc vmcnt buffer_gl1_inv buffer_gl0_inv',
    ],
    [acquire(LOCAL, 'agent'), 'read lgkmcnt', 'read vmcnt lgkmcnt buffer_gl0_inv', 'load vmcnt lgkmcnt buffer_gl0_inv'],
    [acquire(LOCAL, 'agent-one-as'), 'read', 'read', 'load'],
    [acquire(PRIVATE, 'agent'), 'load', 'load', 'load'],
    ['fence syncscope("workgroup") release', 'lgkmcnt', 'vmcnt lgkmcnt vscnt', 'vmcnt lgkmcnt vscnt'],
  ])('%s', (code, ...expected) => {
    expect(['gfx900', 'gfx1030', 'gfx1100'].map((target) => sequenceOf(code, { target }))).toEqual(expected);
  });

  it.each(['amdgcn-amd-amdpal', 'amdgcn-mesa-mesa3d'])('an acquire under %s drops every line', (triple) => {
    expect(sequenceOf(acquire(GLOBAL, 'agent'), { triple })).toBe('load glc vmcnt buffer_wbinvl1');
  });

  it('within one compute unit, a workgroup waits but keeps its cache', () => {
    const request = { target: 'gfx1030', features: '+cumode' };
    expect(sequenceOf('fence syncscope("workgroup") acq_rel', request)).toBe('vmcnt lgkmcnt vscnt');
    expect(sequenceOf(acquire(GLOBAL, 'workgroup'), request)).toBe('load');
  });

  it('precise-memory waits for every access', () => {
    expect(sequenceOf(`store i32 %x, ${GLOBAL}`, { features: '+precise-memory' })).toBe('store vmcnt');
  });

  it('keeps a load that follows an acquire out of the scalar cache', () => {
    const assembly = compileToGcn(`define amdgpu_kernel void @k(${GLOBAL}, ${LOCAL}) {
      ${acquire(LOCAL, 'workgroup')}
      %data = load i32, ${GLOBAL}
      store i32 %data, ${LOCAL}
      ret void
    }`);
    expect(assembly).toContain('global_load_dword');
  });
});

describe('offsets', () => {
  const loadAfter = (geps: string, space = 'ptr') =>
    compileToGcn(`define i32 @f(${space} %p, i64 %i, i32 %j) #0 {
      ${geps}
      %r = load volatile i32, ${space} %q
      ret i32 %r
    }
    attributes #0 = { "amdgpu-32bit-address-high-bits"="0xffff8000" }`);

  it.each([
    ['%q = getelementptr inbounds i8, ptr %p, i64 12', true],
    ['%q = getelementptr inbounds [4 x i32], ptr %p, i64 %i, i64 3', true],
    ['%w = zext i32 %j to i64\n%k = add i64 %w, 3\n%q = getelementptr inbounds i32, ptr %p, i64 %k', true],
    ['%q = getelementptr i8, ptr %p, i64 12', false],
    ['%k = add nsw i64 %i, 3\n%q = getelementptr inbounds i32, ptr %p, i64 %k', false],
    ['%q = getelementptr inbounds [3 x i32], ptr %p, i64 1, i64 %i', false],
    ['%m = getelementptr inbounds i8, ptr %p, i64 12\n%q = getelementptr inbounds i8, ptr %m, i64 %i', false],
  ])('of a flat address after %j fold: %s', (geps, folds) => {
    expect(/flat_load.*offset:12/.test(loadAfter(geps))).toBe(folds);
  });

  it('of a 32-bit constant pointer wrap, under the high bits that the function states', () => {
    const assembly = loadAfter('%q = getelementptr i8, ptr addrspace(6) %p, i32 12', 'ptr addrspace(6)');
    expect(assembly).toContain('0xffff8000');
    expect(assembly).not.toContain('offset:12');
  });

  it('that lead back into LDS from below work, and the emulator refuses them when folded', () => {
    const kernel = `@tile = addrspace(3) global [16 x i32] poison
      ${laneKernel(`%mine = getelementptr i32, ptr addrspace(3) @tile, i32 %lane
      store volatile i32 %x, ptr addrspace(3) %mine
      %back = sub i32 %lane, 3
      %hidden = freeze i32 %back
      %below = getelementptr i32, ptr addrspacecast (ptr addrspace(3) @tile to ptr), i32 %hidden
      %p = getelementptr i8, ptr %below, i64 12
      %r = load volatile i32, ptr %p`)}`;
    const assembly = compileChecked(kernel, { optLevel: 0 }, laneLaunch());
    const folded = assembly
      .replace(/(v_add_co_u32.*), 12,/, '$1, 0,')
      .replace(/(flat_load_dword \S+ \S+)/, '$1 offset:12');
    expect(() => emulate(folded, launchOf(laneLaunch()))).toThrow(/register alone selects/);
  });
});
