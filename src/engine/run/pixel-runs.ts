/** A picture has thousands of waves. Run and the stepper take only the workgroup of one pixel. */
import { DISCARDED_KEY, outputKey, Raster } from '../../exec/launch/draw.ts';
import { elementSize } from '../../exec/launch/elements.ts';
import { volume, type Launch } from '../../exec/launch/launch.ts';
import type { BoundBuffer } from '../../exec/launch/results.ts';
import type { LaneId } from '../../exec/launch/run-error.ts';
import type { PixelChoice } from '../../protocol/index.ts';

/** A draw of up to this many pixels is run whole. */
const SMALL_DRAW = 1024;

export function rasterOf({ draw, waveSize = 32 }: Launch): Raster | undefined {
  return draw && new Raster(draw.size, waveSize);
}

/** Undefined if the launch does not reach that pixel. */
export function laneOfPixel(launch: Launch, { x, y, thread }: Omit<PixelChoice, 'size'>): LaneId | undefined {
  const raster = rasterOf(launch);
  if (raster) {
    const { wave, lane } = raster.laneAt(x, y);
    return x < raster.width && y < raster.height ? { workgroup: wave, wave: 0, lane } : undefined;
  }
  const { workgroups, workgroupSize = [1, 1, 1], waveSize = 32 } = launch;
  const threads = volume(workgroupSize);
  if (thread === undefined || thread >= threads * volume(workgroups)) return undefined;
  const inGroup = thread % threads;
  return { workgroup: Math.floor(thread / threads), wave: Math.floor(inGroup / waveSize), lane: inGroup % waveSize };
}

/** The pixel that was chosen, if the launch has it. A draw's middle stands in for none. */
export function pixelToFollow(launch: Launch, chosen: PixelChoice | undefined): (LaneId & Place) | undefined {
  const size = launch.draw?.size;
  for (const pixel of [chosen, size && { x: size[0] >> 1, y: size[1] >> 1 }]) {
    const id = pixel && laneOfPixel(launch, pixel);
    if (id) return { ...id, x: pixel.x, y: pixel.y };
  }
  return undefined;
}

interface Place {
  readonly x: number;
  readonly y: number;
}

/** Whether to run all of a launch. What it expects may lie in any pixel. */
export function isRunWhole({ draw, expect }: Launch, chosen: PixelChoice | undefined): boolean {
  return !chosen && (!draw || expect !== undefined || draw.size[0] * draw.size[1] <= SMALL_DRAW);
}

export function holdsPixels({ draw }: Launch, key: string, { shape }: Pick<BoundBuffer, 'shape'>): boolean {
  return shape !== undefined || (draw !== undefined && (key === DISCARDED_KEY || key.startsWith(outputKey(''))));
}

/** The entries of a picture that a run is about, with the name of each. `workgroup` is set if only that one ran. */
export function shownPixels(launch: Launch, buffer: BoundBuffer, workgroup: number | undefined): Map<number, string> {
  const { region, shape, type, channels = 1 } = buffer;
  const raster = shape ? undefined : rasterOf(launch);
  const width = shape?.width ?? raster?.width ?? 1;
  const bytes = channels * elementSize(type);
  const entries =
    raster && workgroup !== undefined
      ? raster.launchedLanes(workgroup).map((lane) => raster.pixel(workgroup, lane))
      : Array.from({ length: region.size / bytes }, (_, entry) => entry);
  const isShown = (entry: number): boolean =>
    raster ? entry >= 0 : workgroup === undefined || region.isStored(entry * bytes, 1);
  // Past the first layer of the first mip, and among samples, an entry's number says more than a place would.
  const placed = shape ? (shape.samples === 1 ? shape.width * shape.height : 0) : Infinity;
  const nameOf = (entry: number): string =>
    entry < placed ? `(${entry % width}, ${Math.floor(entry / width)})` : String(entry);
  return new Map(entries.filter(isShown).map((entry) => [entry, nameOf(entry)]));
}
