import type { WorkspaceFields } from '../../../formats/workspace.ts';
import { inBackend } from '../../examples/index.ts';
import type { Lesson } from '../lesson.ts';

const at = (pass: string, extra: Partial<WorkspaceFields> = {}): WorkspaceFields =>
  inBackend('smooth', pass, { views: ['Diff', 'Assembly'], maximised: 0, inlineDiff: true, ...extra });

const eightTimes = (colour: readonly number[]): number[] => Array.from({ length: 8 }, () => colour).flat();

export const dxil: Lesson = {
  id: 'dxil',
  title: 'From LLVM IR to DXIL',
  pages: [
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
      show: at('dxil-op-lower', { maximised: 1 }),
    },
  ],
  exercise: {
    text: 'The shader reads two rows of its constant buffer. Take `%gain` from the last element of `%tint` instead, with `extractelement`, so that one `cbufferLoadLegacy` is enough.',
    show: at('dxil-op-lower', { maximised: 1 }),
    goals: [
      {
        kind: 'lines',
        step: 'dxil-op-lower',
        matching: /cbufferLoadLegacy/,
        count: 1,
        otherwise: 'There should be exactly one `cbufferLoadLegacy` after `dxil-op-lower`.',
      },
      {
        kind: 'result',
        step: 'dxil-validate',
        launch: {
          resources: {
            b0: { type: 'f32', buffer: [1, 1, 1, -1, 1, 0, 0, 0, 1, 0, 0, 0] },
            t0: { type: 'f32', buffer: eightTimes([2, 0, 0, 0]) },
            u0: { type: 'f32', buffer: eightTimes([0, 0, 0, 0]) },
          },
        },
        buffer: 'u0',
        values: eightTimes([-1, 0, 0, 0]),
        otherwise: 'The colours are not yet scaled by element 3 of `%tint`.',
      },
    ],
    solution: [[/%gain\.at = .*\n.*/, '%gain = extractelement <4 x float> %tint, i32 3']],
    praise: 'Constants that share a row share a load, which is why their order in a `cbuffer` matters.',
  },
};
