import { CostGutter } from './CostGutter.tsx';
import { applyTheme, GLSL, HLSL, IR, languageIdOf, rangeOf } from './monaco.ts';
import { editor, MarkerSeverity } from 'monaco-editor/editor';
import { useEffect, useLayoutEffect, useRef, useState, type ReactNode } from 'react';
import type { Diagnostic } from '../../protocol/index.ts';
import { isDxcShader } from '../examples/shaders.ts';
import { useShownDocument } from '../state/documents.ts';
import { mainPathOf, shownFileOf, textAt, useJump } from '../state/files.ts';
import { useProblems } from '../state/problems.ts';
import { selectInSource } from '../state/selection.ts';
import { useSession } from '../state/session.ts';
import { useTheme } from '../state/theme.ts';
import { useWorkspace } from '../state/workspace.ts';
import { expansionsOf, placeOf } from './expansions.ts';
import { catchUp, editingOf, keepViewState } from './models.ts';
import { registerProviders } from './providers.ts';
import { useSourceMarks } from './useSourceMarks.ts';

const OPTIONS: editor.IStandaloneEditorConstructionOptions = {
  ariaLabel: 'Source',
  automaticLayout: true,
  editContext: false,
  fixedOverflowWidgets: true,
  fontFamily: "'JetBrains Mono Variable', ui-monospace, monospace",
  lineHeight: 1.5,
  lineDecorationsWidth: 0,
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
  suggest: { insertMode: 'replace' },
  // Enter ends a line far more often than it picks a suggestion.
  acceptSuggestionOnEnter: 'off',
};

const PLAIN_MARGINS = { lineNumbersMinChars: 4, padding: { top: 6 } };
/** Line numbers stand at the right of their margin, which leaves its left to the costs. */
const MARGINS_WITH_COSTS = { lineNumbersMinChars: 13, padding: { top: 20 } };

const MAX_PREAMBLE_LINES = 25;

const SEVERITIES = { error: MarkerSeverity.Error, warning: MarkerSeverity.Warning, note: MarkerSeverity.Info };

registerProviders();
document.fonts.addEventListener('loadingdone', editor.remeasureFonts);

/** DXC's disassembly starts with pages of comments. A comment just above the function stays in view. */
function showFirstFunction(view: editor.ICodeEditor): void {
  const model = view.getModel() as editor.ITextModel;
  const first = model.findNextMatch('^define ', { lineNumber: 1, column: 1 }, true, true, null, false);
  view.setPosition({ lineNumber: 1, column: 1 });
  view.setScrollPosition({ scrollTop: 0, scrollLeft: 0 });
  let line = first?.range.startLineNumber ?? 1;
  if (line <= MAX_PREAMBLE_LINES) return;
  const highest = line - MAX_PREAMBLE_LINES;
  while (line > highest && model.getLineContent(line - 1).startsWith(';')) line--;
  view.setScrollTop(view.getTopForLineNumber(line));
}

function markersOf({ severity, message, span }: Diagnostic, model: editor.ITextModel): editor.IMarkerData[] {
  if (!span) return [];
  const macros = expansionsOf(span).map(({ macro, spelling }) => `from the macro '${macro}', at ${placeOf(spelling)}`);
  return [
    { ...rangeOf(span, model).toJSON(), severity: SEVERITIES[severity], message: [message, ...macros].join('\n') },
  ];
}

export default function Editor({ wraps }: { readonly wraps: boolean }): ReactNode {
  const container = useRef<HTMLDivElement>(null);
  const view = useRef<editor.IStandaloneCodeEditor>(null);
  const [ready, setReady] = useState<editor.ICodeEditor | null>(null);
  const file = useWorkspace(shownFileOf);
  const path = useWorkspace((workspace) => file ?? mainPathOf(workspace));
  const editing = editingOf(useShownDocument(), path);
  const { model } = editing;
  const text = useWorkspace((workspace) => textAt(workspace, path));
  const language = useSession(
    ({ shader, sketch }) => sketch ?? (shader === undefined ? undefined : shader ? languageIdOf(shader) : IR),
  );
  const jump = useJump();
  const theme = useTheme();
  const fontSize = useWorkspace((workspace) => (workspace.largeType ? 15 : 12));
  const diagnostics = useProblems();
  const hasCosts = useSession(({ shader }) => Boolean(shader));

  useLayoutEffect(() => applyTheme(theme), [theme]);

  useLayoutEffect(() => {
    const created = editor.create(container.current as HTMLElement, { ...OPTIONS, model: null });
    view.current = created;
    setReady(created);
    created.onDidChangeCursorPosition(({ position, reason, source }) => {
      const movedByUser = reason === editor.CursorChangeReason.Explicit && source !== 'api';
      if (movedByUser && created.getSelection()?.isEmpty())
        void selectInSource({
          file: shownFileOf(useWorkspace.getState()),
          line: position.lineNumber,
          column: position.column,
        });
    });
    created.onDidPaste(({ range }) => {
      const isShader = range.startLineNumber === 1 && isDxcShader(created.getModel()?.getValueInRange(range) ?? '');
      if (isShader) showFirstFunction(created);
    });
    return () => created.dispose();
  }, []);

  useLayoutEffect(() => view.current?.updateOptions({ fontSize, wordWrap: wraps ? 'on' : 'off' }), [fontSize, wraps]);

  useLayoutEffect(() => view.current?.updateOptions(hasCosts ? MARGINS_WITH_COSTS : PLAIN_MARGINS), [hasCosts]);

  // After the options, since wrapping moves every line.
  useLayoutEffect(() => {
    const shown = view.current as editor.IStandaloneCodeEditor;
    const hadFocus = shown.hasTextFocus();
    shown.setModel(editing.model);
    if (editing.viewState) shown.restoreViewState(editing.viewState);
    else showFirstFunction(shown);
    if (hadFocus) shown.focus();
    const remember = (): void => keepViewState(editing, shown);
    const listeners = [shown.onDidScrollChange(remember), shown.onDidChangeCursorSelection(remember)];
    return () => listeners.forEach((listener) => listener.dispose());
  }, [editing]);

  useLayoutEffect(() => catchUp(editing), [editing, text]);

  useEffect(() => {
    const wanted = file === undefined || language === GLSL ? language : HLSL;
    if (wanted && wanted !== model.getLanguageId()) editor.setModelLanguage(model, wanted);
  }, [language, file, model]);

  useEffect(() => {
    const here = diagnostics.filter(({ span }) => span?.file === file);
    editor.setModelMarkers(
      model,
      'reconverge',
      here.flatMap((diagnostic) => markersOf(diagnostic, model)),
    );
  }, [diagnostics, file, model]);

  useSourceMarks(ready, model, file);

  useEffect(() => {
    if (!jump) return;
    const position = { lineNumber: jump.line, column: jump.column };
    view.current?.setPosition(position);
    view.current?.revealPositionInCenterIfOutsideViewport(position);
    view.current?.focus();
    useJump.setState(null, true);
  }, [jump]);

  return (
    <>
      <div ref={container} className="source-editor" data-empty={text === ''} />
      {ready && hasCosts && <CostGutter view={ready} file={file} text={text ?? ''} />}
    </>
  );
}
