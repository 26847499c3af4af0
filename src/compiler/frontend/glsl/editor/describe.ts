// Spells out what a name stands for, and says where it lies.

import { descriptorKey } from '../../../ir/shader/vulkan.ts';
import { spellCallable, spellMacro, type Callable } from '../../c-family/editor/answers.ts';
import { counted } from '../../c-family/reporter.ts';
import { componentCount, innermost, isNumeric, type BlockLayout, type ShaderType } from '../../tree/types.ts';
import { BUILTIN_FUNCTIONS } from '../builtins/index.ts';
import { spellParameters } from '../check/calls.ts';
import type { Checker } from '../check/checker.ts';
import { looseBlock } from '../check/entry.ts';
import { Maker } from '../check/maker.ts';
import { fieldsOf } from '../check/places.ts';
import type { Signature, VariableSymbol } from '../check/symbols.ts';
import { spellType } from '../check/types.ts';
import type { Subject } from './locate.ts';

function callableOf(name: string, signature: Signature, meaning = ''): Callable {
  return { head: `${spellType(signature.result)} ${name}`, parameters: spellParameters(signature), meaning };
}

/** Leaves out the types that extensions add, and matrices that are not square. */
function isEveryday({ result, parameters }: Signature): boolean {
  return [result, ...parameters.map(({ type }) => type)].every(
    (type) =>
      !isNumeric(type) || (/^(bool|.32)$/.test(type.scalar) && (type.kind !== 'matrix' || type.rows === type.columns)),
  );
}

/** All the overloads of its name. */
export function callablesOf(c: Checker, subject: Subject): Callable[] {
  const { name } = subject;
  if (subject.kind === 'macro')
    return subject.parameters ? [{ head: name, parameters: subject.parameters, meaning: '' }] : [];
  const declared = c.fileScope.find(name);
  const isDeclared = subject.kind === 'function' || subject.kind === 'overloads';
  if (isDeclared && declared?.kind === 'overloads') return declared.members.map((member) => callableOf(name, member));
  const builtin = BUILTIN_FUNCTIONS.get(name);
  if (subject.kind !== 'builtin' || !builtin) return [];
  const all = builtin.overloads(subject.chosen?.parameters[0]?.type);
  const shown = all.filter((each) => isEveryday(each) || each === subject.chosen);
  return (shown.length > 0 ? shown : all).map((each) => callableOf(name, each, builtin.meaning));
}

function spellValue(c: Checker, { type, variable }: VariableSymbol): string {
  const values =
    isNumeric(type) && variable.isConstant
      ? c.constants.valueOf(new Maker(variable.span).variable(variable))
      : undefined;
  if (!values || !isNumeric(type)) return '';
  const shown = values.map((each) =>
    type.scalar === 'bool' ? Boolean(each) : typeof each === 'number' ? Number(each.toPrecision(7)) : each,
  );
  return componentCount(type) === 1 ? ` = ${shown[0]}` : ` = ${spellType(type)}(${shown.join(', ')})`;
}

export function codeOf(c: Checker, subject: Subject): string {
  const { name } = subject;
  switch (subject.kind) {
    case 'variable':
      return `${subject.qualifiers} ${spellType(subject.type, name)}${spellValue(c, subject)}`.trim();
    case 'field':
      return spellType(subject.type, `${spellType(subject.owner)}.${name}`);
    case 'swizzle':
      return spellType(subject.type, name);
    case 'type':
      return `struct ${name}`;
    case 'macro':
      return spellMacro(subject);
    case 'function':
      return spellCallable(callableOf(name, subject));
    default: {
      const chosen = subject.kind === 'builtin' && subject.chosen;
      return (chosen ? [callableOf(name, chosen)] : callablesOf(c, subject)).map(spellCallable).join('\n') || name;
    }
  }
}

function describeMember(block: string, member: BlockLayout['members'][number] | undefined): string {
  if (!member) return '';
  const { offset, layout } = member;
  const parts = [
    `offset ${offset}`,
    layout.size > 0 && counted(layout.size, 'byte'),
    layout.stride > 0 && `stride ${layout.stride}`,
  ];
  return `In ${block}: ${parts.filter(Boolean).join(', ')}.`;
}

function describeInBlock(type: ShaderType, name: string): string {
  const members = type.kind === 'resource' ? type.block?.layout.members : undefined;
  return describeMember(spellType(type), members?.[fieldsOf(type).findIndex((field) => field.name === name)]);
}

function describeVariable(c: Checker, { name, variable, use, meaning }: VariableSymbol): string {
  const { members, layout } = looseBlock(c);
  const descriptor = meaning ? undefined : variable.descriptors?.at(0);
  const sentences = [
    meaning,
    describeMember('the loose uniforms', layout?.members[members.indexOf(variable)]),
    use && describeInBlock(innermost(variable.type), name),
    descriptor && `A launch calls ${use ? 'the block' : 'it'} ${descriptorKey(descriptor)}.`,
    c.locations.has(variable) && `At location ${c.locations.get(variable)}.`,
  ];
  return sentences.filter(Boolean).join(' ');
}

export function meaningOf(c: Checker, subject: Subject): string {
  if (subject.kind === 'variable') return describeVariable(c, subject);
  if (subject.kind === 'field') return describeInBlock(subject.owner, subject.name);
  return subject.kind === 'builtin' ? (BUILTIN_FUNCTIONS.get(subject.name)?.meaning ?? '') : '';
}
