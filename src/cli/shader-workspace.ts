// A shader on disk as a document for the page: its text, the files that it includes and no others, and its flags.

import { basename, dirname, isAbsolute, relative, resolve, sep } from 'node:path';
import { isDump } from '../engine/dump/open-dump.ts';
import { parseDxcFlags } from '../engine/frontends/dxc-flags.ts';
import { languageOf, loadFrontend } from '../engine/frontends/index.ts';
import { OptionError } from '../engine/pipelines/parse.ts';
import { SHADER_VIEWS, sketchViews, type WorkspaceFields } from '../formats/workspace.ts';
import { isSketchLanguage, UNNAMED_SOURCE } from '../protocol/index.ts';
import type { Arguments } from './arguments.ts';
import { findOnDisk } from './includes.ts';
import { sourceFile } from './input.ts';

/**
 * Undefined if the text is neither a shader's source nor a sketch. One with errors is taken as it is, since the page
 * shows them.
 */
export async function shaderWorkspace(
  name: string,
  text: string,
  args: Arguments,
): Promise<WorkspaceFields | undefined> {
  const { source, reporter } = sourceFile(name, text, args);
  const language = isDump(text) ? 'ir' : languageOf(source);
  if (language === 'ir') return refuseShaderFlags(args);
  if (isSketchLanguage(language))
    return refuseShaderFlags(args) ?? { source: text, sourceName: basename(name), ...sketchViews(language) };
  const frontend = await loadFrontend(source);
  const { shader } = reporter.guard(() => frontend.read(source));
  const message = (missing: string): string => `the included file '${missing}' was not found, so it is left out`;
  reporter.report((shader?.missingFiles ?? []).map((missing) => ({ severity: 'warning', message: message(missing) })));

  const flags = parseDxcFlags(args.shaderFlags);
  const valuesOf = (wanted: string): string[] => flags.filter((flag) => flag.name === wanted).map(({ value }) => value);
  const included = new Map((shader?.includedFiles ?? []).map((path) => [resolve(path), path]));
  included.delete(resolve(name));
  const holdsOne = (folder: string): boolean => [...included.keys()].some((path) => isWithin(folder, path));
  const folders = valuesOf('I')
    .map((folder) => resolve(folder.replaceAll('\\', '/')))
    .filter(holdsOne);
  // Paths start where they part, so that a link does not tell where the user keeps things.
  const root = commonFolder([...[resolve(name), ...included.keys()].map((path) => dirname(path)), ...folders]);
  const shortened = (path: string): string => relative(root, path).replaceAll(sep, '/') || '.';
  const others = flags.filter((flag) => !['E', 'T', 'D', 'I'].includes(flag.name)).flatMap(({ words }) => words);
  return {
    source: text,
    sourceName: (args.file ?? '-') === '-' ? shortened(UNNAMED_SOURCE) : shortened(name),
    files: [...included.values()].map((path) => ({ path: shortened(path), text: findOnDisk(path)?.text ?? '' })),
    entry: valuesOf('E').at(-1),
    profile: valuesOf('T').at(-1),
    defines: asLine(valuesOf('D')),
    flags: asLine([...others, ...folders.flatMap((folder) => ['-I', shortened(folder)])]),
    ...(shader?.entry || shader?.entryPoints.length ? SHADER_VIEWS : {}),
  };
}

export function refuseShaderFlags({ shaderFlags: [flag] }: Arguments): undefined {
  if (flag) throw new OptionError(`${flag} applies to a shader's source, and this is none`);
  return undefined;
}

function isWithin(folder: string, path: string): boolean {
  const way = relative(folder, path);
  return way.split(sep)[0] !== '..' && !isAbsolute(way);
}

function commonFolder(folders: readonly string[]): string {
  let common = folders[0];
  for (const folder of folders)
    while (!isWithin(common, folder) && dirname(common) !== common) common = dirname(common);
  return common;
}

/** Quotes what the page would otherwise split or strip. */
function asLine(words: readonly string[]): string {
  return words.map((word) => (/[\s"']/.test(word) ? `'${word.replaceAll("'", `'"'"'`)}'` : word)).join(' ');
}
