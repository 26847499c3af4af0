/** What all the waves of one run share. */
import type { Driver } from '../driver/driver.ts';
import type { DataLayout } from '../../compiler/ir/data-layout.ts';
import type { Func } from '../../compiler/ir/function.ts';
import type { Module } from '../../compiler/ir/module.ts';
import { SUBNORMALS_KEPT, inheriting, subnormalModes, type SubnormalModes } from '../../compiler/ir/subnormal-modes.ts';
import { readResources, type Resource, type Shader } from '../../compiler/targets/dxil/shader.ts';
import type { Raster } from '../launch/draw.ts';
import { DEFAULT_STEP_BUDGET, volume, type Dimensions, type Launch } from '../launch/launch.ts';
import type { Region } from '../launch/memory.ts';
import { bindBuffers, type BoundBuffer, type Doubt, type RunOptions } from '../launch/results.ts';
import type { Probe } from '../launch/run.ts';
import type { Grid } from '../launch/runtime-data.ts';
import type { TraceRecorder } from '../launch/trace.ts';
import { LaunchTextures } from '../texture/launch-textures.ts';
import { AddressSpaces } from './address-spaces.ts';
import { MAX_TYPED_LANES } from './columns/lane-set.ts';
import { StackPool, canShareStacks } from './columns/private-memory.ts';
import { RegisterMaker } from './columns/register.ts';
import { needsSquareQuads } from './dxil/shader-launch.ts';
import { Views, type ResourceWatch } from './dxil/views.ts';
import { driverFor, loweredStageOf, type LoweredStage } from './lowered-shader.ts';
import { Globals } from './globals.ts';
import type { Latitude } from './latitude.ts';
import { shaderForm } from '../../compiler/targets/dxil/description.ts';
import { MemoryWatch } from './promises/memory-watch.ts';
import { usesWholeWave } from './whole-wave.ts';

export interface InterpretOptions extends RunOptions {
  /** Makes other choices than the usual ones wherever the IR leaves a choice. */
  readonly latitude?: Latitude;
  readonly resourceWatch?: ResourceWatch;
  /** Runs every instruction by its behaviour, so that lane loops can be compared with that. */
  readonly withoutLoops?: boolean;
}

export interface WaveGrid extends Grid {
  readonly waveSize: number;
  readonly raster?: Raster;
}

export class Dispatch implements Grid {
  readonly entry: Func;
  readonly module: Module;
  readonly layout: DataLayout;
  readonly workgroupSize: Dimensions;
  readonly workgroups: Dimensions;
  readonly waveSize: number;
  /** Set for a draw. */
  readonly raster: Raster | undefined;
  readonly inputs: Launch['inputs'];
  readonly dynamicLdsBytes: number;
  readonly spaces: AddressSpaces;
  readonly globals: Globals;
  /** The launch's buffers, by argument index or binding. */
  readonly buffers: Map<string, BoundBuffer>;
  readonly textures: LaunchTextures;
  /** Whether the code is for Direct3D, in whatever form. */
  readonly isDirect3d: boolean;
  readonly shader: Shader | undefined;
  /** The resources that DXIL's metadata declares. */
  readonly declared: readonly Resource[];
  readonly views: Views;
  readonly hasSquareQuads: boolean;
  readonly trace: TraceRecorder | undefined;
  readonly probe: Probe | undefined;
  readonly latitude: Latitude | undefined;
  readonly registers: RegisterMaker;
  /** Whether what is the same for every wave is computed once. */
  readonly foldsConstants: boolean;
  /** Set if the lanes of each wave share their stack. */
  readonly stacks: StackPool | undefined;
  readonly subnormals: SubnormalModes;
  readonly stepBudget: number;
  /** Direct3D's rules take the place of LLVM's promises, so a shader has none. */
  readonly watch: MemoryWatch | undefined;
  readonly doubts = new Map<Doubt, string>();
  /** Counted against the budget, and so afresh for each wave of a draw. */
  steps = 0;
  /** Set for a shader that has been lowered for hardware. */
  readonly driver: Driver | undefined;
  readonly stage: LoweredStage | undefined;
  /** Set when the arguments are bound. */
  kernelArguments: { readonly region: Region; readonly hiddenOffset: number } | undefined = undefined;

  constructor(entry: Func, launch: Launch, grid: WaveGrid, options: InterpretOptions) {
    const { module } = entry;
    this.entry = entry;
    this.module = module;
    this.layout = module.layout;
    this.workgroupSize = grid.workgroupSize;
    this.workgroups = grid.workgroups;
    this.waveSize = grid.waveSize;
    this.raster = grid.raster;
    this.inputs = launch.inputs;
    this.trace = options.trace;
    this.probe = options.probe;
    this.latitude = options.latitude;
    this.stepBudget = launch.stepBudget ?? DEFAULT_STEP_BUDGET;
    this.dynamicLdsBytes = launch.dynamicLdsBytes ?? 0;
    this.spaces = new AddressSpaces(this.layout);
    this.globals = new Globals(this.spaces, this.layout, this.dynamicLdsBytes, (region) => this.trace?.store(region));
    this.buffers = bindBuffers(launch, this.spaces.global);
    this.textures = new LaunchTextures(launch, this.buffers, this.spaces.global);
    this.isDirect3d = shaderForm(module) !== undefined;
    // DXIL's operations flush for themselves.
    this.subnormals = this.isDirect3d ? SUBNORMALS_KEPT : inheriting(subnormalModes(entry), SUBNORMALS_KEPT);
    this.shader = launch.shader;
    const mayRace = volume(grid.workgroups) > 1 || volume(grid.workgroupSize) > grid.waveSize;
    this.watch = this.isDirect3d || launch.shader ? undefined : new MemoryWatch(mayRace);
    this.declared = launch.shader?.resources ?? readResources(module);
    this.driver = driverFor(module, launch, this);
    this.views = new Views(this.textures, options.resourceWatch);
    this.hasSquareQuads = launch.shader !== undefined && needsSquareQuads(module, launch.shader);
    // Lanes that are never launched need room only in a trace and in whole-wave mode.
    const holdsAll = this.trace !== undefined || usesWholeWave(module);
    const laneCount = holdsAll ? grid.waveSize : Math.min(grid.waveSize, volume(grid.workgroupSize));
    const isTyped = !options.withoutLoops && !this.latitude && grid.waveSize <= MAX_TYPED_LANES;
    this.registers = new RegisterMaker(this.layout, laneCount, isTyped);
    this.foldsConstants = isTyped && !this.watch && !this.trace;
    this.stacks =
      this.foldsConstants && this.isDirect3d && canShareStacks(module)
        ? new StackPool(this.globals.laneVariables, volume(grid.workgroupSize), laneCount)
        : undefined;
    this.stage = loweredStageOf(this, launch);
    if (!this.trace) return;
    this.trace.waveSize = this.waveSize;
    for (const { region } of this.buffers.values()) this.trace.store(region);
  }

  /** Puts things that could happen in any order into the order of this run. */
  inOrder<T>(items: readonly T[]): readonly T[] {
    return this.latitude?.varies === 'order' ? items.toReversed() : items;
  }
}
