/**
 * Moves a shader's static variables onto its entry point's stack, where `sroa` can turn them into values. One that is
 * never written becomes a constant instead. It expects every call to be inlined.
 *
 * Upstream counterparts: DXC's `LowerStaticGlobalIntoAlloca`, and part of LLVM's `GlobalOpt`.
 */
import { blockOperation } from '../../analysis/alias.ts';
import { finalUses } from '../../ir/addressing.ts';
import { Builder } from '../../ir/builder.ts';
import type { Func } from '../../ir/function.ts';
import { globalsIn } from '../../ir/global-references.ts';
import type { Global, GlobalVariable } from '../../ir/globals.ts';
import { isConstant, isUndefOrPoison, type Constant } from '../../ir/constants.ts';
import type { Module } from '../../ir/module.ts';
import { entryStage } from '../../ir/shader/triple.ts';
import { addressSpaceOf } from '../../ir/types.ts';
import type { Use } from '../../ir/value.ts';
import type { ModulePass, PassContext } from '../../pass/pass.ts';

export const localizeStatics: ModulePass = {
  name: 'localize-statics',
  unit: 'module',
  summary: "Turn a shader's static variables into local ones",
  explanation:
    'Each lane has its own copy of a `static` variable, which lasts for one run of the entry point. Once all calls are ' +
    'inlined that is just a local variable, and as one it can live in registers. A static variable that nothing ' +
    'writes becomes a constant.',
  run: localizeAll,
};

function localizeAll(module: Module, context: PassContext): void {
  const entries = module.definitions().filter((fn) => entryStage(fn) !== undefined && !fn.hasUses);
  const candidates = [...module.variables].filter(
    (variable) =>
      variable.hasLocalLinkage && !variable.isConstant && variable.hasUses && addressSpaceOf(variable.type) === 0,
  );
  if (entries.length === 0 || candidates.length === 0) return;
  const hidden = mentionedInConstants(module);
  for (const variable of candidates.filter((each) => !hidden.has(each))) {
    const entry = entries.find((fn) => variable.users().every((user) => user.function === fn));
    if (finalUses(variable).every(isRead)) {
      variable.isConstant = true;
      module.touch();
      context.remark(`Made @${variable.name} a constant, since nothing writes it`, variable);
    } else if (entry) {
      context.remark(`Moved @${variable.name} onto the stack of @${entry.name}`, variable);
      moveToStack(variable, entry);
    }
  }
}

/** Such mentions are in no use list, and could not name a stack slot. */
function mentionedInConstants(module: Module): Set<Global> {
  const operands = module.definitions().flatMap((fn) => fn.instructions().flatMap((inst) => inst.operands()));
  const nested = operands.filter((operand): operand is Constant => isConstant(operand) && operand.kind !== 'variable');
  return globalsIn([...nested, ...[...module.variables].flatMap(({ initializer }) => initializer ?? [])]);
}

function isRead({ user, index }: Use): boolean {
  return user.opcode === 'load' || (blockOperation(user)?.isCopy === true && index === 2);
}

function moveToStack(variable: GlobalVariable, entry: Func): void {
  const builder = Builder.atStart(entry.entry, variable);
  const slot = builder.alloca(variable.valueType, variable.name, variable.align);
  const { initializer } = variable;
  if (initializer && !isUndefOrPoison(initializer)) builder.store(initializer, slot, slot.data.align);
  variable.replaceAllUsesWith(slot);
  entry.module.remove(variable);
}
