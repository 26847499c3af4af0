import './editing.css';
import { Pencil, Plus, Redo2, Split, Trash2, Undo2 } from 'lucide-react';
import { useRef, type ReactNode } from 'react';
import type { Drawing, DrawnBlock } from '../../../../protocol/index.ts';
import { IconButton } from '../../../controls/IconButton.tsx';
import { Menu, type MenuItem } from '../../../controls/Menu.tsx';
import { Select } from '../../../controls/Select.tsx';
import { select } from '../../../state/selection.ts';
import { updateWorkspace, useWorkspace } from '../../../state/workspace.ts';
import { INPUT_STEP } from '../../../../formats/workspace.ts';
import { blockHolding } from '../overlays.ts';
import {
  addBlock,
  addEdge,
  deleteSelected,
  moveEdge,
  namedEdge,
  rename,
  toggleDivergence,
  travel,
  useGraphEditor,
} from './actions.ts';

/**
 * Everything that the pointer can do to the graph, as ordinary controls. Without a drawing, it leads back to the
 * sketch.
 */
export default function EditBar({ drawing }: { readonly drawing: Drawing | undefined }): ReactNode {
  const showSketch = (): void => updateWorkspace({ step: INPUT_STEP, base: null, foldedLoops: [] });
  return (
    <div className="bar edit-bar" role="group" aria-label="Edit the graph">
      {drawing ? (
        <Controls drawing={drawing} />
      ) : (
        <button className="btn" onClick={showSketch}>
          <Pencil />
          Edit the sketch
        </button>
      )}
    </div>
  );
}

function Controls({ drawing }: { readonly drawing: Drawing }): ReactNode {
  const { blocks } = drawing;
  const selected = blockHolding(
    blocks,
    useWorkspace((workspace) => workspace.selection),
  );
  const { edge, renaming, done } = useGraphEditor();
  const nothing = edge && !selected ? `${edge.from} → ${edge.to}` : 'Pick a block';
  // An edit clears the selection for a moment, and a button that was disabled then would lose the focus.
  const withBlock = (act: (block: DrawnBlock) => void): object => ({
    'aria-disabled': !selected,
    onClick: () => selected && act(selected),
  });
  return (
    <>
      <IconButton icon={Plus} label="Add a block" onClick={addBlock} />
      {renaming && selected ? (
        <NameField name={selected.name} />
      ) : (
        <Select
          label="Block to edit"
          value={String(selected?.id ?? '')}
          options={[['', nothing], ...blocks.map(({ id, name }) => [String(id), name] as const)]}
          onChange={(id) => select(id ? { id: Number(id) } : null)}
        />
      )}
      <Menu items={selected ? edgeItems(drawing, selected) : [{ title: 'Pick a block first', run: () => {} }]}>
        <button className="btn" aria-disabled={!selected}>
          Edges
        </button>
      </Menu>
      <IconButton
        icon={Pencil}
        label="Rename the block"
        {...withBlock(() => useGraphEditor.setState({ renaming: true }))}
      />
      <IconButton
        icon={Split}
        label="Divergent branch"
        pressed={selected?.divergent ?? false}
        {...withBlock(toggleDivergence)}
      />
      <IconButton
        icon={Trash2}
        label={edge && !selected ? 'Delete the edge' : 'Delete the block'}
        aria-disabled={!selected && !edge}
        onClick={() => deleteSelected(selected)}
      />
      <span className="muted truncated edit-hint">Drag from a block’s + to add an edge</span>
      <span className="spacer" />
      <IconButton icon={Undo2} label="Undo" onClick={() => travel('undo')} />
      <IconButton icon={Redo2} label="Redo" onClick={() => travel('redo')} />
      <span className="edit-report" aria-live="polite">
        {done}
      </span>
    </>
  );
}

function edgeItems(drawing: Drawing, block: DrawnBlock): MenuItem[] {
  const deletions = block.edges.map((_, index) => namedEdge(drawing, block, index));
  const group = `Add an edge from ${block.name}`;
  return [
    ...deletions.map((edge) => ({
      title: `Delete ${edge.from} → ${edge.to}${edge.nth > 0 ? ` (${edge.nth + 1})` : ''}`,
      run: () => moveEdge(edge),
    })),
    { title: 'To a new block', group, run: () => addEdge(block.name) },
    ...drawing.blocks.map(({ name }) => ({ title: `To ${name}`, group, run: () => addEdge(block.name, name) })),
  ];
}

/** Enter or leaving it takes the name, and Escape does not. The keys give the focus to the graph. */
function NameField({ name }: { readonly name: string }): ReactNode {
  const isCancelled = useRef(false);
  return (
    <input
      className="text-field"
      aria-label={`New name of ${name}`}
      defaultValue={name}
      autoFocus
      autoCapitalize="off"
      spellCheck={false}
      onFocus={({ target }) => target.select()}
      onKeyDown={(event) => {
        if ((event.key !== 'Enter' && event.key !== 'Escape') || event.nativeEvent.isComposing) return;
        isCancelled.current = event.key === 'Escape';
        event.currentTarget.closest('.graph-pane')?.querySelector<SVGElement>('.canvas > svg')?.focus();
      }}
      onBlur={({ target }) => {
        const newName = target.value.trim();
        useGraphEditor.setState({ renaming: false });
        if (!isCancelled.current && newName !== '' && newName !== name) rename(name, newName);
      }}
    />
  );
}
