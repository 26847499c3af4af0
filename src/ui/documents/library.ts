/** All the documents that one tab can reach: those in the database, and those that so far only its memory holds. */
import { isSameRevision, readStored, type Content, type Dump, type Entry } from '../../formats/document.ts';
import { FormatError } from '../../formats/workspace.ts';
import type { Browser } from './browser.ts';
import { forkId, type Database, type Stored } from './database.ts';
import { oldDrafts, partingChanges, type Leftover } from './leftovers.ts';
import { newEntry, OpenDocument, type Beginning } from './open-document.ts';
import { Saver, type SaveEvent } from './saver.ts';

/** So many stay in memory, with their undo histories, after they have left the screen. */
const MAX_REMEMBERED = 24;

export type LibraryEvent = SaveEvent | { readonly kind: 'salvaged'; readonly fields: readonly string[] };

export interface Listed extends Entry {
  /** Set if the browser would not store all of it. */
  readonly isUnstored: boolean;
}

/** All that is stored of a document, whether or not it can be read. That is what it takes to undo a deletion. */
export interface Records extends Stored {
  readonly files: readonly File[];
}

/** Throws a `FormatError` if they cannot be read. */
export function contentOf({ entry, work, files }: Records): Content {
  const dump = entry.dump && { name: entry.dump.name, excerpt: entry.dump.excerpt, files };
  return { workspace: readStored(entry, work).workspace, dump };
}

export class Library {
  readonly saver: Saver;
  private readonly database: Database;
  private readonly browser: Browser;
  private readonly report: (event: LibraryEvent) => void;
  /** The one that was used last comes last. */
  private remembered: OpenDocument[] = [];

  constructor(database: Database, browser: Browser, report: (event: LibraryEvent) => void) {
    this.database = database;
    this.browser = browser;
    this.report = report;
    this.saver = new Saver(database, browser, report);
  }

  /** Takes in what earlier visits left in web storage. Returns the id of the draft that this tab had on show. */
  async start(): Promise<string | undefined> {
    let ownDraft: string | undefined;
    const isWorking = await this.database.isAvailable();
    for (const leftover of [...partingChanges(this.browser), ...oldDrafts(this.browser)]) {
      const id = (isWorking ? await this.absorb(leftover) : undefined) ?? this.adopt(leftover);
      if (leftover.kind === 'own-draft') ownDraft = id;
    }
    return ownDraft;
  }

  create(content: Content, beginning: Beginning = {}): OpenDocument {
    const entry = newEntry(content, beginning);
    return this.remember(new OpenDocument(entry, content, entry.revision, false));
  }

  /**
   * The newest state of a document, or of the fork that `writer` made of it. Null if there is no such document.
   * Throws a `FormatError` if it cannot be read.
   */
  async load(id: string, writer?: string): Promise<OpenDocument | null> {
    await this.catchUp();
    const own = this.remembered.find(
      (other) => other.writer === writer || (other.leftover && other.entry.revision.writer === writer),
    );
    const stored = await this.database.read(own?.entry.id ?? id, own ? undefined : writer).catch(() => null);
    const known = own?.hasUnstoredWork ? own : this.inMemory(stored?.entry.id ?? own?.entry.id ?? id);
    if (known && (stored === null || known.hasUnstoredWork)) return this.remember(known);
    if (known && !stored) return known.entry.isListed ? null : this.remember(known);
    if (!stored) return null;
    if (known && isSameRevision(stored.entry.revision, known.base)) {
      known.entry = stored.entry;
      return this.remember(known);
    }

    const { workspace, damaged } = readStored(stored.entry, stored.work);
    const dump = await this.dumpOf(stored.entry);
    if (damaged.length > 0) this.report({ kind: 'salvaged', fields: damaged });
    return this.remember(new OpenDocument(stored.entry, { workspace, dump }, stored.entry.revision, true));
  }

  /** Call for the document that goes on show. Those that were on show longest ago are left to the database. */
  use(document: OpenDocument): void {
    // A dump has no undo history to keep, and its files may be large.
    this.remembered = this.remembered.filter((old) => !(old.dump && old.hasStoredFiles && old.isStored));
    this.remember(document);
    for (const old of this.remembered.slice(0, -MAX_REMEMBERED)) if (!old.isAtRisk) this.forget(old);
  }

  remembers(document: OpenDocument): boolean {
    return this.remembered.includes(document);
  }

  /** My work, with the latest edit first. */
  async list(): Promise<Listed[]> {
    await this.catchUp();
    const stored = await this.database.entries().catch(() => []);
    const listed = new Map(stored.map((entry) => [entry.id, { ...entry, isUnstored: false }]));
    for (const { entry, isAtRisk, isRefused, areFilesRefused, leftover } of this.remembered) {
      if (isAtRisk) listed.set(entry.id, { ...entry, isUnstored: isRefused || areFilesRefused || leftover !== null });
    }
    return [...listed.values()].filter(({ isListed }) => isListed).sort((a, b) => b.editedAt - a.editedAt);
  }

  /** Of the documents that this tab has opened, those that it has edited, the latest first. */
  editedHere(): Entry[] {
    return this.remembered.flatMap(({ entry, isEdited }) => (isEdited ? [entry] : [])).reverse();
  }

  async records(id: string): Promise<Records | undefined> {
    const known = this.inMemory(id);
    if (known?.isAtRisk) return { ...known.toRecords(), files: known.dump?.files ?? [] };
    const stored = await this.database.read(id);
    return stored && { ...stored, files: (await this.dumpOf(stored.entry))?.files ?? [] };
  }

  async rename(id: string, name: string | null): Promise<void> {
    await this.amend(id, () => ({ name }));
  }

  /** `entry` is the one whose source was read, which an edit may have overtaken since. */
  async setMainFunction({ id, revision }: Entry, mainFunction: string | null): Promise<void> {
    await this.amend(id, (now) => ({ mainFunction, knowsMainFunction: isSameRevision(now.revision, revision) }));
  }

  async duplicate(id: string, name: string): Promise<void> {
    const records = await this.records(id);
    if (!records) return;
    const copy = this.create(contentOf(records), { isListed: true, name });
    copy.entry = { ...copy.entry, dump: records.entry.dump };
    await this.saver.save(copy);
  }

  async delete(id: string): Promise<Records | undefined> {
    await this.catchUp();
    const deleted = await this.records(id);
    if (!deleted) return undefined;
    const latest = this.inMemory(id);
    const known = this.remembered.filter((other) => other === latest || (other.entry.id === id && !other.isAtRisk));
    await Promise.all(known.map((document) => this.saver.abandon(document)));
    const isOnlyInMemory = known.length > 0 && known.every(({ stored }) => stored === null);
    // An edit that another tab stored a moment ago has not been seen, and stays.
    const isSeen = (entry: Entry): boolean =>
      [deleted.entry.revision, ...known.map(({ base }) => base)].some((seen) => isSameRevision(entry.revision, seen));
    await this.database
      .remove((entries) => entries.filter((entry) => entry.id === id && isSeen(entry)))
      .catch((error: unknown) => (isOnlyInMemory ? [] : Promise.reject(error as Error)));
    for (const document of known) {
      document.leftover?.discard();
      this.forget(document);
    }
    return deleted;
  }

  async restore({ entry, work, files }: Records): Promise<void> {
    try {
      await this.database.write({ entry, work: Object(work) as Record<string, unknown>, base: null }, []);
      if (entry.dump && files.length > 0) await this.database.writeFiles(entry.dump.id, files);
    } catch {
      const content = contentOf({ entry, work, files });
      await this.saver.save(this.remember(new OpenDocument(entry, content, entry.revision, false)));
    }
  }

  /** For a tab that may be about to close. Returns false if some of the user's work would be lost with it. */
  part(): boolean {
    return this.remembered.map((document) => this.saver.part(document)).every(Boolean);
  }

  /** Stores this tab's changes, and those that a closed tab left, so that what is read next is the newest. */
  private async catchUp(): Promise<void> {
    if (!(await this.database.isAvailable())) return;
    await Promise.all(this.remembered.filter(({ isAtRisk }) => isAtRisk).map((document) => this.saver.save(document)));
    for (const leftover of partingChanges(this.browser)) await this.absorb(leftover);
  }

  /** Returns the document's id if the database took it. */
  private async absorb({ change, discard }: Leftover): Promise<string | undefined> {
    try {
      const written = await this.saver.apply(change);
      discard();
      return (written ?? change.entry).id;
    } catch {
      return undefined;
    }
  }

  /** Keeps in memory what the database would not take, so that it can be opened all the same. */
  private adopt(leftover: Leftover): string | undefined {
    const { entry, work, base } = leftover.change;
    if (work === null || !entry.isListed) {
      leftover.discard();
      return undefined;
    }
    const namesake = this.inMemory(entry.id);
    if (namesake && isSameRevision(namesake.entry.revision, entry.revision)) return entry.id;
    const id = namesake ? forkId(entry.id, entry.revision.writer) : entry.id;
    try {
      const content = contentOf({ entry, work, files: [] });
      this.remember(new OpenDocument({ ...entry, id }, content, base, false)).leftover = leftover;
      return id;
    } catch (error) {
      if (error instanceof FormatError) return undefined;
      throw error;
    }
  }

  private async amend(id: string, change: (entry: Entry) => Partial<Entry>): Promise<void> {
    const known = this.inMemory(id);
    if (known) known.entry = { ...known.entry, ...change(known.entry) };
    await this.database.amend(id, change).catch((error: unknown) => known?.isAtRisk || Promise.reject(error as Error));
  }

  private async dumpOf({ dump }: Entry): Promise<Dump | null> {
    return dump && { name: dump.name, excerpt: dump.excerpt, files: await this.database.readFiles(dump.id) };
  }

  private inMemory(id: string): OpenDocument | undefined {
    return this.remembered.findLast(({ entry }) => entry.id === id);
  }

  private remember(document: OpenDocument): OpenDocument {
    this.forget(document);
    this.remembered.push(document);
    return document;
  }

  private forget(document: OpenDocument): void {
    this.remembered = this.remembered.filter((other) => other !== document);
  }
}
