// The PSV0 part: what the runtime needs to check a pipeline without reading bitcode.

import type { Module } from '../../../ir/module.ts';
import { STAGES } from '../../../ir/shader/interface.ts';
import { INTERPOLATION_MODES, RESOURCE_SHAPES, SEMANTICS, type ResourceClass } from '../enumerations.ts';
import { groupSharedBytes, UNBOUNDED, type Resource, type Shader, type SignatureElement } from '../shader.ts';
import { padded, terminated, u16, u32, type Bytes } from './bytes.ts';
import { hasFlag, isAtLeast } from './features.ts';
import { registerType, tessellatorDomain } from './signatures.ts';

/** The validator's minor version that brought in each later version of the part. */
const VERSION_STARTS = [1, 6, 8, 10];
const BINDING_ORDER: readonly ResourceClass[] = ['CBuffer', 'Sampler', 'SRV', 'UAV'];
const STREAMS = [0, 1, 2, 3];
const STAGE_INFO_SIZE = 16;
const ELEMENT_SIZE = 16;

export function pipelineStatePart(shader: Shader, module: Module): Bytes {
  const version = VERSION_STARTS.filter((minor) => isAtLeast(shader.validator, minor)).length;
  const tables = new NameTables();
  const elements = [...shader.inputs, ...shader.outputs, ...shader.patchConstants].flatMap((element) =>
    encodeElement(element, tables, shader),
  );
  const entryName = version >= 3 ? tables.addString(shader.entryName) : 0;
  const info = [
    [
      ...padded([...stageInfo(shader, module)], STAGE_INFO_SIZE),
      ...u32(shader.waveSizes?.least ?? 0, shader.waveSizes?.most ?? UNBOUNDED),
    ],
    signatureCounts(shader),
    u32(...(shader.groupSize ?? [0, 0, 0])),
    u32(entryName),
    u32(shader.groupSize ? groupSharedBytes(module) : 0),
  ]
    .slice(0, version + 1)
    .flat();

  const bindings = BINDING_ORDER.flatMap((wanted) =>
    shader.resources.filter(({ resourceClass }) => resourceClass === wanted),
  ).map((resource) => u32(...bindingFields(resource).slice(0, version >= 2 ? 6 : 4)));
  const head = [
    ...u32(info.length),
    ...info,
    ...u32(bindings.length),
    ...(bindings.length > 0 ? u32(bindings[0].length) : []),
    ...bindings.flat(),
  ];
  if (version === 0) return head;
  return [
    ...head,
    ...tables.bytes(),
    ...(elements.length > 0 ? u32(ELEMENT_SIZE) : []),
    ...elements,
    ...u32(...dependencyTables(shader)),
  ];
}

function stageInfo(shader: Shader, module: Module): Bytes {
  const { stage, stageState: state, inputs, outputs } = shader;
  const writesPosition = Number(outputs.some(({ semantic }) => semantic === 'Position'));
  switch (stage) {
    case 'vertex':
      return [writesPosition];
    case 'hull':
      return u32(state[1], state[2], tessellatorDomain(shader), state[5]);
    case 'domain':
      return u32(state[1], writesPosition, tessellatorDomain(shader));
    case 'geometry':
      return u32(state[0], state[3], state[2] || 1, writesPosition);
    case 'mesh':
      return [...u32(groupSharedBytes(module), 0, state[4]), ...u16(state[1]), ...u16(state[2])];
    case 'amplification':
      return u32(state[1]);
    case 'pixel': {
      const isPerSample = ({ semantic, interpolation }: SignatureElement): boolean =>
        semantic === 'SampleIndex' || (INTERPOLATION_MODES.at(interpolation)?.endsWith('sample') ?? false);
      return [Number(outputs.some(({ semantic }) => semantic.startsWith('Depth'))), Number(inputs.some(isPerSample))];
    }
    default:
      return [0];
  }
}

function signatureCounts(shader: Shader): Bytes {
  const { stage, stageState, inputs, outputs, patchConstants } = shader;
  const stageField =
    stage === 'geometry' ? u16(stageState[1]) : [rowsUsed(patchConstants), stage === 'mesh' ? stageState[3] : 0];
  const counts = [inputs.length, outputs.length, patchConstants.length, rowsUsed(inputs)];
  return [
    STAGES.indexOf(stage),
    Number(hasFlag(shader, 'viewId')),
    ...stageField,
    ...counts,
    ...STREAMS.map((stream) => rowsUsed(outputs, stream)),
  ];
}

function rowsUsed(elements: readonly SignatureElement[], wanted = 0): number {
  const placed = elements.filter(({ stream, startRow }) => stream === wanted && startRow >= 0);
  return placed.reduce((most, { startRow, rows }) => Math.max(most, startRow + rows), 0);
}

function bindingFields(resource: Resource): number[] {
  const { space, lowerBound, count, shape, usesAtomic64 } = resource;
  const upperBound = count === UNBOUNDED ? UNBOUNDED : lowerBound + count - 1;
  return [bindingType(resource), space, lowerBound, upperBound, RESOURCE_SHAPES.indexOf(shape), Number(usesAtomic64)];
}

/** Samplers are 1 and constant buffers 2. Typed, raw and structured views follow, read-only and then writable. */
function bindingType({ resourceClass, shape, hasCounter }: Resource): number {
  if (resourceClass === 'Sampler' || resourceClass === 'CBuffer') return resourceClass === 'Sampler' ? 1 : 2;
  const typed = resourceClass === 'SRV' ? 3 : 6;
  if (shape === 'StructuredBuffer') return typed + 2 + Number(hasCounter);
  return shape === 'RawBuffer' || shape === 'RTAccelerationStructure' ? typed + 1 : typed;
}

function encodeElement(element: SignatureElement, tables: NameTables, shader: Shader): Bytes {
  const { semantic, rows, columns, startRow, startColumn } = element;
  const name = semantic === 'Arbitrary' && element.name !== '' ? tables.addString(element.name) : 0;
  const isPlaced = 0x40;
  const placement = startRow < 0 ? [0, columns] : [startRow, columns | (startColumn << 4) | isPlaced];
  const kinds = [SEMANTICS.indexOf(semantic), registerType(element, shader), element.interpolation];
  return [
    ...u32(name, tables.addIndices(element.semanticIndices)),
    rows,
    ...placement,
    ...kinds,
    element.dynamicallyIndexed | (element.stream << 4),
    0,
  ];
}

class NameTables {
  private strings: Bytes = [0];
  private readonly indices: number[] = [];

  addString(text: string): number {
    const offset = this.strings.length;
    this.strings = [...this.strings, ...terminated(text)];
    return offset;
  }

  /** A run that is there already is shared. */
  addIndices(run: readonly number[]): number {
    const found = this.indices.findIndex((_, start) => run.every((index, at) => this.indices[start + at] === index));
    return found >= 0 ? found : this.indices.push(...run) - run.length;
  }

  bytes(): Bytes {
    const strings = padded(this.strings, 4);
    return [...u32(strings.length), ...strings, ...u32(this.indices.length, ...this.indices)];
  }
}

/**
 * Bit masks of the outputs that depend on the view id, then of those that depend on each input component.
 * The metadata has the same masks, but counts components where this part counts whole rows.
 */
function dependencyTables(shader: Shader): number[] {
  const { stage, viewIdState, inputs, outputs, patchConstants } = shader;
  let position = 0;
  const take = (): number => viewIdState[position++] ?? 0;
  const maskWords = (components: number): number => Math.ceil(components / 32);
  const readMasks = (count: number, components: number, paddedCount: number, rows: number): number[] => {
    const start = position;
    position += count * maskWords(components);
    const word = (mask: number, at: number): number =>
      mask < count && at < maskWords(components) ? (viewIdState[start + mask * maskWords(components) + at] ?? 0) : 0;
    return Array.from({ length: paddedCount }, (_, mask) =>
      Array.from({ length: maskWords(rows * 4) }, (_, at) => word(mask, at)),
    ).flat();
  };

  const inputComponents = take();
  const outputRows = (stage === 'geometry' ? STREAMS : [0]).map((stream) => rowsUsed(outputs, stream));
  const writtenRows = stage === 'hull' || stage === 'mesh' ? [...outputRows, rowsUsed(patchConstants)] : outputRows;
  const written = writtenRows.map((rows) => {
    const components = take();
    const onViewId = hasFlag(shader, 'viewId') ? readMasks(1, components, 1, rows) : [];
    return { components, onViewId, onInputs: readMasks(inputComponents, components, rowsUsed(inputs) * 4, rows) };
  });
  const onPatchConstants =
    stage === 'domain' ? readMasks(take(), written[0].components, rowsUsed(patchConstants) * 4, outputRows[0]) : [];
  return [
    ...written.flatMap(({ onViewId }) => onViewId),
    ...written.flatMap(({ onInputs }) => onInputs),
    ...onPatchConstants,
  ];
}
