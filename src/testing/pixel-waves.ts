// Runs one wave of a pixel shader's assembly on the kernel emulator, with stand-ins for samples and exports. That is
// enough to judge which lanes run, write and survive, and what a sample finds in the registers of its neighbours.

import type { Launch } from '../exec/launch/launch.ts';
import { resultElements } from '../exec/launch/results.ts';
import { emulate } from '../exec/wave/emulate.ts';

export const TEXTURE_COUNT = 4;
const SCRATCH_BYTES = 1024;

/**
 * The shader gets a table in s[0:1] with an array of textures, a raw buffer and a sampler, and `x` and `y` in v2 and v3.
 * There is an entry for each lane of the wave.
 */
export interface PixelWave {
  readonly covered: readonly boolean[];
  readonly x: readonly number[];
  readonly y: readonly number[];
}

export interface PixelResults {
  /** The first channel of the last export, for each pixel that it marks as drawn. */
  readonly colours: readonly (number | undefined)[];
  /** The raw buffer, which has a word for each lane. */
  readonly memory: readonly number[];
}

/** What stands in for a sample of a texture: a mix of the bits of the coordinates of the whole quad. */
export function sampleStandIn(texture: number, u: readonly number[], v: readonly number[], lane: number): number {
  return (u[lane ^ 1] + v[lane ^ 2] + (u[lane ^ 3] ^ v[lane]) + texture) >>> 0;
}

export function runPixelWave(assembly: string, cpu: string, { covered, x, y }: PixelWave): PixelResults {
  const lanes = covered.length;
  const zeros = (count: number): number[] => Array.from({ length: count }, () => 0);
  const words = (...values: number[]): Launch['args'] => values.map((value) => ({ type: 'u32', value }));
  const launch: Launch = {
    workgroupSize: [lanes, 1, 1],
    workgroups: [1, 1, 1],
    resources: {},
    stepBudget: 200_000,
    args: [
      { type: 'u32', buffer: zeros(8 * TEXTURE_COUNT).map((_, at) => at >> 3) },
      ...words(0, 0),
      { type: 'u32', buffer: zeros(lanes) },
      ...words(4 * lanes, 0x31016fac, 0, 0, 0, 0),
      { type: 'u32', buffer: covered.flatMap((isCovered, lane) => [x[lane], y[lane], Number(isCovered), 0, 0, 0]) },
    ],
  };
  const buffers = Object.values(resultElements(emulate(asKernel(assembly, cpu, lanes), launch, { cpu })));
  const [, memory, records] = buffers.map((buffer) => buffer.map(Number));
  const field = (lane: number, at: number): number => records[6 * lane + at];
  if (field(0, 5) !== 1) throw new Error(`the wave made ${field(0, 5)} last exports`);
  return { colours: covered.map((_, lane) => (field(lane, 4) ? field(lane, 3) : undefined)), memory };
}

/** The stand-ins keep to s90 and v240 and up. A lane's record is x, y, covered, colour, drawn and the count of exports. */
function asKernel(assembly: string, cpu: string, lanes: number): string {
  const [move, exec, saved] = lanes === 64 ? ['s_mov_b64', 'exec', 's[92:93]'] : ['s_mov_b32', 'exec_lo', 's92'];
  const isGfx11 = cpu.startsWith('gfx11');
  const pause = isGfx11 ? 's_waitcnt_depctr 0' : 's_nop 7';
  const slowly = (...lines: string[]): string => [pause, ...lines].map((line) => `${line}\n${pause}`).join('\n');
  const record = (field: number): string => `s[90:91] offset:${4 * field}`;
  const add = cpu.startsWith('gfx9') ? 'v_add_u32' : 'v_add_nc_u32';
  const neighbour = (to: string, from: string, across: number): string =>
    `v_mov_b32_dpp ${to}, ${from} quad_perm:[${[0, 1, 2, 3].map((lane) => lane ^ across).join(',')}]`;

  const start = slowly(
    's_load_dwordx2 s[90:91], s[0:1], 48',
    'v_mul_u32_u24 v240, 24, v0',
    's_mov_b32 s94, 0',
    's_waitcnt lgkmcnt(0)',
    `global_load_dwordx3 v[241:243], v240, ${record(0)}`,
    's_waitcnt vmcnt(0)',
    'v_mov_b32 v2, v241',
    'v_mov_b32 v3, v242',
    `v_cmp_ne_u32 ${saved}, 0, v243`,
    `${move} ${exec}, ${saved}`,
  );
  const sample = (_: string, result: string, u: string, v: string, image: string): string =>
    slowly(
      `${move} ${saved}, ${exec}`,
      `${move} ${exec}, -1`,
      neighbour('v241', `v${u}`, 1),
      neighbour('v242', `v${v}`, 2),
      neighbour('v243', `v${u}`, 3),
      `${move} ${exec}, ${saved}`,
      `v_xor_b32 v243, v243, v${v}`,
      'v_add3_u32 v241, v241, v242, v243',
      `${add} ${result}, s${image}, v241`,
    );
  const lastExport = (_: string, channel: string): string =>
    slowly(
      's_add_u32 s94, s94, 1',
      'v_mov_b32 v241, 1',
      `global_store_dword v240, ${channel === 'off' ? 'v241' : channel}, ${record(3)}`,
      `global_store_dword v240, v241, ${record(4)}`,
    );
  const end = slowly(`${move} ${exec}, 1`, 'v_mov_b32 v241, s94', `global_store_dword v240, v241, ${record(5)}`);

  const code = assembly
    .slice(assembly.indexOf('\n', assembly.search(/^main:/m)), assembly.indexOf('.Lfunc_end0:'))
    .replaceAll(/vmcnt\(\d+\)/g, 'vmcnt(0)')
    .replaceAll(/image_sample (v\d+), v\[(\d+):(\d+)\], s\[(\d+):.*/g, sample)
    .replaceAll(/exp \w+ (\w+),.* done.*/g, lastExport)
    .replaceAll('s_endpgm', `${end}\ns_endpgm`);
  const descriptor = [
    'user_sgpr_kernarg_segment_ptr 1',
    'next_free_vgpr 244',
    'next_free_sgpr 96',
    ...(lanes === 32 ? ['wavefront_size32 1'] : cpu.startsWith('gfx9') ? [] : ['wavefront_size32 0']),
    ...(isGfx11 ? ['enable_private_segment 1', `private_segment_fixed_size ${SCRATCH_BYTES}`] : []),
  ];
  const fields = descriptor.map((field) => `.amdhsa_${field}`);
  return ['main:', start, code, '.amdhsa_kernel main', ...fields, '.end_amdhsa_kernel'].join('\n');
}
