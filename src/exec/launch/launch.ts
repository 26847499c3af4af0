/** A launch: which kernel to run, on what grid, with what data, and optionally what it should produce. */
import type { Shader } from '../../compiler/targets/dxil/shader.ts';
import type { Element, ElementType } from './elements.ts';
import type { SamplerArgument, TextureArgument } from './texture-arguments.ts';

export type Dimensions = readonly [x: number, y: number, z: number];

/** Global memory that the kernel gets a pointer to, or a DXIL resource. */
export interface BufferArgument {
  readonly type: ElementType;
  readonly buffer: readonly Element[];
  /** Marks a typed buffer, and says how many elements make one of its entries. */
  readonly channels?: number;
}

/** An argument passed by value. A vector or a struct is a list of elements, laid out one after another. */
export interface ValueArgument {
  readonly type: ElementType;
  readonly value: Element | readonly Element[];
  /** For a function that is not a kernel: the list holds one value after another, which the lanes take in turn. */
  readonly perLane?: boolean;
}

/** Uninitialised LDS for an argument of type `ptr addrspace(3)`. */
export interface LocalArgument {
  readonly localBytes: number;
}

export type ResourceArgument = BufferArgument | TextureArgument | SamplerArgument;

export type LaunchArgument = BufferArgument | ValueArgument | LocalArgument;

/** A pixel shader's input at the top left, top right and bottom left corners of a draw. It is affine between them. */
export interface AffineInput {
  readonly type: ElementType;
  readonly corners: readonly (readonly Element[])[];
}

export type Input = BufferArgument | AffineInput;

export interface Launch {
  /** May be left out when there is only one kernel. */
  readonly kernel?: string;
  readonly workgroupSize?: Dimensions;
  readonly workgroups: Dimensions;
  /** Shades every pixel of a picture. It takes the place of `workgroups` and `workgroupSize`. */
  readonly draw?: { readonly size: readonly [width: number, height: number] };
  readonly waveSize?: 32 | 64;
  /** The size of LDS arrays that are declared without one. */
  readonly dynamicLdsBytes?: number;
  readonly args: readonly LaunchArgument[];
  /** By binding, such as `t0` or `u1,space2`, or `u0.counter` for a buffer's counter. */
  readonly resources: Readonly<Record<string, ResourceArgument>>;
  /** A pixel or vertex shader's, by semantic, such as `TEXCOORD0`: the components of one lane after another. */
  readonly inputs?: Readonly<Record<string, Input>>;
  /** Whether what the file leaves out is to be made up. This and the next two are gone once a launch is complete. */
  readonly madeUp?: boolean;
  /** Fields of constant buffers by their names in the source, each with its components row after row. */
  readonly constants?: Readonly<Record<string, Element | readonly Element[]>>;
  /** By their names in the source, which stay when registers move. */
  readonly textures?: Readonly<Record<string, TextureArgument>>;
  /** By argument index or binding. */
  readonly expect?: Readonly<Record<string, readonly Element[]>>;
  /** Relative to max(1, |expected|). */
  readonly tolerance?: number;
  /** How many instructions the waves may execute between them, or in a draw, each. */
  readonly stepBudget?: number;
  /**
   * The shader that every step of a compilation is run as, with the registers that it ends up with. No file holds it.
   */
  readonly shader?: Shader;
}

export const DEFAULT_STEP_BUDGET = 2_000_000;
export const MAX_WORKGROUP_SIZE = 1024;
/** A 4K picture has half as many pixels. */
export const MAX_WORK_ITEMS = 2 ** 24;
export const MAX_DRAW_SIZE = 4096;
export const MAX_LOCAL_BYTES = 65536;

/** The number of the workgroup that runs global constructors, before the launch's own. */
export const LOADER_WORKGROUP = -1;

/** The key under which results hold what a function returned. */
export const RETURN_KEY = 'return';

export function volume([x, y, z]: Dimensions): number {
  return x * y * z;
}

/** The point of a box with the given index, where x varies fastest. */
export function coordinates(index: number, [x, y]: Dimensions): Dimensions {
  if (index === LOADER_WORKGROUP) return [0, 0, 0];
  return [index % x, Math.floor(index / x) % y, Math.floor(index / (x * y))];
}

export function inputKey(semantic: string): string {
  return `in.${semantic}`;
}

export function isBufferArgument(resource: ResourceArgument): resource is BufferArgument {
  return 'type' in resource && !('texture' in resource);
}

/** A launch's buffers, and the textures that it has for writing, under the keys that `expect` and the results use. */
export function launchBuffers(launch: Launch): Map<string, BufferArgument | TextureArgument> {
  const buffers = new Map<string, BufferArgument | TextureArgument>();
  launch.args.forEach((argument, index) => {
    if ('buffer' in argument) buffers.set(String(index), argument);
  });
  for (const [binding, resource] of Object.entries(launch.resources)) {
    const isResult = 'texture' in resource && (binding.startsWith('u') || launch.expect?.[binding] !== undefined);
    if (isResult || isBufferArgument(resource)) buffers.set(binding, resource);
  }
  for (const [semantic, input] of Object.entries(launch.inputs ?? {})) {
    if ('buffer' in input) buffers.set(inputKey(semantic), input);
  }
  return buffers;
}

export function valueElements({ value }: ValueArgument): readonly Element[] {
  return typeof value === 'object' ? value : [value];
}
