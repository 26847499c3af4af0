/** A shader's constants and textures, one by one, as its source names them. */
import { PICTURE_SIZE } from '../../compiler/ir/shader/vulkan.ts';
import type { Module } from '../../compiler/ir/module.ts';
import { CBUFFER_ROW_BYTES, type Resource, type Shader } from '../../compiler/targets/dxil/shader.ts';
import { holdsConstants, resourceFields, type ResourceField } from '../../exec/simt/dxil/resource-fields.ts';
import { KINDS_OF_SHAPES } from '../../exec/simt/dxil/textures/views.ts';
import { bindingName } from '../../exec/simt/dxil/views.ts';

/** Of an array of resources. One without a size would have no end. */
const MAX_NAMED_ELEMENTS = 64;

export interface NamedConstant extends ResourceField {
  /** The name of its constant buffer. */
  readonly buffer: string;
  readonly binding: string;
}

export interface NamedTexture {
  readonly name: string;
  readonly binding: string;
  /** As a launch spells it. */
  readonly kind: string;
  readonly componentType: Resource['componentType'];
}

/** Each element of an array by itself. A resource whose name has been stripped goes by its binding. */
function elementsOf(resource: Resource): { name: string; binding: string }[] {
  const { name, count, lowerBound } = resource;
  return Array.from({ length: Math.min(count, MAX_NAMED_ELEMENTS) }, (_, index) => {
    const binding = bindingName(resource, lowerBound + index);
    return { binding, name: name === '' ? binding : count === 1 ? name : `${name}[${index}]` };
  });
}

export function namedTextures({ resources }: Shader): NamedTexture[] {
  return resources
    .filter(({ resourceClass }) => resourceClass === 'SRV')
    .flatMap((resource) => {
      const kind = KINDS_OF_SHAPES[resource.shape];
      if (!kind) return [];
      return elementsOf(resource).map((element) => ({ ...element, kind, componentType: resource.componentType }));
    });
}

export function namedConstants({ resources }: Shader, module: Module): NamedConstant[] {
  const all = resources
    .filter((each) => holdsConstants(each) && each.descriptor !== PICTURE_SIZE)
    .flatMap((resource) => {
      const fields = resourceFields(resource, module);
      return elementsOf(resource).flatMap(({ name: buffer, binding }) =>
        fields.map((field) => ({ ...field, name: field.name || `${buffer}.${placeOf(field)}`, buffer, binding })),
      );
    });
  // Two `ConstantBuffer`s of one type have the same fields.
  const counts = new Map<string, number>();
  for (const { name } of all) counts.set(name, (counts.get(name) ?? 0) + 1);
  return all.map((each) => (counts.get(each.name) === 1 ? each : { ...each, name: `${each.buffer}.${each.name}` }));
}

/** For a field whose name the module has not kept, as `packoffset` spells it: `c2.y`. */
function placeOf({ offsets: [offset] }: ResourceField): string {
  const within = offset % CBUFFER_ROW_BYTES;
  return `c${Math.floor(offset / CBUFFER_ROW_BYTES)}.${'xyzw'[within >> 2]}${within % 4 === 0 ? '' : '.high'}`;
}
