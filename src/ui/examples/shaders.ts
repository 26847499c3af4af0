/** Shaders in HLSL, GLSL and SPIR-V. They are fetched when one is opened, to keep the first visit small. */
import { PICTURE_VIEWS, SHADER_VIEWS, type Workspace, type WorkspaceFields } from '../../formats/workspace.ts';
import { isSpirvText } from '../../protocol/index.ts';

const ENDINGS = { HLSL: 'hlsl', GLSL: 'glsl', 'SPIR-V': 'spvasm' } as const;

export interface ShaderExample {
  readonly title: string;
  /** In `shaders/`, without its ending. A `.json` of the same name is its launch. */
  readonly file: string;
  /** HLSL by default. */
  readonly language?: keyof typeof ENDINGS;
  readonly view?: Partial<Workspace>;
}

const FILES = import.meta.glob<string>('./shaders/*.{hlsl,glsl,spvasm,json}', { query: '?raw', import: 'default' });

/** For those that are there to be looked at, more than for their registers. */
const LANDSCAPE: Partial<Workspace> = { pictureSize: [384, 256], showsLiveValues: false };

export const SHADER_EXAMPLES: readonly ShaderExample[] = [
  { title: 'Dusk over a mountain lake', file: 'dusk.ps', view: LANDSCAPE },
  { title: 'A Julia set, where lanes leave one by one', file: 'julia.ps', view: LANDSCAPE },
  { title: 'A ringed planet, with branches', file: 'planet.ps', view: LANDSCAPE },
  { title: 'Stained glass, in a compute shader', file: 'stained_glass.cs', view: { showsLiveValues: false } },
  { title: 'Point lights in a loop', file: 'point_lights.ps' },
  { title: 'Ray marching', file: 'ray_march.ps', view: LANDSCAPE },
  { title: 'Alpha cut-out, with discard', file: 'alpha_cutout.ps' },
  { title: 'Blend modes in a switch', file: 'blend_modes.ps' },
  { title: 'Skinning with four bones', file: 'skinning.vs' },
  { title: 'A blur in group-shared memory', file: 'tile_blur.cs' },
  { title: 'Compaction with wave operations', file: 'compact.cs' },
  { title: 'Shadertoy: beads over a chequered floor', file: 'beads', language: 'GLSL', view: LANDSCAPE },
  { title: 'WebGL 1: ripples over a texture', file: 'ripples.frag', language: 'GLSL' },
  { title: 'WebGL 2: cells, with an integer hash', file: 'cells.frag', language: 'GLSL' },
  { title: 'OpenGL: a lit vertex, with loose uniforms', file: 'lit_mesh.vert', language: 'GLSL' },
  { title: 'Vulkan: bloom, with a specialisation constant', file: 'bloom.frag', language: 'GLSL' },
  { title: 'Vulkan: a prefix sum with subgroups', file: 'prefix_sum.comp', language: 'GLSL' },
  { title: 'A halftone print, with its source inside', file: 'halftone', language: 'SPIR-V' },
];

export function isDxcShader(source: string): boolean {
  return source.includes('!dx.entryPoints');
}

/** Only a hint, for the choice of views: the engine decides what a text is. */
export function looksLikeShader(source: string): boolean {
  return (
    isDxcShader(source) ||
    isSpirvText(source) ||
    (/:\s*SV_\w|\[numthreads|#version \d|\bgl_\w|\bmainImage\b/i.test(source) && !/^define /m.test(source))
  );
}

/** A pixel shader opens on its picture, and so does one that writes a texture. This too is only a hint. */
export function viewsForShader(source: string): Partial<Workspace> {
  const isFragment = /\b(out (\w+p )?vec4|gl_Frag\w+)\b/.test(source) && !/gl_Position|local_size/.test(source);
  return isFragment || /SV_Target|RWTexture2D|imageStore|OpEntryPoint Fragment|OpImageWrite/i.test(source)
    ? { ...SHADER_VIEWS, ...PICTURE_VIEWS }
    : SHADER_VIEWS;
}

export async function loadShader({ file, language = 'HLSL', view }: ShaderExample): Promise<WorkspaceFields> {
  const sourceName = `${file}.${ENDINGS[language]}`;
  const source = await FILES[`./shaders/${sourceName}`]();
  const launch = await FILES[`./shaders/${file}.json`]?.();
  return { source, sourceName, launch, ...viewsForShader(source), ...view };
}
