/**
 * On RDNA 3.5 a wave must run at a raised priority, and drop below it for a moment after each run of exports.
 *
 * Upstream: GCNHazardRecognizer's `fixRequiredExportPriority`.
 */
import type { PassContext } from '../../../pass/pass.ts';
import { MachineBuilder } from '../mir/builder.ts';
import type { MachineFunction } from '../mir/function.ts';
import type { MachineInstr } from '../mir/instruction.ts';
import { immediate } from '../mir/operand.ts';

const USUAL_PRIORITY = 2;
const HIGHEST_PRIORITY = 3;

const isExport = (instr: MachineInstr | undefined): boolean => instr?.opcode.unit === 'export';

export function yieldAfterExports(fn: MachineFunction, context: PassContext): void {
  if (fn.kind === 'kernel' || fn.source.callingConvention === 'amdgpu_cs') return;
  // A callee may export on the shader's behalf.
  if (!fn.instructions().some((instr) => isExport(instr) || instr.name === 's_swappc_b64')) return;
  for (const block of fn.blocks) {
    const builder = new MachineBuilder(fn);
    if (block === fn.blocks[0] && fn.kind === 'shader') builder.append('s_setprio', [], [immediate(USUAL_PRIORITY)]);
    block.instructions.forEach((instr, position) => {
      const next = block.instructions.at(position + 1);
      builder.from = instr;
      builder.output.push(instr);
      if (instr.name === 's_setprio') raise(instr);
      if (!isExport(instr) || isExport(next)) return;
      const pause = yieldPriority(builder, next?.name === 's_endpgm');
      context.remark('Lowered the priority, so that the exports can finish', pause, instr);
    });
    block.setInstructions(builder.output);
  }
}

/** The shader's own priorities count from the usual one. */
function raise(instr: MachineInstr): void {
  const [asked] = instr.uses;
  if (asked.kind === 'immediate') instr.setUse(0, immediate(Math.min(asked.value + USUAL_PRIORITY, HIGHEST_PRIORITY)));
}

function yieldPriority(builder: MachineBuilder, isAtEnd: boolean): MachineInstr {
  const lowering = builder.append('s_setprio', [], [immediate(0)]);
  if (!isAtEnd) builder.append('s_waitcnt', [], [], { wait: { exp: 0 } });
  builder.append('s_nop', [], [immediate(0)]);
  builder.append('s_nop', [], [immediate(0)]);
  if (!isAtEnd) builder.append('s_setprio', [], [immediate(USUAL_PRIORITY)]);
  return lowering;
}
