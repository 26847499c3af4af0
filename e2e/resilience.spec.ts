import type { Page, Worker } from '@playwright/test';
import { expect, fixture, named, test } from './playground.ts';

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

test('a link that hangs the compiler traps neither a reload nor the way back to other work', async ({ app }) => {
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
  await app.openFromMyWork(/scale|Untitled/);
  await expect(app.block('write')).toBeVisible({ timeout: 17_000 });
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
