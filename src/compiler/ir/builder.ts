import { defined } from '../support/assert.ts';
import { gepResultType } from './addressing.ts';
import { NO_ATTRIBUTES, type AttributeList } from './attributes.ts';
import type { Block } from './block.ts';
import { declareIntrinsic } from './calls.ts';
import { i32Constant, intConstant } from './constants.ts';
import type { Func } from './function.ts';
import { Instruction } from './instruction.ts';
import type { Module } from './module.ts';
import type { BinaryOpcode, CastOpcode, FloatPredicate, IntPredicate, Opcode, Payload } from './opcodes.ts';
import type { Identified } from './origin.ts';
import type { Incoming, Phi } from './phi.ts';
import type { SwitchCase } from './terminators.ts';
import { functionType, I1, retarget, scalarOf, typeAtPath, vectorType, VOID, withScalar, type Type } from './types.ts';
import type { Value } from './value.ts';

/** Makes instructions at one place. It folds nothing. */
export class Builder {
  readonly block: Block;
  private readonly before: Instruction | undefined;
  /** What new instructions are made from: they inherit its source span and debug location. */
  private readonly from: Instruction | Identified | undefined;

  private constructor(block: Block, before: Instruction | undefined, from: Identified | undefined) {
    this.block = block;
    this.before = before;
    this.from = from;
  }

  static before(inst: Instruction, from: Identified = inst): Builder {
    return new Builder(inst.block, inst, from);
  }

  /** After `inst`, and after the phis if it is one. */
  static after(inst: Instruction, from: Identified = inst): Builder {
    return new Builder(inst.block, inst.opcode === 'phi' ? inst.block.firstInsertionPoint() : inst.next, from);
  }

  /** In front of everything: the place for a new phi. */
  static atStart(block: Block, from: Identified = block): Builder {
    return new Builder(block, block.instructions.first, from);
  }

  static afterPhis(block: Block, from: Identified = block): Builder {
    return new Builder(block, block.firstInsertionPoint(), from);
  }

  /** After everything, even a terminator. */
  static atEnd(block: Block, from: Identified = block): Builder {
    return new Builder(block, undefined, from);
  }

  get module(): Module {
    return this.block.function.module;
  }

  /** Places an instruction that was made elsewhere, such as a clone. */
  insert<I extends Instruction>(inst: I, name = inst.name): I {
    inst.name = inst.type === VOID ? '' : name;
    if (inst.origin.step === 0 && inst.id === 0) inst.origin = this.module.identities.derive(this.from);
    const location = this.from instanceof Instruction ? this.from.attachment('dbg') : undefined;
    if (location && !inst.attachment('dbg')) inst.setAttachment('dbg', location);
    this.block.insert(inst, this.before);
    return inst;
  }

  create<O extends Opcode>(
    opcode: O,
    type: Type,
    operands: readonly Value[],
    data: Payload<O>,
    name = '',
    flags = 0,
  ): Instruction<O> {
    return this.insert(new Instruction(opcode, type, operands, data, flags), name);
  }

  binary(opcode: BinaryOpcode, left: Value, right: Value, name = '', flags = 0): Instruction {
    return this.create(opcode, left.type, [left, right], undefined, name, flags);
  }

  not(value: Value, name = ''): Instruction {
    return this.binary('xor', value, intConstant(value.type, -1), name);
  }

  fneg(value: Value, name = '', flags = 0): Instruction {
    return this.create('fneg', value.type, [value], undefined, name, flags);
  }

  freeze(value: Value, name = ''): Instruction {
    return this.create('freeze', value.type, [value], undefined, name);
  }

  cast(opcode: CastOpcode, value: Value, type: Type, name = '', flags = 0): Instruction {
    return this.create(opcode, type, [value], undefined, name, flags);
  }

  /** Truncates or extends an integer; one of the right width is returned as it is. */
  resize(value: Value, type: Type, extension: 'zext' | 'sext', name = ''): Value {
    if (value.type === type) return value;
    const { layout } = this.module;
    return this.cast(layout.sizeInBits(value.type) > layout.sizeInBits(type) ? 'trunc' : extension, value, type, name);
  }

  /** A value of the right type is returned as it is. */
  bitcast(value: Value, type: Type, name = ''): Value {
    return value.type === type ? value : this.cast('bitcast', value, type, name);
  }

  icmp(predicate: IntPredicate, left: Value, right: Value, name = ''): Instruction<'icmp'> {
    return this.create('icmp', withScalar(left.type, I1), [left, right], { predicate }, name);
  }

  fcmp(predicate: FloatPredicate, left: Value, right: Value, name = '', flags = 0): Instruction<'fcmp'> {
    return this.create('fcmp', withScalar(left.type, I1), [left, right], { predicate }, name, flags);
  }

  select(condition: Value, ifTrue: Value, ifFalse: Value, name = '', flags = 0): Instruction {
    return this.create('select', ifTrue.type, [condition, ifTrue, ifFalse], undefined, name, flags);
  }

  phi(type: Type, entries: readonly Incoming[] = [], name = ''): Phi {
    const values = entries.map(({ value }) => value);
    return this.create('phi', type, values, { blocks: entries.map(({ block }) => block) }, name);
  }

  alloca(allocatedType: Type, name = '', align?: number): Instruction<'alloca'> {
    const { layout } = this.module;
    const type = this.module.pointerTo(allocatedType, layout.allocaAddressSpace);
    const data = { allocatedType, align: align ?? layout.preferredAlign(allocatedType) };
    return this.create('alloca', type, [i32Constant(1)], data, name);
  }

  /** Like `store` and `gep`, it first casts a typed pointer that points to something else. */
  load(type: Type, pointer: Value, name = '', align = this.module.layout.abiAlign(type)): Instruction<'load'> {
    return this.create('load', type, [this.pointingTo(type, pointer)], { align }, name);
  }

  store(value: Value, pointer: Value, align = this.module.layout.abiAlign(value.type)): Instruction<'store'> {
    return this.create('store', VOID, [value, this.pointingTo(value.type, pointer)], { align });
  }

  gep(sourceType: Type, base: Value, indices: readonly Value[], name = '', flags = 0): Instruction<'getelementptr'> {
    const type = defined(gepResultType(sourceType, base, indices), "a GEP's element type");
    const operands = [this.pointingTo(sourceType, base), ...indices];
    return this.create('getelementptr', type, operands, { sourceType }, name, flags);
  }

  extractElement(vector: Value, index: Value | number, name = ''): Instruction {
    return this.create('extractelement', scalarOf(vector.type), [vector, laneIndex(index)], undefined, name);
  }

  insertElement(vector: Value, element: Value, index: Value | number, name = ''): Instruction {
    return this.create('insertelement', vector.type, [vector, element, laneIndex(index)], undefined, name);
  }

  shuffleVector(first: Value, second: Value, mask: readonly number[], name = ''): Instruction {
    return this.create('shufflevector', vectorType(scalarOf(first.type), mask.length), [first, second], { mask }, name);
  }

  extractValue(aggregate: Value, indices: readonly number[], name = ''): Instruction {
    const type = defined(typeAtPath(aggregate.type, indices), 'the extracted member');
    return this.create('extractvalue', type, [aggregate], { indices }, name);
  }

  insertValue(aggregate: Value, member: Value, indices: readonly number[], name = ''): Instruction {
    return this.create('insertvalue', aggregate.type, [aggregate, member], { indices }, name);
  }

  call(callee: Func, args: readonly Value[], name = '', attributes = NO_ATTRIBUTES): Instruction<'call'> {
    const { functionType, callingConvention } = callee;
    const data = { functionType, callingConvention, attributes, argumentCount: args.length };
    return this.create('call', functionType.result, [callee, ...args], data, name);
  }

  /** Calls an intrinsic, declaring it from the argument types if need be. `overloads` become its name's suffixes. */
  intrinsic(
    intrinsic: string,
    overloads: readonly Type[],
    result: Type,
    args: readonly Value[],
    name = '',
    declaredAttributes?: AttributeList,
  ): Instruction<'call'> {
    const parameters = args.map(({ type }) => type);
    const type = functionType(result, parameters);
    return this.call(declareIntrinsic(this.module, intrinsic, overloads, type, declaredAttributes), args, name);
  }

  br(target: Block): Instruction {
    return this.create('br', VOID, [target], undefined);
  }

  condBr(condition: Value, ifTrue: Block, ifFalse: Block): Instruction {
    return this.create('br', VOID, [condition, ifTrue, ifFalse], undefined);
  }

  switch(condition: Value, fallback: Block, cases: readonly SwitchCase[]): Instruction<'switch'> {
    const pairs = cases.flatMap(({ value, target }) => [value, target]);
    return this.create('switch', VOID, [condition, fallback, ...pairs], undefined);
  }

  ret(value?: Value): Instruction {
    return this.create('ret', VOID, value ? [value] : [], undefined);
  }

  unreachable(): Instruction {
    return this.create('unreachable', VOID, [], undefined);
  }

  private pointingTo(pointee: Type, pointer: Value): Value {
    return this.bitcast(pointer, retarget(pointer.type, pointee));
  }
}

function laneIndex(index: Value | number): Value {
  return typeof index === 'number' ? i32Constant(index) : index;
}
