import { toBase64url } from '@exodus/bytes/base64.js';
import {
  isSameRevision,
  lessonTitleOf,
  STORED_FORMAT,
  type Change,
  type Content,
  type Dump,
  type Entry,
  type Revision,
} from '../../formats/document.ts';
import { hasSameWork, sourceOf, viewOf, workOf, type Workspace } from '../../formats/workspace.ts';
import { isSameSource } from '../../protocol/index.ts';
import type { Leftover } from './leftovers.ts';

export function randomId(): string {
  return toBase64url(crypto.getRandomValues(new Uint8Array(9)));
}

export interface Beginning {
  /** Whether it goes into My work before any edit, as it must if this is the only copy. */
  readonly isListed?: boolean;
  readonly name?: string | null;
}

export function newEntry({ workspace, dump }: Content, { isListed = false, name = null }: Beginning): Entry {
  return {
    id: randomId(),
    format: STORED_FORMAT,
    revision: { writer: randomId(), edits: 0 },
    isListed,
    name,
    mainFunction: null,
    knowsMainFunction: false,
    editedAt: Date.now(),
    shownAt: Date.now(),
    dump: dump && { id: randomId(), name: dump.name, excerpt: dump.excerpt },
    lesson: workspace.lesson,
    lessonTitle: lessonTitleOf(workspace),
    view: viewOf(workspace),
  };
}

/** A document in one tab's memory, and how far the database lags behind it. */
export class OpenDocument implements Content {
  /** Signs this tab's edits. It also tells documents apart within the tab, since a fork changes the id. */
  readonly writer: string = randomId();
  readonly dump: Dump | null;
  entry: Entry;
  workspace: Workspace;
  /** The revision that was last read from the database or written to it. */
  base: Revision | null;
  /** The workspace that the database has, or null if it lacks this document. */
  stored: Workspace | null;
  hasStoredFiles: boolean;
  /** Whether the last attempt to store it failed. */
  isRefused = false;
  areFilesRefused = false;
  /** Where it waits in web storage, if it came from there and the database has not taken it. */
  leftover: Pick<Leftover, 'kind' | 'discard'> | null = null;

  constructor(entry: Entry, { workspace, dump }: Content, base: Revision | null, isStored: boolean) {
    this.entry = entry;
    this.workspace = workspace;
    this.dump = dump;
    this.base = base;
    this.stored = isStored ? workspace : null;
    this.hasStoredFiles = isStored || !dump?.files.length;
  }

  get isEdited(): boolean {
    return this.entry.revision.writer === this.writer;
  }

  get hasUnstoredWork(): boolean {
    return this.stored === null || !isSameRevision(this.entry.revision, this.base);
  }

  get isStored(): boolean {
    return !this.hasUnstoredWork && this.stored === this.workspace;
  }

  /** Whether something of the user's would be lost if the tab forgot it. */
  get isAtRisk(): boolean {
    return this.entry.isListed && (this.hasUnstoredWork || !this.hasStoredFiles);
  }

  update(workspace: Workspace): void {
    const before = this.workspace;
    this.workspace = workspace;
    if (hasSameWork(before, workspace)) return;
    const knowsMainFunction = this.entry.knowsMainFunction && isSameSource(sourceOf(before), sourceOf(workspace));
    const lessonTitle = before.ownLesson === workspace.ownLesson ? this.entry.lessonTitle : lessonTitleOf(workspace);
    this.entry = { ...this.entry, knowsMainFunction, lessonTitle };
    this.markEdited();
  }

  markEdited(): void {
    const revision = { writer: this.writer, edits: this.entry.revision.edits + 1 };
    this.entry = { ...this.entry, revision, isListed: true, editedAt: Date.now(), shownAt: Date.now() };
  }

  markShown(): void {
    this.entry = { ...this.entry, shownAt: Date.now() };
    // The time is stored with the view.
    this.workspace = { ...this.workspace };
  }

  /** Another tab deleted it. It stays as something that was looked at, unless it has been edited since. */
  markDeleted(): void {
    this.entry = { ...this.entry, isListed: this.entry.isListed && this.hasUnstoredWork };
    this.stored = null;
  }

  toRecords(): { entry: Entry; work: Partial<Workspace> } {
    const { entry, workspace } = this;
    return { entry: { ...entry, view: viewOf(workspace) }, work: workOf(workspace) };
  }

  toChange(): Change {
    const { entry, work } = this.toRecords();
    return { entry, work: this.hasUnstoredWork ? work : null, base: this.base };
  }
}
