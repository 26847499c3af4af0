import { readFile, writeFile } from 'node:fs/promises';
import { buffer } from 'node:stream/consumers';
import { getSystemErrorMap } from 'node:util';
import { loadFileText } from '../engine/paste/file-text.ts';
import type { OpenedFile } from '../protocol/index.ts';
import { Reporter } from './report.ts';

/** No path, or `-`, means standard input. */
export async function readInput(path = '-'): Promise<OpenedFile> {
  if (path === '-') return { name: '<stdin>', bytes: await buffer(process.stdin) };
  return { name: path, bytes: await readFile(path).catch(refuse('read', path)) };
}

/** Text, or the disassembly of a DXIL container or of SPIR-V. */
export async function readSourceText(path?: string): Promise<{ name: string; text: string }> {
  const { name, bytes } = await readInput(path);
  return { name, text: await loadFileText(bytes).catch((error: unknown) => new Reporter(name).rethrow(error)) };
}

/** No path, or `-`, means standard output. */
export async function writeOutput(content: string | Uint8Array, path = '-'): Promise<void> {
  if (path === '-') process.stdout.write(content);
  else await writeFile(path, content).catch(refuse('write', path));
}

export function refuse(action: string, path: string): (error: NodeJS.ErrnoException) => never {
  return (error) => new Reporter(path).fail(`cannot ${action} this file: ${describeSystemError(error)}`);
}

export function describeSystemError(error: NodeJS.ErrnoException): string {
  return getSystemErrorMap().get(error.errno ?? 0)?.[1] ?? error.message;
}
