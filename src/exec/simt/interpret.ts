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
import { LOADER_WORKGROUP, RETURN_KEY, volume, type Launch } from '../launch/launch.ts';
import { UNDEFINED } from '../launch/memory.ts';
import type { RunResult } from '../launch/results.ts';
import { RunError, Trap, describeFailure } from '../launch/run-error.ts';
import { FLAT, GLOBAL, type GepFlags } from './address-spaces.ts';
import { bindArguments } from './arguments.ts';
import { Dispatch, type InterpretOptions } from './dispatch.ts';
import { fillResourceVariables } from './dxil/handles.ts';
import { checkShaderLaunch, refuseHighLevel, shaderToRun, waveSizeFor } from './dxil/shader-launch.ts';
import { addOutputs, hasSignatures } from './dxil/signatures.ts';
import { elementTypeFor } from './element-types.ts';
import { defaultWaveSize, defaultWorkgroupSize, findEntry } from './entry.ts';
import { Executor } from './executor.ts';
import { shiftAddresses } from './latitude.ts';
import { checkStatedLimits, dynamicLdsBytes } from './launch-limits.ts';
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
  const fn = findEntry(module, launch.kernel);
  const gepFlags: GepFlags = { arePoisoning: true, haveBeenBroken: false };
  try {
    return runOnce(fn, launch, options, gepFlags);
  } catch (error) {
    if (!(error instanceof RunError && error.kind === 'undefined-behaviour' && gepFlags.haveBeenBroken)) throw error;
    // Working C steps a pointer out of its array all the time, as `while (p < --end)` does on an empty one.
    options.trace?.clear();
    const result = runOnce(fn, launch, options, { ...gepFlags, arePoisoning: false });
    const problem = `a getelementptr leaves its object or wraps, against its flags, and leads to ${describeFailure(error)}`;
    return { ...result, doubts: new Map([['bounds', problem], ...(result.doubts ?? [])]) };
  }
}

function runOnce(fn: Func, launch: Launch, options: InterpretOptions, gepFlags: GepFlags): RunResult {
  try {
    if (fn.module.layout.isBigEndian) throw new Trap('unsupported', 'the interpreter has no big-endian memory');
    const dispatch = createDispatch(fn, launch, options);
    dispatch.spaces.gepFlags = dispatch.watch && gepFlags;
    if (dispatch.isDirect3d) placeShaderVariables(dispatch);
    else exposeVariables(dispatch);
    if (hasSignatures(dispatch.shader)) addOutputs(dispatch);
    const args = bindArguments(fn, launch, dispatch);
    for (const memory of [dispatch.spaces.global, dispatch.spaces.local]) shiftAddresses(memory, dispatch.latitude);
    runGrid(fn, args, dispatch);
    return { buffers: dispatch.buffers, steps: dispatch.steps, doubts: dispatch.watch && dispatch.doubts };
  } catch (error) {
    throw error instanceof Trap ? new RunError(error.kind, error.message, fn.origin.span) : error;
  }
}

function createDispatch(fn: Func, launch: Launch, options: InterpretOptions): Dispatch {
  const shader = shaderToRun(fn, launch);
  if (shader) checkShaderLaunch(fn, shader, launch);
  if (shaderForm(fn.module)) refuseHighLevel(fn, shader);
  const { workgroups, workgroupSize = defaultWorkgroupSize(fn), waveSize = defaultWaveSize(fn) } = launch;
  const grid = { workgroups, workgroupSize, waveSize: shader ? waveSizeFor(shader, waveSize) : waveSize };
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

function runGrid(fn: Func, args: readonly Datum[][], dispatch: Dispatch): void {
  const { waveSize } = dispatch;
  const routines = new Map<Func, Routine>();
  const routineOf = (callee: Func): Routine => {
    const routine = routines.get(callee) ?? new Routine(callee, dispatch);
    routines.set(callee, routine);
    return routine;
  };
  if (!dispatch.isDirect3d) runConstructors(dispatch, routineOf);
  const groupLanes = volume(dispatch.workgroupSize);
  const keepReturned = returnCollector(fn, dispatch);
  const groupCount = volume(dispatch.workgroups);
  for (let done = 0; done < groupCount; done++) {
    const [workgroup] = dispatch.inOrder([done, groupCount - 1 - done]);
    for (const region of dispatch.spaces.local.regions) {
      region.states.fill(UNDEFINED);
      dispatch.watch?.forget(region);
    }
    const executors = Array.from({ length: Math.ceil(groupLanes / waveSize) }, (_, index) => {
      const wave = new Wave(dispatch, workgroup, index, Math.min(waveSize, groupLanes - index * waveSize));
      const columns = args.map((values) => wave.allLanes.map((lane) => values[wave.workItemOf(lane) % values.length]));
      return new Executor(wave, routineOf, fn, columns);
    });
    runWorkgroup(dispatch.inOrder(executors));
    executors.forEach(keepReturned);
  }
}

/** The loader runs them in one lane. A shader's entry point calls its own. */
function runConstructors(dispatch: Dispatch, routineOf: (fn: Func) => Routine): void {
  for (const fn of listedFunctions(dispatch.module, 'llvm.global_ctors')) {
    if (fn.isDeclaration) throw missingBody(fn);
    if (fn.arguments.length > 0) throw new Trap('unsupported', `the constructor @${fn.name} takes arguments`);
    runWorkgroup([new Executor(new Wave(dispatch, LOADER_WORKGROUP, 0, 1), routineOf, fn, [])]);
  }
}

/** A barrier opens once no wave of the group can run. As on the hardware, it does not wait for waves that have ended. */
function runWorkgroup(executors: readonly Executor[]): void {
  let ready = executors;
  let atBarrier: Executor[] = [];
  while (ready.length > 0) {
    const spinning: Executor[] = [];
    for (const executor of ready) {
      const pause = executor.run();
      if (pause !== 'finished') (pause === 'barrier' ? atBarrier : spinning).push(executor);
    }
    if (spinning.length > 0) ready = spinning;
    else [ready, atBarrier] = [atBarrier, []];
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
      writeDatum(region, offset, type, returned[lane], layout);
      region.recordWriter(offset, stride, { ...wave.laneId, lane, site: 0 });
    }
  };
}
