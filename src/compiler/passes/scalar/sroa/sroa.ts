/**
 * Scalar replacement of aggregates.
 *
 * The accesses to a stack slot are cut into groups that share no bytes. Each group gets a slot of its own, which is
 * only ever loaded and stored whole, and `mem2reg`'s algorithm then turns those into values. Promoting one slot may
 * free another whose address it held, so the steps repeat. Upstream counterpart: `SROAPass`. We never change the CFG.
 */
import { memoryAccess } from '../../../ir/addressing.ts';
import { Builder } from '../../../ir/builder.ts';
import { zeroConstant } from '../../../ir/constants.ts';
import type { DataLayout } from '../../../ir/data-layout.ts';
import { isSimpleAccess } from '../../../ir/effects.ts';
import type { Func } from '../../../ir/function.ts';
import type { Instruction } from '../../../ir/instruction.ts';
import { homeAt, markAssigned, setHome } from '../../../ir/source-variables.ts';
import { hasFixedSize, intType, isAggregate, type Type } from '../../../ir/types.ts';
import type { FunctionPass, PassContext } from '../../../pass/pass.ts';
import { describe } from '../../../pass/wording.ts';
import { isPromotable, promoteAllocas } from '../promote.ts';
import { extractBytes, insertBytes, isPlainBytes, lanesAt, reinterpret } from '../reinterpret.ts';
import { type Access, findUses, type Slot, type SlotUses } from './accesses.ts';
import { loadBeforeChoosing } from './choices.ts';
import { expandAccess } from './expand.ts';
import { Fragments } from './fragments.ts';

export const sroa: FunctionPass = {
  name: 'sroa',
  unit: 'function',
  optional: true,
  parameters: ['modify-cfg', 'preserve-cfg'],
  summary: 'Split local structs and arrays into values',
  explanation:
    'Front ends keep every local variable in memory, which on a GPU is slow scratch memory. This pass splits each ' +
    'struct or array into the pieces that are accessed separately, and turns each piece into SSA values. An array ' +
    'that is indexed by a variable has to stay; unrolling the loop that indexes it often frees it.',
  run: replaceAggregates,
};

/** Accesses that overlap one another, and the bytes that they span. */
interface Group {
  readonly start: number;
  end: number;
  readonly accesses: Access[];
}

const MAX_INTEGER_BYTES = 32;

function replaceAggregates(fn: Func, context: PassContext): void {
  for (let version = -1; version !== fn.version;) {
    version = fn.version;
    for (const slot of slotsOf(fn)) loadBeforeChoosing(slot, context);
    const slots = slotsOf(fn);
    const fragments = new Fragments(fn, slots);
    for (const slot of slots) if (slot.parent && !isReadyToPromote(slot)) split(slot, fragments, context);
    fragments.finish();
    const ready = slotsOf(fn).filter(isReadyToPromote);
    for (const slot of ready) context.remark(`Turned ${describe(slot)} into values`, slot);
    promoteAllocas(fn, ready);
  }
  for (const slot of slotsOf(fn)) {
    const uses = findUses(slot);
    const { reason, inst } =
      'reason' in uses ? uses : { reason: 'some accesses are volatile, atomic or too large', inst: slot };
    context.missed(`Left ${describe(slot)} in memory because ${reason}`, slot, inst);
  }
}

function slotsOf(fn: Func): Slot[] {
  const isSingle = (slot: Slot): boolean =>
    slot.operands().every((count) => count.kind === 'int' && count.value === 1n);
  return [...fn.entry.instructions]
    .filter((inst) => inst.is('alloca'))
    .filter((slot) => isSingle(slot) && slot.flags === 0 && hasFixedSize(slot.data.allocatedType));
}

function isReadyToPromote(slot: Slot): boolean {
  return !isAggregate(slot.data.allocatedType) && isPromotable(slot);
}

function split(slot: Slot, fragments: Fragments, context: PassContext): void {
  const original = findUses(slot);
  if ('reason' in original) return;
  for (const access of original.accesses) if (access.inst.parent) expandAccess(access, slot);
  const uses = slot.parent && findUses(slot);
  if (!uses || 'reason' in uses) return;

  let pieces = 0;
  for (const group of groupOverlapping(uses.accesses)) {
    const type = registerTypeFor(group, slot.function.module.layout);
    if (type) fragments.add(slot, moveToOwnSlot(group, type, slot, pieces++), group.start);
  }
  if (pieces > 1) context.remark(`Split ${describe(slot)} into ${pieces} pieces that are accessed separately`, slot);
  eraseIfUnaccessed(slot, uses);
}

function groupOverlapping(accesses: readonly Access[]): Group[] {
  const groups: Group[] = [];
  for (const access of accesses.toSorted((a, b) => a.start - b.start)) {
    const last = groups.at(-1);
    if (last && access.start < last.end) {
      last.end = Math.max(last.end, access.end);
      last.accesses.push(access);
    } else {
      groups.push({ start: access.start, end: access.end, accesses: [access] });
    }
  }
  return groups;
}

/** A type that can hold the group's bytes, and from which each access's value is cheap to get. */
function registerTypeFor({ start, end, accesses }: Group, layout: DataLayout): Type | undefined {
  const types = accesses.flatMap(({ inst }) => memoryAccess(inst)?.type ?? []);
  if (!accesses.every(({ inst }) => isSimpleAccess(inst)) || types.some(isAggregate)) return undefined;
  const whole = types.filter((type) => layout.storeSize(type) === end - start);
  if (whole.length === types.length && whole.every((type) => type === whole[0])) return whole[0];
  if (layout.isBigEndian || !types.every((type) => isPlainBytes(type, layout))) return undefined;

  const fitsLanes = (type: Type): boolean =>
    accesses.every((access) => lanesAt(type, access.start - start, access.end - access.start, layout));
  const natural = whole.find(fitsLanes) ?? (whole.length === types.length ? whole[0] : undefined);
  return natural ?? (end - start <= MAX_INTEGER_BYTES ? intType(8 * (end - start)) : undefined);
}

function moveToOwnSlot(group: Group, type: Type, slot: Slot, index: number): Slot {
  const entry = Builder.before(slot);
  const piece = entry.alloca(type, slot.name && `${slot.name}.sroa.${index}`);
  const home = homeAt(slot, group.start);
  if (home) setHome(piece, home);
  const isPartial = ({ start, end }: Access): boolean => end - start < group.end - group.start;
  // Writing part of an integer computes with the rest, which had better not be undef.
  if (type.kind === 'int' && group.accesses.some(isPartial)) entry.store(zeroConstant(type), piece);

  for (const access of group.accesses) {
    const { inst } = access;
    const builder = Builder.before(inst);
    const offset = access.start - group.start;
    if (inst.opcode === 'load') {
      inst.replaceWith(extractBytes(builder, builder.load(type, piece), offset, inst.type));
      continue;
    }
    const value = inst.operand(0);
    markAssigned(value, homeAt(slot, access.start), builder.module.layout);
    builder.store(
      isPartial(access)
        ? insertBytes(builder, builder.load(type, piece), offset, value)
        : reinterpret(builder, value, type),
      piece,
    );
    inst.erase();
  }
  return piece;
}

function eraseIfUnaccessed(slot: Slot, { accesses, scaffolding }: SlotUses): void {
  const isAccessed = accesses.some(({ inst }) => inst.parent);
  const isUnneeded = (inst: Instruction): boolean => !isAccessed || (inst.opcode !== 'call' && !inst.hasUses);
  for (const inst of [slot, ...scaffolding].reverse()) if (isUnneeded(inst)) inst.erase();
}
