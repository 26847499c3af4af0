// Lane loops must add no meaning. Without them the interpreter computes with the constant folder's evaluators.
import { describe, expect, test } from 'vitest';
import type { Module } from '../../../compiler/ir/module.ts';
import { runToEnd } from '../../../compiler/pass/driver.ts';
import { Random } from '../../../compiler/support/random.ts';
import { planFor, startProgram } from '../../../engine/plan.ts';
import { completeLaunch } from '../../../engine/run/launches.ts';
import { launchOf } from '../../../testing/ir/behaviour.ts';
import { generateShader } from '../../../testing/generator/hlsl/program.ts';
import { generateKernel } from '../../../testing/generator/kernel.ts';
import { lowerHlsl } from '../../../testing/shaders/hlsl-runs.ts';
import { parseIr } from '../../../testing/ir/text.ts';
import type { Launch } from '../../launch/launch.ts';
import { checkedLaunch } from '../../launch/parse-launch.ts';
import { RunError } from '../../launch/run-error.ts';
import { interpret } from '../interpret.ts';
import { CONVERSION_LOOPS, FLOAT_LOOPS } from './float-loops.ts';
import { ANY_WIDTH_LOOPS, WORD_LOOPS } from './integer-loops.ts';

/** Every bit of every result, with whether it is undefined or poison, or else the fault. */
function outcome(module: Module, launch: Launch, withoutLoops: boolean) {
  try {
    return [...interpret(module, launch, { withoutLoops }).buffers].map(([key, { region }]) => {
      const { bytes, states } = region;
      return `${key}: ${Array.from(bytes, (byte, at) => (states[at] ? `${byte & ~states[at]}?${states[at]}` : byte)).join(' ')}`;
    });
  } catch (error) {
    if (!(error instanceof RunError) || error.kind === 'unsupported') throw error;
    return error.message;
  }
}

function expectAgreement(module: Module, launch: Launch, what: string) {
  const general = outcome(module, launch, true);
  expect(outcome(module, launch, false), what).toEqual(general);
  return general;
}

const floatBits = (value: number) => new Uint32Array(Float32Array.of(value).buffer)[0];
const EDGE_WORDS = [
  0, 1, 2, 31, 32, 33, 0x7f, 0x80, 0xffff, 0x7fffff, 0x800000, 0x7f7fffff, 0x7fc00000, 0x7f800001, 0x7fffffff,
];
const EDGES = [
  ...EDGE_WORDS,
  ...[0.5, 1, 1.5, 2.5, 1e-10, 1e-20, 1e20, 2 ** 23, 2 ** 31, 2 ** 32, Infinity].map(floatBits),
].flatMap((word) => [word, (word ^ 0x80000000) >>> 0, -word >>> 0]);

function randomWord(random: Random) {
  const kind = random.below(4);
  if (kind === 0) return random.pick(EDGES);
  if (kind === 1) return random.between(1, 30);
  return kind === 2 ? floatBits((random.word() / 2 ** 31 - 1) * random.pick([1, 4, 1000])) : random.word();
}

const TRIPLES = { llvm: 'amdgcn-amd-amdhsa', direct3d: 'dxil-ms-dx' };

/**
 * A lane's `%flaws` make each of `%a`, `%b` and `%c` poison, undef or partly undef. It goes round twice with other
 * lanes active, so that the operation meets what the last turn left in its registers.
 */
function program(triple: string, operand: string, result: string, operation: string) {
  const convert = operand === 'float' || operand === 'i32' ? 'bitcast' : 'trunc';
  const operands = ['a', 'b', 'c'].map(
    (name, at) => `
  %${name}.shift = lshr i32 %flaw, ${2 * at}
  %${name}.kind = and i32 %${name}.shift, 3
  %${name}.word = select i1 %first, i32 %in${at}, i32 %in${(at + 1) % 3}
  %${name}.0 = insertelement <4 x i32> <i32 0, i32 poison, i32 undef, i32 0>, i32 %${name}.word, i32 0
  %${name}.part = or i32 %${name}.word, %some
  %${name}.1 = insertelement <4 x i32> %${name}.0, i32 %${name}.part, i32 3
  %${name}.bits = extractelement <4 x i32> %${name}.1, i32 %${name}.kind
  %${name} = ${convert} i32 %${name}.bits to ${operand}`,
  );
  return `target triple = "${triple}"
define ${result} @f(i32 %in0, i32 %in1, i32 %in2, i32 %flaws, i32 %turns) {
entry:
  %some = and i32 undef, 1
  br label %loop
loop:
  %first = phi i1 [ true, %entry ], [ false, %loop ]
  %flaw = phi i32 [ %flaws, %entry ], [ %later, %loop ]
  %later = lshr i32 %flaws, 6${operands.join('')}
  %r = ${operation}
  %twice = icmp eq i32 %turns, 2
  %again = and i1 %first, %twice
  br i1 %again, label %loop, label %done
done:
  ret ${result} %r
}`;
}

type Case = [operand: string, result: string, operation: string];

const ARITIES: Record<string, number> = {
  fneg: 1,
  'llvm.fma': 3,
  'llvm.minnum': 2,
  'llvm.maxnum': 2,
  'llvm.dx.imad': 3,
};

function applied(name: string, type: string, arity: number, flags = '', result = type) {
  const operands = ['%a', '%b', '%c'].slice(0, ARITIES[name] ?? arity);
  if (!name.startsWith('llvm.')) return `${name} ${flags} ${type} ${operands.join(', ')}`;
  const suffix = (result === type ? [type] : [result, type]).join('.').replace('float', 'f32');
  return `call ${flags} ${result} @${name}.${suffix}(${operands.map((each) => `${type} ${each}`).join(', ')})`;
}

const INTEGER_FLAGS: Record<string, string[]> = {
  ...Object.fromEntries(['add', 'sub', 'mul', 'shl'].map((name) => [name, ['nsw', 'nuw']])),
  ...Object.fromEntries(['lshr', 'ashr', 'sdiv', 'udiv'].map((name) => [name, ['exact']])),
  or: ['disjoint'],
};

function integerCases(name: string, type: string): Case[] {
  if (/^(eq|ne|[su][lg][te])$/.test(name))
    return ['', 'samesign'].map((flag) => [type, 'i1', `icmp ${flag} ${name} ${type} %a, %b`]);
  return ['', ...(INTEGER_FLAGS[name] ?? [])].map((flag) => [type, type, applied(name, type, 2, flag)]);
}

const CASES: Case[] = [
  ...Object.keys(FLOAT_LOOPS).flatMap((name) =>
    ['', 'fast'].map((flag): Case => ['float', 'float', applied(name, 'float', name.includes('.') ? 1 : 2, flag)]),
  ),
  ...Object.keys(CONVERSION_LOOPS).map((name): Case => [
    'float',
    'i32',
    name.includes('.') ? applied(name, 'float', 1, '', 'i32') : `${name} float %a to i32`,
  ]),
  ...['oeq', 'one', 'olt', 'ole', 'ogt', 'oge', 'ueq', 'une', 'ult', 'uge', 'ord', 'uno'].map((predicate): Case => [
    'float',
    'i1',
    `fcmp ${predicate} float %a, %b`,
  ]),
  ...Object.keys(WORD_LOOPS).flatMap((name) => integerCases(name, 'i32')),
  ...Object.keys(ANY_WIDTH_LOOPS).flatMap((name) => ['i32', 'i8'].flatMap((type) => integerCases(name, type))),
  ...['sitofp', 'uitofp', 'uitofp nneg'].flatMap((name) =>
    ['i32', 'i8'].map((type): Case => [type, 'float', `${name} ${type} %a to float`]),
  ),
  ...['zext', 'zext nneg', 'sext'].map((name): Case => ['i8', 'i32', `${name} i8 %a to i32`]),
  ...['trunc', 'trunc nsw', 'trunc nuw'].map((name): Case => ['i32', 'i8', `${name} i32 %a to i8`]),
  ['i1', 'i1', 'select i1 %a, i1 %b, i1 %c'],
  ['float', 'float', 'select nnan ninf i1 %first, float %b, float %c'],
  ['i32', 'i32', 'freeze i32 %a'],
];

/** What a shader's front end writes, and Direct3D gives the meaning of a formula. */
const FORMULAS: Case[] = Object.entries({
  pow: 2,
  exp: 1,
  log: 1,
  atan2: 2,
  'dx.lerp': 3,
  'dx.step': 2,
  'dx.nclamp': 3,
}).map(([name, arity]) => ['float', 'float', applied(`llvm.${name}`, 'float', arity, 'fast')]);

/** One bad lane ends a run that divides, so small waves with no flaws go beside the full ones. */
const TRIALS = [
  { lanes: 64, flawShare: 0 },
  { lanes: 40, flawShare: 0.1 },
  ...Array.from({ length: 4 }, () => ({ lanes: 4, flawShare: 0 })),
];

describe.each(Object.entries(TRIPLES))('under the rules of %s', (rules, triple) => {
  const cases = rules === 'llvm' ? CASES.filter((each) => !each[2].includes('llvm.dx.')) : [...CASES, ...FORMULAS];

  test('each loop gives the bits, poison, undef and faults of the general path', () => {
    const random = new Random(1);
    for (const [operand, result, operation] of cases) {
      const module = parseIr(program(triple, operand, result, operation));
      const outcomes = TRIALS.map(({ lanes, flawShare }) => {
        const column = (make: () => number) => ({
          type: 'u32' as const,
          value: Array.from({ length: lanes }, make),
          perLane: true,
        });
        const flaws = () =>
          [0, 2, 4, 6, 8, 10].reduce(
            (all, at) => all | ((random.chance(flawShare) ? random.between(1, 3) : 0) << at),
            0,
          );
        const words = () => column(() => randomWord(random));
        const args = [words(), words(), words(), column(flaws), column(() => random.between(1, 2))];
        return expectAgreement(module, launchOf({ workgroupSize: [lanes, 1, 1], waveSize: 64, args }), operation);
      });
      expect(outcomes.some(Array.isArray), `${operation} always faults`).toBe(true);
    }
  });
});

test('generated kernels run alike', () => {
  for (let seed = 1; seed <= 25; seed++) {
    const { source, launch } = generateKernel(seed);
    expect(expectAgreement(parseIr(source), launch, `seed ${seed}`)).toBeInstanceOf(Array);
  }
});

function expectShaderAgreement(text: string, given: object, what: string, flags: readonly string[] = []) {
  const [early, late] = [0, 1].map(() => lowerHlsl(text, flags).module);
  const plan = planFor(late, { target: 'dxil' });
  runToEnd(startProgram(late, plan), plan.passes, plan.options);
  for (const module of [early, late]) {
    const launch = completeLaunch(module, { launch: checkedLaunch(given), waveSize: 32 });
    expect(expectAgreement(module, launch, what)).toBeInstanceOf(Array);
  }
}

test('generated shaders run alike, before and after optimisation', () => {
  for (let seed = 1; seed <= 8; seed++) {
    const { text, flags, launch } = generateShader(seed);
    expectShaderAgreement(text, launch, `seed ${seed}`, flags);
  }
});

const SAMPLING = `Texture2D Image; SamplerState Filter;
struct Targets { float4 a : SV_Target0; float4 b : SV_Target1; };
Targets main(float4 p : SV_Position, float2 uv : TEXCOORD) {
  Targets targets;
  float2 at = 3 * uv * uv.yx - 0.7;
  targets.a = Image.Sample(Filter, at) + ddx(at.x) + ddy_fine(at.y);
  if (frac(p.x * p.y * 0.37) < 0.2) discard;
  targets.b.xy = Image.SampleBias(Filter, at / (p.x - 3.5), 1, int2(1, -2)).xw;
  [branch] if (p.x < p.y) targets.b.z = Image.Sample(Filter, at).y + Image.Load(int3(p.xy, 0)).z;
  return targets;
}`;

test('draws run alike, with discards, helper lanes, and outputs that are left undefined', () => {
  const random = new Random(1);
  const inputs = {
    TEXCOORD0: {
      type: 'f32',
      corners: [
        [0, 0.1],
        [1, 0],
        [0.2, 1],
      ],
    },
  };
  for (const [at, address] of ['clamp', 'wrap', 'mirror', 'border', 'wrap', 'clamp'].entries()) {
    const [mips, texels] = at < 3 ? [1, 24] : [3, 31];
    const buffer = Array.from({ length: 4 * texels }, () => random.below(256));
    const resources = {
      t0: { texture: '2d', size: [6, 4], mips, type: 'u8', channels: 4, buffer },
      s0: { sampler: { min: at === 5 ? 'point' : 'linear', mag: 'linear', mip: 'linear', address } },
    };
    expectShaderAgreement(SAMPLING, { draw: { size: [13, 7] }, inputs, resources }, `${address} with ${mips} mips`);
  }
});

const KINDS = [
  { texture: '2d', type: 'Texture2D', size: [6, 4], texels: [24, 6, 1], axes: 'xy', steps: 'xy' },
  { texture: '2darray', type: 'Texture2DArray', size: [4, 4, 3], texels: [48, 12, 3], axes: 'xyz', steps: 'xy' },
  { texture: 'cube', type: 'TextureCube', size: [16, 16, 6], texels: [1536, 384, 96], axes: 'xyz', steps: 'xyz' },
  {
    texture: 'cubearray',
    type: 'TextureCubeArray',
    size: [8, 8, 12],
    texels: [768, 192, 48],
    axes: 'xyzw',
    steps: 'xyz',
  },
];

test.each(KINDS)(
  'a wave samples a $texture texture as its lanes do one by one',
  ({ texture, type, size, texels, axes, steps }) => {
    const random = new Random(1);
    const module = lowerHlsl(`${type} Image; SamplerState Filter;
    void main(float4 p : TEXCOORD, out float4 colours[4] : SV_Target) {
      colours[0] = Image.Sample(Filter, (p * p.yxyx).${axes});
      colours[1] = Image.SampleBias(Filter, p.${axes}, 4 * p.w);
      colours[2] = Image.SampleLevel(Filter, p.${axes}, p.z);
      colours[3] = Image.SampleGrad(Filter, p.${axes}, p.${steps} / 8, p.wzyx.${steps} / 4);
    }`).module;
    for (let trial = 0; trial < 16; trial++) {
      const [mips, channels, spread] = [random.between(1, 3), random.pick([1, 2, 4]), random.pick([0.05, 0.5, 3])];
      const signed = () => random.word() / 2 ** 31 - 1;
      const centre = Array.from({ length: 4 }, () => 0.5 + signed());
      const corners = [0, 1, 2].map(() => centre.map((each) => each + spread * signed()));
      const length = channels * texels.slice(0, mips).reduce((sum, each) => sum + each);
      const [min, mag, mip] = [0, 1, 2].map(() => random.pick(['point', 'linear', 'linear']));
      const given = checkedLaunch({
        draw: { size: [9, 4] },
        inputs: { TEXCOORD0: { type: 'f32', corners } },
        resources: {
          t0: { texture, size, mips, channels, type: 'u8', buffer: Array.from({ length }, () => random.below(256)) },
          s0: { sampler: { min, mag, mip, address: random.pick(['clamp', 'wrap', 'mirror', 'border']) } },
        },
      });
      const launch = completeLaunch(module, { launch: given, waveSize: 32 });
      expect(expectAgreement(module, launch, `trial ${trial}`)).toBeInstanceOf(Array);
    }
  },
);
