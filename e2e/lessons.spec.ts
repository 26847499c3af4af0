import { expect, fixture, test } from './playground.ts';

test('a lesson drives the views, checks its exercise, and leaves other work alone', async ({ app }) => {
  await app.paste(fixture('scale.ll'));
  await expect(app.block('write')).toBeVisible();
  await app.choose('Lessons', 'Structurizing');
  const lesson = app.page.getByRole('region', { name: 'Lesson' });
  await expect(app.selectedPass).toContainText('input');
  await app.button('Next').click();
  await expect(app.block('Flow')).toBeVisible();
  for (const block of ['halve', 'grow', 'Flow']) {
    await app.button('Next').click();
    await expect(app.view('Run').locator('.wave-next > :first-child')).toContainText(block);
  }
  await app.button('Next').click();

  await app.button('Check').click();
  await expect(lesson).toContainText('Not yet. structurizecfg adds 1 block');
  await app.button('Show a solution').click();
  await expect(app.block('Flow')).toHaveCount(0);
  await app.button('Check').click();
  await expect(lesson).toContainText('Right.');

  await app.button('Leave the lesson').click();
  await expect(app.source).toContainText('@scale');
});

test('every page of every lesson fills its views', async ({ app }) => {
  test.slow();
  await app.button('Lessons').click();
  const titles = await app.page
    .getByRole('group')
    .filter({ hasText: 'Guided lessons' })
    .getByRole('menuitem')
    .allTextContents();
  await app.page.keyboard.press('Escape');
  expect(titles).toHaveLength(12);

  const lesson = app.page.getByRole('region', { name: 'Lesson' });
  const expectFilledViews = async () => {
    await expect(app.page.locator('.progress')).toHaveCount(0);
    await expect(app.page.locator('.view .empty-note')).toHaveCount(0);
    await expect(app.status).toContainText('0 problems');
  };
  for (const title of titles) {
    await app.choose('Lessons', title);
    await expect(lesson.getByRole('heading')).toHaveText(title);
    const pages = Number(/page 1 of (\d+)/.exec(await lesson.locator('header').innerText())![1]);
    for (let page = 1; page <= pages; page++) {
      await expect(lesson).toContainText(`page ${page} of`);
      await expectFilledViews();
      await app.button('Next').click();
    }
    await expect(lesson.locator('header')).toContainText('exercise');
    await expectFilledViews();
    await app.button('Check').click();
    await expect(lesson).toContainText(/Not yet\.|Pick a block first/);
  }
});

test('a teacher’s note travels in an embedded link, in large type', async ({ app, freshVisit }) => {
  await app.choose('Lessons', 'Add a note');
  await app.page.getByRole('textbox', { name: /^Note on structurizecfg/ }).fill('Look at <b>Flow</b>.');
  await app.choose('Lessons', 'Large type');
  await app.choose('Lessons', 'Copy HTML');
  await expect(app.page.getByText('HTML copied.')).toBeVisible();

  const student = await freshVisit(/src="(.*?)"/.exec(await app.clipboard())![1]);
  await expect(student.page.getByRole('textbox', { name: /^Note on/ })).toHaveValue('Look at <b>Flow</b>.');
  await expect(student.page.locator('html')).toHaveCSS('font-size', '20px');
  await expect(student.button('Examples')).toHaveCount(0);
  await expect(student.page.getByRole('link', { name: 'Open in Reconverge' })).toBeVisible();
});
