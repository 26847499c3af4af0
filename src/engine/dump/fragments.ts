// Loop and region passes print only some blocks. This puts them back into the last known text of their function.
// Unnamed values are the difficulty: the fragment has their new numbers, and the rest of the function their old ones.

import { matchLines, UNMATCHED } from '../diff/match.ts';
import { scanEdges, scanFunction, type ScannedBlock, type ScannedText } from '../diff/scan.ts';
import { essence, replaceNumbered } from '../diff/spelling.ts';
import { headerOf } from './contents.ts';

export interface Placed {
  readonly text: string;
  /** Whether the fragment held every block. If not, the pass may have changed a block that it did not print. */
  readonly isComplete: boolean;
}

interface Source {
  readonly text: ScannedText;
  readonly block: ScannedBlock;
}

const CAPTION = /^; (Preheader:|Loop:|Exit blocks).*\n?/gm;

/**
 * Undefined when the numbers do not add up, which means that the pass changed more than it printed. A fragment does not
 * say where its blocks stand, so they are put as in `laterText`, the next print of the whole function.
 */
export function placeFragment(functionText: string, fragmentText: string, laterText?: string): Placed | undefined {
  const header = headerOf(functionText);
  const old = scanFunction(functionText, 'llvm');
  const fragment = scanFunction(`${header}\n${fragmentText.replace(CAPTION, '')}\n}`, 'llvm');
  // An exit block is printed once for each edge that reaches it.
  const printed = [...new Map(fragment.blocks.map((block) => [block.name, block])).values()];

  const newNames = newNamesOf(old, fragment);
  const found = wholeLayout(old, fragment, printed) ?? layOut(old, fragment, printed, newNames);
  if (!found) return undefined;
  const nameOf = ({ text, block }: Source): string => (text === old && newNames.get(block.name)) || block.name;
  const layout = laterText === undefined ? found : inOrderOf(scanFunction(laterText, 'llvm'), found, nameOf);

  let isResolved = true;
  const renamed = (line: string): string =>
    replaceNumbered(essence(line), 'llvm', (name) => {
      if (name.startsWith('%') && !newNames.has(name)) isResolved = false;
      return newNames.get(name) ?? name;
    });
  const bodies = layout.map(({ text, block }) => {
    const lines = text.lines.slice(block.start, block.end);
    if (text === fragment) return lines.join('\n');
    const relabel = (line: string): string =>
      line.replace(/^%(\d+):/, lines[0].startsWith('; <label>') ? '; <label>:$1' : '$1:');
    return lines.map((line) => relabel(renamed(line))).join('\n');
  });
  const isComplete = layout.every(({ text }) => text === fragment);
  return isResolved ? { text: `${header}\n${bodies.join('\n\n')}\n}`, isComplete } : undefined;
}

/** What the fragment calls the values and blocks that it shares with the old text. */
function newNamesOf(old: ScannedText, fragment: ScannedText): Map<string, string> {
  const names = new Map(old.implicitNames.map((name) => [name, name]));
  matchLines(old, fragment).forEach((partner, line) => {
    const [before, after] = [
      partner === UNMATCHED ? undefined : old.scanned[partner].defines,
      fragment.scanned[line].defines,
    ];
    if (before && after) names.set(before, after);
  });
  return names;
}

function numberedNames({ text, block }: Source): string[] {
  const definitions = text.scanned.slice(block.start, block.end).filter(({ isNumbered }) => isNumbered);
  return definitions.map(({ defines }) => defines ?? '');
}

/** The outermost region is all of the function, printed in the order of a search. Its numbers give the real order. */
function wholeLayout(old: ScannedText, fragment: ScannedText, printed: readonly ScannedBlock[]): Source[] | undefined {
  const reached = new Set(scanEdges(old)?.flatMap((edges) => edges.map(({ target }) => target)));
  const hasDeadBlocks = old.blocks.some((_, index) => index > 0 && !reached.has(index));
  const startsAtEntry = printed.length > 0 && printed[0].name === old.blocks.at(0)?.name;
  if (hasDeadBlocks || !startsAtEntry || !scanEdges(fragment)) return undefined;

  const sources = printed.map((block) => ({ text: fragment, block }));
  const firstNumber = (source: Source): number => Number(numberedNames(source)[0].slice(1));
  const numbered = sources.filter(isPinned).sort((a, b) => firstNumber(b) - firstNumber(a));
  const layout = sources.map((source) => (isPinned(source) && numbered.pop()) || source);
  const addsUp = layout.flatMap(numberedNames).every((name, at) => name === `%${old.implicitNames.length + at}`);
  return addsUp ? layout : undefined;
}

/** Numbers run in the order of the text, so only a block without any can stand anywhere. */
function isPinned(source: Source): boolean {
  return numberedNames(source).length > 0;
}

/** Puts each block that is free to move behind the one that it follows in `later`. */
function inOrderOf(later: ScannedText, layout: readonly Source[], nameOf: (source: Source) => string): Source[] {
  const byName = new Map(layout.map((source) => [nameOf(source), source]));
  const followers = new Map<Source, Source[]>();
  let group: Source[] = [];
  for (const source of later.blocks.flatMap(({ name }) => byName.get(name) ?? [])) {
    if (source === layout[0] || isPinned(source) || followers.size === 0) followers.set(source, (group = []));
    else group.push(source);
  }
  const moved = new Set([...followers.values()].flat());
  return layout.flatMap((source) => (moved.has(source) ? [] : [source, ...(followers.get(source) ?? [])]));
}

/** Orders the printed and the kept blocks so that every number falls in sequence, and names the kept values. */
function layOut(
  old: ScannedText,
  fragment: ScannedText,
  printed: readonly ScannedBlock[],
  newNames: Map<string, string>,
): Source[] | undefined {
  const waiting = new Map(printed.map((block) => [block.name, { text: fragment, block }]));
  const byFirstNumber = new Map([...waiting.values()].map((source) => [numberedNames(source).at(0), source]));
  const layout: Source[] = [];
  let next = old.implicitNames.length;
  let addsUp = true;

  const emit = (source: Source): void => {
    layout.push(source);
    if (source.text === fragment) waiting.delete(source.block.name);
    for (const name of numberedNames(source)) {
      if (source.text === old) newNames.set(name, `%${next}`);
      else addsUp &&= name === `%${next}`;
      next++;
    }
  };
  const emitWhatIsDue = (): void => {
    for (let due; (due = byFirstNumber.get(`%${next}`)) && waiting.has(due.block.name);) emit(due);
  };

  const mentioned = new Set(fragment.lines.flatMap((line) => line.match(/%(?:"[^"]*"|[-\w.$]+)/g) ?? []));
  const reprinted = new Set(old.blocks.filter(({ name }) => waiting.has(newNames.get(name) ?? '')));
  for (const block of old.blocks) {
    const replacement = reprinted.has(block) ? waiting.get(newNames.get(block.name) ?? '') : undefined;
    // A block without numbers can stay where it was, whatever is due.
    if (layout.length > 0 && numberedNames(replacement ?? { text: old, block }).length > 0) emitWhatIsDue();
    if (replacement && waiting.has(replacement.block.name)) emit(replacement);
    else if (!reprinted.has(block) && !wasMergedAway(old, block, newNames, mentioned)) emit({ text: old, block });
  }
  emitWhatIsDue();
  for (const source of waiting.values()) emit(source);
  return addsUp ? layout : undefined;
}

/** A block whose values now live in the fragment, and which the fragment does not name, is gone. */
function wasMergedAway(
  old: ScannedText,
  block: ScannedBlock,
  newNames: ReadonlyMap<string, string>,
  mentioned: ReadonlySet<string>,
): boolean {
  const isNamed = !/^%\d+$/.test(block.name);
  if (isNamed && mentioned.has(block.name)) return false;
  const values = old.scanned.slice(block.start + 1, block.end).filter(({ defines }) => defines);
  return values.length > 0 && values.every(({ defines }) => newNames.has(defines ?? ''));
}
