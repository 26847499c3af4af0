import { expect, test } from 'vitest';
import { numberToFloat, type FloatFormat } from '../../compiler/support/float.ts';
import { Random } from '../../compiler/support/random.ts';
import { compileChecked, compileToGcn } from '../../testing/amdgpu/compile.ts';
import { launchOf, runIr } from '../../testing/ir/behaviour.ts';
import type { Launch } from '../launch/launch.ts';
import { emulate } from '../wave/emulate.ts';

interface Case {
  readonly target: string;
  readonly intrinsic: string;
  readonly lanes: 32 | 64;
  readonly format: FloatFormat;
  readonly rows: number;
  readonly depth: number;
  /** How many elements of a factor a lane has. */
  readonly held: number;
  /** From a lane and an element's position to its place in the matrix, as AMD's guides put it. */
  readonly k: (lane: number, at: number) => number;
  readonly row: (lane: number, at: number) => number;
}

const mfma16 = {
  lanes: 64,
  rows: 16,
  depth: 16,
  held: 4,
  k: (lane: number, at: number) => 4 * (lane >> 4) + at,
} as const;
const mfma32 = {
  lanes: 64,
  rows: 32,
  depth: 8,
  held: 4,
  k: (lane: number, at: number) => 4 * (lane >> 5) + at,
} as const;
const wmma = { lanes: 32, rows: 16, depth: 16 } as const;

// prettier-ignore
const CASES: Case[] = [
  { ...mfma16, target: 'gfx90a', intrinsic: 'mfma.f32.16x16x16f16', format: 'half', row: mfma16.k },
  { ...mfma16, target: 'gfx942', intrinsic: 'mfma.f32.16x16x16bf16.1k', format: 'bfloat', row: mfma16.k },
  { ...mfma32, target: 'gfx942', intrinsic: 'mfma.f32.32x32x8f16', format: 'half', row: (lane, at) => 8 * (at >> 2) + 4 * (lane >> 5) + (at % 4) },
  { ...wmma, target: 'gfx1100', intrinsic: 'wmma.f32.16x16x16.f16', format: 'half', held: 16, k: (_, at) => at, row: (lane, at) => 2 * at + (lane >> 4) },
  { ...wmma, target: 'gfx1201', intrinsic: 'wmma.f32.16x16x16.bf16', format: 'bfloat', held: 8, k: (lane, at) => 8 * (at >> 2) + 4 * (lane >> 4) + (at % 4), row: (lane, at) => 8 * (lane >> 4) + at },
];

/** Adds `a * b` to the third buffer `trips` times, in each of `tiles` accumulators. */
function kernelFor({ intrinsic, format, rows, held, lanes }: Case, tiles = 1): string {
  const [factor, sum] = [`<${held} x ${format === 'half' ? 'half' : 'i16'}>`, `<${(rows * rows) / lanes} x float>`];
  const fields = intrinsic.startsWith('mfma') ? ', i32 0, i32 0, i32 0' : '';
  const each = (line: (tile: number) => string) => Array.from({ length: tiles }, (_, tile) => line(tile)).join('\n');
  return `define amdgpu_kernel void @k(ptr addrspace(1) %as, ptr addrspace(1) %bs, ptr addrspace(1) %cs, i32 %trips) "amdgpu-flat-work-group-size"="1,64" {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %pa = getelementptr ${factor}, ptr addrspace(1) %as, i32 %lane  %a = load ${factor}, ptr addrspace(1) %pa, align 4
  %pb = getelementptr ${factor}, ptr addrspace(1) %bs, i32 %lane  %b = load ${factor}, ptr addrspace(1) %pb, align 4
  ${each((t) => `%p${t} = getelementptr [${lanes} x ${sum}], ptr addrspace(1) %cs, i32 ${t}, i32 %lane  %c${t} = load ${sum}, ptr addrspace(1) %p${t}, align 4`)}
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  ${each((t) => `%s${t} = phi ${sum} [ %c${t}, %entry ], [ %d${t}, %loop ]`)}
  ${each((t) => `%d${t} = call ${sum} @llvm.amdgcn.${intrinsic}(${factor} %a, ${factor} %b, ${sum} %s${t}${fields})`)}
  %next = add i32 %i, 1  %again = icmp ult i32 %next, %trips
  br i1 %again, label %loop, label %exit
exit:
  ${each((t) => `store ${sum} %d${t}, ptr addrspace(1) %p${t}, align 4`)}
  ret void
}`;
}

function problemFor({ lanes, format, rows, depth, held, k, row }: Case, tiles = 1) {
  const random = new Random(rows);
  const matrix = (width: number) =>
    Array.from({ length: rows }, () => Array.from({ length: width }, () => random.between(-8, 8)));
  const [a, b, c] = [matrix(depth), matrix(depth), matrix(rows)];
  const spread = (count: number, element: (lane: number, at: number) => number) =>
    Array.from({ length: lanes * count }, (_, index) => element(Math.floor(index / count), index % count));
  const factor = (lines: number[][]) =>
    spread(held, (lane, at) => Number(numberToFloat(format, lines[lane % rows][k(lane, at)])));
  const sums = (trips: number) =>
    spread((rows * rows) / lanes, (lane, at) => {
      const [i, j] = [row(lane, at), lane % rows];
      return a[i].reduce((sum, element, index) => sum + trips * element * b[j][index], c[i][j]);
    });
  const launch: Partial<Launch> = {
    workgroupSize: [lanes, 1, 1],
    waveSize: lanes,
    args: [
      { type: 'u16', buffer: factor(a) },
      { type: 'u16', buffer: factor(b) },
      { type: 'f32', buffer: Array.from({ length: tiles }, () => sums(0)).flat() },
      { type: 'u32', value: 2 },
    ],
  };
  return { launch, expected: sums(2) };
}

test.each(CASES)('$intrinsic multiplies matrices, in the interpreter and on $target', (each) => {
  const { launch, expected } = problemFor(each);
  expect(runIr(kernelFor(each), launch)[2]).toEqual(expected);
  compileChecked(kernelFor(each), { target: each.target }, launch);
});

test('accumulators that the VGPRs cannot hold go to AGPRs, and not to memory', () => {
  const assembly = compileChecked(kernelFor(CASES[2], 18), { target: 'gfx942' }, problemFor(CASES[2], 18).launch);
  expect(assembly).toMatch(/v_mfma_f32_32x32x8_f16 a\[/);
  expect(assembly).toContain('ScratchSize: 0');
});

test('the emulator notices a result that is read too soon', () => {
  const hasty = compileToGcn(kernelFor(CASES[0]), { target: 'gfx90a' }).replace(/^\ts_nop .*\n/gm, '');
  expect(() => emulate(hasty, launchOf(problemFor(CASES[0]).launch))).toThrow(/is still writing v\d+/);
});

test('a product needs the whole wave, and on RDNA 3 the same factors in both halves', () => {
  const { launch } = problemFor(CASES[3]);
  expect(() => runIr(kernelFor(CASES[3]), { ...launch, workgroupSize: [16, 1, 1] })).toThrow('all 32 lanes');
  const skewed = problemFor({ ...CASES[3], k: (lane, at) => at ^ (lane >> 4) }).launch;
  expect(() => runIr(kernelFor(CASES[3]), skewed)).toThrow('lane 16 differs from lane 0');
});
