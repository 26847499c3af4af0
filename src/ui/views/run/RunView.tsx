import './run.css';
import { Play } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { isUnavailable, type Fault, type RunResult } from '../../../protocol/index.ts';
import { useQuery } from '../../client/useQuery.ts';
import { Code } from '../../code/Code.tsx';
import { Placeholder } from '../../controls/Placeholder.tsx';
import { asSentence, counted } from '../../controls/words.ts';
import type { Focus } from '../../state/steps.ts';
import { useWorkspace } from '../../state/workspace.ts';
import { Answered } from '../Answered.tsx';
import { Buffers } from './Buffers.tsx';
import { LaunchEditor } from './LaunchEditor.tsx';

const PAGES = ['Buffers', 'Launch'] as const;
const BUDGET_FACTOR = 10;

/** After one click it keeps running whichever step is selected, so that stepping through passes compares results. */
export function RunView({ focus: { step, functionName } }: { readonly focus: Focus }): ReactNode {
  const launch = useWorkspace((workspace) => workspace.launch);
  const [started, setStarted] = useState(false);
  const [budget, setBudget] = useState<number | null>(null);
  const [page, setPage] = useState<(typeof PAGES)[number]>('Buffers');
  const request = { step: step.index, function: functionName, launch, budget };
  const { answer, pending } = useQuery('run', started ? request : undefined);
  const result = answer && !isUnavailable(answer) ? answer : undefined;

  if (!started) {
    const inputs = launch === null ? 'inputs made up from its signature, which you can then edit' : 'your launch';
    return (
      <Placeholder text={`Runs @${functionName ?? ''} as it stands at ${step.name}, on ${inputs}.`}>
        <button className="btn filled" onClick={() => setStarted(true)}>
          <Play />
          Run
        </button>
      </Placeholder>
    );
  }
  return (
    <>
      <div className="band run-status">
        <p className="spacer" aria-live="polite">
          {pending ? 'Running…' : <Outcome result={result} stepName={step.name} />}
        </p>
        <div role="group" aria-label="Part of the run">
          {PAGES.map((name) => (
            <button key={name} className="btn" aria-pressed={page === name} onClick={() => setPage(name)}>
              {name}
            </button>
          ))}
        </div>
      </div>
      {result?.fault && <FaultReport fault={result.fault} onBudget={setBudget} />}
      {page === 'Launch' ? (
        <LaunchEditor
          used={launch ?? result?.launch ?? ''}
          problem={answer && isUnavailable(answer) ? answer.unavailable : null}
        />
      ) : (
        <Answered answer={answer}>{({ buffers }) => <Buffers buffers={buffers} />}</Answered>
      )}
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
