import type { Plugin } from 'vite';

/**
 * Monaco imports these classes whatever features are registered. It makes one only for a diff editor, for drawing by GPU,
 * or for colour pickers, inlay hints and quick fixes, none of which we offer.
 */
const UNUSED_CLASSES = new Map([
  ['diffEditorWidget.js', ['DiffEditorWidget']],
  ['multiDiffEditorWidget.js', ['MultiDiffEditorWidget']],
  ['viewGpuContext.js', ['ViewGpuContext']],
  ['viewLinesGpu.js', ['ViewLinesGpu']],
  ['rulersGpu.js', ['RulersGpu']],
  ['hoverColorPickerParticipant.js', ['ColorHover', 'HoverColorPickerParticipant']],
  ['inlayHintsHover.js', ['InlayHintsHover']],
  ['codeActionController.js', ['CodeActionController']],
]);

/** Keeps them, and all that only they import, out of the first visit. */
export const trimMonaco: Plugin = {
  name: 'trim-monaco',
  apply: 'build',
  load: {
    filter: { id: /\/monaco-editor\// },
    handler: (id) =>
      UNUSED_CLASSES.get(id.slice(id.lastIndexOf('/') + 1))
        ?.map((name) => `export class ${name} { constructor() { throw new Error('${name} is not in this build'); } }`)
        .join('\n'),
  },
};
