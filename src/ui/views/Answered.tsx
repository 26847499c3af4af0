import type { ReactNode } from 'react';
import { isUnavailable, type Answer } from '../../protocol/index.ts';
import { Placeholder } from '../controls/Placeholder.tsx';
import { asSentence } from '../controls/words.ts';

interface AnsweredProps<T> {
  readonly answer: Answer<T> | undefined;
  /** Buttons to show when there is no answer. */
  readonly remedies?: ReactNode;
  readonly children: (value: T) => ReactNode;
}

/** Shows the worker's answer, or why there is none. */
export function Answered<T extends object>({ answer, remedies, children }: AnsweredProps<T>): ReactNode {
  if (!answer) return <Placeholder text="Working…" />;
  if (!isUnavailable(answer)) return children(answer);
  return <Placeholder text={asSentence(answer.unavailable)}>{remedies}</Placeholder>;
}
