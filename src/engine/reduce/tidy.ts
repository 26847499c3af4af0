/** Removes what an edit left without a purpose. */
import { reachableFrom } from '../../compiler/graph/orders.ts';
import { eraseUnreachableBlocks, mergeIntoPredecessor } from '../../compiler/ir/cfg-edits.ts';
import { isRemovable } from '../../compiler/ir/effects.ts';
import type { Func } from '../../compiler/ir/function.ts';
import { globalsUsedBy } from '../../compiler/ir/global-references.ts';
import type { Global } from '../../compiler/ir/globals.ts';
import type { Instruction } from '../../compiler/ir/instruction.ts';
import type { Module } from '../../compiler/ir/module.ts';
import { onlyIncomingValue } from '../../compiler/ir/phi.ts';
import { unconditionalTarget } from '../../compiler/ir/terminators.ts';
import { shaderForm } from '../../compiler/targets/dxil/description.ts';

export function tidy(module: Module): void {
  for (const fn of module.definitions()) {
    eraseUnreachableBlocks(fn);
    for (const inst of fn.instructions()) {
      const only = inst.is('phi') ? onlyIncomingValue(inst) : undefined;
      if (only) inst.replaceWith(only);
    }
    eraseDeadCode(fn);
    for (const block of fn.blocks) {
      const predecessor = block.singlePredecessor();
      if (predecessor && unconditionalTarget(predecessor.terminator) && !block.address) mergeIntoPredecessor(block);
    }
  }
  removeUnusedGlobals(module);
}

/** Also a cycle of phis that feed only each other. */
function eraseDeadCode(fn: Func): void {
  const all = fn.instructions();
  const live = reachableFrom<Instruction>(
    all.filter((inst) => inst.isTerminator || !isRemovable(inst)),
    (inst) => inst.operands().filter((value) => value.kind === 'instruction'),
  );
  const dead = all.filter((inst) => !live.has(inst));
  for (const inst of dead) inst.dropOperands();
  for (const inst of dead) inst.erase();
}

function removeUnusedGlobals(module: Module): void {
  // A shader's metadata names its variables.
  const keepsVariables = shaderForm(module) !== undefined;
  const isRoot = (global: Global): boolean =>
    global.kind === 'function'
      ? !global.isDeclaration && !global.hasLocalLinkage
      : keepsVariables || global.name === 'llvm.global_ctors';
  const used = reachableFrom<Global>(module.globals().filter(isRoot), (global) => [...globalsUsedBy(global)]);
  for (const global of module.globals()) if (!used.has(global)) module.remove(global);
  module.comdats = module.comdats.filter((comdat) => [...used].some((global) => global.comdat === comdat));
}
