/**
 * The SIMT interpreter: runs a function on a grid of workgroups, a wave at a time.
 *
 * Workgroups run in order. Within one, each wave runs until it ends or reaches a barrier. That is one of the schedules
 * that hardware may choose, so a program with a race gets one of its possible results.
 */
import { listedFunctions } from '../../compiler/ir/constructors.ts';
import type { Datum } from '../../compiler/ir/fold/datum.ts';
import type { Func } from '../../compiler/ir/function.ts';
import type { Module } from '../../compiler/ir/module.ts';
import { addressSpaceOf } from '../../compiler/ir/types.ts';
import { InputError } from '../../compiler/support/diagnostics.ts';
import { Raster } from '../launch/draw.ts';
import { LOADER_WORKGROUP, RETURN_KEY, volume, type Launch } from '../launch/launch.ts';
import { UNDEFINED } from '../launch/memory.ts';
import type { RunResult } from '../launch/results.ts';
import { RunError, Trap, describeFailure } from '../launch/run-error.ts';
import { finish, type Run, type Work } from '../launch/run.ts';
import { FLAT, GLOBAL, type GepFlags } from './address-spaces.ts';
import { bindArguments } from './arguments.ts';
import { LaneSet, lanesBelow } from './columns/lane-set.ts';
import { Dispatch, type InterpretOptions, type WaveGrid } from './dispatch.ts';
import { fillResourceVariables } from './dxil/handles.ts';
import { checkShaderLaunch, refuseHighLevel, shaderToRun, waveSizeFor } from './dxil/shader-launch.ts';
import { addOutputs, hasSignatures } from './dxil/signatures.ts';
import { elementTypeFor } from './element-types.ts';
import { defaultWaveSize, defaultWorkgroupSize, findEntry } from './entry.ts';
import { Executor } from './executor.ts';
import { shiftAddresses } from './latitude.ts';
import { checkStatedLimits, dynamicLdsBytes } from './launch-limits.ts';
import { loweredStageName } from './lowered-shader.ts';
import { Routine, missingBody } from './routine.ts';
import { writeDatum } from './stored-values.ts';
import { Wave } from './wave.ts';
import { shaderForm } from '../../compiler/targets/dxil/description.ts';
import { fillDeclaredVariables } from './dxil/intrinsics/bindings.ts';
import { fillConstantMembers } from './dxil/intrinsics/pointers.ts';

/** Larger variables are left out of the results. */
const MAX_REPORTED_BYTES = 1 << 20;

/** Throws a `RunError` when the program goes wrong, and another `InputError` when the launch does not fit it. */
export function interpret(module: Module, launch: Launch, options: InterpretOptions = {}): RunResult {
  return finish(interpreting(module, launch, options));
}

/** The same, a little at a time. The module must not change meanwhile. */
export function* interpreting(module: Module, launch: Launch, options: InterpretOptions = {}): Work<RunResult> {
  const gepFlags: GepFlags = { arePoisoning: true, haveBeenBroken: false };
  try {
    return yield* runWhole(new Interpretation(module, launch, options, gepFlags), options);
  } catch (error) {
    if (!(error instanceof RunError && error.kind === 'undefined-behaviour' && gepFlags.haveBeenBroken)) throw error;
    // Working C steps a pointer out of its array all the time, as `while (p < --end)` does on an empty one.
    options.trace?.clear();
    const lenient = new Interpretation(module, launch, options, { ...gepFlags, arePoisoning: false });
    const result = yield* runWhole(lenient, options);
    const problem = `a getelementptr leaves its object or wraps, against its flags, and leads to ${describeFailure(error)}`;
    return { ...result, doubts: new Map([['bounds', problem], ...(result.doubts ?? [])]) };
  }
}

/** A run whose workgroups the caller picks as it goes. */
export function startInterpreting(module: Module, launch: Launch, options: InterpretOptions = {}): Run {
  return new Interpretation(module, launch, options, { arePoisoning: true, haveBeenBroken: false });
}

function* runWhole(run: Run, { workgroups, latitude }: InterpretOptions): Work<RunResult> {
  const count = workgroups?.length ?? run.workgroupCount;
  for (let done = 0; done < count; done++) {
    const at = latitude?.varies === 'order' ? count - 1 - done : done;
    yield* run.workgroup(workgroups?.[at] ?? at);
    yield;
  }
  return run.result();
}

function atEntry(fn: Func, error: unknown): unknown {
  return error instanceof Trap ? new RunError(error.kind, error.message, fn.origin.span) : error;
}

class Interpretation implements Run {
  readonly raster: Raster | undefined;
  readonly workgroupCount: number;
  private readonly dispatch: Dispatch;
  private readonly args: readonly Datum[][];
  private readonly routines = new Map<Func, Routine>();
  /** Set once the global constructors have run. */
  private keepReturned: ((executor: Executor) => void) | undefined = undefined;
  private mostSteps = 0;

  constructor(module: Module, launch: Launch, options: InterpretOptions, gepFlags: GepFlags) {
    const fn = findEntry(module, launch.kernel);
    try {
      if (module.layout.isBigEndian) throw new Trap('unsupported', 'the interpreter has no big-endian memory');
      const dispatch = createDispatch(fn, launch, options);
      dispatch.spaces.gepFlags = dispatch.watch && gepFlags;
      if (dispatch.isDirect3d) placeShaderVariables(dispatch);
      else exposeVariables(dispatch);
      if (hasSignatures(dispatch.shader) && !dispatch.stage) addOutputs(dispatch);
      this.args = bindArguments(fn, launch, dispatch);
      for (const memory of [dispatch.spaces.global, dispatch.spaces.local]) shiftAddresses(memory, dispatch.latitude);
      this.dispatch = dispatch;
      this.raster = dispatch.raster;
      this.workgroupCount = volume(dispatch.workgroups);
    } catch (error) {
      throw atEntry(fn, error);
    }
  }

  *workgroup(workgroup: number): Work<void> {
    const { dispatch } = this;
    try {
      if (!this.keepReturned) {
        if (!dispatch.isDirect3d) yield* runConstructors(dispatch, this.routineOf);
        this.keepReturned = returnCollector(dispatch.entry, dispatch);
      }
      if (this.raster) dispatch.steps = 0;
      for (const region of dispatch.spaces.local.regions) {
        region.states.fill(UNDEFINED);
        dispatch.watch?.forget(region);
      }
      const executors = this.launchedLanes(workgroup).map((lanes, index) =>
        this.startWave(new Wave(dispatch, workgroup, index, lanes)),
      );
      try {
        yield* runWorkgroup(dispatch.inOrder(executors));
      } finally {
        for (const { wave } of executors) if (wave.sharedStack) dispatch.stacks?.release(wave.sharedStack);
      }
      this.mostSteps = Math.max(this.mostSteps, dispatch.steps);
      for (const executor of executors) {
        this.keepReturned(executor);
        if (executor.profile) dispatch.probe?.onWave(executor.profile);
      }
    } catch (error) {
      throw atEntry(dispatch.entry, error);
    }
  }

  result(): RunResult {
    const { buffers, watch, doubts } = this.dispatch;
    return { buffers, steps: this.mostSteps, doubts: watch && doubts };
  }

  private readonly routineOf = (fn: Func): Routine => {
    let routine = this.routines.get(fn);
    if (!routine) this.routines.set(fn, (routine = new Routine(fn, this.dispatch)));
    return routine;
  };

  private startWave(wave: Wave): Executor {
    const { entry, registers, stage } = this.dispatch;
    stage?.start(wave);
    const args = this.args.map((values, at) => {
      const register = registers.blank(entry.arguments[at].type);
      for (const lane of wave.allLanes)
        register.draft[lane] =
          stage?.argument(at, wave, lane) ?? values[Math.max(0, wave.workItemOf(lane)) % values.length];
      register.commit(wave.allLanes);
      return register;
    });
    return new Executor(wave, this.routineOf, entry, args);
  }

  /** For each wave of the workgroup. */
  private launchedLanes(workgroup: number): LaneSet[] {
    const { raster, waveSize, workgroupSize } = this.dispatch;
    if (raster)
      return [raster.isWhole(workgroup) ? lanesBelow(waveSize) : new LaneSet(raster.launchedLanes(workgroup))];
    const groupLanes = volume(workgroupSize);
    return Array.from({ length: Math.ceil(groupLanes / waveSize) }, (_, index) =>
      lanesBelow(Math.min(waveSize, groupLanes - index * waveSize)),
    );
  }
}

function createDispatch(fn: Func, launch: Launch, options: InterpretOptions): Dispatch {
  const shader = shaderToRun(fn, launch);
  if (launch.draw && shader?.stage !== 'pixel' && loweredStageName(fn, launch) !== 'pixel')
    throw new InputError('the launch has a "draw", which only a pixel shader can run', fn.origin.span);
  if (shader) checkShaderLaunch(fn, shader, launch);
  if (shaderForm(fn.module)) refuseHighLevel(fn, shader);
  const { workgroups, workgroupSize = defaultWorkgroupSize(fn), waveSize: asked = defaultWaveSize(fn) } = launch;
  const waveSize = shader ? waveSizeFor(shader, asked) : asked;
  const raster = launch.draw && new Raster(launch.draw.size, waveSize);
  const grid: WaveGrid = raster
    ? { workgroups: [raster.waveCount, 1, 1], workgroupSize: [waveSize, 1, 1], waveSize, raster }
    : { workgroups, workgroupSize, waveSize };
  checkStatedLimits(fn, grid);
  return new Dispatch(fn, { ...launch, shader, dynamicLdsBytes: dynamicLdsBytes(fn, launch) }, grid, options);
}

/** In DXIL, a variable in address space 0 is a resource, or else each thread's own. */
function placeShaderVariables(dispatch: Dispatch): void {
  fillResourceVariables(dispatch);
  fillDeclaredVariables(dispatch);
  fillConstantMembers(dispatch);
  dispatch.globals.makePrivate(
    [...dispatch.module.variables].filter(
      ({ type, isConstant, hasLocalLinkage }) => addressSpaceOf(type) === FLAT && !isConstant && hasLocalLinkage,
    ),
  );
}

/** Variables that the host could read afterwards are results too. */
function exposeVariables({ module, layout, globals, buffers }: Dispatch): void {
  for (const variable of module.variables) {
    const addressSpace = addressSpaceOf(variable.type);
    const isVisible = !variable.hasLocalLinkage && !variable.isConstant && !variable.name.startsWith('llvm.');
    const size = layout.allocSize(variable.valueType);
    if (!isVisible || (addressSpace !== FLAT && addressSpace !== GLOBAL) || size === 0 || size > MAX_REPORTED_BYTES)
      continue;
    globals.valueOf(variable);
    const type = elementTypeFor(variable.valueType, layout);
    buffers.set(`@${variable.name}`, { type, region: globals.regionOf(variable) });
  }
}

/** The loader runs them in one lane. A shader's entry point calls its own. */
function* runConstructors(dispatch: Dispatch, routineOf: (fn: Func) => Routine): Work<void> {
  for (const fn of listedFunctions(dispatch.module, 'llvm.global_ctors')) {
    if (fn.isDeclaration) throw missingBody(fn);
    if (fn.arguments.length > 0) throw new Trap('unsupported', `the constructor @${fn.name} takes arguments`);
    yield* runWorkgroup([new Executor(new Wave(dispatch, LOADER_WORKGROUP, 0, lanesBelow(1)), routineOf, fn, [])]);
  }
}

/**
 * A barrier opens once no wave of the group can run. As on the hardware, it does not wait for waves that have ended.
 */
function* runWorkgroup(executors: readonly Executor[]): Work<void> {
  let ready = executors;
  let atBarrier: Executor[] = [];
  while (ready.length > 0) {
    const spinning: Executor[] = [];
    for (const executor of ready) {
      let pause = executor.run();
      for (; pause === 'interrupted'; pause = executor.run()) yield;
      if (pause !== 'finished') (pause === 'barrier' ? atBarrier : spinning).push(executor);
    }
    if (spinning.length > 0) ready = spinning;
    else [ready, atBarrier] = [atBarrier, []];
    if (ready.length > 0) yield;
  }
}

/** Makes the buffer of returned values, if the function returns any, and gives what fills it from a finished wave. */
function returnCollector(fn: Func, dispatch: Dispatch): (executor: Executor) => void {
  const { layout } = dispatch;
  const type = fn.functionType.result;
  const stride = layout.allocSize(type);
  if (stride === 0) return () => {};
  const size = stride * volume(dispatch.workgroups) * volume(dispatch.workgroupSize);
  const region = dispatch.spaces.global.allocate('the returned value', size, { zeroed: true, tracksWriters: true });
  dispatch.buffers.set(RETURN_KEY, { type: elementTypeFor(type, layout), region });
  return ({ wave, returned }) => {
    for (const lane of wave.allLanes) {
      const offset = stride * wave.workItemOf(lane);
      writeDatum(region, offset, type, returned.get(lane), layout);
      region.recordWriter(offset, stride, { ...wave.laneId, lane, site: 0 });
    }
  };
}
