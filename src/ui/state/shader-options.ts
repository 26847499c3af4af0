/** The choices that a shader's source leaves open. */
import { create } from 'zustand';
import type { Workspace } from '../../formats/workspace.ts';
import type { EntryPoint } from '../../protocol/index.ts';
import { NO_IDS, updateWorkspace, useWorkspace } from './workspace.ts';

/** Each stage, and how its profiles start. */
export const STAGES = new Map([
  ['vertex', 'vs'],
  ['pixel', 'ps'],
  ['compute', 'cs'],
]);

export const useShaderOptionsOpen = create<boolean>(() => false);

export function stageOf(profile: string | undefined): string | undefined {
  return [...STAGES].find(([, prefix]) => profile?.startsWith(prefix))?.[0];
}

export function setShaderOptions(change: Partial<Pick<Workspace, 'entry' | 'profile' | 'defines' | 'flags'>>): void {
  updateWorkspace({ ...change, ...NO_IDS });
}

/** A profile that was chosen keeps its shader model, and takes the entry point's stage. */
export function chooseEntry({ name, stage = '' }: EntryPoint): void {
  const { profile } = useWorkspace.getState();
  const prefix = STAGES.get(stage);
  setShaderOptions({ entry: name, profile: profile && prefix ? profile.replace(/^[a-z]+/, prefix) : profile });
}
