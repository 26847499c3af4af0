// Emulates shaders' assembly and compares it with their DXIL, interpreted. With `--llc` the assembly is LLVM's for our
// lowered IR, which judges the emulator; without, it is ours. docs/emulator-graphics.md has the options.

import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { readSourceText } from '../src/cli/files.ts';
import { InputError } from '../src/compiler/support/diagnostics.ts';
import { printModule } from '../src/compiler/text/printer.ts';
import { bisect } from '../src/engine/bisect/bisect.ts';
import { stepsToBisect } from '../src/engine/bisect/own-pipeline.ts';
import { Reference, type Judgement } from '../src/engine/bisect/reference.ts';
import { readSource } from '../src/engine/paste/read-source.ts';
import { generatedAssembly } from '../src/engine/run/executable.ts';
import { completeLaunch } from '../src/engine/run/launches.ts';
import type { Launch } from '../src/exec/launch/launch.ts';
import { checkedLaunch } from '../src/exec/launch/parse-launch.ts';
import type { Verdict } from '../src/protocol/index.ts';
import { compileToGcn } from '../src/testing/amdgpu/compile.ts';
import { compileHlsl } from '../src/testing/shaders/hlsl-runs.ts';
import { parseIr } from '../src/testing/ir/text.ts';
import { lowerShader, SHADER_TARGETS } from '../src/testing/shaders/gcn-runs.ts';
import { compileWithLlc, LlcFailure } from './llc-shaders.ts';

const FOLDERS = ['pictures', 'texture-kernels', 'faults', 'hlsl'].map((name) => join('../shared', name));
/** Odd, so that some quads start with helper lanes. */
const DRAW_SIZE = [11, 7] as const;

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    llc: { type: 'boolean', default: false },
    bisect: { type: 'boolean', default: false },
    sample: { type: 'string' },
    only: { type: 'string', default: '' },
    cpus: { type: 'string', default: SHADER_TARGETS.join() },
    verbose: { type: 'boolean', default: false },
  },
});

/** DXC's own output where a folder has it, and otherwise the source. */
function shadersIn(folder: string): string[] {
  const names = readdirSync(folder, { recursive: true, encoding: 'utf8' }).sort();
  const patterns = [/\.ps\.ll$/, /\.dxil$/, /\.ll$/, /\.hlsl$/];
  const all =
    patterns.map((pattern) => names.filter((name) => pattern.test(name))).find((list) => list.length > 0) ?? [];
  const wanted = all.filter((name) => name.includes(values.only));
  const stride = Math.ceil(wanted.length / Number(values.sample ?? wanted.length));
  return wanted.filter((_, at) => at % stride === 0).map((name) => join(folder, name));
}

async function dxilOf(path: string): Promise<string> {
  const { text } = await readSourceText(path);
  const module = path.endsWith('.hlsl') ? compileHlsl(text) : readSource(text).module;
  if (!module) throw new InputError('it cannot be read');
  return printModule(module);
}

function launchFor(path: string, dxil: string, waveSize: 32 | 64): Launch {
  const file = path.replace(/\.\w+$/, '.json');
  const given: object | undefined = existsSync(file) ? JSON.parse(readFileSync(file, 'utf8')) : undefined;
  if (given) Reflect.deleteProperty(given, 'picture');
  const launch = completeLaunch(parseIr(dxil), { launch: given && checkedLaunch(given), waveSize });
  return !given && launch.draw ? { ...launch, draw: { size: DRAW_SIZE } } : launch;
}

/** A step of IR that could not be judged makes the whole unknown. */
async function judgeEveryStep(dxil: string, cpu: string, launch: Launch): Promise<Judgement> {
  const steps = stepsToBisect({ module: parseIr(dxil), copy: () => parseIr(dxil) }, { target: cpu }, {});
  const verdicts: Verdict[] = [];
  await bisect(steps, { launch }, (verdict) => verdicts.push(verdict));
  const runnable = verdicts.filter(({ step }) => steps.summaries[step].kind !== 'machine');
  const odd = runnable.find(({ mark }) => mark === 'differs') ?? runnable.find(({ mark }) => mark !== 'same');
  return odd ? { mark: odd.mark, reason: `${steps.summaries[odd.step].name}: ${odd.reason}` } : { mark: 'same' };
}

async function judge(path: string, cpu: string): Promise<{ mark: string; reason?: string }> {
  const request = { target: cpu, triple: undefined, waveSize: cpu.startsWith('gfx9') ? 64 : 32 } as const;
  try {
    const dxil = await dxilOf(path);
    const launch = launchFor(path, dxil, request.waveSize);
    if (values.bisect) return await judgeEveryStep(dxil, cpu, launch);
    const ours = compileToGcn(dxil, { ...request, verifyEach: false });
    const reference = new Reference(() => parseIr(dxil), launch);
    const assembly = values.llc ? compileWithLlc(lowerShader(dxil, request), ours, cpu, request.waveSize) : ours;
    return reference.judge(generatedAssembly(assembly, cpu).run);
  } catch (error) {
    if (error instanceof InputError || error instanceof LlcFailure) return { mark: 'not run', reason: error.message };
    throw error;
  }
}

let hasFailed = false;
for (const folder of positionals.length > 0 ? positionals : FOLDERS) {
  for (const cpu of values.cpus.split(',')) {
    const counts: Record<string, number> = { same: 0, differs: 0, unknown: 0, 'not run': 0 };
    for (const path of shadersIn(folder)) {
      const { mark, reason } = await judge(path, cpu);
      counts[mark]++;
      if (mark === 'differs' || (values.verbose && reason)) console.log(`${path} ${cpu} ${mark}: ${reason}`);
    }
    console.log(
      `${folder} ${cpu}: ${Object.entries(counts)
        .map(([mark, count]) => `${count} ${mark}`)
        .join(', ')}`,
    );
    hasFailed ||= counts.differs > 0 || counts.same === 0;
  }
}
process.exitCode = hasFailed ? 1 : 0;
