import type { Func } from '../ir/function.ts';
import type { Listing } from '../text/listing.ts';
import { listFunction } from '../text/printer.ts';
import type { FunctionSnapshot, Program } from './pass.ts';

/** A program at one step. A function that did not change shares its snapshot with the step before. */
export interface Snapshot {
  readonly kind: 'ir' | 'machine' | 'assembly';
  /** The functions with bodies, by name, in module order. */
  readonly functions: ReadonlyMap<string, FunctionSnapshot>;
  /** Differs between two snapshots if anything outside function bodies was edited in between. */
  readonly globalsVersion: number;
}

/** Takes the snapshots of one run, printing only the IR functions whose version moved. */
export class Snapshotter {
  private readonly latest = new Map<Func, { version: number; snapshot: FunctionSnapshot }>();

  take({ module, machine }: Program): Snapshot {
    const functions = new Map<string, FunctionSnapshot>();
    if (machine) {
      for (const fn of machine.functions) functions.set(snapshotName(fn.source), fn.snapshot());
    } else {
      for (const fn of module.definitions()) functions.set(snapshotName(fn), this.list(fn));
    }
    const kind = !machine ? 'ir' : machine.assembly === undefined ? 'machine' : 'assembly';
    return { kind, functions, globalsVersion: module.version };
  }

  private list(fn: Func): FunctionSnapshot {
    const known = this.latest.get(fn);
    if (known?.version === fn.version) return known.snapshot;
    const listing = listFunction(fn);
    // Edits may cancel out, so the text decides whether anything changed.
    const isSame = known && isSameListing(known.snapshot.listing(), listing);
    const snapshot = isSame ? known.snapshot : { listing: (): Listing => listing };
    this.latest.set(fn, { version: fn.version, snapshot });
    return snapshot;
  }
}

/** A function without a name goes by its id, which is stable where its printed number is not. */
export function snapshotName(fn: Func): string {
  return fn.name || `<unnamed ${fn.id}>`;
}

function isSameListing(a: Listing, b: Listing): boolean {
  return (
    a.lines.length === b.lines.length && a.lines.every((line, at) => line === b.lines[at] && a.ids[at] === b.ids[at])
  );
}
