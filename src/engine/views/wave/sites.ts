/** Finds the line and the block that the page shows for each place in a trace. */
import { readableName } from '../../../compiler/text/escapes.ts';
import type { TracePoint } from '../../../exec/launch/trace.ts';
import { isUnavailable, type Block, type Line } from '../../../protocol/index.ts';
import type { Steps } from '../../steps.ts';
import { viewListing } from '../listing.ts';
import { shownFunction } from '../live-function.ts';

export interface Site {
  readonly line: Line;
  readonly block?: Block;
}

export class Sites {
  /** By a trace's site: the id of a live instruction, or a line of the assembly. */
  private readonly lines = new Map<number, Site>();
  private readonly blocksByName = new Map<string, Block>();

  constructor(steps: Steps, step: number, points: readonly Pick<TracePoint, 'function'>[]) {
    const byShownId = new Map<number | undefined, Site>();
    for (const name of new Set(points.map((point) => point.function))) {
      const found = steps.listing(step, name);
      if (isUnavailable(found)) continue;
      const { lines, blocks } = viewListing(found);
      for (const block of blocks) {
        this.blocksByName.set(`${name} ${block.name}`, block);
        // Backwards, so that an instruction of several lines is known by its first.
        for (const line of lines.slice(block.start, block.end).reverse()) byShownId.set(line.id, { line, block });
      }
      const shown = shownFunction(steps, step, name);
      if (isUnavailable(shown)) continue;
      for (const [live, id] of shown.shownIds) this.lines.set(live.id, byShownId.get(id) ?? UNKNOWN);
    }

    const assembly = steps.summaries[step].kind === 'ir' ? undefined : steps.assembly({ step, function: null });
    if (!assembly || isUnavailable(assembly)) return;
    assembly.lines.forEach((line, index) => {
      const site = byShownId.get(line.id);
      // A dump numbers each function's lines afresh.
      this.lines.set(index + 1, { line, block: site?.line.text.trim() === line.text.trim() ? site.block : undefined });
    });
  }

  at(site: number): Site {
    return this.lines.get(site) ?? UNKNOWN;
  }

  all(): [number, Site][] {
    return [...this.lines];
  }

  blockNamed(functionName: string, name: string): Block | undefined {
    return this.blocksByName.get(`${functionName} ${readableName(name)}`);
  }
}

const UNKNOWN: Site = { line: { text: '' } };
