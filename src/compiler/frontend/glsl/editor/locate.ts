// Finds what a word of GLSL means.

import { innermostAt, resolvedMention, tokensAround, type Caret } from '../../c-family/editor/locate.ts';
import type { Token } from '../../c-family/preprocess/lexer.ts';
import type { Macro } from '../../c-family/preprocess/macros.ts';
import type { Preprocessed } from '../../c-family/preprocess/preprocessor.ts';
import { BUILTIN_FUNCTIONS } from '../builtins/index.ts';
import type { Checker } from '../check/checker.ts';
import type { Referent, Scope, SourceIndex } from '../check/symbols.ts';

/** What is known of a source, even one with errors. */
export interface Analysis {
  readonly source: Preprocessed;
  readonly index: SourceIndex;
  readonly checker: Checker;
}

export type Subject = Referent | Macro;

export function scopeAt({ index, checker }: Analysis, caret: Caret): Scope {
  return innermostAt(index.scopes, caret)?.scope ?? checker.fileScope;
}

/** Code that was not checked gets the meaning that the name has around it. */
export function subjectOf(analysis: Analysis, word: Token): Subject | undefined {
  const { text: name, span } = word;
  const resolved = resolvedMention(analysis, word);
  if (resolved) return resolved.symbol;
  const { tokens, before } = tokensAround(analysis, span);
  if (['.', '#'].includes(tokens[before - 1]?.text)) return undefined;
  const declared = analysis.source.macros.get(name) ?? scopeAt(analysis, span).find(name);
  return declared ?? (BUILTIN_FUNCTIONS.has(name) ? { kind: 'builtin', name } : undefined);
}
