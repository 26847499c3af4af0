// Compares a generated pixel shader's assembly, emulated, with its IR, interpreted.

import { isDeepStrictEqual } from 'node:util';
import { Random } from '../../compiler/support/random.ts';
import { parsePipeline } from '../../engine/pipelines/parse.ts';
import type { PlanRequest } from '../../engine/plan.ts';
import { resultElements } from '../../exec/launch/results.ts';
import { RunError } from '../../exec/launch/run-error.ts';
import { interpret } from '../../exec/simt/interpret.ts';
import { emulate } from '../../exec/wave/emulate.ts';
import { compileToGcn } from '../amdgpu/compile.ts';
import { generatePixelGraph } from '../generator/pixel-graph.ts';
import { generatePixelShader, randomPixelLaunch, type PixelShader } from '../generator/pixel-shader.ts';
import { parseIr } from '../ir/text.ts';

/** Samples need their coordinates in registers of their own, so fewer than these may not do. */
const SPILLING = { 'amdgpu-max-vgprs': '12', 'amdgpu-max-sgprs': '32' };

const REQUESTS: readonly (PlanRequest & { target: string; waveSize: 32 | 64 })[] = [
  { target: 'gfx900', waveSize: 64 },
  { target: 'gfx1030', waveSize: 32 },
  { target: 'gfx1100', waveSize: 32 },
  { target: 'gfx900', waveSize: 64, flags: SPILLING },
  { target: 'gfx1030', waveSize: 64, optLevel: 0 },
  { target: 'gfx1100', waveSize: 64 },
  { target: 'gfx900', waveSize: 64, optLevel: 0 },
  { target: 'gfx1030', waveSize: 32, flags: SPILLING },
  { target: 'gfx1100', waveSize: 32, flags: SPILLING },
  { target: 'gfx1201', waveSize: 32 },
  { target: 'gfx1201', waveSize: 64, flags: SPILLING },
];

export const PIXEL_GENERATORS = { dxil: generatePixelShader, graph: generatePixelGraph };

export interface PixelTrial {
  /** Verifies the IR and the machine code after every pass, which takes twice as long. */
  readonly verifies?: boolean;
  /** Changes the assembly, to show that a mistake would be noticed. */
  readonly sabotage?: (assembly: string) => string;
}

/** Compiles the pixel shader with this seed and draws with it. Throws unless both machines leave the same bits. */
export function checkPixelShader(generate: (seed: number) => PixelShader, seed: number, trial: PixelTrial = {}): void {
  const { verifies = false, sabotage = (assembly): string => assembly } = trial;
  const { text, reference } = generate(seed);
  const request = REQUESTS[seed % REQUESTS.length];
  const checks = { verifyEach: verifies, verifyMachineCode: verifies };
  const assembly = sabotage(
    compileToGcn(text, { ...request, ...checks, triple: 'amdgcn-amd-amdpal', passes: parsePipeline('mem2reg') }),
  );
  const launch = randomPixelLaunch(new Random(seed), request.waveSize);
  const expected = resultElements(interpret(parseIr(reference), launch));
  const fail = (problem: string): Error => new Error(`on ${request.target}, ${problem}\n${assembly}`);
  let found: typeof expected;
  try {
    found = resultElements(emulate(assembly, launch));
  } catch (error) {
    throw error instanceof RunError ? fail(`line ${error.span?.line}: ${error.message}`) : error;
  }
  const key = Object.keys(expected).find((each) => !isDeepStrictEqual(found[each], expected[each]));
  if (key) throw fail(`${key} differs\nfound    ${String(found[key])}\nexpected ${String(expected[key])}`);
}
