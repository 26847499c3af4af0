import type { Preset } from '../../protocol/index.ts';
import { O2_PIPELINE } from './o2.ts';
import { SHADER_PIPELINE } from './shader.ts';

/** What `default<…>` stands for. */
export const DEFAULT_PIPELINES: ReadonlyMap<string, string> = new Map([
  ['O0', ''],
  ['O2', O2_PIPELINE],
  ['shader', SHADER_PIPELINE],
]);

export const PRESETS: readonly Preset[] = [
  { name: 'None', summary: 'Hand the source to the backend as it is, as llc does', pipeline: '' },
  { name: 'O2', summary: 'The standard optimisations, default<O2>', pipeline: O2_PIPELINE },
  {
    name: 'Shader',
    summary: "From a shader's source to optimised scalar code, default<shader>",
    pipeline: SHADER_PIPELINE,
  },
  { name: 'To SSA', summary: 'Promote stack slots to values and tidy up', pipeline: 'mem2reg,simplifycfg,dce' },
  {
    name: 'Structurize',
    summary: 'Bring any control flow into nested if and loop regions',
    pipeline: 'lower-switch,mergereturn,fix-irreducible,unify-loop-exits,structurizecfg',
  },
  {
    name: 'DXC clean-up',
    summary: 'Remove dead blocks, then what DXIL cannot hold',
    pipeline: 'dxil-remove-dead-blocks,dxil-prepare',
  },
  {
    name: 'IGC clean-up',
    summary: 'Evaluate freezes and turn unreachable into returns',
    pipeline: 'igc-evaluate-freeze,igc-unreachable-handling',
  },
];
