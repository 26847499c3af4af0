import type { Drawing, DrawnBlock } from '../../../../protocol/index.ts';
import { select } from '../../../state/selection.ts';
import { addBlock, addEdge, deleteSelected, toggleDivergence, travel, useGraphEditor } from './actions.ts';

/** Returns whether the key means something to the editor. */
export function pressKey(event: KeyboardEvent, { blocks }: Drawing, selected: DrawnBlock | undefined): boolean {
  const key = event.key.toLowerCase();
  if (event.altKey) return false;
  if (event.ctrlKey || event.metaKey) {
    if (key !== 'z' && key !== 'y') return false;
    travel(key === 'y' || event.shiftKey ? 'redo' : 'undo');
  } else if (key === 'n') {
    if (selected) addEdge(selected.name);
    else addBlock();
  } else if (key === 'j' || key === 'k') {
    const at = selected ? blocks.indexOf(selected) + (key === 'j' ? 1 : -1) : 0;
    select(blocks.at(at % blocks.length) ?? null);
  } else if (key === 'delete' || key === 'backspace') deleteSelected(selected);
  else if (selected && (key === 'f2' || key === 'enter')) useGraphEditor.setState({ renaming: true });
  else if (selected && key === 'd') toggleDivergence(selected);
  else return false;
  return true;
}
