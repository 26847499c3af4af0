import { passOf, type StepSummary } from '../../../protocol/index.ts';

/** The allocator is easier to find under the name that a course gives it. */
export function passTitle(step: StepSummary): string {
  const pass = passOf(step);
  return pass === 'amdgpu-regalloc' ? `Register colouring (${pass})` : pass;
}
