/** Colours for sketches, in the kinds of token that IR has. */
import type { languages } from 'monaco-editor/editor';
import type { SketchLanguage } from '../../protocol/index.ts';

type Rule = languages.IMonarchLanguageRule;

const LINE_COMMENT: Rule = [/(?:#|\/\/).*/, 'ir-comment'];
const BLOCK_COMMENT: Rule = [/\/\*/, 'ir-comment', '@comment'];
const SEMICOLON_COMMENT: Rule = [/^\s*;.*/, 'ir-comment'];
const QUOTED = /"(?:[^"\\]|\\.)*"/;
const WORD: Rule = [/[\w']+/, ''];

const RULES: Record<SketchLanguage, Rule[]> = {
  edges: [
    LINE_COMMENT,
    SEMICOLON_COMMENT,
    [QUOTED, ''],
    [/\[\s*divergent\s*\]/, 'ir-number'],
    [/-+>|=>|[→⟶⇒]/, 'ir-opcode'],
  ],
  dot: [
    LINE_COMMENT,
    BLOCK_COMMENT,
    [QUOTED, 'ir-string'],
    [/(?:strict|(?:di|sub)?graph|node|edge)\b|->/, 'ir-opcode'],
    [/\w+(?=\s*=)/, 'ir-type'],
    WORD,
  ],
  'three-address': [
    LINE_COMMENT,
    SEMICOLON_COMMENT,
    BLOCK_COMMENT,
    [/^\s*(?:\(\d+\)|\d+[.):]?)|[\w.]+(?=\s*:(?!=))/, 'ir-label'],
    [/(go ?to|jump|jmp)(\s+[\w.]+|\s*\(\w+\))/, ['ir-opcode', 'ir-label']],
    [/(?:if(?:_?false|_?true|n?z|not)?|unless|then|else|goto|return|halt|not|and|x?or|mod|div)\b/, 'ir-opcode'],
    [/lane\b/, 'ir-global'],
    [/\d\w*/, 'ir-number'],
    WORD,
  ],
};

export function grammarOf(language: SketchLanguage): languages.IMonarchLanguage {
  const comment: Rule[] = [
    [/\*\//, 'ir-comment', '@pop'],
    [/./, 'ir-comment'],
  ];
  return { ignoreCase: true, tokenizer: { root: RULES[language], comment } };
}

export const CONFIGURATION: languages.LanguageConfiguration = {
  comments: { lineComment: '//' },
  brackets: [
    ['{', '}'],
    ['[', ']'],
  ],
  autoClosingPairs: [],
  colorizedBracketPairs: [],
};
