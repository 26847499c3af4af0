import type { Module } from '../../compiler/ir/module.ts';
import { InputError } from '../../compiler/support/diagnostics.ts';
import { describedShader } from '../../compiler/targets/dxil/description.ts';
import type { PictureKind } from '../../protocol/index.ts';
import { describedModule } from '../run/launches.ts';
import type { Steps } from '../steps.ts';

/** A dump of more is no shader's, and parsing it only to learn that would be slow. */
const MAX_SHADER_FUNCTIONS = 200;

function unlessRefused(find: () => PictureKind | undefined): PictureKind | undefined {
  try {
    return find();
  } catch (error) {
    if (error instanceof InputError) return undefined;
    throw error;
  }
}

export function pictureKindOf(module: Module): PictureKind | undefined {
  return unlessRefused(() => {
    const shader = describedShader(module);
    if (shader?.stage === 'pixel') return 'pixels';
    if (shader?.stage === 'vertex') return 'vertices';
    const writesTexture = shader?.resources.some(
      ({ resourceClass, shape }) => resourceClass === 'UAV' && shape.startsWith('Texture'),
    );
    return shader?.stage === 'compute' && writesTexture ? 'texture' : undefined;
  });
}

export function pictureKindOfDump(steps: Steps): PictureKind | undefined {
  if (steps.functionNames().length > MAX_SHADER_FUNCTIONS) return undefined;
  return unlessRefused(() => pictureKindOf(describedModule(steps, {})));
}
