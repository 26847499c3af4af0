import './passes.css';
import { PanelLeftOpen, ScanSearch } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { IconButton } from '../controls/IconButton.tsx';
import { Placeholder } from '../controls/Placeholder.tsx';
import { Select } from '../controls/Select.tsx';
import { counted } from '../controls/words.ts';
import { OptionProblem } from '../pipeline/OptionProblem.tsx';
import { bisect } from '../state/bisect.ts';
import { useSession } from '../state/session.ts';
import { selectFunction, useEarlyFocus, useFocus, type Focus } from '../state/steps.ts';
import { useTitles } from '../state/titles.ts';
import { useNarrowWindow } from '../state/useNarrowWindow.ts';
import { updateWorkspace, useWorkspace } from '../state/workspace.ts';
import { BisectReport } from './BisectReport.tsx';
import { History } from './History.tsx';
import { PassList } from './PassList.tsx';
import { StepPlayer } from './StepPlayer.tsx';

export function PassPane(): ReactNode {
  const focus = useFocus();
  const earlyFocus = useEarlyFocus();
  const stepCount = useSession((session) => session.steps.length);
  const canBisect = useSession((session) => !session.stale && session.steps.some((step) => step.kind === 'ir'));
  const sourceHidden = useWorkspace((workspace) => workspace.sourceHidden);
  const hasSource = useSession((session) => session.dump === null);
  const narrow = useNarrowWindow();
  const [filter, setFilter] = useState('');
  return (
    <div className="pane">
      <div className="bar">
        {sourceHidden && hasSource && !narrow && (
          <IconButton
            icon={PanelLeftOpen}
            label="Show the source"
            onClick={() => updateWorkspace({ sourceHidden: false })}
          />
        )}
        <h2>Passes</h2>
        <span className="spacer" />
        <button
          className="btn"
          title="Run every step on the same inputs, and find the first whose result differs"
          disabled={!focus || !canBisect}
          onClick={() => void bisect()}
        >
          <ScanSearch />
          Bisect
        </button>
      </div>
      <OptionProblem />
      {focus ? (
        <>
          <div className="pass-controls">
            <FunctionPicker focus={focus} />
            <input
              className="text-field"
              type="search"
              aria-label="Filter passes"
              placeholder="Filter"
              spellCheck={false}
              value={filter}
              onChange={(event) => setFilter(event.target.value)}
            />
          </div>
          <BisectReport />
          <PassList focus={focus} filter={filter} />
          <History focus={focus} />
          <StepPlayer />
        </>
      ) : earlyFocus ? (
        <PassList focus={earlyFocus} filter="" isEarly />
      ) : (
        <Placeholder text={stepCount > 0 ? `${counted(stepCount, 'step')} so far…` : 'No passes have run.'} />
      )}
    </div>
  );
}

const WHOLE_MODULE = '';

function FunctionPicker({ focus }: { readonly focus: Focus }): ReactNode {
  const functions = useSession((session) => session.summary?.functions) ?? [];
  const titleOf = useTitles();
  const choose = (value: string): void =>
    value === WHOLE_MODULE ? updateWorkspace({ wholeModule: true }) : selectFunction(value.slice(1));
  return (
    <Select
      label="Function"
      value={focus.comparison.function === null ? WHOLE_MODULE : `@${focus.comparison.function}`}
      options={[...functions.map((name) => [`@${name}`, titleOf(name)] as const), [WHOLE_MODULE, 'Whole module']]}
      onChange={choose}
    />
  );
}
