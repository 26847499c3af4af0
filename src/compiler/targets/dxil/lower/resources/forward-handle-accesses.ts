/**
 * Gives every use of a handle the call that made it: not a copy loaded from memory, nor a choice among several.
 *
 * Upstream counterpart: `DXILForwardHandleAccesses`, which looks only through memory.
 */
import { dominatorTree } from '../../../../analysis/dominators.ts';
import { memoryAccess } from '../../../../ir/addressing.ts';
import { Builder } from '../../../../ir/builder.ts';
import { callArguments, intrinsicName } from '../../../../ir/calls.ts';
import { cloneInstruction } from '../../../../ir/clone.ts';
import { boolConstant, i32Constant, isConstant } from '../../../../ir/constants.ts';
import type { Func } from '../../../../ir/function.ts';
import { isOp, type Instruction } from '../../../../ir/instruction.ts';
import type { Module } from '../../../../ir/module.ts';
import { I1, I32 } from '../../../../ir/types.ts';
import type { Use, Value } from '../../../../ir/value.ts';
import type { PassContext } from '../../../../pass/pass.ts';
import { counted } from '../../../../pass/wording.ts';
import { branchOver, Choices, eraseUnusedChoices, isChoice } from '../choices.ts';
import { refuse, type Call } from '../intrinsic-calls.ts';
import { loweringPass } from '../lowering-pass.ts';
import { placeOf } from '../memory/offsets.ts';
import {
  HANDLE_FROM_BINDING,
  HANDLE_FROM_IMPLICIT_BINDING,
  NON_UNIFORM_INDEX,
  readBinding,
  resourceType,
} from './bindings.ts';

export const dxilForwardHandleAccesses = loweringPass({
  name: 'dxil-forward-handle-accesses',
  summary: 'Connect each use of a resource to its binding',
  explanation:
    "Clang makes each resource's handle once, keeps it in a variable, and loads it where it is needed. A DXIL handle " +
    'cannot be stored or chosen, because the driver must see which binding each access uses. This pass replaces ' +
    'every such load with the call that made the handle, and turns a choice of handles into a branch.',
  run(module, context) {
    forwardLoads(module, context);
    for (const fn of module.definitions()) resolveChoices(fn, context);
  },
});

const INDEX_ARGUMENT = 3;

function isBinding(value: Value): value is Call {
  return [HANDLE_FROM_BINDING, HANDLE_FROM_IMPLICIT_BINDING].includes(intrinsicName(value) ?? '');
}

function forwardLoads(module: Module, context: PassContext): void {
  const accesses = module
    .definitions()
    .flatMap((fn) => fn.instructions())
    .filter((inst) => ['pointer', 'target'].includes(memoryAccess(inst)?.type.kind ?? ''));
  const stores = accesses.filter(({ opcode }) => opcode === 'store');
  const loads = accesses.filter(({ opcode, type }) => opcode === 'load' && resourceType(type));
  const memory = new WrittenOnce(module, stores);
  const bindings = loads.map((load) => memory.sourceOf(load));
  loads.forEach((load, at) => {
    const binding = bindings[at];
    if (!isBinding(binding) || binding.type !== load.type) {
      refuse(load, 'this handle is not loaded from a place that only ever holds one binding');
    }
    context.remark('Replaced a load of a handle with its binding', load);
    load.replaceWith(availableAt(binding, load));
  });
  for (const store of stores) {
    const { base } = placeOf(store.operand(1), module.layout);
    const isLocal = isOp(base, 'alloca') || (base.kind === 'variable' && base.hasLocalLinkage);
    if (isLocal && resourceType(store.operand(0).type)) store.erase();
  }
}

/** Follows loads of pointers and handles back through the places that are written only once. */
class WrittenOnce {
  private readonly module: Module;
  /** By object and offset. Undefined stands for several values. */
  private readonly contents = new Map<Value, Map<number, Value | undefined>>();

  constructor(module: Module, stores: readonly Instruction[]) {
    this.module = module;
    // Unoptimised code keeps pointers in memory too, so a store's place is known only once earlier stores are.
    for (const store of stores) {
      const { base, offset } = this.placeOf(store.operand(1));
      const known = this.contents.get(base) ?? new Map<number, Value | undefined>();
      const isSole = !known.has(offset) || known.get(offset) === store.operand(0);
      this.contents.set(base, known.set(offset, isSole ? store.operand(0) : undefined));
    }
  }

  sourceOf(value: Value): Value {
    let source = value;
    for (const seen = new Set<Value>(); isOp(source, 'load') && !seen.has(source);) {
      seen.add(source);
      const { base, offset } = this.placeOf(source.operand(0));
      const known = this.contents.get(base);
      source = (!known?.has(NaN) && known?.get(offset)) || source;
    }
    return source;
  }

  /** A variable offset is NaN. */
  private placeOf(pointer: Value): { base: Value; offset: number } {
    let [base, offset] = [pointer, 0];
    for (const seen = new Set<Value>(); !seen.has(base);) {
      seen.add(base);
      const place = placeOf(base, this.module.layout);
      offset += place.offset.terms.length > 0 ? NaN : place.offset.constant;
      base = place.base;
      const home = isOp(base, 'load') ? this.contents.get(base.operand(0)) : undefined;
      if (home?.size === 1) base = home.get(0) ?? base;
    }
    return { base, offset };
  }
}

/** A binding with constant arguments can be made again anywhere. */
function availableAt(binding: Call, place: Instruction): Value {
  const isEarlier =
    binding.function === place.function &&
    (binding.block === place.block
      ? binding.comesBefore(place)
      : dominatorTree(place.function).dominates(binding.block, place.block));
  if (isEarlier) return binding;
  if (!callArguments(binding).every(isConstant)) refuse(place, 'this handle is not made on every path that leads here');
  return Builder.before(place).insert(cloneInstruction(binding));
}

function resolveChoices(fn: Func, context: PassContext): void {
  const uses = fn
    .instructions()
    .filter((inst) => intrinsicName(inst)?.startsWith('llvm.dx.resource.'))
    .flatMap(({ operandUses }) => operandUses.filter(({ value }) => isChoice(value) && resourceType(value.type)));
  for (const use of uses) {
    const copies = resolveChoice(use);
    context.remark(`Traced a chosen handle to ${counted(copies.length, 'binding')}`, ...copies);
  }
  if (uses.length > 0) eraseUnusedChoices(fn.instructions());
}

function resolveChoice(use: Use): Instruction[] {
  const { user, value } = use;
  const choices = isChoice(value) ? new Choices(value) : undefined;
  const bindingOf = (source: Value): Call =>
    isBinding(source) ? source : refuse(user, 'this handle does not come from a binding');
  if (!choices || choices.sources.length === 0) refuse(user, 'this handle does not come from a binding');
  const rangeOf = (source: Value): string => {
    const { space, lowerBound, count } = readBinding(bindingOf(source));
    return [intrinsicName(source), space, lowerBound, count].join();
  };
  const ranges = new Map(choices.sources.map((source) => [rangeOf(source), bindingOf(source)]));
  const selector = choices.choose(I32, (source) => i32Constant([...ranges.keys()].indexOf(rangeOf(source))));
  const index = choices.choose(I32, (source) => readBinding(bindingOf(source)).index);
  const handles = [...ranges.values()].map((binding) => (builder: Builder) => rebound(builder, binding, index));
  return branchOver(use, selector, handles);
}

/** The lanes of a wave may have chosen differently, so a chosen index is marked as not uniform. */
function rebound(builder: Builder, binding: Call, index: Value): Value {
  const { count, nonUniform } = readBinding(binding);
  const varies = count > 1 && !isConstant(index);
  const marked = varies && !nonUniform ? builder.intrinsic(NON_UNIFORM_INDEX, [], I32, [index]) : index;
  const handle = builder.insert(cloneInstruction(binding));
  handle.setOperand(1 + INDEX_ARGUMENT, count > 1 ? marked : i32Constant(0));
  for (const use of handle.operandUses) if (use.value.type === I1) use.set(boolConstant(varies));
  return handle;
}
