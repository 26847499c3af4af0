import './assembly.css';
import { ChartNoAxesColumn, Copy } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { Assembly, AssemblyLine, RegisterSummary } from '../../../protocol/index.ts';
import { useQuery } from '../../client/useQuery.ts';
import { CodeLine } from '../../code/CodeLine.tsx';
import { CodeList } from '../../code/CodeList.tsx';
import { counted } from '../../controls/words.ts';
import { copyText } from '../../state/notices.ts';
import { rowToReveal, select, useHighlighter } from '../../state/selection.ts';
import type { Focus } from '../../state/steps.ts';
import { useWorkspace } from '../../state/workspace.ts';
import { Answered } from '../Answered.tsx';
import { LiveValues } from './LiveValues.tsx';

export function AssemblyView({ focus }: { readonly focus: Focus }): ReactNode {
  const { answer } = useQuery('assembly', focus.comparison.function);
  return <Answered answer={answer}>{(assembly) => <Listing assembly={assembly} focus={focus} />}</Answered>;
}

function Listing({ assembly, focus }: { readonly assembly: Assembly; readonly focus: Focus }): ReactNode {
  const { lines } = assembly;
  const highlight = useHighlighter();
  const summary = assembly.summaries.find((candidate) => candidate.function === focus.functionName);
  const peak = lines.reduce((most, line) => Math.max(most, line.pressure?.vgprs ?? 0), 0);
  const peakLine = lines.find((line) => line.pressure?.vgprs === peak);
  // The panel follows a selected instruction, and stays when a click in it selects a line of the source.
  const [inspected, setInspected] = useState<number | null>(null);
  const selection = useWorkspace((workspace) => workspace.selection);
  const isInstruction = (id: number | null): boolean => lines.some((line) => line.id === id && line.pressure);
  const inspectedId = inspected !== null && isInstruction(selection) ? selection : inspected;
  const inspectedRow = lines.findIndex((line) => line.id === inspectedId && line.pressure);

  const inspect = (line: AssemblyLine): void => {
    select(line);
    setInspected(line.id ?? null);
  };
  const copy = (): void => void copyText(lines.map((line) => `${line.text}\n`).join(''), 'Assembly copied.');
  const renderRow = (index: number): ReactNode => {
    const line = lines[index];
    const gutter = <PressureBar line={line} peak={peak} onClick={() => inspect(line)} />;
    return <CodeLine line={line} number={index + 1} highlight={highlight(line)} title={line.meaning} gutter={gutter} />;
  };
  return (
    <>
      <div className="band assembly-summary">
        {summary && <Figures summary={summary} />}
        <span className="spacer" />
        {peakLine && (
          <button
            className="btn"
            title="Show the values that are live where the most VGPRs are"
            aria-pressed={inspectedRow >= 0}
            onClick={() => (inspectedRow >= 0 ? setInspected(null) : inspect(peakLine))}
          >
            <ChartNoAxesColumn />
            Peak
          </button>
        )}
        <button className="btn" onClick={copy}>
          <Copy />
          Copy
        </button>
      </div>
      <div className="assembly">
        <CodeList
          label="Lines of assembly"
          count={lines.length}
          subject={focus.comparison.function}
          reveal={rowToReveal(lines.map(highlight))}
          renderRow={renderRow}
        />
        {inspectedRow >= 0 && <LiveValues line={lines[inspectedRow]} number={inspectedRow + 1} />}
      </div>
      <p className="assembly-caveat">
        Bars show live VGPRs. This code and its figures are Reconverge’s; a driver’s will differ.
      </p>
    </>
  );
}

interface PressureBarProps {
  readonly line: AssemblyLine;
  readonly peak: number;
  readonly onClick: () => void;
}

function PressureBar({ line: { pressure }, peak, onClick }: PressureBarProps): ReactNode {
  if (!pressure) return <span className="pressure" />;
  const { vgprs, sgprs } = pressure;
  return (
    <span
      className="pressure"
      data-peak={vgprs === peak}
      data-count={vgprs}
      title={`${counted(vgprs, 'VGPR')} and ${counted(sgprs, 'SGPR')} are live after this line. Click to see them.`}
      style={{ backgroundSize: `${(100 * vgprs) / Math.max(peak, 1)}% 100%` }}
      onClick={(event) => {
        event.stopPropagation();
        onClick();
      }}
    />
  );
}

function Figures({ summary }: { readonly summary: RegisterSummary }): ReactNode {
  const { occupancy, nextOccupancy } = summary;
  const figures = [
    ['VGPRs', summary.vgprs],
    ['SGPRs', summary.sgprs],
    ['Scratch', `${summary.scratchBytes} B`],
    ['LDS', `${summary.ldsBytes} B`],
    ['Code', `${summary.codeBytes} B`],
  ];
  return (
    <dl className="figures">
      {figures.map(([name, value]) => (
        <div key={name}>
          <dt>{name}</dt>
          <dd>{value}</dd>
        </div>
      ))}
      {occupancy && (
        <div>
          <dt>Occupancy</dt>
          <dd>
            {occupancy.waves} of {occupancy.maximum} waves
            {occupancy.limiter && <span className="muted">, limited by {occupancy.limiter}</span>}
            {nextOccupancy && (
              <span className="muted">
                ; {nextOccupancy.fewerRegisters} fewer would give {nextOccupancy.waves}
              </span>
            )}
          </dd>
        </div>
      )}
    </dl>
  );
}
