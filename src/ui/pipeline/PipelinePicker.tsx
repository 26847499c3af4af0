import './pipeline.css';
import { ChevronDown, Terminal } from 'lucide-react';
import { Popover } from 'radix-ui';
import type { ReactNode } from 'react';
import { sourceOf } from '../../formats/workspace.ts';
import { flagsOf, type Catalog } from '../../protocol/index.ts';
import { IconButton } from '../controls/IconButton.tsx';
import { SearchList } from '../controls/SearchList.tsx';
import { asSentence, counted } from '../controls/words.ts';
import { mainPathOf } from '../state/files.ts';
import { copyText } from '../state/notices.ts';
import { useSession } from '../state/session.ts';
import { useWorkspace } from '../state/workspace.ts';
import { chooseAutomatically, choosePipeline, useOptionError, usePickerOpen, usePipeline } from './choice.ts';
import { EntryList } from './EntryList.tsx';
import { MendButton } from './MendButton.tsx';
import { commandLine, entriesOf, pipelineOf, splitPipeline, type Entry } from './pipeline-text.ts';

const AUTOMATIC_SUMMARY =
  'Auto follows a test’s RUN line, and otherwise optimises a shader’s source and any code that still keeps its variables in memory.';

export function PipelinePicker(): ReactNode {
  const catalog = useSession((session) => session.catalog);
  const pipeline = usePipeline();
  const title = useTitle();
  const isOpen = usePickerOpen();
  const isInvalid = useOptionError()?.option === 'pipeline';
  if (!catalog) return null;
  return (
    <span className="field">
      <span>Pipeline</span>
      <Popover.Root open={isOpen} onOpenChange={(open) => usePickerOpen.setState(open)}>
        <Popover.Trigger
          className="btn outlined pipeline-button"
          aria-label={`Pipeline: ${title}`}
          data-invalid={isInvalid}
        >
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

function useIsAutomatic(): boolean {
  const hasOwn = useWorkspace(({ pipeline }) => pipeline !== '');
  const isExact = useWorkspace(({ pipelineMode }) => pipelineMode === 'exact');
  const followsRunLine = useSession((session) => session.summary?.beforeBackend?.scheduler === 'run-line');
  return !isExact && (!hasOwn || followsRunLine);
}

/** Names all that runs before the backend. */
function useTitle(): string {
  const pipeline = useWorkspace((workspace) => workspace.pipeline);
  const pipelineMode = useWorkspace((workspace) => workspace.pipelineMode);
  const ran = useSession((session) => session.summary?.beforeBackend);
  const hasCompiled = useSession((session) => session.summary !== null);
  const presets = useSession((session) => session.catalog?.presets);
  const presetName = (text: string | undefined): string | undefined =>
    presets?.find((known) => known.pipeline === text)?.name;
  const isPromoted = pipelineMode !== 'exact' && ran?.scheduler === 'promotion';
  if (useIsAutomatic()) {
    if (!hasCompiled) return 'Auto';
    if (ran?.scheduler === 'run-line') return 'Auto (RUN line)';
    return `Auto (${isPromoted ? (presetName(ran.pipeline) ?? 'O2') : 'no passes'})`;
  }
  const passes = splitPipeline(pipeline);
  const name = presetName(pipeline) ?? (passes.length === 1 ? passes[0] : counted(passes.length, 'pass', 'passes'));
  return isPromoted ? `${name} + O2` : name;
}

function PipelineEditor({ catalog, pipeline }: { readonly catalog: Catalog; readonly pipeline: string }): ReactNode {
  const error = useOptionError();
  const isAutomatic = useIsAutomatic();
  const last = useSession((session) => session.steps.at(-1));
  const summary = useSession((session) => session.summary);
  const backend = summary?.resolved.target === 'none' ? 'No backend' : 'The target’s backend';
  const problem = error ?? last?.failure;
  const entries = entriesOf(
    pipeline,
    useWorkspace((workspace) => workspace.switchedOff),
  );
  const edit = (next: readonly Entry[]): void => choosePipeline(pipelineOf(next));
  const additions = catalog.passes
    .filter((pass) => pass.selectable)
    .map(({ name, summary }) => ({
      title: name,
      detail: summary,
      run: () => edit([...entries, { pass: name, on: true }]),
    }));
  const copyCommand = (): void => {
    const workspace = useWorkspace.getState();
    const shader = useSession.getState().shader ? [mainPathOf(workspace), ...flagsOf(sourceOf(workspace))] : undefined;
    const command = commandLine(pipeline, summary?.resolved.target ?? null, summary?.commandFlags ?? [], shader);
    void copyText(command, 'Command line copied.');
  };

  return (
    <>
      <div className="pipeline-presets" role="group" aria-label="Presets">
        <button
          className="btn outlined"
          title={AUTOMATIC_SUMMARY}
          aria-pressed={isAutomatic}
          onClick={chooseAutomatically}
        >
          Auto
        </button>
        {catalog.presets.map((preset) => (
          <button
            key={preset.name}
            className="btn outlined"
            title={preset.summary}
            aria-pressed={!isAutomatic && preset.pipeline === pipeline}
            onClick={() => choosePipeline({ pipeline: preset.pipeline, switchedOff: [] })}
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
            onChange={(event) => choosePipeline({ pipeline: event.target.value })}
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
      <p className="muted">{isAutomatic ? AUTOMATIC_SUMMARY : `These passes run first. ${backend} follows them.`}</p>
      <SearchList label="Add a pass" items={additions} />
    </>
  );
}
