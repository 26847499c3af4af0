/**
 * Removes jumps: past empty blocks, and to the next block. It is the first pass after which a block may fall through.
 *
 * Upstream: BranchFolding, without its tail merging.
 */
import { reachableFrom } from '../../../graph/orders.ts';
import type { MachinePass, PassContext } from '../../../pass/pass.ts';
import { defined } from '../../../support/assert.ts';
import { opcodeNamed } from '../isa/opcodes.ts';
import type { MachineBlock } from '../mir/block.ts';
import type { MachineFunction } from '../mir/function.ts';
import type { MachineInstr } from '../mir/instruction.ts';
import { label } from '../mir/operand.ts';
import { machinePass } from '../mir/pass.ts';

export const foldBranches: MachinePass = machinePass({
  name: 'branch-folder',
  summary: 'Remove empty blocks and needless jumps',
  explanation:
    'Many blocks held only phis, and are empty once their copies are coalesced. Branches go straight past them, and a ' +
    'jump to the next block goes, if need be by reversing the condition before it.',
  form: 'physical',
  run(fn, context) {
    // A second run finds blocks that fall through, and nothing left to do.
    if (fn.blocks.some((block) => block.fallsThrough)) return;
    skipEmptyBlocks(fn);
    mergeStraightLines(fn);
    chainRuns(fn, context);
    fn.blocks.forEach((block, index) => fallThrough(block, fn.blocks.at(index + 1)));
  },
});

/** Later blocks go first, so a forward chain of empty blocks is skipped in one step. */
function skipEmptyBlocks(fn: MachineFunction): void {
  for (const block of fn.blocks.toReversed()) {
    const branches = block.instructions.slice(block.branchStart);
    for (const branch of branches) if (branch.target) branch.setUse(0, label(destinationOf(branch.target)));
    if (branches.length === 2 && branches[0].target === branches[1].target) block.edit().splice(-2, 1);
  }
  const reachable = reachableFrom([fn.blocks[0]], (block) => block.targets());
  fn.setBlocks(fn.blocks.filter((block) => reachable.has(block)));
}

function destinationOf(block: MachineBlock): MachineBlock {
  if (block.instructions[0].name !== 's_branch') return block;
  const seen = new Set<MachineBlock>();
  let destination = block;
  while (!seen.has(destination) && destination.instructions[0].name === 's_branch') {
    seen.add(destination);
    destination = destination.instructions[0].target ?? destination;
  }
  return destination;
}

/** Appends a block to its only predecessor, if that goes nowhere else. */
function mergeStraightLines(fn: MachineFunction): void {
  const { predecessors } = fn.cfg();
  const merged = new Set<MachineBlock>();
  for (const block of fn.blocks) {
    while (!merged.has(block)) {
      const [next, other] = block.targets();
      if (!next || other || next === block || predecessors[next.index].length > 1) break;
      const instructions = block.edit();
      instructions.pop();
      for (const instr of next.instructions) instructions.push(instr);
      merged.add(next);
    }
  }
  fn.setBlocks(fn.blocks.filter((block) => !merged.has(block)));
}

/**
 * Cuts the layout where a block cannot run on into the next, and puts each run behind one that jumps to it, if it can.
 */
function chainRuns(fn: MachineFunction, context: PassContext): void {
  const leadsTo = (from: MachineBlock, to: MachineBlock | undefined): boolean =>
    to !== undefined && from.targets().includes(to);
  const runs: MachineBlock[][] = [];
  fn.blocks.forEach((block, index) => {
    if (index > 0 && leadsTo(fn.blocks[index - 1], block)) runs[runs.length - 1].push(block);
    else runs.push([block]);
  });
  const runStartingAt = new Map(runs.map((run) => [run[0], run]));
  const placed = new Set<MachineBlock[]>();
  for (const first of runs) {
    for (let run: MachineBlock[] | undefined = first; run && !placed.has(run);) {
      placed.add(run);
      const targets: readonly MachineBlock[] = run[run.length - 1].targets();
      run = targets.map((target) => runStartingAt.get(target)).findLast((next) => next && !placed.has(next));
      if (run) context.remark('Moved a block up to follow the one that jumps to it', run[0]);
    }
  }
  fn.setBlocks([...placed].flat());
}

function fallThrough(block: MachineBlock, next: MachineBlock | undefined): void {
  const [jump, conditional] = block.instructions.slice(block.branchStart).reverse();
  if (!next || !jump.target) return;
  if (conditional?.target === next) {
    reverseCondition(block, conditional);
    conditional.setUse(0, label(jump.target));
  } else if (jump.target !== next) {
    return;
  }
  block.edit().pop();
}

/** Where it can, this reverses the compare and not the branch, so that the code reads "jump if this holds". */
function reverseCondition({ instructions }: MachineBlock, branch: MachineInstr): void {
  const previous = instructions.findLast(
    (instr) => instr !== branch && (instr.opcode.readsScc || instr.opcode.writesScc),
  );
  const reversed = branch.name === 's_cbranch_scc1' && previous?.opcode.inverse ? previous : branch;
  reversed.setOpcode(opcodeNamed(defined(reversed.opcode.inverse, 'the opposite condition')));
}
