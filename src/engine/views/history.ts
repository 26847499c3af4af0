/** What each pass did to one instruction or block, read off the steps' diffs. */
import {
  isUnavailable,
  type Diff,
  type Engine,
  type HistoryEntry,
  type HistoryRequest,
  type Listing,
} from '../../protocol/index.ts';

export function historyOf(engine: Pick<Engine, 'diff' | 'remarks'>, request: HistoryRequest): HistoryEntry[] {
  const entries: HistoryEntry[] = [];
  for (const step of request.steps) {
    const place = { step, function: request.function };
    const diff = engine.diff({ ...place, base: null });
    const happened = isUnavailable(diff) ? null : whatHappened(diff, request.id, step === 0);
    if (!happened) continue;
    const remarks = engine.remarks(place).filter((remark) => remark.ids.includes(request.id));
    entries.push({ step, ...happened, remarks: remarks.map((remark) => remark.message) });
  }
  return entries;
}

function whatHappened(diff: Diff, id: number, isInput: boolean): Pick<HistoryEntry, 'event' | 'text'> | null {
  const before = diff.before.lines.findIndex((line) => line.id === id);
  const after = diff.after.lines.findIndex((line) => line.id === id);
  if (after < 0) {
    const event = diff.before.kind === 'ir' && diff.after.kind === 'machine' ? 'lowered' : 'removed';
    return before < 0 ? null : { event, text: diff.before.lines[before].text.trim() };
  }

  const text = diff.after.lines[after].text.trim();
  if (before < 0 || isInput) return { event: 'made', text };
  if (blockHolding(diff.before, before) !== blockHolding(diff.after, after)) return { event: 'moved', text };
  const row = diff.rows.find((candidate) => candidate.after === after);
  if (row?.change === 'same') return null;
  return { event: row?.change === 'changed' ? 'changed' : 'moved', text };
}

function blockHolding(listing: Listing, line: number): number | undefined {
  return listing.blocks.find((block) => block.start <= line && line < block.end)?.id;
}
