/** The commonest sample for many lanes at once. It gives what `sample` does, to the bit. */
import { usesLod } from './filtering.ts';
import { addressed, reducedCoordinate, type Sampler } from './sampler.ts';
import type { Texture } from './texture.ts';

/** Four unsigned bytes a texel in one 2D image, blended linearly and with no border. */
export function isPlainBilinear(texture: Texture, sampler: Sampler): boolean {
  const { shape, format } = texture;
  const isColour = format.numbers === 'unorm' && format.bytes === 1 && format.channels === 4;
  const isBlended = sampler.linearMag && !usesLod(texture, sampler) && !sampler.address.includes('border');
  return shape.kind === '2d' && isColour && isBlended;
}

export function sampleLanes(
  texture: Texture,
  sampler: Sampler,
  lanes: readonly number[],
  u: Float32Array,
  v: Float32Array,
  red: Float32Array,
  green: Float32Array,
  blue: Float32Array,
  alpha: Float32Array,
): void {
  const { bytes, colourTable: colour, alphaTable: opacity } = texture;
  const { width, height } = texture.mips[0];
  const [modeX, modeY] = sampler.address;
  for (const lane of lanes) {
    const across = reducedCoordinate(u[lane], modeX) * width - 0.5;
    const down = reducedCoordinate(v[lane], modeY) * height - 0.5;
    const x = Math.floor(across) | 0;
    const y = Math.floor(down) | 0;
    const left = 4 * addressed(x, width, modeX);
    const right = 4 * addressed(x + 1, width, modeX);
    const top = 4 * width * addressed(y, height, modeY);
    const bottom = 4 * width * addressed(y + 1, height, modeY);
    const east = across - x;
    const south = down - y;
    // The four texels, and their weights.
    const a = top + left;
    const b = top + right;
    const c = bottom + left;
    const d = bottom + right;
    const p = (1 - south) * (1 - east);
    const q = (1 - south) * east;
    const r = south * (1 - east);
    const s = south * east;
    red[lane] = p * colour[bytes[a]] + q * colour[bytes[b]] + r * colour[bytes[c]] + s * colour[bytes[d]];
    green[lane] =
      p * colour[bytes[a + 1]] + q * colour[bytes[b + 1]] + r * colour[bytes[c + 1]] + s * colour[bytes[d + 1]];
    blue[lane] =
      p * colour[bytes[a + 2]] + q * colour[bytes[b + 2]] + r * colour[bytes[c + 2]] + s * colour[bytes[d + 2]];
    alpha[lane] =
      p * opacity[bytes[a + 3]] + q * opacity[bytes[b + 3]] + r * opacity[bytes[c + 3]] + s * opacity[bytes[d + 3]];
  }
}
