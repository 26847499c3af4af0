import { expect, test } from './playground.ts';

test('a worker that hangs is replaced, and the source is kept', async ({ app }) => {
  await app.page.clock.install();
  await app.page.reload();
  await expect(app.block('Flow')).toBeVisible();
  const compiler = app.page.workers().find((worker) => !worker.url().includes('editor'))!;
  await compiler.evaluate(() =>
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
