// Takes handles out of memory. Each place that holds one gets a stack slot of its own, which is promoted to a value.

import { isLifetimeMarker } from '../../../../analysis/alias.ts';
import { memoryAccess } from '../../../../ir/addressing.ts';
import { Builder } from '../../../../ir/builder.ts';
import { callArguments } from '../../../../ir/calls.ts';
import { cloneInstruction } from '../../../../ir/clone.ts';
import { i32Constant, isConstant, isUndefOrPoison } from '../../../../ir/constants.ts';
import { eraseIfDead } from '../../../../ir/effects.ts';
import type { Func } from '../../../../ir/function.ts';
import { isOp, type Instruction } from '../../../../ir/instruction.ts';
import type { Module } from '../../../../ir/module.ts';
import { I8, type Type } from '../../../../ir/types.ts';
import type { Use, Value } from '../../../../ir/value.ts';
import type { PassContext } from '../../../../pass/pass.ts';
import { counted } from '../../../../pass/wording.ts';
import { isPromotable, promoteAllocas } from '../../../../passes/scalar/promote.ts';
import { refuse } from '../intrinsic-calls.ts';
import {
  contentsOf,
  describeObject,
  eraseUnusedPointer,
  isFinalUse,
  objectsOf,
  replacePointer,
  type MemoryObject,
} from '../memory/objects.ts';
import { divide, greatestCommonDivisor, offsetValue, placeOf } from '../memory/offsets.ts';
import { isBinding, resourceType } from './bindings.ts';
import { leavesOf } from '../../../../passes/scalar/sroa/expand.ts';
import { defined } from '../../../../support/assert.ts';

/** One handle's worth of an object. */
interface Place {
  readonly object: MemoryObject;
  readonly type: Type;
  readonly accesses: Use[];
}

/** A load that stands for what a function finds in a variable that only another function writes. */
interface Inherited {
  readonly standIn: Instruction;
  readonly place: Place;
}

const MAX_CHOICES = 1024;

export function promoteHandles(module: Module, context: PassContext): void {
  for (const fn of module.definitions()) promotePointers(fn);
  const handleAccesses = module.definitions().flatMap((fn) => fn.instructions().filter(accessesHandle));
  if (handleAccesses.length === 0) return;
  for (const access of handleAccesses) spreadOverElements(access);
  const places = [...objectsOf(module)].flatMap(([object, uses]) => placesIn(object, uses));
  const slots = new Map(module.definitions().map((fn): [Func, Instruction<'alloca'>[]] => [fn, []]));
  const inherited: Inherited[] = [];
  /** A second store of each value, which follows it through promotion. */
  const witnesses = new Map<Place, Instruction[]>();
  for (const place of places) {
    const users = place.accesses.map(({ user }) => user);
    const loads = users.filter(({ opcode }) => opcode === 'load');
    const stores = users.filter(({ opcode }) => opcode === 'store');
    const writers = new Set(stores.map((store) => store.function));
    if (writers.size > 1) refuse(stores[0], `several functions store handles in ${describeObject(place.object)}`);
    if (loads.length > 0) {
      context.remark(
        `Forwarded the handle in ${describeObject(place.object)} to ${counted(loads.length, 'load')}`,
        ...loads,
      );
    }
    witnesses.set(
      place,
      stores.map((store) => Builder.before(store).store(store.operand(0), place.object)),
    );
    for (const [fn, owned] of slots) {
      const accesses = place.accesses.filter(({ user }) => user.function === fn);
      if (accesses.length === 0) continue;
      const builder = Builder.atStart(fn.entry, accesses[0].user);
      const slot = builder.alloca(place.type);
      owned.push(slot);
      if (!writers.has(fn) && place.object.kind === 'variable') {
        const standIn = builder.load(place.type, place.object);
        inherited.push({ standIn, place });
        builder.store(standIn, slot);
      }
      for (const use of accesses) replacePointer(use, slot);
    }
  }
  for (const [fn, owned] of slots) promoteAllocas(fn, owned);
  for (const each of inherited) inherit(each, witnesses.get(each.place) ?? []);
  for (const witness of [...witnesses.values()].flat()) witness.erase();
  for (const { object } of places) if (object.kind === 'instruction' && object.parent) eraseIfDead(object);
}

/** Unoptimised code keeps even `this` in memory, which hides the place that a handle is loaded from. */
function promotePointers(fn: Func): void {
  const holdsPointer = (inst: Instruction): inst is Instruction<'alloca'> =>
    isOp(inst, 'alloca') && inst.data.allocatedType.kind === 'pointer' && isPromotable(inst);
  for (;;) {
    const slots = [...fn.entry.instructions].filter(holdsPointer);
    if (slots.length === 0) return;
    promoteAllocas(fn, slots);
  }
}

function accessesHandle(inst: Instruction): boolean {
  const access = memoryAccess(inst);
  return access !== undefined && resourceType(access.type) !== undefined;
}

/** With a variable index, a load chooses among all the handles that it might mean, and a store updates each. */
function spreadOverElements(inst: Instruction): void {
  const { pointer, type } = defined(memoryAccess(inst), 'an access');
  const builder = Builder.before(inst);
  const { layout } = builder.module;
  const { base, offset } = placeOf(pointer, layout);
  if (offset.terms.length === 0 || !(base.kind === 'variable' || isOp(base, 'alloca'))) return;
  const leaves = leavesOf(contentsOf(base), layout, MAX_CHOICES);
  if (!leaves) refuse(inst, `${describeObject(base)} holds too many handles to be indexed with a variable`);
  const step = offset.terms.map(([, scale]) => scale).reduce(greatestCommonDivisor);
  const units = offsetValue(builder, divide(builder, { ...offset, constant: 0 }, step)[0]);
  let loaded: Value | undefined;
  for (const leaf of leaves) {
    const distance = leaf.offset - offset.constant;
    if (leaf.type !== type || distance < 0 || distance % step !== 0) continue;
    const address = builder.gep(I8, base, [i32Constant(leaf.offset)]);
    const [isMeant, held] = [builder.icmp('eq', units, i32Constant(distance / step)), builder.load(type, address)];
    if (inst.opcode === 'store') builder.store(builder.select(isMeant, inst.operand(0), held), address);
    else loaded = loaded ? builder.select(isMeant, held, loaded) : held;
  }
  if (loaded) inst.replaceAllUsesWith(loaded);
  inst.erase();
  eraseUnusedPointer(pointer);
}

function placesIn(object: MemoryObject, uses: readonly Use[]): Place[] {
  const finalUses = uses.filter((use) => isFinalUse(use) && !isLifetimeMarker(use.user));
  const places = new Map<number, Place>();
  for (const use of finalUses) {
    const { user, value } = use;
    const access = memoryAccess(user);
    if (!access || !resourceType(access.type)) continue;
    const { offset } = placeOf(value, user.function.module.layout);
    const place = places.get(offset.constant) ?? { object, type: access.type, accesses: [] };
    if (place.type !== access.type) refuse(user, `${describeObject(object)} holds handles of two types in one place`);
    place.accesses.push(use);
    places.set(offset.constant, place);
  }
  const escape = finalUses.find(({ user, value }) => memoryAccess(user)?.pointer !== value);
  if (escape && places.size > 0) {
    refuse(
      escape.user,
      `${describeObject(object)} holds a handle, so its address cannot go to this ${escape.user.opcode}`,
    );
  }
  return [...places.values()];
}

/** A binding with constant arguments can be made again anywhere. */
function inherit({ standIn, place }: Inherited, stores: readonly Instruction[]): void {
  const values = new Set<Value>(stores.map((store) => store.operand(0)).filter((value) => !isUndefOrPoison(value)));
  const [binding] = values;
  if (values.size !== 1 || !isBinding(binding) || !callArguments(binding).every(isConstant)) {
    refuse(standIn, `${describeObject(place.object)} is not given exactly one constant binding`);
  }
  standIn.replaceWith(Builder.before(standIn).insert(cloneInstruction(binding)));
}
