/** The functions without bodies that the interpreter knows. A new family of calls is one more table here. */
import type { BehaviourMaker, CallTable } from '../behaviour.ts';
import { AMDGCN_BUFFER_CALLS } from './amdgcn-buffers.ts';
import { AMDGCN_DISPATCH_CALLS } from './amdgcn-dispatch.ts';
import { AMDGCN_CUBE_CALLS, IMAGE_CALL_PREFIX, imageCall } from './amdgcn-images.ts';
import { AMDGCN_LANE_CALLS } from './amdgcn-lanes.ts';
import { AMDGCN_STAGE_CALLS } from './amdgcn-stages.ts';
import { multiplyMatrices } from './amdgcn-matrices.ts';
import { FLOAT_MODE_CALLS } from './float-modes.ts';
import { GENERIC_CALLS } from './generic.ts';
import { MATRIX_CALLS } from './matrices.ts';
import { VARIADIC_CALLS } from './variadic.ts';

const TABLES: readonly CallTable[] = [
  GENERIC_CALLS,
  MATRIX_CALLS,
  VARIADIC_CALLS,
  FLOAT_MODE_CALLS,
  AMDGCN_DISPATCH_CALLS,
  AMDGCN_LANE_CALLS,
  AMDGCN_BUFFER_CALLS,
  AMDGCN_STAGE_CALLS,
  AMDGCN_CUBE_CALLS,
];

export function findCall(name: string): BehaviourMaker | undefined {
  if (name.startsWith(IMAGE_CALL_PREFIX)) return imageCall;
  if (/^llvm\.amdgcn\.(mfma|wmma)\./.test(name)) return multiplyMatrices;
  return TABLES.find((table) => Object.hasOwn(table, name))?.[name];
}

/** Whether the call makes a wave wait for the rest of its workgroup. Of gfx12's two halves, the second does. */
export function isBarrier(name: string): boolean {
  return name === 'llvm.amdgcn.s.barrier' || name === 'llvm.amdgcn.s.barrier.wait';
}
