import { memoryAccess } from '../../ir/addressing.ts';
import type { Instruction } from '../../ir/instruction.ts';
import type { Ordering } from '../../ir/opcodes.ts';
import { scalarOf, type Type } from '../../ir/types.ts';
import { printType } from '../../text/printer.ts';
import { mismatch, type Problem } from './problems.ts';

const UNSIZED_KINDS: readonly Type['kind'][] = ['void', 'label', 'metadata', 'token', 'function'];

/** Only the outermost struct is looked at, which is where a slip would show. */
export function isSized(type: Type): boolean {
  if (type.kind === 'array') return isSized(type.element);
  return type.kind === 'struct' ? !type.opaque || type.assumed === true : !UNSIZED_KINDS.includes(type.kind);
}

/** A typed pointer must point to what is accessed through it. */
export function pointerProblem(pointer: Type, accessed: Type): Problem {
  if (pointer.kind !== 'pointer') return `expected a pointer, but found ${printType(pointer)}`;
  if (!pointer.pointee || pointer.pointee === accessed) return undefined;
  return `${printType(pointer)} does not point to ${printType(accessed)}; bitcast it first`;
}

export function memoryProblem(inst: Instruction): Problem {
  if (inst.is('alloca')) {
    const { allocatedType } = inst.data;
    if (inst.operand(0).type.kind !== 'int') return "the count of an 'alloca' must be an integer";
    return sizeProblem(allocatedType) ?? pointerProblem(inst.type, allocatedType);
  }
  if (inst.is('fence')) return orderingProblem(inst, inst.data.ordering, ['unordered', 'monotonic']);
  const access = memoryAccess(inst);
  if (!access) return undefined;
  const { pointer, type } = access;
  return pointerProblem(pointer.type, type) ?? sizeProblem(type) ?? atomicProblem(inst, type) ?? rangeProblem(inst);
}

function sizeProblem(type: Type): Problem {
  return isSized(type) ? undefined : `${printType(type)} has no size, so it cannot be in memory`;
}

function orderingProblem(inst: Instruction, ordering: Ordering | undefined, barred: readonly Ordering[]): Problem {
  return ordering && barred.includes(ordering) ? `a '${inst.opcode}' cannot be '${ordering}'` : undefined;
}

function atomicProblem(inst: Instruction, type: Type): Problem {
  if (inst.is('load')) return orderingProblem(inst, inst.data.ordering, ['release', 'acq_rel']);
  if (inst.is('store')) return orderingProblem(inst, inst.data.ordering, ['acquire', 'acq_rel']);
  if (inst.is('cmpxchg')) {
    if (type.kind !== 'int' && type.kind !== 'pointer') return "'cmpxchg' works on integers and pointers";
    return (
      mismatch('the new value', inst.operand(2).type, type) ?? orderingProblem(inst, inst.data.ordering, ['unordered'])
    );
  }
  if (!inst.is('atomicrmw')) return undefined;
  const { operation, ordering } = inst.data;
  const wantsFloats = operation.startsWith('f');
  if (operation !== 'xchg' && (wantsFloats ? scalarOf(type).kind !== 'float' : type.kind !== 'int')) {
    return `'atomicrmw ${operation}' works on ${wantsFloats ? 'floats' : 'integers'}, not ${printType(type)}`;
  }
  return orderingProblem(inst, ordering, ['unordered']);
}

function rangeProblem(inst: Instruction): Problem {
  const bound = inst.opcode === 'load' ? inst.attachment('range')?.operands[0] : undefined;
  return bound?.kind === 'value'
    ? mismatch("the bounds' type in !range", bound.value.type, scalarOf(inst.type))
    : undefined;
}
