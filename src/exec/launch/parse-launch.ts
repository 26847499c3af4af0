/** Reads and checks launch files. */
import * as v from 'valibot';
import { InputError, type Span } from '../../compiler/support/diagnostics.ts';
import { elementsInTexture } from '../texture/contents.ts';
import { elementProblem, type Element, type ElementType } from './elements.ts';
import {
  isBufferArgument,
  launchBuffers,
  MAX_DRAW_SIZE,
  MAX_LOCAL_BYTES,
  MAX_WORK_ITEMS,
  MAX_WORKGROUP_SIZE,
  valueElements,
  volume,
  type AffineInput,
  type Dimensions,
  type Launch,
  type ResourceArgument,
} from './launch.ts';
import { BINDING_KEY } from './resources.ts';
import { elementList, elementType, fields, singleElement, wholeNumber } from './schema.ts';
import { samplerSchema, textureProblem, textureSchema } from './texture-schema.ts';

/** The keys of results that a launch need not give a buffer for. */
const MADE_BY_THE_RUN = /^(return|discarded|out\..*|.*\.counter)$/;

const THREE_CORNERS = 'expected three lists of the same length, such as [[0, 0], [1, 0], [0, 1]]';

const BY_NAME = 'expected an object keyed by names in the shader';

function hasField(input: unknown, key: string): boolean {
  return typeof input === 'object' && input !== null && key in input;
}

function launchSchema(): v.GenericSchema<unknown, Launch> {
  const [element, elements, type] = [singleElement(), elementList(), elementType()];
  const inputType = v.picklist(['f32', 'i32', 'u32'], 'expected f32, i32 or u32');
  const buffer = fields({ type, buffer: elements, channels: v.optional(wholeNumber(1, 4)) });
  const value = fields({
    type,
    value: v.union([element, elements], 'expected a number or a list of numbers'),
    perLane: v.optional(v.boolean('expected true or false')),
  });
  const local = fields({ localBytes: wholeNumber(0, MAX_LOCAL_BYTES) });
  const argument = v.lazy((given) =>
    hasField(given, 'value') ? value : hasField(given, 'localBytes') ? local : buffer,
  );
  const [texture, sampler] = [textureSchema(), fields({ sampler: samplerSchema() })];
  const resource = v.lazy((given) =>
    hasField(given, 'texture') ? texture : hasField(given, 'sampler') ? sampler : buffer,
  );
  const listedInput = fields({ type: inputType, buffer: elements });
  const affineInput = fields({ type: inputType, corners: v.array(elements, THREE_CORNERS) });
  const input = v.lazy((given) => (hasField(given, 'corners') ? affineInput : listedInput));
  const side = wholeNumber(1, MAX_DRAW_SIZE);
  const draw = fields({ size: v.strictTuple([side, side], 'expected a width and a height, such as [256, 256]') });
  const shape = 'expected one to three sizes, such as [64, 1, 1]';
  const dimensions = v.pipe(
    v.array(wholeNumber(1, 2 ** 31), shape),
    v.minLength(1, shape),
    v.maxLength(3, shape),
    v.transform(([x, y = 1, z = 1]): Dimensions => [x, y, z]),
  );
  const binding = v.pipe(
    v.string(),
    v.regex(BINDING_KEY, 'expected a binding such as t0 or u1,space2, or binding1,set2'),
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
    draw: v.optional(draw),
    waveSize: v.optional(v.picklist([32, 64], 'expected 32 or 64')),
    dynamicLdsBytes: v.optional(wholeNumber(0, MAX_LOCAL_BYTES)),
    args: v.optional(v.array(argument, 'expected a list of arguments'), []),
    resources: v.optional(v.record(binding, resource, 'expected an object keyed by binding'), {}),
    inputs: v.optional(v.record(v.string(), input, 'expected an object keyed by semantic')),
    madeUp: v.optional(v.boolean('expected true or false')),
    constants: v.optional(
      v.record(v.string(), v.union([element, elements], 'expected a number or a list of numbers'), BY_NAME),
    ),
    textures: v.optional(v.record(v.string(), texture, BY_NAME)),
    expect: v.optional(v.record(v.string(), elements, 'expected an object keyed by argument index or binding')),
    tolerance: v.optional(v.pipe(v.number('expected a number'), v.minValue(0, 'expected a number that is 0 or more'))),
    stepBudget: v.optional(wholeNumber(1, Number.MAX_SAFE_INTEGER)),
  });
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

/** To be called again once a workgroup size that the file left out is known. */
export function checkGridSize({ workgroups, workgroupSize = [1, 1, 1] }: Launch): void {
  if (volume(workgroups) * volume(workgroupSize) <= MAX_WORK_ITEMS) return;
  throw fieldError('workgroups', `a launch may have at most ${MAX_WORK_ITEMS} work-items in all`);
}

function checkCorners(path: string, { type, corners }: AffineInput, { draw, madeUp }: Launch): void {
  if (!draw && !madeUp) throw fieldError(path, 'corners are those of a picture, so the launch needs a "draw"');
  if (corners.length !== 3 || corners.some(({ length }) => length === 0 || length !== corners[0].length))
    throw fieldError(path, THREE_CORNERS);
  corners.forEach((corner, index) => checkElements(`${path}[${index}]`, type, corner));
}

function checkResource(binding: string, resource: ResourceArgument, path = `resources.${binding}`): void {
  if ('texture' in resource) {
    const problem = textureProblem(binding, resource);
    if (problem) throw fieldError(`${path}.${problem[0]}`, problem[1]);
  }
  if ('type' in resource) checkElements(`${path}.buffer`, resource.type, resource.buffer ?? []);
  const isCounter = isBufferArgument(resource) && /^[iu]32$/.test(resource.type) && resource.buffer.length === 1;
  if (binding.endsWith('.counter') && !isCounter) throw fieldError(path, 'a counter is one u32');
}

function checkContents(launch: Launch): void {
  checkGridSize(launch);
  if (launch.draw && (launch.workgroupSize || volume(launch.workgroups) > 1))
    throw fieldError('draw', 'a draw makes its own waves, so leave "workgroups" and "workgroupSize" out');
  launch.args.forEach((argument, index) => {
    if ('buffer' in argument) checkElements(`args[${index}].buffer`, argument.type, argument.buffer);
    if ('value' in argument) checkElements(`args[${index}].value`, argument.type, valueElements(argument));
  });
  for (const [binding, resource] of Object.entries(launch.resources)) checkResource(binding, resource);
  for (const [name, texture] of Object.entries(launch.textures ?? {})) checkResource('t0', texture, `textures.${name}`);
  for (const [semantic, input] of Object.entries(launch.inputs ?? {})) {
    if ('corners' in input) checkCorners(`inputs.${semantic}.corners`, input, launch);
    else checkElements(`inputs.${semantic}.buffer`, input.type, input.buffer);
  }
  const buffers = launchBuffers(launch);
  for (const [key, expected] of Object.entries(launch.expect ?? {})) {
    if (!buffers.has(key) && (launch.madeUp || MADE_BY_THE_RUN.test(key))) continue;
    const argument = buffers.get(key);
    if (!argument) throw fieldError(`expect.${key}`, 'the launch has no buffer with this index or binding');
    const length = 'texture' in argument ? elementsInTexture(argument) : argument.buffer.length;
    if (expected.length > length) {
      throw fieldError(`expect.${key}`, `${expected.length} values, but the buffer holds ${length}`);
    }
    checkElements(`expect.${key}`, argument.type, expected);
  }
}
