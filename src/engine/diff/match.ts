// Finds which lines of two printed versions are the same value, when the text carries no ids.
// Names decide first. Numbered values are then told apart by what they compute, and last by where they stand.

import type { ScannedText } from './scan.ts';
import { longestUncrossed, pairWithinGaps, type Pair } from './sequences.ts';
import { leadingWord } from './spelling.ts';

export const UNMATCHED = -1;

/** How many levels of operands describe a value, from the surest evidence to the weakest. */
const OPERAND_DEPTHS = [3, 1, 1, 0];

/** For each line of `after`, the line of `before` that it continues, or `UNMATCHED`. */
export function matchLines(before: ScannedText, after: ScannedText): Int32Array {
  const matching = new Matching(before, after);
  matching.pairUnique((side, line) => {
    const { defines, isNumbered } = side.text.scanned[line];
    return isNumbered ? undefined : defines;
  });
  for (const depth of OPERAND_DEPTHS) matching.pairUniqueByOperands(depth);
  matching.pairBlocksByContents();
  matching.pairInPlace((side, line) => side.describe(line, (operand) => side.identity(operand) ?? '?'));
  matching.pairInPlace((side, line) => side.text.scanned[line].shape);
  matching.pairInPlace((side, line) => side.text.scanned[line].shape && leadingWord(side.text.lines[line]));
  return matching.after.partner;
}

type Key = (side: Side, line: number) => string | undefined;

class Side {
  readonly text: ScannedText;
  /** For each line, its line on the other side. */
  readonly partner: Int32Array;
  private readonly isBefore: boolean;
  private readonly definitions = new Map<string, number>();

  constructor(text: ScannedText, isBefore: boolean) {
    this.text = text;
    this.isBefore = isBefore;
    this.partner = new Int32Array(text.lines.length).fill(UNMATCHED);
    text.scanned.forEach(({ defines }, line) => defines && this.definitions.set(defines, line));
  }

  /** A name for a matched line that both sides agree on. */
  identity(line: number): string | undefined {
    if (this.partner[line] === UNMATCHED) return undefined;
    return `=${this.isBefore ? line : this.partner[line]}`;
  }

  /** A line's shape and operands. An argument stands for itself, and metadata defined elsewhere for nothing. */
  describe(line: number, operand: (definition: number) => string): string | undefined {
    const { shape, uses } = this.text.scanned[line];
    const operands = uses.map((name) => {
      const definition = this.definitions.get(name);
      if (definition !== undefined) return operand(definition);
      return name.includes('%') ? name : '';
    });
    return shape && `${shape} ${operands.join()}`;
  }

  /** Describes each line down to `depth` levels of operands. `numbers` keeps descriptions short and is shared. */
  signatures(depth: number, numbers: Map<string, number>): (string | undefined)[] {
    const shorten = (text: string | undefined): string | undefined => {
      if (text !== undefined && !numbers.has(text)) numbers.set(text, numbers.size);
      return text && String(numbers.get(text));
    };
    let level = this.text.scanned.map(({ shape }) => shorten(shape));
    for (let round = 0; round < depth; round++) {
      const operands = level;
      const operand = (line: number): string => this.identity(line) ?? operands[line] ?? '';
      level = level.map((_, line) => this.identity(line) ?? shorten(this.describe(line, operand)));
    }
    return level;
  }
}

class Matching {
  readonly before: Side;
  readonly after: Side;

  constructor(before: ScannedText, after: ScannedText) {
    this.before = new Side(before, true);
    this.after = new Side(after, false);
  }

  /** Pairs free lines whose key occurs once on each side, wherever they stand. */
  pairUnique(key: Key): void {
    const [earlier, later] = [this.before, this.after].map((side) => {
      const lineOf = new Map<string, number>();
      side.partner.forEach((partner, line) => {
        const found = partner === UNMATCHED ? key(side, line) : undefined;
        if (found !== undefined) lineOf.set(found, lineOf.has(found) ? UNMATCHED : line);
      });
      return lineOf;
    });
    for (const [found, line] of later) this.pair(earlier.get(found) ?? UNMATCHED, line);
  }

  pairUniqueByOperands(depth: number): void {
    const numbers = new Map<string, number>();
    const signatures = new Map([this.before, this.after].map((side) => [side, side.signatures(depth, numbers)]));
    this.pairUnique((side, line) => (side.text.scanned[line].isLabel ? undefined : signatures.get(side)?.[line]));
  }

  /** A numbered block continues the one that most of its matched instructions came from. */
  pairBlocksByContents(): void {
    const labelOf = new Int32Array(this.before.partner.length).fill(UNMATCHED);
    for (const { hasLabel, start, end } of this.before.text.blocks) if (hasLabel) labelOf.fill(start, start, end);
    for (const { hasLabel, start, end } of this.after.text.blocks) {
      const votes = new Map<number, number>();
      for (const partner of this.after.partner.subarray(start, end)) {
        if (partner !== UNMATCHED) votes.set(labelOf[partner], (votes.get(labelOf[partner]) ?? 0) + 1);
      }
      const [winner] = [...votes].reduce((best, vote) => (vote[1] > best[1] ? vote : best), [UNMATCHED, 0]);
      if (hasLabel) this.pair(winner, start);
    }
  }

  /** Pairs free lines with equal keys that lie between the same matched neighbours. */
  pairInPlace(key: Key): void {
    const { before, after } = this;
    const matched = [...after.partner].map((partner, line): Pair => [partner, line]).filter(([at]) => at !== UNMATCHED);
    const freeKey = (side: Side) => (line: number) => (side.partner[line] === UNMATCHED ? key(side, line) : undefined);
    const lengths: Pair = [before.partner.length, after.partner.length];
    for (const pair of pairWithinGaps(longestUncrossed(matched), lengths, freeKey(before), freeKey(after))) {
      this.pair(...pair);
    }
  }

  private pair(earlier: number, later: number): void {
    if (this.before.partner[earlier] !== UNMATCHED || this.after.partner[later] !== UNMATCHED) return;
    this.before.partner[earlier] = later;
    this.after.partner[later] = earlier;
  }
}
