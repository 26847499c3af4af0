import { X } from 'lucide-react';
import { useMemo, type ReactNode } from 'react';
import { isUnavailable, passOf, type FactsRequest, type HistoryEntry, type StepSummary } from '../../protocol/index.ts';
import { Code } from '../code/Code.tsx';
import { IconButton } from '../controls/IconButton.tsx';
import { asSentence } from '../controls/words.ts';
import { select } from '../state/selection.ts';
import { useSession } from '../state/session.ts';
import { notableSteps, selectStep, type Focus } from '../state/steps.ts';
import { useQuery } from '../state/useQuery.ts';
import { useWorkspace } from '../state/workspace.ts';

/** Each step costs a diff, and a dump's steps a parse. */
const MAX_SEARCHED_STEPS = 300;

/** The passes that made, changed, moved and removed the selection, and what it became. */
export function History({ focus: { functionName, step } }: { readonly focus: Focus }): ReactNode {
  const steps = useSession((session) => session.steps);
  const id = useWorkspace((workspace) => workspace.selection);
  const indices = useMemo(
    () =>
      notableSteps(steps, functionName)
        .slice(0, MAX_SEARCHED_STEPS)
        .map(({ index }) => index),
    [steps, functionName],
  );
  const wanted = id !== null && functionName !== null;
  const { answer } = useQuery('history', wanted ? { id, function: functionName, steps: indices } : undefined);
  if (id === null || !answer || isUnavailable(answer) || answer.length === 0) return null;

  return (
    <section className="history" aria-label="History of the selection">
      <div className="bar">
        <h2>Selection</h2>
        <span className="spacer" />
        <IconButton icon={X} label="Clear the selection" onClick={() => select(null)} />
      </div>
      <div className="history-body">
        <KnownFacts pass={passOf(step)} step={step.index} function={functionName} id={id} />
        <ol>
          {answer.map((entry) => (
            <li key={`${entry.step} ${entry.event}`}>
              <button aria-current={entry.step === step.index} onClick={() => selectStep(entry.step)}>
                <span className="truncated">
                  <Heading entry={entry} step={steps.at(entry.step) ?? step} />
                </span>
                {entry.lines.map((text, index) => (
                  <span key={index} className="truncated" title={text}>
                    <Code text={text} />
                  </span>
                ))}
                {entry.remarks.map((remark, index) => (
                  <span key={index} className="muted">
                    {asSentence(remark)}
                  </span>
                ))}
              </button>
            </li>
          ))}
        </ol>
      </div>
    </section>
  );
}

function Heading({ entry, step }: { readonly entry: HistoryEntry; readonly step: StepSummary }): ReactNode {
  const isOutcome = entry.event === 'became';
  const event = isOutcome ? 'ends up in the' : entry.step === 0 ? 'in the' : `${entry.event} by`;
  return (
    <>
      <span className="muted">{event}</span>{' '}
      {isOutcome ? (step.kind === 'assembly' ? 'assembly' : 'last step') : passOf(step)}
    </>
  );
}

function KnownFacts({ pass, ...about }: FactsRequest & { readonly pass: string }): ReactNode {
  const { answer } = useQuery('facts', about);
  if (!answer || isUnavailable(answer)) return null;
  const { divergence, shaderLine } = answer;
  const isRenumbered = about.step > 0 && divergence.some((cause) => /%\d/.test(cause));
  return (
    <>
      {shaderLine && (
        <p>
          <span className="muted">{`${shaderLine.file}:${shaderLine.line}`}</span> <code>{shaderLine.text}</code>
        </p>
      )}
      {divergence.length > 0 && (
        <p className="history-causes">
          {isRenumbered && <strong>{`As numbered after ${pass}:\n`}</strong>}
          {divergence.join('\n')}
        </p>
      )}
    </>
  );
}
