/**
 * Replaces the instructions and integer types that DXIL lacks.
 *
 * Upstream counterpart: `DXILLegalizePass`. That pass widens `i8` arithmetic without masking, so its results differ
 * once a value overflows or is negative. This one keeps every result, and takes other odd widths too.
 */
import { memoryAccess } from '../../../ir/addressing.ts';
import { Builder } from '../../../ir/builder.ts';
import { i32Constant, intConstant } from '../../../ir/constants.ts';
import { isOp, type Instruction } from '../../../ir/instruction.ts';
import { Flag, INBOUNDS } from '../../../ir/opcodes.ts';
import { I64, intType, memberCount, scalarOf, VOID } from '../../../ir/types.ts';
import type { Value } from '../../../ir/value.ts';
import type { PassContext } from '../../../pass/pass.ts';
import { defined } from '../../../support/assert.ts';
import { replaceNewInstruction } from '../prepare.ts';
import { timesOf } from './intrinsic-calls.ts';
import { loweringPass } from './lowering-pass.ts';
import { expandBlockOperations } from './memory/mem-intrinsics.ts';
import { widenOddIntegers } from './odd-integers.ts';

export const dxilLegalize = loweringPass({
  name: 'dxil-legalize',
  summary: 'Replace the instructions and integer types that DXIL lacks',
  explanation:
    'An optimiser makes things that no shader wrote: arithmetic in `i8`, `freeze`, `fneg`, `memset`, casts between a ' +
    'vector and one wide integer. DXIL has none of them. This pass writes each with plain scalar instructions, and ' +
    'keeps a narrow integer in an `i32`, masking it wherever the upper bits would matter.',
  run(module, context) {
    expandBlockOperations(module, context);
    for (const fn of module.definitions()) {
      for (const inst of fn.instructions()) if (inst.parent) legalizeInstruction(inst, context);
      widenOddIntegers(fn, context);
    }
  },
});

function legalizeInstruction(inst: Instruction, context: PassContext): void {
  if (inst.opcode === 'extractelement' || inst.opcode === 'insertelement') {
    const index = inst.operand(inst.operandCount - 1);
    if (index.kind === 'int' && index.type === I64 && index.value < 2 ** 32) {
      inst.setOperand(inst.operandCount - 1, i32Constant(index.value));
    }
  } else if (inst.opcode === 'unreachable' && inst.function.functionType.result === VOID) {
    context.remark('Wrote an unreachable as a return', Builder.before(inst).ret());
    inst.erase();
  } else if (inst.opcode === 'bitcast') {
    splitBitcast(inst, context);
  } else if (inst.opcode === 'load' || inst.opcode === 'store') {
    addressFirstElement(inst, context);
  } else {
    replaceNewInstruction(inst, context);
  }
}

/** An optimiser drops a GEP of zeros, but a typed pointer to an array is no pointer to its first element. */
function addressFirstElement(inst: Instruction, context: PassContext): void {
  const { pointer, type } = defined(memoryAccess(inst), 'an access');
  const array = isOp(pointer, 'alloca') ? pointer.data.allocatedType : undefined;
  if (array?.kind !== 'array' || array.element !== type) return;
  const first = Builder.before(inst).gep(array, pointer, [i32Constant(0), i32Constant(0)], '', INBOUNDS | Flag.nuw);
  inst.setOperand(inst.operandCount - 1, first);
  context.remark(`Gave a ${inst.opcode} the address of its array's first element`, first);
}

/** A cast between a scalar and a vector, whose lanes are known, is shifts and truncations. */
function splitBitcast(cast: Instruction, context: PassContext): void {
  const source = cast.operand(0);
  const [lanesIn, lanesOut] = [source.type, cast.type].map(memberCount);
  if (lanesIn > 0 && lanesOut === 0) {
    context.remark('Wrote a cast of a vector to a scalar as shifts of its lanes', cast);
    cast.replaceWith(joinLanes(Builder.before(cast), source, cast));
  } else if (lanesIn === 0 && lanesOut > 0 && cast.users().every(picksConstantLane)) {
    context.remark('Wrote a cast of a scalar to a vector as shifts', cast);
    const builder = Builder.before(cast);
    for (const pick of cast.users().toReversed()) pick.replaceWith(laneOf(builder, source, pick));
    cast.erase();
  }
}

function picksConstantLane(user: Instruction): boolean {
  const index = user.opcode === 'extractelement' ? user.operand(1) : undefined;
  return index?.kind === 'int' && index.value < memberCount(user.operand(0).type);
}

function laneOf(builder: Builder, whole: Value, pick: Instruction): Value {
  const { layout } = builder.module;
  const [index, width] = [pick.operand(1), layout.sizeInBits(pick.type)];
  const bits = builder.bitcast(whole, intType(layout.sizeInBits(whole.type)));
  const shift = index.kind === 'int' ? Number(index.value) * width : 0;
  const low = shift === 0 ? bits : builder.binary('lshr', bits, intConstant(bits.type, shift));
  return builder.bitcast(builder.resize(low, intType(width), 'zext'), pick.type);
}

function joinLanes(builder: Builder, vector: Value, { type }: Instruction): Value {
  const { layout } = builder.module;
  const [width, whole] = [layout.sizeInBits(scalarOf(vector.type)), intType(layout.sizeInBits(type))];
  const parts = timesOf(memberCount(vector.type), (lane) => {
    const bits = builder.resize(builder.bitcast(builder.extractElement(vector, lane), intType(width)), whole, 'zext');
    return lane === 0 ? bits : builder.binary('shl', bits, intConstant(whole, lane * width));
  });
  const joined = parts.reduce((low, high) => builder.binary('or', low, high));
  return builder.bitcast(joined, type);
}
