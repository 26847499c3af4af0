// Compiles the acceptance suite's kernels, shaders and amdgcn corpus, and compares the code size that each function
// reports with what LLVM's assembler makes of it. `--sample N` takes about N files of each group.

import { spawnSync } from 'node:child_process';
import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { readSourceText } from '../src/cli/files.ts';
import { runToEnd } from '../src/compiler/pass/driver.ts';
import { InputError } from '../src/compiler/support/diagnostics.ts';
import { summarize } from '../src/compiler/targets/amdgpu/asm/summary.ts';
import { MachineModule } from '../src/compiler/targets/amdgpu/mir/module.ts';
import { readSource } from '../src/engine/paste/read-source.ts';
import { OptionError } from '../src/engine/pipelines/parse.ts';
import { planFor, startProgram, type PlanRequest } from '../src/engine/plan.ts';

const SUITE = '../shared';
const GROUPS = ['kernels', 'shaders', 'dxil-kernels', 'texture-kernels', 'hlsl', 'corpus/dxc-shaders'];
const TARGETS: readonly PlanRequest[] = [
  { target: 'gfx600' },
  { target: 'gfx900' },
  { target: 'gfx1030' },
  { target: 'gfx1100' },
  { target: 'gfx1100', waveSize: 64 },
  { target: 'gfx942' },
  { target: 'gfx1201' },
];

function programsIn(folder: string): string[] {
  const names = readdirSync(folder, { recursive: true, encoding: 'utf8' }).filter((name) => /\.(ll|dxil)$/.test(name));
  return names.sort().map((name) => join(folder, name));
}

function amdgcnCorpus(): string[] {
  const rows = readFileSync(join(SUITE, 'corpus/GFX900.tsv'), 'utf8').trim().split('\n');
  return rows.map((row) => join(SUITE, 'corpus', row.split('\t')[0]));
}

/** Undefined if the input is refused, which other checks count. */
function compile(text: string, request: PlanRequest): MachineModule | undefined {
  const { module } = readSource(text);
  if (!module) return undefined;
  try {
    const plan = planFor(module, request);
    const program = startProgram(module, plan);
    runToEnd(program, plan.passes, plan.options);
    return program.machine instanceof MachineModule ? program.machine : undefined;
  } catch (error) {
    if (error instanceof InputError || error instanceof OptionError) return undefined;
    throw error;
  }
}

function llvm(tool: string, args: string[], input?: string): string {
  const { status, stdout, stderr, error } = spawnSync(`${tool}-22`, args, { input, encoding: 'utf8' });
  if (status !== 0) throw error ?? new Error(stderr.split('\n')[0]);
  return stdout;
}

/** Throws if the assembler rejects the code or gives a function another size. */
function compare({ assembly, subtarget, machineFunctions }: MachineModule, object: string): void {
  const target = [
    `-triple=${subtarget.triple}`,
    `-mcpu=${subtarget.cpu}`,
    `-mattr=+wavefrontsize${subtarget.waveSize}`,
  ];
  llvm('llvm-mc', [...target, '-filetype=obj', '--save-temp-labels', '-o', object], assembly);
  const rows = llvm('llvm-nm', ['--format=posix', '--radix=d', object], '').matchAll(/^(.*) \S \d+ (\d+)$/gm);
  const sizes = new Map([...rows].map(([, name, size]) => [name, Number(size)]));
  for (const fn of machineFunctions) {
    const [reported, real] = [summarize(fn).codeBytes, sizes.get(fn.name)];
    if (reported !== real) throw new Error(`@${fn.name} reports ${reported} bytes, and assembles to ${real}`);
  }
}

const { values, positionals } = parseArgs({ allowPositionals: true, options: { sample: { type: 'string' } } });
const groups =
  positionals.length > 0
    ? positionals.map(programsIn)
    : [...GROUPS.map((group) => programsIn(join(SUITE, group))), amdgcnCorpus()];
const files = groups.flatMap((group) => {
  const stride = Math.ceil(group.length / Number(values.sample ?? group.length));
  return group.filter((_, at) => at % stride === 0);
});

const scratch = mkdtempSync(join(tmpdir(), 'reconverge-'));
let [compared, faults] = [0, 0];
for (const file of files) {
  const { text } = await readSourceText(file);
  for (const request of TARGETS) {
    try {
      const machine = compile(text, request);
      if (!machine) continue;
      compare(machine, join(scratch, 'code.o'));
      compared++;
    } catch (error) {
      faults++;
      console.log(`${file} on ${Object.values(request).join(' wave')}: ${String(error)}`);
    }
  }
}
rmSync(scratch, { recursive: true });
console.log(`code size: ${compared} compilations of ${files.length} files agree with llvm-mc, and ${faults} do not`);
process.exitCode = faults > 0 || compared === 0 ? 1 : 0;
