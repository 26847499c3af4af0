import { memo, type ReactNode } from 'react';
import type { TextRange } from '../../protocol/index.ts';
import { tokenize } from './tokens.ts';

interface CodeProps {
  readonly text: string;
  /** The parts to emphasise, in order. */
  readonly marks?: readonly TextRange[];
}

/** One line of code, coloured. */
export const Code = memo(function Code({ text, marks = [] }: CodeProps): ReactNode {
  const tokens = tokenize(text);
  const coloured = (from: number, to: number): ReactNode[] =>
    tokens
      .filter((token) => token.end > from && token.start < to)
      .map(({ start, end, kind }) => {
        // LLVM pads comments out to a column, which would make every label wrap in a narrow pane.
        const written = text.slice(Math.max(start, from), Math.min(end, to));
        const part = start > 0 || kind === 'comment' ? written.replace(/(?<! ) {8,}(?=;|$)/, '  ') : written;
        if (kind === 'plain') return part;
        return (
          <span key={start} className={`token-${kind}`}>
            {part}
          </span>
        );
      });

  const parts: ReactNode[] = [];
  let done = 0;
  for (const [start, end] of marks) {
    parts.push(coloured(done, start), <mark key={start}>{coloured(start, end)}</mark>);
    done = end;
  }
  parts.push(coloured(done, text.length));
  return <code>{parts}</code>;
});
