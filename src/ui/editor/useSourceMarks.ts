/** Marks in the editor what the views point at: the selection, the wave's line, and the lines that hold registers. */
import { rangeOf } from './monaco.ts';
import { editor, Range } from 'monaco-editor/editor';
import { useEffect } from 'react';
import { counted } from '../controls/words.ts';
import { vgprsByLine } from '../state/live-values.ts';
import { useSession } from '../state/session.ts';
import { useWorkspace } from '../state/workspace.ts';

type Decoration = editor.IModelDeltaDecoration;

/** Stale output has the lines of an earlier text, so it marks nothing. */
export function useSourceMarks(
  view: editor.ICodeEditor | null,
  model: editor.ITextModel,
  file: string | undefined,
): void {
  const isShader = useSession((session) => Boolean(session.shader));
  const hasSelection = useWorkspace((workspace) => workspace.selection !== null);
  const selectsLine = useWorkspace((workspace) => workspace.selectsLine);
  const selected = useSession((session) => (session.stale || !hasSelection ? null : session.selectedSource));
  const waveLine = useSession(({ stale, waveState }) => {
    const line = waveState?.next?.line;
    return stale || line?.sourceFile !== file ? undefined : line?.sourceLine;
  });
  const holders = useSession((session) => (session.stale ? null : session.holders));

  useEffect(() => {
    const span = selected?.span?.file === file ? selected?.span : undefined;
    const calls = selected?.inlinedAt.filter((call) => call.file === file) ?? [];
    const marks = calls.map(({ line }) => wholeLine(line, 'editor-calling-line'));
    if (span) marks.push(wholeLine(span.line, 'editor-selected-line'));
    // A line of a shader is many instructions.
    if (span && isShader && !selectsLine && span.endLine === undefined)
      marks.push({ range: rangeOf(span, model), options: { className: 'editor-selected-text' } });
    if (span) view?.revealLineInCenterIfOutsideViewport(span.line);
    return decorate(view, marks);
  }, [view, model, file, selected, selectsLine, isShader]);

  useEffect(() => {
    if (waveLine === undefined) return undefined;
    view?.revealLineInCenterIfOutsideViewport(waveLine);
    return decorate(view, [wholeLine(waveLine, 'editor-wave-line')]);
  }, [view, model, waveLine]);

  useEffect(() => {
    const held = [...vgprsByLine(holders ?? [], file)].filter(([line]) => line <= model.getLineCount());
    return decorate(
      view,
      held.map(([line, vgprs]) => heldBadge(model, line, vgprs, isShader)),
    );
  }, [view, model, file, holders, isShader]);
}

function decorate(view: editor.ICodeEditor | null, decorations: Decoration[]): () => void {
  const collection = view?.createDecorationsCollection(decorations);
  return () => collection?.clear();
}

function wholeLine(line: number, className: string): Decoration {
  return { range: new Range(line, 1, line, 1), options: { isWholeLine: true, className } };
}

function heldBadge(model: editor.ITextModel, line: number, vgprs: number, isShader: boolean): Decoration {
  const content = `${isShader ? 'holds ' : ''}${counted(vgprs, 'VGPR')}`.replaceAll(' ', '\u00a0');
  const text = model.getLineContent(line);
  // In IR it follows the line's first word, which is the value's name, since its end may be out of sight.
  const before = isShader ? text : (/^\s*\S*/.exec(text)?.[0] ?? '');
  return {
    range: new Range(line, 1, line, before.length + 1),
    options: {
      after: {
        content,
        inlineClassName: 'editor-held',
        inlineClassNameAffectsLetterSpacing: true,
        cursorStops: editor.InjectedTextCursorStops.Left,
      },
      overviewRuler: { color: { id: 'editorWarning.foreground' }, position: editor.OverviewRulerLane.Full },
    },
  };
}
