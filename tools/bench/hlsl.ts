// The sample shaders from HLSL to a container in a warm engine, as the worker compiles them, beside a whole dxc
// process.

import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { devNull } from 'node:os';
import { join } from 'node:path';
import { findOnDisk } from '../../src/cli/includes.ts';
import { runToEnd } from '../../src/compiler/pass/driver.ts';
import { defined } from '../../src/compiler/support/assert.ts';
import { writeContainer } from '../../src/compiler/targets/dxil/container/write.ts';
import { CompiledSteps } from '../../src/engine/compiled-steps.ts';
import type { SourceInput } from '../../src/engine/frontends/frontend.ts';
import { hlslFrontend } from '../../src/engine/frontends/hlsl.ts';
import { decodeText } from '../../src/engine/paste/read-source.ts';
import { planFor, startProgram } from '../../src/engine/plan.ts';
import { median, printRow } from './rows.ts';

const SHADERS = '../shared/hlsl';
const ROUNDS = 3;

type Shader = SourceInput & { readonly name: string; readonly flags: readonly string[] };

function toContainer(shader: Shader): void {
  const module = defined(hlslFrontend.read(shader).module, shader.name);
  const plan = planFor(module, { target: 'dxil' });
  runToEnd(startProgram(module, plan), plan.passes, plan.options);
  writeContainer(module);
}

/** What the page needs besides: every step verified, printed and compared with the one before. */
function toSteps(shader: Shader): void {
  const { module, copy } = hlslFrontend.read(shader);
  const plan = planFor(defined(module, shader.name), { target: 'dxil', verifyEach: true });
  Array.from(new CompiledSteps(plan, copy).run(module));
}

function medianTime(shaders: readonly Shader[], compile: (shader: Shader) => unknown): number {
  const times = shaders.map((): number[] => []);
  for (let round = 0; round < ROUNDS; round++) {
    for (const [at, shader] of shaders.entries()) {
      const started = performance.now();
      compile(shader);
      times[at].push(performance.now() - started);
    }
  }
  return median(times.map(median));
}

export function benchHlsl(): void {
  const rows = readFileSync(join(SHADERS, 'MANIFEST.tsv'), 'utf8')
    .trim()
    .split('\n')
    .map((line) => line.split('\t'));
  const shaders = rows
    .filter(([path, , verdict]) => path.startsWith('dxc-samples/') && verdict === 'ok')
    .map(([path, flags]): Shader => {
      const name = join(SHADERS, path);
      return { name, text: decodeText(readFileSync(name)), flags: flags.split(' '), findFile: findOnDisk };
    });
  const dxc = process.env.DXC;
  const theirs =
    dxc &&
    medianTime(shaders, ({ name, flags }) => execFileSync(dxc, [...flags, name, '-Fo', devNull], { stdio: 'ignore' }));
  const spell = (ours: number): string =>
    theirs
      ? `${(ours / theirs).toFixed(2)} (${ours.toFixed(1)} ms / ${theirs.toFixed(1)} ms)`
      : `${ours.toFixed(1)} ms; set DXC to compare`;
  // V8 goes on optimising the compiler through its first few hundred shaders.
  printRow('Median real shader to DXIL, first rounds / dxc', spell(medianTime(shaders, toContainer)), 'none');
  printRow('Median real shader to DXIL, warm / dxc', spell(medianTime(shaders, toContainer)), '1');
  printRow('The same with every snapshot', spell(medianTime(shaders, toSteps)), '1');
}
