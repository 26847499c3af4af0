import './pipeline.css';
import { ArrowDown, ArrowUp, ChevronDown, Terminal, X } from 'lucide-react';
import { Popover } from 'radix-ui';
import type { ReactNode } from 'react';
import type { Catalog } from '../../protocol/index.ts';
import { IconButton } from '../controls/IconButton.tsx';
import { SearchList } from '../controls/SearchList.tsx';
import { asSentence, counted } from '../controls/words.ts';
import { copyText } from '../state/notices.ts';
import { useSession } from '../state/session.ts';
import { updateWorkspace, useWorkspace } from '../state/workspace.ts';
import { MendButton } from './MendButton.tsx';
import { commandLine, entriesOf, pipelineOf, splitPipeline, type Entry } from './pipeline-text.ts';

export function PipelinePicker(): ReactNode {
  const catalog = useSession((session) => session.catalog);
  const pipeline = useWorkspace((workspace) => workspace.pipeline);
  const hasBackend = useSession((session) => session.summary?.resolved.target !== 'none');
  if (!catalog) return null;
  const passes = splitPipeline(pipeline);
  const custom = passes.length === 1 ? passes[0] : counted(passes.length, 'pass', 'passes');
  const preset = catalog.presets.find((candidate) => candidate.pipeline === pipeline);
  const title = pipeline === '' && hasBackend ? 'Backend only' : (preset?.name ?? custom);
  return (
    <span className="field">
      <span>Pipeline</span>
      <Popover.Root>
        <Popover.Trigger className="btn outlined pipeline-button" aria-label={`Pipeline: ${title}`}>
          <span className="truncated">{title}</span>
          <ChevronDown />
        </Popover.Trigger>
        <Popover.Portal>
          <Popover.Content className="floating pipeline" aria-label="Pipeline" sideOffset={4} collisionPadding={8}>
            <PipelineEditor catalog={catalog} pipeline={pipeline} />
          </Popover.Content>
        </Popover.Portal>
      </Popover.Root>
    </span>
  );
}

function PipelineEditor({ catalog, pipeline }: { readonly catalog: Catalog; readonly pipeline: string }): ReactNode {
  const error = useSession((session) =>
    session.diagnostics.find(({ severity, span }) => severity === 'error' && !span),
  );
  const last = useSession((session) => session.steps.at(-1));
  const resolved = useSession((session) => session.summary?.resolved);
  const problem = error ?? last?.failure;
  const entries = entriesOf(
    pipeline,
    useWorkspace((workspace) => workspace.switchedOff),
  );
  const edit = (next: readonly Entry[]): void => updateWorkspace(pipelineOf(next));
  const additions = catalog.passes
    .filter((pass) => pass.selectable)
    .map(({ name, summary }) => ({
      title: name,
      detail: summary,
      run: () => edit([...entries, { pass: name, on: true }]),
    }));
  const copyCommand = (): void => {
    const command = commandLine(pipeline, resolved?.target ?? null, useWorkspace.getState().waveSize);
    void copyText(command, 'Command line copied.');
  };

  return (
    <>
      <div className="pipeline-presets" role="group" aria-label="Presets">
        {catalog.presets.map((preset) => (
          <button
            key={preset.name}
            className="btn outlined"
            title={preset.summary}
            aria-pressed={preset.pipeline === pipeline}
            onClick={() => updateWorkspace({ pipeline: preset.pipeline, switchedOff: [] })}
          >
            {preset.name}
          </button>
        ))}
      </div>
      <div className="field">
        <label className="field spacer">
          <code>-passes=</code>
          <input
            className="text-field"
            spellCheck={false}
            value={pipeline}
            onChange={(event) => updateWorkspace({ pipeline: event.target.value })}
          />
        </label>
        <IconButton icon={Terminal} label="Copy as a command line" onClick={copyCommand} />
      </div>
      {problem && (
        <p className="pipeline-error">
          {asSentence(problem.message)} {!error && last && <MendButton step={last} />}
        </p>
      )}
      <EntryList entries={entries} onEdit={edit} />
      <p className="muted">These passes run first. The target’s backend follows them.</p>
      <SearchList label="Add a pass" items={additions} />
    </>
  );
}

interface EntryListProps {
  readonly entries: readonly Entry[];
  readonly onEdit: (entries: readonly Entry[]) => void;
}

function EntryList({ entries, onEdit }: EntryListProps): ReactNode {
  const swap = (a: number, b: number): void => onEdit(entries.with(a, entries[b]).with(b, entries[a]));
  if (entries.length === 0) return null;
  return (
    <ol className="pipeline-entries" aria-label="Passes in the pipeline">
      {entries.map(({ pass, on }, index) => (
        <li key={index}>
          <label className="truncated">
            <input type="checkbox" checked={on} onChange={() => onEdit(entries.with(index, { pass, on: !on }))} />
            <code>{pass}</code>
          </label>
          <IconButton
            icon={ArrowUp}
            label={`Move ${pass} up`}
            disabled={index === 0}
            onClick={() => swap(index, index - 1)}
          />
          <IconButton
            icon={ArrowDown}
            label={`Move ${pass} down`}
            disabled={index === entries.length - 1}
            onClick={() => swap(index, index + 1)}
          />
          <IconButton icon={X} label={`Remove ${pass}`} onClick={() => onEdit(entries.toSpliced(index, 1))} />
        </li>
      ))}
    </ol>
  );
}
