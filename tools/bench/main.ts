// `npm run bench -- [kernels] [hlsl] [pictures] [large] [scaling] [page]`: every speed figure, each beside its target.

import { spawnSync } from 'node:child_process';
import { cpus } from 'node:os';
import { benchHlsl } from './hlsl.ts';
import { benchKernels } from './kernels.ts';
import { benchPictures } from './pictures.ts';
import { benchScaling } from './scaling.ts';

const run = (command: string, ...args: string[]): void => void spawnSync(command, args, { stdio: 'inherit' });

const SECTIONS = new Map<string, () => void | Promise<void>>([
  ['kernels', benchKernels],
  ['hlsl', benchHlsl],
  ['pictures', benchPictures],
  ['large', () => run('../shared/tools/check', 'speed')],
  ['scaling', benchScaling],
  ['page', () => run('npx', 'tsx', 'tools/bench/page.ts')],
]);

const asked = process.argv.slice(2);
if (!asked.every((name) => SECTIONS.has(name))) {
  console.error(`usage: npm run bench -- ${[...SECTIONS.keys()].map((name) => `[${name}]`).join(' ')}`);
  process.exit(2);
}
console.log(`Node ${process.version} on ${cpus().length} cores of ${cpus()[0].model}`);
for (const [name, section] of SECTIONS) if (asked.length === 0 || asked.includes(name)) await section();
