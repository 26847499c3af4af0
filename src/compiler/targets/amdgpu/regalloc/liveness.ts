/**
 * Which registers are live at the edges of each block, in any form of machine IR.
 *
 * Each register is followed backward from its uses to its definitions, so the cost is the total size of the answer and
 * no pass over the CFG is repeated.
 */
import type { Cfg } from '../../../graph/cfg.ts';
import { registerOfUnit, UNIT_COUNT, unitOf, VCC_INDEX, type Register } from '../isa/registers.ts';
import type { MachineFunction } from '../mir/function.ts';
import { isVgpr, registersOf, type Operand } from '../mir/operand.ts';

/** Registers are given by key. The results of a block's phis are not live into it; their inputs are live out. */
export interface Liveness {
  readonly liveIn: readonly (readonly number[])[];
  readonly liveOut: readonly (readonly number[])[];
}

/** A dense number for any register: the physical ones come first. */
export function keyOf(register: Register): number {
  return register.isVirtual ? UNIT_COUNT + register.index : unitOf(register);
}

export function keyCount(fn: MachineFunction): number {
  return UNIT_COUNT + fn.registers.length;
}

export function registerWithKey(fn: MachineFunction, key: number): Register {
  return key < UNIT_COUNT ? registerOfUnit(key) : fn.registers[key - UNIT_COUNT];
}

const NO_REGISTERS: readonly Register[] = [];

/** An operand's registers, unless they are special ones such as EXEC, which are always live. */
export function trackedRegisters(operand: Operand): readonly Register[] {
  if (operand.kind !== 'tuple') return NO_REGISTERS;
  const { isVirtual, bank, index } = operand.registers[0];
  return !isVirtual && bank === 'sgpr' && index > VCC_INDEX + 1 ? NO_REGISTERS : operand.registers;
}

/** The VGPRs that are live in lanes whose own paths never read them. */
export function readInParkedLanes(fn: MachineFunction): Set<Register> {
  const readers = fn.instructions().filter(({ modifiers }) => modifiers.readsParkedLanes);
  return new Set(registersOf(readers.flatMap(({ uses }) => uses.filter(isVgpr))));
}

export function computeLiveness(fn: MachineFunction, cfg: Cfg): Liveness {
  const { definedIn, readAtStart, readAtEnd } = findMentions(fn);
  const liveIn = fn.blocks.map((): number[] => []);
  const liveOut = fn.blocks.map((): number[] => []);
  const lastDefined = new Int32Array(cfg.size).fill(-1);
  const worklist: number[] = [];

  const markLiveIn = (block: number, key: number): void => {
    if (liveIn[block].at(-1) === key) return;
    liveIn[block].push(key);
    worklist.push(block);
  };
  const markLiveOut = (block: number, key: number): void => {
    if (liveOut[block].at(-1) === key) return;
    liveOut[block].push(key);
    if (lastDefined[block] !== key) markLiveIn(block, key);
  };

  for (let key = 0; key < definedIn.length; key++) {
    if (!readAtStart[key] && !readAtEnd[key]) continue;
    for (const block of definedIn[key] ?? []) lastDefined[block] = key;
    for (const block of readAtStart[key] ?? []) markLiveIn(block, key);
    for (const block of readAtEnd[key] ?? []) markLiveOut(block, key);
    for (let block = worklist.pop(); block !== undefined; block = worklist.pop()) {
      for (const predecessor of cfg.predecessors[block]) markLiveOut(predecessor, key);
    }
  }
  return { liveIn, liveOut };
}

type BlockLists = (number[] | undefined)[];

/** For each key, the blocks that define it, that read it before defining it, and that pass it to a phi. */
function findMentions(fn: MachineFunction): Record<'definedIn' | 'readAtStart' | 'readAtEnd', BlockLists> {
  const createLists = (): BlockLists => Array<number[] | undefined>(keyCount(fn)).fill(undefined);
  const [definedIn, readAtStart, readAtEnd] = [createLists(), createLists(), createLists()];
  const note = (lists: BlockLists, key: number, block: number): void => {
    const list = lists[key];
    if (!list) lists[key] = [block];
    else if (list[list.length - 1] !== block) list.push(block);
  };
  for (const { index: block, instructions } of fn.blocks) {
    for (const { uses, defs, incoming } of instructions) {
      for (let position = 0; position < uses.length; position++) {
        for (const register of trackedRegisters(uses[position])) {
          const key = keyOf(register);
          if (incoming.length > 0) note(readAtEnd, key, incoming[position].index);
          else if (definedIn[key]?.at(-1) !== block) note(readAtStart, key, block);
        }
      }
      for (const def of defs) for (const register of trackedRegisters(def)) note(definedIn, keyOf(register), block);
    }
  }
  return { definedIn, readAtStart, readAtEnd };
}
