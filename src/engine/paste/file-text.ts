import { BITCODE_MAGIC } from '../../compiler/bitcode/bitstream.ts';
import { readBitcode } from '../../compiler/bitcode/reader.ts';
import { isContainer, readContainer } from '../../compiler/targets/dxil/container/read.ts';
import { printModule } from '../../compiler/text/printer.ts';
import { decodeText } from './read-source.ts';

/**
 * A file as text. A DXIL container or bare bitcode is disassembled, so that from here on it is a source like any other.
 * Throws an `InputError` if that fails.
 */
export function fileText(bytes: Uint8Array): string {
  if (isContainer(bytes)) return printModule(readContainer(bytes));
  return BITCODE_MAGIC.every((byte, at) => bytes[at] === byte) ? printModule(readBitcode(bytes)) : decodeText(bytes);
}
