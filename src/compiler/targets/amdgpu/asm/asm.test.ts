import { expect, test } from 'vitest';
import { compileToGcn } from '../../../../testing/amdgpu/compile.ts';
import { nextOccupancy, occupancyOf } from '../isa/occupancy.ts';
import { createSubtarget } from '../isa/subtarget.ts';

const compact = (assembly: string) => assembly.replace(/\s+/g, ' ');

test('data is padded as its type is, and points at other globals', () => {
  const assembly = compileToGcn(`
    @words = addrspace(1) global [4 x i32] zeroinitializer
    @"a record" = internal addrspace(4) constant { i8, i32, ptr addrspace(1), i16 }
      { i8 -1, i32 7, ptr addrspace(1) getelementptr (i32, ptr addrspace(1) @words, i64 2), i16 3 }`);
  expect(compact(assembly)).toContain('.section .bss,"aw",@nobits .globl words .p2align 2, 0x0 words: .zero 16');
  expect(compact(assembly)).toContain('"a record": .byte 255 .zero 3 .long 7 .quad words+8 .short 3 .zero 6');
});

test('an initializer that no loader could fill is refused', () => {
  const source = '@lds = addrspace(3) global i32 undef\n@p = addrspace(1) global ptr addrspace(3) @lds';
  expect(() => compileToGcn(source)).toThrow('the initializer of @p');
});

test('an argument named like a YAML boolean stays a string', () => {
  expect(compileToGcn('define amdgpu_kernel void @k(i32 %n) { ret void }')).toContain('.name: !str "n"');
});

test('each platform gets its own metadata', () => {
  const notes = ['amdgcn-amd-amdhsa', 'amdgcn-amd-amdpal', 'amdgcn--'].map(
    (triple) =>
      /^\t\.amdgpu_\w*metadata/m.exec(compileToGcn('define amdgpu_kernel void @k() { ret void }', { triple }))?.[0],
  );
  expect(notes).toEqual(['\t.amdgpu_metadata', '\t.amdgpu_pal_metadata', undefined]);
});

test.each([
  ['gfx900', { vgprs: 24 }, 10, 'hardware'],
  ['gfx900', { vgprs: 25 }, 9, 'VGPRs'],
  ['gfx900', { sgprs: 90 }, 8, 'SGPRs'],
  ['gfx900', { ldsBytes: 32768 }, 2, 'LDS'],
  ['gfx900', { workgroupSize: 128, isSizeFixed: true }, 8, 'workgroup size'],
  ['gfx1030', { vgprs: 65 }, 12, 'VGPRs'],
  ['gfx1100', { vgprs: 96, sgprs: 106 }, 16, 'hardware'],
])('occupancy on %s with %o', (cpu, needs, waves, limitedBy) => {
  const demand = { sgprs: 8, vgprs: 4, ldsBytes: 0, workgroupSize: 256, ...needs };
  expect(occupancyOf(demand, createSubtarget({ cpu }))).toMatchObject({ waves, limitedBy });
});

test('the next occupancy step says how many registers to give up', () => {
  const demand = { sgprs: 8, vgprs: 67, ldsBytes: 0, workgroupSize: 64 };
  expect(nextOccupancy(demand, createSubtarget({ cpu: 'gfx900' }))).toEqual({ fewerRegisters: 3, waves: 4 });
});
