import { expect, fixture, test } from './playground.ts';

test('a lesson drives the views, checks its exercise, and leaves the draft alone', async ({ app }) => {
  await app.paste(fixture('scale.ll'));
  await expect(app.block('write')).toBeVisible();
  await app.choose('Lessons', 'Structurizing');
  const lesson = app.page.getByRole('region', { name: 'Lesson' });
  await expect(app.selectedPass).toContainText('input');
  await app.button('Next').click();
  await expect(app.block('Flow')).toBeVisible();
  await app.button('Next').click();
  await expect(app.view('Run')).toContainText('EXEC');
  await app.button('Next').click();

  await app.button('Check').click();
  await expect(lesson).toContainText('Not yet. There is still a Flow block.');
  await app.button('Show a solution').click();
  await expect(app.block('Flow')).toHaveCount(0);
  await app.button('Check').click();
  await expect(lesson).toContainText('Right.');

  await app.button('Leave the lesson').click();
  await expect(app.source).toContainText('@scale');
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
