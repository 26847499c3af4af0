// Reads HLSL from strings, for tests.

import { checkHlsl } from '../../compiler/frontend/hlsl/index.ts';
import type { CheckedHlsl, HlslOptions } from '../../compiler/frontend/hlsl/index.ts';
import type { SourceFiles } from '../../compiler/frontend/source-files.ts';

export function hlslFiles(text: string, others: Readonly<Record<string, string>> = {}): SourceFiles {
  const texts = new Map(Object.entries({ 'main.hlsl': text, ...others }));
  const read: SourceFiles['read'] = (path) => {
    const found = texts.get(path);
    return found === undefined ? undefined : { path, text: found };
  };
  return { main: { path: 'main.hlsl', text }, read };
}

export function readHlsl(
  text: string,
  options: HlslOptions = {},
  others?: Readonly<Record<string, string>>,
): CheckedHlsl {
  return checkHlsl(hlslFiles(text, others), options);
}

/** Each as `line: message`. */
export function hlslErrors(
  text: string,
  options: HlslOptions = {},
  others?: Readonly<Record<string, string>>,
): string[] {
  const { diagnostics } = readHlsl(text, options, others);
  return diagnostics
    .filter(({ severity }) => severity === 'error')
    .map(({ span, message }) => `${span?.line ?? 0}: ${message}`);
}
