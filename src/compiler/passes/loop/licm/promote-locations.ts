/**
 * Keeps a location that a loop stores to in a register: loaded before the loop, and stored at its exits. The accesses
 * are first sent to a new stack slot, which the caller then promotes as `mem2reg` would.
 */
import { memoryAccess } from '../../../ir/addressing.ts';
import { Builder } from '../../../ir/builder.ts';
import { isSimpleAccess } from '../../../ir/effects.ts';
import type { Instruction } from '../../../ir/instruction.ts';
import type { MetadataNode } from '../../../ir/metadata.ts';
import type { Type } from '../../../ir/types.ts';
import type { Value } from '../../../ir/value.ts';
import type { PassContext } from '../../../pass/pass.ts';
import { describe } from '../../../pass/wording.ts';
import { type ClosedLoop, instructionsIn } from '../visit-loops.ts';
import { isAlwaysAccessible, type LoopEffects, MAX_ACCESSES, touchesMemory } from './loop-effects.ts';

type Slot = Instruction<'alloca'>;

/** The loads and stores of one pointer that a loop does not change. */
interface Candidate {
  readonly pointer: Value;
  readonly type: Type;
  readonly accesses: Instruction<'load' | 'store'>[];
}

/** Adds the slots that it makes to `slots`. */
export function promoteLocations(
  closed: ClosedLoop,
  effects: LoopEffects,
  slots: Set<Slot>,
  context: PassContext,
): void {
  const isOfSlot = (inst: Instruction): boolean => slots.has(memoryAccess(inst)?.pointer as Slot);
  const all = instructionsIn(closed.blocks).filter((inst) => touchesMemory(inst) && !isOfSlot(inst));
  if (all.length > MAX_ACCESSES || closed.loop.exitBlocks().length === 0) return;

  const candidates = findCandidates(all, closed).filter((candidate) => canPromote(candidate, all, effects));
  for (const candidate of candidates) {
    const message = `Kept what ${describe(candidate.pointer)} points to in a register throughout ${closed.title}`;
    context.remark(message, ...candidate.accesses);
    slots.add(sendToSlot(candidate, closed));
  }
}

function findCandidates(all: readonly Instruction[], { loop }: ClosedLoop): Candidate[] {
  const byPointer = new Map<Value, Candidate>();
  for (const inst of all) {
    const access = memoryAccess(inst);
    if (!access || !isSimpleAccess(inst) || !loop.isInvariant(access.pointer)) continue;
    const candidate = byPointer.get(access.pointer) ?? { ...access, accesses: [] };
    byPointer.set(access.pointer, candidate);
    // An access of another type is left out, and then counts as a conflict.
    if (access.type === candidate.type) candidate.accesses.push(inst);
  }
  return [...byPointer.values()];
}

function canPromote(candidate: Candidate, all: readonly Instruction[], effects: LoopEffects): boolean {
  const { aliases } = effects;
  const stores = candidate.accesses.filter(({ opcode }) => opcode === 'store');
  const found = stores.length > 0 ? aliases.locationOf(stores[0]) : undefined;
  if (found?.size === undefined) return false;
  const location = { ...found, typeTag: commonTypeTag(candidate) };

  // A store where the loop made none could undo another lane's, unless no other lane can see the location.
  const alwaysStores = !effects.mayStop && stores.some((store) => effects.isSureToRun(store));
  if (!alwaysStores && !(aliases.isPrivate(location) && stores.some(isAlwaysAccessible))) return false;
  const own = new Set<Instruction>(candidate.accesses);
  return all.every((inst) => own.has(inst) || !(aliases.mayRead(inst, location) || aliases.mayWrite(inst, location)));
}

function commonTypeTag({ accesses }: Candidate): MetadataNode | undefined {
  const tag = accesses[0].attachment('tbaa');
  return accesses.every((access) => access.attachment('tbaa') === tag) ? tag : undefined;
}

function sendToSlot(candidate: Candidate, { loop, preheader }: ClosedLoop): Slot {
  const { pointer, type, accesses } = candidate;
  const { entry, module } = preheader.function;
  const [first] = accesses;
  const name = 'name' in pointer ? pointer.name : '';
  const align = Math.min(...accesses.map(({ data }) => data.align ?? module.layout.abiAlign(type)));
  const slot = Builder.atStart(entry, first).alloca(type, name && `${name}.value`);

  const before = Builder.before(preheader.terminator, first);
  const initial = before.load(type, pointer, `${name}.promoted`, align);
  initial.setAttachment('tbaa', commonTypeTag(candidate));
  before.store(initial, slot);
  for (const exit of loop.exitBlocks()) {
    const after = Builder.afterPhis(exit, first);
    after.store(after.load(type, slot), pointer, align).setAttachment('tbaa', commonTypeTag(candidate));
  }
  for (const access of accesses) {
    const here = Builder.before(access);
    access.replaceWith(access.opcode === 'load' ? here.load(type, slot) : here.store(access.operand(0), slot));
  }
  return slot;
}
