// Compiles a lowered shader with LLVM's llc, so that the emulator can be judged on code that our backend did not write.

import { spawnSync } from 'node:child_process';
import { defined } from '../src/compiler/support/assert.ts';

/** Otherwise llc drops the pixel inputs that are unused, and numbers them by position. */
const KEEPS_INPUTS = '"InitialPSInputAddr"="65535"';

export class LlcFailure extends Error {}

function llc(text: string, triple: string, cpu: string, waveSize: number): string {
  const args = [`-mtriple=${triple}`, `-mcpu=${cpu}`, `-mattr=+wavefrontsize${waveSize}`];
  const { status, stdout, stderr, error } = spawnSync('llc-22', args, { input: text, encoding: 'utf8' });
  if (status !== 0) throw error ?? new LlcFailure(stderr.split('\n')[0]);
  return stdout;
}

function found(pattern: RegExp, text: string): string {
  return defined(pattern.exec(text)?.[1], String(pattern));
}

/** `ours` is our own assembly for `lowered`, from which the result takes its interface and nothing else. */
export function compileWithLlc(lowered: string, ours: string, cpu: string, waveSize: number): string {
  const text = lowered.replace(/^target datalayout.*/m, '');
  if (!ours.includes('.amdgpu_pal_metadata')) {
    const lists = /^reconverge\.interface:\n(?: .*\n)*/m.exec(ours)?.[0] ?? '';
    return llc(text, 'amdgcn-amd-amdhsa', cpu, waveSize).replace(/^amdhsa\.target/m, (next) => lists + next);
  }
  // Without an operating system, llc finds scratch memory as we do.
  const marked = text.replace(/^(define amdgpu_ps .*\) #\d+)/m, `$1 ${KEEPS_INPUTS}`);
  const code = llc(marked, 'amdgcn--', cpu, waveSize);
  const figures = {
    sgpr_count: found(/; TotalNumSgprs: (\d+)/, code),
    vgpr_count: found(/; NumVgprs: (\d+)/, code),
    scratch_memory_size: found(/; ScratchSize: (\d+)/, code),
    float_mode: found(/; FloatMode: (\d+)/, code),
    ieee_mode: String(found(/; IeeeMode: (\d)/, code) === '1'),
  };
  const metadata = Object.entries(figures).reduce(
    (note, [key, value]) => note.replace(new RegExp(`(\\.${key}:).*`), `$1 ${value}`),
    ours.slice(ours.indexOf('\t.amdgpu_pal_metadata')),
  );
  return code + metadata;
}
