/**
 * Keeps small private arrays in registers. An array whose address does not escape becomes a vector, even if it is
 * indexed by variables. Upstream counterpart: `amdgpu-promote-alloca`, which can also move arrays to LDS.
 */
import { isLifetimeMarker } from '../../../analysis/alias.ts';
import { asGep, gepOffset, memoryAccess } from '../../../ir/addressing.ts';
import { Builder } from '../../../ir/builder.ts';
import { poisonConstant } from '../../../ir/constants.ts';
import type { DataLayout } from '../../../ir/data-layout.ts';
import { isSimpleAccess } from '../../../ir/effects.ts';
import { Site, type Term } from '../../../ir/formula.ts';
import type { Instruction } from '../../../ir/instruction.ts';
import { copyVariables } from '../../../ir/source-variables.ts';
import { I32, scalarOf, vectorType, type Type, type VectorType } from '../../../ir/types.ts';
import type { Value } from '../../../ir/value.ts';
import type { FunctionPass } from '../../../pass/pass.ts';
import { counted, nameOf } from '../../../pass/wording.ts';
import { promoteAllocas } from '../../../passes/scalar/promote.ts';

export const promoteArrays: FunctionPass = {
  name: 'amdgpu-promote-alloca',
  unit: 'function',
  optional: true,
  summary: 'Keep small private arrays in registers',
  explanation:
    'Private memory is slow: it lives in device memory. A short array can be held in registers instead. A variable ' +
    'index then costs a compare and a select for each element, unless it is uniform on RDNA, so longer arrays stay where they are.',
  run(fn, context): void {
    const slots: Instruction<'alloca'>[] = [];
    let budget = MAX_WORDS_IN_ALL;
    for (const inst of Array.from(fn.entry.instructions)) {
      if (!inst.is('alloca') || inst.data.allocatedType.kind !== 'array') continue;
      const plan = planPromotion(inst, fn.module.layout, budget);
      if (typeof plan === 'string') {
        context.missed(`Left ${nameOf(inst)} in private memory, since ${plan}`, inst);
        continue;
      }
      context.remark(`Turned ${nameOf(inst)} into a vector of ${counted(plan.type.length, 'element')}`, inst);
      budget -= wordsIn(plan.type, fn.module.layout);
      slots.push(rewriteAsVector(inst, plan));
    }
    if (slots.length > 0) promoteAllocas(fn, slots);
  },
};

const MAX_ELEMENTS = 16;
const MAX_WORDS_IN_ALL = 64;

/** A place in the array, counted in elements. */
interface Position {
  readonly constant: number;
  readonly terms: readonly { readonly index: Value; readonly scale: number }[];
}

interface Plan {
  readonly type: VectorType;
  readonly accesses: ReadonlyMap<Instruction, Position>;
  /** The pointers and markers that go with the array, each after what it is made from. */
  readonly leftovers: readonly Instruction[];
}

function wordsIn({ element, length }: VectorType, layout: DataLayout): number {
  return length * Math.ceil(layout.allocSize(element) / 4);
}

function isNumber(type: Type, layout: DataLayout): boolean {
  return (type.kind === 'int' || type.kind === 'float') && type.bits === 8 * layout.allocSize(type);
}

/** The plan, or why there is none. */
function planPromotion(slot: Instruction<'alloca'>, layout: DataLayout, budget: number): Plan | string {
  let element = slot.data.allocatedType;
  while (element.kind === 'array' || element.kind === 'vector') element = element.element;
  const count = slot.operand(0);
  if (!isNumber(element, layout) || count.kind !== 'int' || count.value !== 1n)
    return 'it is no plain array of numbers';
  const size = layout.allocSize(element);
  const type = vectorType(element, layout.allocSize(slot.data.allocatedType) / size);
  if (type.length === 0 || type.length > MAX_ELEMENTS || wordsIn(type, layout) > budget)
    return 'it would take too many registers';

  const accesses = new Map<Instruction, Position>();
  const leftovers: Instruction[] = [];
  const pointers = new Map<Instruction, Position>([[slot, { constant: 0, terms: [] }]]);
  for (const [pointer, position] of pointers) {
    leftovers.push(pointer);
    for (const user of pointer.users()) {
      const access = isSimpleAccess(user) ? memoryAccess(user) : undefined;
      const moved = user.is('bitcast') ? position : advance(user, position, size, layout);
      if (moved) pointers.set(user, moved);
      else if (isLifetimeMarker(user)) leftovers.push(user);
      else if (access?.pointer !== pointer) return 'its address is used for more than loads and stores';
      else if (isNumber(scalarOf(access.type), layout) && layout.storeSize(access.type) % size === 0)
        accesses.set(user, position);
      else return 'an access does not cover whole elements';
    }
  }
  return { type, accesses, leftovers };
}

function advance(user: Instruction, from: Position, size: number, layout: DataLayout): Position | undefined {
  const gep = user.type.kind === 'pointer' ? asGep(user) : undefined;
  const offset = gep && gepOffset(gep, layout);
  if (
    !offset ||
    [Number(offset.constant), ...offset.terms.map(({ scale }) => scale)].some((bytes) => bytes % size !== 0)
  )
    return undefined;
  const terms = offset.terms.map(({ index, scale }) => ({ index, scale: scale / size }));
  return { constant: from.constant + Number(offset.constant) / size, terms: [...from.terms, ...terms] };
}

/** Every access reads, or rewrites, the whole of a new variable, which can then be promoted like any other. */
function rewriteAsVector(array: Instruction<'alloca'>, { type, accesses, leftovers }: Plan): Instruction<'alloca'> {
  const slot = Builder.before(array).alloca(type);
  slot.takeName(array);
  copyVariables(slot, array);
  const { layout } = array.function.module;
  // A load may be another access's index, so loads are replaced only when every index has been read.
  const loaded = new Map<Instruction, Value>();
  for (const [access, position] of accesses) {
    const site = new Site(access);
    const { builder } = site;
    const accessed = access.is('load') ? access.type : access.operand(0).type;
    const part = vectorType(type.element, layout.storeSize(accessed) / layout.storeSize(type.element));
    const first = indexAt(site, position);
    const indices = Array.from({ length: part.length }, (_, at) => (at === 0 ? first : first.add(at)).value);
    const whole = builder.load(type, slot);
    if (access.is('load')) {
      const elements = indices.map((index) => builder.extractElement(whole, index));
      const gathered =
        part.length === 1
          ? elements[0]
          : elements.reduce<Value>((vector, each, at) => builder.insertElement(vector, each, at), poisonConstant(part));
      loaded.set(access, builder.bitcast(gathered, accessed));
    } else {
      const stored = builder.bitcast(access.operand(0), part.length === 1 ? type.element : part);
      const elementAt = (at: number): Value => (part.length === 1 ? stored : site.term(stored).element(at).value);
      builder.store(
        indices.reduce((vector, index, at) => builder.insertElement(vector, elementAt(at), index), whole),
        slot,
      );
      access.erase();
    }
  }
  for (const [load, value] of loaded) load.replaceWith(value);
  for (const leftover of leftovers.toReversed()) leftover.erase();
  return slot;
}

function indexAt(site: Site, { constant, terms }: Position): Term {
  const parts = terms.map(({ index, scale }) => {
    const word = site.term(index).resize(32, true);
    return scale === 1 ? word : word.mul(scale);
  });
  if (constant !== 0 || parts.length === 0) parts.push(site.constant(I32, constant));
  return parts.reduce((sum, part) => sum.add(part));
}
