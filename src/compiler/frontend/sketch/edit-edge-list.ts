// Changes an edge list's text as its graph is edited. Only the statements concerned are rewritten, so comments stay.

import { InputError } from '../../support/diagnostics.ts';
import { graphOfEdgeList, markedBy, parseEdgeList, spellName, type EdgeStatement } from './edge-list.ts';
import { linesOf } from './tokens.ts';

const ALPHABET = 'abcdefghijklmnopqrstuvwxyz';

/** The edges that one statement gives one block. */
interface Row {
  readonly source: string;
  targets: string[];
  isMarked: boolean;
}

interface Part {
  readonly statement: EdgeStatement;
  rows: Row[];
}

/** Each method gives the new text, and throws an `InputError` for a change that makes no sense. Use one once. */
export class EdgeListEditor {
  private readonly lines: string[];
  private readonly parts: readonly Part[];
  private readonly successors: ReadonlyMap<string, readonly string[]>;
  private readonly appended: Row[] = [];

  constructor(text: string) {
    const list = parseEdgeList(text);
    const problem = list.diagnostics.at(0);
    if (problem) throw new InputError(`mend line ${problem.span?.line} first`);
    this.lines = linesOf(text);
    this.parts = list.statements.map((statement) => ({ statement, rows: rowsOf(statement) }));
    const { nodes } = graphOfEdgeList(list);
    this.successors = new Map(nodes.map(({ name, successors }) => [name, successors.map((each) => each.name)]));
  }

  /** One more of the kind that the graph has: `B4` after `B3`, and otherwise the next letter. */
  freshName(): string {
    const names = [...this.successors.keys()];
    const numbered = names.map((name) => /^(\D*)(\d{1,9})$/.exec(name)).filter((match) => match !== null);
    const isNumbered = 2 * numbered.length >= names.length;
    const letters = names.some((name) => /^[A-Z]$/.test(name)) ? ALPHABET.toUpperCase() : ALPHABET;
    const letter = letters.split('').find((each) => !this.successors.has(each));
    if (letter && !isNumbered) return letter;
    const stem = numbered.at(-1)?.[1] ?? 'b';
    return `${stem}${Math.max(0, ...numbered.map((match) => Number(match[2]))) + 1}`;
  }

  addBlock(name: string): string {
    this.requireFree(name);
    this.appended.push(rowOf(name));
    return this.finish();
  }

  rename(name: string, newName: string): string {
    this.successorsOf(name);
    if (newName !== name) this.requireFree(newName);
    const mentions = this.parts.flatMap(({ statement }) => statement.groups.flat());
    for (const { span } of mentions.filter((mention) => mention.name === name).reverse()) {
      const line = this.lines[span.line - 1];
      this.lines[span.line - 1] = line.slice(0, span.column - 1) + spellName(newName) + line.slice(span.endColumn - 1);
    }
    return this.lines.join('\n');
  }

  /** The entry's place goes to its first successor. */
  deleteBlock(name: string): string {
    const heir = this.successorsOf(name).find((other) => other !== name);
    const kept = [...this.successors.keys()].filter((other) => other !== name);
    if (kept.length === 0) throw new InputError('a graph needs one block at least');
    for (const part of this.parts) part.rows = part.rows.filter(({ source }) => source !== name);
    for (const row of this.rows()) this.dropTargets(row, (target) => target === name);
    const [entry] = this.successors.keys();
    return this.finish(kept, entry === name ? (heir ?? kept[0]) : entry);
  }

  /** `to` may be new. */
  addEdge(from: string, to: string): string {
    const isExit = this.successorsOf(from).length === 0;
    const last = this.rows(from).findLast(({ targets }) => isExit || targets.length > 0);
    if (last) last.targets.push(to);
    else this.appended.push({ ...rowOf(from), targets: [to] });
    return this.finish();
  }

  /** Without `newTarget`, the edge is deleted. */
  moveEdge(from: string, to: string, nth: number, newTarget?: string): string {
    const twins = this.rows(from).flatMap((row) => row.targets.flatMap((each, at) => (each === to ? { row, at } : [])));
    const edge = twins.at(nth);
    if (!edge) throw new InputError(`there is no edge from '${from}' to '${to}'`);
    if (newTarget === undefined) this.dropTargets(edge.row, (_, at) => at === edge.at);
    else edge.row.targets[edge.at] = newTarget;
    return this.finish();
  }

  mark(name: string, divergent: boolean): string {
    if (divergent && this.successorsOf(name).length < 2)
      throw new InputError(`'${name}' needs two edges or more to be divergent`);
    const last = this.rows(name).findLast(({ targets }) => targets.length > 0);
    for (const row of this.rows(name)) row.isMarked = divergent && row === last;
    return this.finish();
  }

  private successorsOf(name: string): readonly string[] {
    const successors = this.successors.get(name);
    if (!successors) throw new InputError(`'${name}' is not a block of the text`);
    return successors;
  }

  private requireFree(name: string): void {
    if (name === '' || /\p{Cc}/u.test(name)) throw new InputError('a block needs a name of one line');
    if (this.successors.has(name)) throw new InputError(`there is already a block '${name}'`);
  }

  private rows(source?: string): Row[] {
    const all = [...this.parts.flatMap(({ rows }) => rows), ...this.appended];
    return source === undefined ? all : all.filter((row) => row.source === source);
  }

  /** A row that is left empty goes, and so does the mark on what is no longer a branch. */
  private dropTargets(row: Row, drops: (target: string, at: number) => boolean): void {
    if (!row.targets.some(drops)) return;
    row.targets = row.targets.filter((target, at) => !drops(target, at));
    const own = this.rows(row.source);
    if (own.flatMap(({ targets }) => targets).length < 2) for (const each of own) each.isMarked = false;
    if (row.targets.length > 0 || row.isMarked) return;
    for (const part of this.parts) part.rows = part.rows.filter((other) => other !== row);
  }

  /** Makes sure that the blocks are still named, the entry first, and that there is an arrow to know the text by. */
  private finish(blocks = [...this.successors.keys()], entry = blocks[0]): string {
    if (this.rows().at(0)?.source !== entry) this.parts[0].rows.unshift(rowOf(entry));
    const named = new Set(this.rows().flatMap(({ source, targets }) => [source, ...targets]));
    this.appended.push(...blocks.filter((name) => !named.has(name)).map(rowOf));
    const hasEdges = this.rows().some(({ targets }) => targets.length > 0);
    const isChanged = ({ statement, rows }: Part): boolean =>
      JSON.stringify(rows) !== JSON.stringify(rowsOf(statement)) ||
      (!hasEdges && statement === this.parts[0].statement);
    for (const part of this.parts.filter(isChanged).reverse()) this.rewrite(part);
    const end = this.lines.findLastIndex((line) => line.trim() !== '') + 1;
    return this.lines.toSpliced(end, 0, ...this.appended.map((row) => print(row))).join('\n');
  }

  private rewrite({ statement: { span, groups }, rows }: Part): void {
    const line = this.lines[span.line - 1];
    const [before, after] = [line.slice(0, span.column - 1), line.slice(span.endColumn - 1)];
    if (rows.length === 0) {
      // A line that began with `;` would be a comment.
      const rest = before + after.replace(/^[\s;]*/, '');
      this.lines.splice(span.line - 1, 1, ...(rest.trim() === '' ? [] : [rest.trimEnd()]));
      return;
    }
    const [sources, targets = []] = groups;
    const arrow =
      targets.length > 0
        ? line.slice((sources.at(-1)?.span.endColumn ?? 0) - 1, targets[0].span.column - 1)
        : undefined;
    const separator = before.trim() === '' ? `\n${before}` : '; ';
    this.lines[span.line - 1] = before + rows.map((row) => print(row, arrow)).join(separator) + after;
  }
}

function rowOf(source: string): Row {
  return { source, targets: [], isMarked: false };
}

function rowsOf(statement: EdgeStatement): Row[] {
  const { groups } = statement;
  const marked = markedBy(statement);
  return groups.slice(0, Math.max(groups.length - 1, 1)).flatMap((sources, at) =>
    sources.map((source) => ({
      source: source.name,
      targets: (groups.at(at + 1) ?? []).map(({ name }) => name),
      isMarked: marked.includes(source),
    })),
  );
}

function print({ source, targets, isMarked }: Row, arrow = ' -> '): string {
  const edges = targets.length > 0 ? arrow + targets.map(spellName).join(', ') : isMarked ? '' : ' ->';
  return `${spellName(source)}${edges}${isMarked ? ' [divergent]' : ''}`;
}
