/**
 * Rewrites each access through a phi or select of pointers as an access to a known object, at a chosen offset.
 *
 * LLVM 21 has no such pass. Pointers that come from an argument or from memory are left alone.
 */
import { blockOperation } from '../../../../analysis/alias.ts';
import { memoryAccess } from '../../../../ir/addressing.ts';
import { Builder } from '../../../../ir/builder.ts';
import { calledFunction, intrinsicName } from '../../../../ir/calls.ts';
import { i32Constant, undefConstant } from '../../../../ir/constants.ts';
import type { Func } from '../../../../ir/function.ts';
import { isOp, type Instruction } from '../../../../ir/instruction.ts';
import { arrayType, I32, I8 } from '../../../../ir/types.ts';
import type { Use, Value } from '../../../../ir/value.ts';
import type { PassContext } from '../../../../pass/pass.ts';
import { counted } from '../../../../pass/wording.ts';
import { defined } from '../../../../support/assert.ts';
import { branchOver, Choices, eraseUnusedChoices, isChoice } from '../choices.ts';
import type { Call } from '../intrinsic-calls.ts';
import { loweringPass } from '../lowering-pass.ts';
import { GET_POINTER } from '../resources/bindings.ts';
import { divide, greatestCommonDivisor, offsetValue, placeOf, sum, variableOffset } from './offsets.ts';

export const dxilResolvePointers = loweringPass({
  name: 'dxil-resolve-pointers',
  summary: 'Make it plain which object each load and store touches',
  explanation:
    'An optimiser likes to merge `if (c) a[i] = x; else b[j] = x;` into one store through a chosen pointer. In DXIL ' +
    'each array and buffer is a separate thing, with no addresses to choose among. This pass chooses the index ' +
    'instead, and branches to a copy of the access for each object that the pointer might have meant.',
  run(module, context) {
    for (const fn of module.definitions()) resolvePointers(fn, context);
  },
});

function resolvePointers(fn: Func, context: PassContext): void {
  const accesses = fn.instructions().filter((inst) => memoryAccess(inst) ?? blockOperation(inst));
  let changed = false;
  for (const inst of accesses) {
    const pointers = inst.operandUses.filter((use) => use.value.type.kind === 'pointer' && isAddress(use));
    for (const use of pointers) {
      const copies = resolve(use);
      if (!copies) continue;
      context.remark(`Traced the pointer of a ${inst.opcode} to ${counted(copies.length, 'object')}`, ...copies);
      // A copy of memory has a second pointer.
      accesses.push(...copies);
      changed = true;
      break;
    }
  }
  if (changed) eraseUnusedChoices(fn.instructions());
}

function isAddress({ user, index }: Use): boolean {
  return user.opcode !== 'store' || index === 1;
}

function isBufferPointer(value: Value): value is Call {
  return intrinsicName(value) === GET_POINTER;
}

function isObject(value: Value): boolean {
  return (
    value.kind === 'variable' ||
    (isOp(value, 'alloca') && value.block === value.function.entry) ||
    isBufferPointer(value)
  );
}

function resolve(use: Use): Instruction[] | undefined {
  const { layout } = use.user.function.module;
  const { base, offset } = placeOf(use.value, layout);
  if (!isChoice(base)) return undefined;
  const steps = [offset];
  const choices = new Choices(base, (option) => {
    const place = placeOf(option, layout);
    steps.push(place.offset);
    return place.base;
  });
  if (choices.sources.length === 0 || !choices.sources.every(isObject)) return undefined;

  // Counting in the largest unit that all steps share lets later passes see that the offset is aligned.
  const distances = steps.flatMap(({ constant, terms }) => [constant, ...terms.map(([, scale]) => scale)]);
  const unit = distances.reduce(greatestCommonDivisor, 0);
  const advance = (builder: Builder, pointer: Value, start: Value): Value =>
    offsetValue(builder, sum(variableOffset(start), divide(builder, placeOf(pointer, layout).offset, unit)[0]));
  const units =
    unit > 0 &&
    advance(
      Builder.before(use.user),
      use.value,
      choices.mirror(I32, () => i32Constant(0), advance),
    );

  // Pointers into buffers of one type count as one object, with a chosen handle.
  const objectOf = (source: Value): Value => (isBufferPointer(source) ? source.operand(0) : source);
  const objects = [...new Map(choices.sources.map((source) => [objectOf(source), source])).values()];
  const numberOf = (source: Value): Value =>
    i32Constant(objects.findIndex((each) => objectOf(each) === objectOf(source)));
  const addresses = objects.map((object) => {
    const start = startOf(object, choices);
    return (builder: Builder): Value =>
      units ? builder.gep(arrayType(I8, unit), start(builder), [units]) : start(builder);
  });
  return branchOver(use, choices.choose(I32, numberOf), addresses);
}

function startOf(object: Value, choices: Choices): (builder: Builder) => Value {
  if (!isBufferPointer(object)) return () => object;
  const callee = defined(calledFunction(object), 'an intrinsic');
  const args = callee.functionType.parameters.map((type, at) =>
    choices.choose(type, (source) =>
      isBufferPointer(source) && calledFunction(source) === callee ? source.operand(at + 1) : undefConstant(type),
    ),
  );
  return (builder) => builder.call(callee, args);
}
