// The passes that turn modern IR into DXIL.

import { schedule, type Pass, type ScheduledPass } from '../../pass/pass.ts';
import { scalarizer } from '../../passes/scalar/scalarizer/scalarizer.ts';
import { dxilFinalizeLinkage } from './lower/finalize-linkage.ts';
import { dxilIntrinsicExpansion } from './lower/intrinsic-expansion.ts';
import { dxilOpLower } from './lower/op-lower.ts';
import { dxilTranslateMetadata } from './lower/translate-metadata.ts';

/** In order. Afterwards the module has `dx.op` calls and DXIL's metadata, but still opaque pointers. */
export const DXIL_LOWERING_PASSES: readonly ScheduledPass[] = [
  schedule(dxilFinalizeLinkage),
  schedule(dxilIntrinsicExpansion),
  schedule(scalarizer, 'load-store'),
  schedule(dxilTranslateMetadata),
  schedule(dxilOpLower, 'whole-byte-addresses'),
];

/** The registry's rows. */
export const dxilLoweringPasses: readonly Pass[] = DXIL_LOWERING_PASSES.map(({ pass }) => pass).filter(({ name }) =>
  name.startsWith('dxil-'),
);
