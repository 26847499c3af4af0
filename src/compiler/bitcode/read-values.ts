// The numbered values of a module or function: globals, then constants, then arguments and instructions.

import { gepResultType } from '../ir/addressing.ts';
import {
  aggregateConstant,
  constantExpression,
  floatConstant,
  intConstant,
  isConstant,
  undefConstant,
  zeroConstant,
  type Constant,
} from '../ir/constants.ts';
import { INBOUNDS } from '../ir/opcodes.ts';
import { I32, memberCount, memberType, type Type } from '../ir/types.ts';
import type { Value } from '../ir/value.ts';
import { corrupt, Cursor, decodeSigned, recordsOf, type BitBlock, type BitRecord } from './bitstream.ts';
import { CASTS, ConstantCode, decodeFlags, INT_OPERATIONS } from './codes.ts';
import { MAX_NESTING, type TypeTable } from './read-types.ts';

/** A constant may use one that comes later, so each is built when it is first asked for. */
interface PendingConstant {
  readonly kind: 'pending';
  readonly type: Type;
  readonly record: BitRecord;
}

export class ValueTable {
  private readonly types: TypeTable;
  private readonly values: (Value | PendingConstant)[] = [];
  private depth = 0;

  constructor(types: TypeTable) {
    this.types = types;
  }

  get size(): number {
    return this.values.length;
  }

  add(value: Value): void {
    this.values.push(value);
  }

  /** Forgets a function's values. */
  truncate(size: number): void {
    this.values.length = size;
  }

  addConstants(block: BitBlock): void {
    let type: Type = I32;
    for (const record of recordsOf(block)) {
      if (record.code === ConstantCode.setType) type = this.types.get(new Cursor(record).number());
      else this.values.push({ kind: 'pending', type, record });
    }
  }

  get(id: number): Value {
    const value = this.values[id] ?? corrupt(`there is no value ${id}`);
    if (value.kind !== 'pending') return value;
    if (++this.depth > MAX_NESTING) corrupt(`a constant nests deeper than the limit of ${MAX_NESTING} levels`);
    const constant = this.build(value);
    this.depth--;
    return (this.values[id] = constant);
  }

  constant(id: number): Constant {
    const value = this.get(id);
    return isConstant(value) ? value : corrupt(`value ${id} is not a constant`);
  }

  private build({ type, record }: PendingConstant): Constant {
    const cursor = new Cursor(record);
    const operand = (): Constant => this.constant(cursor.number());
    const typedOperand = (): Constant => {
      cursor.number();
      return operand();
    };
    switch (record.code) {
      case ConstantCode.zero:
        return zeroConstant(type);
      case ConstantCode.undef:
        return undefConstant(type);
      case ConstantCode.int:
        return scalarConstant(type, decodeSigned(cursor.bigint()));
      case ConstantCode.float:
        return scalarConstant(type, cursor.bigint());
      case ConstantCode.aggregate:
        return wholeAggregate(type, cursor.rest(operand));
      case ConstantCode.data:
      case ConstantCode.string:
      case ConstantCode.terminatedString: {
        const fields = record.code === ConstantCode.terminatedString ? [...record.fields, 0] : record.fields;
        return wholeAggregate(
          type,
          fields.map((field) => scalarConstant(memberType(type, 0), BigInt(field))),
        );
      }
      case ConstantCode.cast:
        return constantExpression(cursor.choice(CASTS, 'cast'), type, [typedOperand()]);
      case ConstantCode.binary: {
        const opcode = cursor.choice(INT_OPERATIONS, 'operation');
        return constantExpression(opcode, type, [operand(), operand()], {
          flags: decodeFlags(opcode, cursor.optional()),
        });
      }
      case ConstantCode.gep:
      case ConstantCode.inboundsGep: {
        const written = record.fields.length % 2 === 1 ? this.types.get(cursor.number()) : undefined;
        const [base, ...indices] = [typedOperand(), ...cursor.rest(typedOperand)];
        const sourceType = written ?? pointeeOf(base);
        if (!gepResultType(sourceType, base, indices)) corrupt("a constant GEP's indices do not fit its type");
        const flags = record.code === ConstantCode.inboundsGep ? INBOUNDS : 0;
        return constantExpression('getelementptr', type, [base, ...indices], { sourceType, flags });
      }
      default:
        return corrupt(`constant record ${record.code} is not one that DXIL has`);
    }
  }
}

export function pointeeOf({ type }: { readonly type: Type }): Type {
  return (type.kind === 'pointer' ? type.pointee : undefined) ?? corrupt('an address is not a pointer');
}

function scalarConstant(type: Type | undefined, bits: bigint): Constant {
  if (type?.kind === 'int') return intConstant(type, bits);
  return type?.kind === 'float'
    ? floatConstant(type, BigInt.asUintN(type.bits, bits))
    : corrupt('a number has a type that is not a number');
}

function wholeAggregate(type: Type, members: readonly Constant[]): Constant {
  const fits =
    members.length === memberCount(type) && members.every((member, at) => member.type === memberType(type, at));
  return fits ? aggregateConstant(type, members) : corrupt("an aggregate's members do not fit its type");
}
