import type { Datum } from '../../compiler/ir/fold/datum.ts';
import type { Instruction } from '../../compiler/ir/instruction.ts';
import type { Column } from './behaviour.ts';
import type { Contract } from './promises/contract.ts';
import type { Operand, PreparedEdge, Routine } from './routine.ts';

/** Lanes that have taken an edge and wait for their turn. */
export interface Arrival {
  readonly edge: PreparedEdge;
  readonly lanes: readonly number[];
}

/** One call of a function by some lanes of a wave. */
export class Frame {
  readonly routine: Routine;
  /** Where each lane leaves what it returns. */
  readonly returned: Datum[];
  /** How many stack slots each lane had before the call. */
  readonly stackMarks: readonly number[];
  /** What `lanes` execute next. Undefined between blocks. */
  next: Instruction | undefined;
  lanes: readonly number[];
  waiting: Arrival[] = [];
  /** The call that the lanes are away on, until its result has been traced. */
  openCall: Instruction | undefined = undefined;
  contract: Contract | undefined = undefined;
  readonly furtherArguments: bigint[] = [];
  /** The frame that called it. */
  caller: Frame | undefined = undefined;
  private readonly registers: (Datum[] | undefined)[] = [];

  constructor(routine: Routine, lanes: readonly number[], returned: Datum[], stackMarks: readonly number[]) {
    this.routine = routine;
    this.lanes = lanes;
    this.returned = returned;
    this.stackMarks = stackMarks;
    this.next = routine.fn.entry.instructions.first;
  }

  register(register: number): Datum[] {
    return (this.registers[register] ??= this.routine.blankRegister(register));
  }

  read(operand: Operand): Column {
    return typeof operand === 'number' ? this.register(operand) : operand;
  }

  /** Moves on to the block whose turn it is, and gives its phis their values. False once every lane has returned. */
  enterNextBlock(): boolean {
    if (this.waiting.length === 0) return false;
    const position = Math.min(...this.waiting.map(({ edge }) => edge.position));
    const arrivals = this.waiting.filter(({ edge }) => edge.position === position);
    this.waiting = this.waiting.filter(({ edge }) => edge.position !== position);
    for (const arrival of arrivals) this.movePhis(arrival);
    this.lanes =
      arrivals.length === 1 ? arrivals[0].lanes : arrivals.flatMap(({ lanes }) => lanes).sort((a, b) => a - b);
    this.next = arrivals[0].edge.target.instructions.first;
    return true;
  }

  /** Phis take their values all at once, so every source is read before any is written. */
  private movePhis({ edge: { moves }, lanes }: Arrival): void {
    const sources = moves.map(({ source }) => this.read(source));
    const targets = moves.map(({ register }) => this.register(register));
    const values: Datum[] = [];
    for (const lane of lanes) {
      for (let phi = 0; phi < moves.length; phi++) values[phi] = sources[phi][lane];
      for (let phi = 0; phi < moves.length; phi++) targets[phi][lane] = values[phi];
    }
  }
}
