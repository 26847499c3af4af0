import type { ReactNode } from 'react';

interface ChipsProps {
  readonly label: string;
  readonly names: readonly string[];
  readonly chosen: readonly string[];
  readonly onToggle: (name: string) => void;
}

export function Chips({ label, names, chosen, onToggle }: ChipsProps): ReactNode {
  return (
    <div className="chips" role="group" aria-label={label}>
      {names.map((name) => (
        <button key={name} className="btn outlined" aria-pressed={chosen.includes(name)} onClick={() => onToggle(name)}>
          {name}
        </button>
      ))}
    </div>
  );
}

export function toggled<T>(items: readonly T[], item: T): T[] {
  return items.includes(item) ? items.filter((other) => other !== item) : [...items, item];
}
