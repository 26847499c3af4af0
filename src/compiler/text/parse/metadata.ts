import {
  MetadataValue,
  stringMetadata,
  tupleMetadata,
  valueMetadata,
  type Attachment,
  type DebugRecord,
  type Metadata,
  type MetadataField,
  type MetadataNode,
} from '../../ir/metadata.ts';
import { METADATA, type Type } from '../../ir/types.ts';
import type { Value } from '../../ir/value.ts';
import { quote } from '../escapes.ts';
import type { ParseState } from './state.ts';
import { atType, parseType } from './types.ts';
import { parseValue } from './values.ts';

const DEBUG_RECORDS = ['dbg_value', 'dbg_declare', 'dbg_declare_value', 'dbg_assign', 'dbg_label'];

function atMetadata(input: ParseState): boolean {
  return input.at('metadata-number') || input.at('metadata-name') || input.at('!');
}

function parseMetadata(input: ParseState): Metadata {
  if (!atMetadata(input)) {
    const type = parseType(input);
    if (type === METADATA) input.fail("operands of metadata have been written without 'metadata' since LLVM 3.6");
    return valueMetadata(parseValue(input, type));
  }
  if (!input.at('!') || !input.lookAhead(() => input.at('string'))) return parseNode(input);
  input.next();
  return stringMetadata(input.take());
}

function parseOperand(input: ParseState): Metadata | null {
  return input.acceptWord('null') ? null : parseMetadata(input);
}

/** A node by its number, or one written in place. */
function parseNode(input: ParseState): MetadataNode {
  if (input.at('metadata-number')) {
    const node = input.nodes.mention(Number(input.text), input);
    input.next();
    return node;
  }
  const node = tupleMetadata([]);
  // A node belongs to the module even when it is written inside a function. Only an argument list sees locals.
  const { locals } = input;
  if (input.text !== 'DIArgList' || !input.at('metadata-name')) input.locals = undefined;
  try {
    input.nested(() => parseContents(input, node));
  } finally {
    input.locals = locals;
  }
  return node;
}

function parseContents(input: ParseState, node: MetadataNode): void {
  if (input.at('metadata-name')) {
    node.specialisation = input.take();
    input.expect('(');
    node.fields = input.list(')', () => parseField(input));
  } else {
    input.expect('!', 'metadata, such as !0 or !{…}');
    input.expect('{');
    node.operands = input.list('}', () => parseOperand(input));
  }
}

function parseField(input: ParseState): MetadataField {
  const name = input.at('label') ? input.take() : '';
  if (name === 'operands' && input.accept('{')) return { name, value: input.list('}', () => parseOperand(input)) };
  if (atMetadata(input) || atType(input) || input.atWord('null')) return { name, value: parseOperand(input) };
  const parts: string[] = [];
  do {
    if (!input.at('word') && !input.at('integer') && !input.at('string')) input.expected("a field's value");
    parts.push(input.at('string') ? quote(input.text, input.module.dialect) : input.spelling);
    input.next();
  } while (input.accept('|'));
  return { name, value: parts.join(' | ') };
}

/** An argument, which unlike other operands may be metadata. */
export function parseArgument(input: ParseState, type: Type): Value {
  return type === METADATA ? new MetadataValue(parseMetadata(input)) : parseValue(input, type);
}

/** `!name !node` */
export function parseAttachment(input: ParseState): Attachment {
  const name = input.expect('metadata-name', 'an attachment, such as !dbg !0');
  return { name, node: parseNode(input) };
}

export function parseDebugRecord(input: ParseState): DebugRecord {
  if (!DEBUG_RECORDS.includes(input.text)) input.expected('an instruction');
  const name = input.take();
  input.expect('(');
  return { name, operands: input.list(')', () => parseMetadata(input)) };
}

/** `!0 = …` */
export function parseNodeDefinition(input: ParseState): void {
  const number = Number(input.text);
  const node = input.nodes.define(number, input);
  node.sourceNumber = number;
  input.next();
  input.expect('=');
  node.distinct = input.acceptWord('distinct');
  input.readUntilResolved(() => parseContents(input, node));
}

/** `!name = !{…}`. A name that is given twice collects both lists. */
export function parseNamedMetadata(input: ParseState): void {
  const name = input.take();
  input.expect('=');
  input.expect('!');
  input.expect('{');
  const { namedMetadata } = input.module;
  const nodes = namedMetadata.get(name) ?? [];
  namedMetadata.set(name, nodes);
  input.list('}', () => nodes.push(parseNode(input)));
}
