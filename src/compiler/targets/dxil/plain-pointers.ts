import { calledFunction, isCallSite } from '../../ir/calls.ts';
import type { Instruction } from '../../ir/instruction.ts';
import type { Module } from '../../ir/module.ts';
import { InputError } from '../../support/diagnostics.ts';

/** Pointers change their spelling only in code that a shader could hold. Throws an `InputError` for any other. */
export function requirePlainPointers(module: Module): void {
  for (const inst of module.definitions().flatMap((fn) => fn.instructions())) {
    const foreign = foreignFeature(inst);
    if (foreign) throw new InputError(`DXIL has no ${foreign}`, inst.origin.span);
  }
}

function foreignFeature(inst: Instruction): string | undefined {
  if (inst.type.kind === 'vector' && inst.type.element.kind === 'pointer') return 'vectors of pointers';
  if (!isCallSite(inst)) return undefined;
  if (inst.opcode !== 'call') return `'${inst.opcode}'`;
  return calledFunction(inst) ? undefined : 'indirect calls or inline assembly';
}
