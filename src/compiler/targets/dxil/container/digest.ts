import { _MD5 } from '@noble/hashes/legacy.js';
import { u32, type Bytes } from './bytes.ts';

const BLOCK_SIZE = 64;

/** MD5's compression function without MD5's padding. */
class UnpaddedMd5 extends _MD5 {
  state(): number[] {
    return this.get();
  }
}

/** A container's own checksum: MD5, but with the length at both ends of the last block. */
export function containerDigest(bytes: Uint8Array): Bytes {
  const whole = bytes.length - (bytes.length % BLOCK_SIZE);
  const rest = [...bytes.subarray(whole), 0x80];
  const fits = rest.length <= BLOCK_SIZE - 8;
  const ending = new Uint8Array(fits ? BLOCK_SIZE : 2 * BLOCK_SIZE);
  ending.set(rest, fits ? 4 : 0);
  ending.set(u32(bytes.length << 3), ending.length - BLOCK_SIZE);
  ending.set(u32((bytes.length << 1) | 1), ending.length - 4);
  return u32(...new UnpaddedMd5().update(bytes.subarray(0, whole)).update(ending).state());
}
