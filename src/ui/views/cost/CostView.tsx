import './cost.css';
import type { ReactNode } from 'react';
import { isUnavailable, type Cost } from '../../../protocol/index.ts';
import { TargetOffers } from '../../pipeline/TargetOffers.tsx';
import { useStepBudget } from '../../state/step-budget.ts';
import { waveChoice } from '../../state/stepper.ts';
import { codePlaceOf, type Focus } from '../../state/steps.ts';
import { useQuery } from '../../state/useQuery.ts';
import { updateWorkspace, useWorkspace } from '../../state/workspace.ts';
import { Answered } from '../Answered.tsx';
import { Change, CostTable, percent, WaitTable } from './CostTables.tsx';

export default function CostView({ focus }: { readonly focus: Focus }): ReactNode {
  const workspace = useWorkspace();
  const budget = useStepBudget();
  const { costOfRun, pinned } = workspace;
  const run = costOfRun ? waveChoice(workspace, budget) : undefined;
  const { answer } = useQuery('cost', { function: focus.functionName, step: codePlaceOf(focus).step, run });
  const { text = '', processor } = pinned ?? {};
  const before = useQuery('costOfText', processor && !costOfRun ? { text, processor } : undefined).answer;
  return (
    <>
      <div className="band cost-choice">
        <div className="segmented" role="group" aria-label="What counts">
          {[false, true].map((isRun) => (
            <button
              key={String(isRun)}
              className="btn"
              aria-pressed={isRun === costOfRun}
              onClick={() => updateWorkspace({ costOfRun: isRun })}
            >
              {isRun ? 'As a wave ran' : 'Each instruction once'}
            </button>
          ))}
        </div>
        <span className="muted">
          {costOfRun
            ? 'The wave and the inputs are those of the Run view.'
            : before && `Compared with the pinned ${pinned?.label}.`}
        </span>
      </div>
      <Answered answer={answer} remedies={<TargetOffers />}>
        {(cost) => (
          <Estimate cost={cost} before={before && !isUnavailable(before) ? before : undefined} isRun={costOfRun} />
        )}
      </Answered>
    </>
  );
}

interface EstimateProps {
  readonly cost: Cost;
  readonly before: Cost | undefined;
  readonly isRun: boolean;
}

function Estimate({ cost, before, isRun }: EstimateProps): ReactNode {
  const { cycles, activeShare } = cost;
  const totals = [
    ['Estimated cycles', 'cycles'],
    ['Of which stalls', 'stalls'],
    ['Issued', 'instructions'],
  ] as const;
  return (
    <div className="cost" tabIndex={0} role="group" aria-label="Estimate">
      <dl className="figures">
        {totals.map(([title, field]) => (
          <div key={field}>
            <dt>{title}</dt>
            <dd>
              {cost[field].toLocaleString('en')}
              <Change now={cost[field]} before={before?.[field]} />
            </dd>
          </div>
        ))}
        {activeShare !== undefined && (
          <div>
            <dt>Active lanes</dt>
            <dd>{percent(activeShare)}</dd>
          </div>
        )}
      </dl>
      <p>{[cost.bound, ...cost.caveats].join(' ')}</p>
      <div className="cost-tables">
        <CostTable title="Unit" parts={cost.units} total={cycles} before={before?.units} />
        <CostTable title="Source line" parts={cost.sourceLines} total={cycles} selects="source" />
        <WaitTable waits={cost.waits} />
        <CostTable title={isRun ? 'Loop' : 'Loop, once round'} parts={cost.loops} total={cycles} selects="line" />
        <CostTable title="Block" parts={cost.blocks} total={cycles} selects="line" />
      </div>
      <p className="muted">
        An estimate for one wave that runs alone, with typical latencies. It knows nothing of caches, and is no
        measurement.
      </p>
    </div>
  );
}
