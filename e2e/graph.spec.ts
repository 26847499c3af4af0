import { readFile } from 'node:fs/promises';
import { expect, test, type Playground } from './playground.ts';

async function save(app: Playground, format: string) {
  const download = app.page.waitForEvent('download');
  await app.choose('Save the graph', format);
  return readFile(await (await download).path());
}

test('a selection shows in every view, survives stepping and has a history', async ({ app }) => {
  await app.source.getByText('mul', { exact: true }).click();
  await expect(app.view('CFG').locator('.block-line[data-highlight=selected]')).toContainText('%triple');
  await expect(app.view('Diff').locator('[data-highlight=selected]').last()).toContainText('%triple');
  await app.pass('input').click();
  await expect(app.view('Diff').locator('[data-highlight=selected]')).toContainText('%triple');

  await app.pass('structurizecfg').click();
  await app.block('Flow').locator('.block-name').click();
  await expect(app.page.getByRole('region', { name: 'History of the selection' })).toContainText(
    'made by structurizecfg',
  );

  await app.source.getByText('lshr', { exact: true }).click();
  await expect((await app.show('Assembly')).locator('[data-highlight]').first()).toContainText('v_lshr');
});

test('the graph zooms, pans and fits', async ({ app }) => {
  const box = async () => (await app.block('entry').boundingBox())!;
  const fitted = await box();
  await app.button('Zoom in').click();
  await expect.poll(async () => Math.round(((await box()).width / fitted.width) * 10)).toBe(14);
  await expect(app.page.locator('.overview')).toBeVisible();
  await app.button('Fit the graph').click();
  await expect.poll(async () => Math.round((await box()).x)).toBe(Math.round(fitted.x));

  await app.page.mouse.move(fitted.x - 40, fitted.y + 40);
  await app.page.mouse.down();
  await app.page.mouse.move(fitted.x + 20, fitted.y + 40);
  await app.page.mouse.up();
  await expect.poll(async () => Math.round((await box()).x - fitted.x)).toBe(60);
});

test('overlays explain dominance, divergence and cycles', async ({ app }) => {
  const overlay = app.page.getByRole('combobox', { name: 'Overlay' });
  await app.pass('input').click();
  await overlay.selectOption('dominators');
  await expect(app.block('done')).toContainText('idom: entry');
  await overlay.selectOption('frontier');
  await expect(app.block('grow')).toContainText('frontier: done');
  await overlay.selectOption('divergence');
  await expect(app.block('entry')).toContainText('reconverges at done');

  await app.choose('Examples', 'A cycle with two entries');
  await expect(app.selectedPass).toContainText('fix-irreducible');
  await overlay.selectOption('loops');
  await expect(app.view('CFG')).toContainText('back edge');
  await app.block('irr.guard').locator('.block-name').dblclick();
  await expect(app.block('left')).toHaveCount(0);
  await app.choose('Fold loops', 'Unfold all');
  await expect(app.block('left')).toBeVisible();
  await app.pass('input').click();
  await expect(app.block('left')).toContainText('irreducible');
});

test('the graph saves as SVG, PNG and DOT', async ({ app }) => {
  await expect(app.block('Flow')).toBeVisible();
  expect(String(await save(app, 'SVG'))).toMatch(/^<svg .*fill="rgb.*Flow/);
  expect(String(await save(app, 'DOT'))).toMatch(/^digraph[^]*label="Flow:[^]*b0 -> b/);
  expect((await save(app, 'PNG')).subarray(1, 4).toString()).toBe('PNG');
});

test('a graph too large to draw shows a part and says so', async ({ app }) => {
  const blocks = Array.from({ length: 3000 }, (_, index) => `b${index}:\n  br label %b${index + 1}\n`);
  await app.paste(`define void @long() {\n${blocks.join('')}b3000:\n  ret void\n}\n`);
  await expect(app.view('CFG')).toContainText('too large to draw');
  await expect(app.block('b0')).toBeVisible();
  await app.source.getByText('b2999:').click();
  await expect(app.block('b2999')).toBeVisible();
  await app.button('Find a block').click();
  await app.page.getByRole('combobox', { name: 'Block name or code' }).fill('b1500');
  await app.page.keyboard.press('Enter');
  await expect(app.block('b1500')).toBeInViewport();
});
