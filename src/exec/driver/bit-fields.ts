/** Descriptors as named runs of bits. A field may straddle two words. */

export type Layout<Name extends string> = Readonly<Record<Name, readonly [bit: number, width: number]>>;

export function packFields<Name extends string>(
  layout: Layout<Name>,
  values: Readonly<Record<Name, number>>,
  wordCount: number,
): number[] {
  let bits = 0n;
  for (const name in layout) {
    const [bit, width] = layout[name];
    bits |= BigInt.asUintN(width, BigInt(values[name])) << BigInt(bit);
  }
  return Array.from({ length: wordCount }, (_, word) => Number(BigInt.asUintN(32, bits >> BigInt(32 * word))));
}

/** Undefined if a bit outside the fields is set. */
export function unpackFields<Name extends string>(
  layout: Layout<Name>,
  words: readonly number[],
): ((name: Name) => number) | undefined {
  const bits = words.reduceRight((high, word) => (high << 32n) | BigInt(word >>> 0), 0n);
  let others = bits;
  for (const name in layout) others &= ~(((1n << BigInt(layout[name][1])) - 1n) << BigInt(layout[name][0]));
  if (others !== 0n) return undefined;
  return (name) => Number(BigInt.asUintN(layout[name][1], bits >> BigInt(layout[name][0])));
}
