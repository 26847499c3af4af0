/** The lines of HLSL, OpenCL or HIP behind instructions, where debug info embeds the shader's source. */
import { nodeOf } from '../../compiler/ir/debug-info.ts';
import type { Instruction } from '../../compiler/ir/instruction.ts';
import type { MetadataField, MetadataNode } from '../../compiler/ir/metadata.ts';
import { unescapeBytes } from '../../compiler/text/escapes.ts';
import type { ShaderLine } from '../../protocol/index.ts';
import { decodeText } from '../paste/read-source.ts';

export function shaderLineOf(inst: Instruction): ShaderLine | undefined {
  const location = inst.attachment('dbg');
  const file = nodeOf(nodeOf(location, 'scope'), 'file');
  const name = textOf(field(file, 'filename'));
  const line = Number(field(location, 'line'));
  // Clang embeds the source in the file's own node, and DXC in a list of names and contents.
  const listed = inst.function.module.namedMetadata
    .get('dx.source.contents')
    ?.find(({ operands }) => textOf(operands[0]) === name);
  const text = textOf(field(file, 'source') ?? listed?.operands[1])?.split('\n')[line - 1];
  return name !== undefined && text !== undefined ? { file: name, line, text: text.trim() } : undefined;
}

function field(node: MetadataNode | undefined, name: string): MetadataField['value'] | undefined {
  return node?.fields.find((candidate) => candidate.name === name)?.value;
}

/** A node's field keeps its string as written, with quotes and escapes. Either way the string is UTF-8 bytes. */
function textOf(value: MetadataField['value'] | undefined): string | undefined {
  const isString = value && typeof value === 'object' && 'text' in value;
  const bytes = typeof value === 'string' ? unescapeBytes(value.slice(1, -1)) : isString ? value.text : undefined;
  return bytes && decodeText(Uint8Array.from(bytes, (byte) => byte.charCodeAt(0)));
}
