// Random DXIL pixel shaders that mix discards, derivatives, samples, wave operations, divergent resource indices and
// writes. Whatever a live pixel computes is defined, and exact:
//
//   - The variables q0 and q1 never depend on what is undefined for a helper lane, such as a wave operation.
//   - Derivatives and samples take their operands from those, as they were when every lane last ran together.

import { Random } from '../../compiler/support/random.ts';
import type { BufferArgument, Launch } from '../../exec/launch/launch.ts';
import { ADDRESS_MODES, FILTERS } from '../../exec/launch/texture-arguments.ts';
import { shaderText, type ShaderSketch } from '../shaders/dxil-text.ts';

export interface PixelShader {
  readonly text: string;
  /** For the interpreter. It means the same, but leans on nothing that Direct3D leaves to a compiler. */
  readonly reference: string;
}

const ARRAY_LENGTH = 4;
const MAX_DRAW = 12;

const SKETCH: ShaderSketch = {
  stage: 'ps',
  inputs: [{ semantic: 'Position' }, { columns: 2 }, { index: 1, columns: 1, interpolation: 'nointerpolation' }],
  outputs: [{ semantic: 'Target', type: 'u32', columns: 2 }],
  resources: {
    t0: { shape: 'Texture2D', count: ARRAY_LENGTH },
    t4: { shape: 'RawBuffer', count: ARRAY_LENGTH },
    u0: { shape: 'RawBuffer' },
    u1: { shape: 'Texture2D', type: 'u32' },
    s0: { shape: 'Sampler', count: 2 },
  },
};

const QUAD_VARIABLES = ['q0', 'q1'];
const VARIABLES = [...QUAD_VARIABLES, 'r0', 'r1'];
const DERIVATIVES = ['DerivCoarseX', 'DerivCoarseY', 'DerivFineX', 'DerivFineY'];

/** A float that every lane of a quad has computed, and in the reference, its derivatives from there. */
interface Coordinate {
  readonly value: string;
  readonly slopes: Readonly<Record<string, string>>;
}

interface Place {
  readonly depth: number;
  /** Every lane gets here together. */
  readonly isWhole: boolean;
  /** Which helpers get here is undefined. */
  readonly isOpen: boolean;
  readonly coordinates: readonly Coordinate[];
  readonly loopExit?: string;
}

export function generatePixelShader(seed: number): PixelShader {
  const [text, reference] = [false, true].map((isReference) =>
    shaderText(SKETCH, new PixelWriter(new Random(seed), isReference).shader()),
  );
  return { text, reference };
}

/** A draw of one or two waves, whose edges often cut quads. It suits every generated shader. */
export function randomPixelLaunch(random: Random, waveSize: 32 | 64): Launch {
  const words = (length: number): BufferArgument => ({
    type: 'u32',
    buffer: Array.from({ length }, () => random.word() >>> 0),
  });
  const corners = (columns: number): number[][] =>
    [0, 1, 2].map(() => Array.from({ length: columns }, () => random.between(-300, 300) / 37));
  const resources: Record<string, Launch['resources'][string]> = {
    u0: words(MAX_DRAW * MAX_DRAW),
    u1: { texture: '2d', size: [MAX_DRAW, MAX_DRAW], type: 'u32', channels: 1 },
  };
  for (let at = 0; at < ARRAY_LENGTH; at++) {
    const size = [random.pick([8, 13]), random.pick([4, 8])];
    resources[`t${at}`] = { texture: '2d', size, mips: random.pick([1, 4]), type: 'u8', channels: 4, pattern: at };
    resources[`t${ARRAY_LENGTH + at}`] = words(3);
  }
  for (const key of ['s0', 's1']) {
    const [min, mag, mip] = [0, 1, 2].map(() => random.pick(FILTERS));
    resources[key] = { sampler: { min, mag, mip, address: random.pick(ADDRESS_MODES), border: [0.25, 1, 0, 0.5] } };
  }
  return {
    workgroups: [1, 1, 1],
    draw: { size: [random.between(1, random.pick([8, 8, MAX_DRAW])), random.between(1, waveSize / 8)] },
    waveSize,
    args: [],
    resources,
    inputs: { Arbitrary0: { type: 'f32', corners: corners(2) }, Arbitrary1: { type: 'f32', corners: corners(1) } },
    stepBudget: 200_000,
  };
}

class PixelWriter {
  private readonly lines: string[] = [];
  private readonly random: Random;
  private readonly isReference: boolean;
  private count = 0;
  /** Some shaders have no derivatives, and in most they stop well before the end. */
  private derivativesLeft: number;

  constructor(random: Random, isReference: boolean) {
    this.random = random;
    this.isReference = isReference;
    this.derivativesLeft = random.pick([0, 1, 2, 4, 8]);
  }

  shader(): string {
    const position = [0, 1].map((column) =>
      this.value(`call float @LoadInput.f32(i32 0, i32 0, i8 ${column}, i32 undef)`),
    );
    this.lines.push(`%x = fptoui float ${position[0]} to i32`, `%y = fptoui float ${position[1]} to i32`);
    this.lines.push(`%pixel = add i32 %x, ${this.value(`mul i32 %y, ${MAX_DRAW}`)}`, '%slot = shl i32 %pixel, 2');
    for (const name of VARIABLES) {
      const start = this.random.chance(0.5) ? this.value(`xor i32 %pixel, ${this.input()}`) : '%pixel';
      const mixed = this.value(`lshr i32 ${this.value(`mul i32 ${start}, ${this.random.word() | 1}`)}, 9`);
      this.lines.push(`%${name} = alloca i32`, `store i32 ${mixed}, i32* %${name}`);
    }
    this.statements({ depth: 0, isWhole: true, isOpen: false, coordinates: [] }, 7);
    for (const column of [0, 1]) {
      const sum = this.value(`add i32 ${this.read(`q${column}`)}, ${this.read(`r${column}`)}`);
      this.lines.push(`call void @StoreOutput.i32(i32 0, i32 0, i8 ${column}, i32 ${sum})`);
    }
    return this.lines.join('\n');
  }

  private statements(outer: Place, most: number): void {
    for (let left = this.random.between(1, most); left > 0; left--) {
      const takesCoordinates = outer.isWhole && this.derivativesLeft > 0;
      this.statement(
        takesCoordinates ? { ...outer, coordinates: QUAD_VARIABLES.map((name) => this.coordinate(name)) } : outer,
      );
    }
  }

  private coordinate(variable: string): Coordinate {
    const whole = this.value(`uitofp i32 ${this.masked(variable, this.random.pick([15, 63, 255]))} to float`);
    const value = this.value(`fmul float ${whole}, 0.0078125`);
    const names = this.isReference ? DERIVATIVES : [];
    return {
      value,
      slopes: Object.fromEntries(names.map((name) => [name, this.value(`call float @${name}.f32(float ${value})`)])),
    };
  }

  private statement(place: Place): void {
    const { random } = this;
    const kinds = [
      () => this.discard(),
      () => this.write(),
      () => this.accumulate('r0', this.waveOperation()),
      () =>
        this.accumulate(
          this.target(place),
          random.chance(0.5) ? this.read(random.pick(QUAD_VARIABLES)) : this.lookUp(),
        ),
      () => this.accumulate('r1', random.chance(0.5) ? this.servingLoop() : this.countingLoop()),
    ];
    const derive = (): void => this.accumulate(this.target(place), this.derivative(place));
    const nested = [(): void => this.branch(place), (): void => this.branch(place), (): void => this.loop(place)];
    random.pick([
      ...kinds,
      ...(this.derivativesLeft > 0 ? [derive, derive] : []),
      ...(place.depth < 3 ? nested : []),
      ...(place.loopExit ? [(): void => this.leaveLoop(place)] : []),
    ])();
  }

  private target({ isOpen }: Place): string {
    return this.random.pick(isOpen ? VARIABLES.slice(2) : VARIABLES);
  }

  private accumulate(variable: string, operand: string): void {
    const scaled = this.value(`mul i32 ${this.read(variable)}, 5`);
    this.lines.push(`store i32 ${this.value(`add i32 ${scaled}, ${operand}`)}, i32* %${variable}`);
  }

  private condition(variable: string): string {
    return this.value(`icmp eq i32 ${this.masked(variable, this.random.pick([1, 3]) << this.random.below(6))}, 0`);
  }

  private discard(): void {
    this.lines.push(
      `call void @Discard(i1 ${this.random.chance(0.1) ? 'true' : this.condition(this.random.pick(VARIABLES))})`,
    );
  }

  private write(): void {
    const data = this.read(this.random.pick(VARIABLES));
    const texel = 'handle %u1, i32 %x, i32 %y, i32 undef';
    this.lines.push(
      this.random.pick([
        `${this.fresh('%')} = call i32 @AtomicBinOp.i32(handle %u0, i32 0, i32 %slot, i32 undef, i32 undef, i32 ${data})`,
        `${this.fresh('%')} = call i32 @AtomicBinOp.i32(${texel.replace(',', ', i32 0,')}, i32 ${data})`,
        `call void @BufferStore.i32(handle %u0, i32 %slot, i32 undef, i32 ${data}, i32 undef, i32 undef, i32 undef, i8 1)`,
        `call void @TextureStore.i32(${texel}, ${`i32 ${data}, `.repeat(4)}i8 15)`,
      ]),
    );
  }

  private waveOperation(): string {
    const operand = this.read(this.random.pick(VARIABLES));
    const vote = this.condition(this.random.pick(VARIABLES));
    const call = this.random.pick([
      `i32 @WaveReadLaneFirst.i32(i32 ${operand})`,
      `i32 @WaveActiveOp.i32(i32 ${operand}, i8 ${this.random.pick([0, 2, 3])}, i8 1)`,
      `i32 @WavePrefixOp.i32(i32 ${operand}, i8 0, i8 1)`,
      `i32 @WaveAllBitCount(i1 ${this.random.pick([vote, 'true'])})`,
      `i32 @WavePrefixBitCount(i1 ${this.random.pick([vote, 'true'])})`,
      `i1 @WaveAnyTrue(i1 ${vote})`,
      `i1 @WaveAllTrue(i1 ${vote})`,
      'i1 @WaveIsFirstLane()',
      'i1 @IsHelperLane.i1()',
    ]);
    const raw = this.value(`call ${call}`);
    return this.inHelpers('i32', '0', call.startsWith('i1') ? this.value(`zext i1 ${raw} to i32`) : raw);
  }

  /** A helper lane that met an undefined value would stop in the interpreter, and its quad would miss it. */
  private inHelpers(type: string, chosen: string, value: string): string {
    if (!this.isReference) return value;
    return this.value(`select i1 ${this.value('call i1 @IsHelperLane.i1()')}, ${type} ${chosen}, ${type} ${value}`);
  }

  private input(): string {
    const [element, column] = this.random.pick([
      [1, 0],
      [1, 1],
      [2, 0],
    ]);
    return this.bitsOf(this.value(`call float @LoadInput.f32(i32 ${element}, i32 0, i8 ${column}, i32 undef)`));
  }

  /** Reads something that takes no neighbour. */
  private lookUp(): string {
    const [u, v] = QUAD_VARIABLES.map((name) => this.masked(name, 7));
    const place = (): string =>
      [u, v]
        .map((at) => `float ${this.value(`fmul float ${this.value(`uitofp i32 ${at} to float`)}, 0.15625`)}`)
        .join(', ');
    const filtered = (): string => `${this.textureAndSampler()}, ${place()}, float undef, float undef, i32 1, i32 -2`;
    const reads = [
      () => this.input(),
      () => {
        const buffer = this.element(0, 1, ARRAY_LENGTH, ARRAY_LENGTH);
        const words = this.value(
          `call %dx.types.ResRet.i32 @BufferLoad.i32(handle ${buffer}, i32 ${this.value(`and i32 ${v}, 4`)}, i32 undef)`,
        );
        return this.value(`extractvalue %dx.types.ResRet.i32 ${words}, 0`);
      },
      () =>
        this.channel(
          `TextureLoad.f32(handle ${this.element(0, 0, 0, ARRAY_LENGTH)}, i32 ${this.masked('q1', 1)}, i32 ${u}, i32 ${v}, ${'i32 undef, '.repeat(3)}i32 undef)`,
        ),
      () => this.channel(`SampleLevel.f32(${filtered()}, i32 undef, float ${this.random.pick(['0.0', '1.25'])})`),
      () => this.channel(`TextureGather.f32(${filtered()}, i32 ${this.random.below(4)})`),
    ];
    return this.random.pick(reads)();
  }

  private derivative({ coordinates, isWhole }: Place): string {
    const { random } = this;
    this.derivativesLeft--;
    const [u, v] = random.chance(0.5) ? coordinates : coordinates.toReversed();
    if (random.chance(0.4)) {
      const name = random.pick(DERIVATIVES);
      return this.bitsOf(u.slopes[name] ?? this.value(`call float @${name}.f32(float ${u.value})`));
    }
    if (isWhole && random.chance(0.2))
      return this.value(`call i32 @QuadOp.i32(i32 ${this.read('q1')}, i8 ${random.below(3)})`);
    const row = random.chance(0.8) ? v : { value: '0.5', slopes: {} };
    const offset = random.pick([0, 0, -3]);
    const address = `${this.textureAndSampler()}, float ${u.value}, float ${row.value}, float undef, float undef, i32 ${offset}, i32 0, i32 undef`;
    if (isWhole && random.chance(0.3)) return this.channel(`SampleBias.f32(${address}, float 0.75, float undef)`);
    if (!this.isReference) return this.channel(`Sample.f32(${address}, float undef)`);
    const slopes = ['DerivCoarseX', 'DerivCoarseY'].flatMap((name) =>
      [u, row].map((at: Coordinate) => at.slopes[name] ?? '0.0').concat('undef'),
    );
    return this.channel(
      `SampleGrad.f32(${address}, ${slopes.map((slope) => `float ${slope}`).join(', ')}, float undef)`,
    );
  }

  /** An element of an array of resources, which often differs between lanes. */
  private element(resourceClass: number, id: number, first: number, length: number): string {
    const index = this.random.chance(0.5)
      ? this.masked(this.random.pick(QUAD_VARIABLES), length - 1)
      : this.random.below(length);
    return this.value(
      `call handle @CreateHandle(i8 ${resourceClass}, i32 ${id}, i32 ${this.value(`add i32 ${index}, ${first}`)}, i1 true)`,
    );
  }

  private textureAndSampler(): string {
    return `handle ${this.element(0, 0, 0, ARRAY_LENGTH)}, handle ${this.element(3, 0, 0, 2)}`;
  }

  private channel(call: string): string {
    const texel = this.value(`call %dx.types.ResRet.f32 @${call}`);
    return this.bitsOf(this.value(`extractvalue %dx.types.ResRet.f32 ${texel}, ${this.random.below(4)}`));
  }

  /** The high bits go into the low ones, which are those that conditions look at. */
  private bitsOf(float: string): string {
    const bits = this.value(`bitcast float ${float} to i32`);
    return this.value(`xor i32 ${bits}, ${this.value(`lshr i32 ${bits}, 18`)}`);
  }

  /** Serves one value on each trip, and gives each lane the number of its trip. */
  private servingLoop(): string {
    const key = this.masked(this.random.pick(VARIABLES), 3);
    return this.loopUntil(() => {
      const served = this.value(`call i32 @WaveReadLaneFirst.i32(i32 ${key})`);
      return this.inHelpers('i1', 'true', this.value(`icmp eq i32 ${served}, ${key}`));
    });
  }

  /** Counts the pixel's word up until an atomic finds it one more than a multiple of four. */
  private countingLoop(): string {
    return this.loopUntil(() => {
      const old = this.value('call i32 @AtomicBinOp.i32(handle %u0, i32 0, i32 %slot, i32 undef, i32 undef, i32 1)');
      return this.inHelpers('i1', 'true', this.value(`icmp eq i32 ${this.value(`and i32 ${old}, 3`)}, 1`));
    });
  }

  /** Gives the number of the last trip. */
  private loopUntil(body: (trip: string, exit: string) => string): string {
    const [before, header, latch, exit, trip, next] = ['b', 'b', 'b', 'b', '%', '%'].map((stem) => this.fresh(stem));
    this.lines.push(`br label %${before}`, `${before}:`, `br label %${header}`, `${header}:`);
    this.lines.push(`${trip} = phi i32 [0, %${before}], [${next}, %${latch}]`);
    const isDone = body(trip, exit);
    this.lines.push(`br label %${latch}`, `${latch}:`, `${next} = add i32 ${trip}, 1`);
    this.lines.push(`br i1 ${isDone}, label %${exit}, label %${header}`, `${exit}:`);
    return trip;
  }

  private branch(outer: Place): void {
    const variable = this.random.pick(VARIABLES);
    const isOpen = outer.isOpen || !QUAD_VARIABLES.includes(variable);
    const place = { ...outer, depth: outer.depth + 1, isWhole: false, isOpen, loopExit: undefined };
    const [first, second, join] = ['b', 'b', 'b'].map((stem) => this.fresh(stem));
    this.lines.push(`br i1 ${this.condition(variable)}, label %${first}, label %${second}`);
    for (const label of [first, second]) {
      this.lines.push(`${label}:`);
      if (label === first || this.random.chance(0.5)) this.statements(place, 3);
      this.lines.push(`br label %${join}`);
    }
    this.lines.push(`${join}:`);
  }

  private loop(outer: Place): void {
    const [lastTrip, mayLeave] = [this.random.between(1, 2), this.random.chance(0.6)];
    this.loopUntil((trip, exit) => {
      const place = { ...outer, depth: outer.depth + 1, isWhole: outer.isWhole && !mayLeave };
      this.statements({ ...place, loopExit: mayLeave ? exit : undefined }, 4);
      return this.value(`icmp eq i32 ${trip}, ${lastTrip}`);
    });
  }

  private leaveLoop({ loopExit }: Place): void {
    const [condition, rest] = [this.condition(this.random.pick(QUAD_VARIABLES)), this.fresh('b')];
    this.lines.push(`br i1 ${condition}, label %${loopExit}, label %${rest}`, `${rest}:`);
  }

  private masked(variable: string, mask: number): string {
    return this.value(`and i32 ${this.read(variable)}, ${mask}`);
  }

  private read(variable: string): string {
    return this.value(`load i32, i32* %${variable}`);
  }

  private value(definition: string): string {
    const name = this.fresh('%');
    this.lines.push(`${name} = ${definition}`);
    return name;
  }

  private fresh(stem: string): string {
    return `${stem}n${this.count++}`;
  }
}
