/** Matrix products: CDNA's MFMA and RDNA's WMMA. Each is named as its intrinsic is. */
import type { Extension } from './extensions.ts';
import { family, type MatrixProduct, type Opcode, type Row } from './opcode.ts';
import type { Subtarget } from './subtarget.ts';

const BITS: Partial<Record<string, number>> = { f64: 64, f32: 32, xf32: 32, i32: 32, f16: 16, bf16: 16, iu4: 4 };

const EIGHT_BIT_FLOATS = ['fp8_fp8', 'fp8_bf8', 'bf8_fp8', 'bf8_bf8'];

type Shape = readonly [rows: number, depth: number, blocks?: number];

/** The five shapes of CDNA 2, for elements of which a lane holds this many. */
function cdna2Shapes(perLane: number): Shape[] {
  return [[4, perLane, 16], [16, perLane, 4], [32, perLane, 2], ...singleBlocks(perLane)];
}

function singleBlocks(perLane: number): Shape[] {
  return [
    [16, 4 * perLane],
    [32, 2 * perLane],
  ];
}

function describe({ rows, depth, blocks }: MatrixProduct, input: string): string {
  const matrices = `${rows}×${depth} and ${depth}×${rows} matrices of ${input.replace('_', ' and ')}`;
  return `a * b + c, for ${blocks > 1 ? `${blocks} pairs of ` : ''}${matrices} that are spread over the lanes`;
}

function productOf(kind: MatrixProduct['kind'], output: string, input: string, shape: Shape): MatrixProduct {
  const [rows, depth, blocks = 1] = shape;
  const isFullPrecision = input === 'f32' || input === 'f64';
  return { kind, rows, depth, blocks, inputBits: BITS[input] ?? 8, outputBits: BITS[output] ?? 32, isFullPrecision };
}

/** `ending` is how the name spells the input's type. CDNA 3 spells them all alike, and counts the blocks. */
function mfma(needs: Extension, output: string, input: string, ending: string, shapes: readonly Shape[]): Row[] {
  return shapes.map((shape) => {
    const matrix = productOf('mfma', output, input, shape);
    const stem = `v_mfma_${output}_${matrix.rows}x${matrix.rows}x${matrix.depth}`;
    const respellings = { cdna3: `${stem}${matrix.blocks > 1 ? `_${matrix.blocks}b` : ''}_${input}` };
    return [stem + ending, 'v* = v* v* v*', describe(matrix, input), { needs, matrix, respellings }];
  });
}

function wmma(needs: Extension, output: string, input: string, depth = 16): Row {
  const matrix = productOf('wmma', output, input, [16, depth]);
  return [`v_wmma_${output}_16x16x${depth}_${input}`, 'v* = v* v* v*', describe(matrix, input), { needs, matrix }];
}

export function matrixOpcodes(): Opcode[] {
  return family('vop3', { tied: 2, crossLane: true }, [
    ...mfma('cdna2', 'f32', 'f32', 'f32', cdna2Shapes(1)),
    ...mfma('cdna2', 'f32', 'f16', 'f16', cdna2Shapes(4)),
    ...mfma('cdna2', 'f32', 'bf16', 'bf16_1k', cdna2Shapes(4)),
    ...mfma('cdna2', 'f64', 'f64', 'f64', [[4, 4, 4], singleBlocks(1)[0]]),
    ...mfma('cdna2', 'i32', 'i8', 'i8', cdna2Shapes(4).slice(0, 3)),
    ...mfma('cdna2Only', 'i32', 'i8', 'i8', singleBlocks(4)),
    ...mfma('cdna2Only', 'f32', 'bf16', 'bf16', cdna2Shapes(2)),
    ...mfma('cdna3', 'i32', 'i8', '_i8', singleBlocks(8)),
    ...EIGHT_BIT_FLOATS.flatMap((input) => mfma('cdna3', 'f32', input, `_${input}`, singleBlocks(8))),
    ...mfma('cdna3Only', 'f32', 'xf32', '_xf32', singleBlocks(2)),
    ...mfma('cdna4', 'f32', 'f16', '_f16', singleBlocks(8)),
    ...mfma('cdna4', 'f32', 'bf16', '_bf16', singleBlocks(8)),
    ...mfma('cdna4', 'i32', 'i8', '_i8', singleBlocks(16)),
    ...['f16', 'bf16'].flatMap((input) => [wmma('rdna3', 'f32', input), wmma('rdna3', input, input)]),
    ...['iu8', 'iu4'].map((input) => wmma('rdna3', 'i32', input)),
    ...EIGHT_BIT_FLOATS.map((input) => wmma('rdna4', 'f32', input)),
    wmma('rdna4', 'i32', 'iu4', 32),
  ]);
}

/**
 * The registers of a factor, and of the result. RDNA 3 repeats the factors in each row of 16 lanes, and packs no
 * results.
 */
export function matrixWidths(matrix: MatrixProduct, { extensions, waveSize }: Subtarget): [number, number] {
  const { kind, rows, depth, blocks, inputBits, outputBits } = matrix;
  const repeats = kind === 'wmma' && !extensions.has('rdna4');
  return [
    Math.ceil((blocks * rows * depth * inputBits) / 32 / (repeats ? 16 : waveSize)),
    (blocks * rows * rows * (repeats ? 32 : outputBits)) / 32 / waveSize,
  ];
}

/** The wait states after an MFMA before anything but the next MFMA of a chain may touch its result. */
export function mfmaWaitStates(matrix: MatrixProduct, { extensions }: Subtarget): number {
  const { rows, blocks, inputBits, isFullPrecision } = matrix;
  if (inputBits === 64) return rows === 4 ? 9 : 19;
  const isQuick = extensions.has('cdna3') && blocks === 1 && !isFullPrecision;
  const passes = rows / (isQuick ? 4 : 2);
  return passes + (extensions.has('cdna4') ? 4 : 3);
}
