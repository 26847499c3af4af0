import type { ReactNode } from 'react';
import { counted } from '../../controls/words.ts';
import { cssColour, GREYS, MARKS } from './colours.ts';
import type { LegendEntry } from './overlays.ts';
import type { Mark, Painted } from './paint.ts';

interface LegendProps {
  readonly entries: readonly LegendEntry[];
  readonly painted: Painted;
  /** What to call a pixel without a value. */
  readonly absence: string;
}

/** Explains only what this picture has. */
export function Legend({ entries, painted: { marks, range }, absence }: LegendProps): ReactNode {
  const names: Record<Mark, string> = { absent: absence, nan: 'NaN', undefined: 'undefined', faulted: 'stopped' };
  const isStretched = entries.length === 0 && (range[0] !== 0 || range[1] !== 1);
  const all: readonly LegendEntry[] = isStretched
    ? [{ text: 'Integers', ramp: GREYS, ends: [String(range[0]), String(range[1])] }]
    : entries;
  if (all.length === 0 && marks.size === 0) return null;
  return (
    <ul className="picture-legend" aria-label="Legend">
      {all.map((entry, index) => (
        <Entry key={index} entry={entry} />
      ))}
      {[...marks]
        .sort(([a], [b]) => a.localeCompare(b))
        .map(([mark, count]) => (
          <li key={mark}>
            <i data-mark={mark} style={mark === 'absent' ? undefined : { background: stripes(mark) }} />
            {names[mark]}: {counted(count, 'pixel')}
          </li>
        ))}
    </ul>
  );
}

function stripes(mark: keyof typeof MARKS): string {
  const [first, second] = MARKS[mark].map(cssColour);
  return `repeating-linear-gradient(135deg, ${first} 0 2px, ${second} 0 4px)`;
}

function Entry({ entry }: { readonly entry: LegendEntry }): ReactNode {
  if (!('ramp' in entry)) {
    return (
      <li>
        {entry.swatch && <i style={{ background: cssColour(entry.swatch) }} />}
        <span className="truncated" title={entry.text}>
          {entry.text}
        </span>
      </li>
    );
  }
  return (
    <li>
      <span className="truncated" title={entry.text}>
        {entry.text}
      </span>
      <b>{entry.ends[0]}</b>
      <i data-ramp style={{ background: `linear-gradient(90deg, ${entry.ramp.map(cssColour).join()})` }} />
      <b>{entry.ends[1]}</b>
    </li>
  );
}
