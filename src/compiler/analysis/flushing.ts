import { flushesSubnormals, operationOf } from '../ir/fold/evaluate.ts';
import type { Instruction } from '../ir/instruction.ts';
import { Flag } from '../ir/opcodes.ts';
import { SUBNORMALS_KEPT, subnormalModes } from '../ir/subnormal-modes.ts';

/**
 * Whether the instruction flushes subnormals and has to go on doing so, which makes `x * 1.0` more than `x`.
 * Fast-math flags waive that, and so does Direct3D, where a move may stand for such arithmetic.
 */
export function mustFlush(inst: Instruction): boolean {
  const fn = inst.function;
  if (subnormalModes(fn) === SUBNORMALS_KEPT || fn.module.triple?.startsWith('dxil')) return false;
  return (inst.flags & (Flag.afn | Flag.reassoc)) === 0 && flushesSubnormals(operationOf(inst, fn.module.layout));
}
