// The shared kernels through a warm engine, as the worker compiles them, beside a whole llc process.

import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Compiler } from '../../src/engine/compiler.ts';
import { median, printRow } from './rows.ts';

const KERNELS = '../shared/kernels';
const ROUNDS = 7;
/** V8 goes on optimising the compiler for some hundreds of compiles, so the rounds are repeated. */
const SERIES = ['first', 'next', 'last'];

export async function benchKernels(): Promise<void> {
  const names = readdirSync(KERNELS).filter((name) => name.endsWith('.ll') && !name.endsWith('.O0.ll'));
  const paths = names.map((name) => join(KERNELS, name));
  const compiler = new Compiler();
  for (const series of SERIES) {
    const [ours, llc] = await timeRounds(compiler, paths);
    const measured = `${(ours / llc).toFixed(2)} (${ours.toFixed(1)} ms / ${llc.toFixed(1)} ms)`;
    printRow(`Median kernel / llc-22, ${series} ${ROUNDS} rounds`, measured, '0.25');
  }
}

/** Ours and llc's: the median over the kernels of each one's median time. */
async function timeRounds(compiler: Compiler, paths: readonly string[]): Promise<number[]> {
  const kernels = paths.map((path) => ({ path, ours: [] as number[], llc: [] as number[] }));
  for (let round = 0; round < ROUNDS; round++) {
    for (const { path, ours } of kernels) {
      const input = { kind: 'source', text: readFileSync(path, 'utf8') } as const;
      const request = { revision: 0, input, target: 'gfx900', waveSize: null, pipeline: '' };
      const { outcome, milliseconds } = await compiler.compile(request, () => undefined);
      if (outcome !== 'compiled') throw new Error(`${path} did not compile`);
      ours.push(milliseconds);
    }
    for (const { path, llc } of kernels) {
      const started = performance.now();
      execFileSync('llc-22', ['-O2', '-mcpu=gfx900', path, '-o', '-']);
      llc.push(performance.now() - started);
    }
  }
  return (['ours', 'llc'] as const).map((who) => median(kernels.map((kernel) => median(kernel[who]))));
}
