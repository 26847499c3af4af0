import type { Block } from '../../compiler/ir/block.ts';
import type { Instruction } from '../../compiler/ir/instruction.ts';
import type { Value } from '../../compiler/ir/value.ts';
import { defined } from '../../compiler/support/assert.ts';
import { lanesBelow, type LaneSet } from './columns/lane-set.ts';
import type { LaneLoop } from './columns/loop.ts';
import type { Register } from './columns/register.ts';
import type { Contract } from './promises/contract.ts';
import type { Operand, Prepared, Routine } from './routine.ts';

/** A prepared instruction, tied to the registers of one frame. */
export interface Bound {
  readonly prepared: Prepared;
  readonly operands: readonly Register[];
  readonly result: Register;
}

/** An instruction as one frame runs it. All else is filled in when it is first needed. */
export class Step {
  readonly inst: Instruction;
  bound: Bound | undefined = undefined;
  loop: LaneLoop | undefined = undefined;
  following: Step | undefined = undefined;
  /** Of a direct call. */
  callee: Routine | undefined = undefined;
  /** Of a terminator, by the position of the successor that it names. */
  readonly edges: (Edge | undefined)[] = [];

  constructor(inst: Instruction) {
    this.inst = inst;
  }
}

export interface Edge {
  readonly target: Block;
  readonly first: Step;
  readonly position: number;
  /** Copies that, made in order, give the target's phis their values. */
  readonly moves: readonly { readonly to: Register; readonly from: Register }[];
}

/** Lanes that have taken an edge and wait for their turn. */
export interface Arrival {
  readonly edge: Edge;
  readonly lanes: LaneSet;
}

/** One call of a function by some lanes of a wave. Once that has returned, the frame serves another. */
export class Frame {
  readonly routine: Routine;
  /** Where the lanes leave what they return. */
  returned: Register | undefined = undefined;
  /** How many stack slots each lane had before the call. With a shared stack, there is one number. */
  readonly stackMarks: number[] = [];
  /** What `lanes` execute next. Undefined between blocks. */
  next: Step | undefined = undefined;
  lanes: LaneSet = lanesBelow(0);
  waiting: Arrival[] = [];
  /** The call that the lanes are away on, until its result has been traced. */
  openCall: Step | undefined = undefined;
  contract: Contract | undefined = undefined;
  readonly furtherArguments: bigint[] = [];
  /** The frame that called it. */
  caller: Frame | undefined = undefined;
  readonly parameters: readonly Register[];
  private readonly registers = new Map<Value, Register>();
  private readonly firstSteps = new Map<Block, Step>();
  private readonly entry: Step;

  constructor(routine: Routine) {
    this.routine = routine;
    this.parameters = routine.fn.arguments.map((argument) => this.registerOf(argument));
    this.entry = this.firstStep(routine.fn.entry);
  }

  start(lanes: LaneSet, returned: Register, caller: Frame | undefined): void {
    this.lanes = lanes;
    this.returned = returned;
    this.caller = caller;
    this.contract = caller?.contract;
    this.next = this.entry;
  }

  /** Makes every register poison again. */
  clear(): void {
    for (const register of this.registers.values()) register.clear();
  }

  registerOf(value: Value): Register {
    return this.read(this.routine.operandOf(value));
  }

  read(operand: Operand): Register {
    if (!('kind' in operand)) return operand;
    let register = this.registers.get(operand);
    if (!register) this.registers.set(operand, (register = this.routine.dispatch.registers.blank(operand.type)));
    return register;
  }

  edge(from: Block, target: Block): Edge {
    const { position, moves } = this.routine.edge(from, target);
    const copies = moves.map(({ phi, source }) => ({ phi, to: this.registerOf(phi), from: this.read(source) }));
    // Phis take their values all at once, so one that another reads is saved first.
    const written = new Set(copies.map(({ to }) => to));
    const saves: { to: Register; from: Register }[] = [];
    const assignments = copies.map(({ phi, to, from }) => {
      if (from === to || !written.has(from)) return { to, from };
      const saved = this.routine.dispatch.registers.blank(phi.type);
      saves.push({ to: saved, from });
      return { to, from: saved };
    });
    return { target, first: this.firstStep(target), position, moves: [...saves, ...assignments] };
  }

  /** Moves on to the block whose turn it is, and gives its phis their values. False once every lane has returned. */
  enterNextBlock(): boolean {
    const { waiting } = this;
    if (waiting.length === 0) return false;
    let { position } = waiting[0].edge;
    for (const { edge } of waiting) position = Math.min(position, edge.position);
    let entering: LaneSet | undefined;
    let left = 0;
    for (const arrival of waiting) {
      const { edge, lanes } = arrival;
      if (edge.position !== position) {
        waiting[left++] = arrival;
        continue;
      }
      for (const { to, from } of edge.moves) to.copy(from, lanes);
      this.lanes = entering = entering ? entering.union(lanes) : lanes;
      this.next = edge.first;
    }
    while (waiting.length > left) waiting.pop();
    return true;
  }

  /** Takes lanes out of the call for good. */
  keepOnly(keeps: (lane: number) => boolean): void {
    this.lanes = this.lanes.filter(keeps);
    if (this.lanes.list.length === 0) this.next = undefined;
    this.waiting = this.waiting
      .map(({ edge, lanes }) => ({ edge, lanes: lanes.filter(keeps) }))
      .filter(({ lanes }) => lanes.list.length > 0);
  }

  private firstStep(block: Block): Step {
    let step = this.firstSteps.get(block);
    if (!step) this.firstSteps.set(block, (step = new Step(defined(block.instructions.first, 'an instruction'))));
    return step;
  }
}
