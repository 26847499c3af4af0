/**
 * The documents in IndexedDB, which every tab shares. No write replaces work that its writer has not seen, or that
 * another tab has on show: it goes to a fork instead. Writing a change twice does no harm.
 */
import { openDB, type DBSchema, type IDBPDatabase, type IDBPObjectStore } from 'idb';
import * as v from 'valibot';
import { entrySchema, isSameRevision, type Change, type Entry } from '../../formats/document.ts';
import type { Showing } from './presence.ts';

/** The values are unknown until they have been checked. All three stores hold them under keys of their own. */
interface Stores extends DBSchema {
  entries: { key: string; value: unknown };
  work: { key: string; value: unknown };
  dumps: { key: string; value: unknown };
}

type Entries = Pick<IDBPObjectStore<Stores, ['entries'], 'entries'>, 'get' | 'getAll' | 'getAllKeys'>;

export interface Stored {
  readonly entry: Entry;
  readonly work: unknown;
}

const STORES = ['entries', 'work', 'dumps'] as const;
/** A browser's database can fail by never answering. */
const PATIENCE_MS = 8000;

export class Database {
  private readonly name: string;
  private connection: Promise<IDBPDatabase<Stores>> | null = null;

  constructor(name: string) {
    this.name = name;
  }

  isAvailable(): Promise<boolean> {
    return this.connect().then(
      () => true,
      () => false,
    );
  }

  async entries(): Promise<Entry[]> {
    return allEntries((await this.connect()).transaction('entries').store);
  }

  /** With a writer, it is that writer's fork of the document, if there is one. */
  async read(id: string, writer?: string): Promise<Stored | undefined> {
    const transaction = (await this.connect()).transaction(['entries', 'work']);
    const entries = transaction.objectStore('entries');
    const entry = await (writer === undefined ? entryAt(entries, id) : lastFork(entries, id, writer));
    return entry && { entry, work: await transaction.objectStore('work').get(entry.id) };
  }

  /** Returns the entry as it is now stored, which has another id if it had to fork. */
  async write({ entry, work, base }: Change, showings: readonly Showing[]): Promise<Entry> {
    const { writer, edits } = entry.revision;
    const transaction = (await this.connect()).transaction(['entries', 'work'], 'readwrite');
    const entries = transaction.objectStore('entries');
    const put = async (): Promise<Entry> => {
      const stored = await lastFork(entries, entry.id, writer);
      const isOwn = stored?.revision.writer === writer;
      if (isOwn && stored.revision.edits > edits) return stored;
      let written = entry;
      if (stored) written = { ...entry, id: stored.id, name: stored.name, isListed: entry.isListed || stored.isListed };
      if (stored && !isOwn) {
        const isShownElsewhere = showings.some((other) => other.id === stored.id && other.writer !== writer);
        if (isShownElsewhere || !isSameRevision(stored.revision, base)) {
          written = { ...entry, id: forkId(stored.id, writer), name: stored.name && `${stored.name} (copy)` };
        }
      }
      await Promise.all([entries.put(written, written.id), transaction.objectStore('work').put(work, written.id)]);
      return written;
    };
    const [written] = await Promise.all([put(), transaction.done]);
    return written;
  }

  /** Changes what is known of a document and leaves its work alone. Returns false if there is no such document. */
  async amend(id: string, change: (stored: Entry) => Partial<Entry>): Promise<boolean> {
    const { store, done } = (await this.connect()).transaction('entries', 'readwrite');
    const put = async (): Promise<boolean> => {
      const stored = await entryAt(store, id);
      if (stored) await store.put({ ...stored, ...change(stored) }, id);
      return stored !== undefined;
    };
    const [exists] = await Promise.all([put(), done]);
    return exists;
  }

  /** Chooses within the transaction, so that a document is never removed for what it was a moment ago. */
  async remove(choose: (entries: readonly Entry[]) => readonly Entry[]): Promise<Stored[]> {
    const transaction = (await this.connect()).transaction(STORES, 'readwrite');
    const [entries, work, dumps] = STORES.map((name) => transaction.objectStore(name));
    const take = async (): Promise<Stored[]> => {
      const all = await allEntries(entries);
      const chosen = choose(all);
      const removed: Stored[] = [];
      for (const entry of chosen) {
        removed.push({ entry, work: await work.get(entry.id) });
        await Promise.all([entries.delete(entry.id), work.delete(entry.id)]);
      }
      const used = new Set(all.filter((entry) => !chosen.includes(entry)).map(({ dump }) => dump?.id));
      for (const id of await dumps.getAllKeys()) if (!used.has(id)) await dumps.delete(id);
      return removed;
    };
    const [removed] = await Promise.all([take(), transaction.done]);
    return removed;
  }

  /** Empty if they were never stored. */
  async readFiles(dumpId: string): Promise<File[]> {
    const files = await (await this.connect()).get('dumps', dumpId);
    return v.is(v.array(v.file()), files) ? files : [];
  }

  async hasFiles(dumpId: string): Promise<boolean> {
    return (await (await this.connect()).getKey('dumps', dumpId)) !== undefined;
  }

  /** An entry must already name the dump, or `remove` would take it for one that nothing uses. */
  async writeFiles(dumpId: string, files: readonly File[]): Promise<void> {
    if (!(await this.hasFiles(dumpId))) await (await this.connect()).put('dumps', files, dumpId);
  }

  private connect(): Promise<IDBPDatabase<Stores>> {
    return (this.connection ??= this.open());
  }

  /**
   * If the browser ends the connection, the next call makes another. A failure to open stands until the opening
   * succeeds.
   */
  private open(): Promise<IDBPDatabase<Stores>> {
    const forget = (): void => void (this.connection = null);
    let timer: ReturnType<typeof setTimeout> | undefined;
    const silence = new Promise<never>((_, reject) => {
      timer = setTimeout(() => reject(new Error('The database does not answer.')), PATIENCE_MS);
    });
    const opening = Promise.resolve().then(() =>
      openDB<Stores>(this.name, 1, {
        upgrade: (database) => STORES.forEach((store) => database.createObjectStore(store)),
        blocking: () => void opening.then((database) => database.close()).then(forget),
        terminated: forget,
      }),
    );
    void opening.then(
      () => (this.connection = opening),
      () => {},
    );
    return Promise.race([opening, silence]).finally(() => clearTimeout(timer));
  }
}

/** It follows from the writer, so a tab that closed in the middle of a write finds its fork again. */
export function forkId(id: string, writer: string): string {
  return `${id}~${writer}`;
}

function toEntry(id: string, value: unknown): Entry {
  return v.parse(entrySchema, { ...Object(value), id });
}

async function allEntries(entries: Entries): Promise<Entry[]> {
  const [ids, values] = await Promise.all([entries.getAllKeys(), entries.getAll()]);
  return ids.map((id, index) => toEntry(id, values[index]));
}

async function entryAt(entries: Entries, id: string): Promise<Entry | undefined> {
  const value = await entries.get(id);
  return value === undefined ? undefined : toEntry(id, value);
}

async function lastFork(entries: Entries, id: string, writer: string): Promise<Entry | undefined> {
  const fork = await entryAt(entries, forkId(id, writer));
  return fork ? lastFork(entries, fork.id, writer) : entryAt(entries, id);
}
