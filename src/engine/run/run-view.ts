/** Runs one step for the page. */
import { bindingName } from '../../exec/simt/dxil/views.ts';
import { elementSize } from '../../exec/launch/elements.ts';
import { formatLaunch } from '../../exec/launch/format-launch.ts';
import { createGlobalMemory } from '../../exec/launch/memory.ts';
import type { Launch } from '../../exec/launch/launch.ts';
import {
  bindBuffers,
  elementAt,
  elementCount,
  unmetExpectation,
  type BoundBuffer,
  type RunOptions,
  type RunResult,
} from '../../exec/launch/results.ts';
import { RunError } from '../../exec/launch/run-error.ts';
import type { Work } from '../../exec/launch/run.ts';
import {
  isUnavailable,
  type Answer,
  type BufferView,
  type Fault,
  type NumberFormat,
  type RunRequest,
  type RunResult as RunView,
} from '../../protocol/index.ts';
import { asUnavailable } from '../refusals.ts';
import type { Steps } from '../steps.ts';
import { firstModule, launchForPage } from './launches.ts';
import { spellInFormat } from './number-formats.ts';
import { holdsPixels, isRunWhole, pixelToFollow, shownPixels } from './pixel-runs.ts';

export function* runView(steps: Steps, request: RunRequest, options: RunOptions = {}): Work<Answer<RunView>> {
  try {
    const { shown, budgeted, strays } = launchForPage(steps, request, request.pixel?.size);
    const isWhole = isRunWhole(budgeted, request.pixel) && !(budgeted.draw && options.trace);
    const only = isWhole ? undefined : pixelToFollow(budgeted, request.pixel);
    const names = bufferNames(steps, shown);
    const executable = steps.executable(request.step);
    if (isUnavailable(executable)) return executable;
    const about = {
      launch: formatLaunch(shown),
      kernel: shown.kernel,
      waveSizeClash: waveSizeClash(steps, shown),
      pixel: only && { x: only.x, y: only.y },
      strays,
    };
    try {
      const result = yield* executable.running(budgeted, { ...options, workgroups: only && [only.workgroup] });
      const unmet = only ? undefined : unmetExpectation(shown, result);
      const buffers = bufferViews(budgeted, result, names, request.numberFormat ?? 'auto', only?.workgroup);
      if (only) return { ...about, buffers };
      if (unmet) return { ...about, buffers, fault: { message: unmet } };
      return { ...about, buffers, expectationsMet: Object.values(shown.expect ?? {}).flat().length || undefined };
    } catch (error) {
      if (!(error instanceof RunError)) throw error;
      return { ...about, buffers: [], fault: faultOf(error, budgeted, steps, request.step) };
    }
  } catch (error) {
    return asUnavailable(error);
  }
}

function waveSizeClash(steps: Steps, launch: Launch): RunView['waveSizeClash'] {
  const options = steps.compilation?.plan.options;
  const compiled = options?.cpu ? options.waveSize : undefined;
  const asked = launch.waveSize;
  if (!compiled || !asked || asked === compiled) return undefined;
  return { asked, compiled, launch: formatLaunch({ ...launch, waveSize: undefined }) };
}

/** What the source calls each buffer, by its key. */
export function bufferNames(steps: Steps, { kernel, shader }: Launch): Map<string, string> {
  if (shader) return new Map(shader.resources.toReversed().map((resource) => [bindingName(resource), resource.name]));
  if (steps.signatures)
    return new Map(steps.signatures.argumentNames(kernel ?? '').map((name, index) => [String(index), name]));
  const args = firstModule(steps, kernel).findFunction(kernel ?? '')?.arguments ?? [];
  return new Map(args.map(({ index, name }) => [String(index), name]));
}

function bufferViews(
  launch: Launch,
  result: RunResult,
  names: ReadonlyMap<string, string>,
  format: NumberFormat,
  workgroup: number | undefined,
): BufferView[] {
  const initial = bindBuffers(launch, createGlobalMemory());
  const spell = (buffer: BoundBuffer | undefined, indices: readonly number[]): string[] => {
    if (!buffer) return [];
    const size = elementSize(buffer.type);
    const bitsAt = (index: number): bigint => (format === 'auto' ? 0n : buffer.region.readBits(index * size, size));
    return indices.map((index) => spellInFormat(buffer.type, elementAt(buffer, index), bitsAt(index), format));
  };
  return [...result.buffers].map(([key, buffer]) => {
    const { type, channels } = buffer;
    const pixels = holdsPixels(launch, key, buffer) ? shownPixels(launch, buffer, workgroup) : undefined;
    const elementsOf = (entry: number): number[] => countTo(channels ?? 1).map((at) => entry * (channels ?? 1) + at);
    const indices = pixels ? [...pixels.keys()].flatMap(elementsOf) : countTo(elementCount(buffer));
    return {
      key,
      name: names.get(key) || undefined,
      type,
      channels,
      places: pixels && [...pixels.values()],
      before: spell(initial.get(key), indices),
      after: spell(buffer, indices),
    };
  });
}

function countTo(length: number): number[] {
  return Array.from({ length }, (_, index) => index);
}

export function faultOf(
  { message, instruction, lane, span, kind }: RunError,
  launch: Launch,
  steps: Steps,
  step: number = 0,
): Fault {
  // A dump's lines are those of a module pieced together from it, which the user never sees.
  const own = step >= (steps.sourceStep ?? Infinity) ? span : undefined;
  return {
    message,
    instruction,
    lane: lane?.lane,
    sourceLine: own?.line,
    sourceFile: own?.file,
    span: own,
    spentBudget: kind === 'step-budget' ? launch.stepBudget : undefined,
  };
}
