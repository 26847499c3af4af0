// Renames a symbol everywhere, or says why that would not be safe.

import type { Span } from '../../../support/diagnostics.ts';
import { builtinNameKind } from '../check/builtin-names.ts';
import { INTRINSICS } from '../intrinsics/functions.ts';
import { kindOfToken } from '../preprocess/lexer.ts';
import { KEYWORDS, RESERVED } from '../syntax/keywords.ts';
import type { Analysis } from './analysis.ts';
import { contains, identityOf, mentionsOf, placeKey, resolvedMention, scopeAt, spelled, wordAt } from './locate.ts';
import type { Caret, Mention, Subject } from './locate.ts';
import { inOrder } from './navigation.ts';

export type HlslRenaming =
  { readonly edits: readonly { readonly span: Span; readonly text: string }[] } | { readonly refusal: string };

function describePlace({ file, line }: Span): string {
  return file === undefined ? `line ${line}` : `line ${line} of ${file}`;
}

function nameProblem(analysis: Analysis, subject: Subject, uses: readonly Mention[], name: string): string | undefined {
  if (name === '' || kindOfToken(name) !== 'word') return `'${name}' is not a valid name`;
  if (KEYWORDS.has(name) || RESERVED.has(name) || builtinNameKind(name)?.startsWith('type'))
    return `'${name}' is reserved in HLSL`;
  if (analysis.source.macros.has(name)) return `'${name}' is a macro`;
  const isUsed = mentionsOf(analysis, name).length > 0;
  if (subject.kind === 'macro') return isUsed ? `'${name}' is already in use` : undefined;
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

/** Every word with the name, and whether it follows a dot. */
function wordsNamed({ source }: Analysis, name: string): { span: Span; isMember: boolean }[] {
  return [...source.sources.values()].flatMap((tokens) =>
    tokens.flatMap(({ text, span }, at) => (text === name ? { span, isMember: tokens[at - 1]?.text === '.' } : [])),
  );
}

/** Whether a word that the checker never saw could mean the subject. */
function mayMean(
  { index }: Analysis,
  subject: Subject,
  { span, isMember }: { span: Span; isMember: boolean },
): boolean {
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

export function rename(analysis: Analysis, caret: Caret, newName: string): HlslRenaming {
  const word = wordAt(analysis, caret);
  const subject = word && resolvedMention(analysis, word)?.symbol;
  if (!subject) return { refusal: 'there is nothing to rename here' };
  const { name } = subject;
  const identity = identityOf(subject);
  if (!identity) return { refusal: `'${name}' is not declared in the source` };
  if (newName === name) return { edits: [] };

  const all = mentionsOf(analysis, name);
  const isSubject = ({ symbol }: Mention): boolean =>
    subject.kind === 'macro' ? symbol.kind === 'macro' : identityOf(symbol) === identity;
  const uses = all.filter(isSubject);
  const refusal = nameProblem(analysis, subject, uses, newName);
  if (refusal) return { refusal };

  const words = wordsNamed(analysis, name);
  const written = new Set(words.map(({ span }) => placeKey(span)));
  const others = new Set(all.filter((mention) => !isSubject(mention)).map(({ span }) => placeKey(spelled(span))));
  const spans = uses.map(({ span }) => spelled(span));
  for (const span of spans) {
    if (!written.has(placeKey(span))) return { refusal: `a macro makes the name '${name}' on ${describePlace(span)}` };
    if (others.has(placeKey(span))) return { refusal: `'${name}' on ${describePlace(span)} also means something else` };
  }
  const known = new Set([...others, ...spans.map(placeKey)]);
  const unseen = words.filter(({ span }) => !known.has(placeKey(span)));
  // A macro means the same everywhere, even in code that is not compiled.
  if (subject.kind === 'macro') spans.push(...unseen.map(({ span }) => span));
  const doubtful = subject.kind === 'macro' ? undefined : unseen.find((each) => mayMean(analysis, subject, each));
  if (doubtful)
    return { refusal: `'${name}' is also on ${describePlace(doubtful.span)}, in code that is not compiled` };
  return { edits: inOrder(spans).map((span) => ({ span, text: newName })) };
}
