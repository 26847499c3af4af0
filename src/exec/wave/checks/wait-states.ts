/** The hazards of gfx6 and gfx9: pairs of instructions that software must keep some wait states apart. */
import { breakRule } from '../faults.ts';
import type { Instruction } from '../instruction.ts';
import type { Generation } from '../processors.ts';
import { EXEC, M0, VCC, cellName, cellsOf, isVectorCell, type Cell } from '../registers.ts';

/** Something that an earlier instruction did to a register. */
type Cause = 'vector-write' | 'scalar-write' | 'late-read' | 'setreg';

interface Rule {
  readonly generations: readonly Generation[];
  readonly cause: Cause;
  readonly waitStates: number;
  /** The registers through which the cause would affect an instruction. */
  readonly exposed: (instruction: Instruction, mnemonic: string) => readonly Cell[] | undefined;
}

const EXEC_CELLS = cellsOf({ first: EXEC, count: 2 });
const VCC_CELLS = cellsOf({ first: VCC, count: 2 });
const M0_CELLS = cellsOf({ first: M0, count: 1 });

function when(condition: boolean | undefined, cells: readonly Cell[]): readonly Cell[] | undefined {
  return condition ? cells : undefined;
}

function hardwareRegisterOf({ traits }: Instruction): Cell[] {
  return traits.hardwareRegister === undefined ? [] : [traits.hardwareRegister];
}

const RULES: readonly Rule[] = [
  {
    generations: [6],
    cause: 'vector-write',
    waitStates: 4,
    exposed: ({ unit, reads }) => when(unit === 'scalar-memory', reads),
  },
  {
    generations: [6],
    cause: 'scalar-write',
    waitStates: 4,
    exposed: ({ reads }, name) => when(name.startsWith('s_buffer_load'), reads),
  },
  {
    generations: [9],
    cause: 'vector-write',
    waitStates: 5,
    exposed: ({ unit, reads }) => when(unit === 'vector-memory', reads)?.filter((cell) => !isVectorCell(cell)),
  },
  { generations: [6, 9], cause: 'vector-write', waitStates: 4, exposed: ({ traits }) => traits.laneSelect },
  {
    generations: [6, 9],
    cause: 'vector-write',
    waitStates: 4,
    exposed: (_, name) => when(name.startsWith('v_div_fmas'), VCC_CELLS),
  },
  {
    generations: [9],
    cause: 'vector-write',
    waitStates: 2,
    exposed: ({ traits, reads }) => when(traits.usesDpp, reads)?.filter(isVectorCell),
  },
  { generations: [9], cause: 'vector-write', waitStates: 5, exposed: ({ traits }) => when(traits.usesDpp, EXEC_CELLS) },
  {
    generations: [9],
    cause: 'scalar-write',
    waitStates: 1,
    exposed: (_, name) => when(name.startsWith('s_movrel'), M0_CELLS),
  },
  {
    generations: [9],
    cause: 'late-read',
    waitStates: 1,
    exposed: ({ unit, writes }) => when(unit === 'vector', writes),
  },
  {
    generations: [6, 9],
    cause: 'setreg',
    waitStates: 2,
    exposed: (each, name) => when(name === 's_getreg_b32', hardwareRegisterOf(each)),
  },
  { generations: [6], cause: 'setreg', waitStates: 1, exposed: hardwareRegisterOf },
  { generations: [9], cause: 'setreg', waitStates: 2, exposed: hardwareRegisterOf },
];

/** No rule asks for more. */
const LONGEST_HAZARD = 5;

function affected(instruction: Instruction, cause: Cause): readonly Cell[] | undefined {
  const { unit, writes, traits, statement } = instruction;
  switch (cause) {
    case 'vector-write':
      return when(unit === 'vector', writes);
    case 'scalar-write':
      return when(unit === 'scalar', writes);
    case 'late-read':
      return when(traits.readsDataLate, traits.storeData ?? []);
    case 'setreg':
      return when(statement.mnemonic.startsWith('s_setreg'), hardwareRegisterOf(instruction));
  }
}

interface Exposure {
  readonly rule: Rule;
  readonly cells: readonly Cell[];
}

const exposuresByInstruction = new WeakMap<Instruction, readonly Exposure[]>();

function exposuresOf(instruction: Instruction, generation: Generation): readonly Exposure[] {
  let exposures = exposuresByInstruction.get(instruction);
  if (!exposures) {
    exposures = RULES.filter(({ generations }) => generations.includes(generation))
      .map((rule) => ({ rule, cells: rule.exposed(instruction, instruction.statement.mnemonic) ?? [] }))
      .filter(({ cells }) => cells.length > 0);
    exposuresByInstruction.set(instruction, exposures);
  }
  return exposures;
}

export class WaitStateHazards {
  private readonly generation: Generation;
  /** The last instructions that the wave ran, newest first. */
  private readonly recent: Instruction[] = [];

  constructor(generation: Generation) {
    this.generation = generation;
  }

  observe(instruction: Instruction): void {
    for (const exposure of exposuresOf(instruction, this.generation)) this.check(exposure);
    if (this.recent.unshift(instruction) > LONGEST_HAZARD) this.recent.pop();
  }

  private check({ rule: { cause, waitStates }, cells }: Exposure): void {
    let elapsed = 0;
    for (const earlier of this.recent) {
      if (elapsed >= waitStates) return;
      const cell = affected(earlier, cause)?.find((candidate) => cells.includes(candidate));
      if (cell !== undefined) {
        const { mnemonic, span } = earlier.statement;
        const subject = cause === 'setreg' ? 'this hardware register' : cellName(cell);
        const deed = `${cause === 'late-read' ? 'still reads' : 'writes'} ${subject}`;
        const needed = `${waitStates} wait state${waitStates === 1 ? '' : 's'}`;
        breakRule(
          `hazard: the ${mnemonic} on line ${span.line} ${deed}, which needs ${needed} before this and has ${elapsed}`,
        );
      }
      elapsed += earlier.traits.waitStates ?? 1;
    }
  }
}
