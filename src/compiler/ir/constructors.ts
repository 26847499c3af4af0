import type { Func } from './function.ts';
import type { Module } from './module.ts';
import { constantMember } from './constants.ts';
import { underlyingObject } from './addressing.ts';
import { findAttribute } from './attributes.ts';

/** The functions that the loader runs before or after a module's kernels, in the order in which it runs them. */
export function listedFunctions(module: Module, list: 'llvm.global_ctors' | 'llvm.global_dtors'): Func[] {
  const table = [...module.variables].find(({ name }) => name === list)?.initializer;
  const entries = (table?.kind === 'aggregate' ? table.elements : []).flatMap((entry) => {
    const [priority, pointer] = [0, 1].map((field) => constantMember(entry, field));
    const fn = pointer && underlyingObject(pointer);
    return fn?.kind === 'function' ? [{ fn, priority: priority?.kind === 'int' ? Number(priority.value) : 0 }] : [];
  });
  const ascending = entries.toSorted((a, b) => a.priority - b.priority).map(({ fn }) => fn);
  return list === 'llvm.global_ctors' ? ascending : ascending.toReversed();
}

/** Set for the two kernels through which the HSA runtime calls those functions. */
export function loaderKernelKind(fn: Func): 'init' | 'fini' | undefined {
  return (['init', 'fini'] as const).find((kind) => findAttribute(fn.attributes.function, `device-${kind}`));
}
