import { encode, type ImageData } from 'fast-png';
import { expect, test } from 'vitest';
import { checkedLaunch } from '../launch/parse-launch.ts';
import { textureBytes } from './contents.ts';

const base64 = (image: ImageData) => Buffer.from(encode(image)).toString('base64');
const RGBA = { texture: '2d', size: [2, 1], type: 'u8', channels: 4 } as const;
const GREYS = base64({ width: 2, height: 1, channels: 1, data: Uint8Array.of(0, 255) });

test.each<[Partial<ImageData> & Pick<ImageData, 'data'>, number[]]>([
  [{ channels: 2, data: Uint8Array.of(10, 20, 30, 40) }, [10, 10, 10, 20, 30, 30, 30, 40]],
  [{ channels: 3, depth: 16, data: Uint16Array.of(0, 257, 65535, 514, 0, 0) }, [0, 1, 255, 255, 2, 0, 0, 255]],
  [{ channels: 1, depth: 2, data: Uint8Array.of(0b0111_0000) }, [85, 85, 85, 255, 255, 255, 255, 255]],
  [
    {
      channels: 1,
      palette: [
        [1, 2, 3],
        [4, 5, 6],
      ],
      data: Uint8Array.of(1, 0),
    },
    [4, 5, 6, 255, 1, 2, 3, 255],
  ],
])('a PNG of %j fills a texture', (image, bytes) => {
  expect([...textureBytes({ ...RGBA, png: base64({ width: 2, height: 1, ...image }) })]).toEqual(bytes);
});

test('mips are averaged, as light where the texture is sRGB', () => {
  const smallest = (srgb: boolean) => textureBytes({ ...RGBA, channels: 1, mips: 2, srgb, png: GREYS })[2];
  expect([smallest(false), smallest(true)]).toEqual([128, 188]);
});

test('patterns differ from each other, and from their own reflections', () => {
  const rowsOf = (pattern: number) => {
    const bytes = textureBytes({ texture: '2d', size: [8, 8], type: 'u8', pattern });
    return Array.from({ length: 8 }, (_, row) => [...bytes.subarray(8 * row, 8 * row + 8)]);
  };
  const rows = rowsOf(0);
  const others = [rowsOf(1), rowsOf(7), rows.toReversed(), rows.map((row) => row.toReversed())];
  for (const other of others) expect(other).not.toEqual(rows);
});

test.each([
  [{ ...RGBA, buffer: [1] }, 't0.buffer: 1 values, but its size, mips and channels call for 8'],
  [{ ...RGBA, mips: 3 }, 't0.mips: this texture can have at most 2'],
  [{ ...RGBA, texture: 'cube' }, "t0.size: a cube's faces are square"],
  [{ ...RGBA, size: [2, 2, 2] }, 't0.size: a 2d texture has one layer'],
  [{ ...RGBA, size: [16384, 16384], pattern: 0 }, 'beyond the limit'],
  [{ ...RGBA, samples: 4 }, 't0.samples: only a 2dms'],
  [{ ...RGBA, png: GREYS, pattern: 1 }, 't0.pattern: the texels already come from "png"'],
  [{ ...RGBA, png: GREYS, size: [4, 4] }, 't0.png: the image is 2×1, but "size" calls for 4×4'],
  [{ ...RGBA, png: 'data:image/png' }, 't0.png: expected a PNG file in base 64'],
  [{ ...RGBA, png: GREYS.slice(0, 48) }, 't0.png: the PNG cannot be read'],
  [{ sampler: { address: ['wrap', 'repeat'] } }, 't0.sampler.address[1]: expected one of wrap'],
])('refuses %j', (t0, message) => {
  expect(() => checkedLaunch({ resources: { t0 } })).toThrow(message);
});
