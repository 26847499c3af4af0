/** What a run leaves behind, and how that is checked against a launch's `expect`. */
import { floatToNumber } from '../../compiler/support/float.ts';
import { textureBytes } from '../texture/contents.ts';
import { shapeOf, type TextureShape } from '../texture/shape.ts';
import {
  bitsToElement,
  elementFormat,
  elementProblem,
  elementSize,
  elementToBits,
  elementsToBytes,
  type Element,
  type ElementType,
} from './elements.ts';
import { formatJson } from './format-launch.ts';
import { RETURN_KEY, launchBuffers, type Launch } from './launch.ts';
import { DEFINED, POISONED, type Memory, type Region } from './memory.ts';
import type { Probe } from './run.ts';
import type { TextureArgument } from './texture-arguments.ts';
import type { TraceRecorder } from './trace.ts';

export interface BoundBuffer {
  readonly type: ElementType;
  readonly channels?: number;
  readonly region: Region;
  /** Of a texture. */
  readonly shape?: TextureShape;
  readonly srgb?: boolean;
}

export interface BoundTexture extends BoundBuffer {
  readonly shape: TextureShape;
}

export interface RunOptions {
  /** Filled as the run goes, so it also holds the steps that led to an error. */
  readonly trace?: TraceRecorder;
  /** Runs only these, in this order. In a draw each wave is a workgroup, and needs none of the others. */
  readonly workgroups?: readonly number[];
  readonly probe?: Probe;
  /** The emulator lets undefined bits reach the results, as the interpreter does, rather than stopping at them. */
  readonly keepsUndefined?: boolean;
}

/** A kind of promise that a run broke, and went on. With `possible-aliasing` there is no telling whether it did. */
export type Doubt =
  | 'bounds'
  | 'aliasing'
  | 'possible-aliasing'
  | 'types'
  | 'invariance'
  | 'effects'
  | 'argument'
  | 'capture'
  | 'returned'
  | 'initialization'
  | 'call'
  | 'lifetime'
  | 'address-space'
  | 'buffer-range'
  | 'uniformity'
  | 'launch-value'
  | 'race';

export interface RunResult {
  /** By argument index or binding. What a plain function returned is under `RETURN_KEY`, lane after lane. */
  readonly buffers: ReadonlyMap<string, BoundBuffer>;
  /** Instructions executed, counting each once for a whole wave. In a draw, those of the longest wave. */
  readonly steps: number;
  /** The first instance of each. Undefined if the run did not look for them. */
  readonly doubts?: ReadonlyMap<Doubt, string>;
  /** For assembly, whose variables have no type to be listed with: the bytes at a symbol. */
  readonly variable?: (name: string, size: number) => Region | undefined;
}

/** Gives each buffer of a launch a region of global memory that holds its starting values. */
export function bindBuffers(launch: Launch, memory: Memory): Map<string, BoundBuffer> {
  const bound = new Map<string, BoundBuffer>();
  for (const [key, argument] of launchBuffers(launch)) {
    if ('texture' in argument) {
      bound.set(key, bindTexture(key, argument, memory, true));
    } else {
      const { type, buffer, channels } = argument;
      bound.set(key, { type, channels, region: regionHolding(key, elementsToBytes(type, buffer), memory, true) });
    }
  }
  return bound;
}

export function bindTexture(
  key: string,
  texture: TextureArgument,
  memory: Memory,
  mayBeWritten: boolean,
): BoundTexture {
  const { type, channels, srgb } = texture;
  const region = regionHolding(key, textureBytes(texture), memory, mayBeWritten);
  return { type, channels, srgb, shape: shapeOf(texture), region };
}

function regionHolding(key: string, bytes: Uint8Array, memory: Memory, tracksWriters: boolean): Region {
  const region = memory.allocate(describeBuffer(key), bytes.length, { tracksWriters, zeroed: true });
  region.bytes.set(bytes);
  return region;
}

export function describeBuffer(key: string): string {
  if (key === RETURN_KEY) return 'the returned value';
  return /^\d/.test(key) ? `argument ${key}` : key;
}

export function elementCount({ type, region }: BoundBuffer): number {
  return Math.floor(region.size / elementSize(type));
}

/** In a launch file's spelling, or `poison` or `undef`. */
export function elementAt({ type, region }: BoundBuffer, index: number): Element {
  const size = elementSize(type);
  const state = region.state(index * size, size);
  if (state !== DEFINED) return state === POISONED ? 'poison' : 'undef';
  return bitsToElement(type, region.readBits(index * size, size));
}

/** As text, with the sign of zero. */
export function spellElement(element: Element): string {
  return Object.is(element, -0) ? '-0' : String(element);
}

export function bufferElements(buffer: BoundBuffer): Element[] {
  return Array.from({ length: elementCount(buffer) }, (_, index) => elementAt(buffer, index));
}

export function resultElements(result: RunResult): Record<string, Element[]> {
  return Object.fromEntries([...result.buffers].map(([key, buffer]) => [key, bufferElements(buffer)]));
}

/** What `reconverge run` prints. */
export function formatResult(result: RunResult): string {
  return `${formatJson({ buffers: resultElements(result) })}\n`;
}

/** Whether two finite numbers are within a tolerance that is relative to max(1, |expected|). */
export function isClose(actual: number, expected: number, tolerance: number): boolean {
  if (!Number.isFinite(expected)) return Object.is(actual, expected);
  return Math.abs(actual - expected) <= tolerance * Math.max(1, Math.abs(expected));
}

function meets(type: ElementType, actual: Element | undefined, expected: Element, tolerance: number): boolean {
  if (actual === undefined || elementProblem(type, actual) || elementProblem(type, expected)) return false;
  const [actualBits, expectedBits] = [elementToBits(type, actual), elementToBits(type, expected)];
  const format = elementFormat(type);
  if (!format) return actualBits === expectedBits;
  return isClose(floatToNumber(format, actualBits), floatToNumber(format, expectedBits), tolerance);
}

/** Describes how the result misses the launch's `expect`, if it does. */
export function unmetExpectation(launch: Launch, result: RunResult): string | undefined {
  const misses: string[] = [];
  for (const [key, expected] of Object.entries(launch.expect ?? {})) {
    const buffer = result.buffers.get(key);
    if (!buffer) return `the launch expects ${describeBuffer(key)}, but the run has none`;
    const actual = bufferElements(buffer);
    expected.forEach((value, index) => {
      if (meets(buffer.type, actual.at(index), value, launch.tolerance ?? 0)) return;
      const found = actual.at(index) ?? 'missing';
      misses.push(`element ${index} of ${describeBuffer(key)} is ${found}, but the launch expects ${value}`);
    });
  }
  return misses.length > 1 ? `${misses[0]} (${misses.length} elements differ)` : misses.at(0);
}
