import 'fake-indexeddb/auto';
import { openDB } from 'idb';
import { describe, expect, test } from 'vitest';
import { decodeDraft } from '../../formats/draft.ts';
import frozenStorage from '../../formats/fixtures/storage-v1.txt?raw';
import { createWorkspace } from '../../formats/workspace.ts';
import { BrowserTab, Page, Profile } from '../../testing/product/tabs.ts';
import { Library } from './library.ts';

function visit(profile: Profile, tab = new BrowserTab()) {
  const page = new Page(profile, tab);
  const events: string[] = [];
  return { library: new Library(page.database, page, ({ kind }) => events.push(kind)), events };
}

async function workspacesIn(library: Library) {
  return Promise.all((await library.list()).map(async ({ id }) => (await library.load(id))?.workspace));
}

describe('the drafts of version 0.1', () => {
  const old = JSON.parse(frozenStorage);
  const drafts = Object.values<string>({ ...old.sessionStorage, ...old.localStorage }).map(decodeDraft);

  function upgrade(profile = new Profile()) {
    const tab = new BrowserTab();
    tab.entries = [{ state: null, hash: old.address }];
    for (const [key, text] of Object.entries<string>(old.localStorage)) profile.localStorage.setItem(key, text);
    for (const [key, text] of Object.entries<string>(old.sessionStorage)) tab.sessionStorage.setItem(key, text);
    return { profile, tab, stored: () => profile.localStorage.length + tab.sessionStorage.length };
  }

  test('each becomes one document, whole, even when two tabs migrate at once', async () => {
    const { profile, tab, stored } = upgrade();
    const { library } = visit(profile, tab);
    const [ownDraft] = await Promise.all([library.start(), visit(profile).library.start()]);
    expect((await library.load(ownDraft!))?.workspace.source).toContain('@edited_in_a_link');
    const workspaces = await workspacesIn(visit(profile).library);
    expect(workspaces).toHaveLength(3);
    expect(workspaces).toEqual(expect.arrayContaining(drafts));
    expect(stored()).toBe(0);
  });

  test('stay where they are until the database takes them, and open meanwhile', async () => {
    const { profile, tab, stored } = upgrade();
    const before = stored();
    profile.isFull = true;
    const { library } = visit(profile, tab);
    await library.start();
    expect(await workspacesIn(library)).toEqual(expect.arrayContaining(drafts));
    expect(library.part()).toBe(true);
    expect(stored()).toBe(before);

    profile.isFull = false;
    await visit(profile, tab).library.start();
    expect(await visit(profile).library.list()).toHaveLength(3);
    expect(stored()).toBe(0);
  });

  test('a damaged one opens as text', async () => {
    const profile = new Profile();
    profile.localStorage.setItem('reconverge.draft', '{"format":1,"workspace":{"source":"define vo');
    const { library } = visit(profile);
    await library.start();
    expect((await workspacesIn(library))[0]?.source).toContain('define vo');
  });
});

describe('a damaged record', () => {
  async function damaged(store: string, damage: (value: Record<string, unknown>) => unknown) {
    const profile = new Profile();
    const { library } = visit(profile);
    const document = library.create(
      { workspace: createWorkspace({ source: 'kept', launch: '{}' }), dump: null },
      { isListed: true },
    );
    await library.saver.save(document);
    const { id } = document.entry;
    const database = await openDB(profile.databaseName);
    await database.put(store, damage(await database.get(store, id)), id);
    return { ...visit(profile), id };
  }

  test('loses only its damaged fields, and says so', async () => {
    const { library, events } = await damaged('work', (work) => ({ ...work, notes: 7 }));
    expect(await workspacesIn(library)).toMatchObject([{ source: 'kept', launch: '{}', notes: [] }]);
    expect(events).toContain('salvaged');
  });

  test('is still listed, and opens, if its entry is nonsense', async () => {
    const { library } = await damaged('entries', () => 'nonsense');
    expect(await workspacesIn(library)).toMatchObject([{ source: 'kept' }]);
  });

  test('without a source is refused, and can still be had, deleted and restored', async () => {
    const { library, id } = await damaged('work', () => ({ sauce: 'kept' }));
    await expect(library.load(id)).rejects.toThrow('damaged');
    await library.restore((await library.delete(id))!);
    expect((await library.records(id))?.work).toEqual({ sauce: 'kept' });
  });

  test('from a newer version is left alone', async () => {
    const { library, id } = await damaged('entries', (entry) => ({ ...entry, format: 3 }));
    await expect(library.load(id)).rejects.toThrow('newer');
  });
});

test("a dump's files stay for as long as some document names them", async () => {
  const profile = new Profile();
  const { library, events } = visit(profile);
  const dump = { name: 'log', files: [new File(['the log'], 'log')], excerpt: false };
  const original = library.create({ workspace: createWorkspace({ source: '' }), dump }, { isListed: true });
  await library.saver.save(original);
  await expect.poll(() => events).toEqual(['saved', 'saved']);
  await library.duplicate(original.entry.id, 'copy');
  await library.delete(original.entry.id);

  const database = await openDB(profile.databaseName);
  expect(await database.count('dumps')).toBe(1);
  await library.delete((await library.list())[0].id);
  expect(await database.count('dumps')).toBe(0);
});
