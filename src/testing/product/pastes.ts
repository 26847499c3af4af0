import { readFileSync } from 'node:fs';
import type { OpenedFile } from '../../protocol/index.ts';

export const PASTES_FOLDER = new URL('../fixtures/pastes/', import.meta.url);

/** What a real tool printed. */
export function paste(name: string): OpenedFile {
  return { name, bytes: readFileSync(new URL(name, PASTES_FOLDER)) };
}

export function textFile(name: string, text: string): OpenedFile {
  return { name, bytes: new TextEncoder().encode(text) };
}

/** A shader that DXC compiled: its container (`.dxil`) or its disassembly (`.ll`). */
export function shaderFile(name: string): OpenedFile {
  return { name, bytes: readFileSync(new URL(`../fixtures/shaders/${name}`, import.meta.url)) };
}
