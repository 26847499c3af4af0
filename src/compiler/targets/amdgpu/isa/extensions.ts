/** Groups of instructions. An opcode names the group that it needs, and a processor lists those that it has. */

export type Extension =
  // What an architecture brought and its successors kept. These also choose between the spellings of an opcode.
  | 'gcn5'
  | 'rdna'
  | 'rdna3'
  | 'rdna4'
  | 'cdna2'
  | 'cdna3'
  | 'cdna4'
  // What only some architectures have.
  | 'gcn1Only'
  | 'gcnOnly'
  | 'gcn5Only'
  | 'cdna2Only'
  | 'cdna3Only'
  /** Multiply-adds that round twice. */
  | 'mad'
  /** Fused multiply-adds with a literal. */
  | 'literalFma'
  /** Unsigned and float dot products, `v_fmac_f32`, `v_fma_mix_f32` and `v_xnor_b32`. */
  | 'deepLearning'
  /** The other dot products. */
  | 'signedDots'
  | 'scalarFloats'
  /** `v_mul_legacy_f32` has a 32-bit form. */
  | 'shortLegacyMultiply'
  | 'scratch'
  | 'l1Invalidation'
  | 'volatileInvalidation'
  | 'gl1Invalidation'
  | 'l2Invalidation'
  | 'clock'
  | 'realTimeClock'
  /** The LDS compare-and-swap that takes the expected value first. */
  | 'cmpst'
  /** Scalar compares with a 16-bit constant. */
  | 'cmpk'
  /** `s_waitcnt` and `s_barrier`, each of which does the whole job. */
  | 'wholeWaits'
  | 'vscnt'
  /** Loads, stores, atomics and plain samples. */
  | 'images'
  /** Exports, and the other ways to sample. */
  | 'graphics'
  /** Samples with coarse derivatives, and most gathers with offsets. */
  | 'rareSamples'
  /** Interpolation that reads LDS itself. */
  | 'vintrp';

/** `base` with some groups added and others dropped. */
export function revised(
  base: ReadonlySet<Extension>,
  added: readonly Extension[],
  dropped: readonly Extension[] = [],
): ReadonlySet<Extension> {
  return new Set([...base, ...added].filter((extension) => !dropped.includes(extension)));
}
