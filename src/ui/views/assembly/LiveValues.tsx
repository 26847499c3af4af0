import type { ReactNode } from 'react';
import { isUnavailable, type AssemblyLine, type LiveValue } from '../../../protocol/index.ts';
import { useQuery } from '../../client/useQuery.ts';
import { counted } from '../../controls/words.ts';
import { selectSourceLine } from '../../state/selection.ts';

interface Holder {
  readonly name: string;
  readonly sourceLine?: number;
  readonly registers: string[];
}

/** The values that hold registers just after an instruction, those that hold the most VGPRs first. */
export function LiveValues({ line, number }: { readonly line: AssemblyLine; readonly number: number }): ReactNode {
  const { answer } = useQuery('liveValues', line.id);
  const holders = answer && !isUnavailable(answer) ? holdersOf(answer.values) : [];
  return (
    <section className="live-values" aria-label="Live values">
      <h3>
        <strong>Live after line {number}</strong>
        <span className="muted">
          {counted(line.pressure?.vgprs ?? 0, 'VGPR')}, {counted(line.pressure?.sgprs ?? 0, 'SGPR')}
        </span>
      </h3>
      <ul>
        {holders.map(({ name, sourceLine, registers }) => (
          <li key={registers[0]}>
            <button disabled={sourceLine === undefined} onClick={() => sourceLine && void selectSourceLine(sourceLine)}>
              <code className="spacer truncated">{name}</code>
              {sourceLine !== undefined && <span className="muted">line {sourceLine}</span>}
              <code className="muted">{registers.join(' ')}</code>
            </button>
          </li>
        ))}
      </ul>
    </section>
  );
}

function holdersOf(values: readonly LiveValue[]): Holder[] {
  const holders = new Map<string, Holder>();
  for (const { register, name: valueName, sourceLine } of values) {
    const name = valueName ? `%${valueName}` : 'temporary';
    const key = `${name} ${sourceLine}`;
    const holder = holders.get(key) ?? { name, sourceLine, registers: [] };
    holder.registers.push(register);
    holders.set(key, holder);
  }
  const vgprs = ({ registers }: Holder): number => registers.filter((register) => /^v\d/.test(register)).length;
  return [...holders.values()].sort((a, b) => vgprs(b) - vgprs(a));
}
