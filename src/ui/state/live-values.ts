/** The values that hold registers at one line of the assembly, which the Assembly view lists and the editor marks. */
import { isUnavailable, type AssemblyLine, type CodePlace, type Holder } from '../../protocol/index.ts';
import { followQuery } from './follow-query.ts';
import { hasDxilOnTheWay, updateSession, useSession } from './session.ts';
import { codePlaceOf, currentFocus } from './steps.ts';
import { isOnShow, useWorkspace } from './workspace.ts';

/** The line follows a selected instruction, stays when something else is selected, and is at the peak after an edit. */
export function startFollowingLiveValues(): void {
  let lines: readonly AssemblyLine[] = [];
  const inspect = (otherwise: number): void => {
    const { selection } = useWorkspace.getState();
    const selected = lines.findIndex((line) => line.id === selection && line.pressure);
    updateSession({ inspectedRow: selected >= 0 ? selected : otherwise });
  };
  followQuery('assembly', codeOnShow, (assembly) => {
    lines = assembly && !isUnavailable(assembly) ? assembly.lines : [];
    inspect(peakOf(lines).row);
  });
  useWorkspace.subscribe((now, before) => {
    if (now.selection !== before.selection) inspect(useSession.getState().inspectedRow);
  });
  followQuery(
    'liveValues',
    () => {
      const [place, id] = [codeOnShow(), lines[useSession.getState().inspectedRow]?.id];
      return place && id !== undefined ? { ...place, id } : undefined;
    },
    (answer) => updateSession({ holders: answer && !isUnavailable(answer) ? answer.holders : [] }),
  );
}

/** The most VGPRs that are live at once, and the first row where they are, or -1. */
export function peakOf(lines: readonly AssemblyLine[]): { vgprs: number; row: number } {
  const vgprs = lines.reduce((most, line) => Math.max(most, line.pressure?.vgprs ?? 0), 0);
  return { vgprs, row: lines.findIndex((line) => line.pressure?.vgprs === vgprs) };
}

function codeOnShow(): CodePlace | undefined {
  const { showsLiveValues, pinned, showsPinnedDiff } = useWorkspace.getState();
  const showsDxil = useWorkspace.getState().showsDxil && hasDxilOnTheWay(useSession.getState());
  const showsLines = showsLiveValues && isOnShow('Assembly') && !showsDxil && !(pinned && showsPinnedDiff);
  const focus = showsLines ? currentFocus() : null;
  return focus ? codePlaceOf(focus) : undefined;
}

/** For the editor's margin. */
export function vgprsByLine(holders: readonly Holder[], file: string | undefined): Map<number, number> {
  const counts = new Map<number, number>();
  for (const { span, vgprs } of holders) {
    if (span && span.file === file && vgprs > 0) counts.set(span.line, (counts.get(span.line) ?? 0) + vgprs);
  }
  return counts;
}
