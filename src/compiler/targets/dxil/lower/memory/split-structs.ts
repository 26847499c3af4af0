/**
 * Gives each field of a struct in memory a variable of its own, so that an array of structs becomes several arrays.
 *
 * A variable index must not lead from one field into another, which only our own front ends promise. Counterpart in
 * DXC: part of `SROA_Parameter_HLSL`.
 */
import { blockOperation } from '../../../../analysis/alias.ts';
import { asGep, memoryAccess } from '../../../../ir/addressing.ts';
import { Builder } from '../../../../ir/builder.ts';
import {
  aggregateConstant,
  constantMember,
  i32Constant,
  isConstant,
  isUndefOrPoison,
} from '../../../../ir/constants.ts';
import { undefConstant, zeroConstant, type Constant } from '../../../../ir/constants.ts';
import type { DataLayout } from '../../../../ir/data-layout.ts';
import type { Module } from '../../../../ir/module.ts';
import { INBOUNDS } from '../../../../ir/opcodes.ts';
import { hasDeclaredLists } from '../../../../ir/shader/metadata.ts';
import { addressSpaceOf, arrayType, I8, isAggregate, scalarOf, type Type } from '../../../../ir/types.ts';
import type { Use, Value } from '../../../../ir/value.ts';
import type { PassContext } from '../../../../pass/pass.ts';
import { counted } from '../../../../pass/wording.ts';
import { loweringPass } from '../lowering-pass.ts';
import { expandBlockOperation } from './mem-intrinsics.ts';
import { addressIn, contentsOf, describeObject, eraseUnusedPointer, flattened, isFinalUse } from './objects.ts';
import { membersOf, objectsOf, refuseInitializer, type MemoryObject } from './objects.ts';
import { constantOffset, divide, divideByTerms, isMultiple, isZeroOffset, offsetValue } from './offsets.ts';
import { placeOf, scaled, sum, type Offset } from './offsets.ts';

export const dxilSplitStructs = loweringPass({
  name: 'dxil-split-structs',
  summary: 'Give each field of a struct in memory a variable of its own',
  explanation:
    'One variable index, as in `lights[i].colour` or `surface.weights[i]`, keeps a whole struct in memory, and so ' +
    'does `groupshared`. This pass makes a separate variable of each field, and an array of each field of an array ' +
    'of structs. Fields that are never indexed can then live in registers, and the others keep their own types.',
  run: splitStructs,
});

/** All the scalars or vectors that differ only in array indices. */
interface Field {
  /** The positions in the structs that lead to it. */
  readonly path: readonly number[];
  readonly leaf: Type;
  readonly count: number;
}

interface Access {
  readonly use: Use;
  /** Undefined for the padding between fields, which copies move too. */
  readonly field: Field | undefined;
  readonly index: Offset;
  /** In bytes, within a vector. */
  readonly inside: Offset;
}

function holdsStructs(object: MemoryObject): boolean {
  const isOwn = object.kind === 'instruction' || object.hasLocalLinkage || addressSpaceOf(object.type) !== 0;
  return isOwn && flattened(contentsOf(object)).element.kind === 'struct';
}

function splitStructs(module: Module, context: PassContext): void {
  if (!hasDeclaredLists(module)) return;
  let objects = objectsOf(module, holdsStructs);
  const copies = new Set([...objects.values()].flat().flatMap(({ user }) => (blockOperation(user) ? [user] : [])));
  for (const copy of copies) expandBlockOperation(copy, context);
  if (copies.size > 0) objects = objectsOf(module, holdsStructs);
  for (const [object, uses] of objects) {
    const accesses = uses.filter(isFinalUse).map((use) => accessOf(use, object, module.layout));
    if (accesses.length === 0) continue;
    if (accesses.every((access) => access !== undefined)) split(object, uses, accesses, context);
    else context.missed(`Left ${describeObject(object)} whole, because not every access is to one field`, object);
  }
}

/** Whether every variable index steps through an array that the GEP's type names. */
function staysInFields(pointer: Value): boolean {
  for (let gep = asGep(pointer); gep; gep = asGep(gep.base))
    if (!isConstant(gep.indices[0] ?? i32Constant(0))) return false;
  return true;
}

function accessOf(use: Use, object: MemoryObject, layout: DataLayout): Access | undefined {
  const access = memoryAccess(use.user);
  const { base, offset } = placeOf(use.value, layout);
  if (access?.pointer !== use.value || base !== object || isAggregate(access.type) || !staysInFields(use.value))
    return undefined;
  const size = layout.storeSize(access.type);
  const path: number[] = [];
  let [type, inside, index, count] = [contentsOf(object), offset, constantOffset(0), 1];
  while (isAggregate(type)) {
    if (type.kind === 'array') {
      const [position, rest] = divideByTerms(inside, layout.allocSize(type.element) || 1);
      [index, inside, count] = [sum(scaled(index, type.length), position), rest, count * type.length];
      type = type.element;
      continue;
    }
    const { offsets, size: end } = layout.structLayout(type);
    const at = offsets.findLastIndex((start) => start <= inside.constant);
    if (at < 0 || inside.constant + size > (offsets[at + 1] ?? end)) return undefined;
    inside = sum(inside, constantOffset(-offsets[at]));
    type = type.fields[at];
    if (inside.constant >= layout.storeSize(type)) return { use, field: undefined, index, inside };
    path.push(at);
  }
  const fits =
    inside.constant + size <= layout.storeSize(type) && (inside.terms.length === 0 || type.kind === 'vector');
  return fits ? { use, field: { path, leaf: type, count }, index, inside } : undefined;
}

function split(object: MemoryObject, uses: readonly Use[], accesses: readonly Access[], context: PassContext): void {
  const parts = new Map<string, MemoryObject>();
  const before = describeObject(object);
  for (const access of accesses) {
    const { use, field } = access;
    if (field) {
      const part = parts.get(field.path.join()) ?? createPart(object, field);
      parts.set(field.path.join(), part);
      use.set(addressOf(access, field, part));
    } else {
      if (use.user.hasUses) use.user.replaceAllUsesWith(undefConstant(use.user.type));
      use.user.erase();
    }
  }
  context.remark(`Split ${before} into ${counted(parts.size, 'field')}`, ...parts.values());
  for (const { user } of uses) if (user.opcode === 'getelementptr') eraseUnusedPointer(user);
  if (object.kind === 'variable') object.module.remove(object);
  else object.erase();
}

function addressOf({ use, index, inside }: Access, { leaf, count }: Field, part: MemoryObject): Value {
  const builder = Builder.before(use.user);
  const position = count === 1 ? undefined : offsetValue(builder, index);
  const start = position ? addressIn(builder, contentsOf(part), part, [i32Constant(0), position], INBOUNDS) : part;
  if (isZeroOffset(inside)) return start;
  const laneBytes = builder.module.layout.allocSize(scalarOf(leaf));
  const [unit, bytes] = isMultiple(inside, laneBytes) ? [scalarOf(leaf), laneBytes] : [I8, 1];
  return addressIn(builder, unit, start, [offsetValue(builder, divide(builder, inside, bytes)[0])], INBOUNDS);
}

function createPart(object: MemoryObject, field: Field): MemoryObject {
  const type = field.count === 1 ? field.leaf : arrayType(field.leaf, field.count);
  const name = object.name && [object.name, ...field.path].join('.');
  if (object.kind === 'instruction') return Builder.before(object).alloca(type, name);
  const { module, linkage, isConstant, initializer } = object;
  const part = module.createVariable(name, type, addressSpaceOf(object.type));
  const origin = module.identities.derive(object);
  return Object.assign(part, {
    linkage,
    isConstant,
    origin,
    initializer: initializer && initializerOf(object, initializer, field, type),
  });
}

function initializerOf(object: MemoryObject, whole: Constant, { path, count }: Field, type: Type): Constant {
  if (isUndefOrPoison(whole)) return undefConstant(type);
  if (whole.kind === 'zero') return zeroConstant(type);
  const elementsOf = (constant: Constant): Constant[] =>
    constant.type.kind === 'array' ? membersOf(constant, object).flatMap(elementsOf) : [constant];
  const leaves = path.reduce(
    (structs, at) => structs.flatMap((struct) => elementsOf(constantMember(struct, at) ?? refuseInitializer(object))),
    elementsOf(whole),
  );
  return count === 1 ? leaves[0] : aggregateConstant(type, leaves);
}
