// The IR types that stand for a shader's types: in a register, in memory, and as a handle.

import type { Module } from '../../ir/module.ts';
import { arrayType, F16, F32, F64, I1, I16, I32, I64, I8, intType, namedStructType } from '../../ir/types.ts';
import { structType, targetType, vectorType, VOID, type StructType as IrStruct, type Type } from '../../ir/types.ts';
import { RESOURCE_SHAPES } from '../../targets/dxil/enumerations.ts';
import { ROW_BYTES, slotsOf, storedVectors, structLayout, type StructLayout } from '../tree/layout.ts';
import { componentCount, isFloat, isNumeric, isSigned, storedBytes } from '../tree/types.ts';
import type { BlockKind, NumericType, ResourceType, Scalar, ShaderType, StructType } from '../tree/types.ts';

/** No vector is padded, so an array of three-component vectors has no gaps to copy around. */
export const SHADER_LAYOUT = 'e-p:32:32-i1:32-i64:64-v48:16-v64:32-v96:32-v128:32-v192:64-v256:64';

// prettier-ignore
const REGISTER_SCALARS: Readonly<Record<Scalar, Type>> = {
  bool: I1, i8: I8, u8: I8, i16: I16, u16: I16, i32: I32, u32: I32, i64: I64, u64: I64, f16: F16, f32: F32, f64: F64,
  minI16: I16, minU16: I16, minF16: F16,
};

const STORED_SCALARS: Partial<Record<Scalar, Scalar>> = { bool: 'u32', minI16: 'i32', minU16: 'u32', minF16: 'f32' };

/** Booleans and minimum-precision numbers are widened to 32 bits in memory. */
export function storedScalar(scalar: Scalar): Scalar {
  return STORED_SCALARS[scalar] ?? scalar;
}

export function irScalar(scalar: Scalar): Type {
  return REGISTER_SCALARS[scalar];
}

/** A vector of one is a scalar. */
export function lanesOf(scalar: Type, count: number): Type {
  return count === 1 ? scalar : vectorType(scalar, count);
}

/** A matrix is one vector of its columns, as LLVM's matrix intrinsics want it. */
export function registerType(type: NumericType): Type {
  return lanesOf(irScalar(type.scalar), componentCount(type));
}

export function isAggregateType(type: ShaderType): type is Extract<ShaderType, { kind: 'array' | 'struct' }> {
  return type.kind === 'array' || type.kind === 'struct';
}

/** `bytes` is the size of a uniform block. */
export function blockHandleType(kind: BlockKind, bytes: number): Type {
  if (kind !== 'uniform') return targetType('dx.RawBuffer', [I8], [Number(kind === 'storage'), 0]);
  const rows = arrayType(vectorType(I32, 4), Math.max(1, Math.ceil(bytes / ROW_BYTES)));
  return targetType('dx.CBuffer', [structType([rows])], []);
}

export class IrTypes {
  private readonly module: Module;
  private readonly structs = new Map<StructType, IrStruct>();
  private readonly layouts = new Map<StructType, Type>();
  private readonly nameCounts = new Map<string, number>();

  constructor(module: Module) {
    this.module = module;
  }

  /** Of a value, or of a variable that is only read and written whole. An aggregate lives in memory. */
  value(type: ShaderType): Type {
    return isNumeric(type) ? registerType(type) : this.stored(type);
  }

  stored(type: ShaderType): Type {
    if (type.kind === 'void') return VOID;
    if (type.kind === 'resource') return this.handle(type);
    if (type.kind === 'array')
      return arrayType(this.stored(type.element), Number.isFinite(type.length) ? type.length : 0);
    if (type.kind === 'struct') return this.struct(type);
    const scalar = irScalar(storedScalar(type.scalar));
    if (type.kind !== 'matrix') return lanesOf(scalar, componentCount(type));
    const { count, length } = storedVectors(type);
    return count === 1 ? lanesOf(scalar, length) : arrayType(lanesOf(scalar, length), count);
  }

  handle(type: ResourceType): Type {
    const { shape, element, block } = type;
    if (block) return blockHandleType(block.kind, block.layout.size);
    const [writes, ordered] = [Number(type.isWritable), Number(type.isRasterizerOrdered ?? false)];
    if (shape === 'Sampler') return targetType('dx.Sampler', [], [Number(type.compares ?? false)]);
    if (shape === 'RawBuffer') return targetType('dx.RawBuffer', [I8], [writes, ordered]);
    if (shape === 'StructuredBuffer') return targetType('dx.RawBuffer', [packed(element)], [writes, ordered]);
    if (shape === 'CBuffer' || shape === 'TBuffer') return targetType(`dx.${shape}`, [this.inRows(element)], []);

    const { scalar, count } = texelOf(element);
    const texel = [lanesOf(irScalar(scalar), count)];
    const signed = Number(isSigned(scalar));
    if (shape === 'TypedBuffer') return targetType('dx.TypedBuffer', texel, [writes, ordered, signed]);
    const dimension = RESOURCE_SHAPES.indexOf(shape);
    return shape.includes('MS')
      ? targetType('dx.MSTexture', texel, [writes, type.samples ?? 0, signed, dimension])
      : targetType('dx.Texture', texel, [writes, ordered, signed, dimension]);
  }

  /** States the offsets of a constant buffer's own struct, whose members may have chosen them. */
  placeMembers(struct: StructType, layout: StructLayout): Type {
    const natural = this.struct(struct);
    const fields = slotsOf(struct).slots.map(({ type }) => this.inRows(type));
    const isPlain = fields.every((field, at) => field === natural.fields[at]);
    const members = isPlain ? natural : this.named(`layout.${struct.name}`, fields);
    const type = targetType('dx.Layout', [members], [layout.size, ...layout.offsets]);
    this.layouts.set(struct, type);
    return type;
  }

  /** The stored type, with every struct saying where a constant buffer has its members. */
  private inRows(type: ShaderType): Type {
    if (type.kind === 'array') return arrayType(this.inRows(type.element), type.length);
    if (type.kind !== 'struct') return this.stored(type);
    return this.layouts.get(type) ?? this.placeMembers(type, structLayout(type, 'rows'));
  }

  private struct(type: StructType): IrStruct {
    let struct = this.structs.get(type);
    if (!struct) {
      const fields = slotsOf(type).slots.map((slot) => this.stored(slot.type));
      this.structs.set(type, (struct = this.named(`struct.${type.name || 'anon'}`, fields)));
    }
    return struct;
  }

  private named(name: string, fields: readonly Type[]): IrStruct {
    const namesakes = this.nameCounts.get(name) ?? 0;
    this.nameCounts.set(name, namesakes + 1);
    const struct = Object.assign(namedStructType(namesakes ? `${name}.${namesakes}` : name), { fields, opaque: false });
    this.module.structs.push(struct);
    return struct;
  }
}

/** The IR aligns a vector to its whole size, and a structured buffer only to its scalar, so vectors become arrays. */
function packed(type: ShaderType): Type {
  if (type.kind === 'array') return arrayType(packed(type.element), type.length);
  if (type.kind === 'struct') return structType(slotsOf(type).slots.map((slot) => packed(slot.type)));
  if (!isNumeric(type)) return structType([]);
  const scalar = isFloat(type.scalar) ? irScalar(storedScalar(type.scalar)) : intType(8 * storedBytes(type.scalar));
  return type.kind === 'scalar' ? scalar : arrayType(scalar, componentCount(type));
}

/** What a texture or typed buffer holds for an element type, which may be a small struct of like scalars. */
export function texelOf(element: ShaderType): { scalar: Scalar; count: number } {
  if (isNumeric(element)) {
    return { scalar: element.scalar === 'bool' ? 'u32' : element.scalar, count: componentCount(element) };
  }
  const members = element.kind === 'struct' ? element.fields.map(({ type }) => texelOf(type)) : [];
  if (element.kind === 'array') members.push(...Array.from({ length: element.length }, () => texelOf(element.element)));
  return { scalar: members.at(0)?.scalar ?? 'f32', count: members.reduce((sum, { count }) => sum + count, 0) };
}
