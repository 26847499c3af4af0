/**
 * Which loads may use the scalar unit. Its cache does not see vector stores, so besides a uniform address it takes
 * memory that nothing can have written since the kernel started. Upstream counterpart: `amdgpu-annotate-uniform`.
 */
import type { Uniformity } from '../../../analysis/uniformity.ts';
import { reachableFrom } from '../../../graph/orders.ts';
import { memoryAccess, stripConstantOffsets, underlyingObject } from '../../../ir/addressing.ts';
import { hasAttribute } from '../../../ir/attributes.ts';
import type { Block } from '../../../ir/block.ts';
import { intrinsicName } from '../../../ir/calls.ts';
import { isSimpleAccess, mayWriteMemory } from '../../../ir/effects.ts';
import type { Func } from '../../../ir/function.ts';
import type { Instruction } from '../../../ir/instruction.ts';
import type { Ordering } from '../../../ir/opcodes.ts';
import type { Value } from '../../../ir/value.ts';
import { AddressSpace, isConstantSpace, isGlobalSpace, spaceOf } from '../address-spaces.ts';
import type { MachineFunction } from '../mir/function.ts';

const WRITES_NO_DEVICE_MEMORY = /^llvm\.(lifetime|assume|experimental\.noalias|amdgcn\.(s|wave|sched)\.barrier)/;
const ALIGNED_POINTERS = /^llvm\.amdgcn\.(dispatch|implicitarg|kernarg\.segment|queue)\.ptr$/;

export function findScalarLoads({ source, kind }: MachineFunction, uniformity: Uniformity): Set<Instruction> {
  const loads = new Set<Instruction>();
  let writers: Writers | undefined;
  for (const inst of source.instructions()) {
    if (!inst.is('load') || uniformity.isDivergent(inst) || !isSimpleAccess(inst)) continue;
    if (!isGlobalSpace(spaceOf(inst.operand(0))) || bytesIntoDword(inst) === undefined) continue;
    if (isInvariantLoad(inst) || (kind === 'kernel' && !(writers ??= new Writers(source)).mayPrecede(inst)))
      loads.add(inst);
  }
  return loads;
}

/** Whether the memory that it reads is the same for as long as the kernel runs. */
export function isInvariantLoad(load: Instruction): boolean {
  if (isConstantSpace(spaceOf(load.operand(0))) || load.attachment('invariant.load')) return true;
  const object = underlyingObject(load.operand(0));
  if (object.kind === 'variable') return object.isConstant;
  const isKernelArgument = object.kind === 'argument' && object.parent.callingConvention === 'amdgpu_kernel';
  return isKernelArgument && isRestricted(object) && hasAttribute(object.attributes, 'readonly');
}

/** How far the address is past a multiple of four, if that is known. Scalar loads read whole, aligned dwords. */
export function bytesIntoDword(load: Instruction<'load'>): number | undefined {
  const { layout } = load.function.module;
  if ((load.data.align ?? layout.abiAlign(load.type)) >= 4) return 0;
  const { base, offset } = stripConstantOffsets(load.operand(0), layout);
  return ALIGNED_POINTERS.test(intrinsicName(base) ?? '') ? Number(offset & 3n) : undefined;
}

function isRestricted(object: Value): boolean {
  return object.kind === 'argument' && hasAttribute(object.attributes, 'noalias');
}

/** Whether two underlying objects are known to be different memory. */
function areDistinctObjects(a: Value, b: Value): boolean {
  const isRoot = ({ kind }: Value): boolean => kind === 'argument' || kind === 'variable';
  if (a === b || !isRoot(a) || !isRoot(b)) return false;
  return isRestricted(a) || isRestricted(b) || (a.kind === 'variable' && b.kind === 'variable');
}

interface Reach {
  readonly firstInBlock: Map<Block, Instruction>;
  /** The blocks that can start after one of the writes. */
  later?: Set<Block>;
}

/** The instructions that may write device memory, grouped by the object that they write, if it is known. */
class Writers {
  private readonly byObject = new Map<Value | undefined, Reach>();

  constructor(fn: Func) {
    const instructions = [...fn.instructions()];
    const mayWaitForFlag = instructions.some((inst) => orderingOf(inst) !== undefined && inst.hasUses);
    for (const inst of instructions) {
      if (!acquires(inst) && !mayWriteDeviceMemory(inst, mayWaitForFlag)) continue;
      const pointer = acquires(inst) ? undefined : memoryAccess(inst)?.pointer;
      const root = pointer && underlyingObject(pointer);
      const object = root?.kind === 'argument' || root?.kind === 'variable' ? root : undefined;
      const reach = this.byObject.get(object) ?? { firstInBlock: new Map<Block, Instruction>() };
      if (!reach.firstInBlock.has(inst.block)) reach.firstInBlock.set(inst.block, inst);
      this.byObject.set(object, reach);
    }
  }

  mayPrecede(load: Instruction): boolean {
    const object = underlyingObject(load.operand(0));
    for (const [written, reach] of this.byObject) {
      if (written && areDistinctObjects(written, object)) continue;
      const successors = (block: Block): Block[] => block.successors();
      reach.later ??= reachableFrom([...reach.firstInBlock.keys()].flatMap(successors), successors);
      if (reach.later.has(load.block) || reach.firstInBlock.get(load.block)?.comesBefore(load)) return true;
    }
    return false;
  }
}

function orderingOf(inst: Instruction): Ordering | undefined {
  return inst.is('load') || inst.is('atomicrmw') || inst.is('cmpxchg') ? inst.data.ordering : undefined;
}

/** Such an access makes visible what other waves wrote, wherever in the function they did so. */
function acquires(inst: Instruction): boolean {
  const orderings = [orderingOf(inst), inst.is('cmpxchg') ? inst.data.failureOrdering : undefined];
  return orderings.some((ordering) => ordering === 'acquire' || ordering === 'acq_rel' || ordering === 'seq_cst');
}

function mayWriteDeviceMemory(inst: Instruction, mayWaitForFlag: boolean): boolean {
  // A narrower fence orders only this workgroup's waves. If they meet only at barriers, their stores come before it.
  if (inst.is('fence')) return mayWaitForFlag || !/^(workgroup|wavefront|singlethread)/.test(inst.data.syncScope ?? '');
  if (!mayWriteMemory(inst) || WRITES_NO_DEVICE_MEMORY.test(intrinsicName(inst) ?? '')) return false;
  const pointer = memoryAccess(inst)?.pointer;
  return !pointer || (spaceOf(pointer) !== AddressSpace.local && spaceOf(pointer) !== AddressSpace.private);
}
