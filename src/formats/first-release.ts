/** What version 0.1.0 left unsaid in its links and drafts. */
import { IN_INPUT_ONLY } from '../protocol/index.ts';
import { markedIds, type Workspace } from './workspace.ts';

export function withAnchors(workspace: Workspace): Workspace {
  return { ...workspace, anchors: Object.fromEntries(markedIds(workspace).map((id) => [id, IN_INPUT_ONLY])) };
}

/** It gave a chosen RDNA target wave32, whatever the source's target features asked for. */
export function withWaveSizeShown(workspace: Workspace): Workspace {
  const { target, waveSize, source } = workspace;
  const wouldChange = (target === 'gfx1030' || target === 'gfx1100') && source.includes('+wavefrontsize64');
  return wouldChange ? { ...workspace, waveSize: waveSize ?? 32 } : workspace;
}
