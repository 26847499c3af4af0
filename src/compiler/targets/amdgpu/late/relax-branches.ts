/**
 * A branch reaches 128 KB. One that has to go further gets there in hops, each a jump that the code around it steps
 * over. Unlike a computed jump, that needs no free register and leaves SCC alone.
 *
 * Upstream: BranchRelaxation.
 */
import type { MachinePass } from '../../../pass/pass.ts';
import { sizeOf } from '../asm/code-size.ts';
import type { MachineBlock } from '../mir/block.ts';
import type { MachineFunction } from '../mir/function.ts';
import type { MachineInstr } from '../mir/instruction.ts';
import { label } from '../mir/operand.ts';
import { machinePass } from '../mir/pass.ts';

const LONGEST_INSTRUCTION = 20;
const REACH = 4 * 0x7fff;
/** Well short of the reach, so that hops added later do not push this one out of it. */
const HOP = REACH / 2;

export const relaxBranches: MachinePass = machinePass({
  name: 'branch-relaxation',
  summary: 'Break up branches that reach too far',
  explanation:
    'A branch holds a 16-bit distance. In a very long function, it goes to a nearer jump that goes the rest of the way.',
  form: 'physical',
  run(fn, context) {
    if (LONGEST_INSTRUCTION * fn.blocks.reduce((count, { instructions }) => count + instructions.length, 0) <= REACH)
      return;
    for (let far = findFarBranch(fn); far; far = findFarBranch(fn)) {
      addHop(fn, far.branch, far.hopBefore);
      context.remark('The target is out of reach, so the branch goes by way of a jump', far.branch);
    }
  },
});

function findFarBranch(fn: MachineFunction): { branch: MachineInstr; hopBefore: MachineInstr } | undefined {
  const blockAddresses = new Map<MachineBlock, number>();
  const placed: { instr: MachineInstr; address: number }[] = [];
  let next = 0;
  for (const block of fn.blocks) {
    blockAddresses.set(block, next);
    for (const instr of block.instructions) {
      placed.push({ instr, address: next });
      next += sizeOf(instr, fn.subtarget);
    }
  }
  for (const { instr: branch, address } of next > REACH ? placed : []) {
    const distance = branch.target ? (blockAddresses.get(branch.target) ?? address) - address : 0;
    if (Math.abs(distance) <= REACH) continue;
    const goal = address + Math.sign(distance) * HOP;
    const hopBefore = placed.find((candidate) => candidate.address >= goal && canFollowHop(candidate.instr))?.instr;
    if (hopBefore) return { branch, hopBefore };
  }
  return undefined;
}

/** Branches stay together at the end of their block, and relocations count on their distance from `s_getpc`. */
function canFollowHop({ isTerminator, uses, name }: MachineInstr): boolean {
  const mayFollowGetpc = name === 's_waitcnt_depctr' || name === 's_sext_i32_i16';
  return !isTerminator && !mayFollowGetpc && !uses.some((use) => use.kind === 'symbol');
}

function addHop(fn: MachineFunction, branch: MachineInstr, before: MachineInstr): void {
  const index = fn.blocks.findIndex((block) => block.instructions.includes(before));
  const first = fn.blocks[index];
  const [hop, rest] = [fn.createBlock('', branch), fn.createBlock('', first)];
  rest.setInstructions(first.edit().splice(first.instructions.indexOf(before)));
  first.edit().push(fn.createInstr('s_branch', [], [label(rest)], branch));
  hop.edit().push(fn.createInstr('s_branch', [], [branch.uses[0]], branch));
  branch.setUse(0, label(hop));
  fn.setBlocks(fn.blocks.slice(0, -2).toSpliced(index + 1, 0, hop, rest));
}
