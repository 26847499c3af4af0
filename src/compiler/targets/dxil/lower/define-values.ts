/**
 * Puts zero in place of the undefined values that a validator would reject.
 *
 * LLVM 21 has no such pass, and DXC reports an error instead. Here the optimiser may have made them, as when it copies
 * a vector of which the shader set only some lanes.
 */
import { isUndefOrPoison, zeroConstant } from '../../../ir/constants.ts';
import type { Instruction } from '../../../ir/instruction.ts';
import type { Use } from '../../../ir/value.ts';
import { asOperationCall } from '../operation-calls.ts';
import { loweringPass } from './lowering-pass.ts';

export const dxilDefineValues = loweringPass({
  name: 'dxil-define-values',
  summary: 'Replace the undefined values that DXIL forbids with zero',
  explanation:
    'In LLVM, a variable that was never set reads as `undef`, and any value will do for it. DXIL allows that in a phi ' +
    'or a store to local memory, but not in arithmetic, a branch or a store to a UAV. This pass picks zero there.',
  run(module, context) {
    for (const inst of module.definitions().flatMap((fn) => fn.instructions())) {
      const undefinedUses = neededOperands(inst).filter(({ value }) => isUndefOrPoison(value));
      for (const { index, value } of undefinedUses) inst.setOperand(index, zeroConstant(value.type));
      if (undefinedUses.length > 0) context.remark('Put zero in place of an undefined value', inst);
    }
  },
});

/** An undefined address stays, for the validator to report. */
function neededOperands(inst: Instruction): Use[] {
  const stored = asOperationCall(inst)?.storedComponents();
  if (stored) return stored.filter(({ isWritten }) => isWritten).map(({ use }) => use);
  return inst.operandUses.filter((use) => forbidsUndef(use) && use.value.type.kind !== 'pointer');
}

/** Each operation has rules of its own, so this says nothing against a call. */
export function forbidsUndef({ user: { opcode }, index }: Use): boolean {
  if (opcode === 'store' || opcode === 'insertelement' || opcode === 'insertvalue') return index !== 0;
  return opcode === 'shufflevector' ? index === 0 : opcode !== 'phi' && opcode !== 'call';
}
