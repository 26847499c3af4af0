import { expect, fixture, fixturePath, serving, test } from './playground.ts';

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
  await expect(visitor.view('CFG').locator('[data-highlight=selected]')).toContainText('%low = icmp');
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
