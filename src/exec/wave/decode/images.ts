/** Decodes image instructions. What they do to a texture is the same as for the interpreter. */
import { float16ToNumber, float32ToNumber, numberToFloat16, numberToFloat32 } from '../../../compiler/support/float.ts';
import { ImageAccess, checkDimension, type Addresses } from '../../driver/image-access.ts';
import { IMAGE_WORDS } from '../../driver/image-descriptors.ts';
import { parseImageOperation, usesSampler, type ImageOperation } from '../../driver/image-operations.ts';
import { SAMPLER_WORDS } from '../../driver/sampler-descriptors.ts';
import { wordToChannel } from '../../launch/buffer-formats.ts';
import type { TextureKind } from '../../launch/texture-arguments.ts';
import { isArrayed, isCube } from '../../texture/shape.ts';
import type { Texture } from '../../texture/texture.ts';
import { countBits } from '../alu/bits.ts';
import { asRegister, type OperandReader } from './reader.ts';
import { breakRule, refuse } from '../faults.ts';
import type { Instruction } from '../instruction.ts';
import { findAtomic, runAtomic } from '../memory/atomics.ts';
import { forEachActiveLane } from '../memory/transfers.ts';
import { NOWHERE, type Place, type Word } from '../memory/wave-memory.ts';
import type { Wave } from '../wave.ts';
import { addressesIn, readAddressRegisters } from './image-address.ts';

// prettier-ignore
const DIMENSIONS: Readonly<Record<string, TextureKind | undefined>> = {
  '1D': '1d', '2D': '2d', '3D': '3d', CUBE: 'cube',
  '1D_ARRAY': '1darray', '2D_ARRAY': '2darray', '2D_MSAA': '2dms', '2D_MSAA_ARRAY': '2dmsarray',
};

/** What every image instruction has. `prepare` reads the descriptors, and is for a wave with an active lane. */
interface Decoded {
  readonly operation: ImageOperation;
  readonly mask: number;
  /** Two channels share a register. */
  readonly isNarrow: boolean;
  /** Notes the data's registers, which must be as many, as read or as written. */
  readonly data: (count: number) => { readonly first: number; readonly count: number };
  readonly prepare: (wave: Wave) => readonly [ImageAccess, Addresses];
}

export function decodeImage(reader: OperandReader): Instruction | undefined {
  const operation = parseImageOperation(withOldAtomicName(reader.statement.mnemonic.slice('image_'.length)));
  if (!operation) return undefined;
  const decoded = readOperands(reader, operation);
  if (operation.action === 'atomic') return decodeAtomic(reader, decoded);
  return operation.action === 'store' ? decodeStore(reader, decoded) : decodeRead(reader, decoded);
}

/** gfx12 writes `min_int` for `smin`, and `add_uint` for `add`. */
function withOldAtomicName(name: string): string {
  return name
    .replace(/(min|max)_(u?)int$/, (_, which: string, sign: string) => (sign || 's') + which)
    .replace(/_uint$/, '');
}

/** Without a `dim`, the descriptor's type decides, and `da` says whether the address has a layer. */
function kindByDescriptor(texture: Texture | undefined, hasLayer: boolean): TextureKind {
  const { kind = '1d' } = texture?.shape ?? {};
  if (isCube(kind) && !hasLayer) breakRule('an access to a cube needs da');
  if (isCube(kind) || kind === '3d' || isArrayed(kind) === hasLayer) return kind;
  const kinds = Object.values(DIMENSIONS);
  return kinds.find((other) => other === (hasLayer ? `${kind}array` : kind.replace('array', ''))) ?? kind;
}

function readDimension(reader: OperandReader): TextureKind {
  const name = reader.modifier('dim')?.replace('SQ_RSRC_IMG_', '') ?? refuse('an image instruction needs its dim');
  return DIMENSIONS[name] ?? refuse(`cannot read dim:${name}`);
}

function readOperands(reader: OperandReader, operation: ImageOperation): Decoded {
  const { namesDimension, hasNarrowGradients } = reader.graphics;
  const dataOperand = reader.operand();
  const registers = readAddressRegisters(reader);
  for (const first of registers) reader.read({ first, count: 1 });
  const image = reader.source('scalar', IMAGE_WORDS);
  const sampler = usesSampler(operation) ? reader.source('scalar', SAMPLER_WORDS) : undefined;
  const [stated, hasLayer] = namesDimension ? [readDimension(reader), false] : [undefined, reader.flag('da')];
  if (reader.flag('unorm') && sampler) refuse('the emulator does not model unnormalised coordinates');
  reader.skipCachePolicy();
  const coordinates = reader.flag('a16');
  const gradients = hasNarrowGradients ? operation.words.includes('g16') : coordinates;
  const packing = { coordinates, gradients, areFloats: sampler !== undefined };
  const mask = reader.number('dmask');
  if (mask < 1 || mask > 0xf) refuse('dmask must select one to four channels');

  function prepare(wave: Wave): readonly [ImageAccess, Addresses] {
    const { driver } = wave.memory.shared;
    const wordsAt = (first: number, length: number): number[] =>
      Array.from({ length }, (_, at) => wave.require(first + at, 0, 'the descriptor'));
    const texture = driver.textureOf(wordsAt(image.first, image.count));
    const kind = stated ?? kindByDescriptor(texture, hasLayer);
    checkDimension(kind, texture, false);
    const state = sampler && driver.samplerOf(wordsAt(sampler.first, sampler.count));
    const access = new ImageAccess(operation, kind, texture, state);
    return [access, addressesIn(wave, registers, access.layout, packing)];
  }
  const data: Decoded['data'] = (count) => asRegister(dataOperand, 'vector', count);
  return { operation, mask, isNarrow: reader.flag('d16'), data, prepare };
}

function decodeRead(reader: OperandReader, { operation, mask, isNarrow, data, prepare }: Decoded): Instruction {
  if (operation.action === 'gather' && countBits(mask) !== 1) refuse("a gather's dmask must select one channel");
  const channels = operation.action === 'gather' ? 4 : countBits(mask);
  const { first, count } = data(isNarrow ? Math.ceil(channels / 2) : channels);
  reader.write({ first, count });
  const run = (wave: Wave): void => {
    if (wave.activeLanes.length === 0) return;
    const [access, addresses] = prepare(wave);
    const narrowed = (word: number): number =>
      access.texture?.isInteger ? word : numberToFloat16(float32ToNumber(word));
    // A result may replace the coordinates that other lanes have yet to read.
    const results: (number[] | undefined)[] = [];
    forEachActiveLane(wave, (lane) => (results[lane] = access.read(lane, addresses, mask)));
    for (const lane of wave.activeLanes) {
      const unknown = results[lane] ? 0 : -1;
      for (let at = 0; at < channels; at++) {
        const [word, shift] = [results[lane]?.[at] ?? 0, 16 * (at & 1)];
        if (isNarrow) wave.write(first + (at >> 1), lane, narrowed(word) << shift, unknown, 0xffff << shift);
        else wave.write(first + at, lane, word, unknown);
      }
    }
  };
  const kind = usesSampler(operation) ? 'sample' : 'load';
  return reader.finish('vector-memory', run, { counted: [{ kind, ordered: true }] });
}

function placeOf(access: ImageAccess, addresses: Addresses, lane: number): Place {
  const [{ texture }, offset] = [access, access.offsetOf(lane, addresses)];
  return texture && offset !== undefined ? { region: texture.region, offset, inRange: texture.texelBytes } : NOWHERE;
}

/** A channel of the format that the mask leaves out becomes zero. */
function decodeStore(reader: OperandReader, { mask, isNarrow, data, prepare }: Decoded): Instruction {
  const source = data(isNarrow ? Math.ceil(countBits(mask) / 2) : countBits(mask));
  const { line } = reader.statement.span;
  function channelOf(wave: Wave, lane: number, channel: number, { format, isInteger }: Texture): Word {
    if (!((mask >> channel) & 1)) return { value: 0, unknown: 0 };
    const at = countBits(mask & ((1 << channel) - 1));
    const word = wave.read(source.first + (isNarrow ? at >> 1 : at), lane);
    if (!isNarrow) return word;
    const shift = 16 * (1 - (at & 1));
    const half = format.numbers === 'sint' ? (word.value << shift) >> 16 : (word.value << shift) >>> 16;
    return { value: isInteger ? half : numberToFloat32(float16ToNumber(half)), unknown: (word.unknown << shift) >> 16 };
  }
  const run = (wave: Wave): void => {
    if (wave.activeLanes.length === 0) return;
    const [access, addresses] = prepare(wave);
    const { texture } = access;
    if (!texture) return;
    const { format } = texture;
    forEachActiveLane(wave, (lane) => {
      const place = placeOf(access, addresses, lane);
      for (let channel = 0; channel < format.channels; channel++) {
        const { value, unknown } = channelOf(wave, lane, channel, texture);
        const stored = { value: Number(wordToChannel(format, BigInt(value >>> 0))) | 0, unknown: unknown && -1 };
        wave.memory.store(place, channel * format.bytes, format.bytes, stored, lane, line);
      }
    });
  };
  return reader.finish('vector-memory', run, {
    counted: [{ kind: 'store', ordered: true }],
    storeData: reader.read(source),
  });
}

function decodeAtomic(reader: OperandReader, { operation, mask, data, prepare }: Decoded): Instruction | undefined {
  const [, letter, name = ''] = /^(?:([suf])(?=min|max|cmpswap))?([a-z]+)$/.exec(operation.words[0]) ?? [];
  const source = data(countBits(mask));
  const words = name === 'cmpswap' ? source.count / 2 : source.count;
  const atomic = findAtomic(name, letter === 's' ? 'i' : (letter ?? 'u'), 32 * words);
  if (!atomic) return undefined;
  if (mask !== (1 << source.count) - 1 || (words !== 1 && words !== 2)) refuse('this dmask does not suit the atomic');
  const returns = reader.returnsOldValue;
  if (returns) reader.write({ first: source.first, count: words });
  const { first } = source;
  const registers = {
    data: first,
    other: atomic.takesOther ? first + words : undefined,
    result: returns ? first : undefined,
  };
  const run = (wave: Wave): void => {
    if (wave.activeLanes.length === 0) return;
    const [access, addresses] = prepare(wave);
    if (access.texture && access.texture.texelBytes !== 4 * words)
      breakRule(`an atomic of ${32 * words} bits needs texels of that size, which ${access.texture.region.name} lacks`);
    runAtomic(wave, atomic, (_, lane) => placeOf(access, addresses, lane), registers, reader.statement.span.line);
  };
  return reader.finish('vector-memory', run, {
    counted: [{ kind: returns ? 'load' : 'store', ordered: true }],
    storeData: reader.read(source),
  });
}
