/** Compares whole programs. A function that changed is compared as it is alone, so that the two diffs agree. */
import { isUnavailable, type Answer, type ChangeCounts, type DiffRow } from '../../protocol/index.ts';
import { diffRows } from '../diff/align.ts';
import { headerName, scanModule, textLines } from '../diff/scan.ts';
import type { ScopedListing } from '../diff/spelling.ts';
import { listText, type TextListing } from '../diff/text-listing.ts';
import { EMPTY_LISTING, type StepListing, type Steps } from '../steps.ts';

export interface Compared {
  readonly before: StepListing;
  readonly after: StepListing;
  readonly rows: DiffRow[];
}

/** A function's own listing, and where it starts in the program's text. */
interface Part {
  readonly start: number;
  readonly listing: ScopedListing;
  /** The same for both versions of the function. Negative, so that no line has it. */
  readonly id: number;
}

/** A program's text with one line in place of each part. */
interface Outline {
  readonly listing: TextListing;
  /** For each of its lines: the line of the program, or the part, that it stands for. */
  readonly sources: readonly (number | Part)[];
}

/** Plain text, since ids last from step to step only within a function. */
export function moduleListing(steps: Steps, step: number): Answer<StepListing> {
  const whole = steps.wholeText(step);
  if (isUnavailable(whole)) return whole;
  const language = whole.kind === 'assembly' ? 'asm' : whole.kind === 'machine' ? 'mir' : 'llvm';
  return { kind: whole.kind, listing: { ...EMPTY_LISTING, language, lines: textLines(whole.text, language) } };
}

export function diffModules(steps: Steps, base: number, step: number): Answer<Compared> {
  const [earlier, after] = [moduleListing(steps, base), moduleListing(steps, step)];
  if (isUnavailable(after)) return after;
  const before = isUnavailable(earlier) ? { kind: after.kind, listing: EMPTY_LISTING } : earlier;

  const [oldParts, newParts] = changedParts(steps, base, step, [before.listing, after.listing]);
  const was = outlineOf(before.listing, oldParts, undefined);
  const is = outlineOf(after.listing, newParts, was.listing);
  const rows = diffRows(withPartIds(was), withPartIds(is)).flatMap((row): DiffRow[] => {
    const [from, to] = [was.sources[row.before ?? -1], is.sources[row.after ?? -1]];
    if (typeof from !== 'object' && typeof to !== 'object') return [renumbered(row, was.sources, is.sources)];
    const [left, right] = [inProgram(from, before, was), inProgram(to, after, is)];
    return diffRows(left.listing, right.listing).map((inner) => renumbered(inner, left.lines, right.lines));
  });
  return { before, after, rows };
}

export function countRows({ before, after, rows }: Compared): ChangeCounts {
  const changed = rows.filter(({ change }) => change !== 'same');
  return {
    added: changed.filter((row) => after.listing.lines[row.after ?? -1]).length,
    removed: changed.filter((row) => before.listing.lines[row.before ?? -1]).length,
  };
}

/** A function that either text holds in another form than its listing is left to be compared as text. */
function changedParts(steps: Steps, base: number, step: number, programs: readonly ScopedListing[]): Part[][] {
  const between = steps.summaries.slice(Math.min(base, step) + 1, Math.max(base, step) + 1);
  const names = new Set(between.flatMap(({ changes }) => changes));
  const finders = programs.map(finderFor);
  const parts: Part[][] = [[], []];
  [...names].forEach((name, index) => {
    const pair = steps.compare(base, step, name);
    if (isUnavailable(pair)) return;
    const found = pair.map(({ listing }, side) => ({ listing, start: finders[side](listing), id: -1 - index }));
    if (found.some(({ listing, start }) => listing.lines.length > 0 && start < 0)) return;
    found.forEach((part, side) => part.start >= 0 && parts[side].push(part));
  });
  return parts;
}

/** Gives the line of the program at which a function's listing starts, or -1. */
function finderFor(program: ScopedListing): (listing: ScopedListing) => number {
  const keyOf = (line: string): string | undefined => (program.language === 'llvm' ? headerName(line) : line);
  const lineOf = new Map(program.lines.map((line, at) => [keyOf(line), at]));
  return ({ lines }) => {
    const header = lines.findIndex((line) => keyOf(line) !== undefined);
    const start = header < 0 ? -1 : (lineOf.get(keyOf(lines[header])) ?? -1) - header;
    return start >= 0 && program.lines[start + lines.length - 1] === lines.at(-1) ? start : -1;
  };
}

function outlineOf(
  { lines, language }: ScopedListing,
  parts: readonly Part[],
  earlier: TextListing | undefined,
): Outline {
  const partAt = new Map(parts.map((part) => [part.start, part]));
  const sources: (number | Part)[] = [];
  for (let line = 0; line < lines.length; line += partAt.get(line)?.listing.lines.length ?? 1) {
    sources.push(partAt.get(line) ?? line);
  }
  const text = sources
    .map((source) => (typeof source === 'object' ? `<${source.id}>\n` : `${lines[source]}\n`))
    .join('');
  const comparable = earlier?.language === language ? earlier : undefined;
  const listing = listText(scanModule(text, language), comparable, earlier?.lastId);
  return { sources, listing: sources.length > 0 ? listing : { ...listing, lines: [] } };
}

function withPartIds({ listing, sources }: Outline): ScopedListing {
  const ids = Int32Array.from(sources, (source, line) => (typeof source === 'object' ? source.id : listing.ids[line]));
  return { ...listing, ids };
}

/** A part as the program spells it, where metadata and attribute groups have other numbers. */
function inProgram(
  part: number | Part | undefined,
  program: StepListing,
  outline: Outline,
): { listing: ScopedListing; lines: number[] } {
  if (typeof part !== 'object') return { listing: EMPTY_LISTING, lines: [] };
  const lines = part.listing.lines.map((_, offset) => part.start + offset);
  const text = lines.map((line) => program.listing.lines[line]);
  return { lines, listing: { ...part.listing, lines: text, outerIds: outline.listing.localIds } };
}

function renumbered(row: DiffRow, before: Outline['sources'], after: Outline['sources']): DiffRow {
  const lineAt = (sources: Outline['sources'], index = -1): number | undefined => {
    const source = sources[index];
    return typeof source === 'object' ? undefined : source;
  };
  return {
    ...row,
    before: lineAt(before, row.before),
    after: lineAt(after, row.after),
    movedFrom: lineAt(before, row.movedFrom),
  };
}
