/**
 * Replaces `dx.break` with a test of a constant variable. It must run after the last pass that could fold the test.
 *
 * Counterpart in DXC: part of `DxilFinalizeModule`.
 */
import { Builder } from '../../../ir/builder.ts';
import { i32Constant, zeroConstant } from '../../../ir/constants.ts';
import { INBOUNDS } from '../../../ir/opcodes.ts';
import { arrayType, I1, I32 } from '../../../ir/types.ts';
import { counted } from '../../../pass/wording.ts';
import { callsOf } from './intrinsic-calls.ts';
import { loweringPass } from './lowering-pass.ts';
import { addressIn } from './memory/objects.ts';
import { afterAllocas } from './memory/vector-copy.ts';

export const dxilLowerBreak = loweringPass({
  name: 'dxil-lower-break',
  summary: 'Write the condition that keeps wave operations in their loop as a load',
  explanation:
    'Code in front of a `break` is outside the loop as far as the graph can tell, so a driver might run its wave ' +
    'operations once for all lanes, after the loop. The front end prevents that with a branch on `dx.break`, which ' +
    'is always true. DXIL has no such function, so this pass tests a variable that holds zero instead.',
  run(module, context) {
    const marker = module.findFunction('dx.break');
    const calls = marker?.functionType.result === I1 ? callsOf(marker) : [];
    if (!marker || calls.length === 0) return;
    const variable = module.createVariable('dx.break.cond', arrayType(I32, 1));
    Object.assign(variable, { linkage: 'internal', isConstant: true, initializer: zeroConstant(variable.valueType) });
    const zero = i32Constant(0);
    for (const fn of new Set(calls.map((call) => call.function))) {
      const own = calls.filter((call) => call.function === fn);
      const builder = Builder.before(afterAllocas(fn), own[0]);
      const word = builder.load(I32, addressIn(builder, variable.valueType, variable, [zero, zero], INBOUNDS));
      const isZero = builder.icmp('eq', word, zero, 'break');
      for (const call of own) call.replaceWith(isZero);
      context.remark(`Replaced ${counted(own.length, 'call')} of dx.break with a test of @${variable.name}`, isZero);
    }
    if (!marker.hasUses) module.remove(marker);
  },
});
