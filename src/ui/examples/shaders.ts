/** Shaders in HLSL. They are fetched when one is opened, to keep the first visit small. */
import { SHADER_VIEWS, type WorkspaceFields } from '../../formats/workspace.ts';

export interface ShaderExample {
  readonly title: string;
  /** In `shaders/`, without its `.hlsl`. */
  readonly file: string;
}

const FILES = import.meta.glob<string>('./shaders/*.hlsl', { query: '?raw', import: 'default' });

export const SHADER_EXAMPLES: readonly ShaderExample[] = [
  { title: 'Point lights in a loop', file: 'point_lights.ps' },
  { title: 'Ray marching', file: 'ray_march.ps' },
  { title: 'Alpha cut-out, with discard', file: 'alpha_cutout.ps' },
  { title: 'Blend modes in a switch', file: 'blend_modes.ps' },
  { title: 'Skinning with four bones', file: 'skinning.vs' },
  { title: 'A blur in group-shared memory', file: 'tile_blur.cs' },
  { title: 'Compaction with wave operations', file: 'compact.cs' },
];

export function isDxcShader(source: string): boolean {
  return source.includes('!dx.entryPoints');
}

/** Only a hint, for the choice of views: the engine decides what a text is. */
export function looksLikeShader(source: string): boolean {
  return isDxcShader(source) || (/:\s*SV_\w|\[numthreads/i.test(source) && !/^define /m.test(source));
}

export async function loadShader({ file }: ShaderExample): Promise<WorkspaceFields> {
  const sourceName = `${file}.hlsl`;
  return { source: await FILES[`./shaders/${sourceName}`](), sourceName, ...SHADER_VIEWS };
}
