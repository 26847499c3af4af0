/**
 * Gives every virtual register a physical one, which it keeps for its whole life. Groups that find no room are spilled
 * and the attempt is repeated; the temporaries that spilling leaves are placed first, so this always ends.
 *
 * Because a value never moves, no edge needs repair code. Callees are allocated first, so that a call costs its caller
 * only the VGPRs that the callee really uses.
 *
 * Upstream: RAGreedy and VirtRegRewriter. We split only the live ranges that find no room.
 */
import type { MachinePass, Options, PassContext } from '../../../pass/pass.ts';
import { assert } from '../../../support/assert.ts';
import { InputError } from '../../../support/diagnostics.ts';
import { Probe } from '../../../support/probe.ts';
import { AGPR_START_ALIGNMENT, mostVectorRegisters, vgprBudget } from '../isa/occupancy.ts';
import type { Bank } from '../isa/opcode.ts';
import {
  registerIndex,
  isSpecial,
  physicalRegister,
  registerBank,
  VCC_INDEX,
  VGPR_COUNT,
  type Register,
} from '../isa/registers.ts';
import { calleeOf, calleesFirst } from '../mir/call-graph.ts';
import { callsOf, firstPreserved, layOutInputs } from '../mir/convention.ts';
import { FrameLayout } from '../mir/frame.ts';
import type { MachineFunction } from '../mir/function.ts';
import type { MachineInstr } from '../mir/instruction.ts';
import { loopsOf } from '../mir/loops.ts';
import type { MachineModule } from '../mir/module.ts';
import { isVgpr, physicalTuple, registersOf, vccOf } from '../mir/operand.ts';
import { machinePass } from '../mir/pass.ts';
import { buildLiveRanges, type ClobberList, type LiveRanges } from './build-ranges.ts';
import { findCandidates } from './candidates.ts';
import { CAP_FLAGS, requestedCaps } from './caps.ts';
import { findAssignmentError, type Assignment } from './check.ts';
import { findConstants } from './constants.ts';
import { Groups, type Group } from './groups.ts';
import { readInParkedLanes } from './liveness.ts';
import { moveToAgprs } from './move-to-agprs.ts';
import { placeGroups, type Placement } from './place.ts';
import { recordAllocation } from './pressure.ts';
import { renameRegisters } from './rename.ts';
import { Spiller } from './spill.ts';

/** A round's best placements, before anything is spilled or renamed. */
export interface Round {
  readonly fn: MachineFunction;
  readonly live: LiveRanges;
  readonly placements: Record<Bank, Placement>;
}

export const allocationProbe = new Probe<Round>();

/** AGPRs leave at least this many of a wave's vector registers. */
const VGPRS_BESIDE_AGPRS = 32;

export const allocateRegisters: MachinePass = machinePass({
  name: 'amdgpu-regalloc',
  summary: 'Assign physical registers, spilling what does not fit',
  explanation:
    'Values that are live at the same time need different registers, and the more VGPRs a wave takes, the fewer waves ' +
    'run at once. SGPRs that do not fit are kept in single lanes of a VGPR, and VGPRs that do not fit in AGPRs or private memory.',
  flags: Object.values(CAP_FLAGS),
  form: 'virtual',
  order: calleesFirst,
  run(fn, context, module) {
    const clobbersOf: ClobberList = (call) => clobberedBy(call, module);
    const assignment = assignOrSpill(fn, clobbersOf, context.options);
    if (context.options.verifyMachineCode) {
      const error = findAssignmentError(fn, assignment, clobbersOf);
      assert(error === undefined, `the assignment is sound, but ${error}`);
    }
    renameRegisters(fn, assignment);
    fn.form = 'physical';
    measureUsage(fn, clobbersOf);
    explain(fn, context);
  },
});

function assignOrSpill(fn: MachineFunction, clobbersOf: ClobberList, options: Options): Assignment {
  const cfg = fn.cfg();
  const loops = loopsOf(fn);
  const spiller = new Spiller(fn);
  const pinned = readInParkedLanes(fn);
  const isSpillable = ({ cells }: Group): boolean =>
    !spiller.temporaries.has(cells[0].members[0]) && !cells.some(({ members }) => pinned.has(members[0]));
  const caps = requestedCaps(fn, options);
  let vgprLimit = vgprBudget(fn.maxWorkgroupSize, fn.subtarget);
  const most = mostVectorRegisters(fn.subtarget);
  const spareVgprs = Number(riskyShiftAmounts(fn).length > 0);
  for (;;) {
    const live = buildLiveRanges(fn, cfg, clobbersOf);
    const groups = new Groups(fn, live);
    const candidates = findCandidates(fn, groups, loops);
    const frame = new FrameLayout(fn);
    const place = (bank: Bank, limit: number): Placement =>
      placeGroups({
        bank,
        candidates: candidates.filter(({ group }) => group.bank === bank),
        groups,
        live,
        limit,
        reserved: new Set(frame.reservedSgprs()),
        maskWidth: fn.subtarget.maskWidth,
        isSpillable,
      });
    const sgprs = place('sgpr', Math.min(caps.sgpr, fn.subtarget.addressableSgprs));
    const vectorLimit = Math.min(caps.vgpr, vgprLimit);
    const agprs = place('agpr', Math.min(VGPR_COUNT, vectorLimit - VGPRS_BESIDE_AGPRS));
    const besideAgprs = agprs.count > 0 ? (vectorLimit - agprs.count) & -AGPR_START_ALIGNMENT : vectorLimit;
    const vgprs = place('vgpr', Math.min(VGPR_COUNT, besideAgprs) - spareVgprs - frame.laneVgprCount(sgprs.count));
    allocationProbe.report?.({ fn, live, placements: { sgpr: sgprs, vgpr: vgprs, agpr: agprs } });
    const failed = [...sgprs.failed, ...vgprs.failed, ...agprs.failed].map(({ group }) => group);
    if (failed.length === 0) {
      const assignment = assignmentFrom(groups, { sgpr: sgprs, vgpr: vgprs, agpr: agprs });
      checkInlineAssembly(fn, frame.reservedSgprs());
      recordAllocation(fn, live, assignment);
      return assignment;
    }

    const stuck = failed.find((group) => !isSpillable(group));
    const capped = stuck?.bank === 'sgpr' ? 'sgpr' : 'vgpr';
    if (!stuck) makeRoom(fn, failed, spiller, [sgprs, vgprs], vectorLimit === 2 * VGPR_COUNT);
    else if (caps[capped] < most) caps[capped]++;
    else if (capped === 'vgpr' && vgprLimit < most) vgprLimit = most;
    else
      throw new InputError(
        `Reconverge cannot fit @${fn.name} into the ${stuck.bank.toUpperCase()}s that there are`,
        fn.source.origin.span,
      );
  }
}

/** Constants are made again, which is cheaper even than an AGPR. */
function makeRoom(
  fn: MachineFunction,
  failed: readonly Group[],
  spiller: Spiller,
  placements: readonly Placement[],
  hasFreeAgprs: boolean,
): void {
  if (!hasFreeAgprs) return spiller.spill(failed, placements);
  const constants = findConstants(fn);
  const moved = new Set(
    failed.filter(({ bank, cells }) => bank === 'vgpr' && !cells.every(({ members }) => constants.has(members[0]))),
  );
  spiller.spill(
    failed.filter((group) => !moved.has(group)),
    placements,
  );
  moveToAgprs(fn, [...moved], spiller.temporaries);
}

function assignmentFrom(groups: Groups, placements: Record<Bank, Placement>): Assignment {
  return (register) => {
    const { group, offset } = groups.cellOf(register);
    return physicalRegister(group.bank, placements[group.bank].bases[group.key] + offset);
  };
}

/** Text without instructions overwrites nothing, whatever it claims. */
function checkInlineAssembly(fn: MachineFunction, reserved: readonly Register[]): void {
  for (const { modifiers, defs, uses, origin } of fn.instructionsWhere(({ name }) => name === 'inline_asm')) {
    const written = registersOf(modifiers.asm?.units.length ? [...defs, ...uses] : uses);
    const taken = written.find((register) => reserved.includes(register));
    if (taken)
      throw new InputError(
        `inline assembly cannot have s${registerIndex(taken)}, which Reconverge keeps for the stack here`,
        origin.span,
      );
  }
}

function clobberedBy(call: MachineInstr, module: MachineModule): Register[] {
  const { sgpr, vgpr } = firstPreserved([...call.defs, ...call.uses.slice(1)]);
  const callee = calleeOf(call, module);
  const vgprs = callee?.form === 'physical' ? Math.min(vgpr, callee.usage.vgprs) : vgpr;
  const agprs = callee?.form === 'physical' ? callee.usage.agprs : module.subtarget.hasAgprs ? VGPR_COUNT : 0;
  const tuples = [
    physicalTuple('sgpr', 0, sgpr),
    vccOf(module.subtarget),
    physicalTuple('vgpr', 0, vgprs),
    physicalTuple('agpr', 0, agprs),
  ];
  return tuples.flatMap((tuple) => tuple.registers);
}

function measureUsage(fn: MachineFunction, clobbersOf: ClobberList): void {
  const { usage } = fn;
  const { counts } = layOutInputs(fn);
  [usage.sgprs, usage.vgprs] = [counts.sgpr, counts.vgpr];
  const note = (register: Register): void => {
    if (isSpecial(register)) return;
    const bank = registerBank(register);
    const index = registerIndex(register);
    if (bank === 'vgpr') usage.vgprs = Math.max(usage.vgprs, index + 1);
    else if (bank === 'agpr') usage.agprs = Math.max(usage.agprs, index + 1);
    else if (index >= VCC_INDEX) usage.usesVcc = true;
    else usage.sgprs = Math.max(usage.sgprs, index + 1);
  };
  fn.forEachInstr(({ writes }) => writes.forEach(note));
  for (const call of callsOf(fn)) {
    // A callee that is not known yet is taken to overwrite every AGPR, but costs only those that it turns out to use.
    const clobbered = clobbersOf(call);
    const mayUseAny = clobbered.includes(physicalRegister('agpr', VGPR_COUNT - 1));
    clobbered.filter((register) => registerBank(register) !== 'agpr' || !mayUseAny).forEach(note);
  }
  for (const index of riskyShiftAmounts(fn).map(registerIndex))
    if (index % 8 === 7) note(physicalRegister('vgpr', index + 1));
}

/** gfx90a shifts a pair wrongly if the amount is in the last VGPR of the wave's last block of eight. */
function riskyShiftAmounts(fn: MachineFunction): readonly Register[] {
  if (!fn.subtarget.hazards.includes('shiftAmountAtEnd')) return [];
  const amounts = fn
    .instructions()
    .flatMap(({ opcode: { shift }, uses }) => (shift?.bits === 64 ? [uses[shift.amount]] : []));
  return registersOf(amounts.filter(isVgpr));
}

function explain({ usage }: MachineFunction, context: PassContext): void {
  context.remark(
    `Assigned ${usage.sgprs} SGPRs and ${usage.vgprs} VGPRs${usage.agprs > 0 ? `, with ${usage.agprs} AGPRs` : ''}`,
  );
  if (usage.spilledSgprs > 0) context.missed(`Spilled ${usage.spilledSgprs} SGPRs to VGPR lanes`);
  if (usage.spilledVgprs > 0) context.missed(`Spilled ${usage.spilledVgprs} VGPRs to private memory`);
}
