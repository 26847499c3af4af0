import { expect, test } from 'vitest';
import { compileChecked, laneKernel, laneLaunch } from '../../../../testing/amdgpu/compile.ts';
import { transformChecked } from '../../../../testing/ir/behaviour.ts';
import { transform } from '../../../../testing/ir/text.ts';

const TARGET = { cpu: 'gfx900', triple: 'amdgcn-amd-amdhsa' };
const FILLED_ARRAY = `%array = alloca [80 x i32], addrspace(5)
  call void @llvm.memset.p5.i32(ptr addrspace(5) align 4 %array, i8 90, i32 320, i1 false)
  call void @llvm.memcpy.p5.p1.i32(ptr addrspace(5) align 4 %array, ptr addrspace(1) align 4 %source, i32 39, i1 false)`;

// Each case is run three ways: as it is, after its pass, and compiled.
test.each([
  [
    'amdgpu-expand-integer',
    /[su](div|rem) /,
    '%d = or i32 %y, 1  %q = udiv i32 %x, %d  %m = srem i32 %x, -7  %r = add i32 %q, %m',
  ],
  [
    'amdgpu-expand-float',
    /= frem|float %s to i64/,
    '%a = sitofp i32 %x to float  %m = frem float %a, 3.5  %s = fmul float %m, %a  %w = fptosi float %s to i64  %r = trunc i64 %w to i32',
  ],
  [
    'amdgpu-expand-float',
    /= frem|call .*powi/,
    `%a = sitofp i32 %x to float  %v = insertelement <2 x float> poison, float %a, i32 0
     %m = frem <2 x float> %v, splat (float 3.5)  %e = extractelement <2 x float> %m, i32 0
     %odd = trunc i32 %y to i1  %k = select i1 %odd, i32 2, i32 poison
     %p = call float @llvm.powi.f32.i32(float 3.0, i32 %k)
     %s = select i1 %odd, float %p, float %e  %r = fptosi float %s to i32`,
  ],
  [
    'amdgpu-expand-memory',
    /call void @llvm.mem/,
    `${FILLED_ARRAY}
     %length = and i32 %x, 31  %shift = and i32 %y, 7
     %to = getelementptr i8, ptr addrspace(5) %array, i32 %shift
     %from = getelementptr i8, ptr addrspace(5) %array, i32 4
     call void @llvm.memmove.p5.p5.i32(ptr addrspace(5) %to, ptr addrspace(5) %from, i32 %length, i1 false)
     %at = getelementptr i32, ptr addrspace(5) %array, i32 %lane
     %r = load i32, ptr addrspace(5) %at`,
  ],
  [
    'amdgpu-expand-memory',
    /call .* @llvm.masked/,
    `%bits = trunc i32 %x to i4  %mask = bitcast i4 %bits to <4 x i1>
     %plain = call <4 x i32> @llvm.masked.load.v4i32.p1(ptr addrspace(1) %source, i32 4, <4 x i1> %mask, <4 x i32> splat (i32 9))
     %packed = call <4 x i32> @llvm.masked.expandload.v4i32(ptr addrspace(1) align 4 %further, <4 x i1> %mask, <4 x i32> %plain)
     %places = getelementptr i32, ptr addrspace(1) %source, <4 x i32> <i32 7, i32 0, i32 30, i32 2>
     %mixed = call <4 x i32> @llvm.masked.gather.v4i32.v4p1(<4 x ptr addrspace(1)> align 4 %places, <4 x i1> <i1 1, i1 0, i1 0, i1 1>, <4 x i32> %packed)
     %three = shufflevector <4 x i32> %plain, <4 x i32> %mixed, <3 x i32> <i32 0, i32 5, i32 7>
     %few = trunc i32 %y to i3  %some = bitcast i3 %few to <3 x i1>
     %rows = getelementptr i32, ptr addrspace(1) %slot, <3 x i32> <i32 16, i32 32, i32 48>
     call void @llvm.masked.scatter.v3i32.v3p1(<3 x i32> %three, <3 x ptr addrspace(1)> align 4 %rows, <3 x i1> %some)
     %array = alloca <4 x i32>, addrspace(5)
     store <4 x i32> zeroinitializer, ptr addrspace(5) %array
     call void @llvm.masked.store.v4i32.p5(<4 x i32> %mixed, ptr addrspace(5) align 4 %array, <4 x i1> %mask)
     call void @llvm.masked.compressstore.v3i32(<3 x i32> %three, ptr addrspace(5) align 4 %array, <3 x i1> %some)
     %all = load <4 x i32>, ptr addrspace(5) %array
     %weighed = mul <4 x i32> %all, <i32 1, i32 3, i32 5, i32 7>
     %r = call i32 @llvm.vector.reduce.add.v4i32(<4 x i32> %weighed)`,
  ],
  [
    'atomic-expand',
    /atomicrmw \w+ ptr/,
    `%counters = getelementptr i32, ptr addrspace(1) %out, i32 32
     %which = and i32 %x, 7  %byte = trunc i32 %y to i8
     %p = getelementptr i8, ptr addrspace(1) %counters, i32 %which
     %ignored = atomicrmw add ptr addrspace(1) %p, i8 %byte seq_cst
     %r = atomicrmw nand ptr addrspace(1) %slot, i32 %x syncscope("agent") acquire`,
  ],
  [
    'amdgpu-promote-alloca',
    /addrspace\(5\)/,
    `%array = alloca [2 x [2 x i32]], addrspace(5)
     store <4 x i32> <i32 3, i32 0, i32 1, i32 2>, ptr addrspace(5) %array, align 4
     %row = and i32 %x, 1  %column = lshr i32 %y, 31
     %p = getelementptr [2 x i32], ptr addrspace(5) %array, i32 %row, i32 %column
     %index = load i32, ptr addrspace(5) %p
     %q = getelementptr i32, ptr addrspace(5) %array, i32 %index
     store i32 %y, ptr addrspace(5) %q
     %wide = load i64, ptr addrspace(5) %array, align 4
     %middle = lshr i64 %wide, 16
     %r = trunc i64 %middle to i32`,
  ],
  [
    'amdgpu-codegenprepare',
    /getelementptr \(/,
    '%r = ptrtoint ptr addrspace(3) getelementptr (i32, ptr addrspace(3) null, i32 5) to i32',
  ],
])('%s keeps the results', (pass, removed, body) => {
  const source = laneKernel(body);
  expect(source).toMatch(removed);
  expect(transformChecked(source, pass, laneLaunch(), TARGET).text).not.toMatch(removed);
  compileChecked(source, {}, laneLaunch());
});

test.each([
  ['gfx600', 'add', 'i32'],
  ['gfx900', 'min', 'i64'],
  ['gfx1030', 'max', 'i32'],
  ['gfx1100', 'umin', 'i32'],
  ['gfx900', 'umax', 'i32'],
  ['gfx1030', 'and', 'i64'],
  ['gfx600', 'or', 'i32'],
  ['gfx1100', 'xor', 'i64'],
])('%s reduces only the active lanes with %s on %s', (target, operation, type) => {
  const body = `%both = load ${type}, ptr addrspace(1) %source, align 4
    %few = icmp ult i32 %y, 1000000000
    br i1 %few, label %some, label %join
  some:
    %total = call ${type} @llvm.amdgcn.wave.reduce.${operation}.${type}(${type} %both, i32 0)
    store ${type} %total, ptr addrspace(1) %totals
    br label %join
  join:
    %r = add i32 %x, %n`;
  compileChecked(
    laneKernel(`%totals = getelementptr i32, ptr addrspace(1) %out, i32 32\n${body}`),
    { target },
    laneLaunch(),
  );
});

test('an array that stays in memory gets a remark that says why', () => {
  const { remarks } = transform(laneKernel(`${FILLED_ARRAY}\n%r = add i32 %x, %y`), 'amdgpu-promote-alloca', TARGET);
  expect(remarks).toMatchObject([{ kind: 'missed', message: expect.stringContaining('too many registers') }]);
});
