/** What each pass did to one instruction or block, read off the steps' diffs. */
import {
  isUnavailable,
  type Diff,
  type HistoryEntry,
  type HistoryRequest,
  type Listing,
} from '../../protocol/index.ts';
import type { Steps } from '../steps.ts';
import { lineageOf } from '../values/lineage.ts';
import { diffAt } from './diff.ts';

export function historyOf(steps: Steps, request: HistoryRequest): HistoryEntry[] {
  const entries: HistoryEntry[] = [];
  for (const step of request.steps) {
    const diff = diffAt(steps, { step, function: request.function, base: null });
    const happened = isUnavailable(diff) ? null : whatHappened(diff, request.id, step === 0);
    if (!happened) continue;
    const remarks = steps.remarks(step, request.function).filter((remark) => remark.ids.includes(request.id));
    entries.push({ step, ...happened, remarks: remarks.map((remark) => remark.message) });
  }
  return [...entries, ...outcomeOf(steps, request)];
}

/** What the last step holds in place of something that is gone: as a rule, its instructions in the assembly. */
function outcomeOf(steps: Steps, { function: name, id }: HistoryRequest): HistoryEntry[] {
  const lineage = lineageOf(steps);
  const step = steps.summaries.findLastIndex(({ failure }) => !failure);
  const last = lineage && steps.listing(step, name);
  if (!last || isUnavailable(last) || last.listing.ids.includes(id)) return [];
  const { lines, ids } = last.listing;
  const heirs = lines.filter((_, at) => lineage.descendsFrom(ids[at], id)).map((line) => line.trim());
  return heirs.length > 0 ? [{ step, event: 'became', lines: heirs, remarks: [] }] : [];
}

function whatHappened(diff: Diff, id: number, isInput: boolean): Pick<HistoryEntry, 'event' | 'lines'> | null {
  const before = diff.before.lines.findIndex((line) => line.id === id);
  const after = diff.after.lines.findIndex((line) => line.id === id);
  if (after < 0) {
    const event = diff.before.kind === 'ir' && diff.after.kind === 'machine' ? 'lowered' : 'removed';
    return before < 0 ? null : { event, lines: [] };
  }

  const lines = [diff.after.lines[after].text.trim()];
  if (before < 0 || isInput) return { event: 'made', lines };
  if (blockHolding(diff.before, before) !== blockHolding(diff.after, after)) return { event: 'moved', lines };
  const row = diff.rows.find((candidate) => candidate.after === after);
  if (row?.change === 'same') return null;
  return { event: row?.change === 'changed' ? 'changed' : 'moved', lines };
}

function blockHolding(listing: Listing, line: number): number | undefined {
  return listing.blocks.find((block) => block.start <= line && line < block.end)?.id;
}
