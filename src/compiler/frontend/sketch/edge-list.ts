// Reads an edge list: `a -> b, c` on each line, with `[divergent]` after a branch that splits the wave.

import { InputError, type Diagnostic, type Span } from '../../support/diagnostics.ts';
import { SketchGraph } from './graph.ts';
import { linesOf, spanning, TokenCursor, tokensOf, type Token } from './tokens.ts';

export interface Mention {
  readonly name: string;
  readonly span: Token['span'];
}

/** `a, b -> c -> d, e` is three groups, and each block of one has an edge to each block of the next. */
export interface EdgeStatement {
  readonly groups: readonly (readonly Mention[])[];
  /** It is about the last arrow's sources, or about the blocks of a statement without an arrow. */
  readonly mark: Span | undefined;
  readonly span: Token['span'];
}

export interface EdgeList {
  readonly statements: readonly EdgeStatement[];
  readonly diagnostics: readonly Diagnostic[];
}

type Kind = 'arrow' | 'name' | 'quoted' | 'mark' | 'other';

const BARE_NAME = /[\p{L}\p{N}_.$](?:[\p{L}\p{N}\p{M}_.$']|-(?!-*>))*/u;
const TOKEN = new RegExp(
  [
    /(?<comment>(?:#|\/\/|^\s*;).*)/,
    /(?<arrow>-+>|=>|[→⟶⇒])/,
    /(?<mark>\[\s*divergent\s*\])/,
    /(?<quoted>"(?:[^"\\]|\\.)*")/,
    { source: `(?<name>%?${BARE_NAME.source})` },
    /(?<other>\S)/,
  ]
    .map(({ source }) => source)
    .join('|'),
  'giu',
);

/** A name as an edge list must spell it. */
export function spellName(name: string): string {
  return BARE_NAME.exec(name)?.[0] === name ? name : `"${name.replace(/["\\]/g, '\\$&')}"`;
}

/** A line with an error is left out, so that the others are still checked. */
export function parseEdgeList(text: string): EdgeList {
  const statements: EdgeStatement[] = [];
  const diagnostics: Diagnostic[] = [];
  linesOf(text).forEach((line, at) => {
    const cursor = new TokenCursor(tokensOf<Kind>(line, at + 1, TOKEN));
    try {
      while (cursor.peek()) if (!cursor.acceptText(';')) statements.push(parseStatement(cursor));
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      diagnostics.push(error.diagnostic);
    }
  });
  return { statements, diagnostics };
}

function parseStatement(cursor: TokenCursor<Kind>): EdgeStatement {
  const groups = [parseGroup(cursor)];
  // An arrow to nothing says that a block is an exit.
  while (cursor.accept('arrow') && cursor.peek() && cursor.peek()?.text !== ';') groups.push(parseGroup(cursor));
  const mark = cursor.accept('mark')?.span;
  if (cursor.peek() && cursor.peek()?.text !== ';')
    cursor.expected(mark ? 'the end of the line' : "'->', ',' or '[divergent]'");
  return { groups, mark, span: spanning(groups[0][0].span, cursor.previous.span) };
}

function parseGroup(cursor: TokenCursor<Kind>): Mention[] {
  const group: Mention[] = [];
  do {
    const { kind, text, span } = cursor.accept('name') ?? cursor.accept('quoted') ?? cursor.expected("a block's name");
    group.push({ name: kind === 'name' ? text.replace(/^%/, '') : text.slice(1, -1).replace(/\\(.)/g, '$1'), span });
  } while (cursor.acceptText(','));
  return group;
}

export function markedBy({ groups, mark }: EdgeStatement): readonly Mention[] {
  return mark ? (groups.at(-2) ?? groups[0]) : [];
}

/** Throws an `InputError` if it is too large. */
export function graphOfEdgeList({ statements }: EdgeList): SketchGraph {
  const graph = new SketchGraph();
  for (const statement of statements) {
    const { groups } = statement;
    const nodes = groups.map((group) => group.map(({ name, span }) => graph.node(name, span)));
    for (let at = 0; at + 1 < groups.length; at++) {
      nodes[at].forEach((from, index) => {
        for (const to of nodes[at + 1]) graph.connect(from, to, groups[at][index].span);
      });
    }
    for (const { name, span } of markedBy(statement)) graph.node(name, span).divergentAt ??= statement.mark;
  }
  return graph;
}
