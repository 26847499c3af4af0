// The lines that define or declare variables, aliases and functions.

import type { Constant } from '../../ir/constants.ts';
import type { Func } from '../../ir/function.ts';
import type { Global, GlobalAlias, GlobalVariable } from '../../ir/globals.ts';
import { addressSpaceOf } from '../../ir/types.ts';
import { spellProgramSpace } from './instructions.ts';
import type { Speller } from './speller.ts';

type Part = string | false | undefined;

function join(separator: string, parts: readonly Part[]): string {
  return parts.filter(Boolean).join(separator);
}

/** Linkage and visibility. What goes without saying is left out. */
function spellPrefix(global: Global): string {
  const { linkage, visibility, dsoLocal, dllStorage, threadLocal } = global;
  const isImplicitlyLocal = global.hasLocalLinkage || (visibility !== undefined && linkage !== 'extern_weak');
  const showsLinkage = linkage !== 'external' || (global.kind === 'variable' && !global.initializer);
  return join(' ', [
    showsLinkage && linkage,
    dsoLocal && !isImplicitlyLocal && 'dso_local',
    visibility,
    dllStorage,
    threadLocal,
  ]);
}

function spellPlacement(spell: Speller, global: Global, extras: readonly string[] = []): Part[] {
  const { section, partition, comdat, align } = global;
  return [
    section && `section ${spell.string(section)}`,
    partition && `partition ${spell.string(partition)}`,
    ...extras,
    comdat && (comdat.name === global.name ? 'comdat' : `comdat($${spell.name(comdat.name)})`),
    align !== undefined && `align ${align}`,
  ];
}

export function spellVariable(spell: Speller, variable: GlobalVariable): string {
  const space = addressSpaceOf(variable.type);
  const definition = join(' ', [
    `${spell.global(variable)} =`,
    spellPrefix(variable),
    variable.unnamedAddress,
    space !== 0 && `addrspace(${space})`,
    variable.externallyInitialized && 'externally_initialized',
    variable.isConstant ? 'constant' : 'global',
    spell.type(variable.valueType),
    variable.initializer && spell.value(variable.initializer),
  ]);
  const placed = join(', ', [definition, ...spellPlacement(spell, variable, variable.extras)]);
  return placed + spell.attachments(variable.attachments, ', ') + spell.attributeGroup(variable.attributes);
}

export function spellAlias(spell: Speller, alias: GlobalAlias): string {
  const { target } = alias;
  const definition = join(' ', [
    `${spell.global(alias)} =`,
    spellPrefix(alias),
    alias.unnamedAddress,
    alias.keyword,
    !spell.isDxc && `${spell.type(alias.valueType)},`,
    target && (tellsOwnType(target) ? spell.value(target) : spell.typed(target)),
  ]);
  return join(', ', [definition, ...spellPlacement(spell, alias)]) + spell.attachments(alias.attachments, ', ');
}

/** LLVM reads these four expressions without a type before them when they are an alias's target. */
function tellsOwnType(target: Constant): boolean {
  return (
    target.kind === 'expression' && ['bitcast', 'getelementptr', 'addrspacecast', 'inttoptr'].includes(target.opcode)
  );
}

/** The comment above a function that has keyword attributes. */
export function spellAttributeComment(spell: Speller, fn: Func): string | undefined {
  const keywords = fn.attributes.function.filter(({ quoted }) => !quoted);
  return keywords.length > 0 ? `; Function Attrs:${spell.attributes(keywords)}` : undefined;
}

export function spellHeader(spell: Speller, fn: Func): string {
  const { attributes, functionType, isDeclaration } = fn;
  const parameters = fn.arguments.map((argument) => {
    const showsName = !isDeclaration && (argument.name !== '' || !spell.isDxc);
    const name = showsName ? ` ${spell.value(argument)}` : '';
    return spell.type(argument.type) + spell.attributes(argument.attributes) + name;
  });
  if (functionType.variadic) parameters.push('...');
  const attachments = spell.attachments(fn.attachments, ' ');
  const header = join(' ', [
    isDeclaration ? `declare${attachments}` : 'define',
    spellPrefix(fn),
    fn.callingConvention,
    spell.attributes(attributes.result).trimStart(),
    spell.type(functionType.result),
    `${spell.global(fn)}(${parameters.join(', ')})`,
    fn.unnamedAddress,
    (spellProgramSpace(spell, fn) + spell.attributeGroup(attributes.function)).trimStart(),
    ...spellPlacement(spell, fn),
    fn.gc !== undefined && `gc ${spell.string(fn.gc)}`,
    fn.prefix && `prefix ${spell.typed(fn.prefix)}`,
    fn.prologue && `prologue ${spell.typed(fn.prologue)}`,
    fn.personality && `personality ${spell.typed(fn.personality)}`,
  ]);
  return isDeclaration ? header : `${header}${attachments} {`;
}
