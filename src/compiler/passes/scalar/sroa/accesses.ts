// Finds every access to a stack slot, and the bytes that each one touches.

import { blockOperation, isLifetimeMarker } from '../../../analysis/alias.ts';
import { asGep, gepOffset, memoryAccess, pointerSource } from '../../../ir/addressing.ts';
import type { Instruction } from '../../../ir/instruction.ts';
import { hasFixedSize } from '../../../ir/types.ts';
import type { Use } from '../../../ir/value.ts';

export type Slot = Instruction<'alloca'>;

/** A load, a store, or one side of a `memset` or `memcpy`. */
export interface Access {
  readonly inst: Instruction;
  readonly start: number;
  readonly end: number;
}

export interface SlotUses {
  readonly accesses: Access[];
  /** GEPs, casts and lifetime markers, each after the pointer that it uses. */
  readonly scaffolding: Instruction[];
}

/** Why a slot must stay in memory. `reason` completes "… stays in memory because". */
export interface Obstacle {
  readonly reason: string;
  readonly inst: Instruction;
}

export function findUses(slot: Slot): SlotUses | Obstacle {
  const { layout } = slot.function.module;
  const size = layout.allocSize(slot.data.allocatedType);
  const found: SlotUses = { accesses: [], scaffolding: [] };
  const offsets = new Map<Instruction, number>([[slot, 0]]);
  for (const [pointer, start] of offsets) {
    for (const use of pointer.uses()) {
      const inst = use.user;
      if (pointerSource(inst) === pointer && inst.type.kind === 'pointer') {
        const gep = asGep(inst);
        const step = gep ? gepOffset(gep, layout) : { constant: 0n, terms: [] };
        if (step?.terms.length !== 0) return { reason: 'it is indexed by a variable, and registers cannot be', inst };
        offsets.set(inst, start + Number(step.constant));
        found.scaffolding.push(inst);
      } else if (isLifetimeMarker(inst)) {
        found.scaffolding.push(inst);
      } else {
        const length = accessedLength(use);
        if (length === undefined)
          return { reason: 'its address is used for more than loads and stores of known size', inst };
        if (start < 0 || start + length > size) return { reason: 'an access lies outside it', inst };
        found.accesses.push({ inst, start, end: start + length });
      }
    }
  }
  return found;
}

function accessedLength({ user, index }: Use): number | undefined {
  const isAddress = user.opcode === 'load' || (user.opcode === 'store' && index === 1);
  const type = isAddress ? memoryAccess(user)?.type : undefined;
  if (type) return hasFixedSize(type) ? user.function.module.layout.storeSize(type) : undefined;
  return blockOperation(user)?.length;
}
