// Runs generated kernels through the passes or the backend and compares their results. docs/running.md has the options.

import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { PROCESSORS } from '../../src/compiler/targets/amdgpu/isa/processors.ts';
import { printPipeline } from '../../src/engine/pipelines/parse.ts';
import { formatLaunch } from '../../src/exec/launch/format-launch.ts';
import { backendTrials, passTrials } from '../../src/testing/fuzz/campaigns.ts';
import { reduceTrial } from '../../src/testing/fuzz/reduce.ts';
import { referenceFor, runTrial, type Outcome, type Trial } from '../../src/testing/fuzz/trial.ts';
import { FEATURES } from '../../src/testing/generator/plan.ts';

const CAMPAIGNS = new Map<string, typeof backendTrials>([
  ['passes', passTrials],
  ['backend', backendTrials],
]);

const PROGRESS_INTERVAL = 500;

const { positionals, values } = parseArgs({
  allowPositionals: true,
  options: {
    from: { type: 'string', default: '0' },
    count: { type: 'string', default: '200' },
    size: { type: 'string', default: '14' },
    without: { type: 'string', default: '' },
    cpus: { type: 'string', default: PROCESSORS.map(({ name }) => name).join() },
    out: { type: 'string', default: 'fuzz-failures' },
    reduce: { type: 'boolean', default: false },
  },
});
const [campaign] = positionals;
const trialsFor = CAMPAIGNS.get(campaign);
const [from, count, size] = [values.from, values.count, values.size].map(Number);
const unwanted = values.without.split(',').filter(Boolean);
const without = FEATURES.filter((feature) => unwanted.includes(feature));
const cpus = values.cpus.split(',');
const processors = PROCESSORS.filter(({ name }) => cpus.includes(name));
if (
  !trialsFor ||
  processors.length < cpus.length ||
  without.length < unwanted.length ||
  ![from, count, size].every((n) => Number.isInteger(n) && n >= 0)
) {
  console.error(
    'usage: npm run fuzz -- passes|backend [--from N] [--count N] [--size N] [--without A,B] [--cpus A,B] [--out DIR] [--reduce]',
  );
  console.error(`features: ${FEATURES.join(', ')}`);
  process.exit(2);
}

/** Saves the kernel and its launch, and gives the command that shows the failure. */
function save(seed: number, { source, launch, request }: Trial): string {
  const stem = join(values.out, `${campaign}-${seed}`);
  mkdirSync(values.out, { recursive: true });
  writeFileSync(`${stem}.ll`, source);
  writeFileSync(`${stem}.json`, formatLaunch(launch));
  const flags = request.passes
    ? [`-passes='${printPipeline(request.passes)}'`]
    : [
        `-mcpu=${request.target}`,
        ...(request.optLevel === 0 ? ['-O0'] : []),
        ...Object.entries(request.flags ?? {}).map(([name, value]) => `-${name}=${value}`),
      ];
  return `reconverge bisect ${stem}.ll --launch ${stem}.json ${flags.join(' ')}`;
}

/** Failures that differ only in their numbers and names are probably one bug. */
function kindOf({ mark, pass, reason = '' }: Outcome): string {
  return `${mark} at ${pass}: ${reason.replace(/, at '.*|, (no longer )?stored by.*/, '').replaceAll(/%[\w.]+|gfx\d+|-?\b[a-z]?\d\w*/g, '_')}`;
}

const kinds = new Map<string, number[]>();
const totals = { same: 0, differs: 0, unknown: 0, compared: 0 };

function printTotals(kernels: number): void {
  const { compared, same, differs, unknown } = totals;
  console.log(
    `${kernels} kernels, ${compared} runs compared: ${same} pipelines same, ${differs} differ, ${unknown} unknown`,
  );
}

for (let seed = from; seed < from + count; seed++) {
  if (seed > from && (seed - from) % PROGRESS_INTERVAL === 0) printTotals(seed - from);
  const trials = trialsFor(seed, { size, without }, processors);
  const reference = referenceFor(trials[0]);
  for (const trial of trials) {
    const outcome = runTrial(trial, reference);
    totals[outcome.mark]++;
    totals.compared += outcome.compared;
    if (outcome.mark === 'same') continue;
    const seeds = kinds.get(kindOf(outcome)) ?? [];
    kinds.set(kindOf(outcome), [...seeds, seed]);
    if (seeds.length > 0) continue;
    console.log(`seed ${seed}: ${outcome.mark} at ${outcome.pass}: ${outcome.reason}`);
    console.log(`  ${save(seed, values.reduce ? reduceTrial(trial, outcome) : trial)}`);
  }
}
for (const [kind, seeds] of kinds) console.log(`${seeds.length} × ${kind} (seeds ${seeds.slice(0, 8).join(', ')})`);
printTotals(count);
process.exitCode = kinds.size > 0 ? 1 : 0;
