import { alignTo } from '../../../ir/data-layout.ts';
import type { Subtarget } from '../isa/subtarget.ts';
import type { MachineFunction } from '../mir/function.ts';
import type { MachineInstr } from '../mir/instruction.ts';
import { literalsOf } from '../mir/legality.ts';
import { isRun } from '../mir/operand.ts';
import { PRELOAD_HEADER_BYTES, preloadedWords } from './preload-header.ts';

const APERTURES = ['src_shared_base', 'src_private_base'];

/** An image instruction with a list of addresses. */
const LONGEST_INSTRUCTION = 20;

/** The bytes that an instruction takes. For inline assembly, it is an upper bound. */
export function sizeOf(instr: MachineInstr, subtarget: Subtarget): number {
  if (instr.name === 'inline_asm') return (instr.modifiers.asm?.units.length ?? 0) * LONGEST_INSTRUCTION;
  // Attributes and export targets are fields of the instruction itself, and apertures are registers.
  const hasAddress = instr.uses.some(
    (use, at) => use.kind === 'symbol' && instr.opcode.uses.at(at)?.kind === 'source' && !APERTURES.includes(use.name),
  );
  return baseSizeOf(instr, subtarget) + (hasAddress || literalsOf(instr, subtarget).length > 0 ? 4 : 0);
}

export function codeSizeOf(fn: MachineFunction): number {
  const hasLiteral = (instr: MachineInstr): boolean => literalsOf(instr, fn.subtarget).length > 0;
  let bytes = preloadedWords(fn) > 0 ? PRELOAD_HEADER_BYTES : 0;
  let previous: MachineInstr | undefined;
  fn.forEachInstr((instr) => {
    bytes += sizeOf(instr, fn.subtarget);
    // A shader returns by running off its end, so every return but the last instruction is a jump there.
    if (previous?.name === 'si_return') bytes += 4;
    // A pair shares its literal.
    if (previous?.opcode.unit === 'valu' && previous.modifiers.dual && hasLiteral(previous) && hasLiteral(instr))
      bytes -= 4;
    previous = instr;
  });
  return bytes;
}

/** Each register after the first takes a byte, in whole words. */
function addressListBytes({ uses, imageAddressAt }: MachineInstr): number {
  const address = uses[imageAddressAt];
  return address?.kind === 'tuple' && !isRun(address) ? alignTo(address.registers.length - 1, 4) : 0;
}

function baseSizeOf(instr: MachineInstr, { extensions }: Subtarget): number {
  const { name, opcode, isShort } = instr;
  switch (opcode.unit) {
    case 'pseudo':
      return 0;
    case 'salu':
    case 'control':
    case 'attribute':
      return 4;
    case 'smem':
      return extensions.has('gcn1Only') ? 4 : 8;
    case 'valu': {
      const isOldLaneMove = extensions.has('gcn1Only') && (name === 'v_readlane_b32' || name === 'v_writelane_b32');
      return isShort || opcode.shortOnly || isOldLaneMove || opcode.encoding === 'vintrp' ? 4 : 8;
    }
    case 'vmem':
      return extensions.has('rdna4') ? 12 : 8 + addressListBytes(instr);
    default:
      return 8;
  }
}
