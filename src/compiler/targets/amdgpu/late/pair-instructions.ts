/**
 * Marks neighbouring vector instructions that can be issued as one. They stay two instructions until they are printed,
 * so each keeps its line of the source.
 *
 * Upstream: GCNCreateVOPD.
 */
import type { MachinePass } from '../../../pass/pass.ts';
import { counted } from '../../../pass/wording.ts';
import { registerIndex } from '../isa/registers.ts';
import type { Subtarget } from '../isa/subtarget.ts';
import type { MachineFunction } from '../mir/function.ts';
import { withModifiers, type MachineInstr } from '../mir/instruction.ts';
import { literalsOf } from '../mir/legality.ts';
import { isSgpr, isVgpr, overlaps, registersOf, type Operand } from '../mir/operand.ts';
import { machinePass } from '../mir/pass.ts';

export const pairInstructions: MachinePass = machinePass({
  name: 'gcn-create-vopd',
  summary: 'Issue two vector instructions at once',
  explanation:
    'From RDNA 3 on, a wave32 can start two simple operations in one cycle, written `v_dual_… :: v_dual_…`. They must not ' +
    'depend on each other, and their registers must lie in different banks.',
  form: 'physical',
  run(fn, context) {
    const { subtarget } = fn;
    if (context.options.optLevel === 0 || !subtarget.extensions.has('rdna3') || subtarget.waveSize !== 32) return;
    let pairs = 0;
    for (const { instructions } of fn.blocks) {
      for (let at = 0; at + 1 < instructions.length; at++) {
        if (!canPair(instructions[at], instructions[at + 1], subtarget)) continue;
        instructions[at].setModifiers(withModifiers(instructions[at].modifiers, { dual: true }));
        at++;
        pairs++;
      }
    }
    if (pairs > 0) context.remark(`Made ${counted(pairs, 'pair')}`);
  },
});

/** For a pass that may have put a pause between the two. */
export function undoPartedPairs({ blocks, subtarget }: MachineFunction): void {
  for (const { instructions } of blocks) {
    instructions.forEach((instr, at) => {
      if (instr.opcode.unit === 'valu' && instr.modifiers.dual && !canPair(instr, instructions[at + 1], subtarget))
        instr.setModifiers({ ...instr.modifiers, dual: false });
    });
  }
}

// prettier-ignore
const FIRST_HALVES = new Set([
  'v_mov_b32', 'v_cndmask_b32', 'v_add_f32', 'v_sub_f32', 'v_subrev_f32', 'v_mul_f32', 'v_min_f32', 'v_max_f32',
  'v_fmac_f32', 'v_fmaak_f32', 'v_fmamk_f32',
]);
const SECOND_HALVES = new Set([...FIRST_HALVES, 'v_add_u32', 'v_lshlrev_b32', 'v_and_b32']);
const MOST_SCALAR_SOURCES = 2;

function canPair(first: MachineInstr, second: MachineInstr, subtarget: Subtarget): boolean {
  const isPlain = ({ isShort, opcode, modifiers }: MachineInstr): boolean =>
    (isShort || opcode.shortOnly === true) && !modifiers.dpp && !modifiers.readsParkedLanes;
  if (!FIRST_HALVES.has(first.name) || !SECOND_HALVES.has(second.name) || !isPlain(first) || !isPlain(second))
    return false;
  const uses = [...first.uses, ...second.uses];
  if (second.uses.some((use) => overlaps(use, first.defs[0])) || uses.some(({ kind }) => kind === 'symbol'))
    return false;
  const [ours, theirs] = [first, second].map(banksOf);
  if (ours.some((bank, port) => bank !== undefined && bank === theirs[port])) return false;
  const literals = new Set([first, second].flatMap((half) => literalsOf(half, subtarget)));
  return literals.size <= 1 && literals.size + new Set(registersOf(uses.filter(isSgpr))).size <= MOST_SCALAR_SOURCES;
}

/** The bank that the result and each source takes. Results and addends have two banks, and other sources four. */
function banksOf({ defs: [result], uses }: MachineInstr): (number | undefined)[] {
  const bankOf = (operand: Operand | undefined, banks: number): number | undefined =>
    operand?.kind === 'tuple' && isVgpr(operand) ? registerIndex(operand.registers[0]) % banks : undefined;
  return [bankOf(result, 2), bankOf(uses[0], 4), bankOf(uses.at(1), 4), bankOf(uses.at(2), 2)];
}
