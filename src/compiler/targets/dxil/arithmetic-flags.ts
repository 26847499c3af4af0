import type { Instruction } from '../../ir/instruction.ts';
import { F16, F64, I16, I64, scalarOf } from '../../ir/types.ts';
import type { ShaderFlag } from './enumerations.ts';

export type FlagConditions = Partial<Record<ShaderFlag, boolean>>;

const DOUBLE_EXTENSIONS = ['fdiv', 'uitofp', 'sitofp', 'fptoui', 'fptosi'];

/** The shader flags that an instruction needs for the types that it computes in, before lowering or after. */
export function arithmeticFlags(inst: Instruction, isFma: boolean): FlagConditions {
  const types = [inst, ...inst.operands()].map(({ type }) => scalarOf(type));
  return {
    doubles: types.includes(F64),
    doubleExtensions: types.includes(F64) && (isFma || DOUBLE_EXTENSIONS.includes(inst.opcode)),
    lowPrecision: types.includes(F16) || types.includes(I16),
    int64Ops: types.includes(I64),
    atomic64OnGroupShared: ['atomicrmw', 'cmpxchg'].includes(inst.opcode) && types.includes(I64),
  };
}
