import './diff.css';
import { FileInput, GitCompareArrows, SquareSplitVertical } from 'lucide-react';
import type { ReactNode } from 'react';
import { IconButton } from '../../controls/IconButton.tsx';
import { Placeholder } from '../../controls/Placeholder.tsx';
import { asSentence } from '../../controls/words.ts';
import { MendButton } from '../../pipeline/MendButton.tsx';
import { TargetOffers } from '../../pipeline/TargetOffers.tsx';
import { adoptStepAsSource } from '../../state/open.ts';
import { compareWith, forNeighbours, useFocus, type Focus } from '../../state/steps.ts';
import { useQuery } from '../../state/useQuery.ts';
import { useSourceObstacle } from '../../state/useSourceObstacle.ts';
import { updateWorkspace, useWorkspace } from '../../state/workspace.ts';
import { Answered } from '../Answered.tsx';
import { DiffTable } from './DiffTable.tsx';
import { StepHeader } from './StepHeader.tsx';

export function DiffView({ focus }: { readonly focus: Focus }): ReactNode {
  const { step, comparison } = focus;
  const { answer, pending } = useQuery('diff', step.failure ? undefined : comparison, forNeighbours(focus, comparison));
  return (
    <>
      <StepHeader focus={focus} diff={pending ? undefined : answer} />
      {step.failure ? (
        <Placeholder text={`${asSentence(step.failure.message)} The steps before this one are still on show.`}>
          <MendButton step={step} />
          <TargetOffers />
        </Placeholder>
      ) : (
        <Answered answer={answer}>{(diff) => <DiffTable diff={diff} subject={JSON.stringify(comparison)} />}</Answered>
      )}
    </>
  );
}

export function DiffTools(): ReactNode {
  const focus = useFocus();
  const inline = useWorkspace((workspace) => workspace.inlineDiff);
  const obstacle = useSourceObstacle();
  if (!focus) return null;
  const pinned = focus.comparison.base !== null;
  return (
    <>
      <IconButton
        icon={GitCompareArrows}
        label="Compare other steps with this one"
        pressed={pinned}
        onClick={() => compareWith(pinned ? null : focus.step.index)}
      />
      <IconButton
        icon={FileInput}
        label="Make this step the source"
        disabled={obstacle !== undefined}
        {...(obstacle && { title: obstacle })}
        onClick={() => void adoptStepAsSource()}
      />
      <IconButton
        icon={SquareSplitVertical}
        label="Inline diff"
        pressed={inline}
        onClick={() => updateWorkspace({ inlineDiff: !inline })}
      />
    </>
  );
}
