import type { Pass } from '../../pass/pass.ts';
import { foldSpecConstants } from './fold-spec-constants.ts';
import { forcedUnroll } from './forced-unroll.ts';
import { forwardCopies } from './forward-copies.ts';
import { localizeStatics } from './localize-statics.ts';
import { propagatePrecise } from './propagate-precise.ts';
import { traceInputs } from './trace-inputs.ts';

export const shaderPasses: readonly Pass[] = [
  foldSpecConstants,
  localizeStatics,
  forwardCopies,
  propagatePrecise,
  traceInputs,
  forcedUnroll,
];
