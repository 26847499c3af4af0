/**
 * Lays out each frame, now that the allocator has said how much it spills, and expands everything that refers to it:
 * spills, private accesses, calls, prologues and returns. See mir/frame.ts and mir/convention.ts.
 *
 * Upstream: PrologEpilogInserter and SILowerSGPRSpills.
 */
import { alignTo } from '../../../ir/data-layout.ts';
import type { MachinePass } from '../../../pass/pass.ts';
import { InputError } from '../../../support/diagnostics.ts';
import { maskOpcode, opcodeNamed } from '../isa/opcodes.ts';
import { registerIndex, VGPR_COUNT } from '../isa/registers.ts';
import { rewriteInstructions, type MachineBuilder } from '../mir/builder.ts';
import { calleeOf, calleesFirst } from '../mir/call-graph.ts';
import {
  callsOf,
  firstPreserved,
  layOutInputs,
  PASSED_SCRATCH_RESOURCE,
  RETURN_ADDRESS,
  STACK_ALIGNMENT,
  STACK_POINTER,
} from '../mir/convention.ts';
import { FIRST_SAVED_SGPR, FrameLayout, MAX_PRIVATE_OFFSET } from '../mir/frame.ts';
import type { MachineFunction } from '../mir/function.ts';
import type { MachineInstr } from '../mir/instruction.ts';
import type { MachineModule } from '../mir/module.ts';
import {
  execOf,
  immediate,
  isVector,
  OFF,
  physicalTuple,
  sameRegisters,
  slice,
  vccOf,
  type Tuple,
} from '../mir/operand.ts';
import { machinePass } from '../mir/pass.ts';
import { setUpScratch } from './entry-setup.ts';
import { emitPrivateAccess } from './private-memory.ts';

/** What we set aside for a callee whose needs cannot be known. */
const ASSUMED_CALLEE_STACK = 16384;

type Direction = 'load' | 'store';

export const lowerFrames: MachinePass = machinePass({
  name: 'prologepilog',
  summary: 'Lay out private memory, and expand spills, calls and returns',
  explanation:
    'Each lane has its own stack in scratch memory. A kernel that needs it first finds the part that belongs to its ' +
    'wave; a callable function saves the registers that its caller expects to get back.',
  form: 'physical',
  order: calleesFirst,
  run(fn, _context, module) {
    const calls = callsOf(fn);
    const lowering = new FrameLowering(fn, stackAlignmentOf(module));
    rewriteInstructions(fn, (instr, builder) => lowering.expand(instr, builder));
    lowering.recordUsage();
    addCalleeUsage(fn, calls, module);
  },
});

/** No frame is realigned at run time, so every one keeps the stack as aligned as any callable function wants it. */
function stackAlignmentOf({ machineFunctions }: MachineModule): number {
  return machineFunctions.reduce(
    (align, { kind, frame }) => Math.max(align, kind === 'function' ? frame.align : 1),
    STACK_ALIGNMENT,
  );
}

class FrameLowering {
  private readonly fn: MachineFunction;
  private readonly layout: FrameLayout;
  /** The VGPRs that hold spilled SGPRs. They come after all the others, so that no callee overwrites them. */
  private readonly laneVgprs: Tuple;
  /** What a callable function overwrites and has to give back. */
  private readonly savedSgprs: Tuple;
  private readonly savedVgprs: Tuple;
  private readonly objectStart: number;
  private readonly size: number;
  private readonly stackScale: number;

  constructor(fn: MachineFunction, stackAlignment: number) {
    const { usage, subtarget } = fn;
    const isCallable = fn.kind === 'function';
    const results = fn.instructionsWhere(({ name }) => name === 'si_return').flatMap(({ uses }) => uses);
    const firstSavedVgpr = firstPreserved([...fn.inputs.defs, ...results]).vgpr;
    this.fn = fn;
    this.layout = new FrameLayout(fn);
    this.laneVgprs = physicalTuple('vgpr', usage.vgprs, this.layout.laneVgprCount(usage.sgprs));
    this.savedSgprs = physicalTuple('sgpr', FIRST_SAVED_SGPR, isCallable ? usage.sgprs - FIRST_SAVED_SGPR : 0);
    this.savedVgprs = physicalTuple('vgpr', firstSavedVgpr, isCallable ? usage.vgprs - firstSavedVgpr : 0);
    const savedCount = isCallable ? this.savedVgprs.registers.length + this.laneVgprs.registers.length : 0;
    const spillEnd = this.layout.spillStart + 4 * (usage.spilledVgprs + savedCount);
    this.objectStart = isCallable ? alignTo(spillEnd, fn.frame.align) : 0;
    this.size = alignTo(
      Math.max(spillEnd, this.objectStart + fn.frame.size),
      this.layout.hasCalls ? stackAlignment : 4,
    );
    this.stackScale = subtarget.hasArchitectedScratch ? 1 : subtarget.waveSize;
    if ((isCallable && spillEnd > MAX_PRIVATE_OFFSET) || usage.vgprs + this.laneVgprs.registers.length > VGPR_COUNT) {
      throw new InputError(
        `@${fn.name} spills more registers than Reconverge can keep in a frame`,
        fn.source.origin.span,
      );
    }
  }

  expand(instr: MachineInstr, builder: MachineBuilder): boolean {
    const { name, opcode, defs, uses, modifiers } = instr;
    const transfer = opcode.memory?.transfer;
    if (name === 'inputs') this.emitPrologue(builder);
    else if (name === 'spill') this.moveSlots(builder, 'store', uses[0] as Tuple, modifiers.offset ?? 0);
    else if (name === 'reload') this.moveSlots(builder, 'load', defs[0], modifiers.offset ?? 0);
    else if (name === 'frame_base') this.emitFrameBase(builder, defs[0]);
    else if (name === 'si_call') this.emitCall(builder, instr);
    else if (name === 'si_return' && this.fn.kind === 'function') this.emitReturn(builder, instr);
    else if (transfer?.family === 'private') {
      const direction = defs.length > 0 ? 'load' : 'store';
      emitPrivateAccess(builder, this.layout, {
        direction,
        size: transfer,
        data: defs.at(0) ?? (uses[1] as Tuple),
        address: uses[0],
        modifiers,
      });
    } else return false;
    return true;
  }

  recordUsage(): void {
    const { usage, kind } = this.fn;
    const { usesScratch, resource } = this.layout;
    const waveOffset =
      resource && kind !== 'function' ? layOutInputs(this.fn).preloads.get('scratchWaveOffset') : undefined;
    for (const register of [...this.layout.reservedSgprs(), ...(waveOffset?.registers ?? [])]) {
      usage.sgprs = Math.max(usage.sgprs, registerIndex(register) + 1);
    }
    usage.vgprs += this.laneVgprs.registers.length;
    usage.usesVcc ||= kind === 'function' && this.laneVgprs.registers.length > 0;
    usage.usesScratch = usesScratch;
    usage.scratchBytes = this.size;
  }

  private emitPrologue(builder: MachineBuilder): void {
    const { resource, hasCalls } = this.layout;
    if (this.fn.kind === 'function') {
      this.moveLaneVgprs(builder, 'store');
      this.moveSavedRegisters(builder, 'store');
      return;
    }
    if (resource) setUpScratch(builder, resource);
    if (hasCalls) builder.append('copy', [STACK_POINTER], [immediate(this.size * this.stackScale)]);
  }

  private emitReturn(builder: MachineBuilder, instr: MachineInstr): void {
    this.moveSavedRegisters(builder, 'load');
    this.moveLaneVgprs(builder, 'load');
    instr.become(opcodeNamed('s_setpc_b64'), [], [RETURN_ADDRESS]);
    builder.output.push(instr);
  }

  private emitCall(builder: MachineBuilder, call: MachineInstr): void {
    const { resource } = this.layout;
    const step = this.fn.kind === 'function' ? this.size * this.stackScale : 0;
    const moveStack = (bytes: number): void => {
      if (bytes !== 0) builder.append('s_add_i32', [STACK_POINTER], [STACK_POINTER, immediate(bytes)]);
    };
    if (resource && !sameRegisters(resource, PASSED_SCRATCH_RESOURCE)) {
      for (const half of [0, 2])
        builder.append('copy', [slice(PASSED_SCRATCH_RESOURCE, half, 2)], [slice(resource, half, 2)]);
    }
    moveStack(step);
    call.become(opcodeNamed('s_swappc_b64'), [RETURN_ADDRESS], [call.uses[0]]);
    builder.output.push(call);
    moveStack(-step);
  }

  private emitFrameBase(builder: MachineBuilder, result: Tuple): void {
    if (this.fn.kind !== 'function') builder.append('copy', [result], [immediate(0)]);
    else if (this.stackScale === 1) builder.append('copy', [result], [STACK_POINTER]);
    else builder.append('s_lshr_b32', [result], [STACK_POINTER, immediate(Math.log2(this.stackScale))]);
    if (this.objectStart > 0) builder.append('s_add_i32', [result], [result, immediate(this.objectStart)]);
  }

  private moveSavedRegisters(builder: MachineBuilder, direction: Direction): void {
    const { spilledSgprs, spilledVgprs } = this.fn.usage;
    for (const [saved, slot] of [
      [this.savedSgprs, spilledSgprs],
      [this.savedVgprs, spilledVgprs],
    ] as const) {
      if (saved.registers.length > 0) this.moveSlots(builder, direction, saved, slot);
    }
  }

  /** `v_writelane` also overwrites lanes that the caller has parked, so these are saved with every lane awake. */
  private moveLaneVgprs(builder: MachineBuilder, direction: Direction): void {
    if (this.laneVgprs.registers.length === 0) return;
    const { subtarget, usage } = this.fn;
    builder.append(maskOpcode('s_or_saveexec', subtarget), [vccOf(subtarget)], [immediate(-1)]);
    this.moveSlots(builder, direction, this.laneVgprs, usage.spilledVgprs + this.savedVgprs.registers.length);
    builder.append(maskOpcode('s_mov', subtarget), [execOf(subtarget)], [vccOf(subtarget)]);
  }

  private moveSlots(builder: MachineBuilder, direction: Direction, registers: Tuple, firstSlot: number): void {
    registers.registers.forEach((_, index) => {
      if (isVector(registers)) this.moveVgpr(builder, direction, slice(registers, index), firstSlot + index);
      else this.moveSgpr(builder, direction, slice(registers, index), firstSlot + index);
    });
  }

  private moveSgpr(builder: MachineBuilder, direction: Direction, sgpr: Tuple, slot: number): void {
    const { waveSize } = this.fn.subtarget;
    const [holder, lane] = [slice(this.laneVgprs, Math.floor(slot / waveSize)), immediate(slot % waveSize)];
    if (direction === 'load') builder.append('v_readlane_b32', [sgpr], [holder, lane]);
    else builder.append('v_writelane_b32', [holder], [sgpr, lane, holder]);
  }

  private moveVgpr(builder: MachineBuilder, direction: Direction, data: Tuple, slot: number): void {
    const { spillStart, offsetRegister } = this.layout;
    const position = spillStart + 4 * slot;
    const offset = position & MAX_PRIVATE_OFFSET;
    let base = this.fn.kind === 'function' ? STACK_POINTER : undefined;
    if (offsetRegister && offset !== position) {
      base = offsetRegister;
      builder.append('copy', [base], [immediate((position - offset) * this.stackScale)]);
    }
    emitPrivateAccess(builder, this.layout, {
      direction,
      size: { bytes: 4 },
      data,
      address: OFF,
      base,
      modifiers: { offset },
    });
  }
}

/** A callee that is unknown or recursive could be any function of the module, and could take any amount of stack. */
function addCalleeUsage(fn: MachineFunction, calls: readonly MachineInstr[], module: MachineModule): void {
  const { usage } = fn;
  const ownBytes = usage.scratchBytes;
  for (const call of calls) {
    const callee = calleeOf(call, module);
    // Calls are still pseudo-instructions only in the functions that are waiting for this one.
    const known = callee && callee !== fn && callsOf(callee).length === 0 ? callee : undefined;
    for (const other of known ? [known] : module.machineFunctions.filter(({ kind }) => kind === 'function')) {
      const pendingLaneVgprs = other.usage.usesScratch ? 0 : new FrameLayout(other).laneVgprCount(other.usage.sgprs);
      usage.sgprs = Math.max(usage.sgprs, other.usage.sgprs);
      usage.agprs = Math.max(usage.agprs, other.usage.agprs);
      usage.vgprs = Math.max(usage.vgprs, other.usage.vgprs + pendingLaneVgprs);
    }
    usage.hasDynamicStack ||= known?.usage.hasDynamicStack ?? true;
    usage.scratchBytes = Math.max(usage.scratchBytes, ownBytes + (known?.usage.scratchBytes ?? ASSUMED_CALLEE_STACK));
  }
}
