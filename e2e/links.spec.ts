import { randomBytes } from 'node:crypto';
import { expect, fixture, fixturePath, frozen, named, serving, test, type Playground } from './playground.ts';

test('a link restores the exact view in a fresh browser', async ({ app, freshVisit }) => {
  await app.paste(fixture('scale.ll'));
  await app.setPipeline('dce');
  await app.page.getByRole('combobox', { name: 'Target' }).selectOption('gfx600');
  await app.pass('dce').first().click();
  await app.view('Diff').getByText('%low = icmp').last().click();
  await app.show('Assembly');

  const visitor = await freshVisit(await app.share());
  await expect(visitor.source).toContainText('@scale');
  await expect(visitor.selectedPass).toContainText('dce');
  await expect(visitor.page.getByRole('combobox', { name: 'Target' })).toHaveValue('gfx600');
  await expect(visitor.view('Assembly')).toContainText('buffer_store_dword');
  await expect(visitor.view('CFG').locator('.block-line[data-highlight=selected]')).toContainText('%low = icmp');
});

test("a link carries the graph's camera, and what is highlighted with the selection", async ({ app, freshVisit }) => {
  await (await app.show('Assembly')).getByText('global_store_dword').click();
  await app.button('Zoom in').click();
  await app.page.mouse.move(720, 120);
  await app.page.mouse.down();
  await app.page.mouse.move(800, 400);
  await app.page.mouse.up();
  const camera = ({ page }: Playground) => page.locator('.camera').evaluate((element) => element.style.transform);
  const marked = ({ page }: Playground) => page.locator('[data-highlight]').allTextContents();
  expect((await marked(app)).length).toBeGreaterThan(1);

  const visitor = await freshVisit(await app.share());
  await expect.poll(() => marked(visitor)).toEqual(await marked(app));
  expect(await camera(visitor)).toBe(await camera(app));
  await expect(visitor.page.locator('.editor-selected-line')).toBeVisible();
});

test('a link to a dump carries its selection and the notes on its steps', async ({ app, freshVisit }) => {
  await app.choose('Examples', 'A bug in LLVM');
  await app.pass('InstSimplifyPass').click();
  await app.writeNote('on another step');
  await app.pass('FixIrreduciblePass').click();
  await app.writeNote('on this step');
  await app.view('Diff').getByText('%b.moved = phi').click();
  const visitor = await freshVisit(await app.share());
  await expect(visitor.view('Diff').locator('[data-highlight=selected]')).toContainText('%b.moved = phi');
  await expect(visitor.view('CFG').locator('.block-line[data-highlight=selected]')).toContainText('%b.moved');
  await expect(visitor.note).toHaveValue('on this step');
});

test('Share refuses while a dump is loading', async ({ app }) => {
  await app.paste(named('private'));
  await expect(app.view('Diff')).toContainText('@private');
  const worker = app.page.workers().find((candidate) => !candidate.url().includes('editor'))!;
  await worker.evaluate(() => void (Blob.prototype.arrayBuffer = () => new Promise(() => {})));
  await app.open(fixturePath('miscompile.txt'));
  await expect(app.page.getByText('Opening miscompile.txt')).toBeVisible();
  await app.button('Share').click();
  await expect(app.page.getByText('Nothing was shared')).toBeVisible();
  expect(await app.clipboard()).not.toContain('#v1/');
});

test('a link that is too long becomes a file, which Open reads', async ({ app }) => {
  const noise = randomBytes(1_700_000)
    .toString('base64')
    .replace(/.{100}/g, '; $&\n');
  await app.pasteOutside(`${named('large')}${noise.slice(0, noise.lastIndexOf('\n'))}`);
  await expect(app.view('Diff')).toContainText('@large');
  const download = app.page.waitForEvent('download');
  await app.button('Share').click();
  await expect(app.page.getByText('saved as a file')).toBeVisible();
  expect((await download).suggestedFilename()).toBe('large.reconverge');
  await app.page.goBack();
  await expect(app.source).toContainText('@collatz');
  await app.open(await (await download).path());
  await expect(app.source).toContainText('@large');
});

test('Share says that its address is local, and a link from any address opens when it is pasted', async ({ app }) => {
  await app.share();
  await expect(app.page.getByText('local to this computer')).toBeVisible();
  await app.paste(`https://example.org/tools/${frozen('link-v1.txt')}`);
  await expect(app.source).toContainText('größe');
  await expect(app.page.getByText('made by Reconverge 0.1.0')).toBeVisible();
  await app.page.goBack();
  await expect(app.source).toContainText('@collatz');
  await expect(app.page.getByText('made by Reconverge 0.1.0')).toBeHidden();
});

test('the links of the released version open whole, and a phone opens on the maximised view', async ({
  app,
  origin,
}) => {
  await app.page.goto(origin + frozen('link-v1-dump.txt'));
  await expect(app.selectedPass).toContainText('FixIrreduciblePass');
  await expect(app.note).toHaveValue(/^Bisect named this the first bad pass/);

  await app.page.goto(origin + frozen('link-v1-full.txt'));
  await expect(app.selectedPass).toContainText('dce');
  await expect(app.note).toHaveValue('The unused value goes here.');
  await expect(app.page.getByRole('region', { name: 'Lesson' })).toContainText('page 2');
  await expect(app.page.getByRole('combobox', { name: 'Target' })).toHaveValue('gfx1030');
  await expect(app.page.getByRole('combobox', { name: 'Overlay' })).toHaveValue('dominators');
  await expect(await app.show('Assembly')).toContainText('Compared with the pinned @scale for gfx900');

  await app.page.setViewportSize({ width: 390, height: 780 });
  await app.page.goto(origin + frozen('link-v1-full.txt'));
  await expect(app.page.getByRole('tab', { selected: true })).toHaveText('CFG');
});

test('a cut link and a corrupt one each say which they are', async ({ app, freshVisit }) => {
  const link = await app.share();
  const cut = await freshVisit(link.slice(0, -25));
  await expect(cut.page.getByText('This link is cut short')).toBeVisible();
  await expect(cut.selectedPass).toBeVisible();
  const corrupt = await freshVisit(`${link.slice(0, -30)}AAAAA${link.slice(-25)}`);
  await expect(corrupt.page.getByText('This link is corrupt')).toBeVisible();
});

test('a refused clipboard shows the link instead', async ({ app }) => {
  await app.page.evaluate(() => {
    navigator.clipboard.writeText = () => Promise.reject(new Error('denied'));
  });
  await app.button('Share').click();
  await expect(app.page.getByRole('textbox', { name: 'Text to copy' })).toHaveValue(/#v1\//);
});

test('`reconverge serve FILE` opens that file', async ({ freshVisit }) => {
  await serving([fixturePath('scale.ll')], async (url) => {
    await expect((await freshVisit(url)).source).toContainText('@scale');
  });
});
