// Two tabs do everything that opens, leaves or reloads a document, in a seeded order, typing a new word after each.
// Every word must then be in some file that My work gives. `MODEL_SEED` tries another order.

import { readFileSync } from 'node:fs';
import { Random } from '../src/compiler/support/random.ts';
import { encodeLink } from '../src/formats/link.ts';
import { createWorkspace } from '../src/formats/workspace.ts';
import { expect, fixturePath, named, Playground, test } from './playground.ts';
import { Deployment, listening, untilOffline } from './static-server.ts';

const SEED = Number(process.env.MODEL_SEED ?? 1);

interface Turn {
  readonly app: Playground;
  readonly other: Playground;
  readonly deployment: Deployment;
  /** Each call gives another, which must not be lost. */
  readonly word: () => string;
}

const placeOf = (app: Playground) => app.page.evaluate(() => JSON.stringify(history.state));
const linkTo = (name: string) => encodeLink(createWorkspace({ source: named(name) }));

async function opening(app: Playground, open: () => Promise<unknown>) {
  const before = await placeOf(app);
  await open();
  await expect.poll(() => placeOf(app)).not.toBe(before);
  await expect(app.selectedPass).toBeVisible();
}

async function openLink(app: Playground, name: string) {
  const fragment = await linkTo(name);
  await app.page.evaluate((hash) => (location.hash = hash), fragment);
  await expect(app.source).toContainText(`@${name}`);
}

/** In the source if there is one on show, and otherwise in the note. Returns where it can be read. */
async function type(app: Playground, word: string) {
  if (await app.page.getByRole('heading', { name: 'Source IR' }).isVisible()) {
    await app.typeComment(word);
    return app.source;
  }
  await app.writeNote(`${word} `);
  return app.note;
}

async function typeInSource({ app, word }: Turn) {
  if (!(await app.source.isVisible())) await openLink(app, 'scratch');
  const typed = word();
  await app.typeComment(typed);
  await expect(app.source).toContainText(typed);
  return typed;
}

async function openDump(app: Playground) {
  await opening(app, () => app.open(fixturePath('miscompile.txt')));
}

const ACTIONS: Record<string, (turn: Turn) => Promise<void>> = {
  'choose an example': ({ app }) => opening(app, () => app.choose('Examples', 'Dead code')),
  'paste on the pass list': ({ app, word }) => opening(app, () => app.pasteOutside(`; ${word()}\n${named('pasted')}`)),
  async 'keep a link'({ app }) {
    await openLink(app, 'kept');
    await app.button('Keep in My work').click();
  },
  async 'undo after leaving a link'(turn) {
    const { app, word } = turn;
    const mine = await typeInSource(turn);
    await openLink(app, 'theirs');
    await app.typeComment(word());
    await app.page.goBack();
    await expect(app.source).toContainText(mine);
    await app.focusEditor();
    const lines = () => app.source.locator('.view-line').allTextContents();
    const before = await lines();
    await app.page.keyboard.press('ControlOrMeta+z');
    await expect.poll(lines).not.toEqual(before);
    expect(await app.source.textContent()).not.toContain('@theirs');
    await app.page.keyboard.press('ControlOrMeta+Shift+z');
  },
  async 'leave a lesson after the other tab saved'(turn) {
    const { app, other, word } = turn;
    const mine = await typeInSource(turn);
    await opening(app, () => app.choose('Lessons', 'Dead blocks'));
    await type(app, word());
    await typeInSource({ ...turn, app: other });
    await app.button('Leave the lesson').click();
    await expect(app.source).toContainText(mine);
  },
  async 'open a dump over a launch and a note'(turn) {
    const { app, word } = turn;
    await typeInSource(turn);
    await app.writeNote(`${word()} `);
    await app.show('Run');
    await app.button('Launch').click();
    await app.page.getByRole('textbox', { name: 'Launch file' }).fill(word());
    await openDump(app);
  },
  async 'accept an update while the other tab has a dump'({ app, other, deployment }) {
    await openDump(other);
    const sameVisit = await other.page.evaluateHandle(() => performance.timeOrigin);
    await deployment.publish(app.page);
    await Promise.all([app.page.waitForEvent('load'), app.button('Reload').click()]);
    await expect(app.selectedPass).toBeVisible();
    expect(await other.page.evaluate(() => performance.timeOrigin)).toBe(await sameVisit.jsonValue());
    await Promise.all([other.page.waitForEvent('load'), other.button('Reload').click()]);
    await expect(other.pass('OffByOnePass')).toBeVisible();
  },
  async 'type in the document that the other tab has'(turn) {
    const { app, other, word } = turn;
    const theirs = await typeInSource({ ...turn, app: other });
    await expect(async () => {
      await app.page.keyboard.press('Escape');
      await (await app.myWork()).first().getByRole('button').first().click();
      await expect(app.source).toContainText(theirs, { timeout: 2000 });
    }).toPass();
    await other.typeComment(word());
  },
  async 'reload straight after a keystroke'({ app, word }) {
    const typed = word();
    const field = await type(app, typed);
    await app.page.reload();
    await expect(field).toContainText(typed);
  },
};

test.use({ serviceWorkers: 'allow' });

test('whatever two tabs do, everything that was typed is in My work', async ({ context }) => {
  test.setTimeout(400_000);
  const deployment = new Deployment();
  await listening(deployment.serve, async (origin) => {
    const first = new Playground(await context.newPage());
    await first.page.goto(origin);
    // Only a page that was loaded through the service worker takes a newer one for an update.
    await untilOffline(first.page);
    await first.page.reload();
    const tabs = [first, await first.newTab()];
    const words: string[] = [];
    const word = () => words[words.push(`word${words.length}.`) - 1];
    for (const app of tabs) await app.typeComment(word());

    const random = new Random(SEED);
    for (const left = Object.keys(ACTIONS); left.length > 0;) {
      const [name] = left.splice(random.below(left.length), 1);
      const who = random.below(2);
      await test.step(`tab ${who}: ${name}`, async () => {
        await ACTIONS[name]({ app: tabs[who], other: tabs[1 - who], deployment, word });
        await type(tabs[who], word());
      });
    }

    for (const { page } of tabs) await Promise.all([page.waitForEvent('close'), page.close({ runBeforeUnload: true })]);
    const visitor = new Playground(await context.newPage());
    await visitor.page.goto(origin);
    let everything = '';
    for (const row of await (await visitor.myWork()).all()) {
      // Chromium drops the eleventh download within one second.
      await expect(async () => {
        const [download] = await Promise.all([
          visitor.page.waitForEvent('download', { timeout: 5000 }),
          row.getByRole('button', { name: /^Download/ }).click(),
        ]);
        everything += readFileSync(await download.path(), 'utf8');
      }).toPass({ timeout: 30_000 });
    }
    expect(words.filter((typed) => !everything.includes(typed))).toEqual([]);
  });
});
