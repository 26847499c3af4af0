// Random DXIL pixel shaders that mix discards, derivatives, wave operations and writes, each with its own meaning as
// Direct3D gives it. Whatever a live pixel computes is defined:
//
//   - The variables q0 and q1 never depend on what is undefined for a helper lane, such as a wave operation.
//   - Derivatives and samples take their operands from those, as they were when every lane last ran together.

import { Random } from '../../compiler/support/random.ts';
import { sampleStandIn, TEXTURE_COUNT, type PixelResults, type PixelWave } from '../pixel-waves.ts';
import { shaderText, type ShaderSketch } from '../shader-text.ts';

export interface PixelShader {
  readonly text: string;
  readonly meaning: (wave: PixelWave) => PixelResults;
}

/** It has the bindings and inputs that `runPixelWave` supplies. */
export const PIXEL_SKETCH: ShaderSketch = {
  stage: 'ps',
  inputs: [{ semantic: 'Position' }],
  outputs: [{ semantic: 'Target' }],
  resources: { t0: { shape: 'Texture2D', count: TEXTURE_COUNT }, u0: { shape: 'RawBuffer' }, s0: { shape: 'Sampler' } },
};

const QUAD_VARIABLES = ['q0', 'q1'];
const VARIABLES = [...QUAD_VARIABLES, 'r0', 'r1'];

interface State {
  readonly values: Record<string, number[]>;
  readonly live: boolean[];
  readonly memory: number[];
}

/** Runs a statement for the active lanes, and gives those that have not left the loop. */
type Action = (state: State, lanes: number[]) => number[];

/** A value in the text, and what it is in each lane. */
interface Operand {
  readonly name: string;
  readonly at: (state: State, lane: number, lanes: number[]) => number;
}

interface Place {
  readonly depth: number;
  /** Every lane gets here together. */
  readonly isWhole: boolean;
  /** Which helpers get here is undefined. */
  readonly isOpen: boolean;
  /** The names of the two floats that derivatives use. */
  readonly coordinates: readonly string[];
  readonly loopExit?: string;
}

export function generatePixelShader(seed: number): PixelShader {
  const writer = new PixelWriter(new Random(seed));
  const body = writer.shader();
  const meaning = ({ covered, x, y }: PixelWave): PixelResults => {
    const values = { q0: [...x], q1: [...y], r0: [...y], r1: [...x] };
    const state: State = { values, live: [...covered], memory: covered.map(() => 0) };
    body(state, [...covered.keys()]);
    const colourOf = (lane: number): number => VARIABLES.reduce((sum, name) => sum + state.values[name][lane], 0) >>> 0;
    return { colours: state.live.map((isLive, lane) => (isLive ? colourOf(lane) : undefined)), memory: state.memory };
  };
  return { text: shaderText(PIXEL_SKETCH, writer.lines.join('\n')), meaning };
}

export function randomPixelWave(random: Random, size: number): PixelWave {
  const [density, first] = [random.pick([0, 0.3, 0.8]), random.below(size)];
  const each = <T>(make: (lane: number) => T): T[] => Array.from({ length: size }, (_, lane) => make(lane));
  const covered = each((lane) => lane === first || random.chance(density));
  return { covered, x: each(() => random.word()), y: each(() => random.word()) };
}

function bitsOfFloat(value: number): number {
  return new Uint32Array(Float32Array.of(value).buffer)[0];
}

class PixelWriter {
  readonly lines: string[] = [];
  private readonly random: Random;
  private count = 0;
  /** Some shaders have no derivatives, and in most they stop well before the end. */
  private derivativesLeft: number;

  constructor(random: Random) {
    this.random = random;
    this.derivativesLeft = random.pick([0, 1, 2, 4, 8]);
  }

  shader(): Action {
    const [x, y] = [0, 1].map((column) =>
      this.value(
        `bitcast float ${this.value(`call float @LoadInput.f32(i32 0, i32 0, i8 ${column}, i32 undef)`)} to i32`,
      ),
    );
    VARIABLES.forEach((name, at) =>
      this.lines.push(`%${name} = alloca i32`, `store i32 ${[x, y, y, x][at]}, i32* %${name}`),
    );
    this.lines.push(`%slot = shl i32 ${this.value('call i32 @WaveGetLaneIndex()')}, 2`);
    const body = this.statements({ depth: 0, isWhole: true, isOpen: false, coordinates: [] }, 7);
    const sum = VARIABLES.map((name) => this.read(name).name).reduce((a, b) => this.value(`add i32 ${a}, ${b}`));
    this.lines.push(
      `call void @StoreOutput.f32(i32 0, i32 0, i8 0, float ${this.value(`bitcast i32 ${sum} to float`)})`,
    );
    return body;
  }

  private statements(outer: Place, most: number): Action {
    const actions: Action[] = [];
    for (let left = this.random.between(1, most); left > 0; left--) {
      const place = outer.isWhole ? { ...outer, coordinates: this.takeCoordinates(actions) } : outer;
      actions.push(this.statement(place));
    }
    return (state, lanes) => actions.reduce((active, action) => action(state, active), lanes);
  }

  private takeCoordinates(actions: Action[]): string[] {
    return QUAD_VARIABLES.map((variable) => {
      const name = this.value(`uitofp i32 ${this.value(`and i32 ${this.read(variable).name}, 255`)} to float`);
      actions.push(({ values }, lanes) => {
        values[name] = values[variable].map((value) => value & 255);
        return lanes;
      });
      return name;
    });
  }

  private statement(place: Place): Action {
    const { random } = this;
    const kinds = [
      () => this.discard(),
      () => this.write(),
      () => this.accumulate('r0', this.waveOperation()),
      () => this.accumulate(this.target(place), this.read(random.pick(QUAD_VARIABLES))),
      () => this.accumulate('r1', random.chance(0.5) ? this.servingLoop() : this.countingLoop()),
    ];
    const derive = (): Action => this.accumulate(this.target(place), this.derivative(place));
    const nested = [(): Action => this.branch(place), (): Action => this.branch(place), (): Action => this.loop(place)];
    return random.pick([
      ...kinds,
      ...(this.derivativesLeft > 0 ? [derive, derive] : []),
      ...(place.depth < 3 ? nested : []),
      ...(place.loopExit ? [(): Action => this.leaveLoop(place)] : []),
    ])();
  }

  private target({ isOpen }: Place): string {
    return this.random.pick(isOpen ? VARIABLES.slice(2) : VARIABLES);
  }

  private accumulate(variable: string, operand: Operand): Action {
    const scaled = this.value(`mul i32 ${this.read(variable).name}, 5`);
    this.lines.push(`store i32 ${this.value(`add i32 ${scaled}, ${operand.name}`)}, i32* %${variable}`);
    return (state, lanes) => {
      const [added, values] = [lanes.map((lane) => operand.at(state, lane, lanes)), state.values[variable]];
      lanes.forEach((lane, at) => (values[lane] = (Math.imul(values[lane], 5) + added[at]) >>> 0));
      return lanes;
    };
  }

  private condition(variable: string): Operand {
    const mask = this.random.pick([1, 3]) << this.random.below(6);
    const name = this.value(`icmp eq i32 ${this.value(`and i32 ${this.read(variable).name}, ${mask}`)}, 0`);
    return { name, at: ({ values }, lane) => Number((values[variable][lane] & mask) === 0) };
  }

  private discard(): Action {
    const condition = this.random.chance(0.1)
      ? { name: 'true', at: () => 1 }
      : this.condition(this.random.pick(VARIABLES));
    this.lines.push(`call void @Discard(i1 ${condition.name})`);
    return (state, lanes) => {
      for (const lane of lanes) if (condition.at(state, lane, lanes)) state.live[lane] = false;
      return lanes;
    };
  }

  private write(): Action {
    const data = this.read(this.random.pick(VARIABLES));
    const isAtomic = this.random.chance(0.5);
    const access = isAtomic
      ? `${this.fresh('%')} = call i32 @AtomicBinOp.i32(handle %u0, i32 0, i32 %slot, i32 undef, i32 undef, i32 ${data.name})`
      : `call void @BufferStore.i32(handle %u0, i32 %slot, i32 undef, i32 ${data.name}, i32 undef, i32 undef, i32 undef, i8 1)`;
    this.lines.push(access);
    return (state, lanes) => {
      for (const lane of lanes.filter((each) => state.live[each]))
        state.memory[lane] = ((isAtomic ? state.memory[lane] : 0) + data.at(state, lane, lanes)) >>> 0;
      return lanes;
    };
  }

  private waveOperation(): Operand {
    const variable = this.random.pick(VARIABLES);
    const { name } = this.read(variable);
    const sum = (values: number[]): number => values.reduce((a, b) => a + b, 0);
    const [call, result] = this.random.pick<[string, (values: number[], own: number) => number]>([
      [`i32 @WaveReadLaneFirst.i32(i32 ${name})`, (values) => values[0]],
      [`i32 @WaveActiveOp.i32(i32 ${name}, i8 0, i8 1)`, sum],
      [`i32 @WavePrefixOp.i32(i32 ${name}, i8 0, i8 1)`, (values, own) => sum(values.slice(0, own))],
      ['i32 @WaveAllBitCount(i1 true)', (values) => values.length],
      ['i32 @WavePrefixBitCount(i1 true)', (_, own) => own],
      ['i1 @WaveIsFirstLane()', (_, own) => Number(own === 0)],
      ['i1 @IsHelperLane.i1()', () => 0],
    ]);
    const raw = this.value(`call ${call}`);
    return {
      name: call.startsWith('i1') ? this.value(`zext i1 ${raw} to i32`) : raw,
      at: ({ values, live }, lane, lanes) => {
        const counted = lanes.filter((each) => live[each]);
        const inputs = counted.map((each) => values[variable][each]);
        return live[lane] ? result(inputs, counted.indexOf(lane)) : 0;
      },
    };
  }

  private derivative({ coordinates }: Place): Operand {
    this.derivativesLeft--;
    const [u, v] = this.random.chance(0.5) ? coordinates : coordinates.toReversed();
    if (this.random.chance(0.3)) {
      const name = this.value(`fptosi float ${this.value(`call float @DerivFineX.f32(float ${u})`)} to i32`);
      return { name, at: ({ values }, lane) => values[u][lane | 1] - values[u][lane & ~1] };
    }
    const [mask, hasRow] = [this.random.pick([0, TEXTURE_COUNT - 1]), this.random.chance(0.8)];
    const index = this.value(`and i32 ${this.read('q0').name}, ${mask}`);
    const texture = this.value(`call handle @CreateHandle(i8 0, i32 0, i32 ${index}, i1 true)`);
    const address = `float ${u}, float ${hasRow ? v : '0.5'}, float undef, float undef, i32 0, i32 0, i32 undef, float undef`;
    const texel = this.value(`call %dx.types.ResRet.f32 @Sample.f32(handle ${texture}, handle %s0, ${address})`);
    return {
      name: this.value(`bitcast float ${this.value(`extractvalue %dx.types.ResRet.f32 ${texel}, 0`)} to i32`),
      at: ({ values }, lane) => {
        const rows = values[v].map((row) => bitsOfFloat(hasRow ? row : 0.5));
        return sampleStandIn(values.q0[lane] & mask, values[u].map(bitsOfFloat), rows, lane);
      },
    };
  }

  /** Serves one value on each trip, and gives each lane the number of its trip. */
  private servingLoop(): Operand {
    const variable = this.random.pick(VARIABLES);
    const key = this.value(`and i32 ${this.read(variable).name}, 3`);
    const name = this.loopUntil(() =>
      this.value(`icmp eq i32 ${this.value(`call i32 @WaveReadLaneFirst.i32(i32 ${key})`)}, ${key}`),
    );
    const at: Operand['at'] = ({ values, live }, lane, lanes) => {
      const served = new Set(lanes.filter((each) => live[each]).map((each) => values[variable][each] & 3));
      return [...served].indexOf(values[variable][lane] & 3);
    };
    return { name, at };
  }

  /** Counts the lane's word up until an atomic finds it one more than a multiple of four. */
  private countingLoop(): Operand {
    const name = this.loopUntil(() => {
      const old = this.value('call i32 @AtomicBinOp.i32(handle %u0, i32 0, i32 %slot, i32 undef, i32 undef, i32 1)');
      return this.value(`icmp eq i32 ${this.value(`and i32 ${old}, 3`)}, 1`);
    });
    const at: Operand['at'] = ({ live, memory }, lane) => {
      const trips = (1 - memory[lane]) & 3;
      if (live[lane]) memory[lane] = (memory[lane] + trips + 1) >>> 0;
      return trips;
    };
    return { name, at };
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

  private branch(outer: Place): Action {
    const variable = this.random.pick(VARIABLES);
    const condition = this.condition(variable);
    const isOpen = outer.isOpen || !QUAD_VARIABLES.includes(variable);
    const place = { ...outer, depth: outer.depth + 1, isWhole: false, isOpen, loopExit: undefined };
    const [first, second, join] = ['b', 'b', 'b'].map((stem) => this.fresh(stem));
    this.lines.push(`br i1 ${condition.name}, label %${first}, label %${second}`);
    const arms = [first, second].map((label): Action => {
      this.lines.push(`${label}:`);
      const arm = label === first || this.random.chance(0.5) ? this.statements(place, 3) : undefined;
      this.lines.push(`br label %${join}`);
      return arm ?? ((_, lanes) => lanes);
    });
    this.lines.push(`${join}:`);
    return (state, lanes) => {
      const taken = lanes.filter((lane) => condition.at(state, lane, lanes));
      arms[0](state, taken);
      arms[1](
        state,
        lanes.filter((lane) => !taken.includes(lane)),
      );
      return lanes;
    };
  }

  private loop(outer: Place): Action {
    const [lastTrip, mayLeave] = [this.random.between(1, 2), this.random.chance(0.6)];
    let body: Action;
    this.loopUntil((trip, exit) => {
      const place = { ...outer, depth: outer.depth + 1, isWhole: outer.isWhole && !mayLeave };
      body = this.statements({ ...place, loopExit: mayLeave ? exit : undefined }, 4);
      return this.value(`icmp eq i32 ${trip}, ${lastTrip}`);
    });
    return (state, lanes) => {
      for (let [trip, active] = [0, lanes]; trip <= lastTrip; trip++) active = body(state, active);
      return lanes;
    };
  }

  private leaveLoop({ loopExit }: Place): Action {
    const [condition, rest] = [this.condition(this.random.pick(QUAD_VARIABLES)), this.fresh('b')];
    this.lines.push(`br i1 ${condition.name}, label %${loopExit}, label %${rest}`, `${rest}:`);
    return (state, lanes) => lanes.filter((lane) => !condition.at(state, lane, lanes));
  }

  private read(variable: string): Operand {
    return { name: this.value(`load i32, i32* %${variable}`), at: ({ values }, lane) => values[variable][lane] };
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
