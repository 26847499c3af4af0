// Which front end a source needs. Each loads only when it is needed, so recognising a language must not need it.

import {
  isSpirvText,
  machineLanguageOf,
  sketchLanguageOfName,
  sketchLanguageOfText,
  type SketchLanguage,
} from '../../protocol/index.ts';
import { adviceOnCompiling, guessLanguage, LIKE_GLSL } from '../paste/foreign.ts';
import { containsIr } from '../paste/wrappers.ts';
import type { Frontend, SourceInput } from './frontend.ts';
import { irFrontend } from './ir.ts';

export type Language = 'ir' | 'machine-code' | 'hlsl' | 'glsl' | 'spirv' | 'other' | SketchLanguage;

const LOADERS: Readonly<Record<Language, () => Promise<Frontend>>> = {
  ir: async () => irFrontend,
  'machine-code': async () => (await import('./machine-code.ts')).machineCodeFrontend,
  hlsl: async () => (await import('./hlsl.ts')).hlslFrontend,
  glsl: async () => (await import('./glsl.ts')).glslFrontend,
  spirv: async () => (await import('./spirv.ts')).spirvFrontend,
  other: async () => (await import('./other.ts')).otherFrontend,
  edges: async () => (await import('./edge-list.ts')).edgeListFrontend,
  dot: async () => (await import('./dot.ts')).dotFrontend,
  'three-address': async () => (await import('./three-address.ts')).threeAddressFrontend,
};

const HLSL_ENDING = /\.(hlsli?|fxh?|us[fh]|[vp]sh)$/i;
const GLSL_ENDING = /\.(glsl|vert|frag|comp|geom|tes[ce]|fsh?)$/i;

/**
 * By its text where that is plain, and then by its name and flags. What nobody claims is IR, whose reader says what it
 * is.
 */
export function languageOf({ text, name = '', flags = [] }: SourceInput): Language {
  if (machineLanguageOf(text)) return 'machine-code';
  if (isSpirvText(text)) return 'spirv';
  if (containsIr(text)) return 'ir';
  const sketch = sketchLanguageOfText(text);
  if (sketch) return sketch;
  if (adviceOnCompiling(text, name)) return 'other';
  const guess = guessLanguage(text);
  const isNamedHlsl = HLSL_ENDING.test(name) || flags.some((flag) => /^[-/][TE]/.test(flag));
  if (guess === 'GLSL' || (guess !== 'HLSL' && GLSL_ENDING.test(name))) return 'glsl';
  // HLSL that was ported often defines `vec3` and its kin.
  if (guess === LIKE_GLSL && !isNamedHlsl) return 'glsl';
  return isNamedHlsl || guess === 'HLSL' || guess === 'C-like code' ? 'hlsl' : (sketchLanguageOfName(name) ?? 'ir');
}

export function loadFrontend(source: SourceInput): Promise<Frontend> {
  return LOADERS[languageOf(source)]();
}
