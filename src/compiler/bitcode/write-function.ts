import type { Block } from '../ir/block.ts';
import { callArguments, isDebugCall } from '../ir/calls.ts';
import { aggregateConstant, i32Constant, undefConstant, type Constant } from '../ir/constants.ts';
import type { Func } from '../ir/function.ts';
import type { Instruction } from '../ir/instruction.ts';
import type { Attachment } from '../ir/metadata.ts';
import {
  ATOMIC_OPERATIONS,
  Flag,
  FLOAT_PREDICATES,
  INBOUNDS,
  INT_PREDICATES,
  isBinaryOpcode,
  isCastOpcode,
  ORDERINGS,
  type AccessData,
  type Ordering,
} from '../ir/opcodes.ts';
import { incomingEntries } from '../ir/phi.ts';
import { switchCases, switchDefault } from '../ir/terminators.ts';
import { I32, vectorType, VOID } from '../ir/types.ts';
import type { Value } from '../ir/value.ts';
import { defined } from '../support/assert.ts';
import type { AttributeWriter } from './attributes.ts';
import { charactersOf, encodeSigned, type BitBlock, type BitRecord, type Field } from './bitstream.ts';
import {
  AllocaBits,
  BlockId,
  CallBits,
  CASTS,
  encodeAlignment,
  encodeFlags,
  FIRST_INT_PREDICATE,
  FLOAT_OPERATIONS,
  FunctionCode,
  INT_OPERATIONS,
  LAST_KNOWN_ATOMIC,
  MetadataCode,
  SINGLE_THREAD_SCOPE,
  SymbolCode,
  SYSTEM_SCOPE,
} from './codes.ts';
import { cannotWrite, type MetadataNumbering, type TypeNumbering, type ValueNumbering } from './numbering.ts';

export interface Numberings {
  readonly types: TypeNumbering;
  readonly values: ValueNumbering;
  readonly metadata: MetadataNumbering;
  readonly attributes: AttributeWriter;
  /** The names of attachments. A name's position is its number. */
  readonly kinds: readonly string[];
}

/** Debug info is left out, as DXC leaves it out of the part that drivers read. */
export function writtenInstructions(fn: Func): Instruction[] {
  return fn.instructions().filter((inst) => !isDebugCall(inst));
}

export function writtenAttachments({ attachments }: Instruction): Attachment[] {
  return attachments.filter(({ node }) => node.specialisation === undefined);
}

/** Bitcode holds a shuffle's mask as a constant operand. */
export function maskConstant({ data: { mask } }: Instruction<'shufflevector'>): Constant {
  return aggregateConstant(
    vectorType(I32, mask.length),
    mask.map((lane) => (lane < 0 ? undefConstant(I32) : i32Constant(lane))),
  );
}

export function writeFunctionBody(fn: Func, numberings: Numberings): BitBlock {
  const { values, metadata, kinds } = numberings;
  const instructions = writtenInstructions(fn);
  const encoder = new InstructionEncoder(fn, numberings);
  const locals = [...fn.arguments, ...instructions.filter(({ type }) => type !== VOID)];
  for (const local of locals) values.add(local);

  const names = [
    ...locals.map((local) => ({ code: SymbolCode.value, fields: [values.idOf(local), ...charactersOf(local.name)] })),
    ...[...fn.blocks].map(({ name }, index) => ({ code: SymbolCode.block, fields: [index, ...charactersOf(name)] })),
  ];
  const attachments = instructions.map((inst, index) => ({
    code: MetadataCode.attachment,
    fields: [
      index,
      ...writtenAttachments(inst).flatMap(({ name, node }) => [kinds.indexOf(name), metadata.idOf(node)]),
    ],
  }));
  const entries = [
    { code: FunctionCode.blockCount, fields: [fn.blocks.size] },
    ...instructions.map((inst) => encoder.encode(inst)),
    ...blockOfFilled(BlockId.symbols, names),
    ...blockOfFilled(BlockId.attachments, attachments),
  ];
  for (const local of locals) values.delete(local);
  return { id: BlockId.function, entries };
}

/** A block of the records that have more than their first field, unless none has. */
export function blockOfFilled(id: number, records: readonly BitRecord[]): BitBlock[] {
  const entries = records.filter(({ fields }) => fields.length > 1);
  return entries.length > 0 ? [{ id, entries }] : [];
}

class InstructionEncoder {
  private readonly numberings: Numberings;
  private readonly blockIndices: ReadonlyMap<Block, number>;
  /** The number that the next value gets. Operands are counted back from it. */
  private nextId: number;

  constructor(fn: Func, numberings: Numberings) {
    this.numberings = numberings;
    this.blockIndices = new Map([...fn.blocks].map((block, index) => [block, index]));
    this.nextId = numberings.values.size + fn.arguments.length;
  }

  encode(inst: Instruction): BitRecord {
    const found = this.computation(inst) ?? this.access(inst) ?? this.control(inst);
    const [code, ...fields] = found ?? cannotWrite(`this '${inst.opcode}'`, inst.origin.span);
    if (inst.type !== VOID) this.nextId++;
    return { code: Number(code), fields };
  }

  private computation(inst: Instruction): Field[] | undefined {
    const { opcode } = inst;
    const { types } = this.numberings;
    const operands = inst.operands();
    const [first, second, third] = operands;
    const flags = [encodeFlags(opcode, inst.flags)].filter(Boolean);
    if (isBinaryOpcode(opcode)) {
      const operation = Math.max(INT_OPERATIONS.indexOf(opcode), FLOAT_OPERATIONS.indexOf(opcode));
      return [FunctionCode.binary, ...this.pair(first, second), operation, ...flags];
    }
    if (isCastOpcode(opcode) && CASTS.includes(opcode)) {
      return [FunctionCode.cast, ...this.typed(first), types.idOf(inst.type), CASTS.indexOf(opcode)];
    }
    if (inst.is('icmp')) {
      return [
        FunctionCode.compare,
        ...this.pair(first, second),
        FIRST_INT_PREDICATE + INT_PREDICATES.indexOf(inst.data.predicate),
      ];
    }
    if (inst.is('fcmp'))
      return [
        FunctionCode.compare,
        ...this.pair(first, second),
        FLOAT_PREDICATES.indexOf(inst.data.predicate),
        ...flags,
      ];
    if (inst.is('select')) return [FunctionCode.select, ...this.pair(second, third), ...this.typed(first)];
    if (inst.is('extractelement')) return [FunctionCode.extractelement, ...this.typed(first, second)];
    if (inst.is('insertelement'))
      return [FunctionCode.insertelement, ...this.pair(first, second), ...this.typed(third)];
    if (inst.is('shufflevector'))
      return [FunctionCode.shufflevector, ...this.pair(first, second), this.relative(maskConstant(inst))];
    if (inst.is('extractvalue')) return [FunctionCode.extractvalue, ...this.typed(first), ...inst.data.indices];
    if (inst.is('insertvalue')) return [FunctionCode.insertvalue, ...this.typed(first, second), ...inst.data.indices];
    if (!inst.is('getelementptr')) return undefined;
    return [
      FunctionCode.getelementptr,
      Number(inst.hasFlag(INBOUNDS)),
      types.idOf(inst.data.sourceType),
      ...this.typed(...operands),
    ];
  }

  private access(inst: Instruction): Field[] | undefined {
    const { types, values } = this.numberings;
    const [first, second, third] = inst.operands();
    const isVolatile = Number(inst.hasFlag(Flag.volatile));
    const plain = (data: AccessData): number[] => [encodeAlignment(data.align), isVolatile, ...atomicity(data)];
    if (inst.is('alloca')) {
      const bits = encodeAlignment(inst.data.align) | AllocaBits.explicitType;
      return [
        FunctionCode.alloca,
        types.idOf(inst.data.allocatedType),
        types.idOf(first.type),
        values.idOf(first),
        bits,
      ];
    }
    if (inst.is('load')) {
      return [
        inst.data.ordering ? FunctionCode.atomicLoad : FunctionCode.load,
        ...this.typed(first),
        types.idOf(inst.type),
        ...plain(inst.data),
      ];
    }
    if (inst.is('store'))
      return [
        inst.data.ordering ? FunctionCode.atomicStore : FunctionCode.store,
        ...this.typed(second, first),
        ...plain(inst.data),
      ];
    if (inst.is('fence')) return [FunctionCode.fence, ...atomicity(inst.data)];
    if (inst.is('cmpxchg')) {
      const tail = [
        isVolatile,
        ...atomicity(inst.data),
        orderingCode(inst.data.failureOrdering),
        Number(inst.hasFlag(Flag.weak)),
      ];
      return [FunctionCode.cmpxchg, ...this.typed(first), ...this.pair(second, third), ...tail];
    }
    if (!inst.is('atomicrmw')) return undefined;
    const operation = ATOMIC_OPERATIONS.indexOf(inst.data.operation);
    return operation > LAST_KNOWN_ATOMIC
      ? undefined
      : [FunctionCode.atomicrmw, ...this.pair(first, second), operation, isVolatile, ...atomicity(inst.data)];
  }

  private control(inst: Instruction): Field[] | undefined {
    const { types, values, attributes } = this.numberings;
    const operands = inst.operands();
    if (inst.is('ret')) return [FunctionCode.ret, ...this.typed(...operands)];
    if (inst.is('unreachable')) return [FunctionCode.unreachable];
    if (inst.is('br')) {
      const targets = inst.successors().map((block) => this.indexOf(block));
      return targets.length === 1
        ? [FunctionCode.br, ...targets]
        : [FunctionCode.br, ...targets, this.relative(operands[0])];
    }
    if (inst.is('switch')) {
      const cases = switchCases(inst).flatMap(({ value, target }) => [values.idOf(value), this.indexOf(target)]);
      return [
        FunctionCode.switch,
        types.idOf(operands[0].type),
        this.relative(operands[0]),
        this.indexOf(switchDefault(inst)),
        ...cases,
      ];
    }
    if (inst.is('phi')) {
      const entries = incomingEntries(inst).flatMap(({ value, block }) => [
        encodeSigned(BigInt(this.nextId - values.idOf(value))),
        this.indexOf(block),
      ]);
      return [FunctionCode.phi, types.idOf(inst.type), ...entries];
    }
    if (!inst.is('call') || inst.data.bundles?.length) return undefined;
    const { functionType, tail } = inst.data;
    const args = callArguments(inst).flatMap((arg, at) =>
      at < functionType.parameters.length ? [this.relative(arg)] : this.typed(arg),
    );
    const bits = CallBits.explicitType | (tail === 'tail' ? CallBits.tail : 0);
    return [
      FunctionCode.call,
      attributes.idOf(inst.data.attributes),
      bits,
      types.idOf(functionType),
      ...this.typed(operands[0]),
      ...args,
    ];
  }

  private indexOf(block: Block): number {
    return defined(this.blockIndices.get(block), "a block's index");
  }

  private relative(value: Value): number {
    return (this.nextId - this.numberings.values.idOf(value)) >>> 0;
  }

  /** The reader cannot know the type of a value that comes later, so it follows the reference. */
  private typed(...operands: Value[]): number[] {
    const { types, values } = this.numberings;
    return operands.flatMap((value) => [
      this.relative(value),
      ...(values.idOf(value) >= this.nextId ? [types.idOf(value.type)] : []),
    ]);
  }

  /** The second operand's type follows from the first. */
  private pair(first: Value, second: Value): number[] {
    return [...this.typed(first), this.relative(second)];
  }
}

function orderingCode(ordering: Ordering): number {
  return ORDERINGS.indexOf(ordering) + 1;
}

function atomicity({ ordering, syncScope }: Omit<AccessData, 'align'>): number[] {
  return ordering ? [orderingCode(ordering), syncScope === 'singlethread' ? SINGLE_THREAD_SCOPE : SYSTEM_SCOPE] : [];
}
