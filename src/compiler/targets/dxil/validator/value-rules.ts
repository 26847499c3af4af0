// What the operands of plain instructions may be: no undef, no i8, and pointers whose object and type are evident.

import { LAST_KNOWN_ATOMIC } from '../../../bitcode/codes.ts';
import { asGep, gepOffset, memoryAccess, underlyingObject } from '../../../ir/addressing.ts';
import { isUndefOrPoison, isZero } from '../../../ir/constants.ts';
import { isOp, type Instruction } from '../../../ir/instruction.ts';
import { ATOMIC_OPERATIONS } from '../../../ir/opcodes.ts';
import { addressSpaceOf, I64, I8, type Type } from '../../../ir/types.ts';
import { printType } from '../../../text/printer.ts';
import { hasFlag } from '../container/features.ts';
import { flattened } from '../lower/memory/objects.ts';
import { GROUP_SHARED_SPACE } from '../shader.ts';
import { forbidsUndef } from '../lower/define-values.ts';
import type { Subject } from './problems.ts';

/** Shader model 6.6 brought lifetime markers, which take an `i8*`, and 64-bit atomics. */
const LIFETIME_MINOR = 6;
const WIDE_ATOMIC_MINOR = 6;
const WORD_BYTES = 4;

/** For an instruction that is not a call, outside a library. */
export function checkValues(inst: Instruction, subject: Subject): void {
  const isForMarker = inst.opcode === 'bitcast' && pointee(inst.type) === I8;
  if (isForMarker && subject.shader.model.minor >= LIFETIME_MINOR) return;
  const problem = operandProblem(inst) ?? castProblem(inst, subject) ?? pointerProblem(inst, subject);
  if (problem) subject.report(problem, inst);
}

function pointee(type: Type): Type {
  return (type.kind === 'pointer' && type.pointee) || type;
}

function operandProblem(inst: Instruction): string | undefined {
  const { opcode } = inst;
  if (inst.operandUses.some((use) => isUndefOrPoison(use.value) && forbidsUndef(use)))
    return `this ${opcode} reads an undefined value`;
  if (flattened(pointee(inst.type)).element === I8 || inst.operands().some(({ type }) => type === I8))
    return 'DXIL has i8 only for the constant operands of its operations';
  if ((opcode === 'sdiv' || opcode === 'udiv') && isZero(inst.operand(1))) return 'this divides by zero';
  if (opcode !== 'extractvalue' || isOp(inst.operand(0), 'cmpxchg')) return undefined;
  const { type } = inst.operand(0);
  const isBuiltIn = type.kind === 'struct' && type.name?.startsWith('dx.types.');
  return isBuiltIn ? undefined : 'DXIL allows extractvalue only on the results of its operations and of cmpxchg';
}

function castProblem(inst: Instruction, { module: { layout }, shader }: Subject): string | undefined {
  if (inst.opcode !== 'bitcast') return undefined;
  const types = [inst.operand(0).type, inst.type].map(pointee);
  const elements = types.map((type) => flattened(type).element);
  if (elements.some(({ kind }) => kind === 'struct')) return 'DXIL has no casts of pointers to structs';
  if (elements.some(({ kind }) => kind === 'function')) return 'DXIL has no casts of functions';
  if (layout.allocSize(types[0]) !== layout.allocSize(types[1]))
    return `DXIL casts pointers only between types of one size, unlike ${types.map((type) => printType(type)).join(' and ')}`;
  const isLoose =
    !hasFlag(shader, 'nativeLowPrecision') && elements.some((type) => layout.storeSize(type) < WORD_BYTES);
  return isLoose ? 'a minimum-precision value has no fixed bits to cast; this needs native 16-bit types' : undefined;
}

function pointerProblem(inst: Instruction, subject: Subject): string | undefined {
  if (addressSpaceOf(inst.type) === GROUP_SHARED_SPACE && underlyingObject(inst).kind !== 'variable')
    return 'a pointer to group-shared memory must come from one variable, through GEPs and casts alone';
  if (isOutOfBounds(inst, subject)) return 'this constant address lies outside what its pointer points to';
  const atomic = inst.opcode === 'atomicrmw' || inst.opcode === 'cmpxchg' ? memoryAccess(inst) : undefined;
  if (atomic && addressSpaceOf(atomic.pointer.type) !== GROUP_SHARED_SPACE)
    return `DXIL allows ${inst.opcode} only on group-shared memory`;
  if (atomic && atomic.type.kind !== 'int') return `DXIL allows ${inst.opcode} only on integers`;
  if (inst.is('atomicrmw') && ATOMIC_OPERATIONS.indexOf(inst.data.operation) > LAST_KNOWN_ATOMIC)
    return `DXIL has no 'atomicrmw ${inst.data.operation}'`;
  const isTooWide = atomic?.type === I64 && subject.shader.model.minor < WIDE_ATOMIC_MINOR;
  return isTooWide ? `64-bit atomics need shader model 6.${WIDE_ATOMIC_MINOR}` : undefined;
}

function isOutOfBounds(inst: Instruction, { module: { layout } }: Subject): boolean {
  const gep = asGep(inst);
  const offset = gep?.indices.every(({ kind }) => kind === 'int') ? gepOffset(gep, layout)?.constant : undefined;
  if (!gep || offset === undefined) return false;
  return offset < 0 || Number(offset) + layout.allocSize(pointee(inst.type)) > layout.allocSize(gep.sourceType);
}
