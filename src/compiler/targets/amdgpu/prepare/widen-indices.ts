/**
 * A GEP sign-extends a narrow index to the width of its pointer. This pass writes that extension out, so that it can be
 * shared between addresses, hoisted out of loops, and seen for what it costs.
 *
 * Upstream: the first step of `separate-const-offset-from-gep`. Here selection takes the constant offsets out.
 */
import { Builder } from '../../../ir/builder.ts';
import { isConstant } from '../../../ir/constants.ts';
import { intType } from '../../../ir/types.ts';
import type { FunctionPass } from '../../../pass/pass.ts';

export const widenIndices: FunctionPass = {
  name: 'amdgpu-widen-indices',
  summary: 'Extend array indices to the width of their pointers',
  explanation:
    'Global addresses have 64 bits and registers 32, so extending an `i32` index takes an instruction and a register. ' +
    'Once that is an instruction of its own, later passes can compute it once for several addresses.',
  unit: 'function',
  optional: true,
  run(fn) {
    for (const gep of fn.instructions()) {
      if (!gep.is('getelementptr') || gep.type.kind !== 'pointer') continue;
      const bits = fn.module.layout.indexBits(gep.type.addressSpace);
      gep.operands().forEach((index, position) => {
        if (isConstant(index) || index.type.kind !== 'int' || index.type.bits >= bits) return;
        gep.setOperand(position, Builder.before(gep).cast('sext', index, intType(bits), 'idxprom'));
      });
    }
  },
};
