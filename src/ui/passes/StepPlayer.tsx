import type { ReactNode } from 'react';
import { Player } from '../controls/Player.tsx';
import { useSession } from '../state/session.ts';
import { notableSteps, selectStep, useFocus } from '../state/steps.ts';

const STEP_INTERVAL_MS = 1400;

/** Plays through the passes that changed the function. */
export function StepPlayer({ children }: { readonly children?: ReactNode }): ReactNode {
  const focus = useFocus();
  const steps = useSession((session) => session.steps);
  if (!focus) return null;
  const notable = new Set(notableSteps(steps, focus.comparison.function));
  const stops = steps.filter((step) => notable.has(step) || step === focus.step);
  return (
    <Player
      unit="pass"
      position={stops.indexOf(focus.step)}
      last={stops.length - 1}
      intervalMs={STEP_INTERVAL_MS}
      onSeek={(position) => selectStep(stops[position].index)}
    >
      {children}
    </Player>
  );
}
