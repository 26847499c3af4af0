/**
 * What a function needs of private memory, and the registers set aside to reach it.
 *
 *   entry point   objects, spill slots, then the frames of callees
 *   function      from the stack pointer: spill slots, saved registers, objects
 *
 * Where private memory is a buffer, the stack pointer counts bytes for the whole wave, so it is scaled by the wave
 * size.
 */
import { alignTo } from '../../../ir/data-layout.ts';
import { registerIndex, physicalRegister, type Register } from '../isa/registers.ts';
import { scratchResourceOf, STACK_POINTER } from './convention.ts';
import type { MachineFunction } from './function.ts';
import { tupleOf, type Tuple } from './operand.ts';

/** The largest offset that every private access can hold. */
export const MAX_PRIVATE_OFFSET = 4095;

export const FIRST_SAVED_SGPR = registerIndex(STACK_POINTER.registers[0]) + 1;

export class FrameLayout {
  readonly hasCalls: boolean;
  readonly usesScratch: boolean;
  /** The descriptor of private memory, if it is a buffer and is needed. */
  readonly resource: Tuple | undefined;
  /** The offset of the first VGPR spill slot. */
  readonly spillStart: number;
  /** Holds the high part of a spill slot's offset, when that does not fit in an instruction. */
  readonly offsetRegister: Tuple | undefined;
  private readonly fn: MachineFunction;

  constructor(fn: MachineFunction) {
    const needy = fn.instructionsWhere(({ name, opcode }) => name === 'si_call' || opcode.memory?.space === 'private');
    const isCallable = fn.kind === 'function';
    this.fn = fn;
    this.hasCalls = needy.some(({ name }) => name === 'si_call');
    this.usesScratch =
      isCallable ||
      needy.length > 0 ||
      fn.frame.size + fn.usage.spilledVgprs > 0 ||
      fn.inputRoles.includes('flatScratchInit');
    this.resource = this.usesScratch && !fn.subtarget.hasArchitectedScratch ? scratchResourceOf(fn) : undefined;
    this.spillStart = isCallable ? 0 : alignTo(fn.frame.size, 4);
    const isFar =
      !isCallable && fn.usage.spilledVgprs > 0 && this.spillStart + 4 * fn.usage.spilledVgprs > MAX_PRIVATE_OFFSET;
    this.offsetRegister = isFar ? tupleOf([physicalRegister('sgpr', fn.subtarget.addressableSgprs - 1)]) : undefined;
  }

  reservedSgprs(): Register[] {
    const stackPointer = this.hasCalls || this.fn.kind === 'function' ? STACK_POINTER : undefined;
    return [this.resource, this.offsetRegister, stackPointer].flatMap((tuple) => tuple?.registers ?? []);
  }

  /** The VGPRs whose lanes hold spilled SGPRs, and those that a function using `sgprCount` SGPRs has to preserve. */
  laneVgprCount(sgprCount: number): number {
    const { kind, usage, subtarget } = this.fn;
    const saved = kind === 'function' ? Math.max(0, sgprCount - FIRST_SAVED_SGPR) : 0;
    return Math.ceil((usage.spilledSgprs + saved) / subtarget.waveSize);
  }
}
