/** Keeps the selection, the breakpoints and the folded loops on the same instructions from one compile to the next. */
import { markedIds, sourceOf } from '../../formats/workspace.ts';
import { IN_INPUT_ONLY, isSameSource } from '../../protocol/index.ts';
import { callEngine } from '../client/engine.ts';
import { notify } from './notices.ts';
import { locateSelection } from './selection.ts';
import { useSession } from './session.ts';
import { updateWorkspace, useWorkspace } from './workspace.ts';

const MARK_FIELDS = ['selection', 'selectsLine', 'breakpoints', 'foldedLoops'] as const;

const CLEARED =
  'Reconverge 0.1.0 saved this, and passes have changed since. Any selection, breakpoint or folded loop on code that they made is cleared.';

export function startFollowingMarks(): void {
  let isRunning = false;
  let isDue = false;
  // One request at a time, since each starts from the ids that the last one gave.
  const follow = async (): Promise<void> => {
    isDue = true;
    if (isRunning) return;
    isRunning = true;
    while (isDue) {
      isDue = false;
      // A worker that stops is reported elsewhere, and the next compile asks again.
      await followMarks()
        .then(locateSelection)
        .catch(() => undefined);
    }
    isRunning = false;
  };
  useSession.subscribe((now, before) => {
    if (now.generation !== before.generation || now.openings !== before.openings) void follow();
  });
  useWorkspace.subscribe((now, before) => {
    if (MARK_FIELDS.some((field) => String(now[field]) !== String(before[field]))) void follow();
  });
}

async function followMarks(): Promise<void> {
  const { summary, openings } = useSession.getState();
  const before = useWorkspace.getState();
  // Until this document has steps, the engine still has those of the last one.
  if (!summary) return;
  const marks = markedIds(before).map((id) => ({ id, anchor: before.anchors[id] }));
  const found = marks.length > 0 ? await callEngine((api) => api.followMarks(marks)) : [];
  const now = useWorkspace.getState();
  if (useSession.getState().openings !== openings || !isSameSource(sourceOf(now), sourceOf(before))) return;

  const moved = new Map(marks.map(({ id }, at) => [id, found[at]]));
  const follow = (id: number): number[] => (moved.has(id) ? [moved.get(id)?.id ?? []].flat() : [id]);
  const change = {
    selection: [now.selection ?? []].flat().flatMap(follow).at(0) ?? null,
    breakpoints: now.breakpoints.flatMap(follow),
    foldedLoops: now.foldedLoops.flatMap(follow),
    anchors: Object.fromEntries(found.flatMap((mark) => (mark?.anchor ? [[mark.id, mark.anchor]] : []))),
  };
  const fields = Object.keys(change) as (keyof typeof change)[];
  if (fields.some((field) => JSON.stringify(change[field]) !== JSON.stringify(now[field]))) updateWorkspace(change);
  if (marks.some(({ anchor }, at) => anchor === IN_INPUT_ONLY && !found[at]))
    notify({ tone: 'info', text: CLEARED, leavesWithDocument: true });
}
