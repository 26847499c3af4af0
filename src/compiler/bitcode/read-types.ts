import {
  arrayType,
  F16,
  F32,
  F64,
  functionType,
  intType,
  LABEL,
  MAX_VECTOR_LENGTH,
  METADATA,
  namedStructType,
  pointerType,
  structType,
  VECTOR_TOO_LONG,
  vectorType,
  VOID,
  type StructType,
  type Type,
} from '../ir/types.ts';
import { InputError } from '../support/diagnostics.ts';
import { corrupt, Cursor, recordsOf, type BitBlock, type BitRecord } from './bitstream.ts';
import { TypeCode } from './codes.ts';

export const MAX_NESTING = 256;
const MAX_INT_BITS = 2 ** 23;

const SIMPLE_TYPES = new Map<number, Type>([
  [TypeCode.void, VOID],
  [TypeCode.label, LABEL],
  [TypeCode.metadata, METADATA],
  [TypeCode.half, F16],
  [TypeCode.float, F32],
  [TypeCode.double, F64],
]);

/** A module's types by number. Only a named struct may be used before its record, and only through a pointer. */
export class TypeTable {
  private readonly types: Type[] = [];
  private readonly depths: number[] = [];
  private readonly promised = new Map<number, StructType>();

  constructor(blocks: readonly BitBlock[]) {
    let name = '';
    for (const record of blocks.flatMap(recordsOf)) {
      if (record.code === TypeCode.structName) {
        name = new Cursor(record).text();
      } else if (record.code !== TypeCode.count) {
        const type = this.define(record, name);
        if (type.kind === 'struct' && type.name !== undefined) name = '';
      }
    }
    if (this.promised.size > 0) corrupt('a type is used but not defined');
  }

  get(id: number): Type {
    return this.types[id] ?? corrupt(`there is no type ${id}`);
  }

  private define(record: BitRecord, name: string): Type {
    const cursor = new Cursor(record);
    let depth = 0;
    const part = (id = cursor.number()): Type => {
      depth = Math.max(depth, (this.depths[id] ?? 0) + 1);
      return this.get(id);
    };
    const type = SIMPLE_TYPES.get(record.code) ?? this.build(record.code, cursor, part, name);
    if (depth > MAX_NESTING) corrupt(`a type nests deeper than the limit of ${MAX_NESTING} levels`);
    this.depths.push(depth);
    this.types.push(type);
    return type;
  }

  private build(code: number, cursor: Cursor, part: (id?: number) => Type, name: string): Type {
    switch (code) {
      case TypeCode.int: {
        const bits = cursor.number();
        return bits >= 1 && bits <= MAX_INT_BITS ? intType(bits) : corrupt(`an integer type has ${bits} bits`);
      }
      case TypeCode.pointer: {
        const id = cursor.number();
        const pointee = id < this.types.length ? part(id) : this.promise(id);
        return pointerType(cursor.optional(), pointee);
      }
      case TypeCode.array:
      case TypeCode.vector: {
        const length = cursor.number();
        if (code === TypeCode.vector && length > MAX_VECTOR_LENGTH) throw new InputError(VECTOR_TOO_LONG);
        return (code === TypeCode.array ? arrayType : vectorType)(part(), length);
      }
      case TypeCode.function: {
        const variadic = cursor.number() !== 0;
        return functionType(part(), cursor.rest(part), variadic);
      }
      case TypeCode.literalStruct: {
        const packed = cursor.number() !== 0;
        return structType(cursor.rest(part), packed);
      }
      case TypeCode.namedStruct:
      case TypeCode.opaque: {
        const struct = this.promise(this.types.length);
        this.promised.delete(this.types.length);
        return Object.assign(struct, {
          name,
          opaque: code === TypeCode.opaque,
          packed: cursor.optional() !== 0,
          fields: cursor.rest(part),
        });
      }
      default:
        return corrupt(`type record ${code} is not one that DXIL has`);
    }
  }

  private promise(id: number): StructType {
    const struct = this.promised.get(id) ?? namedStructType('');
    this.promised.set(id, struct);
    return struct;
  }
}
