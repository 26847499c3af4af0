/** Inline assembly that holds no instruction is an idiom for steering the optimiser, and can be had without an assembler. */
import { Builder } from '../../../ir/builder.ts';
import type { Instruction } from '../../../ir/instruction.ts';
import { VOID } from '../../../ir/types.ts';
import { refuse } from './expand/expander.ts';

const MEMORY_CLOBBER = '~{memory}';
const PASSES_VALUE_ON = '=v,0';

export function lowerInlineAsm(inst: Instruction): void {
  const asm = inst.opcode === 'call' ? inst.operand(0) : undefined;
  if (asm?.kind !== 'asm') return;
  if (asm.text.replaceAll(/;.*/g, '').trim() !== '')
    refuse(inst, 'Reconverge cannot compile instructions in inline assembly');
  const constraints = asm.constraints.split(',');
  const onRegisters = constraints.filter((constraint) => constraint !== MEMORY_CLOBBER).join();
  if (onRegisters === PASSES_VALUE_ON && inst.operand(1).type === inst.type) inst.replaceAllUsesWith(inst.operand(1));
  else if (onRegisters !== '' || inst.hasUses)
    refuse(inst, 'Reconverge cannot compile inline assembly that uses registers');
  if (constraints.includes(MEMORY_CLOBBER)) Builder.before(inst).intrinsic('llvm.amdgcn.wave.barrier', [], VOID, []);
  inst.erase();
}
