// Runs a tool the way the product runs: bundled. Under tsx, which names every closure as it is made, the compiler is
// two to three times slower.

import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { build } from 'vite';

const [entry, ...args] = process.argv.slice(2);
const outDir = mkdtempSync(join(tmpdir(), 'reconverge-'));
try {
  await build({
    configFile: false,
    publicDir: false,
    logLevel: 'warn',
    ssr: { noExternal: true },
    build: {
      ssr: entry,
      outDir,
      emptyOutDir: true,
      rolldownOptions: { output: { entryFileNames: 'tool.mjs', codeSplitting: false } },
    },
  });
  process.exitCode = spawnSync(process.execPath, [join(outDir, 'tool.mjs'), ...args], { stdio: 'inherit' }).status ?? 1;
} finally {
  rmSync(outDir, { recursive: true });
}
