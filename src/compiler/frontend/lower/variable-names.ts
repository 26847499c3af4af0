// Tells the IR which variable a slot holds, and what the source calls each scalar in it.

import type { Module } from '../../ir/module.ts';
import { setHome, type Path, type SourceVariable } from '../../ir/source-variables.ts';
import { scalarOf, type Type } from '../../ir/types.ts';
import type { Value } from '../../ir/value.ts';
import type { Span } from '../../support/diagnostics.ts';
import { slotsOf, storedVectors } from '../tree/layout.ts';
import type { ShaderFunction, Variable } from '../tree/program.ts';
import { componentCount, isNumeric, type NumericType, type ShaderType } from '../tree/types.ts';
import type { Emitter } from './emitter.ts';

type Scalar = ReturnType<SourceVariable['scalarAt']>;

/** `pointer` leads to `out.types.value(type)`. */
export function nameVariable(
  out: Emitter,
  pointer: Value,
  { name, type, span }: Pick<Variable, 'name' | 'type' | 'span'>,
  depth = 0,
): void {
  if (!name) return;
  const [{ module }, stored] = [out.fn, out.types.value(type)];
  const slotId = pointer.kind === 'instruction' ? pointer.id : undefined;
  const variable = { name, span, slotId, scalarAt: (offset: number) => scalarIn(module, type, stored, offset, []) };
  setHome(pointer, { variable, offset: 0, depth });
}

/** What an entry point returns goes by the call's spelling, unless any variable at all has the same value. */
export function nameResult(out: Emitter, pointer: Value, { name, result }: ShaderFunction, span: Span): void {
  nameVariable(out, pointer, { name: `${name}()`, type: result, span }, Number.MAX_SAFE_INTEGER);
}

function scalarIn(module: Module, type: ShaderType, stored: Type, offset: number, path: Path): Scalar {
  const { layout } = module;
  if (isNumeric(type)) return componentIn(module, type, stored, offset, path);
  if (type.kind === 'array' && stored.kind === 'array') {
    const stride = layout.allocSize(stored.element);
    const index = Math.floor(offset / stride);
    if (!(index < stored.length)) return undefined;
    return scalarIn(module, type.element, stored.element, offset % stride, [...path, `[${index}]`]);
  }
  if (type.kind !== 'struct' || stored.kind !== 'struct') return undefined;
  const { offsets } = layout.structLayout(stored);
  const index = offsets.findLastIndex((start) => start <= offset);
  const { slots, fields } = slotsOf(type);
  const isBitFields = type.fields.some(({ bits }, at) => bits && fields[at].slot === index);
  if (index < 0 || isBitFields) return undefined;
  const slot = slots[index];
  const isBase = index === 0 && slot.type.kind === 'struct' && slot.name === slot.type.name;
  const inner = slot.name && !isBase ? [...path, `.${slot.name}`] : path;
  return scalarIn(module, slot.type, stored.fields[index], offset - offsets[index], inner);
}

function componentIn({ layout }: Module, type: NumericType, stored: Type, offset: number, path: Path): Scalar {
  const vector = stored.kind === 'array' ? stored.element : stored;
  const bytes = layout.storeSize(scalarOf(vector));
  const stride = stored.kind === 'array' ? layout.allocSize(vector) : Infinity;
  const [index, lane] = [Math.floor(offset / stride), (offset % stride) / bytes];
  const lanes = vector.kind === 'vector' ? vector.length : 1;
  if (!Number.isInteger(lane) || lane >= lanes || index * lanes >= componentCount(type)) return undefined;
  if (type.kind !== 'matrix') return { path: type.kind === 'scalar' ? path : [...path, `.${'xyzw'[lane]}`], bytes };

  // A matrix in one vector is in the order of its columns, however it is declared.
  const isByRows = stored.kind === 'array' && type.isRowMajor;
  const length = stored.kind === 'array' ? storedVectors(type).length : type.rows;
  const position = index * lanes + lane;
  const [major, minor] = [Math.floor(position / length), position % length];
  const [row, column] = isByRows ? [major, minor] : [minor, major];
  return { path: [...path, `[${row}]`, `[${column}]`], bytes };
}
