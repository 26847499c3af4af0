// Writes `!dx.resources`, which lists every resource with its binding.

import { sameItems } from '../../../../support/lists.ts';
import { isPadding } from '../../../../ir/data-layout.ts';
import type { GlobalVariable } from '../../../../ir/globals.ts';
import { listOf, tupleOf, type Field } from '../../../../ir/metadata-fields.ts';
import type { MetadataNode } from '../../../../ir/metadata.ts';
import type { Module } from '../../../../ir/module.ts';
import { arrayType, I32, namedStructType, scalarOf, structType, type Type } from '../../../../ir/types.ts';
import { COMPONENT_TYPES, RESOURCE_CLASSES, RESOURCE_SHAPES } from '../../enumerations.ts';
import { ResourceProperty, UNBOUNDED } from '../../shader.ts';
import { flattened } from '../memory/objects.ts';
import { isLayoutType, resourceType } from './bindings.ts';
import type { BoundResource } from './bound-resources.ts';

/** One list for each class, or null if there are no resources at all. */
export function resourceLists(module: Module, resources: readonly BoundResource[]): MetadataNode | null {
  if (resources.length === 0) return null;
  const record = (resource: BoundResource): MetadataNode => {
    const { id, name, space, lowerBound, count } = resource;
    const symbol = createSymbol(module, resource);
    return tupleOf([id, symbol, name, space, lowerBound, count, ...classFields(resource)]);
  };
  return tupleOf(
    RESOURCE_CLASSES.map((wanted) => listOf(resources.filter((each) => each.resourceClass === wanted).map(record))),
  );
}

function classFields(resource: BoundResource): Field[] {
  const { resourceClass, bytes = 0, samples = 0, samplerMode = 0 } = resource;
  if (resourceClass === 'CBuffer') return [bytes, null];
  if (resourceClass === 'Sampler') return [samplerMode, null];
  const shape = RESOURCE_SHAPES.indexOf(resource.shape);
  const properties = listOf([
    ...elementProperties(resource),
    ...(resource.usesAtomic64 ? [ResourceProperty.atomic64, 1] : []),
  ]);
  if (resourceClass === 'SRV') return [shape, samples, properties];
  const { isGloballyCoherent = false, hasCounter, isRasterizerOrdered = false } = resource;
  return [shape, isGloballyCoherent, hasCounter, isRasterizerOrdered, properties];
}

function elementProperties({ shape, bytes = 0, componentType }: BoundResource): Field[] {
  if (shape === 'StructuredBuffer') return [ResourceProperty.stride, bytes];
  return componentType ? [ResourceProperty.componentType, COMPONENT_TYPES.indexOf(componentType)] : [];
}

/** A global that nothing uses, whose type shows reflection tools what the resource holds. */
function createSymbol(module: Module, resource: BoundResource): GlobalVariable {
  const name = hlslTypeName(resource);
  const fields = symbolFields(resource);
  const namesakes = module.structs.filter((each) => each.name === name || each.name?.startsWith(`${name}.`));
  let struct = namesakes.find((each) => sameItems(each.fields, fields));
  if (!struct) {
    struct = namedStructType(namesakes.length === 0 ? name : `${name}.${namesakes.length}`);
    module.structs.push(Object.assign(struct, { fields, opaque: false }));
  }
  // DXC's validator lets only a resource of array type take a variable index.
  const { count } = resource;
  const type = count === 1 ? struct : arrayType(struct, count === UNBOUNDED ? 0 : count);
  // A declared variable hands on its name, but lasts until the calls that mention it are lowered.
  const { name: symbolName } = resource.declaration?.variable ?? resource;
  if (resource.declaration) module.rename(resource.declaration.variable, `${symbolName}.declared`);
  const symbol = module.createVariable(symbolName, type);
  symbol.isConstant = true;
  return symbol;
}

function symbolFields({ shape, element }: BoundResource): readonly Type[] {
  if (shape === 'RawBuffer' || shape === 'Sampler') return [I32];
  const plain = withoutLayouts(element, (field) => resourceType(flattened(field).element) !== undefined);
  return (shape === 'CBuffer' || shape === 'TBuffer') && plain.kind === 'struct' ? plain.fields : [plain];
}

/** DXIL has no target types. Padding goes, and so does any other field that `mayGo`. */
export function withoutLayouts(type: Type, mayGo: (field: Type) => boolean = () => false): Type {
  if (isLayoutType(type)) return withoutLayouts(type.types[0], mayGo);
  if (type.kind === 'array') return arrayType(withoutLayouts(type.element, mayGo), type.length);
  if (type.kind !== 'struct') return type;
  const kept = type.fields.filter((field) => !isPadding(field) && !mayGo(field));
  const fields = kept.map((field) => withoutLayouts(field, mayGo));
  return sameItems(fields, type.fields) ? type : structType(fields, type.packed);
}

function hlslTypeName(resource: BoundResource): string {
  const { shape, name } = resource;
  if (shape === 'CBuffer' || shape === 'TBuffer') return name === '' ? shape : `${shape}.${name}`;
  if (shape === 'Sampler') return resource.samplerMode === 1 ? 'SamplerComparisonState' : 'SamplerState';
  const prefix = resource.resourceClass === 'SRV' ? '' : resource.isRasterizerOrdered ? 'RasterizerOrdered' : 'RW';
  if (shape === 'RawBuffer') return `${prefix}ByteAddressBuffer`;
  const element = hlslElementName(resource);
  return `${prefix}${shape === 'TypedBuffer' ? 'Buffer' : shape}${element && `<${element}>`}`;
}

function hlslElementName({ element, componentType }: BoundResource): string {
  const scalar = scalarOf(element);
  const lanes = element.kind === 'vector' ? element.length : '';
  if (scalar.kind === 'float') return `${scalar.format}${lanes}`;
  if (scalar.kind === 'int') return `${componentType?.startsWith('u') ? 'u' : ''}int${scalar.bits}_t${lanes}`;
  return (scalar.kind === 'struct' && scalar.name) || '';
}
