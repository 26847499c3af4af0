/** What the graph of an edge list can do to its text. The bar, the keys and the pointer all end up here. */
import { create } from 'zustand';
import { isUnavailable, type Drawing, type DrawnBlock, type GraphEdit } from '../../../../protocol/index.ts';
import { callEngine, describeFailure } from '../../../client/engine.ts';
import { notify } from '../../../state/notices.ts';
import { select, untilCompiled } from '../../../state/selection.ts';
import { useSession } from '../../../state/session.ts';
import { ask } from '../../../state/useQuery.ts';

/** By names, which outlast an edit where ids do not. */
export type NamedEdge = Pick<Extract<GraphEdit, { kind: 'move-edge' }>, 'from' | 'to' | 'nth'>;

interface EditorState {
  /** Counts only while no block is selected. */
  readonly edge: NamedEdge | null;
  readonly renaming: boolean;
  /** What was last done, for screen readers. */
  readonly done: string;
}

export const useGraphEditor = create<EditorState>(() => ({ edge: null, renaming: false, done: '' }));

export function namedEdge({ blocks }: Drawing, { name, edges }: DrawnBlock, index: number): NamedEdge {
  const { to } = edges[index];
  return { from: name, to: blocks[to].name, nth: edges.slice(0, index).filter((edge) => edge.to === to).length };
}

export function isSameEdge(a: NamedEdge, b: NamedEdge | null): boolean {
  return a.from === b?.from && a.to === b.to && a.nth === b.nth;
}

export function selectEdge(edge: NamedEdge): void {
  select(null);
  useGraphEditor.setState({ edge });
}

let lastChange = Promise.resolve();

/**
 * Changes take turns, since each is made to the text that the one before left. Selects the block that `change` names.
 */
function enqueue(change: (history: typeof import('../../../editor/history.ts')) => Promise<string | undefined>): void {
  const { openings } = useSession.getState();
  const run = async (): Promise<void> => {
    const history = await import('../../../editor/history.ts');
    if (useSession.getState().openings !== openings) return;
    useGraphEditor.setState({ edge: null });
    const name = await change(history);
    await untilCompiled();
    const listing = await ask('listing', { step: 0, function: useSession.getState().summary?.functions[0] ?? null });
    const block = isUnavailable(listing) ? undefined : listing.blocks.find((each) => each.name === name);
    if (block && useSession.getState().openings === openings) select(block);
  };
  lastChange = lastChange
    .then(run)
    .catch((error: unknown) => notify({ tone: 'problem', text: describeFailure(error) }));
}

function edit(change: GraphEdit): void {
  enqueue(async ({ rewriteSource }) => {
    let outcome: string | undefined;
    await rewriteSource(async (text) => {
      const edited = await callEngine((api) => api.editGraph(text, change));
      if (isUnavailable(edited)) {
        notify({ tone: 'info', text: edited.unavailable, leavesWithDocument: true });
        return text;
      }
      outcome = edited.subject;
      useGraphEditor.setState({ done: edited.summary });
      return edited.text;
    });
    return outcome;
  });
}

export function addBlock(): void {
  edit({ kind: 'add-block' });
}

/** Without `to`, it leads to a new block. */
export function addEdge(from: string, to?: string): void {
  edit({ kind: 'add-edge', from, to });
}

export function moveEdge(edge: NamedEdge, newTarget?: string): void {
  edit({ kind: 'move-edge', ...edge, newTarget });
}

export function rename(name: string, newName: string): void {
  edit({ kind: 'rename', name, newName });
}

export function toggleDivergence({ name, divergent }: DrawnBlock): void {
  edit({ kind: 'mark', name, divergent: !divergent });
}

export function deleteSelected(block: DrawnBlock | undefined): void {
  const { edge } = useGraphEditor.getState();
  if (block) edit({ kind: 'delete-block', name: block.name });
  else if (edge) moveEdge(edge);
}

export function travel(direction: 'undo' | 'redo'): void {
  enqueue(async ({ travelInHistory }) => {
    await travelInHistory(direction);
    return undefined;
  });
}
