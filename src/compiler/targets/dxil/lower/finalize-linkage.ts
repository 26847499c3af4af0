/**
 * Makes internal whatever is neither an entry point nor exported, and removes such functions if nothing calls them.
 *
 * Upstream counterpart: `DXILFinalizeLinkage`.
 */
import type { Func } from '../../../ir/function.ts';
import type { Global } from '../../../ir/globals.ts';
import type { Module } from '../../../ir/module.ts';
import type { PassContext } from '../../../pass/pass.ts';
import { removeUnusedGlobals } from '../../../passes/module/globaldce.ts';
import { entryStage } from '../../../ir/shader/triple.ts';
import { loweringPass } from './lowering-pass.ts';

export const dxilFinalizeLinkage = loweringPass({
  name: 'dxil-finalize-linkage',
  summary: 'Make everything but entry points and exports internal',
  explanation:
    'Clang marks the functions that a shader does not export as hidden, which leaves them open to linking. A DXIL ' +
    'module is complete, and knows only external and internal linkage. This pass makes hidden functions and private ' +
    'variables internal, and removes the functions that are then unused.',
  run: finalizeLinkage,
});

function finalizeLinkage(module: Module, context: PassContext): void {
  const helpers = new Set<Global>(module.definitions().filter((fn) => !isVisibleOutside(fn)));
  const privateVariables = [...module.variables].filter(({ linkage }) => linkage === 'private');
  for (const global of [...privateVariables, ...helpers]) {
    if (global.linkage === 'internal') continue;
    global.linkage = 'internal';
    global.visibility = undefined;
    global.comdat = undefined;
    if (global.kind === 'function') global.touch();
    module.touch();
    context.remark(`Made @${global.name} internal`, global);
  }
  for (const fn of removeUnusedGlobals(module, (global) => helpers.has(global))) {
    context.remark(`Removed @${fn.name}, which nothing calls`, fn);
  }
}

function isVisibleOutside(fn: Func): boolean {
  return entryStage(fn) !== undefined || (fn.linkage === 'external' && fn.visibility !== 'hidden');
}
