/** A sketch in each notation. */
import { sketchViews, type WorkspaceFields } from '../../formats/workspace.ts';
import collatz from './sketches/collatz.tac?raw';
import irreducible from './sketches/irreducible.dot?raw';
import loop from './sketches/loop.edges?raw';

export const SKETCH_EXAMPLES: readonly { readonly title: string; readonly workspace: WorkspaceFields }[] = [
  { title: 'An edge list, to draw on', workspace: { source: loop, ...sketchViews('edges'), tree: 'dominators' } },
  { title: 'A graph in DOT', workspace: { source: irreducible, ...sketchViews('dot') } },
  { title: 'Three-address code', workspace: { source: collatz, ...sketchViews('three-address') } },
];
