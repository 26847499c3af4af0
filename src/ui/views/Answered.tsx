import type { ReactNode } from 'react';
import { isUnavailable, type Answer } from '../../protocol/index.ts';
import { Placeholder } from '../controls/Placeholder.tsx';
import { asSentence } from '../controls/words.ts';

interface AnsweredProps<T> {
  readonly answer: Answer<T> | undefined;
  readonly children: (value: T) => ReactNode;
}

/** Shows the worker's answer, or why there is none. */
export function Answered<T extends object>({ answer, children }: AnsweredProps<T>): ReactNode {
  if (!answer) return <Placeholder text="Working…" />;
  return isUnavailable(answer) ? <Placeholder text={asSentence(answer.unavailable)} /> : children(answer);
}
