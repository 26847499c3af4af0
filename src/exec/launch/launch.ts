/** Launch files: which kernel to run, on what grid, with what data, and optionally what it should produce. */
import * as v from 'valibot';
import { InputError, type Span } from '../../compiler/support/diagnostics.ts';
import type { Shader } from '../../compiler/targets/dxil/shader.ts';
import { ELEMENT_TYPES, elementProblem, type Element, type ElementType } from './elements.ts';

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

export type LaunchArgument = BufferArgument | ValueArgument | LocalArgument;

export interface Launch {
  /** May be left out when there is only one kernel. */
  readonly kernel?: string;
  readonly workgroupSize?: Dimensions;
  readonly workgroups: Dimensions;
  readonly waveSize?: 32 | 64;
  readonly args: readonly LaunchArgument[];
  /** By binding, such as `t0` or `u1,space2`, or `u0.counter` for a buffer's counter. */
  readonly resources: Readonly<Record<string, BufferArgument>>;
  /** A pixel or vertex shader's, by semantic, such as `TEXCOORD0`: the components of one lane after another. */
  readonly inputs?: Readonly<Record<string, BufferArgument>>;
  /** By argument index or binding. */
  readonly expect?: Readonly<Record<string, readonly Element[]>>;
  /** Relative to max(1, |expected|). */
  readonly tolerance?: number;
  /** How many instructions the waves may execute between them. */
  readonly stepBudget?: number;
  /** For the steps of a compilation that lack DXIL's metadata, what another step's says. No file holds it. */
  readonly shader?: Shader;
}

export const DEFAULT_STEP_BUDGET = 2_000_000;
export const MAX_WORKGROUP_SIZE = 1024;

/** The key under which results hold what a function returned. */
export const RETURN_KEY = 'return';
/** The keys of results that a launch need not give a buffer for. */
const MADE_BY_THE_RUN = /^(return|discarded|out\..*|.*\.counter)$/;

function fields<Entries extends v.ObjectEntries>(
  entries: Entries,
): v.StrictObjectSchema<Entries, v.ErrorMessage<v.StrictObjectIssue>> {
  return v.strictObject(entries, (issue) => {
    if (issue.expected === 'never') return `unknown field; the fields here are ${Object.keys(entries).join(', ')}`;
    return issue.expected === 'Object' ? 'expected an object' : 'this field is missing';
  });
}

function wholeNumber(low: number, high: number): v.GenericSchema<number> {
  const message = `expected a whole number from ${low} to ${high}`;
  return v.pipe(v.number(message), v.integer(message), v.minValue(low, message), v.maxValue(high, message));
}

function launchSchema(): v.GenericSchema<unknown, Launch> {
  const element = v.union([v.number(), v.string()], 'expected a number');
  const elements = v.array(element, 'expected a list of numbers');
  const type = v.picklist(ELEMENT_TYPES, `expected one of ${ELEMENT_TYPES.join(', ')}`);
  const inputType = v.picklist(['f32', 'i32', 'u32'], 'expected f32, i32 or u32');
  const buffer = fields({ type, buffer: elements, channels: v.optional(wholeNumber(1, 4)) });
  const value = fields({
    type,
    value: v.union([element, elements], 'expected a number or a list of numbers'),
    perLane: v.optional(v.boolean('expected true or false')),
  });
  const local = fields({ localBytes: wholeNumber(0, 65536) });
  const argument = v.lazy((input) => {
    const has = (key: string): boolean => typeof input === 'object' && input !== null && key in input;
    return has('value') ? value : has('localBytes') ? local : buffer;
  });
  const shape = 'expected one to three sizes, such as [64, 1, 1]';
  const dimensions = v.pipe(
    v.array(wholeNumber(1, 2 ** 31), shape),
    v.minLength(1, shape),
    v.maxLength(3, shape),
    v.transform(([x, y = 1, z = 1]): Dimensions => [x, y, z]),
  );
  const binding = v.pipe(
    v.string(),
    v.regex(/^[btus]\d+(,space\d+)?(\.counter)?$/, 'expected a binding such as t0 or u1,space2'),
  );
  return fields({
    kernel: v.optional(v.string('expected the name of a function')),
    workgroupSize: v.optional(
      v.pipe(
        dimensions,
        v.check((size) => volume(size) <= MAX_WORKGROUP_SIZE, `a workgroup has at most ${MAX_WORKGROUP_SIZE} lanes`),
      ),
    ),
    workgroups: v.optional(dimensions, [1]),
    waveSize: v.optional(v.picklist([32, 64], 'expected 32 or 64')),
    args: v.optional(v.array(argument, 'expected a list of arguments'), []),
    resources: v.optional(v.record(binding, buffer, 'expected an object keyed by binding'), {}),
    inputs: v.optional(
      v.record(v.string(), fields({ type: inputType, buffer: elements }), 'expected an object keyed by semantic'),
    ),
    expect: v.optional(v.record(v.string(), elements, 'expected an object keyed by argument index or binding')),
    tolerance: v.optional(v.pipe(v.number('expected a number'), v.minValue(0, 'expected a number that is 0 or more'))),
    stepBudget: v.optional(wholeNumber(1, Number.MAX_SAFE_INTEGER)),
  });
}

export function volume([x, y, z]: Dimensions): number {
  return x * y * z;
}

/** The point of a box with the given index, where x varies fastest. */
export function coordinates(index: number, [x, y]: Dimensions): Dimensions {
  return [index % x, Math.floor(index / x) % y, Math.floor(index / (x * y))];
}

export function inputKey(semantic: string): string {
  return `in.${semantic}`;
}

/** The buffers of a launch under the keys that `expect` and the results use. */
export function launchBuffers(launch: Launch): Map<string, BufferArgument> {
  const buffers = new Map<string, BufferArgument>();
  launch.args.forEach((argument, index) => {
    if ('buffer' in argument) buffers.set(String(index), argument);
  });
  for (const [binding, resource] of Object.entries(launch.resources)) buffers.set(binding, resource);
  for (const [semantic, input] of Object.entries(launch.inputs ?? {})) buffers.set(inputKey(semantic), input);
  return buffers;
}

export function valueElements({ value }: ValueArgument): readonly Element[] {
  return typeof value === 'object' ? value : [value];
}

/** Reads a launch file. Throws an `InputError` that names the field at fault. */
export function parseLaunch(text: string): Launch {
  return checkedLaunch(parseJson(text));
}

/** The launch that a file's data stands for, with its defaults filled in. */
export function checkedLaunch(json: unknown): Launch {
  // To the schema a list is an object, and every field that it lacks has a default.
  if (Array.isArray(json)) throw fieldError('', 'expected an object');
  const parsed = v.safeParse(launchSchema(), json, { abortEarly: true });
  if (!parsed.success) {
    const [issue] = parsed.issues;
    const path = (issue.path ?? []).map(({ key }) => (typeof key === 'number' ? `[${key}]` : `.${String(key)}`));
    throw fieldError(path.join('').slice(1), issue.message);
  }
  checkContents(parsed.output);
  return parsed.output;
}

function fieldError(path: string, problem: string): InputError {
  return new InputError(`in the launch${path ? `, at ${path}` : ''}: ${problem}`);
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
    const position = / in JSON at position (\d+).*/.exec(error.message);
    const reason = position ? error.message.slice(0, position.index) : error.message.replaceAll(/\s+/g, ' ');
    const span = position ? spanAt(text, Number(position[1])) : undefined;
    throw new InputError(`the launch is not valid JSON: ${reason}`, span);
  }
}

function spanAt(text: string, offset: number): Span {
  const lines = text.slice(0, offset).split('\n');
  return { line: lines.length, column: lines[lines.length - 1].length + 1 };
}

function checkElements(path: string, type: ElementType, elements: readonly Element[]): void {
  elements.forEach((element, index) => {
    const problem = elementProblem(type, element);
    if (problem) throw fieldError(`${path}[${index}]`, problem);
  });
}

function checkContents(launch: Launch): void {
  launch.args.forEach((argument, index) => {
    if ('buffer' in argument) checkElements(`args[${index}].buffer`, argument.type, argument.buffer);
    if ('value' in argument) checkElements(`args[${index}].value`, argument.type, valueElements(argument));
  });
  for (const [binding, { type, buffer }] of Object.entries(launch.resources)) {
    checkElements(`resources.${binding}.buffer`, type, buffer);
    if (binding.endsWith('.counter') && (!/^[iu]32$/.test(type) || buffer.length !== 1)) {
      throw fieldError(`resources.${binding}`, 'a counter is one u32');
    }
  }
  for (const [semantic, { type, buffer }] of Object.entries(launch.inputs ?? {})) {
    checkElements(`inputs.${semantic}.buffer`, type, buffer);
  }
  const buffers = launchBuffers(launch);
  for (const [key, expected] of Object.entries(launch.expect ?? {})) {
    if (!buffers.has(key) && MADE_BY_THE_RUN.test(key)) continue;
    const argument = buffers.get(key);
    if (!argument) throw fieldError(`expect.${key}`, 'the launch has no buffer with this index or binding');
    if (expected.length > argument.buffer.length) {
      throw fieldError(`expect.${key}`, `${expected.length} values, but the buffer holds ${argument.buffer.length}`);
    }
    checkElements(`expect.${key}`, argument.type, expected);
  }
}

/** JSON on one line that, unlike `JSON.stringify`, keeps the sign of zero. */
export function formatJson(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(formatJson).join(', ')}]`;
  if (typeof value !== 'object' || value === null) return Object.is(value, -0) ? '-0.0' : JSON.stringify(value);
  const entries = Object.entries(value).filter(([, field]) => field !== undefined);
  return `{${entries.map(([key, field]) => `${JSON.stringify(key)}: ${formatJson(field)}`).join(', ')}}`;
}

/** The text of a launch file, with each argument on a line of its own. */
export function formatLaunch({ args, resources, inputs = {}, ...settings }: Launch): string {
  const entry = ([key, value]: [string, unknown]): string => `${JSON.stringify(key)}: ${formatJson(value)}`;
  const nested = (lines: string[]): string => `\n    ${lines.join(',\n    ')}\n  `;
  const lines = Object.entries(settings)
    .filter(([key, value]) => key !== 'shader' && value !== undefined)
    .map(entry);
  if (args.length > 0) lines.push(`"args": [${nested(args.map(formatJson))}]`);
  for (const [key, buffers] of Object.entries({ resources, inputs })) {
    const entries = Object.entries(buffers).map(entry);
    if (entries.length > 0) lines.push(`"${key}": {${nested(entries)}}`);
  }
  return `{\n  ${lines.join(',\n  ')}\n}\n`;
}
