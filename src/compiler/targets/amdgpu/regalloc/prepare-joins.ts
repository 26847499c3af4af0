/**
 * Uses what SSA form still shows about each divergent `if`.
 *
 * A VGPR that only the second arm of an if/else needs looks live all through the first, although the lanes that run the
 * first arm never read it again. A phi that is undefined from the first arm says so, and frees the register there.
 *
 * Two smaller things: the masks that an if/else merges get their first values together, before it, so that switching
 * arms is two adjacent instructions; and the restore of an `if` without an else is marked as waking every lane.
 *
 * Upstream: SIOptimizeVGPRLiveRange.
 */
import type { MachinePass, PassContext } from '../../../pass/pass.ts';
import { opcodeNamed } from '../isa/opcodes.ts';
import { keyOf, registerBank, type Register } from '../isa/registers.ts';
import type { MachineBlock } from '../mir/block.ts';
import type { MachineFunction } from '../mir/function.ts';
import type { MachineInstr } from '../mir/instruction.ts';
import { dominatorsOf } from '../mir/loops.ts';
import { isSgpr, renamed, tupleOf, UNDEF } from '../mir/operand.ts';
import { machinePass } from '../mir/pass.ts';
import { computeLiveness, readInParkedLanes, registerWithKey, trackedRegisters } from './liveness.ts';

export const prepareJoins: MachinePass = machinePass({
  name: 'si-opt-vgpr-liverange',
  summary: 'Let the first arm of an if/else reuse VGPRs that only the second needs',
  explanation:
    'The wave runs both arms, but each lane runs one, and a VGPR has a separate value in each lane. So the first arm ' +
    'may overwrite a register that still holds something for the lanes that are waiting for the second.',
  run(fn, context) {
    markFullRestores(fn);
    const regions = fn.blocks.map(ifElseAt).filter((region) => region !== undefined);
    for (const region of regions) hoistInitialMasks(fn, region);
    if (regions.length > 0) shortenRanges(fn, regions, context);
  },
});

function markFullRestores(fn: MachineFunction): void {
  const wholeMasks = new Set(fn.instructionsWhere(({ name }) => name === 'si_if').map(({ writes }) => writes[0]));
  fn.forEachInstr((instr) => {
    if (instr.name === 'si_end_cf' && wholeMasks.has(instr.reads[0])) instr.setOpcode(opcodeNamed('si_end_if'));
  });
}

interface IfElse {
  /** The block whose branch bypasses the first arm. */
  readonly head: MachineBlock;
  readonly flow: MachineBlock;
  readonly secondArm: MachineBlock;
  readonly join: MachineBlock;
}

function hoistInitialMasks(fn: MachineFunction, { head, flow, join }: IfElse): void {
  for (const phi of join.phis()) {
    const [result] = phi.defs;
    const edge = phi.incoming.indexOf(flow);
    if (!isSgpr(result) || phi.uses[edge].kind !== 'immediate') continue;
    const mask = fn.createTuple('sgpr', result.registers.length);
    head.edit().splice(head.bodyEnd, 0, fn.createInstr('copy', [mask], [phi.uses[edge]], phi));
    phi.setUse(edge, mask);
  }
}

function shortenRanges(fn: MachineFunction, regions: readonly IfElse[], context: PassContext): void {
  const cfg = fn.cfg();
  const { liveIn } = computeLiveness(fn, cfg);
  const dominators = dominatorsOf(fn);
  const readers = findReaders(fn, new Set(regions.flatMap(({ flow }) => liveIn[flow.index])));
  const pinned = readInParkedLanes(fn);
  // Inner regions go first, so that the phis they add are renamed by the regions around them.
  for (const { head, flow, secondArm, join } of regions.toReversed()) {
    const incoming = cfg.predecessors[flow.index].map((index) => fn.blocks[index]);
    if (!incoming.includes(head) || cfg.predecessors[secondArm.index].length > 1) continue;
    const liveAfter = new Set(liveIn[join.index]);
    for (const key of liveIn[flow.index]) {
      const register = registerWithKey(fn, key);
      if (registerBank(register) !== 'vgpr' || liveAfter.has(key) || pinned.has(register)) continue;
      const later = (readers.get(register) ?? []).filter(({ block }) => dominators.dominates(flow.index, block.index));
      if (later.length === 0 || !later.every(({ block }) => dominators.dominates(secondArm.index, block.index)))
        continue;

      const result = fn.createTuple('vgpr');
      const inputs = incoming.map((block) => (block === head ? tupleOf([register]) : UNDEF));
      const phi = fn.createInstr('phi', [result], [], flow);
      phi.setIncoming(inputs, incoming);
      flow.edit().unshift(phi);
      for (const reader of later) replaceRegister(reader, register, result.registers[0]);
      const others = (readers.get(register) ?? []).filter((reader) => !later.includes(reader));
      readers.set(register, [...others, { instr: phi, index: incoming.indexOf(head), block: head }]);
      context.remark('Only the second arm reads this value, so the first may reuse its register', phi);
    }
  }
}

function ifElseAt(head: MachineBlock): IfElse | undefined {
  if (head.instructions[head.bodyEnd].name !== 'si_if_else') return undefined;
  const [flow] = head.targets();
  const [join, secondArm] = flow.targets();
  return flow.instructions[flow.bodyEnd].name === 'si_else' && secondArm ? { head, flow, secondArm, join } : undefined;
}

/** An operand, and the block where it is read: for a phi, the predecessor. */
interface Reader {
  readonly instr: MachineInstr;
  readonly index: number;
  readonly block: MachineBlock;
}

/** The instructions that read each VGPR whose key is in `keys`. */
function findReaders(fn: MachineFunction, keys: ReadonlySet<number>): Map<Register, Reader[]> {
  const readers = new Map<Register, Reader[]>();
  const isWanted = (register: Register): boolean => registerBank(register) === 'vgpr' && keys.has(keyOf(register));
  fn.forEachInstr((instr, block) => {
    if (!instr.reads.some(isWanted)) return;
    instr.uses.forEach((use, index) => {
      for (const register of trackedRegisters(use).filter(isWanted)) {
        const reader = { instr, index, block: instr.incoming.at(index) ?? block };
        if (!readers.get(register)?.push(reader)) readers.set(register, [reader]);
      }
    });
  });
  return readers;
}

function replaceRegister({ instr, index }: Reader, old: Register, replacement: Register): void {
  const use = instr.uses[index];
  if (use.kind !== 'tuple') return;
  instr.setUse(
    index,
    renamed(use, (register) => (register === old ? replacement : register)),
  );
}
