import type { TargetOffer, WaveSize } from './catalog.ts';
import type { Diagnostic } from './common.ts';
import type { SketchLanguage } from './sketch.ts';
import type { ShaderSummary, Source } from './source.ts';

export const MAX_SOURCE_BYTES = 32 * 1024 * 1024;
/** The longest string that V8 can hold, which is 24 bytes short of 512 MB. */
export const MAX_DUMP_BYTES = 512 * 1024 * 1024 - 24;

export interface OpenedFile {
  readonly name: string;
  readonly bytes: Uint8Array;
}

/** A source goes to the editor. A dump stays in the engine, and `compile` lists its steps. */
export type Opened =
  ({ readonly kind: 'source' } & Pick<Source, 'text' | 'name' | 'files'>) | { readonly kind: 'dump' };

/**
 * `exact` runs the pipeline and nothing more before the backend. `automatic` takes a test's RUN line in its place, and
 * otherwise adds `default<O2>` if the backend would get variables in memory. `v1` makes the choices of version 0.1.0,
 * for what that stored: it adds `default<O2>` likewise, and reads no RUN line.
 */
export const PIPELINE_MODES = ['automatic', 'exact', 'v1'] as const;
export type PipelineMode = (typeof PIPELINE_MODES)[number];

export interface CompileOptions {
  /** Null follows the module's triple. */
  readonly target: string | null;
  /** Null takes the target's default. */
  readonly waveSize: WaveSize | null;
  /** The passes that run before the target's backend, in `-passes=` syntax. May be empty. */
  readonly pipeline: string;
  /** The default is `automatic`. */
  readonly pipelineMode?: PipelineMode;
}

/** Why a pass runs: as part of the pipeline, for a RUN line, to take variables out of memory, or in the backend. */
export type Scheduler = 'pipeline' | 'run-line' | 'promotion' | 'backend';

export interface CompileRequest extends CompileOptions {
  /** Grows with each request. A compile stops as soon as a newer one starts. */
  readonly revision: number;
  /** `dump` is the one that `open` last accepted; the options do not apply to it. */
  readonly input: ({ readonly kind: 'source' } & Source) | { readonly kind: 'dump' };
}

/** `text` could not be placed or parsed, so it has no CFG. `absent` is a pass that a log names without any IR. */
export type StepKind = 'ir' | 'machine' | 'assembly' | 'text' | 'absent';

/** Step 0 is the input. Steps are keyed by index, since a pass can run twice. */
export interface StepSummary {
  readonly index: number;
  /** The pass, as the catalog or the dump names it. */
  readonly name: string;
  readonly kind: StepKind;
  /** Absent for the input and in a dump. */
  readonly scheduler?: Scheduler;
  /** The functions whose bodies it changed. */
  readonly changes: readonly string[];
  /** Whether anything outside function bodies changed: globals, declarations, attribute groups or metadata. */
  readonly changedGlobals: boolean;
  /** Set when the step of a dump concerns this function only. */
  readonly onlyFunction?: string;
  /** Set when a dump is too large for its changed lines to be counted. */
  readonly isUncounted?: true;
  /** Set when the step of a dump printed only a loop or a region. */
  readonly isFragment?: true;
  /** Set when the pass failed. It is then the last step, and has no listing. */
  readonly failure?: Diagnostic;
}

/** Some steps of a dump, as a dump of their own, in which steps and values are numbered afresh. */
export interface Excerpt {
  readonly text: string;
  readonly steps: readonly StepSummary[];
  /** For each step that was asked for, its index among these. */
  readonly places: readonly number[];
  /** From an id in the whole dump to that of the same line here. */
  readonly ids: ReadonlyMap<number, number>;
}

/** What a shader has to show: the pixels that it shades, a texture that it writes, or a table of vertices. */
export type PictureKind = 'pixels' | 'texture' | 'vertices';

export interface CompileSummary {
  /**
   * `rejected`: the source or the pipeline has errors, no step was sent, and the earlier steps still answer queries.
   * `superseded`: a newer revision took over.
   */
  readonly outcome: 'compiled' | 'rejected' | 'superseded';
  /** Severity `note` says what a messy paste set aside or assumed, or which flag a log lacks. */
  readonly diagnostics: readonly Diagnostic[];
  /** What was read, for the status bar: `LLVM 22 IR`, `DXC pass dump`. */
  readonly dialect: string;
  /** Set when the source is in a shading language, whatever the outcome. */
  readonly shader?: ShaderSummary;
  /** Likewise, when it is a sketch. */
  readonly sketch?: SketchLanguage;
  readonly picture?: PictureKind;
  /** Every function that has a body at some step, in module order. */
  readonly functions: readonly string[];
  /** For those of them whose names are mangled, the names in the source. */
  readonly titles?: ReadonlyMap<string, string>;
  /** Set when the source is another compiler's machine code, which is shown and run as it is. */
  readonly machineCode?: { readonly namesProcessor: boolean };
  /** The one to show until the user picks another. */
  readonly firstFunction?: string;
  /** All that runs before the backend, and whether the page added to the pipeline or replaced it. */
  readonly beforeBackend?: { readonly pipeline: string; readonly scheduler: Scheduler };
  /** The options in force: the target and wave size chosen, and the pipeline with `default<…>` expanded. */
  readonly resolved: CompileOptions;
  /** What the command line needs for the same compile, besides the input and the passes. */
  readonly commandFlags?: readonly string[];
  /** Set when the last step failed for want of a target or a wave size. */
  readonly offers?: readonly TargetOffer[];
  readonly milliseconds: number;
}

/** A step's pass, without the parameters that it was scheduled with: `structurizecfg<…>` is `structurizecfg`. */
export function passOf(step: Pick<StepSummary, 'name'>): string {
  return step.name.replace(/(?<=^[a-z][\w-]*)<.*>$/, '');
}
