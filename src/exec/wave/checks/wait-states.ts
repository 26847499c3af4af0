/** The hazards of GCN: pairs of instructions that software must keep some wait states apart. */
import { breakRule } from '../faults.ts';
import type { WaitStateHazard } from '../features.ts';
import type { Instruction } from '../instruction.ts';
import type { Processor } from '../processors.ts';
import { EXEC, M0, MODE, VCC, cellName, cellsOf, isVectorCell, registerOf, type Cell } from '../registers.ts';

/** Something that an earlier instruction did to a register. */
type Cause = 'vector-write' | 'scalar-write' | 'late-read' | 'dot' | 'transcendental' | 'partial-write';

interface Rule {
  readonly cause: Cause;
  /** The registers through which the cause would affect an instruction. */
  readonly exposed: (instruction: Instruction, mnemonic: string) => readonly Cell[] | undefined;
}

const EXEC_CELLS = cellsOf({ first: EXEC, count: 2 });
const VCC_CELLS = cellsOf({ first: VCC, count: 2 });
const M0_CELLS = cellsOf({ first: M0, count: 1 });

function after(cause: Cause, exposed: Rule['exposed']): Rule {
  return { cause, exposed };
}

function isScalarCell(cell: Cell): boolean {
  return !isVectorCell(cell);
}

function isModeCell(cell: Cell): boolean {
  return registerOf(cell) === MODE;
}

function isDot(mnemonic: string): boolean {
  return mnemonic.startsWith('v_dot');
}

function when(condition: boolean | undefined, cells: readonly Cell[]): readonly Cell[] | undefined {
  return condition ? cells : undefined;
}

const RULES: Readonly<Record<WaitStateHazard, Rule>> = {
  vectorWriteThenScalarLoad: after('vector-write', ({ unit, reads }) => when(unit === 'scalar-memory', reads)),
  scalarWriteThenBufferLoad: after('scalar-write', ({ reads }, name) => when(name.startsWith('s_buffer_load'), reads)),
  vectorWriteThenMemory: after('vector-write', ({ unit, reads }) =>
    when(unit === 'vector-memory', reads.filter(isScalarCell)),
  ),
  vectorWriteThenLaneSelect: after('vector-write', ({ traits }) => traits.laneSelect),
  vectorWriteThenDivFmas: after('vector-write', (_, name) => when(name.startsWith('v_div_fmas'), VCC_CELLS)),
  vectorWriteThenDpp: after('vector-write', ({ traits, reads }) => when(traits.usesDpp, reads.filter(isVectorCell))),
  execWriteThenDpp: after('vector-write', ({ traits }) => when(traits.usesDpp, EXEC_CELLS)),
  m0WriteThenMovrel: after('scalar-write', (_, name) => when(name.startsWith('s_movrel'), M0_CELLS)),
  m0WriteThenInterpolation: after('scalar-write', (_, name) => when(name.startsWith('v_interp'), M0_CELLS)),
  wideStoreThenOverwrite: after('late-read', ({ unit, writes }) => when(unit === 'vector', writes)),
  modeWriteThenRead: after('scalar-write', ({ reads }) => reads.filter(isModeCell)),
  modeWriteThenWrite: after('scalar-write', ({ writes }) => writes.filter(isModeCell)),
  // One dot product can add to another at once.
  dotThenUse: after('dot', ({ reads, writes }, name) => when(!isDot(name), [...reads, ...writes])),
  vectorWriteThenVectorSgpr: after('vector-write', ({ unit, reads }) =>
    when(unit === 'vector', reads.filter(isScalarCell)),
  ),
  vectorWriteThenLaneRead: after('vector-write', ({ reads }, name) =>
    when(/^v_read(first)?lane/.test(name), reads.filter(isVectorCell)),
  ),
  execWriteThenLaneAccess: after('vector-write', (_, name) =>
    when(/^v_(read|readfirst|write)lane/.test(name), EXEC_CELLS),
  ),
  transcendentalThenUse: after('transcendental', ({ unit, reads, traits }) =>
    when(unit === 'vector' && !traits.transcendental, reads),
  ),
  partialWriteThenUse: after('partial-write', ({ unit, reads }) => when(unit === 'vector', reads)),
};

/** No rule asks for more. */
const LONGEST_HAZARD = 5;

function affected(instruction: Instruction, cause: Cause): readonly Cell[] | undefined {
  const { unit, writes, traits } = instruction;
  switch (cause) {
    case 'vector-write':
      return when(unit === 'vector', writes);
    case 'scalar-write':
      return when(unit === 'scalar', writes);
    case 'dot':
      return when(isDot(instruction.statement.mnemonic), writes);
    case 'transcendental':
      return when(traits.transcendental, writes);
    case 'partial-write':
      return when(traits.writesPart, writes);
    case 'late-read':
      return when(traits.readsDataLate, traits.storeData ?? []);
  }
}

interface Exposure {
  readonly cause: Cause;
  readonly waitStates: number;
  readonly cells: readonly Cell[];
}

const exposuresByInstruction = new WeakMap<Instruction, readonly Exposure[]>();

function exposuresOf(instruction: Instruction, processor: Processor): readonly Exposure[] {
  let exposures = exposuresByInstruction.get(instruction);
  if (!exposures) {
    exposures = Object.entries(processor.waitStates)
      .map(([name, waitStates]) => {
        const { cause, exposed } = RULES[name as WaitStateHazard];
        return { cause, waitStates, cells: exposed(instruction, instruction.statement.mnemonic) ?? [] };
      })
      .filter(({ cells }) => cells.length > 0);
    exposuresByInstruction.set(instruction, exposures);
  }
  return exposures;
}

export class WaitStateHazards {
  private readonly processor: Processor;
  /** The last instructions that the wave ran, newest first. */
  private readonly recent: Instruction[] = [];

  constructor(processor: Processor) {
    this.processor = processor;
  }

  observe(instruction: Instruction): void {
    for (const exposure of exposuresOf(instruction, this.processor)) this.check(exposure);
    if (this.recent.unshift(instruction) > LONGEST_HAZARD) this.recent.pop();
  }

  private check({ cause, waitStates, cells }: Exposure): void {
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
