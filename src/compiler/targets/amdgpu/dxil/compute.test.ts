import { describe, expect, test } from 'vitest';
import type { BufferArgument, Launch } from '../../../../exec/launch/launch.ts';
import { runShader, SHADER_TARGETS } from '../../../../testing/shaders/gcn-runs.ts';
import { shaderText, type ShaderSketch } from '../../../../testing/shaders/dxil-text.ts';

const ONES = 0xffffffff;

function words(...buffer: number[]): BufferArgument {
  return { type: 'u32', buffer };
}

function zeros(count: number): BufferArgument {
  return words(...Array.from({ length: count }, () => 0));
}

function store(handle: string, index: string, value: string, offset = '0'): string {
  return `call void @BufferStore.i32(handle %${handle}, i32 ${index}, i32 ${offset}, i32 ${value}, i32 undef, i32 undef, i32 undef, i8 1)`;
}

function load(name: string, handle: string, index: string, offset = '0', member = 0): string {
  return `%${name}.all = call %dx.types.ResRet.i32 @BufferLoad.i32(handle %${handle}, i32 ${index}, i32 ${offset})
%${name} = extractvalue %dx.types.ResRet.i32 %${name}.all, ${member}`;
}

const WORDS = { shape: 'StructuredBuffer', bytes: 4 } as const;

describe.each(SHADER_TARGETS)('a compute shader, interpreted and compiled for %s', (target) => {
  /** Each thread, `%id`, replaces its word `%x` of `u0` by `%r`. */
  function check(
    body: string,
    input: readonly number[],
    expected: readonly number[] | Record<string, readonly (number | string)[]>,
    sketch: Partial<ShaderSketch> = {},
    launch: Partial<Launch> = {},
  ): void {
    const text = shaderText(
      { stage: 'cs', threads: [input.length, 1, 1], ...sketch, resources: { u0: WORDS, ...sketch.resources } },
      `%id = call i32 @FlattenedThreadIdInGroup.i32()\n${load('x', 'u0', '%id')}\n${body}\n${store('u0', '%id', '%r')}`,
    );
    const results = runShader(text, { ...launch, resources: { u0: words(...input), ...launch.resources } }, { target });
    const buffers = Array.isArray(expected) ? { u0: expected } : expected;
    expect(results).toMatchObject({ dxil: buffers, lowered: buffers, assembly: buffers });
  }

  test('reads zero past the end of a structured buffer, and drops writes there', () => {
    check(
      `${load('r', 't0', '%x', '4')}\n${store('u1', '%x', '7')}`,
      [0, 1, 2, 0x40000000],
      { u0: [11, 21, 0, 0], u1: [7, 7] },
      { resources: { t0: { shape: 'StructuredBuffer', bytes: 8 }, u1: WORDS } },
      { resources: { t0: words(10, 11, 20, 21), u1: zeros(2) } },
    );
  });

  test('keeps those bounds when all lanes read the same element', () => {
    check(
      `%g = call i32 @GroupId.i32(i32 0)
      %far = add i32 %g, 1073741824
      ${load('a', 't0', '%g', '4')}\n${load('b', 't0', '%far', '4')}
      %r = add i32 %a, %b`,
      [0, 0],
      [11, 11],
      { resources: { t0: { shape: 'StructuredBuffer', bytes: 8 } } },
      { resources: { t0: words(10, 11) } },
    );
  });

  test('checks each word of a raw buffer by itself', () => {
    check(
      `${load('a', 't0', '%x', 'undef')}
      %b = extractvalue %dx.types.ResRet.i32 %a.all, 1
      %r = add i32 %a, %b`,
      [0, 4, 8, 12],
      [11, 110, 100, 0],
      { resources: { t0: { shape: 'RawBuffer' } } },
      { resources: { t0: words(1, 10, 100) } },
    );
  });

  test('converts a typed buffer, whose missing alpha is one', () => {
    check(
      `%texel = call %dx.types.ResRet.f32 @BufferLoad.f32(handle %t0, i32 %id, i32 undef)
      %green = extractvalue %dx.types.ResRet.f32 %texel, 1
      %alpha = extractvalue %dx.types.ResRet.f32 %texel, 3
      %sum = fadd float %green, %alpha
      call void @BufferStore.f32(handle %u1, i32 %id, i32 undef, float %sum, float %sum, float %sum, float %sum, i8 15)
      %r = add i32 %x, 0`,
      [0, 0],
      { u1: [2, 1] },
      { resources: { t0: { shape: 'TypedBuffer', type: 'unorm_f32' }, u1: { shape: 'TypedBuffer' } } },
      { resources: { t0: { type: 'u8', channels: 2, buffer: [9, 255, 9, 0] }, u1: { type: 'f16', buffer: [0, 0] } } },
    );
  });

  test('indexes the rows of a constant buffer', () => {
    check(
      `%row = call %dx.types.CBufRet.i32 @CBufferLoadLegacy.i32(handle %b0, i32 %x)
      %r = extractvalue %dx.types.CBufRet.i32 %row, 2`,
      [1, 0, 2],
      [7, 3, 0],
      { resources: { b0: { shape: 'CBuffer', bytes: 32 } } },
      { resources: { b0: words(1, 2, 3, 4, 5, 6, 7, 8) } },
    );
  });

  test('picks a buffer of an array in each lane', () => {
    check(
      `%chosen = call handle @CreateHandle(i8 0, i32 0, i32 %x, i1 true)\n${load('r', 'chosen', '0')}`,
      [4, 2, 3, 4],
      [40, 20, 0, 40],
      { resources: { t2: { ...WORDS, count: 3 } } },
      { resources: { t2: words(20), t4: words(40) } },
    );
  });

  test('counts with a counter and with atomics', () => {
    check(
      `%slot = call i32 @BufferUpdateCounter(handle %u1, i8 1)
      ${store('u1', '%slot', '9')}
      %sum = call i32 @AtomicBinOp.i32(handle %u2, i32 0, i32 0, i32 undef, i32 undef, i32 %x)
      %most = call i32 @AtomicBinOp.i32(handle %u2, i32 7, i32 4, i32 undef, i32 undef, i32 %x)
      %r = call i32 @AtomicCompareExchange.i32(handle %u0, i32 %id, i32 0, i32 undef, i32 5, i32 0)`,
      [3, 5, 4],
      { u0: [3, 5, 4], u1: [0, 9, 9, 9, 0], 'u1.counter': [4], u2: [12, 5] },
      { resources: { u1: { ...WORDS, hasCounter: true }, u2: { shape: 'RawBuffer' } } },
      { resources: { u1: zeros(5), 'u1.counter': words(1), u2: zeros(2) } },
    );
  });

  test('passes values between waves through group-shared memory', () => {
    const input = Array.from({ length: 96 }, (_, at) => 3 * at);
    check(
      `%own = getelementptr [96 x i32], [96 x i32] addrspace(3)* @shared, i32 0, i32 %id
      store i32 %x, i32 addrspace(3)* %own, align 4
      call void @Barrier(i32 9)
      %mirror = sub i32 95, %id
      %other = getelementptr [96 x i32], [96 x i32] addrspace(3)* @shared, i32 0, i32 %mirror
      %r = load i32, i32 addrspace(3)* %other, align 4`,
      input,
      input.toReversed(),
      { globals: '@shared = external addrspace(3) global [96 x i32], align 4' },
    );
  });

  test('gives each thread its own static variable, and all the same table', () => {
    check(
      `%entry.at = getelementptr [3 x i32], [3 x i32]* @table, i32 0, i32 %x
      %step = load i32, i32* %entry.at, align 4
      %before = load i32, i32* @total, align 4
      %after = add i32 %before, %step
      store i32 %after, i32* @total, align 4
      %r = load i32, i32* @total, align 4`,
      [2, 0, 1],
      [103, 101, 102],
      { globals: '@table = internal constant [3 x i32] [i32 1, i32 2, i32 3]\n@total = internal global i32 100' },
    );
  });

  test('sums only over the lanes that took a branch', () => {
    check(
      `%odd = trunc i32 %x to i1
      br i1 %odd, label %taken, label %join
      taken:
      %all = call i32 @WaveActiveOp.i32(i32 %x, i8 0, i8 1)
      %below = call i32 @WavePrefixOp.i32(i32 %x, i8 0, i8 1)
      %hundreds = mul i32 %all, 100
      %both = add i32 %hundreds, %below
      br label %join
      join:
      %r = phi i32 [ %both, %taken ], [ 0, %entry ]`,
      [2, 3, 4, 5, 7],
      [0, 1500, 0, 1503, 1508],
    );
  });

  test('moves 64 bits to the lane that asks for them', () => {
    check(
      `%wide = zext i32 %x to i64
      %high = shl i64 %wide, 31
      %from = sub i32 3, %id
      %moved = call i64 @WaveReadLaneAt.i64(i64 %high, i32 %from)
      %low = lshr i64 %moved, 31
      %r = trunc i64 %low to i32`,
      [1, 2, 3, ONES],
      [ONES, 3, 2, 1],
    );
  });

  test('makes quads of 2 by 2 threads', () => {
    check('%r = call i32 @QuadOp.i32(i32 %x, i8 1)', [0, 1, 2, 3, 4, 5, 6, 7], [4, 5, 6, 7, 0, 1, 2, 3], {
      threads: [4, 2, 1],
    });
  });

  test.each([
    ['a quotient by zero', '%r = udiv i32 12, %x', [0, 5], [ONES, 2]],
    ['a remainder by zero', '%r = urem i32 12, %x', [0, 5], [ONES, 2]],
    ['a constant divisor of zero', '%r = udiv i32 %x, 0', [0, 5], [ONES, ONES]],
    ['a sum that wraps', '%r = add nsw i32 %x, 1', [0x7fffffff], [0x80000000]],
    [
      'a float out of range',
      '%f = bitcast i32 %x to float\n%r = fptoui float %f to i32',
      [0xbf800000, 0x7f800000, 0x7fc00000],
      [0, ONES, 0],
    ],
    [
      'a NaN in fast arithmetic',
      '%f = bitcast i32 %x to float\n%nan = fcmp fast uno float %f, 0.0\n%r = zext i1 %nan to i32',
      [0x7fc00000, 0],
      [1, 0],
    ],
  ])("gives Direct3D's result for %s", (_, body, input, expected) => check(body, input, expected));
});
