/**
 * Puts an `s_clause` before each run of loads of one kind.
 *
 * Upstream: SIInsertHardClauses.
 */
import type { MachinePass } from '../../../pass/pass.ts';
import { takesSampler } from '../isa/graphics-opcodes.ts';
import { hasOpcode } from '../isa/opcodes.ts';
import { MachineBuilder } from '../mir/builder.ts';
import type { MachineInstr } from '../mir/instruction.ts';
import { immediate, isSgpr, sameRegisters, type Operand } from '../mir/operand.ts';
import { machinePass } from '../mir/pass.ts';

const LONGEST_CLAUSE = 32;

export const formClauses: MachinePass = machinePass({
  name: 'si-insert-hard-clauses',
  summary: 'Keep neighbouring loads together',
  explanation:
    'Loads from one buffer or texture often reach the same cache lines. On RDNA, `s_clause` keeps other waves from coming ' +
    'between them and evicting those lines. It changes no result.',
  form: 'physical',
  run(fn, { options }) {
    if (options.optLevel === 0 || !hasOpcode('s_clause', fn.subtarget)) return;
    for (const block of fn.blocks) {
      const { instructions } = block;
      const builder = new MachineBuilder(fn);
      for (let start = 0, end = 1; start < instructions.length; start = end++) {
        const first = instructions[start];
        while (end < Math.min(instructions.length, start + LONGEST_CLAUSE) && loadsAlike(first, instructions[end]))
          end++;
        builder.from = first;
        if (end - start > 1) builder.append('s_clause', [], [immediate(end - start - 1)]);
        for (let at = start; at < end; at++) builder.output.push(instructions[at]);
      }
      block.setInstructions(builder.output);
    }
  },
});

function loadsAlike(a: MachineInstr, b: MachineInstr): boolean {
  const isLoad = ({ opcode }: MachineInstr): boolean => opcode.memory?.access === 'load' && opcode.unit !== 'lds';
  if (!isLoad(a) || !isLoad(b) || a.opcode.encoding !== b.opcode.encoding) return false;
  return takesSampler(a.opcode) === takesSampler(b.opcode) && sameRegisters(baseOf(a), baseOf(b));
}

/** Its descriptor or its scalar base, and failing those its address. */
function baseOf({ uses }: MachineInstr): Operand {
  return uses.find(isSgpr) ?? uses[0];
}
