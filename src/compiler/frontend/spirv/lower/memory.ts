// Access chains, loads and stores.

import { FALSE, i32Constant, isConstant } from '../../../ir/constants.ts';
import { addressSpaceOf, I1, I32, scalarOf, VOID } from '../../../ir/types.ts';
import type { Value } from '../../../ir/value.ts';
import { constantOffset } from '../../../targets/dxil/lower/memory/offsets.ts';
import { lane, withLane } from '../../lower/lanes.ts';
import { GROUP_SHARED_SPACE } from '../../lower/places/memory.ts';
import { blockSize, byteOffset } from '../../lower/vulkan/blocks.ts';
import { loadBlock, partInBlock, storeBlock } from './block-access.ts';
import { Layout } from './layout.ts';
import type { DescriptorPointer, MemoryPointer, Operand, Pointer } from './operands.ts';
import type { Lowerings, Site } from './site.ts';
import { partType, type SpirvType } from './types.ts';

/** A pointer to a block's descriptor stands for the block too. */
function opened({ out }: Site, pointer: Pointer): Pointer {
  if (pointer.kind !== 'descriptor' || pointer.type.kind !== 'struct') return pointer;
  const [{ address, stored }] = pointer.slots;
  return { kind: 'block', type: pointer.type, handle: out.builder.load(stored, address), offset: constantOffset(0) };
}

function accessChain(site: Site): Pointer {
  let pointer = site.pointer(0);
  for (let at = 1; at < site.inst.operands.length; at++) {
    pointer = opened(site, pointer);
    const index = pointer.type.kind === 'struct' ? i32Constant(site.constant(at)) : site.words(at, 1);
    // Only a struct's index must be in range: the code may never run.
    const type =
      partType(pointer.type, pointer.type.kind === 'struct' ? site.constant(at) >>> 0 : 0) ??
      site.refuse(`${pointer.type.id} has no such part`, at);
    if (pointer.kind === 'block') pointer = partInBlock(site, pointer, index, type);
    else if (pointer.kind === 'memory') pointer = partInMemory(site, pointer, index, type);
    else if (pointer.kind === 'descriptor') pointer = descriptorAt(site, pointer, at, type);
  }
  return pointer;
}

/**
 * A lane's own vector is read and written whole, so that it can stay in registers. Other lanes may share one in a
 * group.
 */
function partInMemory(site: Site, pointer: MemoryPointer, index: Value, type: SpirvType): MemoryPointer {
  const [{ address }, whole] = [pointer, site.irOf(pointer.type)];
  const isShared = addressSpaceOf(address.type) === GROUP_SHARED_SPACE && scalarOf(whole) !== I1;
  if (whole.kind === 'vector' && !isShared) return { ...pointer, type, component: { vector: whole, index } };
  return { ...pointer, type, address: site.out.gep(whole, address, [0, index]) };
}

function descriptorAt(site: Site, { slots }: DescriptorPointer, at: number, type: SpirvType): DescriptorPointer {
  const { inst, program, out } = site;
  const given = site.words(at, 1);
  const isNonUniform = [inst.id, inst.operands[at].text].some((id) => program.usage.nonUniform.has(id));
  const index = isNonUniform && !isConstant(given) ? site.builtin('nonUniform', I32, [given]) : given;
  const elements = slots.map(({ address, stored }) => ({
    address: out.gep(stored, address, [0, index]),
    stored: stored.kind === 'array' ? stored.element : stored,
  }));
  return { kind: 'descriptor', type, slots: elements };
}

export function load(site: Site, given: Pointer): Value {
  const [{ out }, pointer] = [site, opened(site, given)];
  if (pointer.kind === 'block') return loadBlock(site, pointer);
  if (pointer.kind !== 'memory') site.refuse(`Reconverge cannot load ${pointer.type.id} through this pointer`);
  const { address, component, builtIn } = pointer;
  // A lane may become a helper while it runs.
  if (builtIn === 'HelperInvocation') return site.program.variables.readBuiltIn(out, builtIn);
  if (component) return lane(out, out.builder.load(component.vector, address), component.index);
  return out.builder.load(site.irOf(pointer.type), address);
}

export function store(site: Site, given: Pointer, value: Value): void {
  const [{ out }, pointer] = [site, opened(site, given)];
  if (pointer.kind === 'block') return storeBlock(site, pointer, value);
  if (pointer.kind !== 'memory') site.refuse(`Reconverge cannot store ${pointer.type.id} through this pointer`);
  const { address, component } = pointer;
  if (isConstant(value) && value.kind === 'aggregate' && pointer.type.kind === 'array') {
    // As a copy, which a pass can undo so that a table is read where it lies.
    const size = i32Constant(out.fn.module.layout.allocSize(value.type));
    const operands = [address, site.program.constants.table(value), size];
    const types = operands.map(({ type }) => type);
    return void out.builder.intrinsic('llvm.memcpy', types, VOID, [...operands, FALSE]);
  }
  const whole = component && withLane(out, out.builder.load(component.vector, address), component.index, value);
  out.builder.store(whole ?? value, address);
}

function isOpaque({ kind }: SpirvType): boolean {
  return kind === 'image' || kind === 'sampler';
}

function loadOperand(site: Site): Value | Operand {
  const pointer = site.pointer(0);
  if (pointer.kind !== 'descriptor' || !isOpaque(pointer.type)) return load(site, pointer);
  const handles = pointer.slots.map(({ address, stored }) => site.out.builder.load(stored, address));
  return { kind: 'handles', type: pointer.type, handles };
}

function storeOperand(site: Site): void {
  const [pointer, given] = [site.pointer(0), site.operand(1)];
  if (pointer.kind !== 'descriptor' || given.kind !== 'handles')
    return store(site, pointer, site.value(1, site.irOf(pointer.type)));
  for (const [at, { address, stored }] of pointer.slots.entries()) {
    if (given.handles.at(at)?.type !== stored) site.mismatch(1, pointer.type.id);
    site.out.builder.store(given.handles[at], address);
  }
}

function copyMemory(site: Site): void {
  const [target, value] = [site.pointer(0), load(site, site.pointer(1))];
  if (value.type !== target.type.ir) site.mismatch(1, `a pointer to ${target.type.id}`);
  store(site, target, value);
}

function arrayLength(site: Site): Value {
  const [{ out, inst }, block] = [site, opened(site, site.pointer(0))];
  const type = partType(block.type, inst.number(1));
  if (block.kind !== 'block' || block.type.kind !== 'struct' || type?.kind !== 'array' || type.length > 0)
    site.mismatch(0, 'a block that ends in an array without a size');
  const array = partInBlock(site, block, i32Constant(inst.number(1)), type);
  const start = byteOffset(out, array);
  const bytes = out.binary('sub', out.apply('umax', blockSize(out, block.handle), start), start);
  return out.binary('udiv', bytes, new Layout(site.program.source, inst).stride(type));
}

export const MEMORY: Lowerings = {
  AccessChain: accessChain,
  InBoundsAccessChain: accessChain,
  Load: loadOperand,
  Store: storeOperand,
  CopyMemory: copyMemory,
  ArrayLength: arrayLength,
};
