/** Beside each line of a shader: the instructions that it became, and the VGPRs that are live there. */
import type { editor } from 'monaco-editor/editor';
import { useEffect, useMemo, useReducer, useState, type ReactNode } from 'react';
import { createPortal } from 'react-dom';
import type { LineCost } from '../../protocol/index.ts';
import { counted } from '../controls/words.ts';
import { mainPathOf, textAt } from '../state/files.ts';
import { useSession } from '../state/session.ts';
import { movedLines } from './moved-lines.ts';

interface CostGutterProps {
  readonly view: editor.ICodeEditor;
  /** As in a span. */
  readonly file: string | undefined;
  readonly text: string;
}

export function CostGutter({ view, file, text }: CostGutterProps): ReactNode {
  const measured = useSession((session) => session.measuredLines);
  const isStale = useSession(({ stale, compiling }) => stale || compiling);
  const container = useOverlay(view);
  const costs = useMemo(() => {
    const compiled = measured && textAt(measured.workspace, file ?? mainPathOf(measured.workspace));
    const moved = movedLines(compiled ?? '', text);
    const here = measured?.costs.filter((cost) => cost.file === file) ?? [];
    return here.flatMap((cost) => [moved(cost.line) ?? []].flat().map((line) => ({ ...cost, line })));
  }, [measured, file, text]);
  if (!measured) return null;

  const peak = measured.costs.reduce((most, { vgprs = -1 }) => Math.max(most, vgprs), -1);
  const ranges = view.getVisibleRanges();
  const isVisible = ({ line }: LineCost): boolean =>
    ranges.some(({ startLineNumber, endLineNumber }) => startLineNumber <= line && line <= endLineNumber);
  const scrolled = view.getScrollTop();
  return createPortal(
    <div className="line-costs" data-stale={isStale}>
      <div className="line-costs-heading" style={{ top: -scrolled }}>
        <span title="The instructions that a line became">instr</span>
        {peak >= 0 && <span title="The most VGPRs that are live at any of them">VGPR</span>}
      </div>
      {costs.filter(isVisible).map((cost) => (
        <div
          key={cost.line}
          className="line-cost"
          data-line={cost.line}
          style={{ top: view.getTopForLineNumber(cost.line) - scrolled }}
          title={describe(cost, isStale)}
        >
          <span data-inlined={cost.inlined > 0}>{cost.instructions}</span>
          <span data-peak={cost.vgprs === peak}>{cost.vgprs}</span>
        </div>
      ))}
    </div>,
    container,
  );
}

function describe({ instructions, inlined, vgprs }: LineCost, isStale: boolean): string {
  const called = inlined > 0 ? `, ${inlined} of them from the functions that it calls` : '';
  const live = vgprs === undefined ? '' : `; at most ${counted(vgprs, 'VGPR')} live`;
  return `${isStale ? 'When it last compiled: ' : ''}${counted(instructions, 'instruction')}${called}${live}`;
}

/** An element over the editor. Whoever uses it is drawn again whenever lines move on the screen. */
function useOverlay(view: editor.ICodeEditor): HTMLElement {
  const [element] = useState(() => document.createElement('div'));
  const [, redraw] = useReducer((count: number) => count + 1, 0);
  useEffect(() => {
    const widget = { getId: () => 'line-costs', getDomNode: () => element, getPosition: () => null };
    view.addOverlayWidget(widget);
    const events = [
      view.onDidScrollChange,
      view.onDidLayoutChange,
      view.onDidChangeHiddenAreas,
      view.onDidChangeModel,
      view.onDidContentSizeChange,
    ];
    const listeners = events.map((event) => event(redraw));
    return () => {
      for (const listener of listeners) listener.dispose();
      view.removeOverlayWidget(widget);
    };
  }, [view, element]);
  return element;
}
