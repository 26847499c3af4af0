/**
 * A draw: which pixel each lane shades, what its inputs are, and where its outputs go.
 *
 * Each wave shades one tile and is a workgroup of its own, numbered by rows of tiles. Each four lanes are a 2 by 2
 * quad. A quad that the picture's edge cuts has helper lanes past the edge, and one that is wholly outside is not
 * launched.
 */
import { fusedMultiplyAdd32 } from '../../compiler/support/float-arithmetic.ts';
import { float32ToNumber, numberToFloat32 } from '../../compiler/support/float.ts';
import { elementToBits, type Element, type ElementType } from './elements.ts';
import type { AffineInput, Input, Launch } from './launch.ts';
import type { Memory } from './memory.ts';
import type { BoundBuffer } from './results.ts';
import { Trap } from './run-error.ts';

/** The key of the results that says which pixels were discarded. */
export const DISCARDED_KEY = 'discarded';

export const POSITION = 'SV_Position0';

export function outputKey(semantic: string): string {
  return `out.${semantic}`;
}

/** Lanes fill a tile in Morton order: the even bits of a lane's index are its column, and the odd ones its row. */
export function columnInTile(lane: number): number {
  return (lane & 1) | ((lane >> 1) & 2) | ((lane >> 2) & 4) | ((lane >> 3) & 8);
}

export function rowInTile(lane: number): number {
  return columnInTile(lane >> 1);
}

function spreadBits(value: number): number {
  return (value & 1) | ((value & 2) << 1) | ((value & 4) << 2) | ((value & 8) << 3);
}

export class Raster {
  readonly width: number;
  readonly height: number;
  readonly waveSize: number;
  /** 8 by 4 for 32 lanes, and 8 by 8 for 64. */
  readonly tileWidth: number;
  readonly tileHeight: number;
  readonly tilesAcross: number;
  readonly waveCount: number;

  constructor([width, height]: readonly [number, number], waveSize: number) {
    this.width = width;
    this.height = height;
    this.waveSize = waveSize;
    this.tileWidth = columnInTile(waveSize - 1) + 1;
    this.tileHeight = waveSize / this.tileWidth;
    this.tilesAcross = Math.ceil(width / this.tileWidth);
    this.waveCount = this.tilesAcross * Math.ceil(height / this.tileHeight);
  }

  get pixelCount(): number {
    return this.width * this.height;
  }

  x(wave: number, lane: number): number {
    return (wave % this.tilesAcross) * this.tileWidth + columnInTile(lane);
  }

  y(wave: number, lane: number): number {
    return Math.floor(wave / this.tilesAcross) * this.tileHeight + rowInTile(lane);
  }

  /** The lane's place in the results, which go by rows. It is -1 outside the picture. */
  pixel(wave: number, lane: number): number {
    const x = this.x(wave, lane);
    const y = this.y(wave, lane);
    return x < this.width && y < this.height ? y * this.width + x : -1;
  }

  /** Whether each of the wave's lanes has a pixel. */
  isWhole(wave: number): boolean {
    return this.pixel(wave, this.waveSize - 1) >= 0;
  }

  /** Every lane of the quads that touch the picture. Those without a pixel start as helpers. */
  launchedLanes(wave: number): number[] {
    const lanes: number[] = [];
    for (let lane = 0; lane < this.waveSize; lane += 4) {
      if (this.pixel(wave, lane) >= 0) lanes.push(lane, lane + 1, lane + 2, lane + 3);
    }
    return lanes;
  }

  laneAt(x: number, y: number): { readonly wave: number; readonly lane: number } {
    return {
      wave: Math.floor(y / this.tileHeight) * this.tilesAcross + Math.floor(x / this.tileWidth),
      lane: spreadBits(x % this.tileWidth) | (spreadBits(y % this.tileHeight) << 1),
    };
  }

  /**
   * The barycentric weight of the top right corner, at a distance from the left edge. A pixel's centre is `x + 0.5`.
   */
  i(across: number): number {
    return Math.fround(across / this.width);
  }

  /** That of the bottom left corner. */
  j(down: number): number {
    return Math.fround(down / this.height);
  }
}

/** One component of an input as the hardware holds it: the first corner's bits, and the steps to the other two. */
export interface Plane {
  readonly bits: number;
  readonly p0: number;
  readonly p10: number;
  readonly p20: number;
}

export function planeOf({ type, corners }: AffineInput, component: number): Plane {
  const [bits, ...others] = corners.map((corner) => wordOf(type, corner[component]));
  const p0 = float32ToNumber(bits);
  const [p10, p20] = others.map((other) => Math.fround(float32ToNumber(other) - p0));
  return { bits, p0, p10, p20 };
}

/** An input is `interpolated(interpolated(p0, i, p10), j, p20)`, so that IR and assembly round it alike. */
export function interpolated(base: number, weight: number, step: number): number {
  return fusedMultiplyAdd32(weight, step, base);
}

function wordOf(type: ElementType, element: Element): number {
  return Number(elementToBits(type, element));
}

/** The bits of one component of an input in a pixel, or at an offset from its centre. */
export type InputReader = (x: number, y: number, offsetX: number, offsetY: number) => number;

export interface InputUse {
  readonly semantic: string;
  readonly component: number;
  /** How many components the shader declares. */
  readonly columns: number;
  /** An input that is not interpolated has its first corner's value everywhere. */
  readonly isFlat: boolean;
}

/** What the rasteriser gives unless the launch does, by component. */
const USUAL_INPUTS: Readonly<Record<string, readonly number[] | undefined>> = {
  [POSITION]: [0, 0, numberToFloat32(0.5), numberToFloat32(1)],
  SV_IsFrontFace0: [1],
  SV_PrimitiveID0: [0],
  SV_RenderTargetArrayIndex0: [0],
  SV_ViewportArrayIndex0: [0],
  SV_SampleIndex0: [0],
  SV_ViewID0: [0],
  SV_Coverage0: [1],
  SV_InnerCoverage0: [1],
};

export function hasUsualValue(semantic: string): boolean {
  return USUAL_INPUTS[semantic] !== undefined;
}

export function missingInput(semantic: string): Trap {
  return new Trap('unsupported', `the launch's "inputs" have nothing for ${semantic}`);
}

export function inputReader(raster: Raster, inputs: Launch['inputs'], use: InputUse): InputReader {
  const { semantic, component } = use;
  const input: Input | undefined = inputs?.[semantic];
  if (input && 'corners' in input && (semantic !== POSITION || component < input.corners[0].length))
    return affineReader(raster, input, use);
  if (semantic === POSITION && component === 0) return (x, _y, offset) => numberToFloat32(x + 0.5 + offset);
  if (semantic === POSITION && component === 1) return (_x, y, _, offset) => numberToFloat32(y + 0.5 + offset);
  if (input && 'buffer' in input && input.buffer.length > 0) {
    const words = Uint32Array.from(input.buffer, (element) => wordOf(input.type, element));
    const { width, height } = raster;
    return (x, y) =>
      words[((Math.min(y, height - 1) * width + Math.min(x, width - 1)) * use.columns + component) % words.length];
  }
  const usual = USUAL_INPUTS[semantic]?.[component];
  if (usual === undefined) throw missingInput(semantic);
  return () => usual;
}

function affineReader(raster: Raster, input: AffineInput, { semantic, component, isFlat }: InputUse): InputReader {
  if (component >= input.corners[0].length) throw missingInput(`component ${'xyzw'[component]} of ${semantic}`);
  const { bits, p0, p10, p20 } = planeOf(input, component);
  if (isFlat || input.type !== 'f32') return () => bits;
  return (x, y, offsetX, offsetY) =>
    numberToFloat32(interpolated(interpolated(p0, raster.i(x + 0.5 + offsetX), p10), raster.j(y + 0.5 + offsetY), p20));
}

/** An input that is `interpolated(across[x], down[y], step)`, so that a wave can read it from tables. */
export interface Ramp {
  readonly across: Float32Array;
  readonly down: Float32Array;
  readonly step: number;
}

/** It gives what `inputReader` does at the centres of pixels. Undefined for an input that is not smooth. */
export function rampOf(raster: Raster, inputs: Launch['inputs'], use: InputUse): Ramp | undefined {
  const { semantic, component, isFlat } = use;
  const input: Input | undefined = inputs?.[semantic];
  // Helper lanes lie one pixel past the edge.
  const table = (extent: number, at: (centre: number) => number): Float32Array =>
    new Float32Array(extent + 1).map((_, pixel) => at(pixel + 0.5));
  const ramp = (across: (x: number) => number, down: (y: number) => number, step: number): Ramp => ({
    across: table(raster.width, across),
    down: table(raster.height, down),
    step,
  });
  if (input && 'corners' in input && component < input.corners[0].length) {
    if (isFlat || input.type !== 'f32') return undefined;
    const { p0, p10, p20 } = planeOf(input, component);
    return ramp(
      (x) => interpolated(p0, raster.i(x), p10),
      (y) => raster.j(y),
      p20,
    );
  }
  if (semantic !== POSITION || component > 1) return undefined;
  return ramp(
    (x) => (component === 0 ? x : 0),
    (y) => y,
    component,
  );
}

/** Noting who wrote each output would take a larger picture longer than shading it. */
const MAX_TRACKED_PIXELS = 128 * 128;

export interface Output {
  readonly semantic: string;
  /** `f32`, `i32` or `u32`. */
  readonly type: ElementType;
  readonly channels: number;
}

/** The results of `count` pixels or vertices, by key. Outputs start undefined, and only pixels have `discarded`. */
export function allocateOutputs(
  memory: Memory,
  outputs: readonly Output[],
  count: number,
  mayDiscard: boolean,
): Map<string, BoundBuffer> {
  const buffers = new Map<string, BoundBuffer>();
  const add = (key: string, type: ElementType, channels: number, zeroed: boolean): void => {
    const region = memory.allocate(key, 4 * count * channels, { zeroed, tracksWriters: count <= MAX_TRACKED_PIXELS });
    buffers.set(key, { type, channels, region });
  };
  for (const { semantic, type, channels } of outputs) add(outputKey(semantic), type, channels, false);
  if (mayDiscard) add(DISCARDED_KEY, 'u32', 1, true);
  return buffers;
}
