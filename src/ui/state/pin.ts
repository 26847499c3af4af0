/** The one result that later ones are compared with. */
import { sourceOf } from '../../formats/workspace.ts';
import type { Assembly } from '../../protocol/index.ts';
import { useSession } from './session.ts';
import { updateWorkspace, useWorkspace } from './workspace.ts';

export function textOf({ lines }: Assembly): string {
  return lines.map((line) => `${line.text}\n`).join('');
}

/** A shader that draws also keeps what it was compiled from, so that its picture can follow the inputs. */
export function pinResult(assembly: Assembly, figures: Readonly<Record<string, number>>): void {
  const { summary, stale, dump } = useSession.getState();
  const workspace = useWorkspace.getState();
  const { target, waveSize, pipeline, pipelineMode } = workspace;
  const subject = assembly.summaries.length === 1 ? `@${assembly.summaries[0].function}` : 'module';
  const label = `${subject} for ${assembly.language === 'llvm' ? 'dxil' : summary?.resolved.target}`;
  const draws = summary?.picture !== undefined && !stale && !dump;
  const origin = {
    source: { ...sourceOf(workspace), files: workspace.files },
    target,
    waveSize,
    pipeline,
    pipelineMode,
  };
  updateWorkspace({
    pinned: { label, text: textOf(assembly), figures, ...(draws && { origin }) },
    showsPinnedDiff: false,
  });
}
