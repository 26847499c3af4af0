import { isDeepStrictEqual } from 'node:util';
import { Random } from '../../compiler/support/random.ts';
import { parsePipeline } from '../../engine/pipelines/parse.ts';
import type { PlanRequest } from '../../engine/plan.ts';
import { compileToGcn } from '../amdgpu.ts';
import { generatePixelGraph } from '../generator/pixel-graph.ts';
import { generatePixelShader, randomPixelWave, type PixelShader } from '../generator/pixel-shader.ts';
import { runPixelWave } from '../pixel-waves.ts';

const WAVES_PER_SHADER = 3;
const ROOM_FOR_STAND_INS = { 'amdgpu-max-sgprs': '88' };

/** Only gfx1100 spills here, since its scratch memory needs nothing from a driver. */
const REQUESTS: readonly (PlanRequest & { target: string; waveSize: 32 | 64 })[] = [
  { target: 'gfx900', waveSize: 64 },
  { target: 'gfx1030', waveSize: 32 },
  { target: 'gfx1100', waveSize: 64 },
  { target: 'gfx1100', waveSize: 32, flags: { 'amdgpu-max-vgprs': '5', 'amdgpu-max-sgprs': '24' } },
  { target: 'gfx1030', waveSize: 64, optLevel: 0 },
];

export const PIXEL_GENERATORS = { dxil: generatePixelShader, graph: generatePixelGraph };

/** Compiles the pixel shader with this seed and runs a few waves of it. Throws unless they do what it means. */
export function checkPixelShader(generate: (seed: number) => PixelShader, seed: number): void {
  const { text, meaning } = generate(seed);
  const request = REQUESTS[seed % REQUESTS.length];
  const assembly = compileToGcn(text, {
    flags: ROOM_FOR_STAND_INS,
    ...request,
    triple: 'amdgcn-amd-amdpal',
    passes: parsePipeline('mem2reg'),
  });
  const random = new Random(seed);
  for (let count = 0; count < WAVES_PER_SHADER; count++) {
    const wave = randomPixelWave(random, request.waveSize);
    const [found, expected] = [runPixelWave(assembly, request.target, wave), meaning(wave)];
    if (isDeepStrictEqual(found, expected)) continue;
    const results = `found    ${JSON.stringify(found)}\nexpected ${JSON.stringify(expected)}`;
    throw new Error(`the pixel shader with seed ${seed} is wrong on ${request.target}\n${results}\n${assembly}`);
  }
}
