// The ISG1, OSG1 and PSG1 parts: a signature as the runtime sees it, one entry for each register row.

import type { ComponentType, Semantic } from '../enumerations.ts';
import type { Shader, SignatureElement } from '../shader.ts';
import { padded, terminated, u32, type Bytes } from './bytes.ts';
import { hasFlag, isAtLeast } from './features.ts';

const HEADER_SIZE = 8;
const ENTRY_SIZE = 32;

/** Direct3D's numbers for system values. */
// prettier-ignore
const SYSTEM_VALUES: Partial<Record<Semantic, number>> = {
  Position: 1, ClipDistance: 2, CullDistance: 3, RenderTargetArrayIndex: 4, ViewportArrayIndex: 5, VertexID: 6,
  PrimitiveID: 7, InstanceID: 8, IsFrontFace: 9, SampleIndex: 10, Barycentrics: 23, ShadingRate: 24, CullPrimitive: 25,
  Target: 64, Depth: 65, Coverage: 66, DepthGreaterEqual: 67, DepthLessEqual: 68, StencilRef: 69, InnerCoverage: 70,
};

/** By the tessellator's domain: lines, triangles or quads. A line's two factors are its density and its detail. */
const TESSELLATION_FACTORS = new Map([
  [1, { edge: [16, 15], inside: 0 }],
  [2, { edge: [13], inside: 14 }],
  [3, { edge: [11], inside: 12 }],
]);

const REGISTER_TYPES: readonly ComponentType[] = [
  'invalid',
  'u32',
  'i32',
  'f32',
  'u16',
  'i16',
  'f16',
  'u64',
  'i64',
  'f64',
];
const MINIMUM_PRECISIONS: Partial<Record<ComponentType, number>> = { f16: 1, i16: 4, u16: 5 };

export function registerType({ componentType }: SignatureElement, { validator }: Shader): number {
  return Math.max(0, REGISTER_TYPES.indexOf(componentType === 'i1' && isAtLeast(validator, 5) ? 'u32' : componentType));
}

export function tessellatorDomain({ stage, stageState }: Shader): number {
  return stageState[stage === 'hull' ? 3 : 0] ?? 0;
}

export function signaturePart(
  elements: readonly SignatureElement[],
  direction: 'input' | 'output',
  shader: Shader,
): Bytes {
  const rows = elements.flatMap((element) =>
    element.semanticIndices.map((semanticIndex, row) => ({ element, semanticIndex, row })),
  );
  const { names, offsets } = layOutNames(elements, HEADER_SIZE + rows.length * ENTRY_SIZE, shader);
  const entries = rows
    .map((entry) => ({
      ...entry,
      name: offsets.get(entry.element) ?? 0,
      register: entry.element.startRow < 0 ? 0xffffffff : entry.element.startRow + entry.row,
    }))
    .sort((a, b) => a.element.stream - b.element.stream || a.register - b.register || a.name - b.name)
    .flatMap(({ element, name, semanticIndex, row, register }) => [
      ...u32(
        element.stream,
        name,
        semanticIndex,
        systemValue(element, row, shader),
        registerType(element, shader),
        register,
      ),
      ...padded(masks(element, direction, shader), 4),
      ...u32(hasFlag(shader, 'nativeLowPrecision') ? 0 : (MINIMUM_PRECISIONS[element.componentType] ?? 0)),
    ]);
  return padded([...u32(rows.length, HEADER_SIZE), ...entries, ...names], isAtLeast(shader.validator, 7) ? 4 : 1);
}

/** Before validator 1.7, only system values shared their names. */
function layOutNames(
  elements: readonly SignatureElement[],
  start: number,
  { validator }: Shader,
): { names: Bytes; offsets: Map<SignatureElement, number> } {
  let names: Bytes = [];
  const shared = new Map<string, number>();
  const offsets = new Map<SignatureElement, number>();
  for (const element of elements) {
    const mayShare = isAtLeast(validator, 7) || element.semantic !== 'Arbitrary';
    const offset = (mayShare ? shared.get(element.name) : undefined) ?? start + names.length;
    if (offset === start + names.length) names = [...names, ...terminated(element.name)];
    shared.set(element.name, offset);
    offsets.set(element, offset);
  }
  return { names, offsets };
}

function systemValue({ semantic }: SignatureElement, row: number, shader: Shader): number {
  const factors = TESSELLATION_FACTORS.get(tessellatorDomain(shader));
  if (semantic === 'TessFactor') return factors?.edge.at(Math.min(row, factors.edge.length - 1)) ?? 0;
  return (semantic === 'InsideTessFactor' ? factors?.inside : SYSTEM_VALUES[semantic]) ?? 0;
}

/** The components that it occupies; then those that an input always reads, or that an output never writes. */
function masks(
  { columns, startColumn, used }: SignatureElement,
  direction: 'input' | 'output',
  { validator }: Shader,
): Bytes {
  const shift = Math.max(0, startColumn);
  const occupied = ((1 << columns) - 1) << shift;
  if (!isAtLeast(validator, 5)) return [occupied, direction === 'input' ? 0 : ~occupied & 0xff];
  return [occupied, direction === 'input' ? used << shift : ~(used << shift) & 0xf];
}
