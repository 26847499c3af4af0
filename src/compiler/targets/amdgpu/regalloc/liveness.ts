/**
 * Which registers are live at the edges of each block, in any form of machine IR.
 *
 * Each register is followed backward from its uses to its definitions, so the cost is the total size of the answer and
 * no pass over the CFG is repeated.
 */
import type { Cfg } from '../../../graph/cfg.ts';
import { emptyLists, NumberLists } from '../../../support/dense.ts';
import { isSpecial, keyOf, PHYSICAL_COUNT, physicalRegisterWithKey, type Register } from '../isa/registers.ts';
import type { MachineFunction } from '../mir/function.ts';
import type { MachineInstr } from '../mir/instruction.ts';
import { isVgpr, NO_REGISTERS, registersOf, type Operand } from '../mir/operand.ts';

/** Registers are given by key. The results of a block's phis are not live into it; their inputs are live out. */
export interface Liveness {
  readonly liveIn: readonly (readonly number[])[];
  readonly liveOut: readonly (readonly number[])[];
}

export function registerWithKey(fn: MachineFunction, key: number): Register {
  return key < PHYSICAL_COUNT ? physicalRegisterWithKey(key) : fn.registers[key - PHYSICAL_COUNT];
}

/** An operand's registers, unless they are special ones such as EXEC, which are always live. */
export function trackedRegisters(operand: Operand): readonly Register[] {
  return operand.kind !== 'tuple' || isSpecial(operand.registers[0]) ? NO_REGISTERS : operand.registers;
}

/** The VGPRs that are live in lanes whose own paths never read them. */
export function readInParkedLanes(fn: MachineFunction): Set<Register> {
  const readers = fn.instructionsWhere(({ modifiers }) => modifiers.readsParkedLanes === true);
  return new Set(readers.flatMap(({ uses }) => registersOf(uses.filter(isVgpr))));
}

export function computeLiveness(fn: MachineFunction, cfg: Cfg): Liveness {
  const mentions = new Mentions(fn);
  const liveIn = emptyLists(cfg.size);
  const liveOut = emptyLists(cfg.size);
  // For each block, the last register that was found to be defined there, live in, or live out.
  const lastDefined = new Int32Array(cfg.size).fill(-1);
  const lastLiveIn = lastDefined.slice();
  const lastLiveOut = lastDefined.slice();
  const worklist: number[] = [];

  const markLiveIn = (block: number, key: number): void => {
    if (lastLiveIn[block] === key) return;
    lastLiveIn[block] = key;
    liveIn[block].push(key);
    worklist.push(block);
  };
  const markLiveOut = (block: number, key: number): void => {
    if (lastLiveOut[block] === key) return;
    lastLiveOut[block] = key;
    liveOut[block].push(key);
    if (lastDefined[block] !== key) markLiveIn(block, key);
  };
  const markDefined = (block: number, key: number): void => void (lastDefined[block] = key);

  for (let key = 0; key < fn.keyCount; key++) {
    if (!mentions.readAtStart.has(key) && !mentions.readAtEnd.has(key)) continue;
    mentions.definedIn.forEach(key, markDefined);
    mentions.readAtStart.forEach(key, markLiveIn);
    mentions.readAtEnd.forEach(key, markLiveOut);
    for (let block = worklist.pop(); block !== undefined; block = worklist.pop()) {
      const predecessors = cfg.predecessors[block];
      for (let at = 0; at < predecessors.length; at++) markLiveOut(predecessors[at], key);
    }
  }
  return { liveIn, liveOut };
}

/** For each key, the blocks that define it, that read it before defining it, and that pass it to a phi. */
class Mentions {
  readonly definedIn: NumberLists;
  readonly readAtStart: NumberLists;
  readonly readAtEnd: NumberLists;

  constructor({ keyCount, blocks }: MachineFunction) {
    this.definedIn = new NumberLists(keyCount);
    this.readAtStart = new NumberLists(keyCount);
    this.readAtEnd = new NumberLists(keyCount);
    for (const { index, instructions } of blocks) {
      for (let at = 0; at < instructions.length; at++) this.note(instructions[at], index);
    }
  }

  private note({ reads, writes, uses, incoming }: MachineInstr, block: number): void {
    for (let edge = 0; edge < incoming.length; edge++) {
      for (const register of trackedRegisters(uses[edge])) this.readAtEnd.add(keyOf(register), incoming[edge].index);
    }
    for (let at = 0; at < reads.length && incoming.length === 0; at++) {
      const key = keyOf(reads[at]);
      if (!isSpecial(reads[at]) && this.definedIn.newest(key) !== block) this.readAtStart.add(key, block);
    }
    for (let at = 0; at < writes.length; at++) this.definedIn.add(keyOf(writes[at]), block);
  }
}
