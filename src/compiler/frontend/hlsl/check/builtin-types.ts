// Makes the built-in types from their names and template arguments.

import type { Span } from '../../../support/diagnostics.ts';
import { storedBytes } from '../../tree/types.ts';
import { BASES } from './bases.ts';
import type { Base } from './bases.ts';
import { FLAG_TYPES, FOREIGN_NAMES, NUMERIC_NAMES, RESOURCE_NAMES, STRUCT_NAMES } from './builtin-names.ts';
import type { ResourceKind } from './builtin-names.ts';
import type { Checker } from './checker.ts';
import { addField, newStruct, requireComplete } from './structs.ts';
import {
  components,
  contentsOf,
  FLOAT,
  foreign,
  isOpaque,
  matrixShape,
  nameOf,
  numeric,
  STRING,
  UINT,
  UNKNOWN,
  valueArgument,
  vector,
  vectorShape,
  VOID,
} from './types.ts';
import type { Argument, Resource, Type } from './types.ts';

// prettier-ignore
const NATIVE_BASES: Partial<Record<Base, Base>> = {
  half: 'float16_t', min16float: 'float16_t', min10float: 'float16_t', min16int: 'int16_t', min12int: 'int16_t', min16uint: 'uint16_t',
};

function failed(c: Checker, span: Span, message: string): Type {
  return c.error(span, message).type;
}

function vectorOrMatrix(c: Checker, name: string, given: readonly Argument[], span: Span): Type {
  const [element = FLOAT, ...sizes] = given;
  const wanted = name === 'vector' ? 1 : 2;
  if (sizes.length > wanted) return failed(c, span, `too many template arguments for '${name}'`);
  if (element.kind !== 'numeric' || element.shape !== 'scalar') {
    return failed(c, span, `the components of a ${name} must be scalars, not '${nameOf(element)}'`);
  }
  const lengths: number[] = [];
  for (let at = 0; at < wanted; at++) {
    const size = sizes[at] ?? valueArgument(4n);
    if (size.kind !== 'value') return failed(c, span, `the size of a ${name} must be a constant integer`);
    if (size.value < 1n || size.value > 4n)
      return failed(c, span, `the size of a ${name} must be from 1 to 4, but is ${size.value}`);
    lengths.push(Number(size.value));
  }
  const type = numeric(element.base, name === 'vector' ? vectorShape(lengths[0]) : matrixShape(lengths[0], lengths[1]));
  return element.normalised ? { ...type, normalised: element.normalised } : type;
}

function elementProblem({ shape }: ResourceKind, element: Type): string | undefined {
  if (shape === 'CBuffer' || shape === 'TBuffer') return element.kind === 'struct' ? undefined : 'it must be a struct';
  if (shape === 'StructuredBuffer') return contentsOf(element).hasResources ? 'it must hold only numbers' : undefined;
  if (element.kind === 'enum') return undefined;
  if (element.kind !== 'numeric' || element.shape === 'matrix') return 'it must be a scalar or a vector';
  return components(element) * storedBytes(element.shader.scalar) > 16
    ? 'it must fit in four 32-bit values'
    : undefined;
}

function resource(c: Checker, spelling: string, kind: ResourceKind, given: readonly Argument[], span: Span): Type {
  const name = spelling === 'sampler' ? 'SamplerState' : spelling;
  const { shape } = kind;
  const isPlain = shape === 'RawBuffer' || shape === 'Sampler';
  const hasDefault = !kind.isWritable && (shape === 'TypedBuffer' || shape.startsWith('Texture'));
  const [element = isPlain ? VOID : hasDefault ? vector('float', 4) : undefined, count] = given;
  if (given.length > (isPlain ? 0 : shape.includes('MS') ? 2 : 1))
    return failed(c, span, `too many template arguments for '${name}'`);
  if (!element || element.kind === 'value')
    return failed(c, span, `'${name}' needs the type of its elements, as in ${name}<T>`);
  if (count && count.kind !== 'value') return failed(c, span, 'the number of samples must be a constant integer');
  if (!isPlain) {
    if (!requireComplete(c, element, span, `the element of a ${name}`)) return UNKNOWN;
    const problem = c.reporter.hasErrors && contentsOf(element).isOpaque ? undefined : elementProblem(kind, element);
    if (problem) return failed(c, span, `'${nameOf(element)}' cannot be the element of a ${name}: ${problem}`);
  }
  const samples = Number(count?.value ?? 0);
  const normalised = element.kind === 'numeric' ? element.normalised : undefined;
  const shader = {
    kind: 'resource',
    ...kind,
    element: element.shader,
    ...(samples > 0 && { samples }),
    ...(normalised && { normalised }),
  } as const;
  return { kind: 'resource', key: `${name}<${element.key},${samples}>`, name, element, shader } satisfies Resource;
}

function builtinStruct(c: Checker, name: string, fields: Readonly<Record<string, number>>, span: Span): Type {
  const struct = newStruct(c, name, c.fileScope);
  for (const [field, length] of Object.entries(fields)) {
    const type = vector('float', length);
    addField(struct, { name: field, span, type: type.shader }, type, undefined);
  }
  struct.state = 'complete';
  c.fileScope.addType({ kind: 'type', name, span: undefined, type: struct });
  return struct;
}

/** Undefined if the name is not that of a built-in type. */
export function builtinType(
  c: Checker,
  name: string,
  given: readonly Argument[] | undefined,
  span: Span,
): Type | undefined {
  const known = NUMERIC_NAMES.get(name);
  if (known) {
    const { base, shape } = known;
    if (given) return failed(c, span, `'${name}' is not a template`);
    if (c.options.has16BitTypes) {
      const type = numeric(NATIVE_BASES[base] ?? base, shape);
      return BASES[base].isMinimum ? { ...type, spelling: base } : type;
    }
    return base.endsWith('16_t')
      ? failed(c, span, `the type '${name}' needs -enable-16bit-types`)
      : numeric(base, shape);
  }
  const kind = RESOURCE_NAMES.get(name);
  if (kind || name === 'vector' || name === 'matrix') {
    const opaque = given?.find(isOpaque);
    if (opaque) return opaque.kind === 'foreign' ? opaque : UNKNOWN;
    return kind ? resource(c, name, kind, given ?? [], span) : vectorOrMatrix(c, name, given ?? [], span);
  }
  const refusal = FOREIGN_NAMES.get(name);
  if (refusal) return foreign(name, refusal);
  const fields = STRUCT_NAMES.get(name);
  if (fields) return builtinStruct(c, name, fields, span);
  return name === 'void' ? VOID : name === 'string' ? STRING : FLAG_TYPES.has(name) ? UINT : undefined;
}

/** The arguments with which a built-in template gives the type, if it can. */
export function builtinArguments(name: string, type: Type): Argument[] | undefined {
  if (type.kind === 'resource' && type.name === name)
    return [type.element, valueArgument(BigInt(type.shader.samples ?? 0))];
  if (type.kind !== 'numeric' || type.shape !== name) return undefined;
  const sizes = name === 'vector' ? [type.columns] : [type.rows, type.columns];
  return [numeric(type.base), ...sizes.map((size) => valueArgument(BigInt(size)))];
}
