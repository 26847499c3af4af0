/** `SV_ShadingRate` holds the logarithms of a coarse pixel's width and height. RDNA's coarse pixels go up to 2×2. */
import type { Term } from '../../../../ir/formula.ts';
import { F32 } from '../../../../ir/types.ts';
import type { Subtarget } from '../../isa/subtarget.ts';
import { refuse } from '../../prepare/expand/expander.ts';

/** Where the two bits of the width and of the height start. */
type Shifts = readonly [width: number, height: number];

const DIRECT3D: Shifts = [2, 0];
const ANCILLARY: Shifts = [2, 4];

function convert(rate: Term, from: Shifts, to: Shifts | undefined, { shadingRateShifts, cpu }: Subtarget): Term {
  if (!shadingRateShifts || !to)
    refuse(rate.site.inst, `${cpu} has no variable-rate shading, which SV_ShadingRate needs`);
  const [width, height] = [0, 1].map((axis) => rate.lshr(from[axis]).and(3).call('umin', 1).shl(to[axis]));
  return width.or(height);
}

/** For a vertex shader's export. */
export function encodeShadingRate(rate: Term, subtarget: Subtarget): Term {
  return convert(rate.asInteger(), DIRECT3D, subtarget.shadingRateShifts, subtarget).cast('bitcast', F32);
}

/** From a pixel shader's ancillary register. */
export function decodeShadingRate(ancillary: Term, subtarget: Subtarget): Term {
  return convert(ancillary, ANCILLARY, DIRECT3D, subtarget);
}
