// The shared kernels through a warm engine, as the worker compiles them, beside a whole llc process.

import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Compiler } from '../../src/engine/compiler.ts';
import { median, printRow } from './rows.ts';

const KERNELS = '../shared/kernels';
const ROUNDS = 7;

export async function benchKernels(): Promise<void> {
  const names = readdirSync(KERNELS).filter((name) => name.endsWith('.ll') && !name.endsWith('.O0.ll'));
  const kernels = names.map((name) => ({ path: join(KERNELS, name), ours: [] as number[], llc: [] as number[] }));
  const compiler = new Compiler();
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
  const [ours, llc] = (['ours', 'llc'] as const).map((who) => median(kernels.map((kernel) => median(kernel[who]))));
  const measured = `${(ours / llc).toFixed(2)} (${ours.toFixed(1)} ms / ${llc.toFixed(1)} ms)`;
  printRow('Median kernel with every snapshot, warm / llc-22', measured, '0.5');
}
