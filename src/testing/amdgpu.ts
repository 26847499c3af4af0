// Helpers for tests of the AMDGPU backend.

import { runToEnd } from '../compiler/pass/driver.ts';
import { defined } from '../compiler/support/assert.ts';
import { Reference } from '../engine/bisect/reference.ts';
import { planFor, startProgram, type PlanRequest } from '../engine/plan.ts';
import type { Launch } from '../exec/launch/launch.ts';
import { entryCandidates } from '../exec/simt/entry.ts';
import { seededLaunch } from '../exec/simt/seeded-launch.ts';
import { emulate } from '../exec/wave/emulate.ts';
import { launchOf } from './behaviour.ts';
import { parseIr } from './ir.ts';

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
