import { X } from 'lucide-react';
import { Dialog } from 'radix-ui';
import { useRef, type ReactNode } from 'react';
import { IconButton } from '../controls/IconButton.tsx';
import type { MenuItem } from '../controls/Menu.tsx';
import { SearchList } from '../controls/SearchList.tsx';
import { useSession } from '../state/session.ts';
import { notableSteps, selectStep, useFocus } from '../state/steps.ts';
import { COMMANDS, EXAMPLE_COMMANDS, LESSON_COMMANDS, showDialog, useDialog } from './commands.ts';
import { MyWork } from './MyWork.tsx';

const OTHER_SHORTCUTS = [
  ['Ctrl K', 'Find a command, a pass or an example'],
  ['↑ ↓', 'Step through the passes, or the lines of a listing'],
  ['← →', 'In Step through: the previous or next moment'],
  ['Shift click', 'In the pass list: compare with that step'],
  ['+ − 0', 'In the graph: zoom in, zoom out, fit. Arrows pan'],
  ['F12', 'In the editor: go to the definition. With Shift: references'],
  ['F2', 'In the editor: rename a value or a block'],
  ['Ctrl Shift O', 'In the editor: outline'],
  ['Ctrl M', 'In the editor: let Tab move the focus'],
];

export function Dialogs(): ReactNode {
  const dialog = useDialog();
  const opener = useRef<Element>(null);
  const rememberFocus = (): void => void (opener.current = document.activeElement);
  // Radix would give it to a trigger, and these have none. A command that moved the focus itself has the last word.
  const returnFocus = (event: Event): void => {
    event.preventDefault();
    if (document.activeElement === document.body) focusOrFallBack(opener.current);
  };
  return (
    <Dialog.Root open={dialog !== null} onOpenChange={() => showDialog(null)}>
      <Dialog.Portal>
        <Dialog.Overlay className="dialog-overlay" />
        <Dialog.Content
          className={`floating dialog ${dialog}`}
          aria-describedby={undefined}
          onOpenAutoFocus={rememberFocus}
          onCloseAutoFocus={returnFocus}
          onEscapeKeyDown={(event) => document.activeElement?.matches('[data-keeps-escape]') && event.preventDefault()}
        >
          {dialog === 'help' && <Help />}
          {dialog === 'palette' && <Palette />}
          {dialog === 'my-work' && <MyWork />}
        </Dialog.Content>
      </Dialog.Portal>
    </Dialog.Root>
  );
}

/** The element may have gone with the document that it showed. */
function focusOrFallBack(element: Element | null): void {
  const isThere = element?.isConnected && (element instanceof HTMLElement || element instanceof SVGElement);
  (isThere ? element : document.querySelector('main'))?.focus();
}

function Help(): ReactNode {
  const shortcuts = [...COMMANDS.flatMap(({ key, title }) => (key ? [[key, title]] : [])), ...OTHER_SHORTCUTS];
  return (
    <>
      <header>
        <Dialog.Title>Reconverge</Dialog.Title>
        <IconButton icon={X} label="Close" onClick={() => showDialog(null)} />
      </header>
      <p>
        Paste or drop LLVM IR from clang, DXC or IGC, a <code>.dxil</code> or <code>.cso</code> container, or a log made
        with <code>-print-after-all</code>. Pick a pass to see what it changed, and click any line to follow it through
        every view. To sketch a graph, type its edges, as in <code>a -&gt; b, c</code>, or three-address code.
      </p>
      <p className="muted">
        The compiler is Reconverge’s own and runs in this tab: nothing is uploaded, and its figures are not a driver’s.
      </p>
      <dl>
        {shortcuts.map(([key, title]) => (
          <div key={key}>
            <dt>
              <kbd>{key}</kbd>
            </dt>
            <dd>{title}</dd>
          </div>
        ))}
      </dl>
      <a href="./third-party-notices.txt" target="_blank">
        Third-party notices
      </a>
    </>
  );
}

function Palette(): ReactNode {
  const steps = useSession((session) => session.steps);
  const functionName = useFocus()?.comparison.function ?? null;
  const items: MenuItem[] = [
    ...COMMANDS.map((command) => ({ ...command, detail: command.key })),
    ...notableSteps(steps, functionName).map(({ name, index }) => ({
      title: name,
      detail: `go to step ${index}`,
      run: () => selectStep(index),
    })),
    ...LESSON_COMMANDS.map((lesson) => ({ ...lesson, detail: 'lesson' })),
    ...EXAMPLE_COMMANDS.map((example) => ({ ...example, detail: `example of ${example.detail}` })),
  ];
  return (
    <>
      <Dialog.Title hidden>Commands</Dialog.Title>
      <SearchList label="Find a command, a pass or an example" items={items} onPick={() => showDialog(null)} />
    </>
  );
}
