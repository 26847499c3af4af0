// Names for the values of a function that is being edited. A printer numbers unnamed values afresh after each edit,
// which no reader could follow from one moment to the next, so here each keeps its first number.

import type { Func } from '../../compiler/ir/function.ts';
import type { Value } from '../../compiler/ir/value.ts';
import type { Listing } from '../../compiler/text/listing.ts';
import { listFunction, printValue } from '../../compiler/text/printer.ts';
import { code, listed, setOf } from './words.ts';

const NUMBERED = /^%\d+$/;

export class Names {
  private readonly fn: Func;
  /** By id. */
  private readonly numbers = new Map<number, string>();
  private latest: { version: number; listing: Listing } | undefined;

  constructor(fn: Func) {
    this.fn = fn;
    const numbered = [...listFunction(fn).localIds].filter(([name]) => NUMBERED.test(name));
    for (const [name, id] of numbered) this.numbers.set(id, name);
  }

  /** For a table. */
  readonly plain = (value: Value): string => {
    const isLocal = value.kind === 'instruction' || value.kind === 'block' || value.kind === 'argument';
    if (isLocal && value.name === '') return this.numberOf(value.id);
    const name = printValue(value, this.fn.module);
    return value.kind === 'block' ? name.slice(1) : name;
  };

  /** For a sentence. */
  readonly of = (value: Value): string => code(this.plain(value));

  readonly all = (values: Iterable<Value>, conjunction?: string): string =>
    listed([...new Set(values)].map(this.of), conjunction);

  readonly set = (values: Iterable<Value>): string => setOf([...values].map(this.plain));

  readonly listing = (): Listing => {
    const { version } = this.fn;
    if (this.latest?.version !== version) this.latest = { version, listing: this.renumbered(listFunction(this.fn)) };
    return this.latest.listing;
  };

  private numberOf(id: number): string {
    const name = this.numbers.get(id) ?? `%${this.numbers.size}`;
    this.numbers.set(id, name);
    return name;
  }

  private renumbered(listing: Listing): Listing {
    const lasting = (name: string): string => {
      const id = NUMBERED.test(name) ? listing.localIds.get(name) : undefined;
      return id === undefined ? name : this.numberOf(id);
    };
    return {
      ...listing,
      localIds: new Map([...listing.localIds].map(([name, id]) => [lasting(name), id])),
      lines: listing.lines.map((line) => line.replace(/"[^"]*"|%\d+/g, lasting)),
      blocks: listing.blocks.map((block) => ({ ...block, name: lasting(`%${block.name}`).slice(1) })),
    };
  }
}
