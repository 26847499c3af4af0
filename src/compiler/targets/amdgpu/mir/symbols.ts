import type { Global } from '../../../ir/globals.ts';

/** A global's name in the assembly, where even unnamed ones need one. */
export function symbolName(global: Global): string {
  return global.name === '' ? `__unnamed_${global.id}` : global.name;
}

/** Whether its definition is sure to be in the same code object, so that its address is a fixed distance away. */
export function isLocalSymbol(global: Global): boolean {
  return global.hasLocalLinkage || global.visibility !== undefined || global.dsoLocal;
}
