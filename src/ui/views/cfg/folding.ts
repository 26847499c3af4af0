import type { DrawnBlock } from '../../../protocol/index.ts';
import type { MenuItem } from '../../controls/Menu.tsx';
import { updateWorkspace, useWorkspace } from '../../state/workspace.ts';

export function toggleFold(header: number): void {
  const { foldedLoops } = useWorkspace.getState();
  updateWorkspace({
    foldedLoops: foldedLoops.includes(header)
      ? foldedLoops.filter((other) => other !== header)
      : [...foldedLoops, header],
  });
}

/** Empty for a graph without loops. */
export function foldingItems(blocks: readonly DrawnBlock[], selected: DrawnBlock | undefined): MenuItem[] {
  const headers = blocks.filter(({ id, structure }) => structure?.cycle?.header === id).map(({ id }) => id);
  if (headers.length === 0) return [];
  const around = selected?.structure?.cycle?.header;
  return [
    ...(around === undefined ? [] : [{ title: 'Fold or unfold the selection’s loop', run: () => toggleFold(around) }]),
    { title: 'Fold all loops', run: () => updateWorkspace({ foldedLoops: headers }) },
    { title: 'Unfold all loops', run: () => updateWorkspace({ foldedLoops: [] }) },
  ];
}
