/** Folds a whole number into a hash. The result has 30 bits, which engines keep unboxed. */
export function mixHash(hash: number, value: number): number {
  return (Math.imul(hash ^ (hash >> 15), 0x2c1b3c6d) + value) & 0x3fffffff;
}
