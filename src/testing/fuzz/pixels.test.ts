import { expect, test } from 'vitest';
import { checkPixelShader, PIXEL_GENERATORS } from './pixels.ts';

const SEEDS = [...Array(18).keys()];

test.each(SEEDS)('generated shader %i draws the same emulated as interpreted', (seed) => {
  expect(() => checkPixelShader(PIXEL_GENERATORS.dxil, seed, { verifies: true })).not.toThrow();
});

test.each(SEEDS)('so do the kills and demotes in random graph %i', (seed) => {
  expect(() => checkPixelShader(PIXEL_GENERATORS.graph, seed, { verifies: true })).not.toThrow();
});

test.each([
  ['helper lanes that never wake', /s_wqm_(b\d+) (exec\w*),/, 's_mov_$1 $2,'],
  ['helper lanes that never stop', /^\ts_and_b\d+ (exec\w*), \1, s.*$/gm, ''],
  ['a derivative along the other axis', /quad_perm:\[1,1,\d,\d\]/g, 'quad_perm:[2,2,2,2]'],
  ['a sample at the first mip', /image_sample /g, 'image_sample_lz '],
  ['the wrong channel of a texel', /(image_sample .*dmask:0x)[12]/g, '$14'],
  ['the wrong channel of an attribute', /attr1\.y/g, 'attr1.x'],
  ['a waterfall loop that serves one index', /^\ts_cbranch_execnz .*$/gm, ''],
  ['a missing wait for a sample', /^(\timage_sample.*\n)\ts_waitcnt vmcnt\(0\)\n/gm, '$1'],
  ['a missing wait for an attribute', /wait_exp:0/g, 'wait_exp:7'],
  ['an export without its valid mask', / done vm/g, ' done'],
])('a planted bug is caught: %s', (_, pattern, replacement) => {
  const isCaught = (seed: number): boolean => {
    try {
      checkPixelShader(PIXEL_GENERATORS.dxil, seed, { sabotage: (assembly) => assembly.replace(pattern, replacement) });
      return false;
    } catch {
      return true;
    }
  };
  // The test above shows that these seeds pass unharmed.
  expect(SEEDS.some(isCaught)).toBe(true);
});
