import { COMMANDS, showDialog } from './commands.ts';

/** Returns what stops listening. */
export function listenForShortcuts(): () => void {
  const onKey = (event: KeyboardEvent): void => {
    const modified = event.ctrlKey || event.metaKey;
    const typing = (event.target as Element).closest('input, textarea, select, .monaco-editor, .floating');
    if (modified && event.key === 'k') showDialog('palette');
    else if (modified || typing) return;
    else if (!runShortcut(event.key)) return;
    event.preventDefault();
    event.stopPropagation();
  };
  addEventListener('keydown', onKey, true);
  return () => removeEventListener('keydown', onKey, true);
}

function runShortcut(key: string): boolean {
  const command = COMMANDS.find((candidate) => candidate.key === key);
  command?.run();
  return command !== undefined;
}
