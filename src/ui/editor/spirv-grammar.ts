/** Colours for SPIR-V's text, in the kinds of token that IR has. A string may run over many lines. */
import type { languages } from 'monaco-editor/editor';

export const GRAMMAR: languages.IMonarchLanguage = {
  tokenizer: {
    root: [
      [/;.*/, 'ir-comment'],
      [/"/, 'ir-string', '@string'],
      [/%[^\s;"=]+/, 'ir-local'],
      [/Op[A-Z]\w*/, 'ir-opcode'],
      [/[-!]?\d[\w.+-]*(?<!D)(?!\w)/, 'ir-number'],
      [/\w+/, 'ir-type'],
    ],
    string: [
      [/[^"\\]+|\\./, 'ir-string'],
      [/"/, 'ir-string', '@pop'],
    ],
  },
};

export const CONFIGURATION: languages.LanguageConfiguration = {
  comments: { lineComment: ';' },
  autoClosingPairs: [],
  colorizedBracketPairs: [],
  wordPattern: /%?\w+/g,
};
