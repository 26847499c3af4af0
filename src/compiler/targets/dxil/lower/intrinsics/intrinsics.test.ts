import { describe, expect, it } from 'vitest';
import {
  compileToDxil,
  computeShader,
  runAsDxil,
  runLowered,
  runUnlowered,
} from '../../../../../testing/shaders/dxil.ts';
import { transform } from '../../../../../testing/ir/text.ts';

const EDGES = [0, 1, 7, 0x7f, 0x80, 0xff, 0x8000, 0x1234_5678, 0x7f80_0000, 0x7fc0_0000, 0x8000_0000, 0xffff_ffff];

/** Computes `%r` from `%a` and `%b` for each pair of edge values, in a loop. */
function overPairs(type: string, code: string, result = type) {
  const resize = (name: string, from: string, value: string, to: string): string => {
    const growth = Number(to.slice(1)) - Number(from.slice(1));
    return `${name} = ${growth > 0 ? 'sext' : growth < 0 ? 'trunc' : 'bitcast'} ${from} ${value} to ${to}`;
  };
  const words = EDGES.flatMap((a) => EDGES.flatMap((b) => [a, b]));
  const body = `
    br label %loop
  loop:
    %i = phi i32 [ 0, %entry ], [ %next, %loop ]
    %a.at = getelementptr i32, ptr %data, i32 %i
    %b.at = getelementptr i32, ptr %a.at, i32 1
    %a.word = load i32, ptr %a.at
    %b.word = load i32, ptr %b.at
    ${resize('%a', 'i32', '%a.word', type)}
    ${resize('%b', 'i32', '%b.word', type)}
    ${code.replaceAll('T', type)}
    ${resize('%r.word', result, '%r', 'i32')}
    store i32 %r.word, ptr %a.at
    br label %latch
  latch:
    %next = add i32 %i, 2
    %more = icmp ult i32 %next, ${words.length}
    br i1 %more, label %loop, label %done
  done:`.replace('[ %next, %loop ]', '[ %next, %latch ]');
  return { lowered: runLowered({ body }, words, 0), unlowered: runUnlowered({ body }, words) };
}

const PAIR = '%half = insertelement <2 x T> poison, T %a, i32 0\n %pair = insertelement <2 x T> %half, T %b, i32 1\n';
const DIVISOR = '%low = and T %b, 15\n %d = add T %low, 1\n';

describe.each(['i8', 'i32', 'i33'])('integers of type %s', (type) => {
  it.each([
    ...['add', 'sub', 'mul', 'xor'].map((opcode) => `%r = ${opcode} T %a, %b`),
    ...['sdiv', 'srem', 'udiv'].map((opcode) => `${DIVISOR} %r = ${opcode} T %a, %d`),
    ...['shl', 'lshr', 'ashr'].map((opcode) => `%n = and T %b, 7\n %r = ${opcode} T %a, %n`),
    ...['slt', 'uge'].map((test) => `%c = icmp ${test} T %a, %b\n %r = select i1 %c, T %a, T -3`),
    ...['smax', 'umin', 'usub.sat', 'uadd.sat', 'scmp', 'ucmp'].map((name) => `%r = call T @llvm.${name}(T %a, T %b)`),
    ...['sadd.sat', 'ssub.sat'].map((name) => `%r = call T @llvm.${name}(T %a, T %b)`),
    ...['sadd', 'ssub', 'usub', 'smul', 'umul'].map(
      (name) => `%both = call { T, i1 } @llvm.${name}.with.overflow(T %a, T %b)
        %wrapped = extractvalue { T, i1 } %both, 0
        %overflows = extractvalue { T, i1 } %both, 1
        %r = select i1 %overflows, T 85, T %wrapped`,
    ),
    ...['abs', 'ctlz', 'cttz'].map((name) => `%r = call T @llvm.${name}(T %a, i1 false)`),
    ...['fshl', 'fshr'].map((name) => `%r = call T @llvm.${name}(T %a, T 90, T %b)`),
    ...['add', 'xor', 'smin'].map((name) => `${PAIR} %r = call T @llvm.vector.reduce.${name}(<2 x T> %pair)`),
    '%r = call T @llvm.ctpop(T %a)',
    `switch T %a, label %join [ T -1, label %hit ]\n hit: br label %join\n join: %r = phi T [ %b, %hit ], [ 5, %loop ]`,
  ])('%s', (code) => {
    const { lowered, unlowered } = overPairs(type, code);
    expect(lowered).toEqual(unlowered);
  });
});

describe('bits', () => {
  const asFloats = '%x = bitcast i32 %a to float\n %y = bitcast i32 %b to float\n';
  it.each([
    ['%r = call i32 @llvm.bswap(i32 %a)', 'i32'],
    [`${asFloats} %z = call float @llvm.copysign(float 2.0, float %y)\n %r = bitcast float %z to i32`, 'i32'],
    ...[0x3, 0x204, 0x20, 0x2d9].map((mask) => [
      `${asFloats} %r = call i1 @llvm.is.fpclass(float %x, i32 ${mask})`,
      'i1',
    ]),
    ...[0x3, 0x204, 0x1f8, 0x108].map((mask) => [
      `%high = lshr i32 %a, 16\n %both = or i32 %high, %b\n %bits = trunc i32 %both to i16\n %x = bitcast i16 %bits to half
       %r = call i1 @llvm.is.fpclass(half %x, i32 ${mask})`,
      'i1',
    ]),
    [`${PAIR} %c = icmp slt <2 x i32> %pair, zeroinitializer\n %r = bitcast <2 x i1> %c to i2`, 'i2'],
    [`${PAIR} %w = bitcast <2 x i32> %pair to i64\n %r = lshr i64 %w, 16`, 'i64'],
    ['%v = bitcast i32 %a to <4 x i8>\n %r = extractelement <4 x i8> %v, i32 2', 'i8'],
  ])('%s', (code, result) => {
    const { lowered, unlowered } = overPairs('i32', code, result);
    expect(lowered).toEqual(unlowered);
  });
});

describe('expansions of floats', () => {
  const [a, b] = [
    [-1.5, 0.25, 2],
    [-3, 4, 0.5],
  ];
  const each = (formula: (x: number, y: number) => number): number[] => a.map((x, at) => formula(x, b[at]));
  const dot = each((x, y) => x * y).reduce((sum, term) => sum + term);
  it.each<[string, number[]]>([
    ['atan2(V %a, V %b)', each(Math.atan2)],
    ['exp(V %a)', each(Math.exp)],
    ['exp10(V %a)', each((x) => 10 ** x)],
    ['log(V %size)', each((x) => Math.log(Math.abs(x)))],
    ['log10(V %size)', each((x) => Math.log10(Math.abs(x)))],
    ['pow(V %size, V %b)', each((x, y) => Math.abs(x) ** y)],
    ['powi(V %size, i32 3)', each((x) => Math.abs(x) ** 3)],
    ['dx.cross(V %a, V %b)', [-7.875, -5.25, -5.25]],
    ['dx.degrees(V %a)', each((x) => (x * 180) / Math.PI)],
    ['dx.radians(V %a)', each((x) => (x * Math.PI) / 180)],
    ['dx.lerp(V %a, V %b, V %size)', each((x, y) => x + Math.abs(x) * (y - x))],
    ['dx.nclamp(V %b, V %a, V %size)', [-1.5, 0.25, 2]],
    ['dx.normalize(V %a)', each((x) => x / Math.hypot(...a))],
    ['dx.step(V %a, V %b)', [0, 1, 0]],
    ['dx.frac(V %a)', [0.5, 0.25, 0]],
    ['dx.saturate(V %a)', [0, 0.25, 1]],
    ['dx.fdot(V %a, V %b)', [dot]],
    ['vector.reduce.fadd(float 1.0, V %a)', [1.75]],
  ])('%s', (call, expected) => {
    const type = expected.length > 1 ? 'V' : 'float';
    const body = `
      %b.at = getelementptr float, ptr %data, i32 3
      %a = load V, ptr %data
      %b = load V, ptr %b.at
      %size = call V @llvm.fabs(V %a)
      %r = call ${type} @llvm.${call}
      store ${type} %r, ptr %data`.replaceAll('V', '<3 x float>');
    const { u0 } = runAsDxil(computeShader({ body }), { u0: { type: 'f32', buffer: [...a, ...b] } });
    expect(u0.slice(0, expected.length)).toEqual(expected.map((value) => expect.closeTo(value, 4)));
  });
});

describe('operations that do not exist', () => {
  it.each([
    [
      'call double @llvm.sin.f64(double %x)',
      '6.0-compute',
      'Cannot create Sin operation: Invalid overload type double',
    ],
    ['call i32 @llvm.dx.thread.id(i32 0)', '6.0-pixel', 'Cannot create ThreadId operation: Invalid stage pixel'],
    ['call i32 @llvm.dx.dot4add.i8packed(i32 0, i32 0, i32 0)', '6.3-compute', 'it needs shader model 6.4'],
    ['call i32 @llvm.dx.firstbitlow(double %x)', '6.0-compute', 'invalid intrinsic signature'],
    ['call i32 @llvm.dx.saturate(i32 1)', '6.0-compute', 'invalid intrinsic signature'],
    ['call double @llvm.ldexp(double %x, i32 1)', '6.0-compute', 'Unsupported intrinsic llvm.ldexp'],
  ])('%s', (call, profile, message) => {
    const text = `define void @f(double %x) {\n %r = ${call}\n ret void\n}`;
    expect(() => transform(text, 'dxil-op-lower', { triple: `dxil-pc-shadermodel${profile}` })).toThrow(message);
  });

  it('needs a shader model that DXIL has', () => {
    const text = computeShader({ body: '' }).replace('shadermodel6.6', 'shadermodel5.0');
    expect(() => compileToDxil(text)).toThrow('shader model');
  });
});
