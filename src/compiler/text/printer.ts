// Prints IR in its module's dialect and in LLVM's layout.

import type { Func } from '../ir/function.ts';
import { isGlobal } from '../ir/globals.ts';
import type { Instruction } from '../ir/instruction.ts';
import { LocalTable } from '../ir/local-tables.ts';
import { Module } from '../ir/module.ts';
import type { Identified, Origin } from '../ir/origin.ts';
import { edgeLabels } from '../ir/terminators.ts';
import type { Value } from '../ir/value.ts';
import { Memo } from '../support/memo.ts';
import { spellMetadataName, spellName } from './escapes.ts';
import type { ListedBlock, Listing } from './listing.ts';
import { writeFunction } from './print/function.ts';
import { spellAlias, spellVariable } from './print/globals.ts';
import { maySpanLines, spellInstruction } from './print/instructions.ts';
import type { Numbering } from './print/numbering.ts';
import { Speller } from './print/speller.ts';
import { inStructBraces } from './print/types.ts';

export { printType } from './print/types.ts';

type Paragraph = readonly string[];

/** A speller that has given out the numbers which LLVM gives before it looks into any function. */
function startPrinting(module: Module): Speller {
  const spell = new Speller(module);
  for (const variable of module.variables) {
    spell.attachments(variable.attachments, '');
    spell.attributeGroup(variable.attributes);
  }
  for (const nodes of module.namedMetadata.values()) spell.metadataList(nodes);
  for (const fn of module.functions) spell.attributeGroup(fn.attributes.function);
  return spell;
}

function joinParagraphs(paragraphs: readonly Paragraph[]): string {
  return paragraphs
    .filter((lines) => lines.length > 0)
    .map((lines) => `${lines.join('\n')}\n`)
    .join('\n');
}

function functionLines(spell: Speller, fn: Func): string[] {
  const lines: string[] = [];
  spell.enter(fn);
  writeFunction(spell, fn, (text) => lines.push(text));
  return lines;
}

/** `identifier` is the file name for the `; ModuleID` comment, which is left out without one. */
export function printModule(module: Module, identifier?: string): string {
  const spell = startPrinting(module);
  const aliases = (keyword: string): Paragraph =>
    [...module.aliases].filter((alias) => alias.keyword === keyword).map((alias) => spellAlias(spell, alias));
  const declared = [...module.functions].filter((fn) => spell.undeclaredName(fn) === undefined);
  const body = [
    ...module.comdats.map(({ name, selection }) => [`$${spell.name(name)} = comdat ${selection}`]),
    [...module.variables].map((variable) => spellVariable(spell, variable)),
    aliases('alias'),
    aliases('ifunc'),
    ...declared.map((fn) => [functionLines(spell, fn).join('\n')]),
    [...spell.numbering.attributeGroups.numbers].map(([text, number]) => `attributes #${number} = {${text} }`),
    [...module.namedMetadata].map(([name, nodes]) => `!${spellMetadataName(name)} = !{${spell.metadataList(nodes)}}`),
    [...spell.numbering.nodes.numbers].map(([node, number]) => `!${number} = ${spell.nodeContents(node)}`),
    module.summary,
  ];
  // Types come last of all, since printing the rest finds any that a pass made.
  const assembly = module.assembly.map((line) => `module asm ${spell.string(line)}`);
  return joinParagraphs([headLines(spell, identifier), assembly, structLines(spell), ...body]);
}

function headLines(spell: Speller, identifier: string | undefined): Paragraph {
  const { sourceFileName, dataLayout, triple } = spell.module;
  const lines = identifier === undefined ? [] : [`; ModuleID = '${identifier}'`];
  if (sourceFileName !== undefined) lines.push(`source_filename = ${spell.string(sourceFileName)}`);
  if (dataLayout !== undefined) lines.push(`target datalayout = ${spell.string(dataLayout)}`);
  if (triple) lines.push(`target triple = ${spell.string(triple)}`);
  return lines;
}

function structLines(spell: Speller): Paragraph {
  const structs = new Set([...spell.module.structs, ...spell.structs]);
  const numbered: string[] = [];
  const named: string[] = [];
  for (const struct of structs) {
    const known = spell.structs.size;
    const fields = struct.fields.map((field) => spell.type(field));
    if (spell.structs.size > known) for (const found of [...spell.structs].slice(known)) structs.add(found);
    const body = struct.opaque ? 'opaque' : inStructBraces(struct, fields);
    (struct.name ? named : numbered).push(`${spell.type(struct)} = type ${body}`);
  }
  return [...numbered, ...named];
}

const lastingNumbers = new Memo<Module, Numbering>();

/**
 * For printing parts of a module. Attribute groups and metadata keep the numbers that they first got, so that a change
 * in one function does not show in the others, and printing a function costs nothing for the rest.
 */
function partSpeller(module: Module): Speller {
  let numbering = lastingNumbers.get(module);
  if (!numbering) lastingNumbers.set(module, (numbering = startPrinting(module).numbering));
  return new Speller(module, numbering);
}

export function printFunction(fn: Func): string {
  return joinParagraphs([functionLines(partSpeller(fn.module), fn)]);
}

export function listFunction(fn: Func): Listing {
  const spell = partSpeller(fn.module);
  const names: string[] = [];
  const nameIds: number[] = [];
  spell.enter(fn, ({ id }, text) => {
    names.push(text);
    nameIds.push(id);
  });
  const lines: string[] = [];
  const ids: number[] = [];
  const origins: (Origin | undefined)[] = [];
  const ends = new LocalTable<number>(fn);
  let bodyStart = 0;
  const addLine = (line: string, subject: Identified | undefined): void => {
    lines.push(line);
    ids.push(subject?.id ?? 0);
    origins.push(subject?.origin);
  };
  writeFunction(spell, fn, (text, subject) => {
    if (subject?.kind === 'instruction' && maySpanLines(subject))
      for (const line of text.split('\n')) addLine(line, subject);
    else addLine(text, subject);
    if (subject?.kind === 'function') bodyStart = lines.length;
    else if (subject) ends.set(subject.kind === 'block' ? subject : subject.block, lines.length);
  });
  const blocks = listBlocks(spell, fn, bodyStart, ends);
  // A concatenated string keeps its fragments alive. Joining and splitting flattens lines to a fifth of the memory.
  return withLocalIds(
    { lines: lines.join('\n').split('\n'), ids: new Int32Array(ids), origins, blocks },
    names,
    nameIds,
  );
}

/** Only a diff needs the map, and most listings are never compared. Made here, it keeps no IR alive. */
function withLocalIds(
  { lines, ids, origins, blocks }: Omit<Listing, 'language' | 'localIds'>,
  names: readonly string[],
  nameIds: readonly number[],
): Listing {
  let localIds: Map<string, number> | undefined;
  return {
    language: 'llvm',
    lines,
    ids,
    origins,
    blocks,
    get localIds(): ReadonlyMap<string, number> {
      return (localIds ??= new Map(names.map((name, at) => [name, nameIds[at]])));
    },
  };
}

function listBlocks(spell: Speller, fn: Func, bodyStart: number, ends: LocalTable<number>): ListedBlock[] {
  const blocks = fn.blockList();
  const indices = new LocalTable<number>(fn);
  blocks.forEach((block, index) => indices.set(block, index));
  let next = bodyStart;
  return blocks.map((block) => {
    const start = next;
    const end = ends.get(block) ?? start;
    next = end + 1;
    const terminator = block.findTerminator();
    const labels = terminator ? edgeLabels(terminator) : [];
    const edges = block.successors().map((target, at) => ({ target: indices.get(target) ?? -1, label: labels[at] }));
    const successors = edges.filter(({ target }) => target >= 0);
    return { id: block.id, name: spell.value(block).slice(1), start, end, successors };
  });
}

const functionSpellers = new Memo<Func, { version: number; spell: Speller }>();

/** Numbering a function takes a walk over it, so the result is kept until the function changes. */
function spellerFor(value: Value, module?: Module): Speller {
  const fn = functionOf(value);
  if (!fn?.parent) return partSpeller(module ?? (isGlobal(value) ? value.parent : undefined) ?? new Module());
  let kept = functionSpellers.get(fn);
  if (kept?.version !== fn.version) {
    functionSpellers.set(fn, (kept = { version: fn.version, spell: partSpeller(fn.parent) }));
    kept.spell.enter(fn);
  }
  return kept.spell;
}

function functionOf(value: Value): Func | undefined {
  if (value.kind === 'instruction') return value.parent?.parent;
  return value.kind === 'block' || value.kind === 'argument' ? value.parent : undefined;
}

/** A value as an operand, without its type: `%sum`, `%7`, `@f`, `42`. A constant prints in `module`'s dialect. */
export function printValue(value: Value, module?: Module): string {
  const isNamedLocal =
    (value.kind === 'instruction' || value.kind === 'block' || value.kind === 'argument') && value.name;
  return isNamedLocal ? `%${spellName(value.name)}` : spellerFor(value, module).value(value);
}

/** Without indentation. */
export function printInstruction(inst: Instruction): string {
  return spellInstruction(spellerFor(inst), inst);
}
