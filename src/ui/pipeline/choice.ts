/** The pipeline as the picker shows it, and the ways to change it. */
import { create } from 'zustand';
import type { Workspace } from '../../formats/workspace.ts';
import type { Diagnostic } from '../../protocol/index.ts';
import { useSession } from '../state/session.ts';
import { updateWorkspace, useWorkspace } from '../state/workspace.ts';

export const usePickerOpen = create<boolean>(() => false);

/** Whatever the user sets runs exactly. */
export function choosePipeline(change: Pick<Workspace, 'pipeline'> & Partial<Pick<Workspace, 'switchedOff'>>): void {
  updateWorkspace({ ...change, pipelineMode: 'exact' });
}

export function chooseAutomatically(): void {
  updateWorkspace({ pipeline: '', switchedOff: [], pipelineMode: 'automatic' });
}

/** What runs before the backend, with whatever was chosen automatically written out, so that edits start from it. */
export function usePipeline(): string {
  const own = useWorkspace((workspace) => workspace.pipeline);
  const isExact = useWorkspace((workspace) => workspace.pipelineMode === 'exact');
  const ran = useSession((session) => session.summary?.beforeBackend);
  return isExact || !ran || ran.scheduler === 'pipeline' ? own : ran.pipeline;
}

/** An error in the pipeline, the target or the wave size. */
export function useOptionError(): Diagnostic | undefined {
  return useSession((session) => session.diagnostics.find(({ option }) => option && option !== 'flags'));
}

/** An error in a shader's entry point, profile, defines or flags. */
export function useFlagsError(): Diagnostic | undefined {
  return useSession((session) => session.diagnostics.find(({ option }) => option === 'flags'));
}

/** What has the errors, if not the source. */
export function useCulprit(): string | undefined {
  const option = useSession((session) => session.diagnostics.find((each) => each.option)?.option);
  return option === 'flags' ? 'choice of flags' : option;
}
