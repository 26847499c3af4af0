// Handle types make long suffixes that people leave out or get wrong. LLVM corrects them as it reads, and so do we.

import { intrinsicBaseName, mangleType } from '../../../ir/calls.ts';
import type { Module } from '../../../ir/module.ts';
import type { FunctionType, Type } from '../../../ir/types.ts';
import type { Func } from '../../../ir/function.ts';

/** The types that the name of `llvm.dx.resource.<operation>` ends in. */
function overloadsOf(operation: string, { result, parameters }: FunctionType): readonly Type[] | undefined {
  const handle = parameters.slice(0, 1);
  if (operation.startsWith('handlefrom')) return [result];
  if (operation.startsWith('store.')) return [...handle, ...parameters.slice(-1)];
  if (!operation.startsWith('load.') || result.kind !== 'struct') return undefined;
  return [...(operation.includes('cbufferrow') ? result.fields : result.fields.slice(0, 1)), ...handle];
}

/** Every lowering pass asks, and the suffix of a constant buffer's handle takes long to spell. */
const checked = new WeakMap<Func, string>();

/** Without this, a new call could find its name taken by a declaration of another type. */
export function correctResourceNames(module: Module): void {
  const misnamed = [...module.functions].flatMap((fn) => {
    if (checked.get(fn) === fn.name) return [];
    checked.set(fn, fn.name);
    const [base, operation] = /^llvm\.dx\.resource\.(.*)/.exec(intrinsicBaseName(fn) ?? '') ?? [];
    const overloads = base && overloadsOf(operation, fn.functionType);
    const name = overloads && [base, ...overloads.map(mangleType)].join('.');
    return name && name !== fn.name ? [{ fn, name }] : [];
  });
  for (const { fn } of misnamed) module.remove(fn);
  for (const { fn, name } of misnamed) {
    const twin = module.findFunction(name);
    if (twin?.functionType === fn.functionType) {
      fn.replaceAllUsesWith(twin);
    } else {
      fn.undeclaredAs = undefined;
      module.add(fn);
      module.rename(fn, name);
    }
  }
}
