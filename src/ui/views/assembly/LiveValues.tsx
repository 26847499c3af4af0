import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import type { AssemblyLine, Holder } from '../../../protocol/index.ts';
import { IconButton } from '../../controls/IconButton.tsx';
import { counted } from '../../controls/words.ts';
import { select, useHighlighter } from '../../state/selection.ts';
import { useSession } from '../../state/session.ts';
import { updateWorkspace } from '../../state/workspace.ts';

interface LiveValuesProps {
  readonly line: AssemblyLine;
  readonly number: number;
  readonly isPeak: boolean;
  /** The VGPRs that the function is given, which may be more than are ever live at once. */
  readonly allocated: number | undefined;
}

/** The values that hold registers just after an instruction. The editor marks their lines meanwhile. */
export function LiveValues({ line, number, isPeak, allocated = 0 }: LiveValuesProps): ReactNode {
  const holders = useSession((session) => session.holders);
  return (
    <section className="live-values" aria-label="Live values">
      <header>
        <h3>
          <strong>{isPeak ? `At the peak: assembly line ${number}` : `After assembly line ${number}`}</strong>
          <span className="muted">
            {counted(line.pressure?.vgprs ?? 0, 'VGPR')}, {counted(line.pressure?.sgprs ?? 0, 'SGPR')}
          </span>
          {isPeak && allocated > (line.pressure?.vgprs ?? 0) && (
            <span className="muted">{counted(allocated, 'VGPR')} allocated, with gaps</span>
          )}
        </h3>
        <IconButton icon={X} label="Hide the live values" onClick={() => updateWorkspace({ showsLiveValues: false })} />
      </header>
      <ul>
        {holders.map((holder) => (
          <li key={holder.registers[0]}>
            <HolderButton holder={holder} />
          </li>
        ))}
      </ul>
    </section>
  );
}

function HolderButton({ holder }: { readonly holder: Holder }): ReactNode {
  const { name, operation, sourceLine, shaderLine, registers, vgprs } = holder;
  const isCurrent = useHighlighter()(holder) !== undefined;
  return (
    <button disabled={holder.id === undefined} aria-current={isCurrent} onClick={() => select(holder)}>
      <span className="holder-count" data-vector={vgprs > 0}>
        {vgprs || registers.length}
      </span>
      <code className="truncated">
        <strong>{name}</strong> <span className="token-opcode">{operation}</span>
      </code>
      <span className="muted">{sourceLine !== undefined && `line ${sourceLine}`}</span>
      <code className={registers.length > 1 ? 'muted holder-detail' : 'muted holder-register'}>
        {registers.join(' ')}
      </code>
      {shaderLine && (
        <code className="holder-detail truncated" title={`${shaderLine.file}:${shaderLine.line}: ${shaderLine.text}`}>
          {shaderLine.text}
        </code>
      )}
    </button>
  );
}
