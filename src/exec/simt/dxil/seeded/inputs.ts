/** Makes up the inputs of pixel and vertex shaders. */
import { countsRowsUpwards } from '../../../../compiler/ir/shader/vulkan.ts';
import type { Shader, SignatureElement } from '../../../../compiler/targets/dxil/shader.ts';
import { hasUsualValue } from '../../../launch/draw.ts';
import type { Element } from '../../../launch/elements.ts';
import type { AffineInput, BufferArgument, Input } from '../../../launch/launch.ts';
import { makeElement } from '../../seeded-elements.ts';
import { semanticsOf, signatureType } from '../signatures.ts';
import type { SeedPlan } from './plan.ts';

type Corners = readonly (readonly number[])[];

// prettier-ignore
const SURFACE: readonly (readonly [semantic: RegExp, Corners])[] = [
  [/COLOU?R|DIFFUSE/, [[0.75, 0.375, 0.375, 1], [0.375, 1, 0.5, 1], [1, 0.25, 0.875, 1]]],
  [/BINORMAL|BITANGENT/, [[0, 1, -0.25, 1], [0, 1, -0.25, 1], [0, 1, 0.25, 1]]],
  [/TANGENT/, [[1, 0, 0.25, 1], [1, 0, -0.25, 1], [1, 0, 0.25, 1]]],
  [/NORMAL/, [[-0.5, 0.5, 0.75, 0], [0.5, 0.5, 0.75, 0], [-0.5, -0.5, 0.75, 0]]],
  [/POS|WORLD/, [[-1, 1, 0.5, 1], [1, 1, 0.5, 1], [-1, -1, 0.5, 1]]],
  [/BARYCENTRICS/, [[1, 0, 0], [0.5, 0.5, 0], [0.5, 0, 0.5]]],
];

/** As a direction it faces the normals, and as a projected coordinate it lies within the texture. */
// prettier-ignore
const COORDINATES: Corners = [[0, 0, 0.5, 1], [1, 0, 0.5, 1], [0, 1, 0.5, 1]];

// prettier-ignore
const UPWARD_COORDINATES: Corners = [[0, 1, 0.5, 1], [1, 1, 0.5, 1], [0, 0, 0.5, 1]];

/** Inputs of one kind differ in their depth, or else by a shift, so that mixing two up shows. */
function smoothInput(
  element: SignatureElement,
  semantic: string,
  earlier: Map<Corners, number>,
  plan: SeedPlan,
): AffineInput {
  const [type, { columns, componentType }] = [signatureType(element), element];
  if (type !== 'f32') {
    const flat = Array.from({ length: columns }, () =>
      componentType === 'i1' ? 1 : (plan.nextHeapIndex?.() ?? makeElement(type, ...plan.scale.scalars, plan.random)),
    );
    return { type, corners: [flat, flat, flat] };
  }
  const corners = SURFACE.find(([pattern]) => pattern.test(semantic.toUpperCase()))?.[1] ?? COORDINATES;
  const variant = earlier.get(corners) ?? 0;
  earlier.set(corners, variant + 1);
  const shifted = Math.min(2, columns - 1);
  // The first pair is the picture's own coordinates, whatever came before it.
  const isOwn = columns === 2 && corners === COORDINATES && !earlier.has(FIRST_PAIR);
  if (isOwn) earlier.set(FIRST_PAIR, 1);
  const shift = isOwn ? 0 : (variant % 8) / 32;
  const isFlipped = corners === COORDINATES && countsRowsUpwards(plan.module);
  return {
    type,
    corners: (isFlipped ? UPWARD_COORDINATES : corners).map((corner) =>
      corner.slice(0, columns).map((value, at) => value + (at === shifted ? shift : 0)),
    ),
  };
}

const FIRST_PAIR: Corners = [];

export function seededPixelInputs({ inputs }: Shader, plan: SeedPlan): Record<string, Input> {
  const earlier = new Map<Corners, number>();
  const entries = inputs.flatMap((element) =>
    semanticsOf(element)
      .filter((semantic) => !hasUsualValue(semantic))
      .map((semantic): [string, Input] => [semantic, smoothInput(element, semantic, earlier, plan)]),
  );
  return Object.fromEntries(entries);
}

export function seededVertexInputs(
  { inputs }: Shader,
  vertices: number,
  { scale, random }: SeedPlan,
): Record<string, Input> {
  const entries = inputs.flatMap((element) => {
    const [{ semantic, componentType, columns }, type] = [element, signatureType(element)];
    const component = (_: unknown, at: number): Element => {
      const vertex = Math.floor(at / columns);
      if (semantic === 'VertexID') return vertex;
      return componentType === 'i1' ? (vertex >> 2) & 1 : makeElement(type, 1, scale.largestElement, random);
    };
    return semanticsOf(element).map((name): [string, BufferArgument] => [
      name,
      { type, buffer: Array.from({ length: vertices * columns }, component) },
    ]);
  });
  return Object.fromEntries(entries);
}
