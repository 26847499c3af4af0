/** Brings the database up to date with one tab's documents, and falls back on web storage when the tab closes. */
import { isSameRevision, type Change, type Entry } from '../../formats/document.ts';
import { sourceLength } from '../../formats/workspace.ts';
import type { Browser } from './browser.ts';
import type { Database } from './database.ts';
import { discardParting, leaveParting } from './leftovers.ts';
import type { OpenDocument } from './open-document.ts';
import { everyShowing } from './presence.ts';

const SAVE_DELAY_MS = 100;
/** A large source takes a while to copy into the database, so it is stored less often. */
const CHARACTERS_PER_MS = 10_000;
const DAY_MS = 24 * 60 * 60 * 1000;

/** How many documents that were only looked at stay for Back and reload, and how many of them may be dumps. */
const VISITS_KEPT = { count: 40, dumps: 3, age: 7 * DAY_MS };
const NO_VISITS = { count: 0, dumps: 0, age: 0 };

export interface SaveEvent {
  /**
   * `forked`: another tab had the document too, so this tab's edits went to a copy. `deleted`: another tab did that.
   */
  readonly kind: 'saved' | 'forked' | 'deleted' | 'refused' | 'files-refused';
  readonly document: OpenDocument;
}

export class Saver {
  private readonly database: Database;
  private readonly browser: Browser;
  private readonly report: (event: SaveEvent) => void;
  private readonly timers = new Map<OpenDocument, ReturnType<typeof setTimeout>>();
  private readonly writes = new WeakMap<OpenDocument, Promise<void>>();
  private readonly fileWrites = new WeakMap<OpenDocument, Promise<void>>();

  constructor(database: Database, browser: Browser, report: (event: SaveEvent) => void) {
    this.database = database;
    this.browser = browser;
    this.report = report;
  }

  saveSoon(document: OpenDocument): void {
    if (this.timers.has(document)) return;
    const delay = SAVE_DELAY_MS + sourceLength(document.workspace) / CHARACTERS_PER_MS;
    this.timers.set(
      document,
      setTimeout(() => void this.save(document), delay),
    );
  }

  /** Never rejects: a failure is reported, and leaves the document marked. A dump's files may take longer. */
  save(document: OpenDocument): Promise<void> {
    clearTimeout(this.timers.get(document));
    this.timers.delete(document);
    const write = (this.writes.get(document) ?? Promise.resolve()).then(() => this.write(document));
    this.writes.set(document, write);
    return write;
  }

  /** Drops what is waiting to be written, once what is being written is done. */
  async abandon(document: OpenDocument): Promise<void> {
    clearTimeout(this.timers.get(document));
    this.timers.delete(document);
    await this.writes.get(document);
    discardParting(this.browser, document.writer);
  }

  /** Does what can be done at once. Returns false if some of the user's work would be lost with the tab. */
  part(document: OpenDocument): boolean {
    const isMeantToBeStored = document.entry.isListed || this.timers.has(document) || this.writes.has(document);
    if (!isMeantToBeStored) return true;
    const isInWebStorage = document.leftover !== null && !document.isEdited;
    if (document.isStored || isInWebStorage) return !document.entry.isListed || document.hasStoredFiles;
    const isLeft = leaveParting(this.browser, document.writer, document.toChange());
    if (isLeft && document.leftover?.kind === 'parting') document.leftover.discard();
    return !document.isAtRisk || (isLeft && document.hasStoredFiles);
  }

  /** Returns null for a change of view whose document is gone. */
  async apply(change: Change): Promise<Entry | null> {
    const { entry, base } = change;
    if (change.work !== null) return this.database.write(change, await everyShowing(this.browser));
    const { view, shownAt } = entry;
    const exists = await this.database.amend(entry.id, ({ revision }) =>
      isSameRevision(revision, base) ? { view, shownAt } : {},
    );
    return exists ? entry : null;
  }

  /** Removes documents that were only looked at, other than the latest and those on show. */
  async tidy({ count, dumps, age } = VISITS_KEPT): Promise<void> {
    const shown = new Set((await everyShowing(this.browser)).map(({ id }) => id));
    await this.database.remove((entries) => {
      const visits = entries.filter(({ id, isListed }) => !isListed && !shown.has(id));
      visits.sort((a, b) => b.shownAt - a.shownAt);
      const olderDumps = visits.filter(({ dump }) => dump).slice(dumps);
      return visits.filter(
        (visit, index) => index >= count || olderDumps.includes(visit) || Date.now() - visit.shownAt > age,
      );
    });
  }

  private async write(document: OpenDocument): Promise<void> {
    try {
      if (!document.isStored) await this.withRoom(document, () => this.writeChange(document));
      document.isRefused = false;
    } catch {
      const wasRefused = document.isRefused;
      document.isRefused = document.isAtRisk;
      if (document.isRefused && !wasRefused) this.report({ kind: 'refused', document });
      // A crash gives no chance to part.
      if (document.isRefused) this.part(document);
      return;
    }
    if (!document.hasStoredFiles && !this.fileWrites.has(document)) {
      this.fileWrites.set(
        document,
        this.writeFiles(document).finally(() => this.fileWrites.delete(document)),
      );
    }
  }

  private async writeChange(document: OpenDocument): Promise<void> {
    const { workspace } = document;
    const change = document.toChange();
    const written = await this.apply(change);
    if (!written) {
      const wasListed = document.entry.isListed;
      document.markDeleted();
      if (wasListed && !document.entry.isListed) this.report({ kind: 'deleted', document });
      return this.writeChange(document);
    }
    document.stored = workspace;
    if (change.work !== null) document.base = change.entry.revision;
    if (document.isStored) discardParting(this.browser, document.writer);
    if (change.work === null) return;
    document.entry = { ...document.entry, id: written.id, name: written.name };
    document.leftover?.discard();
    document.leftover = null;
    // The dump's files go with the last document that names them, and another tab may just have deleted that.
    if (document.dump?.files.length) document.hasStoredFiles &&= await this.database.hasFiles(written.dump?.id ?? '');
    this.report({ kind: written.id === change.entry.id ? 'saved' : 'forked', document });
  }

  private async writeFiles(document: OpenDocument): Promise<void> {
    const { dump, entry } = document;
    if (!dump || !entry.dump) return;
    const { id } = entry.dump;
    try {
      await this.withRoom(document, () => this.database.writeFiles(id, dump.files));
      document.hasStoredFiles = true;
      document.areFilesRefused = false;
      this.report({ kind: 'saved', document });
      void this.tidy().catch(() => {});
    } catch {
      if (!document.entry.isListed || document.areFilesRefused) return;
      document.areFilesRefused = true;
      this.report({ kind: 'files-refused', document });
    }
  }

  /** What was only looked at makes way for the user's work. */
  private async withRoom(document: OpenDocument, write: () => Promise<void>): Promise<void> {
    try {
      await write();
    } catch (error) {
      if (!document.entry.isListed) throw error;
      await this.tidy(NO_VISITS);
      await write();
    }
  }
}
