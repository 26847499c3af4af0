// Appends instructions and blocks to a function, each with the span of the source that is being lowered.

import { Block } from '../../ir/block.ts';
import { Builder } from '../../ir/builder.ts';
import { floatConstant, i32Constant, intConstant, isUndefOrPoison, splatConstant } from '../../ir/constants.ts';
import type { Constant } from '../../ir/constants.ts';
import { foldInstruction } from '../../ir/fold/fold.ts';
import { computableFormat } from '../../ir/fold/rule.ts';
import type { Func } from '../../ir/function.ts';
import type { Instruction } from '../../ir/instruction.ts';
import {
  INBOUNDS,
  type BinaryOpcode,
  type CastOpcode,
  type FloatPredicate,
  type IntPredicate,
} from '../../ir/opcodes.ts';
import { sourceOrigin, type Identified } from '../../ir/origin.ts';
import { scalarOf, type Type } from '../../ir/types.ts';
import type { Value } from '../../ir/value.ts';
import { assert } from '../../support/assert.ts';
import { InputError, type Span } from '../../support/diagnostics.ts';
import { numberToFloat } from '../../support/float.ts';
import type { IrTypes } from './ir-types.ts';

/** A number in every lane of `type`. */
export function numberIn(type: Type, value: number | bigint): Constant {
  const scalar = scalarOf(type);
  if (scalar.kind !== 'float') return intConstant(type, value);
  const format = computableFormat(scalar);
  assert(format !== undefined, "a shader's floats are half, float or double");
  return splatConstant(type, floatConstant(scalar, numberToFloat(format, Number(value))));
}

export function hasFloats({ type }: Value): boolean {
  return scalarOf(type).kind === 'float';
}

/** Like clang's builder, it folds an operation on constants and nothing else. */
export class Emitter {
  readonly fn: Func;
  readonly types: IrTypes;
  private readonly floatFlags: number;
  private source: Identified;
  /** Undefined after a jump, where nothing can arrive. */
  private open: Block | undefined;
  private lastInPrologue: Instruction | undefined;

  constructor(fn: Func, types: IrTypes, floatFlags: number) {
    this.fn = fn;
    this.types = types;
    this.floatFlags = floatFlags;
    this.source = { id: 0, origin: fn.origin };
    this.enter(this.block('entry'));
  }

  get span(): Span | undefined {
    return this.source.origin.span;
  }

  /** What `work` emits comes from `span`. */
  at<T>(span: Span, work: () => T): T {
    const outer = this.source;
    this.source = { id: 0, origin: sourceOrigin(span) };
    const result = work();
    this.source = outer;
    return result;
  }

  refuse(message: string): never {
    throw new InputError(message, this.span);
  }

  /** Code after a jump goes to a block that nothing enters, which is removed at the end. */
  get builder(): Builder {
    return Builder.atEnd(this.open ?? this.enter(this.block('unreachable')), this.source);
  }

  get isReachable(): boolean {
    return this.open !== undefined;
  }

  /** It joins the function when it is entered, so that blocks stand in the order of the source. */
  block(name: string): Block {
    const block = new Block(name);
    block.origin = this.source.origin;
    return block;
  }

  /** The open block falls through to this one. */
  enter(block: Block): Block {
    this.jump(block);
    this.fn.insertBlock(block);
    return (this.open = block);
  }

  /** Enters a block only if something leads to it. */
  enterIfUsed(block: Block): void {
    if (this.open || block.hasUses) this.enter(block);
  }

  jump(target: Block): Instruction | undefined {
    return this.open && this.close(this.builder.br(target));
  }

  branch(condition: Value, ifTrue: Block, ifFalse: Block): Instruction {
    return this.close(this.builder.condBr(condition, ifTrue, ifFalse));
  }

  close<I extends Instruction>(terminator: I): I {
    this.open = undefined;
    return terminator;
  }

  /** Emits at the top of the function, where the result can serve all of it. */
  inPrologue<I extends Instruction>(emit: (builder: Builder) => I): I {
    const last = this.lastInPrologue;
    const builder = last ? Builder.after(last, this.source) : Builder.atStart(this.fn.entry, this.source);
    return (this.lastInPrologue = emit(builder));
  }

  alloca(type: Type, name: string): Value {
    return this.inPrologue((builder) => builder.alloca(type, name));
  }

  gep(type: Type, pointer: Value, indices: readonly (Value | number)[], name = ''): Value {
    const values = indices.map((index) => (typeof index === 'number' ? i32Constant(index) : index));
    return this.builder.gep(type, pointer, values, name, INBOUNDS);
  }

  binary(opcode: BinaryOpcode, left: Value, right: Value | number, name = ''): Value {
    const operand = typeof right === 'number' ? numberIn(left.type, right) : right;
    return this.folded(this.builder.binary(opcode, left, operand, name), hasFloats(left));
  }

  negate(value: Value): Value {
    if (!hasFloats(value)) return this.binary('sub', numberIn(value.type, 0), value, 'neg');
    return this.folded(this.builder.fneg(value, 'neg'), true);
  }

  /** Without fast-math flags, because shaders test for NaNs and infinities by comparing. */
  fcmp(predicate: FloatPredicate, left: Value, right: Value | number, name = 'cmp'): Value {
    const operand = typeof right === 'number' ? numberIn(left.type, right) : right;
    return this.folded(this.builder.fcmp(predicate, left, operand, name));
  }

  icmp(predicate: IntPredicate, left: Value, right: Value | number, name = 'cmp'): Value {
    const operand = typeof right === 'number' ? numberIn(left.type, right) : right;
    return this.folded(this.builder.icmp(predicate, left, operand, name));
  }

  select(condition: Value, ifTrue: Value, ifFalse: Value, name = ''): Value {
    return this.folded(this.builder.select(condition, ifTrue, ifFalse, name));
  }

  cast(opcode: CastOpcode, value: Value, type: Type, name = ''): Value {
    return value.type === type ? value : this.folded(this.builder.cast(opcode, value, type, name));
  }

  /** Calls `llvm.NAME`, overloaded on the first argument, whose type it returns. */
  apply(name: string, ...args: Value[]): Value {
    return this.call(name, args[0].type, args, [args[0].type]);
  }

  /** Calls `llvm.NAME`. */
  call(name: string, result: Type, args: readonly Value[], overloads: readonly Type[] = []): Value {
    const call = this.builder.intrinsic(
      `llvm.${name}`,
      overloads,
      result,
      args,
      name.replace(/^dx\.(resource\.)?/, ''),
    );
    return this.folded(call, hasFloats(call));
  }

  /** An operation that would fold to poison stays, since Direct3D gives it a result. */
  folded(inst: Instruction, isFloatArithmetic = false): Value {
    const constant = foldInstruction(inst);
    if (constant && !isUndefOrPoison(constant) && !holdsPoison(constant, inst)) {
      inst.erase();
      return constant;
    }
    if (isFloatArithmetic) inst.setFlags(this.floatFlags);
    return inst;
  }
}

function holdsPoison(constant: Constant, { opcode }: Instruction): boolean {
  return opcode !== 'insertelement' && constant.kind === 'aggregate' && constant.elements.some(isUndefOrPoison);
}
