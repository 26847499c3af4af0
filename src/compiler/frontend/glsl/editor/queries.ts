// The editor's questions about GLSL.

import type { Span } from '../../../support/diagnostics.ts';
import { DIRECTIVES, distinct, helpWith, inFile, offerWords, spellCallable } from '../../c-family/editor/answers.ts';
import type { Completion, Hover, OutlineSymbol, SignatureHelp } from '../../c-family/editor/answers.ts';
import {
  contains,
  includedAt,
  isBefore,
  mentionsOf,
  notedAt,
  openCalls,
  referencesTo,
  tokensBeforeWord,
  wordAt,
} from '../../c-family/editor/locate.ts';
import type { Caret, Use } from '../../c-family/editor/locate.ts';
import { renameWith, type Renaming } from '../../c-family/editor/rename.ts';
import { componentCount, type ShaderType } from '../../tree/types.ts';
import { BUILTIN_FUNCTIONS } from '../builtins/index.ts';
import { builtinVariableNames } from '../check/builtin-variables.ts';
import { fieldsOf, SWIZZLE_SETS } from '../check/places.ts';
import { BUILTIN_TYPES, spellType, vector } from '../check/types.ts';
import { SOFT_QUALIFIERS, VOCABULARY } from '../syntax/keywords.ts';
import { callablesOf, codeOf, meaningOf } from './describe.ts';
import { scopeAt, subjectOf, type Analysis, type Subject } from './locate.ts';

function subjectAt(analysis: Analysis, caret: Caret): Subject | undefined {
  const word = wordAt(analysis, caret);
  return word && subjectOf(analysis, word);
}

export function hover(analysis: Analysis, caret: Caret): Hover | undefined {
  const [word, subject] = [wordAt(analysis, caret), subjectAt(analysis, caret)];
  return (
    word &&
    subject && {
      span: word.span,
      code: codeOf(analysis.checker, subject),
      meaning: meaningOf(analysis.checker, subject),
    }
  );
}

export function definition(analysis: Analysis, caret: Caret): Span | undefined {
  const subject = subjectAt(analysis, caret);
  const span = subject?.kind === 'function' ? subject.shader.span : subject?.span;
  return includedAt(analysis, caret) ?? (span && { ...span, expansion: undefined });
}

export function references(analysis: Analysis, caret: Caret): Span[] {
  const subject = subjectAt(analysis, caret);
  return !subject || subject.kind === 'swizzle' ? [] : referencesTo(analysis, subject);
}

export function outline({ checker }: Analysis, file?: string): OutlineSymbol[] {
  return inFile(checker.outline, file);
}

function nameProblem(analysis: Analysis, subject: Subject, uses: readonly Use[], name: string): string | undefined {
  const isReserved = VOCABULARY.keywords.has(name) || VOCABULARY.reserved.has(name) || SOFT_QUALIFIERS.has(name);
  if (isReserved || BUILTIN_TYPES.has(name) || name.startsWith('gl_')) return `'${name}' is reserved in GLSL`;
  if (subject.kind === 'macro') return undefined;
  if (subject.kind === 'field')
    return fieldsOf(subject.owner).some((field) => field.name === name) ? `'${name}' is already declared` : undefined;
  if (BUILTIN_FUNCTIONS.has(name) && mentionsOf(analysis, name).length > 0)
    return `'${name}' would hide the built-in function`;
  return uses.some(({ span }) => scopeAt(analysis, span).find(name)) ? `'${name}' is already declared` : undefined;
}

export function rename(analysis: Analysis, caret: Caret, newName: string): Renaming {
  return renameWith(analysis, caret, newName, {
    nameProblem: (subject, uses) => nameProblem(analysis, subject, uses, newName),
    mayMean(subject, { span, isMember }) {
      const home = analysis.index.scopes.find(({ scope }) => scope.symbols.get(subject.name) === subject);
      return isMember === (subject.kind === 'field') && (!home || contains(home.extent, span));
    },
  });
}

function membersOf(type: ShaderType | undefined): Completion[] {
  if (type?.kind === 'array') return [{ text: 'length', kind: 'function', detail: 'int length()' }];
  if (type?.kind !== 'vector')
    return (type ? fieldsOf(type) : []).map((field) => ({
      text: field.name,
      kind: 'field',
      detail: spellType(field.type),
    }));
  return SWIZZLE_SETS.flatMap((set) => {
    const letters = Array.from(set.slice(0, componentCount(type)));
    const texts = [...letters, ...letters.slice(1).map((_, at) => set.slice(0, at + 2))];
    return texts.map((text): Completion => ({
      text,
      kind: 'field',
      detail: spellType(vector(type.scalar, text.length)),
    }));
  });
}

function everythingAt(analysis: Analysis, caret: Caret): Completion[] {
  const { checker, source } = analysis;
  const declared = [...scopeAt(analysis, caret).visible(), ...source.macros.values()].filter(
    ({ span }) => !span || span.file !== caret.file || isBefore(span, caret),
  );
  const functions = [...BUILTIN_FUNCTIONS].filter(
    ([, { stage = checker.settings.stage }]) => stage === checker.settings.stage,
  );
  return [
    ...declared.map((subject): Completion => ({
      text: subject.name,
      kind: subject.kind === 'overloads' ? 'function' : subject.kind,
      detail: codeOf(checker, subject).split('\n')[0],
    })),
    ...offerWords(builtinVariableNames(checker.settings), 'variable', 'built-in variable'),
    ...functions.map(([text, { meaning }]): Completion => ({ text, kind: 'function', detail: meaning })),
    ...offerWords(BUILTIN_TYPES.keys(), 'type'),
    ...offerWords([...VOCABULARY.keywords, ...SOFT_QUALIFIERS, 'layout'], 'keyword'),
  ];
}

/** The nearest declarations come first. The editor filters them by what has been typed. */
export function completions(analysis: Analysis, caret: Caret): Completion[] {
  const leading = tokensBeforeWord(analysis, caret);
  const last = leading?.[0];
  if (last?.text === '.') return distinct(membersOf(notedAt(analysis.index.dots, last)?.type));
  if (last?.text === '#') return offerWords([...DIRECTIVES, 'version', 'extension'], 'keyword', 'directive');
  return leading ? distinct(everythingAt(analysis, caret)) : [];
}

export function signatureHelp(analysis: Analysis, caret: Caret): SignatureHelp | undefined {
  for (const { word, position } of openCalls(analysis, caret)) {
    const subject = subjectOf(analysis, word);
    const callables = subject ? callablesOf(analysis.checker, subject) : [];
    if (!subject || callables.length === 0) continue;
    const chosen = codeOf(analysis.checker, subject);
    return helpWith(
      callables,
      position,
      callables.findIndex((each) => spellCallable(each) === chosen),
    );
  }
  return undefined;
}
