import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import type { AssemblyLine, Holder, Span } from '../../../protocol/index.ts';
import { IconButton } from '../../controls/IconButton.tsx';
import { counted } from '../../controls/words.ts';
import { select, useHighlighter } from '../../state/selection.ts';
import { useSession } from '../../state/session.ts';
import { describeLine, useShaderLine } from '../../state/source-text.ts';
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
  const { name, operation, parts, span, shaderLine, registers, vgprs } = holder;
  const line = useShaderLine(parts ? undefined : span?.line, span?.file);
  const isMixed = parts?.some((part) => part !== name);
  const isCurrent = useHighlighter()(holder) !== undefined;
  return (
    <button disabled={holder.id === undefined} aria-current={isCurrent} onClick={() => select(holder)}>
      <span className="holder-count" data-vector={vgprs > 0}>
        {vgprs || registers.length}
      </span>
      {span && line !== undefined ? (
        <Expression line={line} span={span} />
      ) : (
        <code className="truncated">
          <strong>{name}</strong> <span className="token-opcode">{operation}</span>
        </code>
      )}
      <span className="muted">{span && describeLine(span.line, span.file)}</span>
      <code className={registers.length > 1 ? 'muted holder-detail' : 'muted holder-register'}>
        {isMixed ? registers.map((register, at) => `${register}\u00a0${parts?.[at]}`).join(', ') : registers.join(' ')}
      </code>
      {shaderLine && (
        <code className="holder-detail truncated" title={`${shaderLine.file}:${shaderLine.line}: ${shaderLine.text}`}>
          {shaderLine.text}
        </code>
      )}
    </button>
  );
}

const CHARACTERS_BEFORE = 12;

/** What no variable holds is known to a shader's author by the operator or call that makes it. */
function Expression({ line, span }: { readonly line: string; readonly span: Span }): ReactNode {
  const start = span.column - 1;
  const end = span.endLine === undefined && span.endColumn !== undefined ? span.endColumn - 1 : line.length;
  const before = line.slice(0, start).trimStart();
  return (
    <code className="truncated muted" title={line.trim()}>
      {before.length > CHARACTERS_BEFORE ? `…${before.slice(1 - CHARACTERS_BEFORE)}` : before}
      <span className="holder-operator">{line.slice(start, end)}</span>
      {line.slice(end)}
    </code>
  );
}
