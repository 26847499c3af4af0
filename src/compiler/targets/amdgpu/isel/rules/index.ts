import type { Rule } from '../selector.ts';
import { AGGREGATE_RULES } from './aggregates.ts';
import { ATOMIC_RULES } from './atomics.ts';
import { BIT_RULES } from './bits.ts';
import { accessBuffer, BUFFER_RULES } from './buffers.ts';
import { accessImage } from './images.ts';
import { SHADER_RULES } from './shaders.ts';
import { CALL_RULES } from './calls.ts';
import { CAST_RULES } from './casts.ts';
import { CONTROL_FLOW_RULES } from './control-flow.ts';
import { FLOAT_DIVISION_RULES } from './float-division.ts';
import { FLOAT_RULES } from './floats.ts';
import { INTEGER_RULES } from './integers.ts';
import { LAUNCH_VALUE_RULES } from './launch-values.ts';
import { MEMORY_RULES } from './memory.ts';
import { POINTER_RULES } from './pointers.ts';
import { SYSTEM_RULES } from './system.ts';
import { WAVE_RULES } from './wave.ts';
import { multiplyMatrices } from './matrices.ts';

const FAMILIES = [
  AGGREGATE_RULES,
  ATOMIC_RULES,
  BIT_RULES,
  BUFFER_RULES,
  CALL_RULES,
  CAST_RULES,
  CONTROL_FLOW_RULES,
  FLOAT_DIVISION_RULES,
  FLOAT_RULES,
  INTEGER_RULES,
  LAUNCH_VALUE_RULES,
  MEMORY_RULES,
  POINTER_RULES,
  SHADER_RULES,
  SYSTEM_RULES,
  WAVE_RULES,
];

const RULES = new Map(FAMILIES.flatMap((family) => Object.entries(family)));

/** `name` is an opcode, or an intrinsic without its type suffixes. */
export function findRule(name: string): Rule | undefined {
  if (!name.startsWith('llvm.amdgcn.')) return RULES.get(name);
  if (name.startsWith('llvm.amdgcn.image.')) return accessImage;
  if (/^llvm\.amdgcn\.(mfma|wmma)\./.test(name)) return multiplyMatrices;
  return /^llvm\.amdgcn\.(raw|struct)\./.test(name) ? accessBuffer : RULES.get(name);
}
