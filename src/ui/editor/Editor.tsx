import { applyTheme, LANGUAGE, rangeOf } from './monaco.ts';
import { editor, MarkerSeverity, Range } from 'monaco-editor/editor';
import { useEffect, useRef, type ReactNode } from 'react';
import type { Span } from '../../protocol/index.ts';
import { counted } from '../controls/words.ts';
import { isDxcShader } from '../examples/shaders.ts';
import { openText, viewsForSource } from '../state/open.ts';
import { belongsInWorker, PASTE_NAME } from '../state/paste.ts';
import { selectSourceLine } from '../state/selection.ts';
import { useSession } from '../state/session.ts';
import { useTheme } from '../state/theme.ts';
import { editSource, updateWorkspace, useWorkspace } from '../state/workspace.ts';
import { registerProviders } from './providers.ts';

const OPTIONS: editor.IStandaloneEditorConstructionOptions = {
  ariaLabel: 'Source IR',
  placeholder: 'Paste LLVM IR or a pass dump',
  automaticLayout: true,
  editContext: false,
  fixedOverflowWidgets: true,
  fontFamily: "'JetBrains Mono Variable', ui-monospace, monospace",
  lineHeight: 1.5,
  lineNumbersMinChars: 4,
  lineDecorationsWidth: 0,
  padding: { top: 6 },
  minimap: { enabled: false },
  guides: { indentation: false },
  scrollbar: { useShadows: false, verticalScrollbarSize: 8, horizontalScrollbarSize: 8 },
  overviewRulerBorder: false,
  hideCursorInOverviewRuler: true,
  renderLineHighlightOnlyWhenFocus: true,
  renderFinalNewline: 'on',
  wordWrapBreakBeforeCharacters: '',
  wordWrapBreakAfterCharacters: ' ',
  scrollBeyondLastLine: false,
  wrappingIndent: 'deepIndent',
  // The selection is marked instead.
  occurrencesHighlight: 'off',
  matchBrackets: 'near',
  wordBasedSuggestions: 'off',
  // Enter ends a line far more often than it picks a suggestion.
  acceptSuggestionOnEnter: 'off',
};

const MAX_PREAMBLE_LINES = 25;

const SEVERITIES = { error: MarkerSeverity.Error, warning: MarkerSeverity.Warning, note: MarkerSeverity.Info };

registerProviders();
document.fonts.addEventListener('loadingdone', editor.remeasureFonts);

/** One model serves every source, so its undo history outlives examples, opened files and changes of layout. */
const model = editor.createModel(useWorkspace.getState().source, LANGUAGE);
model.updateOptions({ tabSize: 2 });
keepModelInStep();

function keepModelInStep(): void {
  let modelSource = useWorkspace.getState().source;
  let replacing = false;

  model.onDidChangeContent(({ changes }) => {
    if (replacing) return;
    modelSource = model.getValue();
    // Dragged text arrives without a paste event.
    const dump = changes.find(({ text }) => belongsInWorker(text));
    if (dump) return void openText(dump.text, PASTE_NAME);
    const replaced = useWorkspace.getState().source;
    editSource(modelSource);
    if (changes.some(({ text }) => isDxcShader(text))) updateWorkspace(viewsForSource(modelSource, replaced));
  });
  useWorkspace.subscribe(({ source }) => {
    if (source === modelSource) return;
    modelSource = source;
    replacing = true;
    model.pushStackElement();
    model.pushEditOperations(null, [{ range: model.getFullModelRange(), text: source }], () => null);
    model.pushStackElement();
    replacing = false;
  });
}

/** DXC's disassembly starts with pages of comments. A comment just above the function stays in view. */
function showFirstFunction(view: editor.ICodeEditor): void {
  const first = model.findNextMatch('^define ', { lineNumber: 1, column: 1 }, true, true, null, false);
  view.setPosition({ lineNumber: 1, column: 1 });
  view.setScrollPosition({ scrollTop: 0, scrollLeft: 0 });
  let line = first?.range.startLineNumber ?? 1;
  if (line <= MAX_PREAMBLE_LINES) return;
  const highest = line - MAX_PREAMBLE_LINES;
  while (line > highest && model.getLineContent(line - 1).startsWith(';')) line--;
  view.setScrollTop(view.getTopForLineNumber(line));
}

function heldBadge([line, vgprs]: [number, number]): editor.IModelDeltaDecoration {
  const content = counted(vgprs, 'VGPR').replace(' ', '\u00a0');
  // Just after the line's first word, which is the value's name, since its end may be out of sight.
  const name = /^\s*\S*/.exec(model.getLineContent(Math.min(line, model.getLineCount())))?.[0] ?? '';
  return {
    range: new Range(line, 1, line, name.length + 1),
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

interface EditorProps {
  /** Moves the caret there whenever it is a new object. */
  readonly jump: Span | null;
  readonly wraps: boolean;
}

export default function Editor({ jump, wraps }: EditorProps): ReactNode {
  const container = useRef<HTMLDivElement>(null);
  const view = useRef<editor.IStandaloneCodeEditor>(null);
  const theme = useTheme();
  const fontSize = useWorkspace((workspace) => (workspace.largeType ? 15 : 12));
  const diagnostics = useSession((session) => session.diagnostics);
  const hasSelection = useWorkspace((workspace) => workspace.selection !== null);
  const selectedLine = useSession(
    (session) => session.waveState?.next?.line.sourceLine ?? (hasSelection ? session.selectedSourceLine : null),
  );

  const heldVgprs = useSession((session) => (session.stale ? null : session.heldVgprs));

  useEffect(() => applyTheme(theme), [theme]);

  useEffect(() => {
    const created = editor.create(container.current as HTMLElement, { ...OPTIONS, model });
    view.current = created;
    created.onDidChangeCursorPosition(({ position, reason, source }) => {
      const movedByUser = reason === editor.CursorChangeReason.Explicit && source !== 'api';
      if (movedByUser && created.getSelection()?.isEmpty()) void selectSourceLine(position.lineNumber);
    });
    created.onDidPaste(({ range }) => {
      const isShader = range.startLineNumber === 1 && isDxcShader(model.getValueInRange(range));
      if (isShader) showFirstFunction(created);
    });
    return () => created.dispose();
  }, []);

  useEffect(() => view.current?.updateOptions({ fontSize, wordWrap: wraps ? 'on' : 'off' }), [fontSize, wraps]);

  // After the options, since wrapping moves every line.
  const openings = useSession((session) => session.openings);
  useEffect(() => {
    if (view.current) showFirstFunction(view.current);
  }, [openings]);

  useEffect(() => {
    const markers = diagnostics.flatMap(({ severity, message, span }) =>
      span ? [{ ...rangeOf(span, model).toJSON(), severity: SEVERITIES[severity], message }] : [],
    );
    editor.setModelMarkers(model, LANGUAGE, markers);
  }, [diagnostics]);

  useEffect(() => {
    if (selectedLine === null) return undefined;
    const range = new Range(selectedLine, 1, selectedLine, 1);
    const options = { isWholeLine: true, className: 'editor-selected-line' };
    const decorations = view.current?.createDecorationsCollection([{ range, options }]);
    view.current?.revealLineInCenterIfOutsideViewport(selectedLine);
    return () => decorations?.clear();
  }, [selectedLine]);

  useEffect(() => {
    const decorations = view.current?.createDecorationsCollection([...(heldVgprs ?? [])].map(heldBadge));
    return () => decorations?.clear();
  }, [heldVgprs]);

  useEffect(() => {
    if (!jump) return;
    const position = { lineNumber: jump.line, column: jump.column };
    view.current?.setPosition(position);
    view.current?.revealPositionInCenterIfOutsideViewport(position);
    view.current?.focus();
  }, [jump]);

  return <div ref={container} className="source-editor" />;
}
