/**
 * Some pairs of instructions give wrong results when they run too close together, and the hardware does not notice.
 * Each row of the table is one such pair. This pass comes after all that add, remove or move instructions.
 *
 * Upstream: GCNHazardRecognizer.
 */
import type { MachinePass, PassContext } from '../../../pass/pass.ts';
import type { HazardName } from '../isa/features.ts';
import { registerIndex, M0_INDEX, registerBank, VCC_INDEX, type Register } from '../isa/registers.ts';
import type { Subtarget } from '../isa/subtarget.ts';
import { MachineBuilder } from '../mir/builder.ts';
import type { MachineFunction } from '../mir/function.ts';
import { withModifiers, type MachineInstr, type Modifiers } from '../mir/instruction.ts';
import { immediate, isSgpr, isVector, isVgpr, registersOf, startsAtSgpr, type Operand } from '../mir/operand.ts';
import { machinePass } from '../mir/pass.ts';
import {
  delayRelocations,
  MEMORY_SOURCES,
  SALU_RESULTS,
  VALU_RESULTS,
  VALU_SGPR_RESULTS,
  VALU_VCC_RESULTS,
  waitsFor,
} from './dependency-waits.ts';
import { yieldAfterExports } from './export-priority.ts';
import { cycles, History, type Cost } from './history.ts';
import { followsMfma, multipliesWmmaResult } from './matrix-hazards.ts';
import { undoPartedPairs } from './pair-instructions.ts';
import { waitForRewrittenSgprs } from './sgpr-rewrites.ts';

interface Hazard {
  /** By which a processor says that it has the hazard. */
  readonly name: HazardName;
  readonly description: string;
  /** The modes in which it arises, if not in all. */
  readonly appliesTo?: (subtarget: Subtarget, fn: MachineFunction) => boolean;
  /** How far the instruction is from being safe: in idle cycles, unless `dependencyWait` is the cure. */
  readonly shortfall: (instr: MachineInstr, history: History, subtarget: Subtarget) => number;
  /** The operand of the `s_waitcnt_depctr` that cures it. */
  readonly dependencyWait?: number;
  /** A wait that the instruction itself can hold, and that cures it. */
  readonly ownWait?: Modifiers;
  /** Only a vector instruction between the two cures it. */
  readonly needsVectorNop?: boolean;
  /** The cure goes after the instruction and not before it. */
  readonly isCuredAfter?: boolean;
}

const isWave64 = ({ waveSize }: Subtarget): boolean => waveSize === 64;
const isValu = (instr: MachineInstr): boolean => instr.runsOn('valu');
const isSalu = (instr: MachineInstr): boolean => instr.runsOn('salu');
const isTranscendental = ({ opcode, modifiers }: MachineInstr): boolean =>
  opcode.transcendental ?? modifiers.asm?.hasTranscendental ?? false;
const multipliesMatrices = (_: Subtarget, fn: MachineFunction): boolean =>
  fn.instructions().some(({ opcode }) => opcode.matrix);
const isMaskRegister = (register: Register): boolean =>
  registerBank(register) === 'sgpr' && registerIndex(register) <= VCC_INDEX + 1;
const isVcc = (register: Register): boolean => isMaskRegister(register) && registerIndex(register) >= VCC_INDEX;
const writes = (instr: MachineInstr, registers: readonly Register[]): boolean =>
  instr.writes.some((register) => registers.includes(register));

/** Counts vector instructions. A pair is one. Memory instructions and the cure itself wait for all of their results. */
const vectorSteps: Cost = (instr) => {
  const { unit } = instr.opcode;
  return unit === 'vmem' || unit === 'lds' || unit === 'export' || waitsFor(instr, VALU_RESULTS)
    ? Infinity
    : Number(unit === 'valu' && !instr.modifiers.dual);
};

/** The common kind: some operands must not have been written by a certain unit in the last few cycles. */
function afterWrite(
  window: number,
  isWriter: (instr: MachineInstr) => boolean,
  operandsAtRisk: (instr: MachineInstr) => readonly Operand[] | false,
): Hazard['shortfall'] {
  return (instr, history) => {
    const operands = operandsAtRisk(instr);
    if (!operands) return 0;
    const registers = registersOf(operands);
    return registers.length === 0
      ? 0
      : history.remaining(window, cycles, (earlier) => isWriter(earlier) && writes(earlier, registers));
  };
}

/** Attribute loads overtake other instructions, so a recent one of the given kind must not mention their result. */
function loadsAttributeOver(
  isAtRisk: (instr: MachineInstr) => boolean,
  window: number,
  cost: Cost,
): Hazard['shortfall'] {
  return (instr, history) => {
    if (instr.opcode.unit !== 'attribute') return 0;
    const isCulprit = (earlier: MachineInstr): boolean =>
      isAtRisk(earlier) && writes(instr, earlier.writes.concat(earlier.reads));
    return history.remaining(window, cost, isCulprit);
  };
}

const HAZARDS: readonly Hazard[] = [
  {
    name: 'vectorSgprToMemory',
    description: 'a vector memory instruction reads an SGPR that the vector unit wrote',
    shortfall: afterWrite(5, isValu, (instr) => instr.runsOn('vmem') && instr.uses.filter(isSgpr)),
  },
  {
    name: 'vectorSgprToScalarLoad',
    description: 'a scalar load reads an SGPR that the vector unit wrote',
    shortfall: afterWrite(4, isValu, (instr) => instr.runsOn('smem') && instr.uses),
  },
  {
    name: 'scalarSgprToBufferLoad',
    description: 'a scalar buffer load reads an SGPR that the scalar unit wrote',
    shortfall: afterWrite(4, isSalu, ({ opcode, uses }) => opcode.memory?.transfer?.family === 's_buffer' && uses),
  },
  {
    name: 'laneSelect',
    description: 'a lane is selected by an SGPR that the vector unit wrote',
    shortfall: afterWrite(
      4,
      isValu,
      ({ name, uses }) => (name === 'v_readlane_b32' || name === 'v_writelane_b32') && [uses[1]],
    ),
  },
  {
    name: 'divFmas',
    description: 'v_div_fmas reads a VCC that the vector unit wrote',
    shortfall: afterWrite(
      4,
      isValu,
      ({ name, uses }) => (name === 'v_div_fmas_f32' || name === 'v_div_fmas_f64') && [uses[3]],
    ),
  },
  {
    name: 'dpp',
    description: "DPP reads another lane's fresh result",
    shortfall: afterWrite(
      2,
      isValu,
      ({ opcode, modifiers, uses }) => opcode.unit === 'valu' && modifiers.dpp !== undefined && uses,
    ),
  },
  {
    name: 'm0',
    description: 'M0 is read straight after it is written',
    shortfall: ({ opcode }, history) =>
      opcode.readsM0 ? history.remaining(1, cycles, ({ defs }) => defs.some((def) => startsAtSgpr(def, M0_INDEX))) : 0,
  },
  {
    name: 'setreg',
    description: 'a hardware register is used straight after it is set',
    shortfall: ({ opcode }, history) =>
      opcode.hardwareRegister
        ? history.remaining(2, cycles, (earlier) => earlier.opcode.hardwareRegister === 'write')
        : 0,
  },
  {
    name: 'slowWideStore',
    description: 'the data of a wide store is overwritten',
    shortfall: (instr, history) => overwritesWideStore(2, instr, history),
  },
  {
    name: 'wideStore',
    description: 'the data of a wide store is overwritten',
    shortfall: (instr, history) => overwritesWideStore(1, instr, history),
  },
  {
    name: 'dotResult',
    description: 'the result of a dot product is read or overwritten',
    shortfall: followsDotProduct,
  },
  {
    name: 'mfma',
    description: 'a matrix product has not finished',
    appliesTo: multipliesMatrices,
    shortfall: followsMfma,
  },
  {
    name: 'mfma',
    description: 'a matrix product reads a fresh result',
    shortfall: afterWrite(
      2,
      (earlier) => isValu(earlier) && !earlier.opcode.matrix,
      ({ opcode, uses }) => opcode.matrix !== undefined && uses,
    ),
  },
  {
    name: 'wmma',
    description: 'the result of a matrix product is a factor of the next',
    shortfall: multipliesWmmaResult,
    needsVectorNop: true,
  },
  {
    name: 'vectorSgprToVector',
    description: 'the vector unit reads an SGPR that it wrote',
    shortfall: afterWrite(2, isValu, (instr) => isValu(instr) && instr.uses.filter(isSgpr)),
  },
  {
    name: 'vectorToLaneRead',
    description: 'a lane of a fresh result is read',
    shortfall: afterWrite(
      1,
      isValu,
      ({ name, uses }) => (name === 'v_readlane_b32' || name === 'v_readfirstlane_b32') && [uses[0]],
    ),
  },
  {
    name: 'transcendentalForwarding',
    description: 'a transcendental result is read',
    shortfall: afterWrite(1, isTranscendental, (instr) => isValu(instr) && !instr.opcode.transcendental && instr.uses),
  },
  {
    name: 'replay',
    description: 'a page fault would replay loads whose addresses are overwritten',
    appliesTo: ({ mayReplay }) => mayReplay,
    shortfall: breaksReplay,
  },
  {
    name: 'transcendentalUse',
    description: 'a transcendental result is read',
    shortfall: readsTranscendental,
    dependencyWait: VALU_RESULTS,
  },
  {
    name: 'attributeOverVector',
    description: 'an attribute is loaded into a register that the vector unit is still using',
    shortfall: loadsAttributeOver(isValu, 16, vectorSteps),
    ownWait: { waitVdst: 0 },
  },
  {
    name: 'attributeOverMemory',
    description: 'an attribute is loaded into a register that a memory instruction is still reading',
    shortfall: loadsAttributeOver(
      ({ opcode }) => opcode.unit === 'vmem' || opcode.unit === 'lds',
      1,
      (instr) => (isValu(instr) || instr.opcode.unit === 'export' || waitsFor(instr, MEMORY_SOURCES) ? Infinity : 0),
    ),
    dependencyWait: MEMORY_SOURCES,
  },
  {
    name: 'partialForwarding',
    description: 'results from both sides of an EXEC change are read together',
    appliesTo: isWave64,
    shortfall: readsAcrossExecChange,
    dependencyWait: VALU_RESULTS,
  },
  {
    name: 'maskOverwrite',
    description: 'the scalar unit overwrote a lane mask that the vector unit was reading',
    appliesTo: isWave64,
    shortfall: overwritesMask(isSalu, isMaskRegister),
    isCuredAfter: true,
    dependencyWait: SALU_RESULTS,
  },
  {
    name: 'maskOverwrite',
    description: 'the vector unit overwrote VCC while it was reading it as a lane mask',
    appliesTo: isWave64,
    shortfall: overwritesMask(isValu, isVcc),
    isCuredAfter: true,
    dependencyWait: VALU_VCC_RESULTS,
  },
  {
    name: 'maskOverwrite',
    description: 'the vector unit overwrote a lane mask that it was reading',
    appliesTo: isWave64,
    shortfall: overwritesMask(isValu, (register) => isMaskRegister(register) && !isVcc(register)),
    isCuredAfter: true,
    dependencyWait: VALU_SGPR_RESULTS,
  },
];

export const fixHazards: MachinePass = machinePass({
  name: 'post-RA-hazard-rec',
  summary: 'Keep apart the instructions that must not run close together',
  explanation:
    'The hardware leaves a few dependencies unchecked, such as a memory instruction reading an SGPR that a vector ' +
    'instruction has just written. Where nothing else separates the two, an `s_nop` or a dependency wait does.',
  form: 'physical',
  run(fn, context) {
    const { subtarget } = fn;
    const hazards = HAZARDS.filter(
      ({ name, appliesTo }) => subtarget.hazards.includes(name) && (appliesTo?.(subtarget, fn) ?? true),
    );
    const cfg = fn.cfg();
    for (const block of fn.blocks) {
      const builder = new MachineBuilder(fn);
      const history = new History(fn, cfg, block, builder.output);
      const pauses = new Set<MachineInstr>();
      for (const instr of block.instructions) {
        builder.from = instr;
        const curedAfter: Hazard[] = [];
        for (let at = 0; at < hazards.length; at++) {
          const hazard = hazards[at];
          const missing = hazard.shortfall(instr, history, subtarget);
          if (missing > 0 && hazard.isCuredAfter) curedAfter.push(hazard);
          else if (missing > 0 && hazard.ownWait) instr.setModifiers(withModifiers(instr.modifiers, hazard.ownWait));
          else if (missing > 0) pauses.add(cure(hazard, missing, builder, context));
        }
        builder.output.push(instr);
        for (const hazard of curedAfter) pauses.add(cure(hazard, 1, builder, context));
      }
      block.setInstructions(builder.output);
      delayRelocations(block.instructions, pauses);
    }
    if (subtarget.hazards.includes('sgprRewrite')) waitForRewrittenSgprs(fn, context);
    if (subtarget.needsExportPriority) yieldAfterExports(fn, context);
    undoPartedPairs(fn);
  },
});

/** Only matrix products need more, and never twice as many. */
const LONGEST_NOP = 16;

function cure(
  { dependencyWait, needsVectorNop, description }: Hazard,
  missing: number,
  builder: MachineBuilder,
  context: PassContext,
): MachineInstr {
  const count = (missing - 1) % LONGEST_NOP;
  if (!dependencyWait && missing > LONGEST_NOP) builder.append('s_nop', [], [immediate(LONGEST_NOP - 1)]);
  const pause = needsVectorNop
    ? builder.append('v_nop', [], [])
    : builder.append(dependencyWait ? 's_waitcnt_depctr' : 's_nop', [], [immediate(dependencyWait ?? count)]);
  context.remark(`Added a pause, because ${description}`, pause, builder.from);
  return pause;
}

function overwritesWideStore(window: number, instr: MachineInstr, history: History): number {
  if (!isValu(instr)) return 0;
  const isOverwritten = (use: Operand): boolean =>
    use.kind === 'tuple' && use.registers.length > 2 && isVector(use) && writes(instr, use.registers);
  return history.remaining(window, cycles, (earlier) => earlier.runsOn('vmem') && earlier.uses.some(isOverwritten));
}

/** Only the same kind of product can take the result at once, and only as its addend. */
function followsDotProduct(instr: MachineInstr, history: History): number {
  const { opcode, defs, uses } = instr;
  if (!uses.some(isVgpr) && !defs.some(isVgpr)) return 0;
  const atRisk = (dot: MachineInstr): Operand[] => (dot.opcode === opcode ? uses.slice(0, 2) : [...uses, ...defs]);
  return history.remaining(
    3,
    cycles,
    (earlier) => earlier.opcode.isDot === true && writes(earlier, registersOf(atRisk(earlier))),
  );
}

/** Adjacent memory instructions of one kind are replayed together, so none may overwrite what any of them reads. */
function breaksReplay(instr: MachineInstr, { before }: History): number {
  const { unit } = instr.opcode;
  if (unit !== 'smem' && unit !== 'vmem') return 0;
  const clause = [instr];
  for (let position = before.length - 1; before[position]?.opcode.unit === unit; position--) {
    if (clause.push(before[position]) > LONGEST_CLAUSE) return 1;
  }
  if (clause.slice(1).every(({ defs }) => defs.length === 0)) return 0;
  const read = registersOf(clause.flatMap(({ uses }) => uses));
  return Number(instr.opcode.memory?.access !== 'load' || clause.some((member) => writes(member, read)));
}

/** Longer runs are broken up anyway, which bounds the search. */
const LONGEST_CLAUSE = 64;

function readsTranscendental(instr: MachineInstr, history: History): number {
  if (!isValu(instr)) return 0;
  const sources = registersOf(instr.uses.filter(isVgpr));
  if (sources.length === 0) return 0;
  return history.remaining(6, vectorSteps, (earlier) => isTranscendental(earlier) && writes(earlier, sources));
}

/** Errs on the safe side: it asks only that an EXEC write and the writes of two sources are all recent. */
function readsAcrossExecChange(instr: MachineInstr, history: History): number {
  const sources = isValu(instr) ? [...new Set(registersOf(instr.uses.filter(isVgpr)))] : [];
  const isRecent = (isCulprit: (earlier: MachineInstr) => boolean): boolean =>
    history.remaining(9, vectorSteps, isCulprit) > 0;
  if (sources.length < 2 || !isRecent((earlier) => earlier.changesExec)) return 0;
  return Number(
    sources.filter((source) => isRecent((earlier) => isValu(earlier) && writes(earlier, [source]))).length >= 2,
  );
}

/**
 * The danger lasts from the read of a mask until an ALU next writes it, however far off that is. A load does not end
 * it.
 */
function overwritesMask(
  isWriter: (instr: MachineInstr) => boolean,
  isWatched: (register: Register) => boolean,
): Hazard['shortfall'] {
  const masksOf = ({ opcode, uses }: MachineInstr): Operand[] =>
    uses.filter((use, index) => (opcode.variadic ? isSgpr(use) : opcode.uses[index].kind === 'mask'));
  return (instr, history) => {
    const isBeingRead = (register: Register): boolean =>
      history.remaining(
        1,
        (earlier) => ((isSalu(earlier) || isValu(earlier)) && writes(earlier, [register]) ? Infinity : 0),
        (earlier) => isValu(earlier) && registersOf(masksOf(earlier)).includes(register),
      ) > 0;
    return Number(isWriter(instr) && instr.writes.filter(isWatched).some(isBeingRead));
  };
}
