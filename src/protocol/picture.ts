import type { CompileOptions } from './compile.ts';
import type { Fault, PictureSize, RunRequest, StraySetting } from './run.ts';
import type { Source } from './source.ts';
import type { SelectionRequest } from './values.ts';

export const MAX_PICTURE_SIDE = 1024;

/** What a pinned result was compiled from. */
export interface PinnedOrigin extends CompileOptions {
  readonly source: Source;
}

/** What to find out about each pixel besides its colour. */
export type Probe =
  | { readonly kind: 'instructions' | 'activity' }
  | { readonly kind: 'ran' | 'value'; readonly selection: SelectionRequest }
  /** A null `base` is whatever could last be run before the step. */
  | { readonly kind: 'step'; readonly base: number | null }
  | { readonly kind: 'pinned'; readonly origin: PinnedOrigin };

export interface PictureRequest extends Omit<RunRequest, 'pixel' | 'numberFormat'> {
  /** For a launch that leaves it open. */
  readonly size: PictureSize;
  /** The key of an output or of a written texture. Null, or one that is not there, takes the first. */
  readonly output: string | null;
  readonly probe: Probe | null;
}

/** A pixel's state is a set of these bits. One without any has not been reached yet. */
export const PixelState = {
  /** It stands in for its neighbours, from a smaller picture. */
  coarse: 1,
  final: 2,
  /** It was discarded, or never stored to, or did not run what a probe asks about. */
  absent: 4,
  /** Its wave stopped at a fault. */
  faulted: 8,
  /** Shifted left by a channel's index: that channel is poison or undefined. */
  undefined: 16,
} as const;

/** A value for each pixel, row after row. */
export interface Layer {
  readonly channels: number;
  /** Integers have no range of their own to map to colours. */
  readonly isInteger: boolean;
  readonly values: Float64Array;
  readonly states: Uint8Array;
}

export interface PictureOutput {
  readonly key: string;
  readonly title: string;
}

/** A picture as far as it has been drawn. */
export interface PictureFrame {
  readonly width: number;
  readonly height: number;
  /** Whether the launch gives the size, so that the request's does not count. */
  readonly isSizeFixed: boolean;
  /** The step that was drawn. For one that is machine IR, it is the last IR before it. */
  readonly step: number;
  readonly outputs: readonly PictureOutput[];
  readonly output: string;
  readonly image: Layer;
  /** What the probe found. For a comparison, that is the other picture. */
  readonly probed?: Layer;
  /** What the probe looked at, as a phrase, or why it found nothing, as a sentence. */
  readonly subject?: string;
  /** The pixels that one wave shades. */
  readonly tile?: PictureSize;
  /** For a written texture: the thread that stored each pixel, counted through the whole launch, or -1. */
  readonly threads?: Int32Array;
  /** From 0 to 1. Asking again draws more, until it is 1. */
  readonly progress: number;
  /** The first that any wave met. */
  readonly fault?: Fault;
}

/** A scalar, vector or matrix in a constant buffer. */
export interface ConstantField {
  /** As a launch's `constants` name it: `lights[1].colour`. */
  readonly name: string;
  readonly buffer: string;
  readonly kind: 'float' | 'signed' | 'unsigned' | 'bool';
  readonly columns: number;
  /** Row after row. */
  readonly values: readonly number[];
}

export interface TextureSlot {
  /** As a launch's `textures` name it. */
  readonly name: string;
  readonly size: PictureSize;
  /** A small copy, as RGBA bytes. */
  readonly thumbnail: { readonly size: PictureSize; readonly pixels: Uint8ClampedArray<ArrayBuffer> };
}

export interface ShaderInputs {
  readonly constants: readonly ConstantField[];
  /** How many more there are than are listed. */
  readonly omitted: number;
  readonly textures: readonly TextureSlot[];
  /** As in OpenGL: a texture's first row is the bottom of its image. */
  readonly countsRowsUpwards: boolean;
  readonly strays: readonly StraySetting[];
}

export type InputsRequest = Pick<PictureRequest, 'function' | 'launch' | 'size'>;

/** The values of the `ran` probe. A lane that `waited` was inactive whenever its wave ran the selection. */
export const Reach = { skipped: 0, waited: 1, ran: 2 } as const;
