/**
 * Picks the shortest encoding for each instruction, now that its registers are known.
 *
 * Upstream: SIShrinkInstructions.
 */
import type { MachinePass } from '../../../pass/pass.ts';
import { isInlineConstant } from '../isa/constants.ts';
import type { Slot } from '../isa/opcode.ts';
import { hasOpcode, opcodeNamed } from '../isa/opcodes.ts';
import { VCC_INDEX } from '../isa/registers.ts';
import type { Subtarget } from '../isa/subtarget.ts';
import type { MachineInstr } from '../mir/instruction.ts';
import { shortForm, withSourcesSwapped } from '../mir/legality.ts';
import { sameRegisters, startsAtSgpr, type Immediate, type Operand } from '../mir/operand.ts';
import { machinePass } from '../mir/pass.ts';

export const shrinkInstructions: MachinePass = machinePass({
  name: 'si-shrink-instructions',
  summary: 'Use 32-bit encodings where the operands allow',
  explanation:
    'A vector instruction fits in four bytes (`_e32`) if its second source is a VGPR, it has no modifiers and its lane ' +
    'masks are in VCC. Some scalar instructions have a `k` form that holds a 16-bit constant without a literal.',
  form: 'physical',
  run(fn) {
    fn.forEachInstr((instr) => {
      if (instr.opcode.unit === 'valu') shrinkVector(instr, fn.subtarget);
      else if (instr.opcode.unit === 'salu') shrinkScalar(instr, fn.subtarget);
    });
  },
});

const IN_PLACE_FORMS: ReadonlyMap<string, string> = new Map([
  ['v_fma_f32', 'v_fmac_f32'],
  ['v_fma_f16', 'v_fmac_f16'],
  ['v_mad_f32', 'v_mac_f32'],
  ['s_add_i32', 's_addk_i32'],
  ['s_mul_i32', 's_mulk_i32'],
]);

function shrinkVector(instr: MachineInstr, subtarget: Subtarget): void {
  const inPlace = IN_PLACE_FORMS.get(instr.name);
  const accumulates =
    inPlace !== undefined && hasOpcode(inPlace, subtarget) && sameRegisters(instr.defs[0], instr.uses[2]);
  const { defs, uses, modifiers } = instr;
  const short = shortForm(accumulates ? { opcode: opcodeNamed(inPlace), defs, uses, modifiers } : instr, subtarget);
  if (!short) return;
  instr.become(short.opcode, defs, short.uses);
  instr.setShort(hasMasksInVcc(defs, short.opcode.defs) && hasMasksInVcc(short.uses, short.opcode.uses));
}

function hasMasksInVcc(operands: readonly Operand[], slots: readonly Slot[]): boolean {
  return slots.every(({ kind }, index) => kind !== 'mask' || startsAtSgpr(operands[index], VCC_INDEX));
}

function shrinkScalar(instr: MachineInstr, subtarget: Subtarget): void {
  const isLiteral = (operand: Operand | undefined): operand is Immediate =>
    operand?.kind === 'immediate' && !isInlineConstant(operand, 'b32', subtarget);
  const { opcode, uses } = (isLiteral(instr.uses[0]) && withSourcesSwapped(instr, subtarget)) || instr;
  const constant = uses.at(-1);
  if (!isLiteral(constant) || (uses.length > 1 && uses[0].kind !== 'tuple')) return;
  const isSigned16 = constant.value === (constant.value << 16) >> 16;
  const isUnsigned16 = constant.value === (constant.value & 0xffff);

  let name: string | undefined;
  if (opcode.compare) {
    const { relation, type } = opcode.compare;
    const ignoresSign = relation === 'eq' || relation === 'lg';
    if (isSigned16 && (ignoresSign || type === 'i32')) name = `s_cmpk_${relation}_i32`;
    else if (isUnsigned16 && (ignoresSign || type === 'u32')) name = `s_cmpk_${relation}_u32`;
  } else if (isSigned16) {
    if (opcode.name === 's_mov_b32') name = 's_movk_i32';
    else if (instr.defs.length > 0 && sameRegisters(instr.defs[0], uses[0])) name = IN_PLACE_FORMS.get(opcode.name);
  }
  if (name && hasOpcode(name, subtarget)) instr.become(opcodeNamed(name), instr.defs, uses);
}
