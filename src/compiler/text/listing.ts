import type { Origin } from '../ir/origin.ts';

/**
 * One function as printed text, with what views need to know about each line. IR, machine IR and imported dumps all
 * take this form, so one diff and one CFG view serve them all. It holds no reference to live IR.
 */
export interface Listing {
  readonly language: 'llvm' | 'mir' | 'asm';
  readonly lines: readonly string[];
  /** For each line, the id of the instruction or block (on its label) or function (on its header) there, or 0. */
  readonly ids: Int32Array;
  /** By line, the id of a second instruction that is issued with the first. */
  readonly partners?: ReadonlyMap<number, number>;
  /** For each line that has an id, where it came from. Empty for text that another compiler printed. */
  readonly origins: readonly (Origin | undefined)[];
  /** The id of each `%name` or `%7`, keyed as printed, so that a diff can tell renumbering from change. */
  readonly localIds: ReadonlyMap<string, number>;
  /** In printed order; the first is the entry. Empty when the text has no known control flow. */
  readonly blocks: readonly ListedBlock[];
}

export interface ListedBlock {
  readonly id: number;
  /** As a branch spells it, without the `%`. */
  readonly name: string;
  /** Its lines, counted from 0: the label if it has one, up to but not including `end`. */
  readonly start: number;
  readonly end: number;
  /** One for each edge. */
  readonly successors: readonly ListedEdge[];
  /**
   * Whether lanes may part at its terminator. Machine IR knows this; for IR the engine asks the uniformity analysis.
   */
  readonly divergent?: boolean;
}

export interface ListedEdge {
  /** An index into `blocks`. */
  readonly target: number;
  /** `true`, `false`, a case value, or empty. */
  readonly label: string;
}
