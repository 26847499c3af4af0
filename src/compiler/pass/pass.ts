import type { Func } from '../ir/function.ts';
import type { Module } from '../ir/module.ts';
import type { Identified } from '../ir/origin.ts';
import { type Diagnostic, InputError, type Span } from '../support/diagnostics.ts';
import type { Listing } from '../text/listing.ts';

/** What a pass may need of a function's control flow. properties.ts says how each is tested and who provides it. */
export type Property = 'no-switch' | 'reducible' | 'structured';

/** What the user asked of a whole compilation. */
export interface Options {
  /** Overrides the module's triple. */
  readonly triple?: string;
  /** `gfx900`, say. */
  readonly cpu?: string;
  readonly waveSize?: 32 | 64;
  /** Target features, as `-mattr` lists them. They override those of functions. */
  readonly features?: string;
  readonly optLevel?: 0 | 2;
  /** Verify the IR after every pass. */
  readonly verifyEach?: boolean;
  /** Verify the machine code after every machine pass. */
  readonly verifyMachineCode?: boolean;
  /** For a caller that says elsewhere that a driver's code will differ. */
  readonly omitsDriverNote?: boolean;
  /** Values of the flags that passes declare, by name. A flag given without a value is `true`. */
  readonly flags?: Readonly<Record<string, string>>;
}

/** A command-line flag that a pass reads from `options.flags`. */
export interface PassFlag {
  readonly name: string;
  readonly summary: string;
  /** What stands for its value in the help, such as `N`. A flag without one is a boolean. */
  readonly value?: string;
}

/** What a pass did or declined to do, and why, in a sentence for the user. */
export interface Remark {
  readonly kind: 'applied' | 'missed' | 'analysis';
  readonly message: string;
  /** The id of the function concerned, or 0 for the module. */
  readonly functionId: number;
  /** The values and blocks that it is about. */
  readonly ids: readonly number[];
  readonly span: Span | undefined;
}

/** One function as it stood at some step. */
export interface FunctionSnapshot {
  listing(): Listing;
}

/** A function after instruction selection, as the driver and the views see it. */
export interface MachineFunctionView {
  /** The IR function that it was selected from. */
  readonly source: Func;
  /** It is the same object for as long as the function reads the same. */
  snapshot(): FunctionSnapshot;
  verify(): Diagnostic[];
}

/** A backend's code for a module. The backend knows its real class. */
export interface MachineCode {
  readonly functions: readonly MachineFunctionView[];
  /** The whole output, once the last pass has printed it. */
  readonly assembly?: string;
}

/** The state that a pipeline works on. */
export interface Program {
  readonly module: Module;
  /** Set by instruction selection. From then on steps show this and not the IR. */
  machine: MachineCode | undefined;
}

export interface PassContext {
  readonly options: Options;
  /** What stood in angle brackets: `a;no-b` in `pass<a;no-b>`. */
  readonly parameters: readonly string[];
  /** Says what the pass did. A sentence that starts with a capital and has no full stop. */
  remark(message: string, ...subjects: Identified[]): void;
  /** Says what the pass left alone, and why. */
  missed(message: string, ...subjects: Identified[]): void;
  /** A problem that does not stop the compilation. To stop it, throw an `InputError`. */
  warn(message: string, subject?: Identified): void;
  /** What the user should know of the whole result, though nothing is wrong. */
  note(message: string, subject?: Identified): void;
  /** Output of a `print<…>` pass. The command line sends it to standard error. */
  print(text: string): void;
}

interface PassInfo {
  /** The upstream name, as `-passes=` takes it. */
  readonly name: string;
  /** Other spellings, such as the legacy pass manager's. */
  readonly aliases?: readonly string[];
  /** One line, without a full stop. */
  readonly summary: string;
  /** A short paragraph for someone who has not met the pass. */
  readonly explanation: string;
  /** What it accepts in angle brackets. One that ends in `=` takes a whole number. */
  readonly parameters?: readonly string[];
  readonly flags?: readonly PassFlag[];
  /** The driver tests these first, and names the pass to add when one is missing. */
  readonly requires?: readonly Property[];
  readonly establishes?: readonly Property[];
}

/** Runs on each function that has a body. The driver sees from the function's version whether it changed. */
export interface FunctionPass extends PassInfo {
  readonly unit: 'function';
  /** An optimisation, which leaves `optnone` functions alone. */
  readonly optional?: boolean;
  run(fn: Func, context: PassContext): void;
}

export interface ModulePass extends PassInfo {
  readonly unit: 'module';
  run(module: Module, context: PassContext): void;
}

/** Makes or changes `program.machine`. */
export interface MachinePass extends PassInfo {
  readonly unit: 'machine';
  run(program: Program, context: MachinePassContext): void;
}

export interface MachinePassContext extends PassContext {
  /** The same context, with its remarks tied to `fn`. */
  forFunction(fn: Func): PassContext;
}

export type Pass = FunctionPass | ModulePass | MachinePass;

/** A pass with its parameters: one entry of a pipeline. */
export interface ScheduledPass {
  readonly pass: Pass;
  readonly parameters: readonly string[];
}

export function schedule(pass: Pass, ...parameters: string[]): ScheduledPass {
  return { pass, parameters };
}

/** Whether a boolean flag is on. */
export function isFlagSet(options: Options, flag: PassFlag): boolean {
  const value = options.flags?.[flag.name];
  return value === 'true' || value === '1';
}

/** The value of a flag that takes a count, if it is given. */
export function numberFlag(options: Options, { name }: PassFlag): number | undefined {
  const text = options.flags?.[name];
  if (text === undefined) return undefined;
  if (!/^\d+$/.test(text)) throw new InputError(`-${name} takes a whole number, not '${text}'`);
  return Number(text);
}

/** The value of a parameter such as `threshold=225`, given its spelling up to the `=`. */
export function numberParameter({ parameters }: Pick<PassContext, 'parameters'>, prefix: string): number | undefined {
  const text = parameters.findLast((parameter) => parameter.startsWith(prefix))?.slice(prefix.length);
  return text === undefined ? undefined : Number(text);
}
