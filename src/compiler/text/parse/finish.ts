// What can be settled only when the whole text has been read: names that were never defined, and types that never end.

import type { Metadata } from '../../ir/metadata.ts';
import type { Module } from '../../ir/module.ts';
import type { StructType, Type } from '../../ir/types.ts';
import type { Span } from '../../support/diagnostics.ts';
import { assumeFields } from './assumed-types.ts';
import { suggestKey, MAX_NESTING, spellKey, type Key } from './reader.ts';
import type { ForwardTable, ParseState } from './state.ts';

const MAX_LISTED = 3;

export function finishModule(input: ParseState): void {
  for (const scope of input.scopes.values()) scope.reportUndefined();
  checkStructNesting(input);
  const { types, nodes, comdats, attributeGroups } = input;

  if (input.mayAssumeTypes) assumeTypes(input);
  else reportUndefined(input, types, 'type', '%');
  if (input.mayAssumeMetadata) dropMissingMetadata(input);
  else reportUndefined(input, nodes, 'metadata', '!');
  if (input.mayAssume(comdats.definedAt.size > 0)) assumeComdats(input);
  else reportUndefined(input, comdats, 'comdat', '$');
  noteMissing(input, attributeGroups.undefinedAt, '#', 'took missing attribute groups to be empty');

  declareAssumedGlobals(input);
}

function reportUndefined<T>(input: ParseState, table: ForwardTable<T>, what: string, sigil: string): void {
  for (const [key, span] of table.undefinedAt) {
    if (input.hasGivenUp) return;
    const hint = suggestKey(sigil, key, table.definedAt.keys());
    input.report(`${what} '${spellKey(sigil, key)}' is not defined${hint}`, span);
  }
}

function noteMissing(
  input: ParseState,
  missing: ReadonlyMap<Key, Span | undefined>,
  sigil: string,
  what: string,
): void {
  if (missing.size === 0 || input.hasErrors) return;
  const names = [...missing.keys()].slice(0, MAX_LISTED).map((key) => spellKey(sigil, key));
  const more = missing.size > MAX_LISTED ? ` and ${missing.size - MAX_LISTED} more` : '';
  const [span] = missing.values();
  input.diagnostics.push({ severity: 'note', message: `${what}: ${names.join(', ')}${more}`, span });
}

function assumeTypes(input: ParseState): void {
  const { items, undefinedAt } = input.types;
  for (const [key, type] of items) {
    if (!undefinedAt.has(key) || type.kind !== 'struct') continue;
    assumeFields(input, type);
    type.assumed = type.opaque;
    input.module.structs.push(type);
  }
  noteMissing(input, undefinedAt, '%', 'assumed definitions of missing types');
}

function assumeComdats(input: ParseState): void {
  const { items, undefinedAt } = input.comdats;
  for (const [key, comdat] of items) if (undefinedAt.has(key)) input.module.comdats.push(comdat);
}

/** Attachments are hints, and nothing can be made up in place of `!range` or `!dbg`, so they go. */
function dropMissingMetadata(input: ParseState): void {
  const { items, undefinedAt } = input.nodes;
  if (undefinedAt.size === 0) return;
  const missing = new Set<Metadata | undefined>([...undefinedAt.keys()].map((key) => items.get(key)));
  dropMentions(input.module, (metadata) => missing.has(metadata));
  noteMissing(input, undefinedAt, '!', 'set aside uses of missing metadata');
}

function dropMentions(module: Module, isMissing: (metadata: Metadata) => boolean): void {
  for (const global of module.globals()) {
    global.attachments = global.attachments.filter(({ node }) => !isMissing(node));
    for (const inst of global.kind === 'function' ? global.instructions() : []) {
      inst.attachments = inst.attachments.filter(({ node }) => !isMissing(node));
      inst.debugRecords = inst.debugRecords.filter(({ operands }) => !operands.some(isMissing));
    }
  }
}

/** Intrinsics stay undeclared if that is all that the text lacks, since it is then whole as recent LLVM reads it. */
function declareAssumedGlobals(input: ParseState): void {
  const assumed = [...input.globals].filter(([, global]) => input.assumedGlobals.has(global));
  const isWhole =
    input.module.dialect !== 'dxc' &&
    [input.types, input.nodes].every(({ undefinedAt }) => undefinedAt.size === 0) &&
    assumed.every(([, global]) => global.kind === 'function' && global.undeclaredAs !== undefined);
  if (isWhole) return;
  for (const [, global] of assumed) if (global.kind === 'function') global.undeclaredAs = undefined;
  const firstUses = new Map(assumed.map(([key, global]) => [key, global.origin.span]));
  noteMissing(input, firstUses, '@', 'assumed declarations from their uses');
}

/** Everything that walks a type does so recursively, so a struct may neither hold itself nor nest without bound. */
function checkStructNesting(input: ParseState): void {
  const heights = new Map<StructType, number>();
  const heightOf = (type: Type, depth: number): number => {
    if (depth > MAX_NESTING) return Infinity;
    if (type.kind === 'array') return 1 + heightOf(type.element, depth + 1);
    if (type.kind !== 'struct') return 0;
    let height = heights.get(type);
    if (height !== undefined) return height;
    heights.set(type, Infinity);
    height = 1 + type.fields.reduce((most, field) => Math.max(most, heightOf(field, depth + 1)), 0);
    heights.set(type, height);
    return height;
  };
  for (const [key, span] of input.types.definedAt) {
    const type = input.types.items.get(key);
    if (!type || heightOf(type, 0) <= MAX_NESTING) continue;
    const message = `'${spellKey('%', key)}' contains itself, or types nested more than ${MAX_NESTING} levels deep`;
    return input.report(message, span);
  }
}
