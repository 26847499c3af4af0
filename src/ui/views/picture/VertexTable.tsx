import { useState, type ReactNode } from 'react';
import type { BufferView } from '../../../protocol/index.ts';
import { counted } from '../../controls/words.ts';
import { useStepBudget } from '../../state/step-budget.ts';
import type { Focus } from '../../state/steps.ts';
import { useQuery } from '../../state/useQuery.ts';
import { useWorkspace } from '../../state/workspace.ts';
import { Answered } from '../Answered.tsx';
import { FaultReport } from '../run/FaultReport.tsx';
import { spellNumber } from './layers.ts';

const ROWS_PER_PAGE = 128;

interface VertexTableProps {
  readonly focus: Focus;
  readonly aside: ReactNode;
  readonly children: ReactNode;
}

/** A vertex shader's outputs, with a row for each vertex. */
export function VertexTable({ focus: { step, functionName }, aside, children }: VertexTableProps): ReactNode {
  const launch = useWorkspace((workspace) => workspace.launch);
  const { answer } = useQuery('run', { step: step.index, function: functionName, launch, budget: useStepBudget() });
  return (
    <div className="picture-row">
      <div className="picture-stage pane">
        <Answered answer={answer}>
          {({ buffers, fault }) => (
            <>
              {fault && <FaultReport fault={fault} />}
              <Table outputs={buffers.filter(({ key }) => key.startsWith('out.'))} />
            </>
          )}
        </Answered>
        {children && <div className="canvas-tools">{children}</div>}
      </div>
      {aside}
    </div>
  );
}

function Table({ outputs }: { readonly outputs: readonly BufferView[] }): ReactNode {
  const [limit, setLimit] = useState(ROWS_PER_PAGE);
  if (outputs.length === 0) return null;
  const count = outputs[0].after.length / (outputs[0].channels ?? 1);
  const cells = ({ key, after, channels = 1 }: BufferView, vertex: number): ReactNode =>
    after.slice(vertex * channels, (vertex + 1) * channels).map((value, column) => (
      <td key={`${key} ${column}`} data-first={column === 0} data-odd={Number.isNaN(Number(value))} title={value}>
        {Number.isNaN(Number(value)) ? value : spellNumber(Number(value))}
      </td>
    ));
  return (
    <div className="vertices" role="region" aria-label="Vertices" tabIndex={0}>
      <table>
        <thead>
          <tr>
            <th scope="col">vertex</th>
            {outputs.map(({ key, channels }) => (
              <th key={key} scope="colgroup" colSpan={channels} data-first>
                {key.replace('out.', '')}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {Array.from({ length: Math.min(count, limit) }, (_, vertex) => (
            <tr key={vertex}>
              <th scope="row">{vertex}</th>
              {outputs.map((output) => cells(output, vertex))}
            </tr>
          ))}
        </tbody>
      </table>
      {count > limit && (
        <button className="text-button" onClick={() => setLimit(limit * 4)}>
          Show more of the remaining {counted(count - limit, 'vertex', 'vertices')}
        </button>
      )}
    </div>
  );
}
