// The passes that turn modern IR into DXIL.

import { schedule, type FunctionPass, type Options, type Pass, type ScheduledPass } from '../../pass/pass.ts';
import { fixIrreducible } from '../../passes/cfg/fix-irreducible.ts';
import { adce } from '../../passes/scalar/adce.ts';
import { earlyCse } from '../../passes/scalar/early-cse.ts';
import { instSimplify } from '../../passes/scalar/instsimplify.ts';
import { scalarizer } from '../../passes/scalar/scalarizer/scalarizer.ts';
import { sroa } from '../../passes/scalar/sroa/sroa.ts';
import { dxilDefineValues } from './lower/define-values.ts';
import { dxilFinalizeLinkage } from './lower/finalize-linkage.ts';
import { dxilInline } from './lower/inline-all.ts';
import { dxilIntrinsicExpansion } from './lower/intrinsics/intrinsic-expansion.ts';
import { dxilOpLower } from './lower/intrinsics/op-lower.ts';
import { dxilLegalize } from './lower/legalize.ts';
import { dxilDataScalarization } from './lower/memory/data-scalarization.ts';
import { dxilFlattenArrays } from './lower/memory/flatten-arrays.ts';
import { dxilMemIntrinsics } from './lower/memory/mem-intrinsics.ts';
import { dxilResolvePointers } from './lower/memory/resolve-pointers.ts';
import { dxilRetypeMemory } from './lower/memory/retype-memory.ts';
import { dxilCBufferAccess } from './lower/resources/cbuffer-access.ts';
import { dxilForwardHandleAccesses } from './lower/resources/forward-handle-accesses.ts';
import { dxilResourceImplicitBinding } from './lower/resources/implicit-binding.ts';
import { dxilResourceAccess } from './lower/resources/resource-access.ts';
import { dxilSplitAggregates } from './lower/split-aggregates.ts';
import { dxilTranslateMetadata } from './lower/translate-metadata.ts';
import { dxilPrepare } from './prepare.ts';
import { dxilLowerBreak } from './lower/lower-break.ts';
import { dxilResourceVariables } from './lower/resources/resource-variables.ts';
import { dxilSignatureUsage } from './lower/signature-usage.ts';
import { dxilSplitStructs } from './lower/memory/split-structs.ts';

/** DXIL cannot hold what these clear away, so they run at -O0 and on `optnone` functions too. */
function required(pass: FunctionPass): ScheduledPass {
  return schedule({ ...pass, optional: false });
}

/** In order. Afterwards the module has `dx.op` calls and DXIL's metadata, but still opaque pointers. */
export function dxilLowering({ optLevel }: Options): ScheduledPass[] {
  const tidy = [required(instSimplify), required(adce)];
  return [
    schedule(dxilInline),
    schedule(dxilFinalizeLinkage),
    schedule(fixIrreducible),
    required(sroa),
    schedule(dxilResolvePointers),
    schedule(dxilCBufferAccess),
    schedule(dxilMemIntrinsics),
    schedule(dxilSplitStructs),
    schedule(dxilResourceVariables),
    schedule(dxilResourceAccess),
    schedule(dxilForwardHandleAccesses),
    schedule(dxilIntrinsicExpansion),
    schedule(dxilSplitAggregates),
    schedule(dxilDataScalarization),
    schedule(scalarizer, 'load-store'),
    schedule(dxilFlattenArrays),
    schedule(dxilRetypeMemory),
    schedule(dxilLegalize),
    ...(optLevel === 0 ? [] : [schedule(earlyCse)]),
    ...tidy,
    schedule(dxilResourceImplicitBinding),
    schedule(dxilTranslateMetadata),
    schedule(dxilOpLower, 'whole-byte-addresses'),
    ...tidy,
    schedule(dxilDefineValues),
    schedule(dxilLowerBreak),
    schedule(dxilSignatureUsage),
    schedule(dxilPrepare),
  ];
}

/** The registry's rows. */
export const dxilLoweringPasses: readonly Pass[] = dxilLowering({})
  .map(({ pass }) => pass)
  .filter(({ name }) => name.startsWith('dxil-'));
