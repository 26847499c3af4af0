import { useId, useState, type KeyboardEvent, type ReactNode } from 'react';
import type { MenuItem } from './Menu.tsx';

const MAX_MATCHES = 100;

interface SearchListProps {
  readonly label: string;
  readonly items: readonly MenuItem[];
  /** Called before an item runs. */
  readonly onPick?: () => void;
}

/** A search box over a list of things to do. */
export function SearchList({ label, items, onPick }: SearchListProps): ReactNode {
  const id = useId();
  const [query, setQuery] = useState('');
  const [active, setActive] = useState(0);
  const matches = search(items, query);

  const pick = (item: MenuItem | undefined): void => {
    if (!item) return;
    onPick?.();
    item.run();
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    const move = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (move) setActive((active + move + matches.length) % Math.max(matches.length, 1));
    else if (event.key === 'Enter') pick(matches.at(active));
    else return;
    event.preventDefault();
  };

  return (
    <div className="search-list">
      <input
        className="text-field"
        role="combobox"
        aria-label={label}
        aria-expanded
        aria-controls={id}
        aria-activedescendant={matches.length > 0 ? `${id}-${active}` : undefined}
        placeholder={label}
        spellCheck={false}
        value={query}
        onChange={(event) => {
          setQuery(event.target.value);
          setActive(0);
        }}
        onKeyDown={onKeyDown}
      />
      <ul id={id} role="listbox" aria-label={label}>
        {matches.map((item, index) => (
          <li
            key={index}
            id={`${id}-${index}`}
            ref={index === active && index > 0 ? (row) => row?.scrollIntoView({ block: 'nearest' }) : undefined}
            className="menu-item"
            role="option"
            aria-selected={index === active}
            onPointerMove={() => setActive(index)}
            onClick={() => pick(item)}
          >
            <span>{item.title}</span>
            <span className="muted truncated">{item.detail}</span>
          </li>
        ))}
      </ul>
      {matches.length === 0 && <p className="muted">Nothing matches.</p>}
    </div>
  );
}

/** Every word must occur. Items whose titles start with the query come first. */
function search(items: readonly MenuItem[], query: string): MenuItem[] {
  const wanted = query.toLowerCase().trim();
  const words = wanted.split(/\s+/);
  const rank = (item: MenuItem): number => (item.title.toLowerCase().startsWith(wanted) ? 0 : 1);
  return items
    .filter((item) => words.every((word) => `${item.title} ${item.detail ?? ''}`.toLowerCase().includes(word)))
    .sort((a, b) => rank(a) - rank(b))
    .slice(0, MAX_MATCHES);
}
