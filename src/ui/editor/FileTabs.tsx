import { ChevronDown, Play, X } from 'lucide-react';
import { Popover } from 'radix-ui';
import { useCallback, useState, type ReactNode } from 'react';
import { useShallow } from 'zustand/react/shallow';
import { IconButton } from '../controls/IconButton.tsx';
import type { MenuItem } from '../controls/Menu.tsx';
import { SearchList } from '../controls/SearchList.tsx';
import { counted } from '../controls/words.ts';
import { useFlagsError } from '../pipeline/choice.ts';
import { pickIncludes } from '../state/choose-files.ts';
import { baseName, closeTab, mainPathOf, makeMain, removeFile, showFile, shownFileOf } from '../state/files.ts';
import { useSession } from '../state/session.ts';
import { useWorkspace } from '../state/workspace.ts';

/** With more files than this beside the main one, only those that were opened have a tab. */
const MAX_FIXED_TABS = 3;

export function FileTabs(): ReactNode {
  const paths = useWorkspace(useShallow(({ files }) => files.map(({ path }) => path)));
  const opened = useWorkspace((workspace) => workspace.fileTabs);
  const main = useWorkspace(mainPathOf);
  const shown = useWorkspace(shownFileOf);
  if (paths.length === 0) return null;
  const hasMany = paths.length > MAX_FIXED_TABS;
  const tabs = hasMany ? [...new Set([...opened, shown ?? main])].filter((path) => paths.includes(path)) : paths;
  return (
    <>
      <nav className="bar file-bar" aria-label="Files">
        <div className="file-tabs">
          <FileTab path={main} isMain isShown={shown === undefined} />
          {tabs.map((path) => (
            <FileTab key={path} path={path} isShown={path === shown} closes={hasMany} />
          ))}
        </div>
        <FileList main={main} paths={paths} shown={shown} />
      </nav>
      {shown !== undefined && <UnusedFile path={shown} main={main} />}
    </>
  );
}

interface FileTabProps {
  readonly path: string;
  readonly isShown: boolean;
  readonly isMain?: boolean;
  readonly closes?: boolean;
}

function FileTab({ path, isShown, isMain = false, closes = false }: FileTabProps): ReactNode {
  const file = isMain ? undefined : path;
  const hasErrors = useSession(({ diagnostics }) =>
    diagnostics.some(({ severity, span }) => severity === 'error' && span && span.file === file),
  );
  const reveal = useCallback(
    (tab: HTMLElement | null) => tab?.scrollIntoView({ block: 'nearest', inline: 'nearest' }),
    [],
  );
  return (
    <span ref={isShown ? reveal : undefined} className="file-tab" data-shown={isShown} data-invalid={hasErrors}>
      <button aria-current={isShown} title={isMain ? `${path}, the main file` : path} onClick={() => showFile(file)}>
        {isMain && <Play aria-hidden />}
        {baseName(path)}
      </button>
      {closes && <IconButton icon={X} label={`Close the tab of ${baseName(path)}`} onClick={() => closeTab(path)} />}
    </span>
  );
}

interface FileListProps {
  readonly main: string;
  readonly paths: readonly string[];
  readonly shown: string | undefined;
}

/** Finds any file by its path. Those that are compiled come first. */
function FileList({ main, paths, shown }: FileListProps): ReactNode {
  const [isOpen, setOpen] = useState(false);
  const included = new Set(useSession((session) => session.shader?.includedFiles));
  const item = (path: string, detail?: string): MenuItem => ({
    title: path,
    detail,
    run: () => showFile(path === main ? undefined : path),
  });
  const items = [
    item(main, 'main'),
    ...paths.filter((path) => included.has(path)).map((path) => item(path, 'included')),
    ...paths.filter((path) => !included.has(path)).map((path) => item(path)),
  ];
  const action = (title: string, run: () => void): ReactNode => (
    <Popover.Close className="btn outlined" onClick={run}>
      {title}
    </Popover.Close>
  );
  return (
    <Popover.Root open={isOpen} onOpenChange={setOpen}>
      <Popover.Trigger className="btn">
        {counted(paths.length + 1, 'file')}
        <ChevronDown />
      </Popover.Trigger>
      <Popover.Portal>
        <Popover.Content
          className="floating file-list"
          aria-label="Files"
          align="end"
          sideOffset={4}
          collisionPadding={8}
        >
          <SearchList label="Find a file" items={items} onPick={() => setOpen(false)} />
          <div className="pipeline-presets">
            {action('Add files…', () => pickIncludes())}
            {shown !== undefined && action(`Make ${baseName(shown)} the main file`, () => makeMain(shown))}
            {shown !== undefined && action(`Remove ${baseName(shown)}`, () => removeFile(shown))}
          </div>
        </Popover.Content>
      </Popover.Portal>
    </Popover.Root>
  );
}

/** Nothing checks such a file, and edits to it change no output. */
function UnusedFile({ path, main }: { readonly path: string; readonly main: string }): ReactNode {
  const isUnused = useSession(({ shader }) => shader !== undefined && !shader?.includedFiles.includes(path));
  const hasFlagsError = useFlagsError() !== undefined;
  if (!isUnused || hasFlagsError) return null;
  return (
    <div className="band">
      <span className="muted spacer">{baseName(main)} does not include this file.</span>
      <button className="text-button" onClick={() => makeMain(path)}>
        Compile this one
      </button>
    </div>
  );
}
