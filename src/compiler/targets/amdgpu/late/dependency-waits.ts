/** `s_waitcnt_depctr`, which waits for results inside the ALUs. */
import type { MachineInstr } from '../mir/instruction.ts';

/** Its operands. A cleared field is waited for, so two waits combine by `&`. */
export const VALU_RESULTS = 0x0fff;
export const SALU_RESULTS = 0xfffe;
export const VALU_VCC_RESULTS = 0xfffd;
export const VALU_SGPR_RESULTS = 0xf1ff;
export const MEMORY_SOURCES = 0xffe3;
export const NOTHING = 0xffff;

export function waitsFor({ name, uses }: MachineInstr, kind: number): boolean {
  return name === 's_waitcnt_depctr' && uses[0].kind === 'immediate' && (uses[0].value & ~kind & NOTHING) === 0;
}

/** A relocation says how far its literal is from the `s_getpc`, and each pause between them adds four bytes. */
export function delayRelocations(instructions: readonly MachineInstr[], pauses: ReadonlySet<MachineInstr>): void {
  let delay = 0;
  for (const instr of pauses.size > 0 ? instructions : []) {
    delay = instr.name === 's_getpc_b64' ? 0 : delay + (pauses.has(instr) ? 4 : 0);
    instr.uses.forEach((use, at) => {
      if (use.kind === 'symbol' && use.relocation && delay > 0)
        instr.setUse(at, { ...use, offset: use.offset + delay });
    });
  }
}
