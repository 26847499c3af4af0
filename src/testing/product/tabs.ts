// Tabs of a browser, as far as documents see them. A page that has been closed or reloaded can no longer do anything.

import type { Browser, Locks } from '../../ui/documents/browser.ts';
import { Database } from '../../ui/documents/database.ts';

export class MemoryStorage implements Storage {
  private readonly items = new Map<string, string>();

  get length(): number {
    return this.items.size;
  }

  key(index: number): string | null {
    return [...this.items.keys()].at(index) ?? null;
  }

  getItem(key: string): string | null {
    return this.items.get(key) ?? null;
  }

  setItem(key: string, value: string): void {
    this.items.set(key, value);
  }

  removeItem(key: string): void {
    this.items.delete(key);
  }

  clear(): void {
    this.items.clear();
  }
}

/** What all tabs share. */
export class Profile {
  readonly databaseName: string = crypto.randomUUID();
  readonly localStorage: MemoryStorage = new MemoryStorage();
  readonly locks: Set<{ readonly name: string; readonly page: Page }> = new Set();
  /** While it is set, the database refuses work. */
  isFull = false;
}

/** What outlives a reload. */
export class BrowserTab {
  readonly sessionStorage: MemoryStorage = new MemoryStorage();
  entries: { readonly state: unknown; readonly hash: string }[] = [{ state: null, hash: '' }];
  position = 0;
}

/** One load of the page. */
export class Page implements Browser {
  readonly database: Database;
  readonly history: Browser['history'];
  readonly navigator: { readonly locks: Locks };
  private readonly profile: Profile;
  private readonly tab: BrowserTab;
  private isClosed = false;

  constructor(profile: Profile, tab: BrowserTab) {
    this.profile = profile;
    this.tab = tab;
    this.database = new Proxy(new Database(profile.databaseName), {
      get:
        (database, name: keyof Database) =>
        (...args: unknown[]) => {
          if (this.isClosed) return new Promise(() => {});
          if (profile.isFull && (name === 'write' || name === 'writeFiles')) return Promise.reject(new Error('full'));
          return (database[name] as (...args: unknown[]) => unknown).apply(database, args);
        },
    });
    const go = (step: number) => (state: unknown, _: string, url?: string | URL | null) => {
      if (this.isClosed) return;
      if (step > 0) tab.entries.length = tab.position + 1;
      tab.position += step;
      tab.entries[tab.position] = { state: structuredClone(state), hash: new URL(url ?? '', 'http://page.test').hash };
    };
    this.history = {
      get state() {
        return tab.entries[tab.position].state;
      },
      pushState: go(1),
      replaceState: go(0),
    };
    const locks: Locks = {
      request: async (name, _, hold) => {
        const lock = { name, page: this };
        profile.locks.add(lock);
        await hold();
        profile.locks.delete(lock);
      },
      query: async () => ({ held: [...profile.locks].filter(({ page }) => !page.isClosed) }),
    };
    this.navigator = { locks };
  }

  get location(): Browser['location'] {
    return { pathname: '/', search: '', hash: this.tab.entries[this.tab.position].hash };
  }

  get localStorage(): Storage {
    return this.isClosed ? new MemoryStorage() : this.profile.localStorage;
  }

  get sessionStorage(): Storage {
    return this.tab.sessionStorage;
  }

  close(): void {
    this.isClosed = true;
  }
}
