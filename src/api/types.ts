// What the package promises. These types import nothing, so that no change inside the compiler can alter them unseen.

/** LLVM IR or HLSL as text, or the bytes of a file: text, a DXIL container or LLVM 3.7 bitcode. */
export type Source = string | Uint8Array | ShaderSource;

/** A shader's source, with what it needs besides its text. */
export interface ShaderSource {
  readonly text: string | Uint8Array;
  /** Its path among `files`. */
  readonly name?: string;
  /** As DXC takes them, a word each: `['-T', 'ps_6_0', '-DFOG=1']`. */
  readonly flags?: readonly string[];
  /** What it may include, by path. Letter case and the kind of slash do not count. */
  readonly files?: Readonly<Record<string, string | Uint8Array>>;
}

export type Processor =
  | `gfx60${0 | 1 | 2}`
  | `gfx90${0 | 2 | 4 | 6 | 9 | 'c' | 'a'}`
  | 'gfx942'
  | 'gfx950'
  | `gfx103${0 | 1 | 2 | 3 | 4 | 5 | 6}`
  | `gfx11${0 | 5}${0 | 1 | 2 | 3}`
  | `gfx120${0 | 1}`;
export type Target = Processor | 'dxil';

export interface Diagnostic {
  readonly severity: 'error' | 'warning' | 'note';
  readonly message: string;
  /** From 1. Absent when the message concerns no one place. */
  readonly line?: number;
  readonly column?: number;
  /** Set if the place is in an included file. */
  readonly file?: string;
}

export interface Result {
  /** Warnings and notes. Errors are thrown. */
  readonly diagnostics: readonly Diagnostic[];
}

export interface ParseResult extends Result {
  /** The module, printed in the dialect that it came in. */
  readonly ir: string;
  /** The functions that have a body, without their `@`. */
  readonly functions: readonly string[];
  /** What `compile` chooses when it is given no target. Undefined if it would refuse. */
  readonly target: Target | undefined;
}

/** What a pass did or declined to do, in a sentence for people. */
export interface Remark {
  readonly pass: string;
  readonly message: string;
  /** The line of the source that it is about. */
  readonly line?: number;
  /** The included file that has that line. Absent for the main one. */
  readonly file?: string;
}

export interface PipelineResult extends Result {
  readonly ir: string;
  readonly remarks: readonly Remark[];
  /** What passes such as `print<uniformity>` wrote. */
  readonly printed: string;
}

export interface CompileOptions {
  /** By default, the one that the module names. */
  readonly target?: Target;
  /** Passes to run before the backend, in the syntax of LLVM's `-passes=`. */
  readonly pipeline?: string;
  /** By default, the one that the module names, or else the processor's own. */
  readonly waveSize?: 32 | 64;
  /** How hard the backend optimises. The default is 2. */
  readonly optLevel?: 0 | 2;
}

export interface CompileResult extends Result {
  readonly target: Target;
  /** GCN assembly, or DXIL as text. */
  readonly assembly: string;
}

export type ElementType = 'i8' | 'i16' | 'i32' | 'i64' | 'u8' | 'u16' | 'u32' | 'u64' | 'f16' | 'f32' | 'f64';

/** Strings spell 64-bit integers in decimal, `nan`, `inf` and `-inf`, and in results `poison` and `undef`. */
export type Element = number | string;

export interface BufferArgument {
  readonly type: ElementType;
  readonly buffer: readonly Element[];
  /** Marks a typed buffer, and says how many elements make one of its entries. */
  readonly channels?: number;
}

export interface ValueArgument {
  readonly type: ElementType;
  readonly value: Element | readonly Element[];
  /** For a function that is not a kernel: the lanes take the listed values in turn. */
  readonly perLane?: boolean;
}

export interface LocalArgument {
  readonly localBytes: number;
}

export type AddressMode = 'wrap' | 'mirror' | 'clamp' | 'border' | 'mirrorOnce';

/** Filters default to `linear`, and `address` to `clamp`. */
export interface SamplerSettings {
  readonly min?: 'point' | 'linear';
  readonly mag?: 'point' | 'linear';
  readonly mip?: 'point' | 'linear';
  /** For all axes, or for each. */
  readonly address?: AddressMode | readonly AddressMode[];
  readonly border?: readonly number[];
  readonly compare?: 'never' | 'less' | 'equal' | 'lessEqual' | 'greater' | 'notEqual' | 'greaterEqual' | 'always';
  readonly lodBias?: number;
  readonly minLod?: number;
  readonly maxLod?: number;
}

export interface SamplerArgument {
  readonly sampler: SamplerSettings;
}

/** Its texels come from one of `buffer`, `png` and `pattern`, or are zero. */
export interface TextureArgument extends Partial<BufferArgument>, Partial<SamplerArgument> {
  readonly texture: `${'1d' | '2d' | 'cube' | '2dms'}${'' | 'array'}` | '3d';
  readonly type: ElementType;
  /** Width, height, then depth or layers. */
  readonly size: readonly number[];
  readonly mips?: number;
  readonly samples?: number;
  readonly srgb?: boolean;
  /** A PNG file in base 64. */
  readonly png?: string;
  /** Which test pattern. */
  readonly pattern?: number;
}

/** A pixel shader's input at the top left, top right and bottom left corners of a draw. */
export interface AffineInput {
  readonly type: 'f32' | 'i32' | 'u32';
  readonly corners: readonly (readonly Element[])[];
}

/** The contents of a launch file. */
export interface Launch {
  readonly kernel?: string;
  readonly workgroupSize?: readonly number[];
  readonly workgroups?: readonly number[];
  readonly waveSize?: 32 | 64;
  readonly args?: readonly (BufferArgument | ValueArgument | LocalArgument)[];
  /** By DXIL binding, such as `t0`, `u1,space2` or `heap3`. */
  readonly resources?: Readonly<Record<string, BufferArgument | TextureArgument | SamplerArgument>>;
  /** Shades every pixel of a picture of this width and height. */
  readonly draw?: { readonly size: readonly number[] };
  /** A pixel or vertex shader's, by semantic, such as `TEXCOORD0`. */
  readonly inputs?: Readonly<Record<string, BufferArgument | AffineInput>>;
  /** The first elements of buffers, keyed as in the result. A difference is an error. */
  readonly expect?: Readonly<Record<string, readonly Element[]>>;
  /** For floats in `expect`, relative to max(1, |expected|). */
  readonly tolerance?: number;
  /** How many instructions the waves may execute between them. */
  readonly stepBudget?: number;
}

export interface RunOptions {
  /** Compile for this processor and emulate the assembly. Without one, the IR is interpreted. */
  readonly target?: Processor;
  /** Passes to run first, in the syntax of LLVM's `-passes=`. */
  readonly pipeline?: string;
}

export interface RunResult extends Result {
  /** By argument index or binding. What a function returns is under `return`, lane after lane. */
  readonly buffers: Readonly<Record<string, readonly Element[]>>;
}

export interface BisectOptions {
  /** Without one, inputs are made up from the signature. */
  readonly launch?: Launch;
  /** The function to run, where the launch names none. With neither, every kernel is tried. */
  readonly kernel?: string;
  /** For IR: the passes to try. With neither this nor `target`, `default<O2>` and the module's backend. */
  readonly pipeline?: string;
  /** For IR: also try this backend, and its output. */
  readonly target?: Target;
}

export interface BisectStep {
  /** `input` for the first. */
  readonly pass: string;
  readonly mark: 'same' | 'differs' | 'unknown';
  /** The kernels that the mark is for. None if it is not about a run, as when the pass crashed. */
  readonly kernels: readonly string[];
  readonly reason?: string;
  /** For `differs`: how many steps just before it could not be judged, any of which may be the one at fault. */
  readonly suspects?: number;
}

export interface BisectResult extends Result {
  /** `no-bad-pass` only if the code that finally comes out was compared. */
  readonly verdict: 'bad-pass' | 'no-bad-pass' | 'inconclusive';
  /** An index into `steps`, for the verdict `bad-pass`. */
  readonly firstBadStep: number | undefined;
  /** The evidence, or why there is not enough, and then what the verdict leaves open. */
  readonly findings: readonly string[];
  readonly steps: readonly BisectStep[];
}
