/** The interpreter, the optimiser, the backend and the emulator must give one answer. */
import { describe, expect, test } from 'vitest';
import { completeLaunch } from '../engine/run/launches.ts';
import { compileToGcn } from '../testing/amdgpu/compile.ts';
import { launchOf, runIr } from '../testing/ir/behaviour.ts';
import { parseFunction, parseIr, transform } from '../testing/ir/text.ts';
import type { Launch } from './launch/launch.ts';
import { resultElements } from './launch/results.ts';
import { interpret } from './simt/interpret.ts';
import { seededLaunch } from './simt/seeded-launch.ts';
import { emulate } from './wave/emulate.ts';

/** The body has `%id`, and leaves its lane's result in `%r`. */
function kernel(body: string, rest = '', attributes = ''): string {
  return `target triple = "amdgcn-amd-amdhsa"
define amdgpu_kernel void @k(ptr addrspace(1) %out) ${attributes} {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  ${body}
  %slot = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %r, ptr addrspace(1) %slot
  ret void
}
${rest}`;
}

const FOUR_LANES: Partial<Launch> = { workgroupSize: [4, 1, 1], args: [{ type: 'i32', buffer: [5, 6, 7, 8] }] };

/** Runs it as it is, optimised, and compiled. */
function everyWay(text: string, more: Partial<Launch> = {}): (() => unknown)[] {
  const launch = () => completeLaunch(parseIr(text), { launch: launchOf({ ...FOUR_LANES, ...more }), waveSize: 64 });
  const optimised = transform(text, 'default<O2>').module;
  return [
    () => interpret(parseIr(text), launch()),
    () => interpret(optimised, launch()),
    ...['gfx900', 'gfx1100'].map((target) => () => emulate(compileToGcn(text, { target, waveSize: 64 }), launch())),
  ].map((run) => () => resultElements(run())[0]);
}

function expectAll(text: string, expected: number[], more?: Partial<Launch>): void {
  for (const run of everyWay(text, more)) expect(run()).toEqual(expected);
}

describe('dynamic LDS', () => {
  const text = kernel(
    `store volatile i8 9, ptr addrspace(3) @fixed
    %p = getelementptr i32, ptr addrspace(3) @open, i32 %id
    store volatile i32 %id, ptr addrspace(3) %p
    %r = load volatile i32, ptr addrspace(3) %p`,
    '@fixed = internal addrspace(3) global i8 poison\n@open = external addrspace(3) global [0 x i32]',
  );

  test('takes what is left, or what the launch gives', () => {
    expectAll(text, [0, 1, 2, 3]);
    expectAll(text, [0, 1, 2, 3], { dynamicLdsBytes: 16 });
    expect(seededLaunch(parseFunction(text)).dynamicLdsBytes).toBe(65536 - 16);
  });

  test('ends where the launch says', () => {
    for (const run of everyWay(text, { dynamicLdsBytes: 12 })) expect(run).toThrow('out of bounds');
  });
});

describe.each([
  [
    '!reqd_work_group_size !{i32 2, i32 2, i32 1}',
    'requires workgroups of 2×2×1, but the launch gives 4×1×1',
    [2, 2, 1],
  ],
  ['"amdgpu-flat-work-group-size"="1,2"', 'allows workgroups of 1 to 2 lanes, not 4', [2, 1, 1]],
  ['"amdgpu-flat-work-group-size"="128,128"', 'allows workgroups of 128 lanes, not 4', [128, 1, 1]],
  ['"amdgpu-max-num-workgroups"="1,1,1"', 'allows at most 1 workgroups along y, not 2', [64, 1, 1]],
])('a kernel with %s', (attributes, problem, size) => {
  const text = kernel('%r = add i32 %id, 0', '', attributes);
  test('refuses another launch', () =>
    expect(() => runIr(text, { ...FOUR_LANES, workgroups: [1, 2, 1] })).toThrow(problem));
  test('gets a launch that fits', () => expect(seededLaunch(parseFunction(text)).workgroupSize).toEqual(size));
});

describe.each([
  ['alone in the last word of LDS', 'addrspace(3)', 'i16', 0],
  ['beside a half that was never written', 'addrspace(3)', '[2 x i16]', 1],
  ['at the end of a variable', 'addrspace(1)', '[3 x i16]', 2],
])('a 16-bit atomic %s', (_, space, type, index) => {
  test.each([
    ['add', [5, 8, 11, 14]],
    ['or', [5, 7, 7, 7]],
    ['xchg', [5, 3, 3, 3]],
    ['umin', [5, 3, 3, 3]],
  ])('%s', (operation, expected) => {
    const text = kernel(
      `%p = getelementptr i16, ptr ${space} @h, i32 ${index}
      store volatile i16 5, ptr ${space} %p
      %old = atomicrmw ${operation} ptr ${space} %p, i16 3 seq_cst
      %r = zext i16 %old to i32`,
      `@h = internal ${space} global ${type} undef, align 4`,
    );
    expectAll(text, expected);
    expect(runIr(transform(text, 'atomic-expand').text, FOUR_LANES)[0]).toEqual(expected);
  });
});

test('a load may be widened to the word that it lies in, and a store may not', () => {
  const table = '@t = internal addrspace(1) global i16 7, align 4';
  const load = kernel('%w = load i32, ptr addrspace(1) @t, align 4\n%r = and i32 %w, 65535', table);
  expect(runIr(load, FOUR_LANES)[0]).toEqual([7, 7, 7, 7]);
  expect(runIr(kernel('%r = load i32, ptr addrspace(1) @t, align 4', table), FOUR_LANES)[0][0]).toBe('undef');
  const store = kernel('store i32 0, ptr addrspace(1) @t, align 4\n%r = add i32 0, 0', table);
  expect(() => runIr(store, FOUR_LANES)).toThrow('out of bounds');
});

describe('a buffer fat pointer', () => {
  const run = (body: string, passes = 'verify') =>
    runIr(
      transform(
        kernel(`%b = call ptr addrspace(7) @llvm.amdgcn.make.buffer.rsrc.p7.p1(ptr addrspace(1) %out, i16 0, i64 8, i32 159744)
      %p = getelementptr i32, ptr addrspace(7) %b, i32 %id
      ${body}`),
        passes,
      ).text,
      FOUR_LANES,
    )[0];

  test('reads zero past its range, word by word', () => {
    expect(run('%r = load i32, ptr addrspace(7) %p')).toEqual([5, 6, 0, 0]);
    expect(run('%w = load i64, ptr addrspace(7) %p, align 4\n%h = lshr i64 %w, 32\n%r = trunc i64 %h to i32')).toEqual([
      6, 0, 0, 0,
    ]);
  });

  test('does not give back what it dropped, even when optimised', () => {
    expect(run('store i32 1, ptr addrspace(7) %p\n%r = load i32, ptr addrspace(7) %p', 'default<O2>')).toEqual([
      1, 1, 0, 0,
    ]);
  });

  test('drops stores and atomics past its range', () => {
    const readBack = '%q = getelementptr i32, ptr addrspace(1) %out, i32 %id\n%r = load i32, ptr addrspace(1) %q';
    expect(run(`store <2 x i32> <i32 1, i32 2>, ptr addrspace(7) %p, align 4\n${readBack}`)).toEqual([1, 1, 7, 8]);
    expect(run(`%old = atomicrmw add ptr addrspace(7) %p, i32 10 monotonic\n${readBack}`)).toEqual([15, 16, 7, 8]);
  });
});

test('constructors run first, in order of priority', () => {
  const step = (name: string, opcode: string) => `define internal void @${name}() {
    %old = load i32, ptr addrspace(1) @z
    %new = ${opcode} i32 %old, 3
    store i32 %new, ptr addrspace(1) @z
    ret void
  }`;
  const entry = (priority: number, name: string) => `{ i32, ptr, ptr } { i32 ${priority}, ptr @${name}, ptr null }`;
  const rest = `@z = internal addrspace(1) global i32 1
    @llvm.global_ctors = appending addrspace(1) global [2 x { i32, ptr, ptr }] [${entry(200, 'late')}, ${entry(101, 'early')}]
    ${step('late', 'mul')}\n${step('early', 'add')}`;
  expectAll(kernel('%r = load i32, ptr addrspace(1) @z', rest), [12, 12, 12, 12]);
});

test('a variable that is only declared holds nothing that can be read until it is stored to', () => {
  const [declared, load] = ['@c = external addrspace(1) global i32', '%r = load i32, ptr addrspace(1) @c'];
  for (const run of everyWay(kernel(load, declared))) expect(run).toThrow('not defined');
  expect(runIr(kernel(`store i32 3, ptr addrspace(1) @c\n${load}`, declared), FOUR_LANES)[0]).toEqual([3, 3, 3, 3]);
});

describe.each(['verify', 'sroa', 'gvn', 'dse', 'instcombine', 'scalarizer<load-store>', 'default<O2>'])(
  "DXC's vectors after %s",
  (passes) => {
    const run = (body: string) => {
      const text = `target datalayout = "e-m:e-p:32:32-i1:32-i8:32-i16:32-i32:32-i64:64-f16:32-f32:32-f64:64-n8:16:32:64"
      target triple = "dxil-ms-dx"
      define i32 @f() {\n${body}\nret i32 %r\n}`;
      return runIr(transform(text, passes).text, { workgroupSize: [1, 1, 1] }).return[0];
    };

    test.each([
      ['i16', '1', '2', 2],
      ['i1', 'false', 'true', 1],
    ])('give each %s a word', (type, old, changed, expected) => {
      const vector = `<3 x ${type}>`;
      const body = `%v = alloca ${vector}
      store ${vector} <${type} ${old}, ${type} ${old}, ${type} ${old}>, ${vector}* %v
      %p = getelementptr ${vector}, ${vector}* %v, i32 0, i32 2
      store ${type} ${changed}, ${type}* %p
      %all = load ${vector}, ${vector}* %v
      %e = extractelement ${vector} %all, i32 2
      %r = zext ${type} %e to i32`;
      expect(run(body)).toBe(expected);
    });

    test('are aligned as their elements are', () => {
      const body = `%s = alloca { i32, <3 x i32> }
      %field = getelementptr { i32, <3 x i32> }, { i32, <3 x i32> }* %s, i32 0, i32 1
      store <3 x i32> <i32 1, i32 2, i32 3>, <3 x i32>* %field
      %words = bitcast { i32, <3 x i32> }* %s to i32*
      %p = getelementptr i32, i32* %words, i32 2
      %r = load i32, i32* %p`;
      expect(run(body)).toBe(2);
    });
  },
);

test.each([8, 16])('a kernel with a tile of side %d gets a square workgroup that fills it', (side) => {
  const tile = `[${side} x [${side} x i32]]`;
  const text = `@tile = internal addrspace(3) global ${tile} poison
    define amdgpu_kernel void @k(ptr addrspace(1) %out) {
      %x = call i32 @llvm.amdgcn.workitem.id.x()
      %y = call i32 @llvm.amdgcn.workitem.id.y()
      %own = getelementptr ${tile}, ptr addrspace(3) @tile, i32 0, i32 %y, i32 %x
      store i32 %x, ptr addrspace(3) %own
      call void @llvm.amdgcn.s.barrier()
      %other = getelementptr ${tile}, ptr addrspace(3) @tile, i32 0, i32 %x, i32 %y
      %v = load i32, ptr addrspace(3) %other
      %slot = getelementptr ${tile}, ptr addrspace(1) %out, i32 0, i32 %y, i32 %x
      store i32 %v, ptr addrspace(1) %slot
      ret void
    }`;
  expect(seededLaunch(parseFunction(text)).workgroupSize).toEqual([side, side, 1]);
});

test.each([
  ['"target-cpu"="gfx1030"', 'i64', 32],
  ['"target-cpu"="gfx11-generic"', 'i64', 32],
  ['"target-cpu"="gfx900"', 'i32', 64],
  ['"target-cpu"="gfx1100" "target-features"="+wavefrontsize32"', 'i64', 32],
  ['"target-cpu"="gfx1100" "target-features"="+wavefrontsize32,-wavefrontsize32,+wavefrontsize64"', 'i32', 64],
  ['', 'i32', 32],
])('a kernel with %s and a ballot of %s runs in waves of %d', (attributes, type, size) => {
  const text = kernel(`%mask = call ${type} @llvm.amdgcn.ballot.${type}(i1 true)\n%r = add i32 0, 0`, '', attributes);
  expect(seededLaunch(parseFunction(text)).waveSize).toBe(size);
});
