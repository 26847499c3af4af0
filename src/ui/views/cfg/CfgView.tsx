import './cfg.css';
import { useState, type ReactNode } from 'react';
import { OVERLAY_NAMES } from '../../../formats/workspace.ts';
import { isUnavailable } from '../../../protocol/index.ts';
import { Placeholder } from '../../controls/Placeholder.tsx';
import { Select } from '../../controls/Select.tsx';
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
  // Only a graph that is shown in part depends on the selection.
  const [partial, setPartial] = useState(false);
  const around = useWorkspace((workspace) => (partial ? workspace.selection : null));

  const request = { step: step.index, base, function: functionName, namesOnly, foldedLoops, around };
  const { answer } = useQuery('drawing', step.failure || functionName === null ? undefined : request);
  const isPartial = answer !== undefined && !isUnavailable(answer) && answer.omitted > 0;
  if (isPartial !== partial) setPartial(isPartial);

  if (step.failure) return <Placeholder text={`${step.name} failed, so there is no graph after it.`} />;
  if (step.kind === 'absent') return <Placeholder text="There is no IR in this log, so there is no graph." />;
  if (functionName === null) return <Placeholder text="No function here has a body, so there is no graph." />;
  return <Answered answer={answer}>{(drawing) => <Canvas drawing={drawing} functionName={functionName} />}</Answered>;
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
