import { inlineCalls } from '../../../passes/module/inline.ts';
import { loweringPass } from './lowering-pass.ts';

export const dxilInline = loweringPass({
  name: 'dxil-inline',
  summary: 'Inline every call, since a shader is one function',
  explanation:
    'Outside a library, DXIL has no calls, and even in one a handle or a vector cannot be an argument. This pass ' +
    'copies every function into its callers, whatever its size and even if it is marked `noinline`.',
  run(module, context) {
    inlineCalls(module, context, () => ({ inlines: true, why: 'a shader is one function' }));
  },
});
