/** Shaders as DXC compiled them. They are fetched when one is opened, to keep the first visit small. */
import type { WorkspaceFields } from '../../formats/workspace.ts';

export interface ShaderExample {
  readonly title: string;
  /** Its `.hlsl` and `.ll` files in `shaders/`, without the extension. */
  readonly file: string;
}

const FILES = import.meta.glob<string>('./shaders/*', { query: '?raw', import: 'default' });

export const SHADER_EXAMPLES: readonly ShaderExample[] = [
  { title: 'Point lights in a loop', file: 'point_lights.ps' },
  { title: 'Ray marching', file: 'ray_march.ps' },
  { title: 'Alpha cut-out, with discard', file: 'alpha_cutout.ps' },
  { title: 'Blend modes in a switch', file: 'blend_modes.ps' },
  { title: 'Skinning with four bones', file: 'skinning.vs' },
  { title: 'A blur in group-shared memory', file: 'tile_blur.cs' },
  { title: 'Compaction with wave operations', file: 'compact.cs' },
];

/** A shader's author comes for its registers. */
export const SHADER_VIEWS = { views: ['Assembly', 'Diff'], showsLiveValues: true } satisfies Partial<WorkspaceFields>;

export function isDxcShader(source: string): boolean {
  return source.includes('!dx.entryPoints');
}

/** The disassembly, with its HLSL in a comment above the function. */
export async function loadShader({ file }: ShaderExample): Promise<WorkspaceFields> {
  const [hlsl, dxil] = await Promise.all(['hlsl', 'll'].map((extension) => FILES[`./shaders/${file}.${extension}`]()));
  const comment = `DXC compiled this from ${file}.hlsl:\n\n${hlsl}`.trimEnd().replace(/^/gm, '; ');
  return {
    source: dxil.replace(/^define /m, (start) => `${comment}\n${start}`),
    ...SHADER_VIEWS,
  };
}
