import './cfg.css';
import { useCallback, useState, type ReactNode } from 'react';
import { OVERLAY_NAMES } from '../../../formats/workspace.ts';
import { isUnavailable, type Drawing } from '../../../protocol/index.ts';
import { Placeholder } from '../../controls/Placeholder.tsx';
import { Select } from '../../controls/Select.tsx';
import { useHighlighter } from '../../state/selection.ts';
import type { Focus } from '../../state/steps.ts';
import { useQuery } from '../../state/useQuery.ts';
import { updateWorkspace, useWorkspace } from '../../state/workspace.ts';
import { Answered } from '../Answered.tsx';
import { Canvas } from './Canvas.tsx';
import { OVERLAYS } from './overlays.ts';

export function CfgView({ focus }: { readonly focus: Focus }): ReactNode {
  const { step, functionName, comparison } = focus;
  const namesOnly = useWorkspace((workspace) => workspace.namesOnly);
  const base = useWorkspace((workspace) => (workspace.plainGraph ? step.index : comparison.base));
  const foldedLoops = useWorkspace((workspace) => workspace.foldedLoops);
  // A new layout is slow, so the request names the selection only where the last drawing would have left it out.
  const [last, setLast] = useState<Drawing>();
  const around = useWorkspace((workspace) => (last && last.omitted > 0 ? workspace.selection : null));
  const highlight = useHighlighter();
  const [opened, setOpened] = useState<ReadonlySet<number>>(new Set());
  const reveal = useCallback((ids: readonly number[]) => setOpened((before) => new Set([...before, ...ids])), []);
  const revealed = last?.hideable.filter((id) => opened.has(id) || highlight({ id })) ?? [];

  const request = { step: step.index, base, function: functionName, namesOnly, foldedLoops, around, revealed };
  const { answer } = useQuery('drawing', step.failure || functionName === null ? undefined : request);
  if (answer && !isUnavailable(answer) && answer !== last) setLast(answer);

  if (step.failure) return <Placeholder text={`${step.name} failed, so there is no graph after it.`} />;
  if (step.kind === 'absent') return <Placeholder text="There is no IR in this log, so there is no graph." />;
  if (functionName === null) return <Placeholder text="No function here has a body, so there is no graph." />;
  return (
    <Answered answer={answer}>
      {(drawing) => <Canvas drawing={drawing} functionName={functionName} onReveal={reveal} />}
    </Answered>
  );
}

export function CfgTools(): ReactNode {
  const overlay = useWorkspace((workspace) => workspace.overlay);
  return (
    <Select
      label="Overlay"
      value={overlay}
      options={OVERLAY_NAMES.map((name) => [name, OVERLAYS[name].title] as const)}
      onChange={(name) => updateWorkspace({ overlay: name })}
    />
  );
}
