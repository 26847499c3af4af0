// How SPIR-V's values and pointers travel as the arguments of a function.

import { pointerType, PTR, type Type } from '../../../ir/types.ts';
import type { Value } from '../../../ir/value.ts';
import { GROUP_SHARED_SPACE } from '../../lower/places/memory.ts';
import type { SpirvInstruction } from '../instruction.ts';
import { handleTypes } from './image-types.ts';
import type { Operand } from './operands.ts';
import type { Program } from './program.ts';

const LANES_OWN = ['Function', 'Private', 'Input', 'Output'];

export interface Parameter {
  /** An image with a sampler takes two arguments. */
  readonly types: readonly Type[];
  readonly from: (args: readonly Value[]) => Operand;
}

export function parameterOf(program: Program, inst: SpirvInstruction): Parameter {
  const declared = program.resultType(inst);
  const type = declared.kind === 'pointer' ? declared.pointee : declared;
  const handles = handleTypes(program.irTypes, type, program.usage.comparing.has(inst.id));
  if (declared.kind !== 'pointer') {
    if (type.ir) return { types: [type.ir], from: ([value]) => ({ kind: 'data', type, value }) };
    if (handles.length > 0 && type.kind !== 'array')
      return { types: handles, from: (args) => ({ kind: 'handles', type, handles: args }) };
  } else if (handles.length > 0) {
    const from = (args: readonly Value[]): Operand => ({
      kind: 'descriptor',
      type,
      slots: handles.map((stored, at) => ({ address: args[at], stored })),
    });
    return { types: handles.map(() => PTR), from };
  } else if (type.ir && [...LANES_OWN, 'Workgroup'].includes(declared.storage)) {
    const pointer = declared.storage === 'Workgroup' ? pointerType(GROUP_SHARED_SPACE) : PTR;
    return { types: [pointer], from: ([address]) => ({ kind: 'memory', type, address }) };
  }
  return inst.refuse(`Reconverge cannot pass ${declared.id} to a function`);
}

/** None for what cannot be passed. */
export function argumentsFor(operand: Operand): readonly Value[] {
  if (operand.kind === 'data') return [operand.value];
  if (operand.kind === 'handles') return operand.handles;
  if (operand.kind === 'descriptor') return operand.slots.map(({ address }) => address);
  return operand.kind === 'memory' && !operand.component ? [operand.address] : [];
}
