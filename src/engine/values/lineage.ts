/** Every instruction and block that any step of a compile lists, and the value of the input that each was made from. */
import type { Origin } from '../../compiler/ir/origin.ts';
import type { Span } from '../../compiler/support/diagnostics.ts';
import type { Listing } from '../../compiler/text/listing.ts';
import { isUnavailable } from '../../protocol/index.ts';
import type { Steps } from '../steps.ts';

/** An instruction, block or function as it first appeared. */
export interface Birth {
  readonly id: number;
  readonly step: number;
  readonly function: string;
  readonly text: string;
  readonly origin: Origin;
  /** The id of the input's value that it comes from, which for such a value is its own. An argument has no birth. */
  readonly root: number | undefined;
}

export class Lineage {
  /** In order of step, function and line. */
  readonly births = new Map<number, Birth>();
  private readonly inputsBySpan = new Map<string, number>();

  constructor(steps: Steps) {
    const seen = new Set<Listing>();
    const names = steps.functionNames();
    for (const { index } of steps.summaries) {
      for (const name of names) {
        const found = steps.listing(index, name);
        if (isUnavailable(found) || seen.has(found.listing)) continue;
        seen.add(found.listing);
        this.record(found.listing, index, name, index === steps.sourceStep);
      }
    }
  }

  descendsFrom(id: number, ancestor: number): boolean {
    if (this.births.get(id)?.root === ancestor) return true;
    const reached = new Set([id]);
    for (const each of reached) for (const parent of this.births.get(each)?.origin.parents ?? []) reached.add(parent);
    return reached.has(ancestor);
  }

  private record({ ids, lines, origins }: Listing, step: number, name: string, isSource: boolean): void {
    ids.forEach((id, line) => {
      const origin = origins[line];
      if (!origin || this.births.has(id)) return;
      const root = isSource ? id : this.rootOf(origin);
      this.births.set(id, { id, step, function: name, text: lines[line], origin, root });
      if (isSource && origin.span) this.inputsBySpan.set(spanKey(origin.span), id);
    });
  }

  /** A parent that one pass both made and removed is never listed, but it handed on its place in the source. */
  private rootOf({ parents: [parent], span }: Origin): number | undefined {
    return this.births.get(parent)?.root ?? (span && (this.inputsBySpan.get(spanKey(span)) ?? parent));
  }
}

function spanKey({ file = '', line, column, endColumn }: Span): string {
  return `${file}:${line}:${column}:${endColumn}`;
}

const lineages = new WeakMap<Steps, Lineage>();

/** A dump has none: its ids come from matching text, and never change. */
export function lineageOf(steps: Steps | undefined): Lineage | undefined {
  if (steps?.sourceStep === undefined) return undefined;
  const lineage = lineages.get(steps) ?? new Lineage(steps);
  lineages.set(steps, lineage);
  return lineage;
}
