import { lazy, Suspense, type ReactNode } from 'react';
import { ErrorBoundary } from '../../controls/ErrorBoundary.tsx';
import { Placeholder } from '../../controls/Placeholder.tsx';
import { useHandoutOpen } from '../../state/step-through.ts';
import type { Focus } from '../../state/steps.ts';

const StepThrough = lazy(() => import('./StepThrough.tsx'));
const Handout = lazy(() => import('./Handout.tsx'));

export function LazyStepThrough({ focus }: { readonly focus: Focus }): ReactNode {
  return (
    <ErrorBoundary>
      <Suspense fallback={<Placeholder text="Working…" />}>
        <StepThrough focus={focus} />
      </Suspense>
    </ErrorBoundary>
  );
}

export function LazyHandout(): ReactNode {
  return (
    useHandoutOpen() && (
      <Suspense>
        <Handout />
      </Suspense>
    )
  );
}
