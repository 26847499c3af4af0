// Gives types, values and metadata the numbers that a writer refers to them by, and makes their records.

import { constantParts, type Constant } from '../ir/constants.ts';
import { isGlobal } from '../ir/globals.ts';
import type { Metadata } from '../ir/metadata.ts';
import { INBOUNDS, type BinaryOpcode, type CastOpcode } from '../ir/opcodes.ts';
import type { Type } from '../ir/types.ts';
import type { Value } from '../ir/value.ts';
import { defined } from '../support/assert.ts';
import { InputError, type Span } from '../support/diagnostics.ts';
import { printType } from '../text/printer.ts';
import { charactersOf, encodeSigned, type BitBlock, type BitRecord } from './bitstream.ts';
import { BlockId, CASTS, ConstantCode, encodeFlags, INT_OPERATIONS, MetadataCode, TypeCode } from './codes.ts';

export function cannotWrite(what: string, span?: Span): never {
  throw new InputError(`DXIL's bitcode cannot hold ${what}`, span);
}

export class TypeNumbering {
  private readonly ids = new Map<Type, number>();
  private readonly records: (BitRecord | (() => BitRecord))[] = [];
  /** Named structs whose fields are being numbered. A pointer to one refers forwards. */
  private readonly open = new Set<Type>();

  idOf(type: Type): number {
    if (!this.ids.has(type)) this.define(type);
    return defined(this.ids.get(type), "a type's number");
  }

  block(): BitBlock {
    const records = this.records.map((record) => (typeof record === 'function' ? record() : record));
    return { id: BlockId.types, entries: [{ code: TypeCode.count, fields: [this.ids.size] }, ...records] };
  }

  private define(type: Type): void {
    if (this.open.has(type)) return;
    const name = type.kind === 'struct' ? type.name : undefined;
    if (name !== undefined) this.open.add(type);
    for (const part of partsOf(type)) if (!this.ids.has(part)) this.define(part);
    this.open.delete(type);
    if (this.ids.has(type)) return;
    if (name) this.records.push({ code: TypeCode.structName, fields: charactersOf(name) });
    this.records.push(() => this.recordOf(type));
    this.ids.set(type, this.ids.size);
  }

  private recordOf(type: Type): BitRecord {
    const parts = partsOf(type).map((part) => this.idOf(part));
    switch (type.kind) {
      case 'void':
      case 'label':
      case 'metadata':
        return { code: TypeCode[type.kind], fields: [] };
      case 'int':
        return { code: TypeCode.int, fields: [type.bits] };
      case 'array':
      case 'vector':
        return { code: TypeCode[type.kind], fields: [type.length, ...parts] };
      case 'function':
        return { code: TypeCode.function, fields: [Number(type.variadic), ...parts] };
      case 'struct': {
        const named = type.opaque ? TypeCode.opaque : TypeCode.namedStruct;
        return {
          code: type.name === undefined ? TypeCode.literalStruct : named,
          fields: [Number(type.packed), ...parts],
        };
      }
      case 'pointer':
        if (type.pointee) return { code: TypeCode.pointer, fields: [...parts, type.addressSpace] };
        break;
      case 'float':
        if (type.format === 'half' || type.format === 'float' || type.format === 'double')
          return { code: TypeCode[type.format], fields: [] };
    }
    return cannotWrite(`the type ${printType(type)}`);
  }
}

function partsOf(type: Type): readonly Type[] {
  if (type.kind === 'struct') return type.fields;
  if (type.kind === 'function') return [type.result, ...type.parameters];
  if (type.kind === 'pointer') return type.pointee ? [type.pointee] : [];
  return type.kind === 'array' || type.kind === 'vector' ? [type.element] : [];
}

/** Every constant is numbered at module level, after the globals. A function's own values follow. */
export class ValueNumbering {
  private readonly types: TypeNumbering;
  private readonly ids = new Map<Value, number>();
  private readonly constants: Constant[] = [];

  constructor(types: TypeNumbering) {
    this.types = types;
  }

  get size(): number {
    return this.ids.size;
  }

  add(value: Value): void {
    this.ids.set(value, this.ids.size);
  }

  delete(value: Value): void {
    this.ids.delete(value);
  }

  addConstant(constant: Constant): void {
    if (this.ids.has(constant) || isGlobal(constant)) return;
    for (const part of constantParts(constant)) this.addConstant(part);
    this.add(constant);
    this.constants.push(constant);
  }

  idOf(value: Value): number {
    return this.ids.get(value) ?? cannotWrite(`an operand of the kind '${value.kind}'`);
  }

  constantsBlock(): BitBlock {
    const entries = this.constants.flatMap((constant, at) => {
      const setType = { code: ConstantCode.setType, fields: [this.types.idOf(constant.type)] };
      return this.constants[at - 1]?.type === constant.type
        ? [this.recordOf(constant)]
        : [setType, this.recordOf(constant)];
    });
    return { id: BlockId.constants, entries };
  }

  private recordOf(constant: Constant): BitRecord {
    const ids = constantParts(constant).map((part) => this.idOf(part));
    if (constant.kind === 'zero') return { code: ConstantCode.zero, fields: [] };
    if (constant.kind === 'undef' || constant.kind === 'poison') return { code: ConstantCode.undef, fields: [] };
    if (constant.kind === 'float') return { code: ConstantCode.float, fields: [constant.bits] };
    if (constant.kind === 'aggregate') return { code: ConstantCode.aggregate, fields: ids };
    if (constant.kind === 'int' && constant.type.bits <= 64)
      return { code: ConstantCode.int, fields: [encodeSigned(constant.signed)] };
    if (constant.kind !== 'expression') return cannotWrite(`this constant of type ${printType(constant.type)}`);

    const {
      opcode,
      operands,
      details: { sourceType, flags = 0 },
    } = constant;
    const typed = operands.flatMap((operand, at) => [this.types.idOf(operand.type), ids[at]]);
    if (sourceType) {
      const code = (flags & INBOUNDS) === INBOUNDS ? ConstantCode.inboundsGep : ConstantCode.gep;
      return { code, fields: [this.types.idOf(sourceType), ...typed] };
    }
    const cast = CASTS.indexOf(opcode as CastOpcode);
    if (cast >= 0) return { code: ConstantCode.cast, fields: [cast, ...typed] };
    const operation = INT_OPERATIONS.indexOf(opcode as BinaryOpcode);
    if (operation < 0) return cannotWrite(`a constant '${opcode}'`);
    return { code: ConstantCode.binary, fields: [operation, ...ids, encodeFlags(opcode as BinaryOpcode, flags)] };
  }
}

export class MetadataNumbering {
  /** In the order of their numbers. */
  readonly items: Metadata[] = [];
  private readonly ids = new Map<Metadata | Value | string, number>();

  /** Numbers `root` and all that it reaches, operands first where there is no cycle. */
  add(root: Metadata): void {
    const visiting = new Set<Metadata>();
    const stack = [root];
    for (let item = stack.at(-1); item; item = stack.at(-1)) {
      if (item.kind === 'node' && !visiting.has(item) && !this.ids.has(item)) {
        visiting.add(item);
        for (const operand of item.operands.toReversed()) if (operand && !visiting.has(operand)) stack.push(operand);
        continue;
      }
      stack.pop();
      if (!this.ids.has(keyOf(item))) this.ids.set(keyOf(item), this.items.push(item) - 1);
    }
  }

  idOf(item: Metadata): number {
    return defined(this.ids.get(keyOf(item)), "a metadata item's number");
  }

  records(types: TypeNumbering, values: ValueNumbering): BitRecord[] {
    return this.items.map((item) => {
      if (item.kind === 'string') return { code: MetadataCode.string, fields: charactersOf(item.text) };
      if (item.kind === 'value')
        return { code: MetadataCode.value, fields: [types.idOf(item.value.type), values.idOf(item.value)] };
      const fields = item.operands.map((operand) => (operand ? this.idOf(operand) + 1 : 0));
      return { code: item.distinct ? MetadataCode.distinctTuple : MetadataCode.tuple, fields };
    });
  }
}

/** Equal strings and equal values share a number. */
function keyOf(item: Metadata): Metadata | Value | string {
  if (item.kind === 'node') return item;
  return item.kind === 'string' ? item.text : item.value;
}
