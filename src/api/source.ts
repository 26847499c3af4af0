import { disassemble } from '../compiler/frontend/spirv/disassemble.ts';
import { findAmong } from '../engine/frontends/find-among.ts';
import type { SourceInput } from '../engine/frontends/frontend.ts';
import { fileText } from '../engine/paste/file-text.ts';
import { OptionError } from '../engine/pipelines/parse.ts';
import type { Source } from './types.ts';

export function sourceInputOf(source: Source): SourceInput {
  const isShader = typeof source === 'object' && source !== null && 'text' in source;
  if (!isShader) return { text: textOf(source) };
  const { text, name, flags, files = {} } = source;
  if (flags && !(Array.isArray(flags) && flags.every((flag) => typeof flag === 'string'))) {
    throw new OptionError("a source's flags must be an array of strings");
  }
  const included = Object.entries(files).map(([path, content]) => ({ path, text: textOf(content) }));
  return { text: textOf(text), name, flags, findFile: findAmong(included) };
}

function textOf(content: string | Uint8Array): string {
  if (typeof content === 'string') return content;
  if (!ArrayBuffer.isView(content)) throw new OptionError('the source must be a string or a Uint8Array');
  return fileText(content, disassemble);
}
