import { functionAttributes } from '../../compiler/ir/attributes.ts';
import type { Func } from '../../compiler/ir/function.ts';
import type { Diagnostic } from '../../compiler/support/diagnostics.ts';
import { dxilOperation } from '../../compiler/targets/dxil/operations.ts';
import type { ParseResult } from '../../compiler/text/parser.ts';

const DXC_TRIPLE = 'dxil-ms-dx';

/** A function cut from DXC's output has lost its triple and its operations' attributes, but DXIL fixes both. */
export function completeDxilFragment({ module, assumed }: ParseResult): Diagnostic[] {
  const operations = [...assumed].filter((global) => global.name.startsWith('dx.op.'));
  for (const fn of operations) if (fn.kind === 'function') restoreAttributes(fn);
  if (operations.length === 0 || module.dialect !== 'dxc' || module.triple) return [];
  module.triple = DXC_TRIPLE;
  const message = `assumed the triple ${DXC_TRIPLE}, since this calls DXIL operations`;
  return [{ severity: 'note', message, span: operations[0].origin.span }];
}

function restoreAttributes(fn: Func): void {
  const selector = fn.firstUse?.user.operandUses[1]?.value;
  const effect = selector?.kind === 'int' ? dxilOperation(Number(selector.value))?.effect : undefined;
  if (!effect) return;
  // DXC prints these in alphabetical order.
  const names = effect === 'writes' ? ['nounwind'] : ['nounwind', effect].sort();
  fn.setAttributes(functionAttributes(...names));
}
