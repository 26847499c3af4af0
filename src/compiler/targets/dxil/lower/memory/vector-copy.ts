import { Builder } from '../../../../ir/builder.ts';
import { i32Constant, poisonConstant } from '../../../../ir/constants.ts';
import type { Func } from '../../../../ir/function.ts';
import type { Instruction } from '../../../../ir/instruction.ts';
import { INBOUNDS } from '../../../../ir/opcodes.ts';
import { arrayType, I32, memberCount, scalarOf, type ArrayType, type Type } from '../../../../ir/types.ts';
import type { Value } from '../../../../ir/value.ts';
import { timesOf } from '../intrinsic-calls.ts';

/** The first instruction after the allocas that open a function. */
export function afterAllocas(fn: Func): Instruction {
  let inst = fn.entry.instructions.first;
  while (inst?.opcode === 'alloca') inst = inst.next;
  return inst ?? fn.entry.terminator;
}

/** A vector's lanes in an array on the stack, which is the only thing that DXIL can index with a variable. */
export class VectorCopy {
  private readonly type: ArrayType;
  private readonly array: Instruction;
  private readonly lanes: readonly Value[];

  /** `builder` fills the array. It is allocated by `allocator`, or else with the function's other allocas. */
  constructor(vector: Type, builder: Builder, lane: (index: number) => Value, allocator?: Builder) {
    this.type = arrayType(scalarOf(vector), memberCount(vector));
    this.array = (allocator ?? Builder.before(afterAllocas(builder.block.function))).alloca(this.type, 'lanes');
    this.lanes = timesOf(this.type.length, (index) => {
      const value = lane(index);
      const address = this.addressOf(builder, i32Constant(index));
      builder.store(value, address);
      return address;
    });
  }

  replaceExtraction(extract: Instruction): void {
    const builder = Builder.before(extract);
    const value = builder.load(this.type.element, this.addressOf(builder, extract.operand(1)));
    value.takeName(extract);
    extract.replaceWith(value);
  }

  /** Others share the array, so the lane gets its old value back once the new vector has been read. */
  replaceInsertion(insert: Instruction): void {
    const builder = Builder.before(insert);
    const { element } = this.type;
    const address = this.addressOf(builder, insert.operand(2));
    const saved = builder.load(element, address, 'saved');
    builder.store(insert.operand(1), address);
    const gather = (vector: Value, lane: Value, index: number): Value =>
      builder.insertElement(vector, builder.load(element, lane), index);
    const vector = this.lanes.reduce(gather, poisonConstant(insert.type));
    builder.store(saved, address);
    insert.replaceWith(vector);
  }

  private addressOf(builder: Builder, index: Value): Value {
    return builder.gep(this.type, this.array, [i32Constant(0), builder.resize(index, I32, 'zext')], 'lane', INBOUNDS);
  }
}
