/**
 * Removes the functions and variables that nothing visible outside the module leads to.
 *
 * Upstream counterpart: `GlobalDCE`. Unlike it, we keep what metadata names, because that is how DXIL lists its entry
 * points and resources.
 */
import { reachableFrom } from '../../graph/orders.ts';
import { isConstant } from '../../ir/constants.ts';
import { globalsIn, globalsUsedBy } from '../../ir/global-references.ts';
import type { Comdat, Global } from '../../ir/globals.ts';
import type { Instruction } from '../../ir/instruction.ts';
import type { Metadata } from '../../ir/metadata.ts';
import type { Module } from '../../ir/module.ts';
import type { ModulePass } from '../../pass/pass.ts';

export const globalDce: ModulePass = {
  name: 'globaldce',
  unit: 'module',
  summary: 'Remove functions and variables that nothing can reach',
  explanation:
    'Starting from what other modules can see, this pass follows every call and every mention of a global. What it ' +
    'never reaches is removed, even functions that call one another. After inlining, that is most helper functions.',
  run(module, context) {
    for (const global of removeUnusedGlobals(module)) {
      context.remark(`Removed @${global.name}, which nothing can reach`, global);
    }
  },
};

/** Whoever else needs such a definition has a copy. */
const COPIED_LINKAGES = ['linkonce', 'linkonce_odr', 'available_externally'];

/** Returns what it removed. Only globals for which `mayGo` holds are considered. */
export function removeUnusedGlobals(module: Module, mayGo: (global: Global) => boolean = () => true): Global[] {
  const globals = module.globals();
  const roots = globals.filter((global) => !isDiscardable(global) || !mayGo(global));
  if (roots.length === globals.length) return [];

  const groups = new Map(module.comdats.map((comdat): [Comdat, Global[]] => [comdat, []]));
  for (const global of globals) if (global.comdat) groups.get(global.comdat)?.push(global);
  const live = reachableFrom([...roots, ...globalsInMetadata(module)], (global) => [
    ...globalsUsedBy(global),
    // The linker takes or leaves a comdat whole.
    ...((global.comdat && groups.get(global.comdat)) ?? []),
  ]);
  const dead = globals.filter((global) => !live.has(global));
  for (const global of dead) module.remove(global);
  return dead;
}

function isDiscardable(global: Global): boolean {
  if (global.hasLocalLinkage || COPIED_LINKAGES.includes(global.linkage)) return true;
  return global.kind === 'function' ? global.isDeclaration : global.kind === 'variable' && !global.initializer;
}

function globalsInMetadata(module: Module): Set<Global> {
  const roots = [
    ...[...module.namedMetadata.values()].flat(),
    ...module.globals().flatMap(({ attachments }) => attachments.map(({ node }) => node)),
    ...module.definitions().flatMap((fn) => fn.instructions().flatMap(metadataOf)),
  ];
  const values = [...reachableFrom(roots, partsOf)].flatMap((each) => (each.kind === 'value' ? [each.value] : []));
  return globalsIn(values.filter(isConstant));
}

function metadataOf(inst: Instruction): Metadata[] {
  return [
    ...inst.attachments.map(({ node }) => node),
    ...inst.debugRecords.flatMap(({ operands }) => operands),
    ...inst.operands().flatMap((operand) => (operand.kind === 'metadata' ? [operand.metadata] : [])),
  ];
}

function partsOf(metadata: Metadata): Metadata[] {
  if (metadata.kind !== 'node') return [];
  const parts = [...metadata.operands, ...metadata.fields.flatMap(({ value }) => value)];
  return parts.filter((part) => part !== null && typeof part !== 'string');
}
