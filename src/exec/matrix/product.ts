/** `a * b + c` over a whole wave, for the interpreter and the emulator alike. Each sum is rounded once, at its end. */
import { floatToNumber, numberToFloat, type FloatFormat } from '../../compiler/support/float.ts';
import { Trap } from '../launch/run-error.ts';
import { mfmaLayout, rdna3Layout, rdna4Layout, type Layout, type Place, type Shape } from './layouts.ts';

/** One lane's part of an operand, low bits first. */
export interface LaneBits {
  readonly bits: bigint;
  readonly unknown: bigint;
}

interface ElementType {
  readonly bits: number;
  /** Without one, it is a signed integer. */
  readonly format?: FloatFormat;
}

/** What the instruction says besides its name. */
export interface Setting {
  readonly waveSize: number;
  /** How many bits each lane has of a factor, and of the sum. */
  readonly factorBits: number;
  readonly sumBits: number;
  /** Of RDNA 3's 16-bit sums. */
  readonly half?: number;
  /** MFMA's fields for sharing blocks of `a` and lanes of `b`. */
  readonly cbsz?: number;
  readonly abid?: number;
  readonly blgp?: number;
}

export interface Product {
  /** The bits of the result that it sets, which are the same in every lane. */
  readonly written: bigint;
  multiply(a: readonly LaneBits[], b: readonly LaneBits[], c: readonly LaneBits[]): LaneBits[];
}

const TYPES: Readonly<Record<string, ElementType>> = {
  f32: { bits: 32, format: 'float' },
  f16: { bits: 16, format: 'half' },
  bf16: { bits: 16, format: 'bfloat' },
  i32: { bits: 32 },
  i8: { bits: 8 },
};

/** Intrinsics and the mnemonics of every processor differ only in their punctuation, and in counting the blocks. */
const NAME = /[._](mfma|wmma)[._](f32|b?f16|i32)[._](4|16|32)x\3x(\d+)[._]?(?:\d+b_)?(f32|b?f16|i8)(?:$|[._])/;

/** Undefined for the types that are not modelled. */
export function findProduct(name: string, setting: Setting): Product | undefined {
  const match = NAME.exec(name);
  if (!match) return undefined;
  const [kind, output, input] = [match[1], TYPES[match[2]], TYPES[match[5]]];
  const { waveSize, factorBits, sumBits, half = 0, cbsz = 0, abid = 0, blgp = 0 } = setting;
  const [rows, depth] = [Number(match[3]), Number(match[4])];
  const blocks = kind === 'mfma' ? (factorBits * 64) / (rows * depth * input.bits) : 1;
  const shape: Shape = { rows, depth, blocks, outputBits: output.bits };
  const repeats = kind === 'wmma' && factorBits === depth * input.bits;
  const fits =
    (kind === 'mfma' ? waveSize === 64 && Number.isInteger(blocks) : depth === 16 && input.bits === 16) &&
    (repeats || factorBits * waveSize === blocks * rows * depth * input.bits) &&
    sumBits * waveSize === blocks * rows * rows * (repeats ? 32 : output.bits);
  if (!fits)
    throw new Trap('unsupported', `the operands of this matrix product do not fit a wave of ${waveSize} lanes`);
  if (2 ** cbsz > blocks) throw new Trap('unsupported', `cbsz:${cbsz} shares among more blocks than there are`);
  const layout =
    kind === 'mfma' ? mfmaLayout(shape) : repeats ? rdna3Layout(shape, waveSize, half) : rdna4Layout(waveSize);
  const isHalfWritten = repeats && output.bits === 16;
  const word = (isHalfWritten ? (half ? 'ffff0000' : '0000ffff') : 'ffffffff').repeat(sumBits / 32);
  const sharedBlock = (block: number): number => block - (block % 2 ** cbsz) + (abid % 2 ** cbsz);
  return {
    written: BigInt(`0x${word}`),
    multiply(a, b, c) {
      if (repeats) [a, b].forEach(requireRepeated);
      const left = linesOf(shape, input, a, (line, k, block) => layout.factor(line, k, sharedBlock(block)));
      const shared = b.map((_, lane) => b[sharedLane(lane, blgp)]);
      return accumulate(shape, layout, output, left, linesOf(shape, input, shared, layout.factor), c);
    },
  };
}

/**
 * The lane of `b` that stands for this one: a half or a quarter of the wave for all, or the wave turned by a quarter.
 */
function sharedLane(lane: number, pattern: number): number {
  if (pattern >= 4) return (lane % 16) + 16 * (pattern - 4);
  return [lane, lane % 32, 32 + (lane % 32), (lane + 16) % 64][pattern];
}

function requireRepeated(factor: readonly LaneBits[]): void {
  const differs = ({ bits, unknown }: LaneBits, lane: number): boolean =>
    unknown !== factor[lane % 16].unknown || ((bits ^ factor[lane % 16].bits) & ~unknown) !== 0n;
  const lane = factor.findIndex(differs);
  if (lane >= 0)
    throw new Trap(
      'hardware-rule',
      `RDNA 3 needs a WMMA's factors repeated every 16 lanes, but lane ${lane} differs from lane ${lane % 16}`,
    );
}

/** Undefined if any of its bits is. */
function elementAt(
  operand: readonly LaneBits[],
  [lane, index]: Place,
  { bits, format }: ElementType,
): number | undefined {
  const field = (all: bigint): bigint => BigInt.asUintN(bits, all >> BigInt(bits * index));
  if (field(operand[lane].unknown) !== 0n) return undefined;
  const element = field(operand[lane].bits);
  return format ? floatToNumber(format, element) : Number(BigInt.asIntN(bits, element));
}

/** The rows of `a` or the columns of `b`, block after block. One with an undefined element is undefined. */
type Lines = readonly (readonly number[] | undefined)[];

function linesOf(
  { rows, depth, blocks }: Shape,
  type: ElementType,
  operand: readonly LaneBits[],
  placeOf: Layout['factor'],
): Lines {
  return Array.from({ length: blocks * rows }, (_, at) => {
    const line = Array.from({ length: depth }, (__, k) =>
      elementAt(operand, placeOf(at % rows, k, Math.floor(at / rows)), type),
    );
    return line.every((element) => element !== undefined) ? line : undefined;
  });
}

function accumulate(
  { rows }: Shape,
  layout: Layout,
  type: ElementType,
  a: Lines,
  b: Lines,
  c: readonly LaneBits[],
): LaneBits[] {
  const result = c.map(() => ({ bits: 0n, unknown: 0n }));
  a.forEach((left, at) => {
    const block = Math.floor(at / rows);
    for (let column = 0; column < rows; column++) {
      const place = layout.sum(at % rows, column, block);
      const [lane, shift] = [result[place[0]], BigInt(type.bits * place[1])];
      const [right, addend] = [b[block * rows + column], elementAt(c, place, type)];
      if (!left || !right || addend === undefined) {
        lane.unknown |= BigInt.asUintN(type.bits, -1n) << shift;
        continue;
      }
      const sum = left.reduce((total, element, k) => total + element * right[k], addend);
      lane.bits |= (type.format ? numberToFloat(type.format, sum) : BigInt.asUintN(type.bits, BigInt(sum))) << shift;
    }
  });
  return result;
}
