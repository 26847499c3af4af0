// Runs generated HLSL at each of our stages, and beside DXC's code for it if `DXC` names that program.

import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { readContainer } from '../../src/compiler/targets/dxil/container/read.ts';
import { RunError } from '../../src/exec/launch/run-error.ts';
import { generateShader, type GeneratedShader } from '../../src/testing/generator/hlsl/program.ts';
import { lowerHlsl, runModule, STAGES, type Buffers } from '../../src/testing/shaders/hlsl-runs.ts';

const { values } = parseArgs({
  allowPositionals: true,
  options: {
    from: { type: 'string', default: '0' },
    count: { type: 'string', default: '200' },
    size: { type: 'string', default: '2' },
    stages: { type: 'string', default: Object.keys(STAGES).join() },
    out: { type: 'string', default: 'fuzz-failures' },
  },
});
const [from, count, size] = [values.from, values.count, values.size].map(Number);
const stages = values.stages.split(',');
if (![from, count, size].every((n) => Number.isInteger(n) && n >= 0) || !stages.every((stage) => stage in STAGES)) {
  console.error(
    'usage: [DXC=PROGRAM] npm run fuzz -- hlsl [--from N] [--count N] [--size N] [--stages A,B] [--out DIR]',
  );
  console.error(`stages: ${Object.keys(STAGES).join(', ')}`);
  process.exit(2);
}

const scratch = mkdtempSync(join(tmpdir(), 'reconverge-'));
process.on('exit', () => rmSync(scratch, { recursive: true }));

/** Undefined if DXC does not compile it, or makes code with undefined behaviour, such as a store to a constant. */
function resultOfDxc(dxc: string, { text, flags, launch }: GeneratedShader): Buffers | undefined {
  const [source, container] = [join(scratch, 'shader.hlsl'), join(scratch, 'shader.dxil')];
  writeFileSync(source, text);
  const { status, error } = spawnSync(dxc, [...flags, source, '-Fo', container], { timeout: 60_000 });
  if (error && status === null && !error.message.includes('ETIMEDOUT')) throw error;
  try {
    return status === 0 ? runModule(readContainer(readFileSync(container)), launch, { target: 'none' }) : undefined;
  } catch (failure) {
    if (failure instanceof RunError && failure.kind === 'undefined-behaviour') return undefined;
    throw failure;
  }
}

function difference(got: Buffers, wanted: Buffers): string | undefined {
  for (const key of ['u0', 'u1']) {
    const at = wanted[key].findIndex((element, index) => element !== got[key][index]);
    if (at >= 0) return `${key}[${at}] is ${got[key][at]}, not ${wanted[key][at]}`;
  }
  return undefined;
}

const totals = { same: 0, differ: 0, withoutDxc: 0 };

/** The first stage that goes wrong, and how. */
function check(shader: GeneratedShader): string | undefined {
  let stage = 'reading';
  try {
    const { copy } = lowerHlsl(shader.text, shader.flags);
    let wanted: Buffers | undefined;
    for (stage of stages) {
      const got = runModule(copy(), shader.launch, STAGES[stage]);
      const problem = difference(got, (wanted ??= got));
      if (problem) return `${stage}: ${problem}`;
    }
    stage = 'DXC';
    const theirs = process.env.DXC ? resultOfDxc(process.env.DXC, shader) : undefined;
    if (!theirs) totals.withoutDxc++;
    const problem = theirs && wanted && difference(theirs, wanted);
    return problem && `DXC: ${problem}`;
  } catch (error) {
    return `${stage}: ${error instanceof Error ? error.message : String(error)}`;
  }
}

for (let seed = from; seed < from + count; seed++) {
  const shader = generateShader(seed, size);
  const problem = check(shader);
  totals[problem ? 'differ' : 'same']++;
  if (!problem) continue;
  const stem = join(values.out, `hlsl-${seed}`);
  mkdirSync(values.out, { recursive: true });
  writeFileSync(`${stem}.hlsl`, `// RUN: %dxc ${shader.flags.join(' ')} %s\n${shader.text}`);
  writeFileSync(`${stem}.json`, JSON.stringify(shader.launch));
  console.log(`${stem}.hlsl: ${problem}`);
}
console.log(
  `${count} programs: ${totals.same} same, ${totals.differ} differ; ${totals.withoutDxc} not compared with DXC`,
);
process.exitCode = totals.differ > 0 ? 1 : 0;
