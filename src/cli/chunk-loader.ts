// Compiling the command line's own JavaScript takes longer than compiling a kernel. So the build stores V8's bytecode
// beside each chunk, and this loader hands it back. V8 ignores bytecode from another version of itself.

import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import Module, { createRequire } from 'node:module';
import { join } from 'node:path';
import { Script } from 'node:vm';

type Wrapper = (
  exports: object,
  require: (id: string) => unknown,
  module: object,
  file: string,
  folder: string,
) => void;

/** Loads the CommonJS chunks of one folder. */
export class ChunkLoader {
  private readonly folder: string;
  private readonly loaded = new Map<string, { script: Script; exports: object }>();

  constructor(folder: string) {
    this.folder = folder;
  }

  load(name: string): unknown {
    const file = join(this.folder, name);
    const known = this.loaded.get(file);
    if (known) return known.exports;
    const cachedData = existsSync(bytecodeFile(file)) ? readFileSync(bytecodeFile(file)) : undefined;
    const script = new Script(Module.wrap(readFileSync(file, 'utf8')), { filename: file, cachedData });
    const chunk = { script, exports: {} };
    this.loaded.set(file, chunk);
    const require = (id: string): unknown => (id.startsWith('./') ? this.load(id) : createRequire(file)(id));
    (script.runInThisContext() as Wrapper)(chunk.exports, require, chunk, file, this.folder);
    return chunk.exports;
  }

  /** V8 compiles a function when it is first called, so this holds only what has run so far. */
  saveBytecode(): void {
    for (const [file, { script }] of this.loaded) writeFileSync(bytecodeFile(file), script.createCachedData());
  }
}

function bytecodeFile(chunk: string): string {
  return `${chunk}.bytecode`;
}
