// Builds the command line as CommonJS chunks, each with the bytecode that src/cli/chunk-loader.ts starts it from.

import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import type { UserConfig } from 'vite';
import { ChunkLoader } from '../src/cli/chunk-loader.ts';
import type * as commands from '../src/cli/commands.ts';

const FOLDER = resolve('dist/cli');
const EXAMPLES = 'src/ui/examples';

/** Between them, these call most of what an ordinary run calls. */
const WARM_UP = [
  ['opt', `${EXAMPLES}/sources/variables.ll`, '-O2'],
  ['llc', `${EXAMPLES}/sources/irreducible.ll`, '-mcpu=gfx900'],
  ['llc', `${EXAMPLES}/sources/pressure.ll`, '-mcpu=gfx1100'],
  ['llc', 'src/testing/fixtures/shaders/compact.cs.ll', '-mtriple=dxil', '-filetype=obj'],
  ['dxc', `${EXAMPLES}/shaders/point_lights.ps.hlsl`],
  ['run', `${EXAMPLES}/sources/divergent-loop.ll`],
  ['run', `${EXAMPLES}/sources/divergent-loop.ll`, '-mcpu=gfx900'],
];

async function writeBytecode(): Promise<void> {
  writeFileSync(join(FOLDER, 'package.json'), JSON.stringify({ type: 'commonjs' }));
  const loader = new ChunkLoader(FOLDER);
  const { runCommandLine } = loader.load('commands.js') as typeof commands;
  const scratch = mkdtempSync(join(tmpdir(), 'reconverge-'));
  try {
    for (const args of WARM_UP) {
      const code = await runCommandLine([...args, '-o', join(scratch, 'output')]);
      if (code !== 0) throw new Error(`the built command line failed on: ${args.join(' ')}`);
    }
  } finally {
    rmSync(scratch, { recursive: true });
  }
  loader.saveBytecode();
}

export const commandLine: UserConfig = {
  publicDir: false,
  ssr: { noExternal: true },
  plugins: [{ name: 'bytecode', writeBundle: writeBytecode }],
  build: {
    ssr: true,
    target: 'node20',
    outDir: FOLDER,
    rolldownOptions: {
      input: { reconverge: 'src/cli/main.ts', commands: 'src/cli/commands.ts' },
      preserveEntrySignatures: 'allow-extension',
      output: {
        format: 'cjs',
        dynamicImportInCjs: false,
        entryFileNames: '[name].js',
        chunkFileNames: '[name]-[hash].js',
      },
    },
  },
};
