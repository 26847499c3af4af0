import type { MouseEvent, ReactNode } from 'react';
import type { AssemblyLine } from '../../../protocol/index.ts';
import { CodeLine } from '../../code/CodeLine.tsx';
import { CodeList } from '../../code/CodeList.tsx';
import { counted } from '../../controls/words.ts';
import { rowToReveal, useHighlighter } from '../../state/selection.ts';
import { useWorkspace } from '../../state/workspace.ts';
import { LiveValues } from './LiveValues.tsx';

interface AssemblyLinesProps {
  readonly lines: readonly AssemblyLine[];
  readonly subject: string | null;
  /** The most VGPRs that are live at once. */
  readonly peak: number;
  /** The id of the instruction whose live values were asked for. */
  readonly inspected: number | null;
  readonly onInspect: (line: AssemblyLine) => void;
}

/** The code, with its register pressure charted down the left and the live values of one line at the right. */
export function AssemblyLines({ lines, subject, peak, inspected, onInspect }: AssemblyLinesProps): ReactNode {
  const highlight = useHighlighter();
  const selection = useWorkspace((workspace) => workspace.selection);
  const rowOf = (id: number | null): number => lines.findIndex((line) => line.id === id && line.pressure);
  // Once open, the panel follows a selected instruction, and stays when a line of the source is selected.
  const panelRow = rowOf(inspected) >= 0 && rowOf(selection) >= 0 ? rowOf(selection) : rowOf(inspected);

  const renderRow = (index: number): ReactNode => {
    const line = lines[index];
    const gutter = <PressureBar line={line} peak={peak} onInspect={onInspect} />;
    return <CodeLine line={line} number={index + 1} highlight={highlight(line)} title={line.meaning} gutter={gutter} />;
  };
  return (
    <div className="assembly">
      <CodeList
        label="Lines of assembly"
        count={lines.length}
        subject={subject}
        reveal={rowToReveal(lines.map(highlight))}
        renderRow={renderRow}
      />
      {panelRow >= 0 && <LiveValues line={lines[panelRow]} number={panelRow + 1} />}
    </div>
  );
}

type PressureBarProps = Pick<AssemblyLinesProps, 'peak' | 'onInspect'> & { readonly line: AssemblyLine };

function PressureBar({ line, peak, onInspect }: PressureBarProps): ReactNode {
  if (!line.pressure) return <span className="pressure" />;
  const { vgprs, sgprs } = line.pressure;
  const inspect = (event: MouseEvent): void => {
    event.stopPropagation();
    onInspect(line);
  };
  return (
    <span
      className="pressure"
      data-peak={vgprs === peak}
      data-count={vgprs}
      title={`${counted(vgprs, 'VGPR')} and ${counted(sgprs, 'SGPR')} are live after this line. Click to see them.`}
      style={{ backgroundSize: `${(100 * vgprs) / Math.max(peak, 1)}% 100%` }}
      onClick={inspect}
    />
  );
}
