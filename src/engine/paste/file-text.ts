import { BITCODE_MAGIC } from '../../compiler/bitcode/bitstream.ts';
import { readBitcode } from '../../compiler/bitcode/reader.ts';
import { isContainer, readContainer } from '../../compiler/targets/dxil/container/read.ts';
import { printModule } from '../../compiler/text/printer.ts';
import { decodeText } from './read-source.ts';

const SPIRV_MAGIC = [0x03, 0x02, 0x23, 0x07];

function isSpirv(bytes: Uint8Array): boolean {
  return [SPIRV_MAGIC, SPIRV_MAGIC.toReversed()].some((magic) => magic.every((byte, at) => bytes[at] === byte));
}

/** Like `fileText`, and loads the disassembler of SPIR-V if the file needs it. */
export async function loadFileText(bytes: Uint8Array): Promise<string> {
  const spirv = isSpirv(bytes) ? await import('../../compiler/frontend/spirv/disassemble.ts') : undefined;
  return fileText(bytes, spirv?.disassemble);
}

/**
 * A file as text. A DXIL container or bare bitcode is disassembled, so that from here on it is a source like any other.
 * Throws an `InputError` if that fails.
 */
export function fileText(bytes: Uint8Array, disassembleSpirv = decodeText): string {
  if (isSpirv(bytes)) return disassembleSpirv(bytes);
  if (isContainer(bytes)) return printModule(readContainer(bytes));
  return BITCODE_MAGIC.every((byte, at) => bytes[at] === byte) ? printModule(readBitcode(bytes)) : decodeText(bytes);
}
