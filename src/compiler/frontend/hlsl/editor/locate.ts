// Finds what a word of HLSL means.

import { innermostAt, resolvedMention, tokensAround } from '../../c-family/editor/locate.ts';
import type { Caret, MacroMention } from '../../c-family/editor/locate.ts';
import type { Token } from '../../c-family/preprocess/lexer.ts';
import type { Macro } from '../../c-family/preprocess/macros.ts';
import type { Scope } from '../check/scope.ts';
import type { Occurrence, Referent } from '../check/source-index.ts';
import { INTRINSICS } from '../intrinsics/functions.ts';
import type { Analysis } from './analysis.ts';

export type Mention = Occurrence | MacroMention;
export type Subject = Referent | Macro;

export function scopeAt({ index, fileScope }: Analysis, caret: Caret): Scope {
  return innermostAt(index.scopes, caret)?.scope ?? fileScope;
}

/** Code that was not checked, such as an unused template, gets the meaning that the name has around it. */
export function mentionOfWord(analysis: Analysis, word: Token): Mention | undefined {
  const { text: name, span } = word;
  const resolved = resolvedMention(analysis, word);
  if (resolved) return resolved;
  const { tokens, before } = tokensAround(analysis, span);
  if (['.', '::', '#'].includes(tokens[before - 1]?.text)) return undefined;
  const macro = analysis.source.macros.get(name);
  if (macro) return { span, symbol: macro };
  const intrinsic = INTRINSICS.get(name);
  const symbol =
    scopeAt(analysis, span).find(name, 'any') ?? (intrinsic && { kind: 'intrinsic' as const, name, intrinsic });
  return symbol && { span, symbol };
}
