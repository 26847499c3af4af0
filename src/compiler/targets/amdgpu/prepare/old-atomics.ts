/** Atomics that were intrinsics before `atomicrmw` had their operations. LLVM upgrades them in the same way. */
import { Builder } from '../../../ir/builder.ts';
import { intrinsicName } from '../../../ir/calls.ts';
import type { Instruction } from '../../../ir/instruction.ts';
import type { AtomicOperation } from '../../../ir/opcodes.ts';
import { scalarOf } from '../../../ir/types.ts';

const NAME = /^llvm\.amdgcn\.(?:(?:(?:global|flat)\.)?atomic|ds)\.([a-z]+(?:\.sub)?)/;

const OPERATIONS = new Map<string | undefined, AtomicOperation>([
  ['inc', 'uinc_wrap'],
  ['dec', 'udec_wrap'],
  ['csub', 'usub_sat'],
  ['cond.sub', 'usub_cond'],
  ['fadd', 'fadd'],
  ['fmin', 'fmin'],
  ['fmax', 'fmax'],
]);

export function upgradeAtomic(inst: Instruction): void {
  const operation = OPERATIONS.get(NAME.exec(intrinsicName(inst) ?? '')?.[1]);
  const [, pointer, value] = operation && inst.operandCount > 2 ? inst.operands() : [];
  if (!operation || pointer?.type.kind !== 'pointer' || value.type !== inst.type) return;
  // The oldest add of bf16 passes its values as integers.
  if (operation.startsWith('f') !== (scalarOf(inst.type).kind === 'float')) return;
  const align = inst.function.module.layout.storeSize(inst.type);
  const data = { operation, ordering: 'seq_cst', syncScope: 'agent', align } as const;
  const atomic = Builder.before(inst).create('atomicrmw', inst.type, [pointer, value], data);
  atomic.takeName(inst);
  inst.replaceAllUsesWith(atomic);
  inst.erase();
}
