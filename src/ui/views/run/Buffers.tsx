import { useState, type ReactNode } from 'react';
import type { BufferView } from '../../../protocol/index.ts';
import { Placeholder } from '../../controls/Placeholder.tsx';
import { counted } from '../../controls/words.ts';

const COLUMNS = 8;
const ELEMENTS_PER_PAGE = 128;

export function Buffers({ buffers }: { readonly buffers: readonly BufferView[] }): ReactNode {
  if (buffers.length === 0) return <Placeholder text="This run left no buffers to show." />;
  return (
    <div className="buffers" role="region" aria-label="Buffers" tabIndex={0}>
      {buffers.map((buffer) => (
        <BufferTable key={buffer.key} buffer={buffer} />
      ))}
    </div>
  );
}

export function BufferTable({
  buffer: { key, name, type, channels = 1, places, before, after },
}: {
  readonly buffer: BufferView;
}): ReactNode {
  const [limit, setLimit] = useState(ELEMENTS_PER_PAGE);
  const columns = places ? channels : COLUMNS;
  const rowStarts = Array.from(
    { length: Math.ceil(Math.min(after.length, limit) / columns) },
    (_, row) => row * columns,
  );
  const changed = after.filter((value, index) => value !== before[index]).length;
  const cell = (value: string, index: number): ReactNode =>
    value === before[index] ? (
      <td key={index}>{value}</td>
    ) : (
      <td key={index} data-changed title={index < before.length ? `was ${before[index]}` : undefined}>
        {value}
      </td>
    );
  return (
    <section>
      <table>
        <caption>
          <strong>{name ?? (/^\d/.test(key) ? `Argument ${key}` : key)}</strong>{' '}
          <span className="muted">
            {after.length} × {type}, {changed > 0 ? `${changed} changed (in bold)` : 'unchanged'}
          </span>
        </caption>
        <tbody>
          {rowStarts.map((start) => (
            <tr key={start}>
              <th scope="row">{places?.[start / columns] ?? start}</th>
              {after.slice(start, start + columns).map((value, column) => cell(value, start + column))}
            </tr>
          ))}
        </tbody>
      </table>
      {after.length > limit && (
        <button className="text-button" onClick={() => setLimit(limit * 4)}>
          Show more of the remaining {counted(after.length - limit, 'element')}
        </button>
      )}
    </section>
  );
}
