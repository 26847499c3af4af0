// Renames a symbol everywhere, or says why that would not be safe.

import type { Span } from '../../../support/diagnostics.ts';
import { kindOfToken } from '../preprocess/lexer.ts';
import type { Macro } from '../preprocess/macros.ts';
import { identityOf, inOrder, mentionsOf, placeKey, resolvedMention, spelled, wordAt } from './locate.ts';
import type { Caret, Indexed, Named, Use } from './locate.ts';

export interface Word {
  readonly span: Span;
  readonly isMember: boolean;
}

/** What depends on the language. */
export interface RenamingRules<U extends Use> {
  /** Why the subject cannot have the new name. */
  nameProblem(subject: U['symbol'] | Macro, uses: readonly Use[]): string | undefined;
  /** Whether a word that the checker never saw could mean the subject. */
  mayMean(subject: U['symbol'] | Macro, word: Word): boolean;
}

export type Renaming =
  { readonly edits: readonly { readonly span: Span; readonly text: string }[] } | { readonly refusal: string };

function describePlace({ file, line }: Span): string {
  return file === undefined ? `line ${line}` : `line ${line} of ${file}`;
}

function nameProblem(analysis: Indexed, subject: Named, name: string): string | undefined {
  if (name === '' || kindOfToken(name) !== 'word') return `'${name}' is not a valid name`;
  if (analysis.source.macros.has(name)) return `'${name}' is a macro`;
  return subject.kind === 'macro' && mentionsOf(analysis, name).length > 0 ? `'${name}' is already in use` : undefined;
}

/** Every word with the name, and whether it follows a dot. */
function wordsNamed({ source }: Indexed, name: string): Word[] {
  return [...source.sources.values()].flatMap((tokens) =>
    tokens.flatMap(({ text, span }, at) => (text === name ? { span, isMember: tokens[at - 1]?.text === '.' } : [])),
  );
}

export function renameWith<U extends Use>(
  analysis: Indexed<U>,
  caret: Caret,
  newName: string,
  rules: RenamingRules<U>,
): Renaming {
  const word = wordAt(analysis, caret);
  const subject = word && resolvedMention(analysis, word)?.symbol;
  if (!subject) return { refusal: 'there is nothing to rename here' };
  const { name } = subject;
  const identity = identityOf(subject);
  if (!identity) return { refusal: `'${name}' is not declared in the source` };
  if (newName === name) return { edits: [] };

  const all = mentionsOf(analysis, name);
  const isSubject = ({ symbol }: Use): boolean =>
    subject.kind === 'macro' ? symbol.kind === 'macro' : identityOf(symbol) === identity;
  const uses = all.filter(isSubject);
  const refusal = nameProblem(analysis, subject, newName) ?? rules.nameProblem(subject, uses);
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
  const doubtful = subject.kind === 'macro' ? undefined : unseen.find((each) => rules.mayMean(subject, each));
  if (doubtful)
    return { refusal: `'${name}' is also on ${describePlace(doubtful.span)}, in code that is not compiled` };
  return { edits: inOrder(spans).map((span) => ({ span, text: newName })) };
}
