/** Everything that can be done by name: the menus, the command palette and the shortcuts all read these lists. */
import { create } from 'zustand';
import { createWorkspace, FormatError, OVERLAY_NAMES, VIEW_NAMES } from '../../formats/workspace.ts';
import { ANALYSES, ANALYSIS_TITLES, TREE_KINDS } from '../../protocol/index.ts';
import type { MenuItem } from '../controls/Menu.tsx';
import { EXAMPLE_DUMP, EXAMPLES } from '../examples/index.ts';
import { loadShader, SHADER_EXAMPLES, type ShaderExample } from '../examples/shaders.ts';
import { SKETCH_EXAMPLES } from '../examples/sketches.ts';
import { LESSON_TITLES } from '../lessons/course/titles.ts';
import { startLesson, startPractice, withWriting } from '../lessons/start.ts';
import { bisect } from '../state/bisect.ts';
import { pickFiles, pickLaunch } from '../state/choose-files.ts';
import { adoptStepAsSource, openText, openWhenRead, openWorkspace } from '../state/open.ts';
import { select } from '../state/selection.ts';
import { copyEmbedding, copyLink } from '../state/share.ts';
import { addNote } from '../state/step-notes.ts';
import { showHandout, stepThrough } from '../state/step-through.ts';
import { compareWith, currentFocus, goToNextChange } from '../state/steps.ts';
import { toggleTheme } from '../state/theme.ts';
import { continueToBreakpoint, stepBlock, stepInstruction } from '../state/wave.ts';
import { showView, updateWorkspace, useWorkspace } from '../state/workspace.ts';
import { OVERLAYS } from '../views/cfg/overlays.ts';
import { TREE_TITLES } from '../views/cfg/tree-titles.ts';
import { IS_EMBEDDED } from './embedding.ts';

export interface Command extends MenuItem {
  /** Works while no text field has the focus. */
  readonly key?: string;
}

type DialogName = 'help' | 'palette' | 'my-work';

export const useDialog = create<DialogName | null>(() => null);

export function showDialog(dialog: DialogName | null): void {
  useDialog.setState(dialog, true);
}

function openShader(shader: ShaderExample): void {
  void openWhenRead(`the example “${shader.title}”`, async () => {
    const fields = await loadShader(shader).catch((cause: unknown) => {
      throw new FormatError('Check the connection and reload.', { cause });
    });
    return { workspace: createWorkspace(fields), dump: null };
  });
}

export const EXAMPLE_COMMANDS: readonly Command[] = [
  ...EXAMPLES.map(({ title, group, workspace }) => ({
    title,
    group,
    detail: workspace.step?.name,
    run: () => openWorkspace(workspace),
  })),
  ...SHADER_EXAMPLES.map((shader) => ({
    title: shader.title,
    group: `Shaders in ${shader.language ?? 'HLSL'}`,
    detail: shader.file,
    run: () => openShader(shader),
  })),
  ...SKETCH_EXAMPLES.map(({ title, workspace }) => ({ title, group: 'Sketches', run: () => openWorkspace(workspace) })),
  {
    title: EXAMPLE_DUMP.title,
    group: 'Pass dumps',
    detail: 'FixIrreduciblePass',
    run: () => void openText(EXAMPLE_DUMP.text, EXAMPLE_DUMP.name),
  },
];

export const LESSON_COMMANDS: readonly Command[] = [
  ...[...LESSON_TITLES].map(([id, title]) => ({ title, group: 'Guided lessons', run: () => void startLesson(id) })),
  { title: 'Questions on a random graph', group: 'Practice', run: () => void startPractice() },
  { title: 'Step through this pass, or an analysis', group: 'Practice', key: 't', run: () => stepThrough() },
];

export const TEACHING_COMMANDS: readonly Command[] = [
  { title: 'Write a lesson, starting from this view', group: 'For teachers', run: () => withWriting('beginLesson') },
  { title: 'Add this view to my latest lesson', group: 'For teachers', run: () => withWriting('addToLatestLesson') },
  { title: 'Print a handout…', group: 'For teachers', run: () => showHandout(true) },
  { title: 'Add a note to this step', group: 'For teachers', run: addNote },
  {
    title: 'Large type, on or off',
    group: 'For teachers',
    run: () => updateWorkspace({ largeType: !useWorkspace.getState().largeType }),
  },
  { title: 'Copy HTML to embed this view', group: 'For teachers', run: () => void copyEmbedding() },
];

export const OPEN_COMMANDS: readonly Command[] = [
  { title: 'Open a shader, IR, a DXIL container, a pass dump or a document…', run: () => pickFiles('files') },
  { title: 'Open a folder of shaders or of steps…', run: () => pickFiles('folder') },
  { title: 'Open a launch file, with the inputs to run on…', run: pickLaunch },
];

export const COMMANDS: readonly Command[] = [
  { title: 'Next pass that changed something', key: ']', run: () => goToNextChange(1) },
  { title: 'Previous pass that changed something', key: '[', run: () => goToNextChange(-1) },
  ...VIEW_NAMES.map((view, index) => ({ title: `Show ${view}`, key: String(index + 1), run: () => showView(view) })),
  { title: 'Wave: next instruction', key: '.', run: () => stepInstruction(1) },
  { title: 'Wave: previous instruction', key: ',', run: () => stepInstruction(-1) },
  { title: 'Wave: next block', key: '>', run: () => stepBlock(1) },
  { title: 'Wave: previous block', key: '<', run: () => stepBlock(-1) },
  { title: 'Wave: continue to the next breakpoint', key: 'c', run: () => continueToBreakpoint(1) },
  {
    title: 'Hide or show the source',
    key: 's',
    run: () => updateWorkspace({ sourceHidden: !useWorkspace.getState().sourceHidden }),
  },
  { title: 'Clear the selection', key: 'Escape', run: () => select(null) },
  { title: 'Help and shortcuts', key: '?', run: () => showDialog('help') },
  { title: 'Bisect: find the pass that changes the result', run: () => void bisect() },
  { title: 'Use this step as the source', run: () => void adoptStepAsSource() },
  { title: 'Compare other steps with this one', run: () => compareWith(currentFocus()?.step.index ?? null) },
  {
    title: 'Registers: what holds the peak?',
    run: (): void => {
      updateWorkspace({ showsLiveValues: true });
      showView('Assembly');
    },
  },
  ...OVERLAY_NAMES.map((overlay) => ({
    title: `CFG: ${OVERLAYS[overlay].title.toLowerCase()}`,
    run: (): void => {
      updateWorkspace({ overlay });
      showView('CFG');
    },
  })),
  ...ANALYSES.map((name) => ({ title: `Step through: ${ANALYSIS_TITLES[name]}`, run: () => stepThrough(name) })),
  ...TREE_KINDS.map((tree) => ({
    title: `Beside the CFG: ${TREE_TITLES[tree].toLowerCase()}`,
    run: (): void => {
      updateWorkspace({ tree });
      showView('CFG');
    },
  })),
  ...(IS_EMBEDDED ? [] : [{ title: 'My work', run: () => showDialog('my-work') }]),
  { title: 'New document', run: () => openWorkspace({ source: '' }) },
  { title: 'Share: copy a link', run: () => void copyLink() },
  { title: 'Switch theme', run: toggleTheme },
  ...OPEN_COMMANDS,
  ...TEACHING_COMMANDS,
];
