import './assembly.css';
import { Copy, Download, Pin } from 'lucide-react';
import { useMemo, type ReactNode } from 'react';
import type { Assembly } from '../../../protocol/index.ts';
import { IconButton } from '../../controls/IconButton.tsx';
import { download } from '../../controls/download.ts';
import { TargetOffers } from '../../pipeline/TargetOffers.tsx';
import { copyText } from '../../state/notices.ts';
import { hasDxilOnTheWay, useSession } from '../../state/session.ts';
import { codePlaceOf, type Focus } from '../../state/steps.ts';
import { useQuery } from '../../state/useQuery.ts';
import { pinResult, textOf } from '../../state/pin.ts';
import { updateWorkspace, useWorkspace } from '../../state/workspace.ts';
import { Answered } from '../Answered.tsx';
import { DiffTable } from '../diff/DiffTable.tsx';
import { AssemblyLines } from './AssemblyLines.tsx';
import { Figures, figuresOf, useEarlierFigures } from './Figures.tsx';

export function AssemblyView({ focus }: { readonly focus: Focus }): ReactNode {
  const hasDxil = useSession(hasDxilOnTheWay);
  const showsDxil = useWorkspace((workspace) => workspace.showsDxil) && hasDxil;
  const { answer } = useQuery(showsDxil ? 'dxil' : 'assembly', codePlaceOf(focus));
  return (
    <Answered answer={answer} remedies={<TargetOffers />}>
      {(assembly) => <Result assembly={assembly} focus={focus} />}
    </Answered>
  );
}

/** A shader's source has two outputs. */
export function AssemblyTools(): ReactNode {
  const hasDxil = useSession(hasDxilOnTheWay);
  const showsDxil = useWorkspace((workspace) => workspace.showsDxil);
  if (!hasDxil) return null;
  return (
    <div className="segmented" role="group" aria-label="Output">
      {[true, false].map((isDxil) => (
        <button
          key={String(isDxil)}
          className="btn"
          aria-pressed={isDxil === showsDxil}
          onClick={() => updateWorkspace({ showsDxil: isDxil })}
        >
          {isDxil ? 'DXIL' : 'GCN'}
        </button>
      ))}
    </div>
  );
}

function Result({ assembly, focus }: { readonly assembly: Assembly; readonly focus: Focus }): ReactNode {
  const { lines, container } = assembly;
  const pinned = useWorkspace((workspace) => workspace.pinned);
  const showsDiff = useWorkspace((workspace) => workspace.showsPinnedDiff);
  const target = useSession((session) => session.summary?.resolved.target);
  const openings = useSession((session) => session.openings);

  const text = useMemo(() => textOf(assembly), [assembly]);
  // The whole file has figures of its own only if it holds one function.
  const summary = assembly.summaries.length === 1 ? assembly.summaries[0] : undefined;
  const figures = useMemo(() => summary && figuresOf(assembly, summary), [assembly, summary]);
  const earlier = useEarlierFigures(figures, summary?.function);
  const isDxil = assembly.language === 'llvm';

  const togglePin = (): void =>
    pinned ? updateWorkspace({ pinned: null, showsPinnedDiff: false }) : pinResult(assembly, figures ?? {});
  const save = (bytes: Uint8Array): void => download(new Blob([bytes.slice()]), `${focus.functionName}.dxil`);
  return (
    <>
      <div className="band assembly-summary">
        {figures && summary ? (
          <Figures values={figures} summary={summary} before={pinned?.figures ?? earlier} isPinned={pinned !== null} />
        ) : (
          <span className="muted spacer">
            {isDxil
              ? `DXIL, as a driver receives it.${target === 'dxil' ? ' Choose a gfx target for registers and occupancy.' : ''}`
              : 'Pick a function to see its registers and occupancy.'}
          </span>
        )}
        {container && (
          <button className="btn outlined" onClick={() => save(container)}>
            <Download />
            Download the container
          </button>
        )}
        <button
          className="btn"
          title="Keep this result, to compare it with another source, pipeline or target"
          aria-pressed={pinned !== null}
          onClick={togglePin}
        >
          <Pin />
          Pin
        </button>
        <IconButton icon={Copy} label="Copy" onClick={() => void copyText(text, 'Assembly copied.')} />
      </div>
      {summary?.whyGuessed && (
        <p className="band" data-tone="info">
          {assembly.caveat
            ? 'These figures may be too good'
            : 'The registers, scratch memory and occupancy are guesses'}
          , because {summary.whyGuessed}.
        </p>
      )}
      {pinned && (
        <p className="band" data-tone="info">
          <span>
            Compared with the pinned {pinned.label}.
            {pinned.text === text && ' Now change the source, the pipeline or the target.'}
          </span>
          <button className="text-button" onClick={() => updateWorkspace({ showsPinnedDiff: !showsDiff })}>
            {showsDiff ? 'Hide the differences' : 'Show the differences'}
          </button>
        </p>
      )}
      {pinned && showsDiff ? (
        <Differences before={pinned.text} after={text} />
      ) : (
        <AssemblyLines
          lines={lines}
          summary={summary}
          subject={`${openings} ${assembly.language} ${focus.comparison.function}`}
          caveat={
            isDxil
              ? 'Checked by Reconverge’s validator, not by Microsoft’s.'
              : (assembly.caveat ?? 'This code is Reconverge’s; a driver’s will differ.')
          }
        />
      )}
    </>
  );
}

function Differences(texts: { readonly before: string; readonly after: string }): ReactNode {
  const { answer } = useQuery('assemblyDiff', texts);
  return <Answered answer={answer}>{(diff) => <DiffTable diff={diff} subject="pinned" />}</Answered>;
}
