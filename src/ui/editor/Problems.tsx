import { CircleX, Info, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { jumpTo } from '../state/files.ts';
import { useProblems } from '../state/problems.ts';
import { expansionsOf, placeOf } from './expansions.ts';

const ICONS = { error: CircleX, warning: TriangleAlert, note: Info };
const MAX_LISTED_PROBLEMS = 100;

export function Problems(): ReactNode {
  const diagnostics = useProblems().filter(({ option }) => !option);
  if (diagnostics.length === 0) return null;
  return (
    <ul className="problems" aria-label="Problems">
      {diagnostics.slice(0, MAX_LISTED_PROBLEMS).map(({ severity, message, span }, index) => {
        const Icon = ICONS[severity];
        return (
          <li key={index} data-severity={severity}>
            <button onClick={() => span && jumpTo(span)}>
              <Icon role="img" aria-label={severity} />
              <span className="spacer">{message}</span>
              {span && (
                <span className="muted" title={span.file}>
                  {placeOf(span)}
                </span>
              )}
            </button>
            {expansionsOf(span).map(({ macro, spelling }, depth) => (
              <button key={depth} className="muted expansion" onClick={() => jumpTo(spelling)}>
                <span className="spacer">from the macro '{macro}'</span>
                <span title={spelling.file}>{placeOf(spelling)}</span>
              </button>
            ))}
          </li>
        );
      })}
    </ul>
  );
}
