// The entities of a module, in the first pass. After an error, reading goes on at the next line that starts one.

import { TOP_LEVEL_KEYWORDS } from '../keywords.ts';
import { parseAttributeGroup } from './attributes.ts';
import { atUnnamedVariable, parseFunction, parseGlobalDefinition } from './globals.ts';
import { atInstruction } from './instructions.ts';
import { parseNamedMetadata, parseNodeDefinition } from './metadata.ts';
import { suggestKey } from './reader.ts';
import type { ParseState } from './state.ts';
import { parseStructBody, parseType } from './types.ts';
import { parseBlockUseListOrder, parseUseListOrder } from './use-lists.ts';

const COMDAT_SELECTIONS = ['any', 'exactmatch', 'largest', 'nodeduplicate', 'noduplicates', 'samesize'];
const OUTSIDE_FUNCTION = "this belongs inside a function, such as 'define void @f() { … }'";

export function parseTopLevel(input: ParseState): void {
  while (!input.at('end') && !input.hasGivenUp) {
    const start = input.mark();
    input.statementStart = input.start;
    try {
      parseEntity(input);
    } catch (error) {
      input.recover(error);
      input.rewind(start);
      skipEntity(input);
    }
  }
}

function skipEntity(input: ParseState): void {
  let isNameToCome = input.atGlobal || input.at('word');
  do {
    if (isNameToCome && input.atGlobal) {
      input.brokenGlobals.add(input.key);
      isNameToCome = false;
    }
    input.next();
  } while (!input.at('end') && !(input.startsLine && atEntity(input)));
}

function atEntity(input: ParseState): boolean {
  if (input.at('word')) return TOP_LEVEL_KEYWORDS.has(input.text) && !input.text.startsWith('uselistorder');
  if (input.atLocal) return atTypeDefinition(input);
  const isName = input.atGlobal || input.at('metadata-name') || input.at('metadata-number') || input.at('comdat');
  return isName && input.lookAhead(() => input.at('='));
}

function atTypeDefinition(input: ParseState): boolean {
  return input.lookAhead(() => input.accept('=') && input.atWord('type'));
}

function parseEntity(input: ParseState): void {
  switch (input.kind) {
    case 'word':
      return atUnnamedVariable(input) ? parseGlobalDefinition(input) : parseKeywordEntity(input);
    case 'global':
    case 'global-number':
      return parseGlobalDefinition(input);
    case 'local':
    case 'local-number':
      return parseTypeDefinition(input);
    case 'metadata-number':
      return parseNodeDefinition(input);
    case 'metadata-name':
      return parseNamedMetadata(input);
    case 'comdat':
      return parseComdat(input);
    case 'summary':
      return parseSummaryEntry(input);
    default:
      failAtTopLevel(input);
  }
}

function failAtTopLevel(input: ParseState): never {
  if (atInstruction(input)) input.fail(OUTSIDE_FUNCTION);
  const hint = input.at('word') ? suggestKey('', input.text, TOP_LEVEL_KEYWORDS) : '';
  input.expected("'define', 'declare' or another part of a module", hint);
}

function parseKeywordEntity(input: ParseState): void {
  if (!TOP_LEVEL_KEYWORDS.has(input.text)) failAtTopLevel(input);
  const { module } = input;
  const keyword = input.take();
  switch (keyword) {
    case 'define':
    case 'declare':
      return parseFunction(input, keyword === 'define');
    case 'attributes':
      return parseAttributeGroup(input);
    case 'target':
      return parseTarget(input);
    case 'source_filename':
      input.expect('=');
      module.sourceFileName = input.expectString();
      return;
    case 'module':
      input.expectWord('asm');
      module.assembly.push(input.expectString());
      return;
    case 'deplibs':
      // LLVM has read and ignored this list since 3.3.
      input.expect('=');
      input.expect('[');
      input.list(']', () => input.expectString());
      return;
    default: {
      const parse = keyword === 'uselistorder' ? parseUseListOrder : parseBlockUseListOrder;
      input.putOff(() => parse(input));
      parse(input);
    }
  }
}

function parseTarget(input: ParseState): void {
  const property = input.expectOneOf(['triple', 'datalayout'], 'a property');
  input.expect('=');
  input.module[property === 'triple' ? 'triple' : 'dataLayout'] = input.expectString();
}

function parseTypeDefinition(input: ParseState): void {
  if (input.lookAhead(() => input.accept('=') && atInstruction(input))) input.fail(OUTSIDE_FUNCTION);
  const { types, key } = input;
  const span = input.span();
  const wasMentioned = types.items.has(key);
  const struct = types.define(key, input);
  input.next();
  input.expect('=');
  input.expectWord('type');
  const isOpaque = input.acceptWord('opaque');
  const body = isOpaque ? undefined : parseStructBody(input);
  if (struct.kind === 'struct' && (body || isOpaque)) {
    Object.assign(struct, body, { opaque: isOpaque });
    input.module.structs.push(struct);
  } else {
    if (wasMentioned) input.fail('only a struct type can be used before its definition', span);
    types.items.set(key, parseType(input));
  }
}

function parseComdat(input: ParseState): void {
  const comdat = input.comdats.define(input.text, input);
  input.next();
  input.expect('=');
  input.expectWord('comdat');
  comdat.selection = input.expectOneOf(COMDAT_SELECTIONS, 'a selection kind');
  input.module.comdats.push(comdat);
}

/** A ThinLTO summary describes the module and is no part of it, so each entry is kept as text. */
function parseSummaryEntry(input: ParseState): void {
  const { start } = input;
  input.next();
  input.expect('=');
  if (!input.accept('label')) {
    input.expect('word', "an entry's kind");
    input.expect(':');
  }
  if (!input.accept('integer')) input.skipParentheses();
  input.module.summary.push(input.sourceFrom(start));
}
