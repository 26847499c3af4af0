// The sound inputs that mutation starts from. They are small, so that each trial is cheap.

import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { isDump } from '../../engine/dump/open-dump.ts';
import { readSource } from '../../engine/paste/read-source.ts';
import type { Launch } from '../../exec/launch/launch.ts';
import { entryCandidates } from '../../exec/simt/entry.ts';
import { seededLaunch } from '../../exec/simt/seeded-launch.ts';
import { compileToGcn } from '../amdgpu/compile.ts';
import { parseIr } from '../ir/text.ts';

/** From the project's root, since the fuzzer runs as a bundle somewhere else. */
const EXAMPLES = 'src/ui/examples';
const SEED_FOLDERS = [
  EXAMPLES,
  'src/compiler/text/fixtures',
  'src/compiler/frontend/hlsl/fixtures',
  'src/testing/fixtures',
];
const MAX_SEED_CHARACTERS = 9000;
const PROCESSORS = ['gfx900', 'gfx600', 'gfx1030', 'gfx1100'];

export interface KernelSeed {
  readonly source: string;
  readonly launch: Launch;
  readonly cpu: string;
  readonly assembly: string;
}

export interface Seeds {
  readonly sources: readonly string[];
  readonly shaders: readonly string[];
  readonly dumps: readonly string[];
  readonly containers: readonly Uint8Array[];
  readonly kernels: readonly KernelSeed[];
}

function filesIn(folder: string, pattern: RegExp): Buffer[] {
  const names = readdirSync(folder, { recursive: true, encoding: 'utf8' }).filter((name) => pattern.test(name));
  return names.sort().map((name) => readFileSync(join(folder, name)));
}

function kernelSeed(source: string, index: number): KernelSeed[] {
  if (!readSource(source).module || !source.includes('amdgpu_kernel')) return [];
  const cpu = PROCESSORS[index % PROCESSORS.length];
  const [kernel] = entryCandidates(parseIr(source));
  const launch = seededLaunch(kernel, cpu.startsWith('gfx1') ? 32 : 64);
  return [{ source, launch, cpu, assembly: compileToGcn(source, { target: cpu }) }];
}

/** The project's own examples and fixtures, and the IR, HLSL and containers in `corpus`, if that names a folder. */
export function loadSeeds(corpus?: string): Seeds {
  const folders = corpus === undefined ? SEED_FOLDERS : [...SEED_FOLDERS, corpus];
  const isSmall = (text: string): boolean => text.length <= MAX_SEED_CHARACTERS;
  const dumps = SEED_FOLDERS.flatMap((folder) => filesIn(folder, /\.txt$/))
    .map(String)
    .filter(isDump)
    // A long log gives its start and its end, where the machine code is.
    .flatMap((text) =>
      isSmall(text) ? [text] : [text.slice(0, MAX_SEED_CHARACTERS), text.slice(-MAX_SEED_CHARACTERS)],
    );
  return {
    sources: folders.flatMap((folder) => filesIn(folder, /\.ll$/).map(String)).filter(isSmall),
    shaders: folders.flatMap((folder) => filesIn(folder, /\.hlsl$/).map(String)).filter(isSmall),
    dumps,
    containers: folders.flatMap((folder) => filesIn(folder, /\.dxil$/)),
    kernels: filesIn(EXAMPLES, /\.ll$/).map(String).flatMap(kernelSeed),
  };
}
