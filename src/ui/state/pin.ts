/** The one result that later ones are compared with. */
import { sourceOf, type Workspace } from '../../formats/workspace.ts';
import { machineLanguageOf, type Assembly } from '../../protocol/index.ts';
import { useSession } from './session.ts';
import { currentFocus } from './steps.ts';
import { updateWorkspace, useWorkspace } from './workspace.ts';

export function textOf({ lines }: Assembly): string {
  return lines.map((line) => `${line.text}\n`).join('');
}

/** A shader that draws also keeps what it was compiled from, so that its picture can follow the inputs. */
export function pinResult(assembly: Assembly, figures: Readonly<Record<string, number>>): void {
  const { summary, stale, dump } = useSession.getState();
  const workspace = useWorkspace.getState();
  const { target, waveSize, pipeline, pipelineMode } = workspace;
  const titleOf = (name: string): string => summary?.titles?.get(name) ?? `@${name}`;
  const onlyFunction = assembly.summaries.length === 1 ? assembly.summaries[0] : undefined;
  const subject = onlyFunction ? titleOf(onlyFunction.function) : 'module';
  const processor = assembly.language === 'llvm' ? 'dxil' : summary?.resolved.target;
  const whose = dump ? ` from ${dump.name}` : summary?.machineCode ? ` from the ${summary.dialect}` : '';
  const label = `${subject}${processor && !dump ? ` for ${processor}` : ''}${whose}`;
  const draws = summary?.picture !== undefined && !stale && !dump;
  const origin = {
    source: { ...sourceOf(workspace), files: workspace.files },
    target,
    waveSize,
    pipeline,
    pipelineMode,
  };
  updateWorkspace({
    pinned: { label, text: textOf(assembly), figures, processor: onlyFunction?.processor, ...(draws && { origin }) },
    showsPinnedDiff: false,
  });
}

/**
 * Another compiler's code is compared with ours across two documents, so a pin follows the user to or from such a one.
 */
export function pinFor(source: string): Partial<Workspace> {
  const { summary, dump } = useSession.getState();
  const { pinned } = useWorkspace.getState();
  const isAcross = dump !== null || summary?.machineCode !== undefined || machineLanguageOf(source) !== undefined;
  // Left to choose, the new document might compare another function with it.
  return pinned && isAcross
    ? { pinned, function: currentFocus()?.functionName ?? null, views: ['Assembly', 'CFG'] }
    : {};
}
