import type { Subtarget } from '../isa/subtarget.ts';
import type { MachineInstr } from '../mir/instruction.ts';
import { literalsOf } from '../mir/legality.ts';

/** The bytes that an instruction takes. */
export function sizeOf(instr: MachineInstr, subtarget: Subtarget): number {
  const hasLiteral = instr.uses.some((use) => use.kind === 'symbol') || literalsOf(instr, subtarget).length > 0;
  return baseSizeOf(instr, subtarget) + (hasLiteral ? 4 : 0);
}

function baseSizeOf({ name, opcode, isShort }: MachineInstr, { generation }: Subtarget): number {
  switch (opcode.unit) {
    case 'pseudo':
      return 0;
    case 'salu':
    case 'control':
    case 'attribute':
      return 4;
    case 'smem':
      return generation === 6 ? 4 : 8;
    case 'valu': {
      const isOldLaneMove = generation === 6 && (name === 'v_readlane_b32' || name === 'v_writelane_b32');
      return isShort || opcode.shortOnly || isOldLaneMove || opcode.encoding === 'vintrp' ? 4 : 8;
    }
    default:
      return 8;
  }
}
