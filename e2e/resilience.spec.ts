import type { Page, Worker } from '@playwright/test';
import { expect, fixture, Playground, test } from './playground.ts';

const named = (name: string): string => `define void @${name}() {\n  ret void\n}\n`;

function compilerOf(page: Page): Worker {
  return page.workers().find((worker) => !worker.url().includes('editor'))!;
}

/** Every compiler that starts from now on spins for ever on a source that mentions `@spin`. */
async function hangOnSpin(page: Page): Promise<void> {
  const trap = `addEventListener('message', ({ data }) => {
    if (data.path?.[0] === 'compile') while (JSON.stringify(data).includes('@spin'));
  });`;
  await page.context().route('**/assets/main-*.js', async (route) => {
    const response = await route.fetch();
    await route.fulfill({ response, body: trap + (await response.text()) });
  });
}

async function secondTab(app: Playground): Promise<Playground> {
  const tab = new Playground(await app.page.context().newPage());
  await tab.page.goto(app.page.url());
  await expect(tab.selectedPass).toBeVisible();
  return tab;
}

async function pasteAndSave(app: Playground, name: string): Promise<void> {
  await app.page.bringToFront();
  await app.paste(named(name));
  await app.page.waitForFunction((text) => localStorage.getItem('reconverge.draft')?.includes(text), `@${name}`);
}

test('a worker that hangs is replaced, and the source is kept', async ({ app }) => {
  await app.page.clock.install();
  await app.page.reload();
  await expect(app.block('Flow')).toBeVisible();
  await compilerOf(app.page).evaluate(() =>
    addEventListener('message', () => {
      for (;;);
    }),
  );

  await app.pass('input').click();
  await app.pass('structurizecfg').click();
  await app.page.clock.runFor(25_000);
  await expect(app.view('CFG')).toContainText('did not answer');
  await expect(app.source).toContainText('@collatz');
  await app.button('Compile again').first().click();
  await expect(app.block('Flow')).toBeVisible();
});

test('a worker that dies is replaced at the next edit', async ({ app }) => {
  // The worker's error is reported to the page as well, and is the one that this test expects.
  app.page.removeAllListeners('pageerror');
  await compilerOf(app.page).evaluate(() => void setTimeout(() => reportError(new Error('out of memory'))));
  await expect(app.view('CFG')).toContainText('stopped unexpectedly');
  await expect(app.source).toContainText('@collatz');
  await app.paste(fixture('scale.ll'));
  await expect(app.block('write')).toBeVisible();
});

test('a link that hangs the compiler traps neither a reload nor the way back to the draft', async ({ app }) => {
  await app.paste(named('spin'));
  await expect(app.view('Diff')).toContainText('@spin');
  const link = await app.share();
  await app.paste(fixture('scale.ll'));
  await expect(app.block('write')).toBeVisible();
  await hangOnSpin(app.page);
  await app.page.goto('about:blank');
  await app.page.clock.install();
  await app.page.goto(link);
  await expect(app.status).toContainText('Working');
  await app.page.clock.runFor(7000);

  await app.page.reload();
  await expect(app.view('CFG')).toContainText('did not finish this input last time');
  await expect(app.source).toContainText('@spin');

  await app.button('Compile again').first().click();
  await expect(app.status).toContainText('Working');
  await app.button('Back to my draft').click();
  await expect(app.block('write')).toBeVisible({ timeout: 17_000 });
});

test('with storage disabled the page works, keeps the draft through a lesson, and asks before leaving', async ({
  app,
}) => {
  await app.page.addInitScript(() => {
    const refuse = (): never => {
      throw new DOMException('denied', 'SecurityError');
    };
    for (const name of ['localStorage', 'sessionStorage']) Object.defineProperty(window, name, { get: refuse });
  });
  await app.page.reload();
  await app.paste(fixture('scale.ll'));
  await expect(app.page.getByText('will not survive a reload')).toBeVisible();
  await app.button('Lessons').click();
  await app.page.getByRole('menuitem').first().click();
  await expect(app.view('Diff')).toContainText('@larger');
  await app.button('Leave the lesson').click();
  await expect(app.source).toContainText('@scale');

  const question = app.page.waitForEvent('dialog');
  await app.page.close({ runBeforeUnload: true });
  expect((await question).type()).toBe('beforeunload');
  await (await question).dismiss();
});

test("when other data has filled the draft's storage, a reload still brings the work back", async ({ app }) => {
  await app.page.evaluate(() => {
    for (let size = 2 ** 22, key = 0; size >= 1; key++) {
      try {
        localStorage.setItem(String(key), 'x'.repeat(size));
      } catch {
        size /= 2;
      }
    }
  });
  await app.paste(`${fixture('scale.ll')}; ${'more than the draft held '.repeat(100)}`);
  await expect(app.page.getByText('Storage is full')).toBeVisible();
  app.page.on('dialog', (dialog) => void dialog.accept());
  await app.page.reload();
  await expect(app.source).toContainText('@scale');
});

test("looking around in an old tab does not undo another tab's edits", async ({ app }) => {
  await pasteAndSave(await secondTab(app), 'newer');
  await app.pass('input').click();
  await app.page.reload();
  await expect(app.source).toContainText('@collatz');
  await expect((await secondTab(app)).source).toContainText('@newer');
});

test('when two tabs edit, each keeps its work, and the next visit can have both', async ({ app }) => {
  const other = await secondTab(app);
  await pasteAndSave(app, 'first');
  await pasteAndSave(other, 'second');
  await app.page.reload();
  await expect(app.source).toContainText('@first');

  const later = await secondTab(app);
  await expect(later.source).toContainText('@second');
  await later.button('Open it').click();
  await expect(later.source).toContainText('@first');
});

test('a view that throws takes down only itself, and offers a report', async ({ app }) => {
  await compilerOf(app.page).evaluate(() => {
    const post = self.postMessage.bind(self);
    self.postMessage = (message: { value?: { omitted?: number; blocks: unknown } }) => {
      if (message.value?.omitted !== undefined) {
        message.value.blocks = null;
        self.postMessage = post;
      }
      post(message);
    };
  });
  await app.pass('input').click();
  await expect(app.view('CFG')).toContainText('This part of the page failed');
  await expect(app.view('Diff')).toContainText('%triple');
  await app.button('Copy a report').click();
  expect(await app.clipboard()).toMatch(/^Reconverge \d.*\nTypeError.*Chrome/s);
  await app.paste(fixture('scale.ll'));
  await expect(app.block('write')).toBeVisible();
});

test.describe('with a service worker', () => {
  test.use({ serviceWorkers: 'allow' });

  test('the page works offline after one visit', async ({ app, context }) => {
    await app.page.evaluate(() => navigator.serviceWorker.ready);
    await context.setOffline(true);
    await app.page.reload();
    await expect(app.block('Flow')).toBeVisible();
    await expect(app.source).toContainText('@collatz');
  });
});
