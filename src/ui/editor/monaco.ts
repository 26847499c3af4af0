/** Monaco with only the features that we use. Nothing on the first screen may import this. */
import 'monaco-editor/features/bracketMatching/register';
import 'monaco-editor/features/clipboard/register';
import 'monaco-editor/features/codicon/register';
import 'monaco-editor/features/comment/register';
import 'monaco-editor/features/contextmenu/register';
import 'monaco-editor/features/cursorUndo/register';
import 'monaco-editor/features/documentSymbols/register';
import 'monaco-editor/features/find/register';
import 'monaco-editor/features/folding/register';
import 'monaco-editor/features/gotoError/register';
import 'monaco-editor/features/gotoLine/register';
import 'monaco-editor/features/gotoSymbol/register';
import 'monaco-editor/features/hover/register';
import 'monaco-editor/features/linesOperations/register';
import 'monaco-editor/features/multicursor/register';
import 'monaco-editor/features/parameterHints/register';
import 'monaco-editor/features/quickOutline/register';
import 'monaco-editor/features/referenceSearch/register';
import 'monaco-editor/features/rename/register';
import 'monaco-editor/features/toggleTabFocusMode/register';
import 'monaco-editor/features/wordHighlighter/register';
import 'monaco-editor/features/wordOperations/register';
// The `suggest` feature registers only inline completions, and not the list.
import 'monaco-editor/editor/contrib/suggest/browser/suggestController';
import EditorWorker from 'monaco-editor/editor/editor.worker?worker';
import { editor, languages, Range } from 'monaco-editor/editor';
import { SKETCH_LANGUAGES, type ShaderSummary, type Span } from '../../protocol/index.ts';
import { TOKEN_KINDS, tokenize } from '../code/tokens.ts';
import type { Theme } from '../state/theme.ts';

export const IR = 'llvm';
export const HLSL = 'hlsl';
export const GLSL = 'glsl';
export const SPIRV = 'spirv';
export const SHADER_LANGUAGES = [HLSL, GLSL] as const;

export function languageIdOf({ language }: ShaderSummary): string {
  return language ? { GLSL, 'SPIR-V': SPIRV }[language] : HLSL;
}

self.MonacoEnvironment = { getWorker: () => new EditorWorker() };

/** Each line is coloured by itself, so there is no state to carry. */
const STATELESS: languages.IState = { clone: () => STATELESS, equals: () => true };

for (const id of SHADER_LANGUAGES) {
  languages.register({ id });
  languages.registerTokensProviderFactory(id, {
    async create() {
      const { CONFIGURATION, GRAMMARS } = await import('./shader-grammars.ts');
      languages.setLanguageConfiguration(id, CONFIGURATION);
      return GRAMMARS[id];
    },
  });
}

languages.register({ id: SPIRV });
languages.registerTokensProviderFactory(SPIRV, {
  async create() {
    const { CONFIGURATION, GRAMMAR } = await import('./spirv-grammar.ts');
    languages.setLanguageConfiguration(SPIRV, CONFIGURATION);
    return GRAMMAR;
  },
});

for (const id of SKETCH_LANGUAGES) {
  languages.register({ id });
  languages.registerTokensProviderFactory(id, {
    async create() {
      const { CONFIGURATION, grammarOf } = await import('./sketch-grammar.ts');
      languages.setLanguageConfiguration(id, CONFIGURATION);
      return grammarOf(id);
    },
  });
}

languages.register({ id: IR });
languages.setLanguageConfiguration(IR, {
  comments: { lineComment: ';' },
  brackets: [
    ['{', '}'],
    ['[', ']'],
    ['(', ')'],
  ],
  autoClosingPairs: [],
  colorizedBracketPairs: [],
  wordPattern: /[%@!#][-\w$.]*|[\w$.][-\w$.]*/g,
});
languages.setTokensProvider(IR, {
  getInitialState: () => STATELESS,
  tokenize: (line) => ({
    endState: STATELESS,
    tokens: tokenize(line).map(({ start, kind }) => ({ startIndex: start, scopes: `ir-${kind}` })),
  }),
});

/** A span without an end covers the word that starts there. */
export function rangeOf({ line, column, endLine, endColumn }: Span, model: editor.ITextModel): Range {
  const start = model.validatePosition({ lineNumber: line, column });
  const end = endColumn ?? model.getWordAtPosition(start)?.endColumn ?? column + 1;
  return new Range(start.lineNumber, start.column, endLine ?? start.lineNumber, end);
}

/** Builds the editor's theme from the page's colour tokens as they stand. */
export function applyTheme(theme: Theme): void {
  editor.defineTheme(theme, {
    base: theme === 'dark' ? 'vs-dark' : 'vs',
    inherit: true,
    rules: [
      { token: '', foreground: colour('text') },
      ...TOKEN_KINDS.map((kind) => ({ token: `ir-${kind}`, foreground: colour(`token-${kind}`) })),
    ],
    colors: {
      'editor.background': colour('surface'),
      'editor.foreground': colour('text'),
      'editor.lineHighlightBackground': colour('chrome'),
      'editorLineNumber.foreground': colour('text-faint'),
      'editorLineNumber.activeForeground': colour('text'),
      'editorWidget.background': colour('raised'),
      'editorWidget.border': colour('line-strong'),
      'editorError.foreground': colour('removed'),
      'editorWarning.foreground': colour('changed'),
      focusBorder: colour('accent'),
    },
  });
  editor.setTheme(theme);
}

/** Monaco takes only hexadecimal colours, and a token has a value only once an element uses it. */
function colour(token: string): string {
  const probe = document.body.appendChild(document.createElement('span'));
  probe.style.cssText = `color: var(--${token})`;
  const channels = getComputedStyle(probe).color.match(/\d+/g) ?? [];
  probe.remove();
  return `#${channels.map((channel) => Number(channel).toString(16).padStart(2, '0')).join('')}`;
}
