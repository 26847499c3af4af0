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
import { I1, I32 } from '../../../../ir/types.ts';
import type { Use, Value } from '../../../../ir/value.ts';
import type { PassContext } from '../../../../pass/pass.ts';
import { counted } from '../../../../pass/wording.ts';
import { branchOver, Choices, eraseUnusedChoices, isChoice } from '../choices.ts';
import { refuse, type Call } from '../intrinsic-calls.ts';
import { loweringPass } from '../lowering-pass.ts';
import { isBinding, NON_UNIFORM_INDEX, readBinding, resourceType } from './bindings.ts';
import { promoteHandles } from './handle-slots.ts';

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

const INDEX_ARGUMENT = 3;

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
