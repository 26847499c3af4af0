import './my-work.css';
import { Copy, Download, Pencil, Trash2, X } from 'lucide-react';
import { Dialog } from 'radix-ui';
import { useEffect, useRef, useState, type ReactNode } from 'react';
import { IconButton } from '../controls/IconButton.tsx';
import { timeInWords } from '../controls/words.ts';
import type { Listed } from '../documents/library.ts';
import { LESSON_TITLES } from '../lessons/course/titles.ts';
import { tab, useLibraryVersion } from '../state/documents.ts';
import { jumpTo } from '../state/files.ts';
import {
  deleteDocument,
  downloadDocument,
  duplicateDocument,
  listMyWork,
  nameOf,
  openDocument,
  renameDocument,
  undoDeletion,
  useDeleted,
} from '../state/my-work.ts';
import { openWorkspace } from '../state/open.ts';
import { showDialog } from './commands.ts';

export function MyWork(): ReactNode {
  const documents = useDocuments();
  const deleted = useDeleted().at(-1);
  const undo = useRef<HTMLButtonElement>(null);
  const remove = async (document: Listed): Promise<void> => {
    await deleteDocument(document);
    // The button that had the focus is gone.
    requestAnimationFrame(() => undo.current?.focus());
  };
  const startNew = (): void => {
    showDialog(null);
    openWorkspace({ source: '' });
    // The dialog holds on to the focus until it has closed.
    setTimeout(() => jumpTo({ line: 1, column: 1 }));
  };
  return (
    <>
      <header>
        <Dialog.Title>My work</Dialog.Title>
        <button className="btn outlined" onClick={startNew}>
          New document
        </button>
        <IconButton icon={X} label="Close" onClick={() => showDialog(null)} />
      </header>
      {documents?.length === 0 && <p className="empty-note">Nothing yet. Whatever you edit is kept here.</p>}
      <ul aria-label="Documents" aria-busy={!documents}>
        {documents?.map((document) => (
          <Row key={document.id} document={document} onDelete={() => void remove(document)} />
        ))}
      </ul>
      <footer role="status">
        {deleted ? (
          <>
            <span className="truncated">Deleted “{nameOf(deleted.entry)}”.</span>
            <button ref={undo} className="text-button" onClick={() => void undoDeletion()}>
              Undo
            </button>
          </>
        ) : (
          <span className="muted">Stored in this browser only. Download what you must not lose.</span>
        )}
      </footer>
    </>
  );
}

/** Undefined until the database has answered. */
function useDocuments(): readonly Listed[] | undefined {
  const version = useLibraryVersion();
  const [documents, setDocuments] = useState<readonly Listed[]>();
  useEffect(() => {
    let isWanted = true;
    void listMyWork((listed) => isWanted && setDocuments(listed));
    return () => void (isWanted = false);
  }, [version]);
  return documents;
}

function Row({ document, onDelete }: { readonly document: Listed; readonly onDelete: () => void }): ReactNode {
  const [isRenaming, setRenaming] = useState(false);
  const renameButton = useRef<HTMLButtonElement>(null);
  const name = nameOf(document);
  const edited = new Date(document.editedAt);
  const open = (): void => {
    showDialog(null);
    void openDocument(document);
  };
  const finishRenaming = (text: string): void => {
    setRenaming(false);
    if (text !== name) void renameDocument(document, text);
  };
  return (
    <li aria-current={document.id === tab.current?.entry.id}>
      {isRenaming ? (
        <NameField name={name} onDone={finishRenaming} onLeave={() => renameButton.current?.focus()} />
      ) : (
        <button className="document-name" onClick={open}>
          <strong className="truncated">{name}</strong>
          {document.isUnstored && <span className="badge">not stored</span>}
          <span className="muted truncated spacer">{kindOf(document)}</span>
          <time className="muted" dateTime={edited.toJSON()} title={edited.toLocaleString()}>
            {timeInWords(edited)}
          </time>
        </button>
      )}
      <IconButton ref={renameButton} icon={Pencil} label={`Rename ${name}`} onClick={() => setRenaming(true)} />
      <IconButton icon={Copy} label={`Duplicate ${name}`} onClick={() => void duplicateDocument(document)} />
      <IconButton icon={Download} label={`Download ${name}`} onClick={() => void downloadDocument(document)} />
      <IconButton icon={Trash2} label={`Delete ${name}`} onClick={onDelete} />
    </li>
  );
}

interface NameFieldProps {
  readonly name: string;
  /** Called when it loses the focus. */
  readonly onDone: (name: string) => void;
  /** Moves the focus on. */
  readonly onLeave: () => void;
}

function NameField({ name, onDone, onLeave }: NameFieldProps): ReactNode {
  return (
    <input
      className="text-field spacer"
      aria-label="Name"
      data-keeps-escape
      autoFocus
      spellCheck={false}
      defaultValue={name}
      onFocus={(event) => event.target.select()}
      onBlur={(event) => onDone(event.target.value)}
      onKeyDown={(event) => {
        if (event.key === 'Escape') event.currentTarget.value = name;
        else if (event.key !== 'Enter') return;
        event.preventDefault();
        onLeave();
      }}
    />
  );
}

function kindOf({ dump, lesson, lessonTitle }: Listed): string {
  if (dump) return dump.excerpt ? 'steps of a pass dump' : 'pass dump';
  if (!lesson) return lessonTitle === null ? '' : 'your lesson';
  const title = lessonTitle ?? LESSON_TITLES.get(lesson.id);
  return title === undefined ? '' : `${lesson.caption ?? 'a page'} of “${title}”`;
}
