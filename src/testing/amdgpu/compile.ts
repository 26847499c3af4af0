// Helpers for tests of the AMDGPU backend.

import { runToEnd } from '../../compiler/pass/driver.ts';
import { defined } from '../../compiler/support/assert.ts';
import { Random } from '../../compiler/support/random.ts';
import { Reference } from '../../engine/bisect/reference.ts';
import { planFor, startProgram, type PlanRequest } from '../../engine/plan.ts';
import type { BufferArgument, Launch } from '../../exec/launch/launch.ts';
import { entryCandidates } from '../../exec/simt/entry.ts';
import { seededLaunch } from '../../exec/simt/seeded-launch.ts';
import { emulate } from '../../exec/wave/emulate.ts';
import { launchOf } from '../ir/behaviour.ts';
import { parseIr } from '../ir/text.ts';

/** One processor of each generation. */
export const MAIN_PROCESSORS: readonly string[] = ['gfx600', 'gfx900', 'gfx942', 'gfx1030', 'gfx1100', 'gfx1201'];

const CHECKED_GFX900: PlanRequest = {
  target: 'gfx900',
  triple: 'amdgcn-amd-amdhsa',
  verifyEach: true,
  verifyMachineCode: true,
};

/** The assembly for a module, with every step verified. Throws if a step fails. */
export function compileToGcn(text: string, request: PlanRequest = {}): string {
  const module = parseIr(text);
  const plan = planFor(module, { ...CHECKED_GFX900, ...request });
  const program = startProgram(module, plan);
  runToEnd(program, plan.passes, plan.options);
  return defined(program.machine?.assembly, 'the assembly');
}

/** As `compileToGcn`, but throws unless each kernel gives the same results emulated as its IR does interpreted. */
export function compileChecked(text: string, request: PlanRequest = {}, launch?: Partial<Launch>): string {
  const assembly = compileToGcn(text, request);
  const original = parseIr(text);
  original.triple = request.triple ?? CHECKED_GFX900.triple;
  const { options } = planFor(original, { ...CHECKED_GFX900, ...request });
  const { cpu, waveSize } = options;
  const launches = launch
    ? [launchOf({ ...launch, waveSize })]
    : entryCandidates(original).map((fn) => seededLaunch(fn, waveSize));
  for (const each of launches) {
    const { mark, reason } = new Reference(() => original, each).judge((same) => emulate(assembly, same, { cpu }));
    if (mark !== 'same') throw new Error(`${mark}: ${reason}\n${assembly}`);
  }
  return assembly;
}

/** The mnemonics of some assembly, in order and without encoding suffixes. */
export function mnemonicsOf(assembly: string): string[] {
  return [...assembly.matchAll(/^\s+([a-z]+_\w+?)(?:_e32|_e64)?(?=\s|$)/gm)].map(([, name]) => name);
}

/**
 * A kernel around `body`, which computes the `i32` `%r` from each lane's `%x` and `%y` and the uniform `%n`.
 * `%x` is read from `%source`, a place in `%in`, and `%r` is written to `%slot`, a place in `%out`.
 */
export function laneKernel(body: string): string {
  return `define amdgpu_kernel void @lanes(ptr addrspace(1) %out, ptr addrspace(1) %in, i32 %n) {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %slot = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  %source = getelementptr i32, ptr addrspace(1) %in, i32 %lane
  %further = getelementptr i32, ptr addrspace(1) %source, i32 16
  %x = load i32, ptr addrspace(1) %source
  %y = load i32, ptr addrspace(1) %further
  ${body}
  store i32 %r, ptr addrspace(1) %slot
  ret void
}`;
}

/** Sixteen lanes of random words for `laneKernel`, whose two buffers hold 64 words each. */
export function laneLaunch(): Partial<Launch> {
  const random = new Random(1);
  const words = (): BufferArgument => ({ type: 'u32', buffer: Array.from({ length: 64 }, () => random.word() >>> 0) });
  return { kernel: 'lanes', workgroupSize: [16, 1, 1], args: [words(), words(), { type: 'u32', value: 1234 }] };
}
