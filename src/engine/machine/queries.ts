// The editor's questions about assembly and machine IR.

import type { EditorQueries, Hover, OutlineItem, Position, Span } from '../../protocol/index.ts';
import type { Code, CodeFunction } from './code.ts';
import { countsOf, liveAfter, setOf } from './liveness.ts';
import { meaningOf } from './meanings.ts';
import { spellRegister } from './mir/instruction.ts';

const WORD = /[sva]\[\d+:\d+\]|[%$]?[\w.$]+/g;
const SPECIAL_REGISTERS: readonly (readonly [RegExp, string])[] = [
  [/^exec/, 'The lanes that are active, a bit for each.'],
  [/^vcc/, 'A lane mask: the usual result of a compare, and the usual carry.'],
  [/^scc$/, 'The scalar unit’s condition, one bit for the whole wave.'],
  [/^m0$/, 'A scalar register that some instructions read without naming it.'],
];

export function codeQueries(code: Code, mainFunction: string | undefined): EditorQueries {
  const { lines } = code;
  const functions = (): (readonly [string, CodeFunction])[] =>
    code.functionNames.flatMap((name) => {
      const fn = code.functionNamed(name);
      return fn ? [[name, fn] as const] : [];
    });
  const wordAt = ({ line, column }: Position): { text: string; span: Span } | undefined =>
    wordsOn(lines, line).find(({ span }) => span.column <= column && column <= (span.endColumn ?? 0));
  /** Blocks of machine IR are numbered afresh in each function. */
  const mentions = (at: Position): Span[] => {
    const wanted = labelKey(wordAt(at)?.text ?? '');
    const around = functions().find(([, { lineNumbers }]) => lineNumbers.includes(at.line));
    const numbers =
      wanted.startsWith('bb.') && around ? new Set(around[1].lineNumbers) : lines.map((_, row) => row + 1);
    return [...numbers]
      .filter((line) => wanted !== '' && lines[line - 1].includes(wanted))
      .flatMap((line) => wordsOn(lines, line).flatMap(({ text, span }) => (labelKey(text) === wanted ? span : [])));
  };
  const outline = (): OutlineItem[] =>
    functions().map(([name, { lineNumbers }]) => {
      const [firstLine, lastLine] = [lineNumbers[0], lineNumbers[lineNumbers.length - 1]];
      return { name, kind: 'function', firstLine, lastLine, nameSpan: { line: firstLine, column: 1 }, children: [] };
    });
  return {
    hover(at) {
      const word = wordAt(at);
      const fn = functions().find(([, { lineNumbers }]) => lineNumbers.includes(at.line))?.[1];
      return word && fn ? explain(word, fn, fn.lineNumbers.indexOf(at.line)) : null;
    },
    definition: (at) =>
      mentions(at).find(
        ({ line, column }) =>
          /^\s*[^\s:]+(?: \(.*\))?:/.test(lines[line - 1]) && lines[line - 1].search(/\S/) + 1 === column,
      ) ?? null,
    references: mentions,
    rename: () => ({ unavailable: 'Names in machine code cannot be renamed here.' }),
    completions: () => [],
    signatureHelp: () => null,
    outline,
    folding: outline,
    mainFunction: () => mainFunction ?? null,
    includedFiles: () => [],
  };
}

function wordsOn(lines: readonly string[], line: number): { text: string; span: Span }[] {
  return Array.from((lines[line - 1] ?? '').matchAll(WORD), ({ 0: text, index }) => ({
    text,
    span: { line, column: index + 1, endColumn: index + 1 + text.length },
  }));
}

function labelKey(word: string): string {
  return /^%?(bb\.\d+)/.exec(word)?.[1] ?? word;
}

function explain({ text, span }: { text: string; span: Span }, fn: CodeFunction, row: number): Hover | null {
  const effects = fn.effects[row];
  if (!effects?.mnemonic) return null;
  const register = text.startsWith('$') ? spellRegister(text) : text;
  const special = SPECIAL_REGISTERS.find(([pattern]) => pattern.test(register))?.[1];
  if (special) return { span, code: text, meaning: special };
  const live = fn.summary && liveAfter(fn)[row];
  const set = setOf([register]);
  if (set !== 0n) {
    const kind = register.startsWith('s') ? 'One value for the whole wave.' : 'A value for each lane.';
    const fate =
      live === undefined ? '' : live & set ? ' It is still needed after this line.' : ' It is free after this line.';
    return { span, code: text, meaning: kind + fate };
  }
  const isOpcode = text.toLowerCase() === effects.mnemonic || /^(?:[A-Z][A-Z\d]*_\w+|COPY|v_dual_\w+)$/.test(text);
  if (!isOpcode) return null;
  const meaning = meaningOf(text.startsWith('v_dual_') ? text.replace('dual_', '') : effects.mnemonic);
  const counts = live === undefined ? undefined : countsOf(live);
  const sentences = [
    meaning ? `${meaning[0].toUpperCase()}${meaning.slice(1)}.` : 'Reconverge has no description of this instruction.',
    ...(counts ? [`Live after it: ${counts.vgprs} vector and ${counts.sgprs} scalar registers.`] : []),
  ];
  return { span, code: text, meaning: sentences.join(' ') };
}
