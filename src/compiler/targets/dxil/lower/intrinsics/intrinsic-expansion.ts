/**
 * Writes out the intrinsics that have no DXIL operation, and splits 64-bit buffer accesses where the shader model has
 * none. Vectors stay whole.
 *
 * Upstream counterpart: `DXILIntrinsicExpansion`. Unlike it, this keeps the sign when it normalises a scalar, keeps the
 * variable start of a sum, and knows every class test and the intrinsics that an optimiser makes.
 */
import { intrinsicBaseName } from '../../../../ir/calls.ts';
import type { Module } from '../../../../ir/module.ts';
import type { PassContext } from '../../../../pass/pass.ts';
import { writeOut, type Expansion } from './expansion.ts';
import { EXPANSIONS } from './expansions.ts';
import { IDIOM_EXPANSIONS } from './idioms.ts';
import { OVERFLOW_EXPANSIONS } from './overflow.ts';
import { callsOf, type Call } from '../intrinsic-calls.ts';
import { loweringPass } from '../lowering-pass.ts';
import { splitWideAccess } from '../resources/wide-accesses.ts';

export const dxilIntrinsicExpansion = loweringPass({
  name: 'dxil-intrinsic-expansion',
  summary: 'Write out the intrinsics that have no DXIL operation',
  explanation:
    'DXIL has `exp2` but no `exp`, a dot product of scalars but no `normalize`, and typed buffers of 32-bit values ' +
    'only. This pass writes each missing intrinsic as a short formula of those that exist, and moves 64-bit values ' +
    'through buffers as pairs of words.',
  run: expandIntrinsics,
});

function expandIntrinsics(module: Module, context: PassContext): void {
  for (const fn of module.functions) {
    const name = intrinsicBaseName(fn) ?? '';
    const expansion = EXPANSIONS[name] ?? IDIOM_EXPANSIONS[name] ?? OVERFLOW_EXPANSIONS[name];
    const calls = name === '' ? [] : callsOf(fn);
    for (const call of calls) {
      if (expansion) expandCall(call, name, expansion, context);
      else if (splitWideAccess(call, name)) {
        context.remark('Split a 64-bit buffer access into 32-bit words', call);
      }
    }
    if (calls.length > 0 && !fn.hasUses) module.remove(fn);
  }
}

function expandCall(call: Call, name: string, expansion: Expansion, context: PassContext): void {
  const value = writeOut(call, expansion);
  if (!value) return;
  context.remark(`Wrote ${name} as ${expansion.meaning}`, value.kind === 'instruction' ? value : call);
  call.replaceWith(value);
}
