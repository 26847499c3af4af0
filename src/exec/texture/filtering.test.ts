import { describe, expect, test } from 'vitest';
import { createGlobalMemory } from '../launch/memory.ts';
import { bindTexture } from '../launch/results.ts';
import type { SamplerSettings, TextureArgument } from '../launch/texture-arguments.ts';
import { cubeTexel, fromFace } from './cube.ts';
import { gather, sample } from './filtering.ts';
import { openTexture } from './launch-textures.ts';
import { Lookup, gradientLod } from './lookup.ts';
import { Sampler } from './sampler.ts';

const open = (fields: Omit<TextureArgument, 'type'> & Partial<TextureArgument>) =>
  openTexture(bindTexture('t0', { type: 'f32', ...fields }, createGlobalMemory(), false), 'f32');

function lookupAt(at: readonly number[], fields: Partial<Lookup> = {}) {
  const lookup = Object.assign(new Lookup(), fields);
  lookup.at.set(at);
  return lookup;
}

function floatsFrom(fill: (words: Uint32Array) => void) {
  const words = new Uint32Array(4);
  fill(words);
  return [...new Float32Array(words.buffer)];
}

const sampled = (texture: ReturnType<typeof open>, settings: SamplerSettings, at: number[], fields?: Partial<Lookup>) =>
  floatsFrom((words) => sample(texture, new Sampler(settings), lookupAt(at, fields), words));

const countTo = (length: number) => Array.from({ length }, (_, index) => index);

describe('addressing', () => {
  const row = open({ texture: '1d', size: [3], buffer: [1, 2, 3] });

  test.each([
    ['wrap', '2312312312'],
    ['mirror', '2332112332'],
    ['clamp', '1111112333'],
    ['border', '9999912399'],
    ['mirrorOnce', '3332112333'],
  ] as const)('%s leads texels -5 to 4 to %s', (address, expected) => {
    const texels = countTo(10).map((at) => sampled(row, { mag: 'point', address, border: [9] }, [(at - 4.5) / 3])[0]);
    expect(texels.join('')).toBe(expected);
  });

  test.each([NaN, Infinity, -1e30])('a coordinate of %d still finds a texel', (u) => {
    for (const address of ['wrap', 'mirror', 'clamp', 'mirrorOnce'] as const) {
      expect([1, 2, 3]).toContain(sampled(row, { address }, [u])[0]);
    }
  });

  test('each axis has its own mode', () => {
    const square = open({ texture: '2d', size: [2, 2], buffer: [1, 2, 3, 4] });
    expect(sampled(square, { address: ['wrap', 'clamp'] }, [1.25, 1.25])[0]).toBe(3);
  });

  test('a border takes the range of the format, and only the channels that it has', () => {
    const red = open({ texture: '1d', size: [1], type: 'u8' });
    expect(sampled(red, { address: 'border', border: [7, 7, 7, 0] }, [3])).toEqual([1, 0, 0, 1]);
  });

  test('layers round to even and are clamped', () => {
    const layers = open({ texture: '1darray', size: [1, 3], buffer: [0, 1, 2] });
    expect([-1, 0.5, 0.6, 1.5, 9, NaN].map((layer) => sampled(layers, {}, [0], { layer })[0])).toEqual([
      0, 0, 1, 2, 2, 0,
    ]);
  });
});

describe('the level of detail', () => {
  const mips = open({ texture: '1d', size: [4], mips: 3, buffer: [0, 0, 0, 0, 1, 1, 2] });

  test.each<[SamplerSettings, Partial<Lookup>, number]>([
    [{}, { lod: 1.25 }, 1.25],
    [{ mip: 'point' }, { lod: 1.5 }, 2],
    [{}, { lod: 9 }, 2],
    [{ lodBias: 0.5, maxLod: 1.25 }, { lod: 1 }, 1.25],
    [{ minLod: 1, maxLod: 0 }, { lod: 0.5 }, 1],
    [{}, { lod: -Infinity, minLod: 0.5 }, 0.5],
  ])('of %j and %j is %d', (settings, fields, level) => {
    expect(sampled(mips, settings, [0.5], fields)[0]).toBe(level);
  });

  test("follows the longer step, and on a cube the step across the direction's face", () => {
    const steps = { ddx: Float64Array.of(0.25, 0, 0), ddy: Float64Array.of(0, 0.5, 0) };
    expect(gradientLod(open({ texture: '2d', size: [32, 4] }), lookupAt([0, 0], steps))).toBe(3);
    expect(gradientLod(open({ texture: 'cube', size: [16, 16] }), lookupAt([0, 0, 2], steps))).toBe(1);
  });
});

describe('a cube', () => {
  const cube = open({ texture: 'cube', size: [2, 2], buffer: countTo(24) });

  test('leads from each edge to the nearest texel of another face', () => {
    const size = 4;
    const centreOf = (texel: number) => {
      const point = new Float64Array(3);
      fromFace(texel >> 4, 2 * (texel & 3) - 3, 2 * ((texel >> 2) & 3) - 3, size, point);
      return point;
    };
    for (const face of countTo(6)) {
      for (const along of countTo(size)) {
        for (const [x, y] of [
          [-1, along],
          [size, along],
          [along, -1],
          [along, size],
        ]) {
          const inside = centreOf(cubeTexel(face, Math.max(0, Math.min(3, x)), Math.max(0, Math.min(3, y)), size));
          const beyond = centreOf(cubeTexel(face, x, y, size));
          expect(Math.hypot(...inside.map((value, axis) => value - beyond[axis]))).toBeCloseTo(Math.SQRT2);
        }
      }
    }
  });

  test('has the mean of three faces at a corner, from whichever side', () => {
    // The top left of +X, the bottom right of +Y and the top right of +Z.
    const mean = (0 + 11 + 17) / 3;
    for (const direction of [
      [1.0001, 1, 1],
      [1, 1.0001, 1],
      [1, 1, 1.0001],
    ]) {
      expect(sampled(cube, {}, direction)[0]).toBeCloseTo(mean, 2);
    }
  });
});

test('a gather goes anticlockwise from the bottom left, and a comparison is made before filtering', () => {
  const square = open({ texture: '2d', size: [2, 2], buffer: [1, 2, 3, 4] });
  expect(floatsFrom((words) => gather(square, new Sampler({}), lookupAt([0.5, 0.5]), 0, words))).toEqual([3, 4, 2, 1]);
  const shares = (['less', 'lessEqual', 'equal', 'notEqual', 'greater'] as const).map(
    (compare) => sampled(square, { compare }, [0.5, 0.5], { compares: true, reference: 2 })[0],
  );
  expect(shares).toEqual([0.5, 0.75, 0.25, 0.75, 0.25]);
});

test('sRGB is decoded before filtering, and not in alpha', () => {
  const buffer = [0, 0, 0, 0, 188, 188, 188, 188];
  const [red, , , alpha] = sampled(
    open({ texture: '1d', size: [2], type: 'u8', channels: 4, srgb: true, buffer }),
    {},
    [0.5],
  );
  expect(red).toBeCloseTo(0.2514, 4);
  expect(alpha).toBeCloseTo(94 / 255);
});
