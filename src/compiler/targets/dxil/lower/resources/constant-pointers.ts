// An optimiser may choose between two pointers into constant buffers, and load once. Two members need not lie as far
// apart in rows as they do in the IR, so no offset can be chosen: each pointer gets a read of its own.

import { blockOperation } from '../../../../analysis/alias.ts';
import type { Builder } from '../../../../ir/builder.ts';
import { callArgument, intrinsicName } from '../../../../ir/calls.ts';
import { i32Constant, isConstant, undefConstant } from '../../../../ir/constants.ts';
import type { Func } from '../../../../ir/function.ts';
import { isOp } from '../../../../ir/instruction.ts';
import { arrayType, I32, I8 } from '../../../../ir/types.ts';
import type { Use, Value } from '../../../../ir/value.ts';
import { branchOver, Choices, eraseUnusedChoices, isChoice } from '../choices.ts';
import type { Call } from '../intrinsic-calls.ts';
import { placeOf, sum, type Offset } from '../memory/offsets.ts';
import { GET_BASE_POINTER } from './bindings.ts';

export function resolveConstantPointers(fn: Func): void {
  const instructions = fn.instructions();
  if (!instructions.some((inst) => inst.type.kind === 'pointer' && isChoice(inst))) return;
  const reads = instructions.filter((inst) => inst.opcode === 'load' || blockOperation(inst));
  for (const read of reads) read.operandUses.some((use) => use.value.type.kind === 'pointer' && resolve(use));
  eraseUnusedChoices(fn.instructions());
}

function isBasePointer(value: Value): value is Call {
  return isOp(value, 'call') && intrinsicName(value) === GET_BASE_POINTER;
}

function resolve(use: Use): boolean {
  const { layout } = use.user.function.module;
  const { base, offset } = placeOf(use.value, layout);
  if (!isChoice(base)) return false;
  const choices = new Choices(base);
  const options = choices.sources.flatMap((source) => {
    const place = placeOf(source, layout);
    return isBasePointer(place.base) ? [{ source, call: place.base, offset: place.offset }] : [];
  });
  if (options.length === 0 || options.length < choices.sources.length) return false;

  const addresses = options.map(({ source, call, offset: { constant, terms } }) => {
    // What a pointer is made of need not be in reach of the read, so it takes the same way there.
    const carried = (value: Value): Value =>
      isConstant(value)
        ? value
        : choices.mirror(value.type, (each) => (each === source ? value : undefConstant(value.type)));
    const handle = carried(callArgument(call, 0));
    const whole = sum({ constant, terms: terms.map(([index, scale]) => [carried(index), scale]) }, offset);
    return (builder: Builder) =>
      advanced(builder, builder.intrinsic(GET_BASE_POINTER, [call.type, handle.type], call.type, [handle]), whole);
  });
  branchOver(
    use,
    choices.choose(I32, (source) => i32Constant(choices.sources.indexOf(source))),
    addresses,
  );
  return true;
}

function advanced(builder: Builder, start: Value, { constant, terms }: Offset): Value {
  const moved: Value = builder.gep(I8, start, [i32Constant(constant)]);
  return terms.reduce((pointer, [index, scale]) => builder.gep(arrayType(I8, scale), pointer, [index]), moved);
}
