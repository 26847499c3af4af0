// Runs the acceptance checks, which judge the built command line with real LLVM tools. Each check starts a process for
// every case, so the large ones are sampled here; `npm run conformance -- --full` runs them whole.

import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { basename } from 'node:path';

const CHECK = '../shared/tools/check';
const NEWER_CPUS = 'gfx90a,gfx942,gfx1201';

interface Run {
  /** The acceptance suite, unless it is a check of our own. */
  readonly program?: string;
  readonly args: readonly string[];
  /** About how many cases of each group the quick run takes. Without it, all. */
  readonly sample?: number;
}

const RUNS: readonly Run[] = [
  { args: ['reference'] },
  { args: ['faults'] },
  { args: ['reads'], sample: 40 },
  { args: ['rejects'], sample: 40 },
  { args: ['upstream', '--only', 'cfg:'] },
  { args: ['upstream', '--only', 'uniformity:'] },
  { args: ['upstream', '--only', 'directx:'] },
  { args: ['interprets'], sample: 8 },
  { args: ['passes'], sample: 33 },
  { args: ['emulates'], sample: 4 },
  { args: ['compiles'], sample: 4 },
  { args: ['quality'], sample: 8 },
  { args: ['emulates', '--cpus', NEWER_CPUS], sample: 2 },
  { args: ['compiles', '--cpus', NEWER_CPUS], sample: 2 },
  { args: ['quality', '--cpus', NEWER_CPUS], sample: 4 },
  { args: ['breadth'], sample: 40 },
  { args: ['containers'], sample: 10 },
  { args: ['dxil-runs'], sample: 12 },
  { args: ['dxil-to-gcn'], sample: 10 },
  { args: ['shaders-to-gcn'], sample: 10 },
  // Its bounds are on means, which a sample would miss by chance, so it takes every shader on one target.
  { args: ['shader-quality', '--cpus', 'gfx1030'] },
  { args: ['shaders-to-gcn', '--cpus', 'gfx1201'], sample: 5 },
  { args: ['hlsl'], sample: 30 },
  { args: ['hlsl-rejects'] },
  { args: ['hlsl-runs'], sample: 8 },
  { args: ['hlsl-agrees'], sample: 20 },
  { args: ['textures'], sample: 6 },
  { args: ['pictures'], sample: 6 },
  { args: ['vulkan'], sample: 20 },
  { args: ['vulkan-pictures'], sample: 4 },
  { program: 'tsx', args: ['tools/run-bundled.ts', 'tools/lavapipe/main.ts'] },
  { program: 'tsx', args: ['tools/run-bundled.ts', 'tools/shader-assembly.ts', '--llc'], sample: 5 },
  { program: 'tsx', args: ['tools/run-bundled.ts', 'tools/code-size.ts'], sample: 10 },
];

if (!existsSync(CHECK)) {
  console.log(`conformance: skipped, since there is no acceptance suite at ${CHECK}`);
  process.exit(0);
}

const isFull = process.argv.includes('--full');
const failed = RUNS.filter(({ program = CHECK, args, sample }) => {
  const command = sample && !isFull ? [...args, '--sample', String(sample)] : args;
  console.log(`\n${basename(program)} ${command.join(' ')}`);
  return spawnSync(program, command, { stdio: 'inherit' }).status !== 0;
});
console.log(`\nconformance: ${RUNS.length - failed.length} passed, ${failed.length} failed`);
process.exitCode = failed.length > 0 ? 1 : 0;
