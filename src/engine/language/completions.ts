import { printType } from '../../compiler/text/printer.ts';
import type { Completion, Position } from '../../protocol/index.ts';
import type { Document } from './document.ts';
import { OPCODE_MEANINGS, wordMeaning } from './meanings.ts';
import { spellSymbol, type Scope } from './symbols.ts';

const COMMON_TYPES = ['i1', 'i8', 'i16', 'i32', 'i64', 'half', 'float', 'double', 'ptr', 'void', 'label'];
const WORD_AT_CARET = /[%@]?[-\w$.]*$/;
const IN_COMMENT_OR_STRING = /^(?:[^";]|"[^"]*")*(?:;|"[^"]*$)/;
const BEFORE_OPCODE = /^\s*(?:%\S+\s*=\s*)?(?:tail\s+)?$/;
/** After `label`, or in the second half of a phi's entry. */
const BEFORE_LABEL = /\blabel\s+$|\bphi\b.*\[[^\]]*,\s*$/;
/** A longer line is generated data, and searching it at each key would be slow. */
const MAX_LINE_LENGTH = 2000;

export function completions(document: Document, at: Position): Completion[] {
  const typed = document.line(at.line).slice(0, at.column - 1);
  if (typed.length > MAX_LINE_LENGTH || IN_COMMENT_OR_STRING.test(typed)) return [];
  const word = WORD_AT_CARET.exec(typed)?.[0] ?? '';
  const before = typed.slice(0, typed.length - word.length);
  const { symbols } = document;
  const fn = document.functionAt(at);
  const locals = (kind: Completion['kind']): Completion[] =>
    fn ? namesIn(document, symbols.scope(fn)).filter((completion) => completion.kind === kind) : [];

  if (word.startsWith('@')) return namesIn(document, symbols.scope('@'));
  if (BEFORE_LABEL.test(before)) return locals('label');
  if (word.startsWith('%')) return [...locals('value'), ...namesIn(document, symbols.scope('%'))];
  if (fn && BEFORE_OPCODE.test(before)) return keywords(Object.keys(OPCODE_MEANINGS), 'opcode');
  return [...locals('value'), ...keywords(COMMON_TYPES, 'type')];
}

function keywords(words: readonly string[], kind: Completion['kind']): Completion[] {
  return words.map((text) => ({ text, kind, detail: wordMeaning(text) ?? '' }));
}

/** A name that is only being typed has no definition, and is left out. */
function namesIn(document: Document, scope: Scope): Completion[] {
  return [...scope.values()].flatMap((symbol) => {
    const { kind, definition, key } = symbol;
    if (kind === 'metadata' || kind === 'attributes' || kind === 'comdat') return [];
    const value = definition || typeof key === 'number' ? document.valueOf(symbol) : undefined;
    if (!definition && !value) return [];
    const type = value?.kind === 'function' ? value.functionType : value?.type;
    return {
      text: spellSymbol(symbol),
      kind: value?.kind === 'block' ? 'label' : kind,
      detail: type ? printType(type) : '',
    };
  });
}
