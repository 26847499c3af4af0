// Two tabs do random things, with writes under way and reloads between. Each thing typed is a word of its own, and must
// stay within reach of My work until its user removes it. e2e/model.spec.ts does the same through the real page.
// `MODEL_SEEDS` tries more.

import 'fake-indexeddb/auto';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { Random } from '../../compiler/support/random.ts';
import { createWorkspace, workOf, type Workspace } from '../../formats/workspace.ts';
import { BrowserTab, Page, Profile } from '../../testing/product/tabs.ts';
import type { Records } from './library.ts';
import { PUSH, REPLACE, Tab } from './tab.ts';

const SEEDS = Number(process.env.MODEL_SEEDS ?? 100);
const ACTIONS_PER_SEED = 60;

const plain = (source: string) => ({ workspace: createWorkspace({ source }), dump: null });
const wordsIn = (work: unknown): string[] => JSON.stringify(work ?? '').match(/word\d+;/g) ?? [];

class User {
  readonly world: World;
  browserTab = new BrowserTab();
  page!: Page;
  tab!: Tab;
  /** What was typed here since the document on show came up. */
  typed: string[] = [];
  deleted: Records[] = [];

  constructor(world: World) {
    this.world = world;
  }

  get shown() {
    return this.tab.current!;
  }

  async load() {
    this.page = new Page(this.world.profile, this.browserTab);
    const report = ({ kind }: { kind: string }) => kind === 'shown' && (this.typed = []);
    this.tab = new Tab(this.page.database, this.page, { isEmbedded: false, welcome: plain('welcome'), report });
    this.deleted = [];
    await this.tab.library.start();
    await this.followHistory();
  }

  /** A user who is asked before leaving stays. */
  close() {
    const mayLeave = this.tab.library.part();
    if (mayLeave) this.page.close();
    return mayLeave;
  }

  async followHistory() {
    if (!(await this.tab.followHistory())) await this.tab.openLatest(REPLACE);
  }

  type(change: (word: string, workspace: Workspace) => Partial<Workspace>) {
    const word = this.world.newWord();
    this.tab.update(this.shown, { ...this.shown.workspace, ...change(word, this.shown.workspace) });
    this.typed.push(word);
  }

  /** Opening something changes nothing in what was on show, and brings nothing along. */
  opens(open: () => void) {
    const before = this.shown;
    const work = workOf(before.workspace);
    open();
    expect(workOf(before.workspace)).toEqual(work);
    expect(wordsIn(this.shown.workspace).filter((word) => wordsIn(work).includes(word))).toEqual([]);
  }

  async pick() {
    const listed = await this.tab.library.list();
    return listed.length > 0 ? this.world.random.pick(listed) : undefined;
  }
}

class World {
  readonly profile = new Profile();
  readonly users: User[] = [new User(this), new User(this)];
  readonly random: Random;
  readonly wanted = new Set<string>();
  readonly typedOver = new Set<string>();
  private words = 0;

  constructor(seed: number) {
    this.random = new Random(seed);
  }

  newWord() {
    const word = `word${this.words++};`;
    this.wanted.add(word);
    return word;
  }
}

const typeInSource = (user: User) => user.type((word, { source }) => ({ source: source + word }));
const step = { name: 'input', occurrence: 0 };

const ACTIONS: Record<string, (user: User) => unknown> = {
  type: typeInSource,
  'type more': typeInSource,
  async 'type over everything'(user) {
    const { world, shown } = user;
    const replaced = wordsIn(shown.workspace.source);
    // What the other tab typed, and has on show when this is stored, is not this one's to give up.
    const theirs = world.users.flatMap((other) => (other === user || world.profile.isFull ? [] : other.typed));
    for (const word of replaced.filter((other) => !theirs.includes(other))) {
      world.wanted.delete(word);
      world.typedOver.add(word);
    }
    user.typed = user.typed.filter((word) => !replaced.includes(word));
    user.type((source) => ({ source }));
    if (theirs.length > 0) await user.tab.library.saver.save(shown);
  },
  'write a note': (user) => user.type((text, { notes }) => ({ notes: [...notes, { step, text }] })),
  'type a launch': (user) => user.type((word, { unappliedLaunch }) => ({ unappliedLaunch: word + unappliedLaunch })),
  'look around': (user) => user.tab.update(user.shown, { ...user.shown.workspace, step: { ...step } }),

  'open an example': (user) => user.opens(() => user.tab.open(plain('example'))),
  'open a link': (user) => user.opens(() => user.tab.open(plain('link'), { ...PUSH, fragment: '#v1/link' })),
  paste: (user) => user.opens(() => user.tab.open(plain(user.world.newWord()), PUSH, { isListed: true })),
  'open a dump'(user) {
    const dump = { name: 'log', files: [new File(['log'], 'log')], excerpt: false };
    user.opens(() => user.tab.open({ ...plain(''), dump }));
  },
  'open a lesson'(user) {
    const lesson = { id: 'ssa', page: user.world.random.below(2) };
    return user.tab.openLesson(createWorkspace({ source: 'lesson', lesson }), PUSH);
  },
  async 'visit a lesson and leave'(user) {
    if (user.shown.dump || user.shown.workspace.lesson) return user.tab.leave();
    const { typed } = user;
    await ACTIONS['open a lesson'](user);
    await user.tab.leave();
    expect(wordsIn(user.shown.workspace)).toEqual(
      expect.arrayContaining(typed.filter((word) => user.world.wanted.has(word))),
    );
  },
  keep: (user) => user.tab.keep(),

  back(user) {
    user.browserTab.position = Math.max(user.browserTab.position - 1, 0);
    return user.followHistory();
  },
  forward(user) {
    user.browserTab.position = Math.min(user.browserTab.position + 1, user.browserTab.entries.length - 1);
    return user.followHistory();
  },
  async reload(user) {
    const { typed } = user;
    if (!user.close()) return;
    await user.load();
    expect(wordsIn(user.shown.workspace)).toEqual(expect.arrayContaining(typed));
    user.typed = typed;
  },
  async 'close, and open a new tab'(user) {
    if (!user.close()) return;
    user.browserTab = new BrowserTab();
    await user.load();
  },

  async 'open from My work'(user) {
    const entry = await user.pick();
    if (entry) expect(await user.tab.openStored(entry.id)).toBe(true);
  },
  async 'open what the other tab has, and type over it'(user) {
    const [other] = user.world.users.filter((candidate) => candidate !== user);
    if (await user.tab.openStored(other.shown.entry.id)) await ACTIONS['type over everything'](user);
  },
  async 'rename or duplicate'(user) {
    const entry = await user.pick();
    if (entry) await user.tab.library[user.world.random.pick(['rename', 'duplicate'] as const)](entry.id, 'named');
  },
  async delete(user) {
    const entry = await user.pick();
    const deleted = entry && (await user.tab.delete(entry.id));
    if (!deleted) return;
    user.deleted.push(deleted);
    for (const word of wordsIn(deleted.work)) user.world.wanted.delete(word);
  },
  async 'undo a deletion'(user) {
    const deleted = user.deleted.pop();
    if (!deleted) return;
    await user.tab.library.restore(deleted);
    for (const word of wordsIn(deleted.work)) if (!user.world.typedOver.has(word)) user.world.wanted.add(word);
  },

  tidy: (user) => user.tab.library.saver.tidy({ count: 0, dumps: 0, age: 0 }),
  'hide the tab': (user) => user.tab.library.part(),
  'fill or free the disk': ({ world }) => (world.profile.isFull = !world.profile.isFull && world.random.chance(0.4)),
};

/** Lets a few of the database's events through, so that the next action often finds a write half done. */
async function letTimePass(random: Random) {
  vi.advanceTimersByTime(random.pick([1, 1, 150, 150]));
  for (let events = random.pick([0, 1, 3, 6, 30]); events > 0; events--) await new Promise(setImmediate);
}

async function reachableWords(user: User) {
  const words: string[] = [];
  for (const { id } of await user.tab.library.list()) {
    words.push(...wordsIn((await user.tab.library.load(id))?.workspace));
  }
  return words;
}

beforeEach(() => void vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout', 'Date'] }));
afterEach(() => void vi.useRealTimers());

test('whatever two tabs do, everything that was typed stays within reach', async () => {
  for (let seed = 1; seed <= SEEDS; seed++) {
    const world = new World(seed);
    const { users } = world;
    const story: string[] = [];
    try {
      for (const user of users) await user.load();
      for (let turn = 0; turn < ACTIONS_PER_SEED; turn++) {
        const [who, name] = [world.random.below(2), world.random.pick(Object.keys(ACTIONS))];
        story.push(`tab ${who}: ${name}`);
        users[who].typed = users[who].typed.filter((word) => world.wanted.has(word));
        await ACTIONS[name](users[who]);
        await letTimePass(world.random);
      }
      world.profile.isFull = false;
      for (const user of users) user.tab.library.part();
      for (const user of users) user.page.close();
      const visitor = new User(world);
      await visitor.load();
      const reachable = await reachableWords(visitor);
      expect([...world.wanted].filter((word) => !reachable.includes(word))).toEqual([]);
      visitor.page.close();
    } catch (error) {
      throw new Error(`With seed ${seed}, after:\n${story.join('\n')}`, { cause: error });
    }
  }
});
