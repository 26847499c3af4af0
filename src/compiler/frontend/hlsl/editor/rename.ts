// What HLSL allows a symbol to be renamed to.

import { contains, mentionsOf, type Caret, type Use } from '../../c-family/editor/locate.ts';
import { renameWith, type Renaming, type Word } from '../../c-family/editor/rename.ts';
import { builtinNameKind } from '../check/builtin-names.ts';
import { INTRINSICS } from '../intrinsics/functions.ts';
import { KEYWORDS, RESERVED } from '../syntax/keywords.ts';
import type { Analysis } from './analysis.ts';
import { scopeAt, type Subject } from './locate.ts';

function nameProblem(analysis: Analysis, subject: Subject, uses: readonly Use[], name: string): string | undefined {
  if (KEYWORDS.has(name) || RESERVED.has(name) || builtinNameKind(name)?.startsWith('type'))
    return `'${name}' is reserved in HLSL`;
  if (subject.kind === 'macro') return undefined;
  const isUsed = mentionsOf(analysis, name).length > 0;
  if (INTRINSICS.has(name) && isUsed && subject.kind !== 'field') return `'${name}' would hide the intrinsic`;
  // A field's name clashes only within its struct, or where a method uses it without a dot.
  const scopes = [...new Set(uses.map(({ span }) => scopeAt(analysis, span)))];
  const isTaken =
    subject.kind === 'field'
      ? (subject.owner.scope.member(name, 'any') ??
        scopes.some((scope) => scope.find(subject.name, 'any') === subject && scope.find(name, 'any')))
      : scopes.some((scope) => scope.find(name, 'any'));
  return isTaken ? `'${name}' is already declared` : undefined;
}

function mayMean({ index }: Analysis, subject: Subject, { span, isMember }: Word): boolean {
  if (subject.kind === 'variable' && subject.owner) {
    const body = subject.owner.shader.body?.span;
    return !isMember && body !== undefined && contains(body, span);
  }
  const owner =
    subject.kind === 'field'
      ? subject.owner
      : subject.kind === 'function'
        ? subject.object
        : subject.kind === 'functionTemplate'
          ? subject.owner
          : undefined;
  if (!owner) return !isMember;
  return isMember || index.scopes.some(({ scope, extent }) => scope === owner.scope && contains(extent, span));
}

export function rename(analysis: Analysis, caret: Caret, newName: string): Renaming {
  return renameWith(analysis, caret, newName, {
    nameProblem: (subject, uses) => nameProblem(analysis, subject, uses, newName),
    mayMean: (subject, word) => mayMean(analysis, subject, word),
  });
}
