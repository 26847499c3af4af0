import { AxeBuilder } from '@axe-core/playwright';
import type { Page } from '@playwright/test';
import { expect, test, type Playground } from './playground.ts';

const IRREDUCIBLE = 'a -> b, c [divergent]\nb -> c\nc -> b, d\n';

const sentenceOf = (page: Page) => page.getByRole('region', { name: 'Step through' }).getByRole('status');

async function stepThroughSketch(app: Playground): Promise<void> {
  await app.paste(IRREDUCIBLE);
  await app.setPipeline('split-nodes');
  await app.pass('split-nodes').click();
  await app.button('Step through').click();
  await expect(sentenceOf(app.page)).toContainText('copies blocks until each has a single entry');
}

test('a pass goes forwards and backwards without moving its blocks, and a link keeps the moment', async ({
  app,
  freshVisit,
}) => {
  const { page } = app;
  await stepThroughSketch(app);
  const place = await app.block('d').getAttribute('style');
  for (let moment = 0; moment < 3; moment++) await page.keyboard.press('ArrowRight');
  await expect(sentenceOf(page)).toContainText('The copy c.copy');
  await expect(app.block('c.copy')).toBeVisible();
  await expect(app.block('d')).toHaveAttribute('style', place ?? '');
  await app.button('Previous moment').click();
  await expect(app.block('c.copy')).toHaveCount(0);
  await page.keyboard.press('End');
  await expect(sentenceOf(page)).toContainText('The graph is reducible');

  await page.getByRole('combobox', { name: 'Algorithm' }).selectOption('dominators');
  await expect(sentenceOf(page)).toContainText('A block dominates another');
  await page.getByRole('slider', { name: 'Current moment' }).fill('1');
  await expect(page.locator('.state-table mark')).toHaveText(['{a, c.copy}']);
  expect((await new AxeBuilder({ page }).include('.step-through').analyze()).violations).toEqual([]);

  const visitor = await freshVisit(await app.share());
  await visitor.page.setViewportSize({ width: 390, height: 780 });
  await expect(sentenceOf(visitor.page)).toContainText('Round 1: c.copy takes');
  await visitor.button('Next moment').click();
  await expect(visitor.page.getByText(/^3 of \d+$/)).toBeInViewport();
  await visitor.button('Back to the views').click();
  await expect(visitor.page.getByRole('img', { name: /^Control-flow graph/ })).toBeVisible();
});

test('a handout prints a range of moments, or the changed steps, one to a page', async ({ app }) => {
  const { page } = app;
  const printedPages = async () => (await page.pdf()).toString('latin1').match(/\/Type \/Page\b/g)?.length;
  await stepThroughSketch(app);
  await app.button('Print as a handout').click();
  await page.getByRole('spinbutton', { name: 'From moment' }).fill('99');
  await expect(page.getByText(/^Choose a range from 1 to/)).toBeVisible();
  await page.getByRole('spinbutton', { name: 'From moment' }).fill('2');
  await page.getByRole('spinbutton', { name: 'to', exact: true }).fill('4');
  await expect(app.button('Print 3 pages')).toBeEnabled();
  await expect(page.getByRole('article').last()).toContainText('The copy c.copy');
  expect(await printedPages()).toBe(3);

  await app.button('Close the handout').click();
  await app.button('Back to the views').click();
  await app.choose('Lessons', 'Print a handout');
  await page.getByRole('spinbutton', { name: 'to', exact: true }).fill('2');
  await expect(page.getByRole('article').last()).toContainText('Copied 1 block');
  expect(await printedPages()).toBe(2);
});

test('the camera shows every block that a sentence names, where they fit', async ({ app }) => {
  await app.page.setViewportSize({ width: 1440, height: 900 });
  await app.choose('Examples', 'A switch lower-switch');
  await expect(app.selectedPass).toContainText('lower-switch');
  await app.button('Step through').click();
  for (const moment of [2, 3, 4]) {
    await app.page.getByRole('slider', { name: 'Current moment' }).fill(String(moment));
    await expect(app.page.getByText(`${moment + 1} of 7`)).toBeVisible();
  }
  for (const name of ['NodeBlock', 'LeafBlock', 'LeafBlock1'])
    await expect(app.block(name)).toBeInViewport({ ratio: 0.85 });
});
