import { refuseHugeValues } from '../../../analysis/value-size.ts';
import type { Module } from '../../../ir/module.ts';
import { inlineCalls } from '../../../passes/module/inline.ts';
import { InputError } from '../../../support/diagnostics.ts';
import { loweringPass } from './lowering-pass.ts';

/** Lowering spells out every element of an initializer. */
const MAX_VARIABLE_BYTES = 4 * 2 ** 20;

export const dxilInline = loweringPass({
  name: 'dxil-inline',
  summary: 'Inline every call, since a shader is one function',
  explanation:
    'Outside a library, DXIL has no calls, and even in one a handle or a vector cannot be an argument. This pass ' +
    'copies every function into its callers, whatever its size and even if it is marked `noinline`.',
  run(module, context) {
    refuseHugeValues(module);
    refuseHugeVariables(module);
    inlineCalls(module, context, () => ({ inlines: true, why: 'a shader is one function' }));
  },
});

function refuseHugeVariables({ variables, layout }: Module): void {
  for (const { name, valueType, initializer, origin } of variables) {
    if (!initializer || layout.allocSize(valueType) <= MAX_VARIABLE_BYTES) continue;
    throw new InputError(
      `@${name} is past Reconverge's limit of ${MAX_VARIABLE_BYTES} bytes for a DXIL variable`,
      origin.span,
    );
  }
}
