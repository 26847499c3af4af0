import './run.css';
import { Play } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { RUN_PAGES } from '../../../formats/workspace.ts';
import { isUnavailable, passOf, type Fault, type RunResult } from '../../../protocol/index.ts';
import { useQuery } from '../../client/useQuery.ts';
import { Code } from '../../code/Code.tsx';
import { Placeholder } from '../../controls/Placeholder.tsx';
import { asSentence, counted } from '../../controls/words.ts';
import type { Focus } from '../../state/steps.ts';
import { updateWorkspace, useWorkspace } from '../../state/workspace.ts';
import { Answered } from '../Answered.tsx';
import { Buffers } from './Buffers.tsx';
import { LaunchEditor } from './LaunchEditor.tsx';
import { WaveStepper } from './WaveStepper.tsx';

const BUDGET_FACTOR = 10;

/** After one click it keeps running whichever step is selected, so that stepping through passes compares results. */
export function RunView({ focus: { step, functionName } }: { readonly focus: Focus }): ReactNode {
  const launch = useWorkspace((workspace) => workspace.launch);
  const page = useWorkspace((workspace) => workspace.runPage);
  const [budget, setBudget] = useState<number | null>(null);

  const request = { step: step.index, function: functionName, launch, budget };
  const { answer, pending } = useQuery('run', page ? request : undefined);
  const result = answer && !isUnavailable(answer) ? answer : undefined;

  if (!page) {
    const inputs = launch === null ? 'inputs made up from its signature, which you can then edit' : 'your launch';
    return (
      <Placeholder text={`Runs @${functionName ?? ''} as it stands at ${passOf(step)}, on ${inputs}.`}>
        <button className="btn filled" onClick={() => updateWorkspace({ runPage: 'Buffers' })}>
          <Play />
          Run
        </button>
        <button className="text-button" onClick={() => updateWorkspace({ runPage: 'Wave' })}>
          Step through one wave, lane by lane
        </button>
      </Placeholder>
    );
  }
  return (
    <>
      <div className="band run-status">
        <p className="spacer" aria-live="polite">
          {pending ? 'Running…' : <Outcome result={result} stepName={passOf(step)} />}
        </p>
        <div role="group" aria-label="Part of the run">
          {RUN_PAGES.map((name) => (
            <button
              key={name}
              className="btn"
              aria-pressed={page === name}
              onClick={() => updateWorkspace({ runPage: name })}
            >
              {name}
            </button>
          ))}
        </div>
      </div>
      {result?.fault && <FaultReport fault={result.fault} onBudget={setBudget} />}
      {page === 'Wave' && <WaveStepper run={request} />}
      {page === 'Launch' && (
        <LaunchEditor
          used={launch ?? result?.launch ?? ''}
          problem={answer && isUnavailable(answer) ? answer.unavailable : null}
        />
      )}
      {page === 'Buffers' && <Answered answer={answer}>{({ buffers }) => <Buffers buffers={buffers} />}</Answered>}
    </>
  );
}

function Outcome({ result, stepName }: { readonly result?: RunResult; readonly stepName: string }): ReactNode {
  if (!result) return <strong>Could not run</strong>;
  const written = result.buffers.flatMap(({ before, after }) =>
    after.filter((value, index) => value !== before[index]),
  );
  return (
    <>
      <strong>{result.fault ? 'Stopped' : 'Finished'}</strong>{' '}
      <span className="muted">
        at {stepName}
        {!result.fault && `, ${counted(written.length, 'element')} changed`}
      </span>
    </>
  );
}

interface FaultReportProps {
  readonly fault: Fault;
  readonly onBudget: (budget: number) => void;
}

function FaultReport({
  fault: { message, instruction, sourceLine, spentBudget },
  onBudget,
}: FaultReportProps): ReactNode {
  return (
    <div className="band" data-tone="problem" role="alert">
      <strong>{asSentence(message)}</strong>
      {instruction && <Code text={instruction.trim()} />}
      {sourceLine !== undefined && <span className="muted">line {sourceLine}</span>}
      {spentBudget !== undefined && (
        <button className="text-button" onClick={() => onBudget(spentBudget * BUDGET_FACTOR)}>
          Allow {counted(spentBudget * BUDGET_FACTOR, 'step')}
        </button>
      )}
    </div>
  );
}
