/** What this build of the engine offers. */
export interface Catalog {
  /** Includes the backend's own stages, so that every step can be explained. */
  readonly passes: readonly PassInfo[];
  readonly presets: readonly Preset[];
  readonly targets: readonly TargetInfo[];
}

export interface PassInfo {
  readonly name: string;
  readonly summary: string;
  readonly explanation: string;
  /** False for a stage that only a backend can schedule. */
  readonly selectable: boolean;
}

export interface Preset {
  readonly name: string;
  readonly summary: string;
  /** In `-passes=` syntax, with `default<…>` expanded. */
  readonly pipeline: string;
}

export type WaveSize = 32 | 64;

export interface ProcessorMode {
  readonly cpu: string;
  readonly waveSize: WaveSize;
}

export interface TargetInfo {
  /** Such as `gfx900`. The target `none` has no backend. */
  readonly name: string;
  readonly summary: string;
  /** Of a GPU: `RDNA 3` and `Radeon RX 7900`, say. */
  readonly family?: string;
  readonly product?: string;
  /** The default comes first. Empty when the target has no waves. */
  readonly waveSizes: readonly WaveSize[];
}

/** A choice that would let a module compile, when what it asks for cannot be had. */
export interface TargetOffer {
  readonly target: string;
  readonly waveSize?: WaveSize;
}
