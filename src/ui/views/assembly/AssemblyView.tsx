import './assembly.css';
import { ChartNoAxesColumn, Copy, Pin } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { Assembly, AssemblyLine } from '../../../protocol/index.ts';
import { useQuery } from '../../client/useQuery.ts';
import { IconButton } from '../../controls/IconButton.tsx';
import { copyText } from '../../state/notices.ts';
import { select } from '../../state/selection.ts';
import { useSession } from '../../state/session.ts';
import type { Focus } from '../../state/steps.ts';
import { updateWorkspace, useWorkspace } from '../../state/workspace.ts';
import { Answered } from '../Answered.tsx';
import { DiffTable } from '../diff/DiffTable.tsx';
import { AssemblyLines } from './AssemblyLines.tsx';
import { Figures, figuresOf } from './Figures.tsx';

export function AssemblyView({ focus }: { readonly focus: Focus }): ReactNode {
  const { answer } = useQuery('assembly', focus.comparison.function);
  return <Answered answer={answer}>{(assembly) => <Result assembly={assembly} focus={focus} />}</Answered>;
}

function Result({ assembly, focus }: { readonly assembly: Assembly; readonly focus: Focus }): ReactNode {
  const { lines } = assembly;
  const pinned = useWorkspace((workspace) => workspace.pinned);
  const target = useSession((session) => session.summary?.resolved.target);
  const [inspected, setInspected] = useState<number | null>(null);
  const [showsDiff, setShowsDiff] = useState(false);

  const text = lines.map((line) => `${line.text}\n`).join('');
  // The whole file has figures of its own only if it holds one function.
  const summary = assembly.summaries.length === 1 ? assembly.summaries[0] : undefined;
  const figures = summary && figuresOf(assembly, summary);
  const peak = lines.reduce((most, line) => Math.max(most, line.pressure?.vgprs ?? 0), 0);
  const peakLine = lines.find((line) => line.pressure?.vgprs === peak);
  const isInspecting = lines.some((line) => line.id === inspected && line.pressure);

  const inspect = (line: AssemblyLine): void => {
    select(line);
    setInspected(line.id ?? null);
    setShowsDiff(false);
  };
  const togglePin = (): void => {
    const label = `${summary ? `@${summary.function}` : 'the module'} for ${target}`;
    updateWorkspace({ pinned: pinned ? null : { label, text, figures: figures ?? {} } });
  };
  return (
    <>
      <div className="band assembly-summary">
        {figures ? (
          <Figures values={figures} summary={summary} pinned={pinned?.figures} />
        ) : (
          <span className="muted">Pick a function to see its registers and occupancy.</span>
        )}
        <span className="spacer" />
        {peakLine && (
          <button
            className="btn"
            title="Show the values that are live where the most VGPRs are"
            aria-pressed={isInspecting}
            onClick={() => (isInspecting ? setInspected(null) : inspect(peakLine))}
          >
            <ChartNoAxesColumn />
            Peak
          </button>
        )}
        <IconButton icon={Pin} label="Pin this result to compare with" pressed={pinned !== null} onClick={togglePin} />
        <IconButton icon={Copy} label="Copy" onClick={() => void copyText(text, 'Assembly copied.')} />
      </div>
      {pinned && (
        <p className="band" data-tone="info">
          <span>
            Compared with the pinned {pinned.label}.
            {pinned.text === text && ' Now change the source, the pipeline or the target.'}
          </span>
          <button className="text-button" onClick={() => setShowsDiff(!showsDiff)}>
            {showsDiff ? 'Hide the differences' : 'Show the differences'}
          </button>
        </p>
      )}
      {pinned && showsDiff ? (
        <Differences before={pinned.text} after={text} />
      ) : (
        <AssemblyLines
          lines={lines}
          subject={focus.comparison.function}
          peak={peak}
          inspected={inspected}
          onInspect={inspect}
        />
      )}
      <p className="assembly-caveat">
        Bars show live VGPRs. This code and its figures are Reconverge’s; a driver’s will differ.
      </p>
    </>
  );
}

function Differences(texts: { readonly before: string; readonly after: string }): ReactNode {
  const { answer } = useQuery('assemblyDiff', texts);
  return <Answered answer={answer}>{(diff) => <DiffTable diff={diff} subject="pinned" />}</Answered>;
}
