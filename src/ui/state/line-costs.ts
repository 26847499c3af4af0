/** What each line of a shader costs, for the editor's gutter. */
import type { Workspace } from '../../formats/workspace.ts';
import { isUnavailable, type LineCost } from '../../protocol/index.ts';
import { ask } from './useQuery.ts';
import { updateSession, useSession } from './session.ts';
import { useWorkspace } from './workspace.ts';

export interface MeasuredLines {
  readonly costs: readonly LineCost[];
  /** Has the text that was compiled. */
  readonly workspace: Workspace;
}

/** Figures are taken only while the steps are those of the text on show, so it is known which lines they are for. */
export function startFollowingLineCosts(): void {
  useSession.subscribe((now, before) => {
    if (now.compiling || now.stale || (!before.compiling && now.generation === before.generation)) return;
    if (!now.summary?.shader) return updateSession({ measuredLines: null });
    const workspace = useWorkspace.getState();
    void ask('lineCosts', undefined).then((answer) => {
      const { generation, openings } = useSession.getState();
      if (generation !== now.generation || openings !== now.openings) return;
      updateSession({ measuredLines: isUnavailable(answer) ? null : { costs: answer.lines, workspace } });
    });
  });
}
