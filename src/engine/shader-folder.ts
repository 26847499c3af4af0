// Several files as one shader: which of them are its sources, and which is the main one.

import type { SourceFile } from '../protocol/index.ts';
import { isStepFile } from './dump/folder.ts';

const SHADER_ENDING = /\.([hg]lsl|fx|usf|[vpf]sh|compute|vert|frag|comp|[vpf]s)$/i;
const HEADER_ENDING = /\.(hlsli|hlslh|hlslinc|fxh|ush|cginc|h|hh|hpp|inc|inl)$/i;
const INCLUDED_NAME = /^[ \t]*#[ \t]*include[ \t]*["<](?:[^">\n]*[\\/])?([^">\\/\n]+)/gm;
/** These only rank the files, so they need not be sure. */
const SURE_ENTRY = /\[\s*(?:numthreads|shader)\s*\(|\)\s*:\s*SV_|\b\w*main\w*\s*\(/i;
const LIKELY_ENTRY = /:\s*SV_/i;

export function isShaderFile(name: string): boolean {
  return SHADER_ENDING.test(name) || HEADER_ENDING.test(name);
}

/** A compiler's dump often has the shader's source beside its steps, and a shader its listing. */
export function isShaderFolder(names: readonly string[]): boolean {
  const shaders = names.filter((name) => SHADER_ENDING.test(name)).length;
  return names.some(isShaderFile) && names.filter(isStepFile).length <= shaders;
}

function baseName(path: string): string {
  return path.slice(path.lastIndexOf('/') + 1).toLowerCase();
}

/** A shader that nothing includes and that seems to have an entry point; of those, the least deep. */
export function mainFileOf(files: readonly SourceFile[]): SourceFile {
  const included = new Set(
    files.flatMap(({ text }) => Array.from(text.matchAll(INCLUDED_NAME), ([, name]) => name.toLowerCase())),
  );
  const ranked = files.map((file) => {
    const { path, text } = file;
    const name = baseName(path);
    const merits = [
      SHADER_ENDING.test(name),
      !included.has(name),
      SURE_ENTRY.test(text),
      LIKELY_ENTRY.test(text),
      name.startsWith('main.'),
    ];
    return { file, rank: merits.reduce((rank, has) => 2 * rank + Number(has), 0), depth: path.split('/').length };
  });
  return ranked.sort((a, b) => b.rank - a.rank || a.depth - b.depth)[0].file;
}
