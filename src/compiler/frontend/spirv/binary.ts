// Cuts a binary module into its instructions.

import { InputError } from '../../support/diagnostics.ts';

const MAGIC = 0x07230203;
const HEADER_WORDS = 5;
const LAST_MINOR = 6;

export interface BinaryInstruction {
  readonly opcode: number;
  /** Those after the first. */
  readonly words: Uint32Array;
  /** In bytes. */
  readonly offset: number;
}

export interface BinaryModule {
  readonly version: string;
  /** Every id is less. */
  readonly bound: number;
  readonly instructions: readonly BinaryInstruction[];
}

export function corrupt(offset: number, problem: string): InputError {
  return new InputError(`this SPIR-V module is corrupt: the instruction at byte ${offset} ${problem}`);
}

function cutShort(problem: string): InputError {
  return new InputError(`this SPIR-V module is cut short: ${problem}`);
}

/** In either byte order. */
export function readBinary(bytes: Uint8Array): BinaryModule {
  if (bytes.length < 4 * HEADER_WORDS) throw cutShort(`it has ${bytes.length} bytes, and the header alone takes 20`);
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const isLittle = view.getUint32(0, true) === MAGIC;
  const words = Uint32Array.from({ length: bytes.length >> 2 }, (_, at) => view.getUint32(4 * at, isLittle));
  const [major, minor] = [words[1] >>> 16, (words[1] >> 8) & 0xff];
  if (major !== 1 || minor > LAST_MINOR) {
    throw new InputError(
      `this module says it is SPIR-V ${major}.${minor}, and Reconverge reads 1.0 to 1.${LAST_MINOR}`,
    );
  }
  // Captures and archives may pad a module with zeros.
  const end = words.findLastIndex((word) => word !== 0) + 1;
  const instructions: BinaryInstruction[] = [];
  for (let at = HEADER_WORDS; at < end; at += words[at] >>> 16) {
    const [length, offset] = [words[at] >>> 16, 4 * at];
    if (length === 0) throw corrupt(offset, 'has a length of zero');
    if (at + length > words.length) {
      const problem = `needs ${4 * length} bytes, and ${bytes.length - offset} are left`;
      throw endsProperly(words) ? corrupt(offset, problem) : cutShort(`the instruction at byte ${offset} ${problem}`);
    }
    instructions.push({ opcode: words[at] & 0xffff, words: words.subarray(at + 1, at + length), offset });
  }
  if (instructions.length === 0) throw cutShort('it ends after its header');
  if (bytes.length % 4 !== 0 && !endsProperly(words)) throw cutShort(`it ends inside a word, at byte ${bytes.length}`);
  return { version: `${major}.${minor}`, bound: words[3], instructions };
}

const FUNCTION_END = 0x0001_0038;

function endsProperly(words: Uint32Array): boolean {
  return words.at(-1) === FUNCTION_END;
}
