import {
  machineLanguageOf,
  MAX_DUMP_BYTES,
  MAX_SOURCE_BYTES,
  type Answer,
  type Opened,
  type OpenedFile,
  type Unavailable,
} from '../protocol/index.ts';
import type { DumpSteps } from './dump/dump-steps.ts';
import { isStepFile } from './dump/folder.ts';
import { isDump, openDump, openFolder } from './dump/open-dump.ts';
import { withAssembly } from './dump/with-assembly.ts';
import { languageOf } from './frontends/index.ts';
import { loadFileText } from './paste/file-text.ts';
import { decodeText } from './paste/read-source.ts';
import { asUnavailable } from './refusals.ts';
import { isShaderFile, isShaderFolder, mainFileOf } from './shader-folder.ts';

export type OpenedInput = Extract<Opened, { kind: 'source' }> | { readonly kind: 'dump'; readonly steps: DumpSteps };

const megabytes = (bytes: number): string => `${Math.ceil(bytes / 2 ** 20)} MB`;

/** An engine's folder holds far more than shaders. */
export function filesToOpen(names: readonly string[]): readonly string[] {
  if (names.length === 2 && !isShaderFolder(names) && !names.every(isStepFile)) return names;
  return names.filter(isShaderFolder(names) ? isShaderFile : isStepFile);
}

/**
 * One file is a source or a log. Several are a shader with its includes, the steps of a dump, or a dump and its
 * assembly.
 */
export async function openFiles(files: readonly OpenedFile[]): Promise<Answer<OpenedInput>> {
  const size = files.reduce((sum, { bytes }) => sum + bytes.length, 0);
  if (files.length > 1 && isShaderFolder(files.map(({ name }) => name))) return openShader(files);
  if (size > MAX_DUMP_BYTES) {
    return {
      unavailable: `This is ${megabytes(size)}, and the limit for a pass dump is ${megabytes(MAX_DUMP_BYTES)}. Narrow it with -filter-print-funcs or -print-changed.`,
    };
  }
  const joined = files.length === 2 ? dumpWithAssembly(files.map(({ bytes }) => decodeText(bytes))) : undefined;
  if (joined !== undefined) return { kind: 'dump', steps: await openDump(joined) };
  if (files.length !== 1) {
    if (!files.some(({ name }) => isStepFile(name)))
      return {
        unavailable:
          'None of these files is a shader’s source or an .ll file, and they are not a dump and its assembly.',
      };
    const texts = files.map(({ name, bytes }) => ({ name, text: isStepFile(name) ? decodeText(bytes) : '' }));
    return { kind: 'dump', steps: await openFolder(texts) };
  }
  const text = await textOf(files[0]);
  if (typeof text !== 'string') return text;
  if (isDump(text)) return { kind: 'dump', steps: await openDump(text) };
  const { name } = files[0];
  if (size <= MAX_SOURCE_BYTES)
    return { kind: 'source', text, ...(!['ir', 'machine-code'].includes(languageOf({ text, name })) && { name }) };
  return {
    unavailable: `This file is ${megabytes(size)}, and the limit for a source is ${megabytes(MAX_SOURCE_BYTES)}.`,
  };
}

export async function openWithAssembly(dump: OpenedFile, assembly: OpenedFile): Promise<Answer<OpenedInput>> {
  const [log, code] = [decodeText(dump.bytes), decodeText(assembly.bytes)];
  if (!isDump(log)) return { unavailable: 'Assembly goes with a pass dump, and this is none.' };
  if (machineLanguageOf(code) !== 'assembly') return { unavailable: `${assembly.name} is not AMDGPU assembly.` };
  return { kind: 'dump', steps: await openDump(withAssembly(log, code)) };
}

function dumpWithAssembly(texts: readonly string[]): string | undefined {
  const log = texts.find(isDump);
  const assembly = texts.find((text) => text !== log && machineLanguageOf(text) === 'assembly');
  return log === undefined || assembly === undefined ? undefined : withAssembly(log, assembly);
}

function openShader(opened: readonly OpenedFile[]): Answer<OpenedInput> {
  const sources = opened.filter(({ name }) => isShaderFile(name));
  const size = sources.reduce((sum, { bytes }) => sum + bytes.length, 0);
  if (size > MAX_SOURCE_BYTES) {
    return {
      unavailable: `These shaders and headers are ${megabytes(size)}, and the limit is ${megabytes(MAX_SOURCE_BYTES)}. Open a folder further down.`,
    };
  }
  const files = sources.map(({ name, bytes }) => ({ path: name, text: decodeText(bytes) }));
  files.sort((a, b) => a.path.localeCompare(b.path, 'en', { numeric: true }));
  const main = mainFileOf(files);
  return { kind: 'source', text: main.text, name: main.path, files: files.filter((file) => file !== main) };
}

async function textOf({ bytes }: OpenedFile): Promise<string | Unavailable> {
  try {
    return await loadFileText(bytes);
  } catch (error) {
    return asUnavailable(error);
  }
}
