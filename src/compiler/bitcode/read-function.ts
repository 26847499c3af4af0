import { gepResultType } from '../ir/addressing.ts';
import type { AttributeList } from '../ir/attributes.ts';
import type { Block } from '../ir/block.ts';
import { isDebugCall } from '../ir/calls.ts';
import { constantMember, isConstant } from '../ir/constants.ts';
import type { Func } from '../ir/function.ts';
import { Instruction } from '../ir/instruction.ts';
import { MetadataValue, tupleMetadata } from '../ir/metadata.ts';
import {
  ATOMIC_OPERATIONS,
  Flag,
  FLOAT_PREDICATES,
  INBOUNDS,
  INT_PREDICATES,
  ORDERINGS,
  type AccessData,
  type Ordering,
} from '../ir/opcodes.ts';
import {
  I1,
  memberCount,
  pointerType,
  scalarOf,
  structType,
  typeAtPath,
  vectorType,
  VOID,
  withScalar,
  type Type,
} from '../ir/types.ts';
import type { Value } from '../ir/value.ts';
import { corrupt, Cursor, decodeSigned, isBlock, recordsOf, type BitBlock, type BitRecord } from './bitstream.ts';
import {
  AllocaBits,
  BlockId,
  CallBits,
  CASTS,
  decodeAlignment,
  decodeFlags,
  FIRST_INT_PREDICATE,
  FLOAT_OPERATIONS,
  FunctionCode,
  INT_OPERATIONS,
  SINGLE_THREAD_SCOPE,
  SymbolCode,
} from './codes.ts';
import type { MetadataTable } from './read-metadata.ts';
import type { TypeTable } from './read-types.ts';
import { pointeeOf, type ValueTable } from './read-values.ts';

export interface ModuleTables {
  readonly types: TypeTable;
  readonly values: ValueTable;
  readonly metadata: MetadataTable;
  readonly attributes: readonly AttributeList[];
}

export function readFunctionBody(fn: Func, body: BitBlock, tables: ModuleTables): void {
  const outerValues = tables.values.size;
  new BodyReader(fn, tables).read(body);
  tables.values.truncate(outerValues);
}

class BodyReader {
  private readonly fn: Func;
  private readonly tables: ModuleTables;
  private blocks: Block[] = [];
  private finishedBlocks = 0;
  private readonly instructions: Instruction[] = [];
  /** Stand-ins for values that are used before their record. */
  private readonly promised = new Map<number, Instruction>();
  private cursor = new Cursor({ code: 0, fields: [] });

  constructor(fn: Func, tables: ModuleTables) {
    this.fn = fn;
    this.tables = tables;
  }

  read(body: BitBlock): void {
    for (const argument of this.fn.arguments) this.tables.values.add(argument);
    for (const entry of body.entries) {
      if (!isBlock(entry)) this.readRecord(entry, body.entries.length);
      else if (entry.id === BlockId.constants) this.tables.values.addConstants(entry);
      else if (entry.id === BlockId.symbols) for (const record of recordsOf(entry)) this.readName(record);
      else if (entry.id === BlockId.attachments) for (const record of recordsOf(entry)) this.readAttachments(record);
    }
    if (this.promised.size > 0) corrupt('a value is used but not defined');
    if (this.finishedBlocks === 0 || this.finishedBlocks < this.blocks.length) corrupt('a block has no terminator');
    for (const inst of this.instructions) if (inst.type === VOID && isDebugCall(inst)) inst.erase();
  }

  private readRecord(record: BitRecord, mostBlocks: number): void {
    this.cursor = new Cursor(record);
    if (record.code === FunctionCode.blockCount) {
      const length = this.cursor.number();
      if (length > mostBlocks || this.blocks.length > 0) corrupt('a function has the wrong number of blocks');
      this.blocks = Array.from({ length }, () => this.fn.createBlock(''));
    } else if (record.code !== FunctionCode.location && record.code !== FunctionCode.sameLocation) {
      this.place(this.readInstruction(record.code));
    }
  }

  private place(inst: Instruction): void {
    this.block(this.finishedBlocks).insert(inst);
    this.instructions.push(inst);
    if (inst.isTerminator) this.finishedBlocks++;
    if (inst.type === VOID) return;
    const { values } = this.tables;
    this.promised.get(values.size)?.replaceAllUsesWith(inst);
    this.promised.delete(values.size);
    values.add(inst);
  }

  private readName(record: BitRecord): void {
    const cursor = new Cursor(record);
    const named =
      record.code === SymbolCode.block ? this.block(cursor.number()) : this.tables.values.get(cursor.number());
    if ('setName' in named) named.setName(cursor.text());
  }

  /** A record of even length belongs to the function. */
  private readAttachments(record: BitRecord): void {
    const cursor = new Cursor(record);
    const owner = record.fields.length % 2 === 0 ? this.fn : this.instructions[cursor.number()];
    if (!owner) corrupt('metadata is attached to no instruction');
    owner.attachments = this.tables.metadata.attachments(cursor);
  }

  private readInstruction(code: number): Instruction {
    return (
      this.readComputation(code) ??
      this.readAccess(code) ??
      this.readControl(code) ??
      corrupt(`instruction record ${code} is not one that DXIL has`)
    );
  }

  private readComputation(code: number): Instruction | undefined {
    const { cursor } = this;
    switch (code) {
      case FunctionCode.binary: {
        const operands = this.pair();
        const { type } = operands[0];
        const opcode = cursor.choice(scalarOf(type).kind === 'float' ? FLOAT_OPERATIONS : INT_OPERATIONS, 'operation');
        return new Instruction(opcode, type, operands, undefined, decodeFlags(opcode, cursor.optional()));
      }
      case FunctionCode.cast: {
        const [operand, type] = [this.typedValue(), this.type()];
        return new Instruction(cursor.choice(CASTS, 'cast'), type, [operand], undefined);
      }
      case FunctionCode.compare: {
        const operands = this.pair();
        const type = withScalar(operands[0].type, I1);
        const field = cursor.number();
        const predicate = FLOAT_PREDICATES.at(field);
        if (predicate)
          return new Instruction('fcmp', type, operands, { predicate }, decodeFlags('fcmp', cursor.optional()));
        return new Instruction('icmp', type, operands, {
          predicate: INT_PREDICATES[field - FIRST_INT_PREDICATE] ?? corrupt('unknown comparison'),
        });
      }
      case FunctionCode.select: {
        const choices = this.pair();
        return new Instruction('select', choices[0].type, [this.typedValue(), ...choices], undefined);
      }
      case FunctionCode.extractelement: {
        const vector = this.typedValue();
        return new Instruction('extractelement', scalarOf(vector.type), [vector, this.typedValue()], undefined);
      }
      case FunctionCode.insertelement: {
        const vector = this.typedValue();
        return new Instruction(
          'insertelement',
          vector.type,
          [vector, this.value(scalarOf(vector.type)), this.typedValue()],
          undefined,
        );
      }
      case FunctionCode.shufflevector: {
        const vectors = this.pair();
        const mask = lanesOf(this.typedValue());
        return new Instruction('shufflevector', vectorType(scalarOf(vectors[0].type), mask.length), vectors, { mask });
      }
      case FunctionCode.extractvalue: {
        const [aggregate, indices] = [this.typedValue(), cursor.rest(() => cursor.number())];
        const type = typeAtPath(aggregate.type, indices) ?? corrupt('an index is out of range');
        return new Instruction('extractvalue', type, [aggregate], { indices });
      }
      case FunctionCode.insertvalue: {
        const operands = [this.typedValue(), this.typedValue()];
        return new Instruction('insertvalue', operands[0].type, operands, {
          indices: cursor.rest(() => cursor.number()),
        });
      }
      case FunctionCode.getelementptr: {
        const [flags, sourceType, base] = [cursor.number() ? INBOUNDS : 0, this.type(), this.typedValue()];
        const indices = cursor.rest(() => this.typedValue());
        const type = gepResultType(sourceType, base, indices) ?? corrupt("a GEP's indices do not fit its type");
        return new Instruction('getelementptr', type, [base, ...indices], { sourceType }, flags);
      }
      default:
        return undefined;
    }
  }

  private readAccess(code: number): Instruction | undefined {
    const { cursor } = this;
    const volatility = (): number => (cursor.number() ? Flag.volatile : 0);
    const ordering = (): Ordering => cursor.choice([undefined, ...ORDERINGS], 'ordering');
    const atomicity = (): { ordering: Ordering; syncScope?: string } => ({
      ordering: ordering(),
      syncScope: cursor.number() === SINGLE_THREAD_SCOPE ? 'singlethread' : undefined,
    });
    const access = (): [AccessData, number] => {
      const [align, flags] = [decodeAlignment(cursor.number()), volatility()];
      return [cursor.remaining > 0 ? { align, ...atomicity() } : { align }, flags];
    };
    switch (code) {
      case FunctionCode.alloca: {
        const [written, , count, bits] = [
          this.type(),
          this.type(),
          this.tables.values.get(cursor.number()),
          cursor.number(),
        ];
        const allocatedType = bits & AllocaBits.explicitType ? written : pointeeOf({ type: written });
        const align = decodeAlignment(bits & AllocaBits.alignment);
        return new Instruction('alloca', pointerType(0, allocatedType), [count], { allocatedType, align });
      }
      case FunctionCode.load:
      case FunctionCode.atomicLoad: {
        const pointer = this.typedValue();
        return new Instruction('load', this.type(), [pointer], ...access());
      }
      case FunctionCode.store:
      case FunctionCode.atomicStore: {
        const pointer = this.typedValue();
        return new Instruction('store', VOID, [this.typedValue(), pointer], ...access());
      }
      case FunctionCode.atomicrmw: {
        const pointer = this.typedValue();
        const [value, operation, flags] = [
          this.value(pointeeOf(pointer)),
          cursor.choice(ATOMIC_OPERATIONS, 'atomic operation'),
          volatility(),
        ];
        return new Instruction(
          'atomicrmw',
          value.type,
          [pointer, value],
          { align: undefined, operation, ...atomicity() },
          flags,
        );
      }
      case FunctionCode.cmpxchg: {
        const [operands, flags] = [[this.typedValue(), ...this.pair()], volatility()];
        const data = { align: undefined, ...atomicity(), failureOrdering: ordering() };
        return new Instruction(
          'cmpxchg',
          structType([operands[1].type, I1]),
          operands,
          data,
          flags | (cursor.optional() ? Flag.weak : 0),
        );
      }
      case FunctionCode.fence:
        return new Instruction('fence', VOID, [], atomicity());
      default:
        return undefined;
    }
  }

  private readControl(code: number): Instruction | undefined {
    const { cursor } = this;
    const target = (): Block => this.block(cursor.number());
    switch (code) {
      case FunctionCode.ret:
        return new Instruction('ret', VOID, cursor.remaining > 0 ? [this.typedValue()] : [], undefined);
      case FunctionCode.unreachable:
        return new Instruction('unreachable', VOID, [], undefined);
      case FunctionCode.br: {
        const targets = cursor.remaining === 1 ? [target()] : [target(), target()];
        return new Instruction('br', VOID, targets.length === 1 ? targets : [this.value(I1), ...targets], undefined);
      }
      case FunctionCode.switch: {
        const head = [this.value(this.type()), target()];
        const cases = cursor.rest(() => [this.tables.values.constant(cursor.number()), target()]);
        if (cases.some(([value]) => value.kind !== 'int')) corrupt('a switch case is not an integer');
        return new Instruction('switch', VOID, [...head, ...cases.flat()], undefined);
      }
      case FunctionCode.phi: {
        const type = this.type();
        const value = (): Value => this.valueAt(this.tables.values.size - Number(decodeSigned(cursor.bigint())), type);
        const entries = cursor.rest(() => ({ value: value(), block: target() }));
        return new Instruction(
          'phi',
          type,
          entries.map((entry) => entry.value),
          { blocks: entries.map(({ block }) => block) },
        );
      }
      case FunctionCode.call:
        return this.readCall();
      default:
        return undefined;
    }
  }

  private readCall(): Instruction {
    const { cursor } = this;
    const [attributes, bits] = [cursor.choice(this.tables.attributes, 'attribute list'), cursor.number()];
    const written = bits & CallBits.explicitType ? this.type() : undefined;
    const callee = this.typedValue();
    const functionType = written ?? pointeeOf(callee);
    if (functionType.kind !== 'function') corrupt('a callee is not a function');
    const args = [...functionType.parameters.map((type) => this.value(type)), ...cursor.rest(() => this.typedValue())];
    const tail = bits & CallBits.tail ? 'tail' : undefined;
    return new Instruction('call', functionType.result, [callee, ...args], {
      functionType,
      attributes,
      tail,
      argumentCount: args.length,
    });
  }

  private type(): Type {
    return this.tables.types.get(this.cursor.number());
  }

  private block(index: number): Block {
    return this.blocks[index] ?? corrupt(`there is no block ${index}`);
  }

  /** A forward reference wraps around, in 32 bits. */
  private relativeId(): number {
    return (this.tables.values.size - this.cursor.number()) >>> 0;
  }

  /** An operand whose type follows it if it is a forward reference. */
  private typedValue(): Value {
    const id = this.relativeId();
    return id < this.tables.values.size ? this.tables.values.get(id) : this.valueAt(id, this.type());
  }

  /** An operand whose type is known. Only debug calls take metadata, and they are dropped. */
  private value(type: Type): Value {
    const id = this.relativeId();
    return type.kind === 'metadata' ? new MetadataValue(tupleMetadata([])) : this.valueAt(id, type);
  }

  private pair(): [Value, Value] {
    const first = this.typedValue();
    return [first, this.value(first.type)];
  }

  private valueAt(id: number, type: Type): Value {
    if (id < this.tables.values.size) return this.tables.values.get(id);
    const standIn = this.promised.get(id) ?? new Instruction('freeze', type, [], undefined);
    this.promised.set(id, standIn);
    return standIn;
  }
}

function lanesOf(mask: Value): number[] {
  const length = memberCount(mask.type);
  if (!isConstant(mask) || mask.type.kind !== 'vector') corrupt("a shuffle's mask is not a constant vector");
  return Array.from({ length }, (_, lane) => {
    const index = constantMember(mask, lane);
    return index?.kind === 'int' ? Number(index.value) : -1;
  });
}
