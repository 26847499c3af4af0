import type { ReactNode } from 'react';
import { counted } from '../../controls/words.ts';
import { setStepBudget } from '../../state/launch.ts';

const BUDGET_FACTOR = 10;

/** Raises the step budget, for Run and Bisect alike. */
export function BudgetButton({ spent }: { readonly spent: number }): ReactNode {
  return (
    <button className="text-button" onClick={() => setStepBudget(spent * BUDGET_FACTOR)}>
      Allow {counted(spent * BUDGET_FACTOR, 'step')}
    </button>
  );
}
