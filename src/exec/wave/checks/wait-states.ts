/** The hazards of gfx6 and gfx9: pairs of instructions that software must keep some wait states apart. */
import { breakRule } from '../faults.ts';
import type { Instruction } from '../instruction.ts';
import type { Generation } from '../processors.ts';
import { EXEC, M0, MODE, VCC, cellName, cellsOf, isVectorCell, registerOf, type Cell } from '../registers.ts';

/** Something that an earlier instruction did to a register. */
type Cause = 'vector-write' | 'scalar-write' | 'late-read';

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

function rule(generations: Rule['generations'], cause: Cause, waitStates: number, exposed: Rule['exposed']): Rule {
  return { generations, cause, waitStates, exposed };
}

function isScalarCell(cell: Cell): boolean {
  return !isVectorCell(cell);
}

function isModeCell(cell: Cell): boolean {
  return registerOf(cell) === MODE;
}

function when(condition: boolean | undefined, cells: readonly Cell[]): readonly Cell[] | undefined {
  return condition ? cells : undefined;
}

const RULES: readonly Rule[] = [
  rule([6], 'vector-write', 4, ({ unit, reads }) => when(unit === 'scalar-memory', reads)),
  rule([6], 'scalar-write', 4, ({ reads }, name) => when(name.startsWith('s_buffer_load'), reads)),
  rule([9], 'vector-write', 5, ({ unit, reads }) => when(unit === 'vector-memory', reads.filter(isScalarCell))),
  rule([6, 9], 'vector-write', 4, ({ traits }) => traits.laneSelect),
  rule([6, 9], 'vector-write', 4, (_, name) => when(name.startsWith('v_div_fmas'), VCC_CELLS)),
  rule([9], 'vector-write', 2, ({ traits, reads }) => when(traits.usesDpp, reads.filter(isVectorCell))),
  rule([9], 'vector-write', 5, ({ traits }) => when(traits.usesDpp, EXEC_CELLS)),
  rule([9], 'scalar-write', 1, (_, name) => when(name.startsWith('s_movrel'), M0_CELLS)),
  rule([9], 'late-read', 1, ({ unit, writes }) => when(unit === 'vector', writes)),
  rule([6, 9], 'scalar-write', 2, ({ reads }) => reads.filter(isModeCell)),
  rule([6], 'scalar-write', 1, ({ writes }) => writes.filter(isModeCell)),
  rule([9], 'scalar-write', 2, ({ writes }) => writes.filter(isModeCell)),
];

/** No rule asks for more. */
const LONGEST_HAZARD = 5;

function affected(instruction: Instruction, cause: Cause): readonly Cell[] | undefined {
  const { unit, writes, traits } = instruction;
  switch (cause) {
    case 'vector-write':
      return when(unit === 'vector', writes);
    case 'scalar-write':
      return when(unit === 'scalar', writes);
    case 'late-read':
      return when(traits.readsDataLate, traits.storeData ?? []);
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
      .map((each) => ({ rule: each, cells: each.exposed(instruction, instruction.statement.mnemonic) ?? [] }))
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
        const deed = `${cause === 'late-read' ? 'still reads' : 'writes'} ${cellName(cell)}`;
        const needed = `${waitStates} wait state${waitStates === 1 ? '' : 's'}`;
        breakRule(
          `hazard: the ${mnemonic} on line ${span.line} ${deed}, which needs ${needed} before this and has ${elapsed}`,
        );
      }
      elapsed += earlier.traits.waitStates ?? 1;
    }
  }
}
