/** What the name of an image instruction or intrinsic says, and the order of the parts of its address. */
import type { TextureKind } from '../launch/texture-arguments.ts';
import { axesOf, isArrayed, isCube, isMultisampled } from '../texture/shape.ts';

export interface ImageOperation {
  readonly action: 'sample' | 'gather' | 'lod' | 'load' | 'store' | 'size' | 'atomic';
  /** The other words of its name: `c`, `lz`, `mip`, `add`… */
  readonly words: readonly string[];
}

const ACTIONS: readonly (readonly [RegExp, ImageOperation['action']])[] = [
  [/^sample((?: c)?(?: (?:b|d|l|lz))?(?: cl)?(?: o)?(?: g16)?)$/, 'sample'],
  [/^gather4((?: c)?(?: (?:b|l|lz))?(?: cl)?(?: o)?)$/, 'gather'],
  [/^get ?lod()$/, 'lod'],
  [/^get ?resinfo()$/, 'size'],
  [/^load( mip|)$/, 'load'],
  [/^store( mip|)$/, 'store'],
  [/^atomic( \w+)$/, 'atomic'],
];

/** Takes either spelling: `sample_c_lz` or `sample.c.lz`. */
export function parseImageOperation(name: string): ImageOperation | undefined {
  const spaced = name.replaceAll(/[._]/g, ' ');
  for (const [pattern, action] of ACTIONS) {
    const match = pattern.exec(spaced);
    if (match) return { action, words: match[1].split(' ').slice(1) };
  }
  return undefined;
}

export function usesSampler({ action }: ImageOperation): boolean {
  return action === 'sample' || action === 'gather' || action === 'lod';
}

/** Positions in an address, or −1 for a part that it lacks. */
export interface AddressLayout {
  readonly offsets: number;
  readonly bias: number;
  readonly reference: number;
  /** Those along x come first, and then those along y. */
  readonly gradients: number;
  readonly gradientAxes: number;
  /** The layer or face, and then the sample, count as coordinates. */
  readonly coordinates: number;
  /** A level of detail, its lower limit, or a mip. */
  readonly level: number;
  readonly length: number;
}

export function addressLayout({ action, words }: ImageOperation, kind: TextureKind): AddressLayout {
  let length = 0;
  const take = (count: number | boolean): number => (count ? (length += Number(count)) - Number(count) : -1);
  const gradientAxes = isCube(kind) ? 2 : axesOf(kind);
  const coordinateCount = isCube(kind) ? 3 : axesOf(kind) + Number(isArrayed(kind)) + Number(isMultisampled(kind));
  return {
    offsets: take(words.includes('o')),
    bias: take(words.includes('b')),
    reference: take(words.includes('c')),
    gradients: take(words.includes('d') && 2 * gradientAxes),
    gradientAxes,
    coordinates: take(action !== 'size' && coordinateCount),
    level: take(action === 'size' || ['l', 'cl', 'mip'].some((word) => words.includes(word))),
    length,
  };
}
