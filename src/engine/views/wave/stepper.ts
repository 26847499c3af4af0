/** Follows one wave through a run, forwards and backwards, by recording it once and moving about in the record. */
import { elementSize, type ElementType } from '../../../exec/launch/elements.ts';
import { launchBuffers, volume, type Launch } from '../../../exec/launch/launch.ts';
import type { Region } from '../../../exec/launch/memory.ts';
import { describeBuffer } from '../../../exec/launch/results.ts';
import type { LaneId } from '../../../exec/launch/run-error.ts';
import type { Work } from '../../../exec/launch/run.ts';
import { TraceCursor } from '../../../exec/launch/trace-cursor.ts';
import { TraceRecorder, type Trace } from '../../../exec/launch/trace.ts';
import {
  isUnavailable,
  type Answer,
  type BufferView,
  type NumberFormat,
  type Timeline,
  type Visit,
  type WaveRequest,
  type WaveState,
} from '../../../protocol/index.ts';
import { asUnavailable } from '../../refusals.ts';
import { launchForPage } from '../../run/launches.ts';
import { holdsPixels, pixelToFollow } from '../../run/pixel-runs.ts';
import { shared } from '../../run/paced.ts';
import { bufferNames, runView } from '../../run/run-view.ts';
import type { Steps } from '../../steps.ts';
import { laneCountOf, registerRows } from './registers.ts';
import { Sites } from './sites.ts';
import { spellMemory } from './values.ts';
import { namerAt } from './variables.ts';

const MAX_TRACED_STEPS = 20_000;
const MAX_MEMORY_ELEMENTS = 1024;

/** Leaves out pictures, which are large and of which one wave stores a few pixels. */
class PixelRecorder extends TraceRecorder {
  private readonly launch: Launch;

  constructor(launch: Launch, { workgroup, wave }: LaneId) {
    super(workgroup, wave, MAX_TRACED_STEPS);
    this.launch = launch;
  }

  override store(region: Region, offset?: number, size?: number): void {
    const isTexture = 'texture' in (this.launch.resources[region.name] ?? {});
    if (!isTexture && !holdsPixels(this.launch, region.name, {})) super.store(region, offset, size);
  }
}

interface Recording {
  readonly trace: Trace;
  readonly wave: number;
  readonly waveCount: number;
  readonly pixel: Timeline['pixel'];
  readonly launch: Launch;
  readonly buffers: readonly BufferView[];
  readonly names: ReadonlyMap<string, string>;
  readonly sites: Sites;
  readonly cursor: TraceCursor;
  /** A cursor that stays at the start, to tell what has changed in memory. */
  readonly initial: TraceCursor;
}

/** The last recording of each set of steps. */
const recordings = new WeakMap<Steps, { readonly key: string; readonly recording: () => Work<Answer<Recording>> }>();

export function* timelineOf(steps: Steps, request: WaveRequest): Work<Answer<Timeline>> {
  const recording = yield* recordingFor(steps, request);
  if (isUnavailable(recording)) return recording;
  const { trace, wave, waveCount, pixel, sites } = recording;

  const visits: Visit[] = [];
  trace.steps.forEach(({ site, block, active }, position) => {
    const found = sites.at(site);
    const name = found.block?.name ?? block;
    const last = visits.at(-1);
    if (last?.block === name && last.lanes === active) visits[visits.length - 1] = { ...last, length: last.length + 1 };
    else visits.push({ block: name, start: position, length: 1, lanes: active });
  });
  return {
    laneCount: laneCountOf(trace),
    wave,
    waveCount,
    pixel,
    visits,
    ids: Int32Array.from(trace.steps, ({ site }) => sites.at(site).line.id ?? 0),
    truncated: trace.truncated,
  };
}

export function* waveStateAt(
  steps: Steps,
  request: WaveRequest & { readonly position: number },
): Work<Answer<WaveState>> {
  const recording = yield* recordingFor(steps, request);
  if (isUnavailable(recording)) return recording;
  const { trace, sites, cursor } = recording;
  const { position, numberFormat = 'auto' } = request;
  cursor.seek(position);

  const { next } = cursor;
  const site = next && sites.at(next.site);
  const nameOf = namerAt(steps, request.step, trace, sites, cursor.position);
  const inFlight = trace.steps[cursor.position - 1]?.pending ?? [];
  return {
    next: site && {
      line: site.line,
      block: site.block?.name ?? next.block,
      blockId: site.block?.id,
      lanes: next.active,
    },
    waiting:
      next?.waiting?.map((group) => ({ ...group, blockId: sites.blockNamed(next.function, group.block)?.id })) ?? [],
    registers: registerRows(trace, sites, cursor.position, numberFormat, nameOf),
    pending: inFlight.map(({ counter, site: issuer }) => ({ counter, text: sites.at(issuer).line.text.trim() })),
    memory: memoryViews(recording, numberFormat),
  };
}

export function* recordingFor(steps: Steps, request: WaveRequest): Work<Answer<Recording>> {
  const key = JSON.stringify([
    request.step,
    request.function,
    request.launch,
    request.budget,
    request.wave,
    request.pixel,
  ]);
  const known = recordings.get(steps);
  const recording = known?.key === key ? known.recording : shared(record(steps, request));
  recordings.set(steps, { key, recording });
  return yield* recording();
}

/** A run that ends in a fault is recorded up to the fault. */
function* record(steps: Steps, request: WaveRequest): Work<Answer<Recording>> {
  let launch: Launch;
  try {
    launch = launchForPage(steps, request, request.pixel?.size).budgeted;
  } catch (error) {
    return asUnavailable(error);
  }
  const pixel = pixelToFollow(launch, request.pixel);
  const trace = pixel ? new PixelRecorder(launch, pixel) : new TraceRecorder(0, request.wave, MAX_TRACED_STEPS);
  const result = yield* runView(steps, request, { trace });
  if (isUnavailable(result)) return result;
  const lanes = volume(launch.workgroupSize ?? [1, 1, 1]);
  const waveCount = pixel ? 1 : Math.ceil(lanes / (launch.waveSize ?? trace.waveSize));
  // Wider waves are fewer.
  if (!pixel && request.wave >= waveCount) return yield* record(steps, { ...request, wave: waveCount - 1 });
  if (trace.steps.length === 0) {
    return {
      unavailable: result.fault ? 'There is nothing to step through.' : `Wave ${request.wave} ran no instruction.`,
    };
  }
  return {
    trace,
    wave: trace.wave,
    waveCount,
    pixel: pixel && { x: pixel.x, y: pixel.y, lane: pixel.lane },
    launch,
    buffers: result.buffers,
    names: bufferNames(steps, launch),
    sites: new Sites(steps, request.step, trace.steps),
    cursor: new TraceCursor(trace),
    initial: new TraceCursor(trace),
  };
}

/** The launch's buffers in their own types, and other memory that has been written, such as LDS, as words. */
function memoryViews({ launch, buffers, names, cursor, initial }: Recording, format: NumberFormat): BufferView[] {
  const types = new Map([...launchBuffers(launch)].map(([key, { type }]) => [describeBuffer(key), type]));
  for (const { key, type } of buffers) types.set(describeBuffer(key), type as ElementType);
  const titles = new Map([...names].map(([key, name]) => [describeBuffer(key), name]));
  return [...cursor.memory].map(([region, bytes]) => {
    const type = types.get(region) ?? 'u32';
    let end = 0;
    for (const offset of bytes.keys()) end = Math.max(end, offset + 1);
    const count = Math.min(Math.ceil(end / elementSize(type)), MAX_MEMORY_ELEMENTS);
    const before = spellMemory(initial.memory.get(region) ?? new Map(), type, count, format);
    return {
      key: region,
      name: titles.get(region) || region,
      type,
      before,
      after: spellMemory(bytes, type, count, format),
    };
  });
}
