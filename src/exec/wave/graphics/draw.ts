/** What the driver and the hardware do before a pixel or vertex shader's first instruction. */
import { defined } from '../../../compiler/support/assert.ts';
import { InputError } from '../../../compiler/support/diagnostics.ts';
import { Attributes } from '../../driver/attributes.ts';
import type { Driver } from '../../driver/driver.ts';
import { Exports } from '../../driver/exports.ts';
import { Stage, type LaneWords, type StageGrid } from '../../driver/stage.ts';
import { Raster } from '../../launch/draw.ts';
import { volume, type Launch } from '../../launch/launch.ts';
import { Region, type Memory } from '../../launch/memory.ts';
import { bindBuffers, type BoundBuffer, type RunOptions } from '../../launch/results.ts';
import type { Kernel } from '../assembly/kernel.ts';
import type { StageArguments } from '../assembly/shader.ts';
import { BarrierRaces } from '../checks/barrier-races.ts';
import { MAX_PRIVATE_BYTES, checkWaveSize, createDriver, type Launcher } from '../dispatch.ts';
import { breakRule, refuse } from '../faults.ts';
import { SCRATCH_BASE, WaveMemory, type WorkgroupMemory } from '../memory/wave-memory.ts';
import type { Processor } from '../processors.ts';
import { EXEC, FIRST_VGPR, FLAT_SCRATCH } from '../registers.ts';
import { Wave } from '../wave.ts';
import { QuadWatch } from './quad-watch.ts';
import { StageWave } from './stage-wave.ts';

/** How many pixels or vertices are run unless the launch says. */
const USUAL_LANES = 32;

/** The hardware loads those of a pixel's inputs that are enabled, in this order, whatever the shader expects. */
// prettier-ignore
const PIXEL_INPUTS = [
  'perspective.sample', 'perspective.center', 'perspective.centroid', 'perspective.pull',
  'linear.sample', 'linear.center', 'linear.centroid',
  'position.x', 'position.y', 'position.z', 'position.w', 'front.face', 'ancillary', 'coverage',
];

function pixelInputs({ scalar, vector }: StageArguments): string[] {
  const has = (prefix: string): boolean => vector.some((name) => name.startsWith(prefix));
  const stray = vector.find((name) => !PIXEL_INPUTS.includes(name));
  if (stray) refuse(`a pixel shader has no input ${stray}`);
  if (scalar.at(-1) !== 'primitive.mask') breakRule("the primitive mask follows a pixel shader's other SGPRs");
  if (!has('perspective.') && (!has('linear.') || has('position.w')))
    breakRule('the hardware hangs unless a pixel shader takes some weights, and with position.w, perspective ones');
  return PIXEL_INPUTS.filter((name) => vector.includes(name));
}

function gridOf(launch: Launch, { waveSize }: Kernel, { stage }: StageArguments): StageGrid {
  if (!launch.draw) {
    const { workgroups, workgroupSize = [USUAL_LANES, 1, 1] } = launch;
    return { workgroups, workgroupSize, waveSize, raster: undefined };
  }
  if (stage !== 'pixel') throw new InputError('the launch has a "draw", which only a pixel shader can run');
  const raster = new Raster(launch.draw.size, waveSize);
  return { workgroups: [raster.waveCount, 1, 1], workgroupSize: [waveSize, 1, 1], waveSize, raster };
}

export class Draw implements Launcher {
  readonly buffers: Map<string, BoundBuffer>;
  readonly raster: Raster | undefined;
  readonly workgroupCount: number;
  private readonly processor: Processor;
  private readonly kernel: Kernel;
  private readonly options: RunOptions;
  private readonly driver: Driver;
  private readonly stage: Stage;
  private readonly attributes: Attributes;
  private readonly exports: Exports;
  private readonly scalars: readonly number[];
  private readonly vectors: readonly LaneWords[];

  constructor(processor: Processor, kernel: Kernel, launch: Launch, memory: Memory, options: RunOptions) {
    const args = defined(kernel.arguments, "a shader's arguments");
    checkWaveSize(kernel, launch);
    if (kernel.descriptor.private_segment_fixed_size > MAX_PRIVATE_BYTES)
      breakRule(`a lane has at most ${MAX_PRIVATE_BYTES} bytes of private memory`);
    const grid = gridOf(launch, kernel, args);
    this.processor = processor;
    this.kernel = kernel;
    this.options = options;
    this.raster = grid.raster;
    this.workgroupCount = volume(grid.workgroups);
    this.buffers = bindBuffers(launch, memory);
    this.driver = createDriver(processor, kernel, launch, this.buffers, memory);
    this.stage = new Stage(args.stage, this.driver, grid);
    this.attributes = new Attributes(this.stage);
    this.exports = new Exports(this.stage, options.trace);
    const source = (name: string): LaneWords => this.stage.argument(name) ?? refuse(`a shader has no argument ${name}`);
    this.scalars = args.scalar.flatMap((name) => source(name)({ workgroup: 0, wave: 0, lane: 0 }));
    this.vectors = (args.stage === 'pixel' ? pixelInputs(args) : args.vector).map(source);
  }

  createWaves(workgroup: number): Wave[] {
    const { processor, kernel, stage, options } = this;
    const shared: WorkgroupMemory = {
      workgroup,
      global: this.driver.machine.memory,
      local: new Region('LDS', 0, 0),
      races: new BarrierRaces(0),
      trace: options.trace,
      driver: this.driver,
      keepsUndefined: options.keepsUndefined ?? false,
      stage,
    };
    return Array.from({ length: Math.ceil(volume(stage.grid.workgroupSize) / kernel.waveSize) }, (_, index) => {
      const memory = new WaveMemory(shared, index, kernel.waveSize, kernel.descriptor.private_segment_fixed_size);
      const wave = new Wave(processor, kernel, memory);
      wave.stage = new StageWave(wave, stage, this.attributes, this.exports);
      this.setRegisters(wave, wave.stage);
      if (stage.name === 'pixel') wave.quads = new QuadWatch(wave);
      return wave;
    });
  }

  /** A wave starts with only its pixels active, but with inputs for their whole quads. */
  private setRegisters(wave: Wave, stage: StageWave): void {
    const { scratchOffset } = wave.memory;
    this.scalars.forEach((word, register) => wave.write(register, 0, word));
    if (this.kernel.descriptor.private_segment_fixed_size > 0) {
      if (this.processor.graphics?.setsScratchBase) wave.writePair(FLAT_SCRATCH, SCRATCH_BASE + scratchOffset);
      else wave.write(this.scalars.length, 0, scratchOffset);
    }
    wave.writePair(EXEC, 0);
    for (let lane = 0; lane < wave.size; lane++) {
      if (stage.isReal(lane)) wave.write(EXEC + (lane >> 5), 0, -1, 0, 1 << lane);
      else if (this.stage.name !== 'pixel' || !stage.isReal(lane & ~3)) continue;
      const words = this.vectors.flatMap((read) => read(stage.idOf(lane)));
      if (words.length > this.kernel.descriptor.next_free_vgpr)
        breakRule(`the shader's inputs take ${words.length} VGPRs, which is more than its .vgpr_count`);
      words.forEach((word, register) => wave.write(FIRST_VGPR + register, lane, word));
    }
  }
}
