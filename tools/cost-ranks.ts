// How the Cost view ranks shaders, beside llvm-mca: `cost-ranks.ts FOLDER` takes the DXIL containers below the folder.

import { execFileSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { readSourceText } from '../src/cli/files.ts';
import { createSubtarget } from '../src/compiler/targets/amdgpu/isa/subtarget.ts';
import { estimate } from '../src/engine/cost/estimate.ts';
import { readRows } from '../src/engine/machine/assembly/outline.ts';
import { compileToGcn } from '../src/testing/amdgpu/compile.ts';

const CPUS = ['gfx900', 'gfx1030', 'gfx1100'];
const HINT = /s_(code_end|delay_alu|clause)/;

function mcaCycles(input: string, cpu: string): number {
  const flags = [
    '-mtriple=amdgcn--amdhsa',
    `-mcpu=${cpu}`,
    '-iterations=1',
    '-skip-unsupported-instructions=lack-sched',
  ];
  const report = execFileSync('llvm-mca-22', [...flags, '--all-views=0', '--summary-view'], { input, stdio: 'pipe' });
  return Number(/Total Cycles: +(\d+)/.exec(report.toString())?.[1]);
}

/** Equal values share the mean of their places. */
function ranksOf(values: readonly number[]): number[] {
  const sorted = values.toSorted((a, b) => a - b);
  return values.map((value) => (sorted.indexOf(value) + sorted.lastIndexOf(value)) / 2);
}

function spearman(...columns: [number[], number[]]): number {
  const [a, b] = columns.map((values) => ranksOf(values).map((rank) => rank - (values.length - 1) / 2));
  const dot = (x: number[], y: number[]): number => x.reduce((sum, each, at) => sum + each * y[at], 0);
  return dot(a, b) / Math.sqrt(dot(a, a) * dot(b, b));
}

const [folder] = process.argv.slice(2);
const names = readdirSync(folder, { recursive: true, encoding: 'utf8' }).filter((name) => name.endsWith('.dxil'));
for (const cpu of CPUS) {
  const [ours, counts, theirs]: number[][] = [[], [], []];
  for (const name of names) {
    const { text } = await readSourceText(join(folder, name));
    const all = compileToGcn(text, {
      target: cpu,
      triple: undefined,
      verifyEach: false,
      verifyMachineCode: false,
    }).split('\n');
    const code = readRows(all).flatMap(({ statement }, row) => (statement && !HINT.test(all[row]) ? all[row] : []));
    const lines = code.map((line) => ({ text: line }));
    ours.push(estimate(lines, createSubtarget({ cpu }), undefined).cycles);
    counts.push(code.length);
    theirs.push(mcaCycles(code.join('\n'), cpu));
  }
  const [ofEstimate, ofCount] = [ours, counts].map((column) => spearman(column, theirs).toFixed(2));
  console.log(
    `${cpu}, ${names.length} shaders: rank correlation with llvm-mca ${ofEstimate}; of the instruction count ${ofCount}`,
  );
}
