import type { ReactNode } from 'react';
import type { Change, Drawing } from '../../../protocol/index.ts';
import { Code } from '../../code/Code.tsx';
import { CHANGE_SIGNS } from '../../code/CodeLine.tsx';
import { counted } from '../../controls/words.ts';
import { useGraphMarks } from '../../state/graph-marks.ts';
import { useWorkspace } from '../../state/workspace.ts';
import { OVERLAYS } from './overlays.ts';

const MARKED_CHANGES: readonly Change[] = ['added', 'changed', 'removed', 'moved'];

/** Explains only the marks that this graph has, and gives the selected line whole if its block cuts it short. */
export function Legend({ drawing }: { readonly drawing: Drawing }): ReactNode {
  const { blocks, omitted } = drawing;
  const { legend } = OVERLAYS[useWorkspace((workspace) => workspace.overlay)];
  const edges = blocks.flatMap((block) => block.edges);
  const lines = blocks.flatMap((block) => block.lines);
  const closings = new Set(useGraphMarks() ? [] : edges.map((edge) => edge.closes));
  const selection = useWorkspace((workspace) => workspace.selection);
  const cut = lines.findLast(({ id, wholeText }) => id === selection && wholeText)?.wholeText;
  return (
    <div className="legend">
      {cut && <Code text={cut} />}
      <span>{counted(blocks.filter((block) => block.change !== 'removed').length, 'block')}</span>
      {omitted > 0 && (
        <strong>
          The graph is too large to draw: {counted(omitted, 'block')} further from the selection are left out. Find a
          block, or click a line in the source or the diff, to move there.
        </strong>
      )}
      <ChangeMarks drawing={drawing} />
      {blocks.some((block) => block.divergent) && <span data-mark="divergent">◆ divergent branch</span>}
      {closings.has('back') && <span data-mark="back">back edge</span>}
      {closings.has('retreating') && (
        <span data-mark="retreating">retreating edge, whose target does not dominate it</span>
      )}
      {legend && <span>{legend}</span>}
    </div>
  );
}

/** `changed` says what that mark means here. */
export function ChangeMarks({ drawing, changed }: { readonly drawing: Drawing; readonly changed?: string }): ReactNode {
  const parts = drawing.blocks.flatMap((block) => [block, ...block.edges, ...block.lines]);
  const words: Partial<Record<Change, string>> = { changed, moved: 'moved in the text' };
  return MARKED_CHANGES.filter((change) => parts.some((part) => part.change === change)).map((change) => (
    <span key={change} data-mark={change}>
      {CHANGE_SIGNS[change]} {words[change] ?? change}
    </span>
  ));
}
