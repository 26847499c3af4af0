import type { ReactNode } from 'react';
import type { Fault } from '../../../protocol/index.ts';
import { Code } from '../../code/Code.tsx';
import { asSentence } from '../../controls/words.ts';
import { describeLine } from '../../state/source-text.ts';
import { BudgetButton } from './BudgetButton.tsx';

export function FaultReport({
  fault: { message, instruction, sourceLine, sourceFile, spentBudget },
}: {
  readonly fault: Fault;
}): ReactNode {
  return (
    <div className="band" data-tone="problem" role="alert">
      <strong>{asSentence(message)}</strong>
      {instruction && <Code text={instruction.trim()} />}
      {sourceLine !== undefined && <span className="muted">{describeLine(sourceLine, sourceFile)}</span>}
      {spentBudget !== undefined && <BudgetButton spent={spentBudget} />}
    </div>
  );
}
