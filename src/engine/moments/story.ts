// Gathers an algorithm's moments as it runs.

import { counted } from '../../compiler/pass/wording.ts';
import type { Listing } from '../../compiler/text/listing.ts';
import type { BlockRole, MomentMarks } from '../../protocol/index.ts';

export const MAX_MOMENTS = 2000;
/** The characters of code and tables that a story keeps, which bounds its time and its memory. */
const MAX_CHARACTERS = 8_000_000;

/** A block or a line. */
export interface Subject {
  readonly id: number;
}

export interface Table {
  readonly title: string;
  readonly columns: readonly string[];
  /** The first cell names the row, so that it can be compared with the moment before. */
  readonly rows: readonly (readonly string[])[];
}

/** What the algorithm knows. */
export interface State {
  readonly tables: readonly Table[];
  readonly tags?: readonly (readonly [Subject, string])[];
  readonly faded?: readonly Subject[];
  /** The values that are known to differ between lanes, and the blocks whose branches do. */
  readonly divergent?: readonly Subject[];
}

/** What one sentence is about. */
export interface Concern {
  readonly current?: Iterable<Subject>;
  readonly consulted?: Iterable<Subject>;
  readonly edges?: readonly (readonly [from: Subject, to: Subject])[];
  readonly lines?: readonly Subject[];
  /** The sentence is still about the last edit, so the graph goes on showing what that changed. */
  readonly lingers?: boolean;
}

export interface Told {
  readonly sentence: string;
  readonly listing: Listing;
  /** What the graph is compared with. */
  readonly earlier: Listing;
  readonly marks: MomentMarks;
  readonly divergent: ReadonlySet<number | undefined>;
  readonly tables: readonly Table[];
}

export class Story {
  readonly moments: Told[] = [];
  /** Asked at each moment. */
  state: () => State = () => ({ tables: [] });
  /** Gives the same object for as long as the code is the same. */
  list: () => Listing;
  /** Whether blocks show their code. Sentences about values cannot be followed without it. */
  showsCode: 'always' | 'optional' | 'never' = 'optional';
  private readonly idOf: (subject: Subject) => number;
  private characters = 0;
  private leftOut = 0;

  constructor(list: () => Listing, idOf = ({ id }: Subject): number => id) {
    this.list = list;
    this.idOf = idOf;
  }

  say(sentence: string, concern: Concern = {}): void {
    if (this.moments.length < MAX_MOMENTS - 2 && this.characters < MAX_CHARACTERS) this.record(sentence, concern);
    else this.leftOut++;
  }

  /** The result is shown even if some moments before it are not. */
  end(sentence: string, concern: Concern = {}): void {
    if (this.leftOut > 0) {
      const moments = counted(this.leftOut, 'moment');
      this.record(`Here the story skips ${moments} and goes to the result, since no more fit in memory.`, {});
    }
    this.record(sentence, concern);
  }

  private record(sentence: string, { current = [], consulted = [], edges = [], lines = [], lingers }: Concern): void {
    const { idOf } = this;
    const { tables, tags = [], faded = [], divergent = [] } = this.state();
    const listing = this.list();
    const last = this.moments.at(-1);
    const cast = (subjects: Iterable<Subject>, role: BlockRole): [number, BlockRole][] =>
      [...subjects].map((subject) => [idOf(subject), role]);
    const marks: MomentMarks = {
      roles: new Map([...cast(faded, 'faded'), ...cast(consulted, 'consulted'), ...cast(current, 'current')]),
      tags: new Map(tags.map(([block, tag]) => [idOf(block), tag])),
      edges: edges.map(([from, to]) => [idOf(from), idOf(to)]),
      lines: lines.map(idOf),
    };
    const earlier = (lingers && last?.listing === listing ? last.earlier : last?.listing) ?? listing;
    this.moments.push({ sentence, listing, earlier, marks, tables, divergent: new Set(divergent.map(idOf)) });

    const texts = [listing === last?.listing ? [] : listing.lines, ...tables.flatMap(({ rows }) => rows)];
    for (const row of texts) for (const text of row) this.characters += text.length;
  }
}
