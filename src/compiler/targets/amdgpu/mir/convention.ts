/**
 * Where inputs, arguments and results are, and what a call preserves.
 *
 * A callable function takes SGPR arguments from s4 and VGPR arguments from v0, and returns results the same way. The
 * return address is in s[30:31], the stack pointer in s32 and, where private memory is a buffer, its descriptor in
 * s[0:3]. A callee preserves s32 and up, and v40 and up unless arguments or results reach that far. It preserves no
 * AGPR.
 */
import { alignTo } from '../../../ir/data-layout.ts';
import { InputError } from '../../../support/diagnostics.ts';
import type { Bank } from '../isa/opcode.ts';
import { registerIndex, tupleAlignment, VGPR_COUNT, WORKGROUP_X_INDEX, WORKGROUP_YZ_INDEX } from '../isa/registers.ts';
import type { Subtarget } from '../isa/subtarget.ts';
import { PRELOADS, type Preload } from './abi.ts';
import type { MachineFunction } from './function.ts';
import type { MachineInstr } from './instruction.ts';
import { bankOf, physicalTuple, type Operand, type Tuple } from './operand.ts';

export const RETURN_ADDRESS: Tuple = physicalTuple('sgpr', 30, 2);
export const STACK_POINTER: Tuple = physicalTuple('sgpr', 32);
export const PASSED_SCRATCH_RESOURCE: Tuple = physicalTuple('sgpr', 0, 4);
export const STACK_ALIGNMENT = 16;

export type RegisterCounts = Record<Bank, number>;

const FIRST_PRESERVED: RegisterCounts = { sgpr: 32, vgpr: 40, agpr: VGPR_COUNT };
const FIRST_ARGUMENT_SGPR = 4;
const PADDED_PRELOAD_COUNT = 16;

const USER_SGPRS: readonly Preload[] = [
  'privateSegmentBuffer',
  'dispatchPointer',
  'queuePointer',
  'kernargPointer',
  'dispatchId',
  'flatScratchInit',
];
const WORKGROUP_IDS: readonly Preload[] = ['workgroupIdX', 'workgroupIdY', 'workgroupIdZ'];
const WORKITEM_IDS: readonly Preload[] = ['workitemIdX', 'workitemIdY', 'workitemIdZ'];

export interface InputLayout {
  /** The registers of every enabled preload. */
  readonly preloads: ReadonlyMap<Preload, Tuple>;
  /** The registers of each result of the `inputs` instruction. */
  readonly tuples: readonly Tuple[];
  readonly userSgprs: number;
  /** What the inputs take up, without the scratch wave offset, which follows the other SGPRs if it is enabled. */
  readonly counts: RegisterCounts;
}

export function layOutInputs(fn: MachineFunction): InputLayout {
  const { subtarget, inputRoles } = fn;
  const preloads = new Map<Preload, Tuple>();
  const placer = new Placer(fn);
  const enable = (preload: Preload): void =>
    void preloads.set(preload, placer.place(PRELOADS[preload].bank, PRELOADS[preload].width));
  const isKernel = fn.kind === 'kernel';
  // The buffer comes first, so enabling it only once spills turn out to need it would move every other input.
  const alwaysHasBuffer = isKernel && subtarget.platform === 'hsa' && !subtarget.hasArchitectedScratch;
  USER_SGPRS.filter(
    (preload) => inputRoles.includes(preload) || (preload === 'privateSegmentBuffer' && alwaysHasBuffer),
  ).forEach(enable);
  const argumentTuples = fn.inputs.defs.map((def, index) =>
    inputRoles[index] === 'argument' ? placer.placeLike(def) : undefined,
  );

  const workgroupIds = WORKGROUP_IDS.filter((id) => inputRoles.includes(id) || (isKernel && id === 'workgroupIdX'));
  if (isKernel && subtarget.padsUserSgprs && subtarget.waveSize === 32) {
    placer.next.sgpr = Math.max(placer.next.sgpr, PADDED_PRELOAD_COUNT - workgroupIds.length);
  }
  const userSgprs = placer.next.sgpr;
  for (const id of workgroupIds) {
    if (!subtarget.hasArchitectedWorkgroupIds) enable(id);
    else preloads.set(id, physicalTuple('sgpr', id === 'workgroupIdX' ? WORKGROUP_X_INDEX : WORKGROUP_YZ_INDEX));
  }
  preloads.set('scratchWaveOffset', physicalTuple('sgpr', placer.next.sgpr));
  preloads.set('returnAddress', RETURN_ADDRESS);

  const lastWorkitemId = Math.max(
    isKernel ? 0 : -1,
    WORKITEM_IDS.findLastIndex((id) => inputRoles.includes(id)),
  );
  const firstIdVgpr = placer.next.vgpr;
  WORKITEM_IDS.slice(0, lastWorkitemId + 1).forEach((id, dimension) => {
    if (subtarget.hasPackedWorkitemIds && dimension > 0) preloads.set(id, physicalTuple('vgpr', firstIdVgpr));
    else enable(id);
  });
  const tuples = inputRoles.map(
    (role, index) => (role === 'argument' ? argumentTuples[index] : preloads.get(role)) as Tuple,
  );
  return { preloads, tuples, userSgprs, counts: placer.next };
}

/** The registers that carry the operands of a return, or the arguments or results of a call. Constants go in VGPRs. */
export function placeValues(fn: MachineFunction, instr: MachineInstr, values: readonly Operand[]): Tuple[] {
  const placer = new Placer(fn, instr);
  return values.map((value) => (value.kind === 'tuple' ? placer.placeLike(value) : placer.place('vgpr', 1)));
}

/** The first register of each bank that survives a call whose arguments and results are these physical operands. */
export function firstPreserved(passed: readonly Operand[]): RegisterCounts {
  const first = { ...FIRST_PRESERVED };
  for (const operand of passed) {
    if (operand.kind === 'tuple' && bankOf(operand) === 'vgpr') {
      first.vgpr = Math.max(first.vgpr, registerIndex(operand.registers[0]) + operand.registers.length);
    }
  }
  return first;
}

export function callsOf(fn: MachineFunction): MachineInstr[] {
  return fn.blocks.flatMap((block) => block.instructions.filter((instr) => instr.name === 'si_call'));
}

/** Where the descriptor of private memory lives, on targets that need one. */
export function scratchResourceOf(fn: MachineFunction): Tuple {
  if (fn.kind === 'function' || (fn.kind === 'kernel' && fn.subtarget.platform === 'hsa'))
    return PASSED_SCRATCH_RESOURCE;
  // The prologue builds it, clear of the inputs and of what callees overwrite.
  const firstFree = Math.max(layOutInputs(fn).counts.sgpr + 1, callsOf(fn).length > 0 ? FIRST_PRESERVED.sgpr + 1 : 0);
  return physicalTuple('sgpr', alignTo(firstFree, 4), 4);
}

/** Hands out consecutive registers of each bank. */
class Placer {
  readonly next: RegisterCounts;
  private readonly limits: RegisterCounts;
  private readonly instr: MachineInstr;
  private readonly isCallable: boolean;
  private readonly subtarget: Subtarget;

  constructor(fn: MachineFunction, instr: MachineInstr = fn.inputs) {
    this.instr = instr;
    this.subtarget = fn.subtarget;
    this.isCallable = fn.kind === 'function' || instr.name === 'si_call';
    this.next = { sgpr: this.isCallable ? FIRST_ARGUMENT_SGPR : 0, vgpr: 0, agpr: 0 };
    const sgpr = this.isCallable ? registerIndex(RETURN_ADDRESS.registers[0]) : fn.subtarget.addressableSgprs;
    this.limits = { sgpr, vgpr: VGPR_COUNT, agpr: 0 };
  }

  placeLike(tuple: Tuple): Tuple {
    return this.place(bankOf(tuple), tuple.registers.length);
  }

  place(bank: Bank, width: number): Tuple {
    // The hardware packs the inputs of an entry point, whatever their alignment.
    const first = this.isCallable
      ? alignTo(this.next[bank], tupleAlignment(bank, width, this.subtarget))
      : this.next[bank];
    this.next[bank] = first + width;
    if (this.next[bank] > this.limits[bank]) {
      const message = `these values do not fit in ${bank.toUpperCase()}s, and Reconverge passes nothing on the stack`;
      throw new InputError(message, this.instr.origin.span);
    }
    return physicalTuple(bank, first, width);
  }
}
