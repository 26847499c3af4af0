/**
 * Gives every use of a handle the call that made it: not a copy loaded from memory, nor a choice among several.
 *
 * Upstream counterpart: `DXILForwardHandleAccesses`, which looks only through memory.
 */
import type { Builder } from '../../../../ir/builder.ts';
import { intrinsicName } from '../../../../ir/calls.ts';
import { cloneInstruction } from '../../../../ir/clone.ts';
import { boolConstant, i32Constant, isConstant } from '../../../../ir/constants.ts';
import type { Func } from '../../../../ir/function.ts';
import type { Instruction } from '../../../../ir/instruction.ts';
import { I32 } from '../../../../ir/types.ts';
import type { Use, Value } from '../../../../ir/value.ts';
import type { PassContext } from '../../../../pass/pass.ts';
import { counted } from '../../../../pass/wording.ts';
import { branchOver, Choices, eraseUnusedChoices, isChoice } from '../choices.ts';
import { refuse, type Call } from '../intrinsic-calls.ts';
import { loweringPass } from '../lowering-pass.ts';
import { HANDLE_FROM_HEAP, isBinding, NON_UNIFORM_INDEX, readBinding, resourceType } from './bindings.ts';
import { promoteHandles } from './handle-slots.ts';
import { hasDeclaredLists } from '../../../../ir/shader/metadata.ts';
import { InputError } from '../../../../support/diagnostics.ts';
import { dominatorTree } from '../../../../analysis/dominators.ts';

export const dxilForwardHandleAccesses = loweringPass({
  name: 'dxil-forward-handle-accesses',
  summary: 'Connect each use of a resource to its binding',
  explanation:
    "Clang makes each resource's handle once, keeps it in a variable, and loads it where it is needed. A DXIL handle " +
    'cannot be stored or chosen, because the driver must see which binding each access uses. This pass replaces ' +
    'every such load with the call that made the handle, and turns a choice of handles into a branch.',
  run(module, context) {
    promoteHandles(module, context);
    for (const fn of module.definitions()) resolveChoices(fn, context);
  },
});

const UNBOUND = 'this handle does not come from a binding';

function chosenHandles(inst: Instruction): Use[] {
  if (!intrinsicName(inst)?.startsWith('llvm.dx.')) return [];
  return inst.operandUses.filter(({ value }) => isChoice(value) && resourceType(value.type));
}

function resolveChoices(fn: Func, context: PassContext): void {
  const uses = fn.instructions().flatMap(chosenHandles);
  for (const use of uses) {
    if (!use.user.parent) continue;
    const copies = resolveChoice(use);
    // A sample has a second handle.
    if (copies.length > 1) uses.push(...copies.flatMap(chosenHandles));
    context.remark(`Traced a chosen handle to ${counted(copies.length, 'binding')}`, ...copies);
  }
  if (uses.length > 0) eraseUnusedChoices(fn.instructions());
}

function resolveChoice(use: Use): Instruction[] {
  const { user, value } = use;
  const choices = isChoice(value) ? new Choices(value) : undefined;
  const bindingOf = (source: Value): Call => (isBinding(source) ? source : refuse(user, UNBOUND));
  if (!choices || choices.sources.length === 0) refuse(user, UNBOUND);
  const isDeclared = hasDeclaredLists(user.function.module);
  const rangeOf = (source: Value): string => {
    const { space, lowerBound, count, name } = readBinding(bindingOf(source));
    return [intrinsicName(source), space, lowerBound, count, isDeclared && name?.kind === 'variable' && name.id].join();
  };
  const ranges = new Map(choices.sources.map((source) => [rangeOf(source), bindingOf(source)]));
  if (isDeclared && ranges.size > 1) refuseChoice(user, choices, [...ranges.values()]);
  const selector = choices.choose(I32, (source) => i32Constant([...ranges.keys()].indexOf(rangeOf(source))));
  const index = choices.choose(I32, (source) => readBinding(bindingOf(source)).index);
  const handles = [...ranges.values()].map((binding) => (builder: Builder) => rebound(builder, binding, index));
  return branchOver(use, selector, handles);
}

/** A branch would do, but DXC refuses, and a shader that only we compile is of no use to its author. */
function refuseChoice(user: Instruction, { choices }: Choices, bindings: readonly Call[]): never {
  const names = bindings
    .map(readBinding)
    .map(({ name }) => (name?.kind === 'variable' ? name.name : 'a heap entry'))
    .sort();
  const problem = `this may be ${names.join(' or ')}, but a local resource must always be the same global one`;
  // What a phi chooses is decided by the branch above it.
  const first = choices.at(-1);
  const decider = first?.is('phi') ? dominatorTree(user.function).idom(first.block)?.terminator : first;
  throw new InputError(
    `${problem}; put them in an array and choose the index`,
    decider?.origin.span ?? user.origin.span,
  );
}

/** The lanes of a wave may have chosen differently, so a chosen index is marked as not uniform. */
function rebound(builder: Builder, binding: Call, index: Value): Value {
  const { count, nonUniform } = readBinding(binding);
  const varies = count > 1 && !isConstant(index);
  const marked = varies && !nonUniform ? builder.intrinsic(NON_UNIFORM_INDEX, [], I32, [index]) : index;
  const handle = builder.insert(cloneInstruction(binding));
  const indexArgument = intrinsicName(binding) === HANDLE_FROM_HEAP ? 0 : 3;
  handle.setOperand(1 + indexArgument, count > 1 ? marked : i32Constant(0));
  if (nonUniform) handle.setOperand(2 + indexArgument, boolConstant(varies));
  return handle;
}
