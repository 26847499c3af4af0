/**
 * Images, interpolation and exports. Masks and dimensions are modifiers, and
 * attributes and export targets are symbols.
 *
 *   image_*      data = address resource(s8) sampler(s4)       data address resource
 */
import type { Extension } from './extensions.ts';
import { family, type MemoryClass, type Opcode, type Row, type Traits } from './opcode.ts';

const image = (access: MemoryClass['access']): Traits => ({ needs: 'images', memory: { space: 'image', access } });

/** How the level of detail is chosen, and whether it can also be clamped. */
const LEVELS = [
  ['', 'at the level that neighbouring lanes imply', true],
  ['_b', 'at a biased level', true],
  ['_d', 'at the level that the given derivatives imply', true],
  ['_cd', 'at the level that the given coarse derivatives imply', true],
  ['_l', 'at a given level', false],
  ['_lz', 'at level zero', false],
] as const;

function extensionFor(form: string): Extension {
  if (form === 'sample') return 'images';
  const isOffsetGather = form.startsWith('gather4') && form.endsWith('_o');
  const isRare =
    form.includes('_cd') || (isOffsetGather && !['gather4_o', 'gather4_lz_o', 'gather4_c_lz_o'].includes(form));
  return isRare ? 'rareSamples' : 'graphics';
}

function sampling(stem: string, what: string): Row[] {
  return LEVELS.filter(([level]) => stem === 'sample' || !level.includes('d')).flatMap(([level, where, canClamp]) =>
    ['', '_c'].flatMap((comparison) =>
      (canClamp ? ['', '_o', '_cl', '_cl_o'] : ['', '_o']).map((extras): Row => [
        `image_${stem}${comparison}${level}${extras}`,
        'v* = v* s8 s4',
        `${what}${comparison && ' and compare'}, ${where}`,
        { needs: extensionFor(`${stem}${comparison}${level}${extras}`) },
      ]),
    ),
  );
}

/** With the names that RDNA 4 gives them. */
// prettier-ignore
const ATOMICS = {
  swap: 'swap', cmpswap: 'cmpswap', add: 'add_uint', sub: 'sub_uint', smin: 'min_int', umin: 'min_uint', smax: 'max_int',
  umax: 'max_uint', and: 'and', or: 'or', xor: 'xor', inc: 'inc_uint', dec: 'dec_uint',
};

export function graphicsOpcodes(): Opcode[] {
  return [
    ...family('mimg', image('load'), [
      ...sampling('sample', 'Filter a texture'),
      ...sampling('gather4', 'Fetch one channel of four texels'),
      ['image_get_lod', 'v* = v* s8 s4', 'The level that sampling would use', { needs: 'graphics' }],
      ['image_get_resinfo', 'v* = v* s8', 'The size of an image at a level'],
      ['image_load', 'v* = v* s8', 'Load a texel'],
      ['image_load_mip', 'v* = v* s8', 'Load a texel from a given level'],
    ]),
    ...family('mimg', image('store'), [
      ['image_store', 'v* v* s8', 'Store a texel'],
      ['image_store_mip', 'v* v* s8', 'Store a texel to a given level'],
    ]),
    ...family(
      'mimg',
      { ...image('atomic'), tied: 0 },
      Object.entries(ATOMICS).map(([name, typed]) => [
        `image_atomic_${name}`,
        'v* = v* v* s8',
        `Atomic ${name} on a texel; returns the old value`,
        { respellings: { rdna4: `image_atomic_${typed}` } },
      ]),
    ),
    ...family('vintrp', { needs: 'vintrp', readsM0: true }, [
      ['v_interp_p1_f32', 'v1 = v1 symbol', 'Start to interpolate an attribute, along i', { earlyClobber: true }],
      ['v_interp_p2_f32', 'v1 = v1 v1 symbol', 'Finish interpolating an attribute, along j', { tied: 0 }],
      ['v_interp_mov_f32', 'v1 = symbol symbol', "An attribute at one of the triangle's vertices"],
    ]),
    ...family('ldsdir', { needs: 'rdna3', readsM0: true, crossLane: true, memory: { space: 'lds', access: 'load' } }, [
      [
        'lds_param_load',
        'v1 = symbol',
        "Load an attribute's first value and two differences into each quad's lanes",
        { respellings: { rdna4: 'ds_param_load' } },
      ],
    ]),
    ...family('vinterp', { needs: 'rdna3', crossLane: true }, [
      ['v_interp_p10_f32', 'v1 = v1 v1 v1', 'Start to interpolate a loaded attribute, along i'],
      [
        'v_interp_p2_f32_inreg',
        'v1 = v1 v1 v1',
        'Finish interpolating a loaded attribute, along j',
        { spelling: 'v_interp_p2_f32' },
      ],
    ]),
    ...family('exp', { needs: 'graphics', hasSideEffects: true }, [
      ['exp', 'symbol v1? v1? v1? v1?', 'Export four channels to the next stage', { respellings: { rdna4: 'export' } }],
    ]),
  ];
}

/** It follows the address and the resource. */
export function takesSampler({ encoding, memory, uses }: Opcode): boolean {
  return encoding === 'mimg' && memory?.access === 'load' && uses.length === 3;
}
