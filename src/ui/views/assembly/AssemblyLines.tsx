import { ChartNoAxesColumn } from 'lucide-react';
import { useState, type MouseEvent, type ReactNode } from 'react';
import type { AssemblyLine, RegisterSummary } from '../../../protocol/index.ts';
import { CodeLine } from '../../code/CodeLine.tsx';
import { CodeList } from '../../code/CodeList.tsx';
import { asSentence, counted } from '../../controls/words.ts';
import { peakOf } from '../../state/live-values.ts';
import { rowToReveal, select, useHighlighter } from '../../state/selection.ts';
import { useSession } from '../../state/session.ts';
import { updateWorkspace } from '../../state/workspace.ts';
import { LiveValues } from './LiveValues.tsx';
import { OccupancyAdvice, PressureChart } from './PressureChart.tsx';

interface AssemblyLinesProps {
  readonly lines: readonly AssemblyLine[];
  readonly summary: RegisterSummary | undefined;
  readonly subject: string | null;
  readonly caveat: string;
}

/**
 * The code, with its register pressure charted above and down the left, and the live values of one line at the right.
 */
export function AssemblyLines({ lines, summary, subject, caveat }: AssemblyLinesProps): ReactNode {
  const highlight = useHighlighter();
  const [hovered, setHovered] = useState(-1);
  const { vgprs: peak, row: peakRow } = peakOf(lines);
  const panelRow = useSession(({ inspectedRow }) => (lines[inspectedRow]?.pressure ? inspectedRow : -1));
  const isAtPeak = panelRow >= 0 && lines[panelRow].pressure?.vgprs === peak;

  const inspect = (row: number): void => {
    select(lines[row]);
    updateWorkspace({ showsLiveValues: true });
  };
  const renderRow = (row: number): ReactNode => {
    const line = lines[row];
    const gutter = peakRow >= 0 && <PressureBar line={line} peak={peak} onInspect={() => inspect(row)} />;
    return (
      <div onPointerEnter={() => setHovered(row)} onPointerLeave={() => setHovered(-1)}>
        <CodeLine line={line} number={row + 1} highlight={highlight(line)} title={line.meaning} gutter={gutter} />
      </div>
    );
  };
  const highlighted = rowToReveal(lines.map(highlight));
  const explained = [hovered, highlighted].map((row) => lines[row]).find((line) => line?.meaning);
  return (
    <>
      {peakRow >= 0 && (
        <div className="band pressure-band">
          <PressureChart lines={lines} summary={summary} peak={peak} cursor={panelRow} onInspect={inspect} />
          {summary && <OccupancyAdvice summary={summary} />}
          <button
            className="btn outlined"
            title="Show the values that are live where the most VGPRs are"
            aria-pressed={isAtPeak}
            onClick={() => (isAtPeak ? updateWorkspace({ showsLiveValues: false }) : inspect(peakRow))}
          >
            <ChartNoAxesColumn />
            What holds the peak?
          </button>
        </div>
      )}
      <div className="assembly">
        <CodeList
          label="Lines of assembly"
          count={lines.length}
          subject={subject}
          reveal={highlighted >= 0 ? highlighted : panelRow}
          lineAt={(row) => lines[row]}
          renderRow={renderRow}
        />
        {panelRow >= 0 && (
          <LiveValues line={lines[panelRow]} number={panelRow + 1} isPeak={isAtPeak} allocated={summary?.vgprs} />
        )}
      </div>
      <p className="assembly-footer">
        <span className="spacer truncated">
          {explained?.meaning && (
            <>
              <code>{explained.mnemonic ?? /\w+/.exec(explained.text)?.[0]}</code> {asSentence(explained.meaning)}
            </>
          )}
        </span>
        <span>{caveat}</span>
      </p>
    </>
  );
}

interface PressureBarProps {
  readonly line: AssemblyLine;
  readonly peak: number;
  readonly onInspect: () => void;
}

function PressureBar({ line, peak, onInspect }: PressureBarProps): ReactNode {
  if (!line.pressure) return <span className="pressure" />;
  const { vgprs, sgprs } = line.pressure;
  const inspect = (event: MouseEvent): void => {
    event.stopPropagation();
    onInspect();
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
