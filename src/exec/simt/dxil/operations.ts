/** Every operation of DXIL that can be run, by its name. */
import { operationNamed } from '../../../compiler/targets/dxil/operations.ts';
import { Trap } from '../../launch/run-error.ts';
import type { Behaviour } from '../behaviour.ts';
import { BUFFER_OPERATIONS } from './buffers.ts';
import { HANDLE_OPERATIONS } from './handles.ts';
import { withoutHelpers } from './helper-lanes.ts';
import { INPUT_OPERATIONS } from './inputs.ts';
import { MATH_OPERATIONS } from './math.ts';
import { immediate, malformed, type OperationSite, type OperationTable } from './operation.ts';
import { SAMPLING_OPERATIONS } from './textures/sampling.ts';
import { TEXEL_OPERATIONS } from './textures/texels.ts';
import { OUTPUT_OPERATIONS } from './outputs.ts';
import { THREAD_OPERATIONS } from './threads.ts';
import { WAVE_OPERATIONS } from './waves.ts';

const OPERATIONS: OperationTable = {
  ...HANDLE_OPERATIONS,
  ...BUFFER_OPERATIONS,
  ...MATH_OPERATIONS,
  ...SAMPLING_OPERATIONS,
  ...TEXEL_OPERATIONS,
  ...INPUT_OPERATIONS,
  ...OUTPUT_OPERATIONS,
  ...THREAD_OPERATIONS,
  ...WAVE_OPERATIONS,
};

/** In the last operand of every kind of barrier. */
const SYNCHRONISES_GROUP = 1;

export function checkRunnable(name: string): void {
  if (Object.hasOwn(OPERATIONS, name)) return;
  throw new Trap('unsupported', `the interpreter cannot run ${name}`);
}

export function waitsForGroup(name: string, site: OperationSite): boolean {
  return name.startsWith('Barrier') && (immediate(site, site.operands.length - 1) & SYNCHRONISES_GROUP) !== 0;
}

export function operationBehaviour(name: string, site: OperationSite): Behaviour {
  checkRunnable(name);
  const { length } = operationNamed(name).operands;
  if (site.operands.length !== length) throw malformed(`${name} takes ${length + 1} arguments`);
  return withoutHelpers(name, site, OPERATIONS[name](site));
}
