import type { Global } from '../../../ir/globals.ts';
import { quoteSymbol } from '../mir/format.ts';
import { symbolName } from '../mir/symbols.ts';

export function spellSymbol(global: Global): string {
  return quoteSymbol(symbolName(global));
}

/** The directives that say who else can see a symbol. */
export function linkageDirectives(global: Global): string[] {
  if (global.hasLocalLinkage) return [];
  const name = spellSymbol(global);
  const binding = `\t${global.linkage === 'external' ? '.globl' : '.weak'}\t${name}`;
  return global.visibility ? [`\t.${global.visibility}\t${name}`, binding] : [binding];
}
