/**
 * Turns the vectors in variables and allocas into arrays, and sends a vector that is indexed by a variable through an
 * array on the stack. Loads and stores of whole vectors stay, for the scalarizer.
 *
 * Upstream counterpart: `DXILDataScalarization`. An array of padded vectors shrinks when they become arrays, and here
 * byte offsets into it shrink too. Vectors inside structs are left to `dxil-retype-memory`.
 */
import { isLifetimeMarker } from '../../../../analysis/alias.ts';
import { asGep, memoryAccess } from '../../../../ir/addressing.ts';
import { Builder } from '../../../../ir/builder.ts';
import { aggregateConstant, constantExpression, i64Constant, isConstant } from '../../../../ir/constants.ts';
import { undefConstant, zeroConstant, type Constant } from '../../../../ir/constants.ts';
import type { Func } from '../../../../ir/function.ts';
import type { Module } from '../../../../ir/module.ts';
import { arrayType, I8, type Type, type VectorType } from '../../../../ir/types.ts';
import type { Use, Value } from '../../../../ir/value.ts';
import type { PassContext } from '../../../../pass/pass.ts';
import { printType } from '../../../../text/print/types.ts';
import { folded, refuse } from '../intrinsic-calls.ts';
import { loweringPass } from '../lowering-pass.ts';
import { afterAllocas, VectorCopy } from './vector-copy.ts';
import { addressIn, contentsOf, describeObject, eraseUnusedPointer, flattened, gepFlags } from './objects.ts';
import { isFinalUse, membersOf, objectsOf, replacePointer, retype, withElement, type MemoryObject } from './objects.ts';
import { divide, isMultiple, isZeroOffset, offsetValue, placeOf, scaled, sum } from './offsets.ts';

export const dxilDataScalarization = loweringPass({
  name: 'dxil-data-scalarization',
  summary: 'Turn vectors in memory into arrays',
  explanation:
    'DXIL has no vector types, so a `groupshared float4` must become an array of four floats. This pass changes the ' +
    'types of variables and stack slots. It also handles `v[i]` with a variable `i`: separate scalars cannot be ' +
    'indexed, so the vector is copied to an array and read from there.',
  run(module, context) {
    for (const [object, uses] of objectsOf(module)) scalarizeObject(module, object, uses, context);
    for (const fn of module.definitions()) indexThroughMemory(fn, context);
  },
});

function scalarized(type: Type): Type {
  const { element } = flattened(type);
  return element.kind === 'vector' ? withElement(type, arrayType(element.element, element.length)) : type;
}

function scalarizeObject(module: Module, object: MemoryObject, uses: readonly Use[], context: PassContext): void {
  const type = contentsOf(object);
  const { element: vector, length } = flattened(type);
  if (vector.kind !== 'vector' || vector.scalable) return;
  const { layout } = module;
  // The lanes of a vector of i1 are bits, which no array can stand for.
  if (layout.storeSize(vector) !== vector.length * layout.allocSize(vector.element)) return;

  const shrinks = layout.allocSize(vector) !== layout.storeSize(vector);
  for (const use of uses) {
    if (!shrinks || length === 1) respellGeps(use, module);
    else if (isFinalUse(use)) closeGaps(use, object, vector);
  }
  context.remark(`Changed ${describeObject(object)} from ${printType(type)} to ${printType(scalarized(type))}`, object);
  const suffix = object.kind === 'variable' ? '.scalarized' : '.scalarize';
  retype(object, scalarized(type), suffix, (initializer) => scalarizedConstant(initializer, object));
}

function scalarizedConstant(constant: Constant, owner: MemoryObject): Constant {
  const type = scalarized(constant.type);
  if (type === constant.type) return constant;
  if (constant.kind === 'zero') return zeroConstant(type);
  const members = membersOf(constant, owner).map((member) => scalarizedConstant(member, owner));
  return aggregateConstant(type, members);
}

/** No address changes, so GEPs merely name the new types. */
function respellGeps(use: Use, { layout }: Module): void {
  const respelled = (type: Type): Type =>
    layout.allocSize(scalarized(type)) === layout.allocSize(type) ? scalarized(type) : type;
  const { user, value } = use;
  if (user.is('getelementptr')) user.update({ sourceType: respelled(user.data.sourceType) });
  const gep = asGep(value);
  if (!gep || value.kind !== 'expression') return;
  const details = { ...value.details, sourceType: respelled(gep.sourceType) };
  use.set(constantExpression(value.opcode, value.type, value.operands, details));
}

/** Moves an access to where its data lies once the padding after each vector is gone. */
function closeGaps({ user, value: pointer, index }: Use, object: MemoryObject, vector: VectorType): void {
  if (isLifetimeMarker(user)) return;
  const builder = Builder.before(user);
  const { layout } = builder.module;
  const access = memoryAccess(user);
  const { base, offset } = placeOf(pointer, layout);
  const problem = `${describeObject(object)} loses its padding in DXIL, and this ${user.opcode} depends on it`;
  if (access?.pointer !== pointer || base !== object) refuse(user, problem);

  const [element, inside] = divide(builder, offset, layout.allocSize(vector));
  const size = layout.storeSize(vector);
  if (inside.constant >= size) {
    user.replaceWith(undefConstant(user.type));
    eraseUnusedPointer(pointer);
    return;
  }
  if (inside.constant + layout.storeSize(access.type) > size) refuse(user, problem);
  const bytes = sum(scaled(element, size), inside);
  const unit = isMultiple(bytes, layout.allocSize(vector.element)) ? vector.element : I8;
  const steps = offsetValue(builder, divide(builder, bytes, layout.allocSize(unit))[0]);
  const moved = isZeroOffset(bytes) ? object : addressIn(builder, unit, object, [steps], gepFlags(pointer));
  replacePointer(user.operandUses[index], moved);
}

function indexThroughMemory(fn: Func, context: PassContext): void {
  const copies = new Map<Value, VectorCopy>();
  for (const inst of fn.instructions()) {
    if (inst.opcode !== 'extractelement' && inst.opcode !== 'insertelement') continue;
    if (isConstant(inst.operand(inst.operandCount - 1))) continue;
    const vector = inst.operand(0);
    const copy = copies.get(vector) ?? copyOf(vector, fn);
    copies.set(vector, copy);
    context.remark(`Sent an ${inst.opcode} with a variable index through an array`, inst);
    if (inst.opcode === 'extractelement') copy.replaceExtraction(inst);
    else copy.replaceInsertion(inst);
  }
}

function copyOf(vector: Value, fn: Func): VectorCopy {
  const builder = vector.kind === 'instruction' ? Builder.after(vector) : Builder.before(afterAllocas(fn));
  return new VectorCopy(vector.type, builder, (lane) => folded(builder.extractElement(vector, i64Constant(lane))));
}
