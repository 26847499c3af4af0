import type { ReactNode } from 'react';
import { asSentence } from '../controls/words.ts';
import { useOptionError, usePickerOpen } from './choice.ts';

/** Stands among the passes, away from the source, which is not at fault. */
export function OptionProblem(): ReactNode {
  const error = useOptionError();
  if (!error) return null;
  return (
    <div className="band" data-tone="problem" role="alert">
      <span>
        <strong>The {error.option} has an error.</strong> {asSentence(error.message)}
      </span>
      {error.option === 'pipeline' && (
        <button className="text-button" onClick={() => usePickerOpen.setState(true)}>
          Edit the pipeline
        </button>
      )}
    </div>
  );
}
