import type { Pass } from '../../pass/pass.ts';
import { adce } from './adce.ts';
import { dce } from './dce.ts';
import { dse } from './dse.ts';
import { earlyCse } from './early-cse.ts';
import { gvn } from './gvn/gvn.ts';
import { inferAddressSpaces } from './infer-address-spaces.ts';
import { instCombine } from './instcombine/instcombine.ts';
import { instSimplify } from './instsimplify.ts';
import { lowerMatrixIntrinsics } from './lower-matrix-intrinsics.ts';
import { mem2reg } from './mem2reg.ts';
import { reassociate } from './reassociate.ts';
import { reg2mem } from './reg2mem.ts';
import { scalarizer } from './scalarizer/scalarizer.ts';
import { sccp } from './sccp.ts';
import { sink } from './sink.ts';
import { sroa } from './sroa/sroa.ts';

export const scalarPasses: readonly Pass[] = [
  sroa,
  mem2reg,
  reg2mem,
  dce,
  instSimplify,
  instCombine,
  earlyCse,
  gvn,
  sccp,
  adce,
  dse,
  reassociate,
  sink,
  inferAddressSpaces,
  lowerMatrixIntrinsics,
  scalarizer,
];
