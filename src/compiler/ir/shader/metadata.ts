/**
 * Keeps a shader's interface on its module, so that it is printed and read back with the code.
 *
 * The triple and the entry point's attributes hold what clang's hold. Three lists hold the rest:
 *
 *     !shader.inputs, !shader.outputs   !{semantic, first index or !{index…}, scalar, rows, columns, modifier…}
 *     !shader.resources                 !{variable, name, register or null, space, fields or null, qualifier…}
 *     a field                           !{name, scalar, offset, rows, columns, !{length, stride…} or null, orientation?,
 *                                         matrix stride?, initial values?}
 */
import { InputError } from '../../support/diagnostics.ts';
import { findAttribute, hasAttribute, type Attribute } from '../attributes.ts';
import { DXIL_DATA_LAYOUT } from '../data-layout.ts';
import type { Func } from '../function.ts';
import { Fields, listOf, tupleOf } from '../metadata-fields.ts';
import type { MetadataNode } from '../metadata.ts';
import type { Module } from '../module.ts';
import { INTERPOLATION_MODIFIERS, SCALAR_KINDS, semanticIndices } from './interface.ts';
import type { BufferField, DeclaredResource, ShaderInterface, Varying, WaveSizes } from './interface.ts';
import { FROM_SHADER_SOURCE } from './markers.ts';
import { entryStage, hasNative16BitTypes, NATIVE_16_BIT_FLAG, readTriple } from './triple.ts';

const INPUTS = 'shader.inputs';
const OUTPUTS = 'shader.outputs';
const RESOURCES = 'shader.resources';

const GROUP_SIZE = 'hlsl.numthreads';
const WAVE_SIZE = 'hlsl.wavesize';
const EARLY_DEPTH = 'hlsl.earlydepthstencil';
/** These two are DXC's spellings, which stay in DXIL. */
export const HELPERS_IN_WAVES = 'waveops-include-helper-lanes';
const SUBNORMALS = 'fp32-denorm-mode';

/** Far more than any target has room for. */
const MAX_ROWS = 4096;

/** The behaviour of a module flag that two modules must agree on. */
const MUST_AGREE = 1;

/** For a front end, once the entry point and the resources' variables are in the module. It sets the triple too. */
export function declareInterface(module: Module, shader: ShaderInterface & { readonly entry: Func }): void {
  const { stage, model, entry } = shader;
  module.triple = `dxil-pc-shadermodel${model.major}.${model.minor}-${stage}`;
  module.dataLayout ??= DXIL_DATA_LAYOUT;
  entry.setAttributes({ ...entry.attributes, function: [...entry.attributes.function, ...entryAttributes(shader)] });
  const append = (name: string, nodes: readonly MetadataNode[]): void => {
    module.namedMetadata.set(name, [...(module.namedMetadata.get(name) ?? []), ...nodes]);
  };
  if (shader.hasNative16BitTypes) append('llvm.module.flags', [tupleOf([MUST_AGREE, NATIVE_16_BIT_FLAG, 1])]);
  append(INPUTS, shader.inputs.map(varyingNode));
  append(OUTPUTS, shader.outputs.map(varyingNode));
  append(RESOURCES, shader.resources.map(resourceNode));
  module.touch();
}

function entryAttributes(shader: ShaderInterface): Attribute[] {
  const { groupSize, waveSizes: waves } = shader;
  const quoted = (name: string, value?: string): Attribute => ({ name, quoted: true, value });
  // As in clang, 0 stands for a size that is left out.
  const waveSizes = waves && [waves.least, waves.most === waves.least ? 0 : waves.most, waves.preferred ?? 0];
  return [
    quoted('hlsl.shader', shader.stage),
    groupSize && quoted(GROUP_SIZE, groupSize.join()),
    waveSizes && quoted(WAVE_SIZE, waveSizes.join()),
    shader.hasEarlyDepth && quoted(EARLY_DEPTH),
    shader.waveOpsIncludeHelpers && quoted(HELPERS_IN_WAVES),
    shader.subnormals && quoted(SUBNORMALS, shader.subnormals),
  ].filter((attribute) => typeof attribute === 'object');
}

function varyingNode(varying: Varying): MetadataNode {
  const { semantic, index, scalar, rows, columns, modifiers = [], span } = varying;
  const indices = semanticIndices(varying);
  const isRun = indices.every((each, row) => each === index + row);
  return { ...tupleOf([semantic, isRun ? index : tupleOf(indices), scalar, rows, columns, ...modifiers]), span };
}

function resourceNode(resource: DeclaredResource): MetadataNode {
  const { variable, name, register = null, space, fields = [] } = resource;
  const qualifiers = [
    resource.isGloballyCoherent && 'globallycoherent',
    resource.hasCounter && 'counter',
    resource.normalisation,
  ].filter((word) => typeof word === 'string');
  return tupleOf([variable, name, register, space, listOf(fields.map(fieldNode)), ...qualifiers]);
}

function fieldNode(field: BufferField): MetadataNode {
  const { name, scalar, offset, rows, columns, orientation = null, matrixStride = null, dimensions = [] } = field;
  const arrays = listOf(dimensions.flatMap(({ length, stride }) => [length, stride]));
  const optional = [orientation, matrixStride, field.initial?.join(' ') ?? null];
  const stated = optional.slice(0, optional.findLastIndex((each) => each !== null) + 1);
  return tupleOf([name, scalar, offset, rows, columns, arrays, ...stated]);
}

/** Whether a front end of ours made the module, which then means what DXC's would where clang's differs. */
export function hasDeclaredLists({ namedMetadata }: Module): boolean {
  return [INPUTS, OUTPUTS, RESOURCES].some((name) => namedMetadata.has(name));
}

/** Undefined unless the triple names a stage. In clang's IR the lists are empty. `fn` picks a library's entry point. */
export function declaredInterface(module: Module, fn?: Func): ShaderInterface | undefined {
  const { stage, major, minor } = readTriple(module);
  if (!stage) return undefined;
  const entries = module.definitions().filter((each) => entryStage(each) !== undefined);
  const entry = entries.find((each) => each === fn) ?? (stage === 'library' ? undefined : entries.at(0));
  const attributes = entry?.attributes.function;
  const subnormals = findAttribute(attributes, SUBNORMALS)?.value;
  return {
    stage: (entry && entryStage(entry)) ?? stage,
    model: { major, minor },
    entry,
    groupSize: entry && threeNumbers(entry, GROUP_SIZE),
    waveSizes: entry && waveSizesOf(entry),
    hasNative16BitTypes: hasNative16BitTypes(module),
    hasEarlyDepth: hasAttribute(attributes, EARLY_DEPTH),
    waveOpsIncludeHelpers: hasAttribute(attributes, HELPERS_IN_WAVES),
    subnormals: (['any', 'preserve', 'ftz'] as const).find((mode) => mode === subnormals),
    inputs: rowsOf(module, INPUTS).map(readVarying),
    outputs: rowsOf(module, OUTPUTS).map(readVarying),
    resources: declaredResources(module),
  };
}

/** Many passes ask, and a constant buffer may have hundreds of fields. No row is ever edited in place. */
const resourcesRead = new WeakMap<MetadataNode, DeclaredResource>();

export function declaredResources(module: Module): DeclaredResource[] {
  return (module.namedMetadata.get(RESOURCES) ?? []).map((node) => {
    const resource = resourcesRead.get(node) ?? readResource(new Fields(node, `!${RESOURCES}`));
    resourcesRead.set(node, resource);
    return resource;
  });
}

/** Replaces the list, as when registers have been chosen. */
export function redeclareResources(module: Module, resources: readonly DeclaredResource[]): void {
  module.namedMetadata.set(RESOURCES, resources.map(resourceNode));
  module.touch();
}

/** For a target that has said it all in its own terms. */
export function forgetInterface(module: Module): void {
  for (const name of [INPUTS, OUTPUTS, RESOURCES, FROM_SHADER_SOURCE])
    if (module.namedMetadata.delete(name)) module.touch();
}

function rowsOf(module: Module, name: string): Fields[] {
  return (module.namedMetadata.get(name) ?? []).map((node) => new Fields(node, `!${name}`));
}

function threeNumbers(entry: Func, attribute: string): number[] | undefined {
  const text = findAttribute(entry.attributes.function, attribute)?.value;
  if (text !== undefined && !/^\d+,\d+,\d+$/.test(text)) {
    throw new InputError(`"${attribute}" takes three numbers with commas between them`, entry.origin.span);
  }
  return text?.split(',').map(Number);
}

function waveSizesOf(entry: Func): WaveSizes | undefined {
  const sizes = threeNumbers(entry, WAVE_SIZE);
  return sizes && { least: sizes[0], most: sizes[1] || sizes[0], preferred: sizes[2] || undefined };
}

function readVarying(row: Fields): Varying {
  const [indices, rows, columns] = [row.value(1) ? undefined : row.tuple(1).numbers(), row.number(3), row.number(4)];
  if (rows < 1 || rows > MAX_ROWS || columns < 1 || columns > 4 || (indices && indices.length !== rows)) {
    row.refuse(`has a value of ${rows} rows and ${columns} columns, which no signature can hold`);
  }
  return {
    semantic: row.text(0),
    index: indices?.at(0) ?? row.number(1),
    indices,
    scalar: row.word(2, SCALAR_KINDS),
    rows,
    columns,
    modifiers: row.words(5, INTERPOLATION_MODIFIERS),
    span: row.span,
  };
}

function readResource(row: Fields): DeclaredResource {
  const variable = row.value(0);
  const qualifiers = row.words(5, ['globallycoherent', 'counter']);
  return {
    variable: variable?.kind === 'variable' ? variable : row.refuse('has a row that starts with no variable'),
    name: row.text(1),
    register: row.value(2) && row.number(2),
    space: row.number(3),
    isGloballyCoherent: qualifiers.includes('globallycoherent'),
    hasCounter: qualifiers.includes('counter'),
    normalisation: row.words(5, ['snorm', 'unorm']).at(0),
    fields: row.tuple(4).tuples().map(readField),
  };
}

function readField(row: Fields): BufferField {
  const arrays = row.tuple(5);
  return {
    name: row.text(0),
    scalar: row.word(1, SCALAR_KINDS),
    offset: row.number(2),
    rows: row.number(3),
    columns: row.number(4),
    orientation: row.words(6, ['row_major', 'column_major']).at(0),
    matrixStride: row.value(7) && row.number(7),
    initial: row.length > 8 ? row.text(8).split(' ').map(Number) : undefined,
    dimensions: Array.from({ length: arrays.length / 2 }, (_, at) => ({
      length: arrays.number(2 * at),
      stride: arrays.number(2 * at + 1),
    })),
  };
}
