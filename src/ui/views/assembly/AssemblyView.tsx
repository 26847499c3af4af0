import './assembly.css';
import { Copy } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Assembly, RegisterSummary } from '../../../protocol/index.ts';
import { useQuery } from '../../client/useQuery.ts';
import { CodeLine } from '../../code/CodeLine.tsx';
import { CodeList } from '../../code/CodeList.tsx';
import { copyText } from '../../state/notices.ts';
import { useHighlighter } from '../../state/selection.ts';
import type { Focus } from '../../state/steps.ts';
import { Answered } from '../Answered.tsx';

export function AssemblyView({ focus }: { readonly focus: Focus }): ReactNode {
  const { answer } = useQuery('assembly', focus.comparison.function);
  return <Answered answer={answer}>{(assembly) => <Listing assembly={assembly} focus={focus} />}</Answered>;
}

function Listing({ assembly, focus }: { readonly assembly: Assembly; readonly focus: Focus }): ReactNode {
  const { lines } = assembly;
  const highlight = useHighlighter();
  const summary = assembly.summaries.find((candidate) => candidate.function === focus.functionName);
  const selected = lines.findIndex((line) => highlight(line) === 'selected');
  const copy = (): void => void copyText(lines.map((line) => `${line.text}\n`).join(''), 'Assembly copied.');
  return (
    <>
      <div className="band assembly-summary">
        {summary && <Figures summary={summary} />}
        <span className="spacer" />
        <button className="btn" onClick={copy}>
          <Copy />
          Copy
        </button>
      </div>
      <CodeList
        label="Lines of assembly"
        count={lines.length}
        reveal={selected >= 0 ? selected : lines.findIndex((line) => highlight(line) === 'related')}
        renderRow={(index) => <CodeLine line={lines[index]} number={index + 1} highlight={highlight(lines[index])} />}
      />
      <p className="assembly-caveat">This is Reconverge’s code and these are its figures. A driver’s will differ.</p>
    </>
  );
}

function Figures({ summary }: { readonly summary: RegisterSummary }): ReactNode {
  const { occupancy } = summary;
  const figures = [
    ['VGPRs', summary.vgprs],
    ['SGPRs', summary.sgprs],
    ['Scratch', `${summary.scratchBytes} B`],
    ['LDS', `${summary.ldsBytes} B`],
    ['Code', `${summary.codeBytes} B`],
  ];
  return (
    <dl className="figures">
      {figures.map(([name, value]) => (
        <div key={name}>
          <dt>{name}</dt>
          <dd>{value}</dd>
        </div>
      ))}
      {occupancy && (
        <div>
          <dt>Occupancy</dt>
          <dd>
            {occupancy.waves} of {occupancy.maximum} waves
            {occupancy.limiter && <span className="muted">, limited by {occupancy.limiter}</span>}
          </dd>
        </div>
      )}
    </dl>
  );
}
