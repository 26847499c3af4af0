import './run.css';
import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import { RUN_PAGES } from '../../../formats/workspace.ts';
import { isUnavailable, NUMBER_FORMATS, type RunResult } from '../../../protocol/index.ts';
import { IconButton } from '../../controls/IconButton.tsx';
import { Placeholder } from '../../controls/Placeholder.tsx';
import { Select } from '../../controls/Select.tsx';
import { counted } from '../../controls/words.ts';
import { pixelChoice } from '../../state/picture.ts';
import { useSession } from '../../state/session.ts';
import { useStepBudget } from '../../state/step-budget.ts';
import { isOurMachineIr, selectStep, type Focus } from '../../state/steps.ts';
import { useTitles } from '../../state/titles.ts';
import { useQuery } from '../../state/useQuery.ts';
import { updateWorkspace, useWorkspace } from '../../state/workspace.ts';
import { Answered } from '../Answered.tsx';
import { Buffers } from './Buffers.tsx';
import { FaultReport } from './FaultReport.tsx';
import { LaunchEditor } from './LaunchEditor.tsx';
import { LaunchMismatches } from './LaunchMismatches.tsx';
import { WaveStepper } from './WaveStepper.tsx';

/** Runs whichever step is selected, so that stepping through passes compares results. */
export function RunView({ focus: { step, functionName } }: { readonly focus: Focus }): ReactNode {
  const launch = useWorkspace((workspace) => workspace.launch);
  const page = useWorkspace((workspace) => workspace.runPage);
  const numberFormat = useWorkspace((workspace) => workspace.numberFormat);
  const pixel = useWorkspace((workspace) => workspace.pixel);
  const pictureSize = useWorkspace((workspace) => workspace.pictureSize);
  const budget = useStepBudget();

  const request = {
    step: step.index,
    function: functionName,
    launch,
    budget,
    pixel: pixelChoice({ pixel, pictureSize }),
  };
  const { answer, pending } = useQuery('run', isOurMachineIr(step) ? undefined : { ...request, numberFormat });
  const result = answer && !isUnavailable(answer) ? answer : undefined;

  if (isOurMachineIr(step)) {
    return (
      <Placeholder text="Machine IR cannot be run, but the IR before it and the assembly after it can.">
        <RunOther kind="assembly" />
        <RunOther kind="ir" />
      </Placeholder>
    );
  }
  return (
    <>
      <div className="band run-status">
        <div className="segmented" role="group" aria-label="Part of the run">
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
        <p className="spacer truncated" aria-live="polite">
          {pending ? 'Running…' : <Outcome result={result} isSeeded={launch === null} />}
        </p>
        {pixel && result?.pixel && (
          <IconButton icon={X} label="Stop following this pixel" onClick={() => updateWorkspace({ pixel: null })} />
        )}
        {page !== 'Launch' && (
          <Select
            label="Show numbers as"
            value={numberFormat}
            options={NUMBER_FORMATS.map((format) => [format, format === 'auto' ? 'by type' : format] as const)}
            onChange={(format) => updateWorkspace({ numberFormat: format })}
          />
        )}
        <RunOther kind={step.kind === 'ir' ? 'assembly' : 'ir'} />
      </div>
      {result && <LaunchMismatches result={result} functionName={pending ? undefined : functionName} />}
      {result?.fault && <FaultReport fault={result.fault} />}
      {page === 'Wave' && <WaveStepper />}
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

/** Goes to the last step of this kind, if there is one. */
function RunOther({ kind }: { readonly kind: 'ir' | 'assembly' }): ReactNode {
  const step = useSession(({ steps, dump }) =>
    dump ? undefined : steps.findLast((other) => other.kind === kind && !other.failure),
  );
  if (!step) return null;
  const run = (): void => {
    selectStep(step.index);
    updateWorkspace({ wavePosition: 0 });
  };
  return (
    <button className="text-button" onClick={run}>
      {kind === 'ir' ? 'Run the final IR' : 'Run the assembly'}
    </button>
  );
}

function Outcome({ result, isSeeded }: { readonly result?: RunResult; readonly isSeeded: boolean }): ReactNode {
  const titleOf = useTitles();
  if (!result) return <strong>Could not run</strong>;
  const written = result.buffers.flatMap(({ before, after }) =>
    after.filter((value, index) => value !== before[index]),
  );
  return (
    <span className="muted">
      <strong>{result.kernel === undefined ? 'It' : titleOf(result.kernel)}</strong>{' '}
      {result.expectationsMet ? (
        <span className="count-added">
          meets {result.expectationsMet > 1 && 'all '}
          {counted(result.expectationsMet, 'expected value')}
        </span>
      ) : result.fault && result.buffers.length === 0 ? (
        'stopped'
      ) : result.pixel ? (
        `ran for pixel (${result.pixel.x}, ${result.pixel.y}) and its neighbours`
      ) : (
        `changes ${counted(written.length, 'element')}`
      )}{' '}
      on {isSeeded ? 'made-up inputs' : 'your launch'}
    </span>
  );
}
