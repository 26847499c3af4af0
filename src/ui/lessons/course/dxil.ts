import type { PageFields } from '../../../formats/lesson.ts';
import type { WorkspaceFields } from '../../../formats/workspace.ts';
import { inBackend } from '../../examples/index.ts';
import { edited } from './parts.ts';

const at = (pass: string, extra: Partial<WorkspaceFields> = {}): WorkspaceFields =>
  inBackend('smooth', pass, { views: ['Diff', 'Assembly'], maximised: 0, inlineDiff: true, ...extra });

const show = at('dxil-op-lower', { maximised: 1 });

export const pages: PageFields[] = [
  {
    text: 'DXIL is LLVM IR as it stood in version 3.7, with no vectors and a fixed list of operations. This compute shader is today’s IR: it has vectors, pointers into buffers, and constants that look like globals. Each must go.',
    show: at('input'),
  },
  {
    text: 'A shader cannot point into a constant buffer. It reads one a row of 16 bytes at a time, so `dxil-cbuffer-access` turns each load of `@tint` and `@gains` into a load of its row.',
    show: at('dxil-cbuffer-access'),
  },
  {
    text: 'DXIL has no `normalize`. `dxil-intrinsic-expansion` spells it with what there is: a dot product, a reciprocal square root and a multiplication.',
    show: at('dxil-intrinsic-expansion'),
  },
  {
    text: 'Each lane of a GPU works on one number at a time, so `scalarizer` splits every operation on `<4 x float>` into four.',
    show: at('scalarizer'),
  },
  {
    text: '`dxil-op-lower` turns the intrinsics into calls of `dx.op` functions. The driver goes by the first argument, which is the operation’s number.',
    show: at('dxil-op-lower'),
  },
  {
    text: 'Last, pointers get their types back and the module is printed in the old dialect, with its bindings in metadata. This is what a driver receives, and you can download it as a container.',
    show,
  },
  {
    text: 'The shader reads two rows of its constant buffer. Take `%gain` from the last element of `%tint` instead, with `extractelement`, so that one `cbufferLoadLegacy` is enough.',
    show,
    exercise: {
      kind: 'rewrite',
      goals: [{ kind: 'count', step: 'dxil-op-lower', of: '@dx.op.cbufferLoadLegacy', is: 'at most', count: 1 }],
      sameAs: ['solution'],
      tolerance: 1e-4,
      solution: edited(show, [/%gain\.at = .*\n.*/, '%gain = extractelement <4 x float> %tint, i32 3']),
      afterword: 'Constants that share a row share a load, which is why their order in a `cbuffer` matters.',
    },
  },
];
