// `llvm.amdgcn.image.*`. Their signatures are checked where they are lowered.

import { AS_DECLARED, QUIET, READS, convergent, divergent, variants, type Row } from './row.ts';

const SAMPLED = '1d 2d 3d cube 1darray 2darray';
const DIMENSIONS = `${SAMPLED} 2dmsaa 2darraymsaa`;
const ATOMICS = `swap cmpswap add sub smin umin smax umax and or xor inc dec
  fmin fmax add.flt min.flt max.flt pk.add.f16 pk.add.bf16`;

/** With or without a depth comparison, `c`, and offsets, `o`. `levels` are the ways to choose a mip level. */
const sample = (levels: string): string => variants('sample', '- c', levels, '- o', SAMPLED, '- nortn');
const gather = (levels: string): string => variants('gather4', '- c', levels, '- o', '2d cube 2darray');

// prettier-ignore
export const imageRows = (): Row[] => [
  [sample('- cl b b.cl'), convergent(READS), "Filters a texture at a level found from the quad's coordinates"],
  [sample('l lz'), READS, 'Filters a texture at a given level'],
  [sample('d d.cl cd cd.cl'), READS, 'Filters a texture at a level found from given derivatives'],
  [gather('- cl b b.cl'), convergent(READS), "One channel of four texels, at a level found from the quad's coordinates"],
  [gather('l lz'), READS, 'One channel of four texels, at a given level'],
  [variants('getlod', SAMPLED), convergent(QUIET), "The level that the quad's coordinates would sample"],
  [variants('getresinfo', DIMENSIONS), QUIET, "A texture's size and its number of levels"],
  [variants('load load.mip', DIMENSIONS), READS, 'Reads one texel'],
  [variants('store store.mip', DIMENSIONS), AS_DECLARED, 'Writes one texel'],
  // Old versions of LLVM did not name the dimension.
  [variants('atomic', ATOMICS, `- ${DIMENSIONS}`), divergent('atomic'), 'Atomically updates a texel and gives the old value'],
];
