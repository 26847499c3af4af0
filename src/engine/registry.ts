// Every pass that a pipeline can name. The command line, the page and the pass reference all read this list.

import type { Pass, PassFlag } from '../compiler/pass/pass.ts';
import { cfgPasses } from '../compiler/passes/cfg/index.ts';
import { dxcPasses } from '../compiler/passes/dxc/index.ts';
import { igcPasses } from '../compiler/passes/igc/index.ts';
import { loopPasses } from '../compiler/passes/loop/index.ts';
import { modulePasses } from '../compiler/passes/module/index.ts';
import { printPasses } from '../compiler/passes/print/index.ts';
import { scalarPasses } from '../compiler/passes/scalar/index.ts';
import { shaderPasses } from '../compiler/passes/shader/index.ts';
import { lowerBuiltins } from '../compiler/targets/amdgpu/builtins/lower-builtins.ts';
import { dxilToGcnPasses } from '../compiler/targets/amdgpu/dxil/pipeline.ts';
import { amdgpuPasses } from '../compiler/targets/amdgpu/pipeline.ts';
import { dxilOutputPasses } from '../compiler/targets/dxil/backend.ts';
import { dxilLoweringPasses } from '../compiler/targets/dxil/pipeline.ts';

// prettier-ignore
export const PASSES: readonly Pass[] = [
  ...cfgPasses,
  ...dxcPasses,
  ...igcPasses,
  ...dxilLoweringPasses,
  ...scalarPasses,
  ...loopPasses,
  ...modulePasses,
  ...shaderPasses,
  ...printPasses,
  ...dxilToGcnPasses,
  lowerBuiltins,
  ...amdgpuPasses,
  ...dxilOutputPasses,
];

export function findPass(name: string): Pass | undefined {
  return PASSES.find((pass) => pass.name === name || pass.aliases?.includes(name));
}

/** The passes that a user can schedule. Machine passes run only in their backend's order. */
export function selectablePasses(): Pass[] {
  return PASSES.filter((pass) => pass.unit !== 'machine');
}

export function passFlags(): PassFlag[] {
  return [...new Set(PASSES.flatMap((pass) => pass.flags ?? []))];
}
