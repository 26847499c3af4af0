/** The bits of the MODE register that arithmetic obeys. */
import type { Descriptor } from '../assembly/kernel.ts';
import type { Features } from '../features.ts';

export const KEEP_DENORMAL_INPUTS_32 = 1 << 4;
export const KEEP_DENORMAL_RESULTS_32 = 1 << 5;
export const KEEP_DENORMAL_INPUTS_16_64 = 1 << 6;
export const KEEP_DENORMAL_RESULTS_16_64 = 1 << 7;
export const CLAMP_NAN_TO_ZERO = 1 << 8;
export const IEEE = 1 << 9;

export function initialMode(descriptor: Descriptor, { hasIeeeMode }: Features): number {
  return (
    ((descriptor.float_denorm_mode_32 & 3) << 4) |
    ((descriptor.float_denorm_mode_16_64 & 3) << 6) |
    (descriptor.dx10_clamp || !hasIeeeMode ? CLAMP_NAN_TO_ZERO : 0) |
    (descriptor.ieee_mode && hasIeeeMode ? IEEE : 0)
  );
}
