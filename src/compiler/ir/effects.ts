// What an instruction may do besides computing its result. Every answer errs towards "it may".

import { hasAttribute } from './attributes.ts';
import { callAttribute, intrinsicName, isCallSite, isDebugCall, type CallSite } from './calls.ts';
import { splatValue } from './constants.ts';
import type { Instruction } from './instruction.ts';
import { calledIntrinsic } from './intrinsics/table.ts';
import { Flag, OPCODES } from './opcodes.ts';
import type { Value } from './value.ts';

export interface MemoryEffects {
  readonly reads: boolean;
  readonly writes: boolean;
  /** Of the memory that IR can address, it touches only what its pointer arguments point into. */
  readonly onlyArguments: boolean;
}

/** Reads `memory(read, argmem: readwrite)`. */
export function parseMemoryAttribute(text: string): MemoryEffects {
  const parts = text.split(',').filter((part) => !/\bnone\b/.test(part));
  return {
    reads: parts.some((part) => part.includes('read')),
    writes: parts.some((part) => part.includes('write')),
    onlyArguments: parts.every((part) => /(argmem|inaccessiblemem)\s*:/.test(part)),
  };
}

export function callMemoryEffects(call: CallSite): MemoryEffects {
  const known = calledIntrinsic(call)?.traits?.memory;
  if (known) return known;
  const callee = call.operand(0);
  if (call.data.bundles?.some(({ tag }) => tag !== 'convergencectrl') || hasAsmSideEffects(callee)) {
    return { reads: true, writes: true, onlyArguments: false };
  }
  const memory = callAttribute(call, 'memory')?.value;
  if (memory !== undefined) return parseMemoryAttribute(memory);
  const has = (name: string): boolean => callAttribute(call, name) !== undefined;
  return {
    reads: !has('readnone') && !has('writeonly'),
    writes: !has('readnone') && !has('readonly'),
    onlyArguments: has('argmemonly') || has('inaccessiblememonly') || has('inaccessiblemem_or_argmemonly'),
  };
}

function hasAsmSideEffects(callee: Value): boolean {
  return callee.kind === 'asm' && callee.keywords.includes('sideeffect');
}

/** Past its range a buffer fat pointer drops a store and loads zero, so it does not behave as memory does. */
function isRangeChecked(access: Instruction): boolean {
  const { type } = access.operand(access.opcode === 'store' ? 1 : 0);
  return type.kind === 'pointer' && type.addressSpace === 7 && access.function.module.layout.pointerBits(7) === 160;
}

/** A load or store of ordinary memory that is neither volatile nor atomic. */
export function isSimpleAccess(inst: Instruction): inst is Instruction<'load' | 'store'> {
  return (
    (inst.is('load') || inst.is('store')) &&
    !inst.hasFlag(Flag.volatile) &&
    inst.data.ordering === undefined &&
    !isRangeChecked(inst)
  );
}

function accessesBothWays(inst: Instruction): boolean {
  return ['fence', 'cmpxchg', 'atomicrmw', 'va_arg', 'catchpad', 'catchret'].includes(inst.opcode);
}

/** Volatile and atomic accesses count as both reading and writing, which keeps them in order. */
export function mayReadMemory(inst: Instruction): boolean {
  if (isCallSite(inst)) return callMemoryEffects(inst).reads;
  if (inst.opcode === 'store') return !isSimpleAccess(inst);
  return inst.opcode === 'load' || accessesBothWays(inst);
}

export function mayWriteMemory(inst: Instruction): boolean {
  if (isCallSite(inst)) return callMemoryEffects(inst).writes;
  if (inst.opcode === 'load') return !isSimpleAccess(inst);
  return inst.opcode === 'store' || accessesBothWays(inst);
}

/** False if it may throw, end the thread or never return. */
export function alwaysContinues(inst: Instruction): boolean {
  if (!isCallSite(inst)) return !['unreachable', 'resume', 'cleanupret', 'catchswitch'].includes(inst.opcode);
  if (callAttribute(inst, 'noreturn')) return false;
  if (calledIntrinsic(inst)?.traits) return true;
  if (!callAttribute(inst, 'nounwind')) return false;
  // Dialects older than `willreturn` take a call that writes nothing to return.
  const isImplied = inst.function.module.dialect === 'dxc' || intrinsicName(inst) !== undefined;
  return callAttribute(inst, 'willreturn') !== undefined || (isImplied && !callMemoryEffects(inst).writes);
}

export function mayHaveSideEffects(inst: Instruction): boolean {
  return mayWriteMemory(inst) || !alwaysContinues(inst);
}

/** DXC marks these `readnone` or `readonly` at most, though their results depend on which lanes are active. */
const DXIL_CROSS_LANE = /^dx\.op\.(wave|quad|sample|calculateLOD|barrier)/;
const DXIL_DERIVATIVES = [83n, 84n, 85n, 86n];

function isDxilCrossLane(call: CallSite): boolean {
  const callee = call.operand(0);
  if (callee.kind !== 'function' || !callee.name.startsWith('dx.op.')) return false;
  const operation = call.data.argumentCount > 0 ? call.operand(1) : undefined;
  return DXIL_CROSS_LANE.test(callee.name) || (operation?.kind === 'int' && DXIL_DERIVATIVES.includes(operation.value));
}

/** Its result depends on which lanes run it together, so it must not gain or lose a controlling branch. */
export function isConvergent(inst: Instruction): boolean {
  if (!isCallSite(inst)) return false;
  if (callAttribute(inst, 'convergent') || isDxilCrossLane(inst)) return true;
  if (intrinsicName(inst) === undefined) return false;
  // A target intrinsic that we do not know, declared without attributes, may be anything.
  return calledIntrinsic(inst)?.traits?.convergent ?? callAttribute(inst, 'nounwind') === undefined;
}

export function canDuplicate(inst: Instruction): boolean {
  return inst.type.kind !== 'token' && !(isCallSite(inst) && callAttribute(inst, 'noduplicate'));
}

/** It may go if nothing uses its result. */
export function isRemovable(inst: Instruction): boolean {
  return !inst.isTerminator && OPCODES[inst.opcode] !== 'pad' && !isDebugCall(inst) && !mayHaveSideEffects(inst);
}

export function isTriviallyDead(inst: Instruction): boolean {
  return !inst.hasUses && isRemovable(inst);
}

function isSafeDivisor(divisor: Value, signed: boolean): boolean {
  const constant = splatValue(divisor);
  return constant?.kind === 'int' && constant.value !== 0n && !(signed && constant.signed === -1n);
}

/** Running it where it would not have run does no harm. Loads never qualify: that takes knowledge of the pointer. */
export function isSpeculatable(inst: Instruction): boolean {
  const { opcode } = inst;
  if (opcode === 'udiv' || opcode === 'urem') return isSafeDivisor(inst.operand(1), false);
  if (opcode === 'sdiv' || opcode === 'srem') return isSafeDivisor(inst.operand(1), true);
  if (inst.is('call')) return isSpeculatableCall(inst);
  return opcode !== 'phi' && !['terminator', 'memory', 'pad'].includes(OPCODES[opcode]);
}

function isSpeculatableCall(call: CallSite): boolean {
  const { result, parameters } = call.data.attributes;
  // A poison argument or result would be undefined behaviour.
  const isPromised = (name: string): boolean =>
    call.attachment(name) !== undefined || [result, ...parameters].some((set) => hasAttribute(set, name));
  if (['noundef', 'dereferenceable', 'dereferenceable_or_null'].some(isPromised)) return false;
  if (isConvergent(call) || isDebugCall(call)) return false;
  return calledIntrinsic(call)?.traits?.speculatable ?? callAttribute(call, 'speculatable') !== undefined;
}

/** Erases `value` if it is an unused instruction without effects, and then whatever that leaves unused. */
export function eraseIfDead(value: Value): boolean {
  const worklist = [value];
  let erased = false;
  for (let next = worklist.pop(); next; next = worklist.pop()) {
    if (next.kind !== 'instruction' || !next.parent || !isTriviallyDead(next)) continue;
    for (const use of next.operandUses) worklist.push(use.value);
    next.erase();
    erased = true;
  }
  return erased;
}
