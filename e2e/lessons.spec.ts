import { expect, fixture, test, type Playground } from './playground.ts';

function lessonOn({ page }: Playground) {
  return page.getByRole('region', { name: 'Lesson', exact: true });
}

async function turnToExercise(app: Playground): Promise<void> {
  const caption = lessonOn(app).locator('header .muted');
  for (let seen = await caption.innerText(); !seen.includes('exercise'); seen = await caption.innerText()) {
    await app.button('Next').click();
    await expect(caption).not.toHaveText(seen);
  }
}

function larger(predicate: string): string {
  const body = `  %c = icmp ${predicate} i32 %b, %a\n  %m = select i1 %c, i32 %b, i32 %a\n  ret i32 %m`;
  return `define i32 @larger(i32 %a, i32 %b) {\n${body}\n}\n`;
}

test('a lesson drives the views, checks its exercise, and leaves other work alone', async ({ app }) => {
  await app.paste(fixture('scale.ll'));
  await expect(app.block('write')).toBeVisible();
  await app.choose('Lessons', 'Structurizing');
  const lesson = lessonOn(app);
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
  expect(titles.length).toBeGreaterThanOrEqual(12);

  const lesson = lessonOn(app);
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

test('a verdict shows the input that differs, and clears when the answer changes', async ({ app, origin }) => {
  await app.page.goto(`${origin}#lesson/ssa`);
  const lesson = lessonOn(app);
  await turnToExercise(app);
  await app.paste(larger('ugt'));
  await app.button('Check').click();
  await expect(lesson).toContainText(
    /Not yet\. With %a = -1 and %b = \d, the original returns \d, and your code returns -1/,
  );
  await app.button('Run this input').click();
  await expect(app.view('Run')).toContainText('-1');
  await app.paste(larger('sgt'));
  await expect(lesson.getByRole('status')).toBeEmpty();
  await app.button('Check').click();
  await expect(lesson).toContainText('Right.');
  await app.typeComment('changed');
  await expect(lesson.getByRole('status')).toBeEmpty();
});

test('a lesson is written in one profile and solved in another', async ({ app, freshVisit, origin }) => {
  test.slow();
  const editor = app.page.getByRole('region', { name: 'Lesson editor' });
  const choose = (name: string, label: string) =>
    editor.getByRole('combobox', { name, exact: true }).selectOption({ label });
  const addPage = async (number: number, text: string) => {
    await app.button('Add this view as a page').click();
    await editor.getByRole('textbox', { name: `Text of page ${number}` }).fill(text);
  };
  await app.choose('Examples', 'Variables become phis');
  await expect(app.selectedPass).toContainText('mem2reg');
  await app.choose('Lessons', 'Write a lesson');
  await editor.getByRole('textbox', { name: 'Title' }).fill('Homework <i>1</i>');
  await editor
    .getByRole('textbox', { name: 'Text of page 1' })
    .fill('<img src=x onerror=alert(1)> is text, and `%best` is code.');

  await addPage(2, 'Get rid of the phi.');
  await choose('Exercise', 'Rewrite the code');
  await app.paste(larger('sgt'));
  await app.button('Take the editor’s code as the solution').click();
  await expect(editor).toContainText('It starts unsolved, and the solution passes.');

  await app.button('Page 1').click();
  await expect(app.source).toContainText('alloca');
  await addPage(2, 'Look ahead.');
  await choose('Exercise', 'Predict a pass');
  await choose('Prediction', 'The blocks with a new phi');
  await expect(editor).toContainText('It can be checked.');
  await addPage(3, 'A mistake.');
  await app.button('Delete this page').click();

  await app.choose('Examples', 'A loop with two exits');
  await app.pass('input').click();
  await app.choose('Lessons', 'Add this view to my latest lesson');
  await editor.getByRole('textbox', { name: 'Text of page 4' }).fill('Another graph.');
  await choose('Exercise', 'Pick blocks');
  await app.button('Move this page earlier').click();
  await app.page.reload();
  await expect(editor.getByRole('textbox', { name: 'Text of page 3' })).toHaveValue('Another graph.');
  await app.button('Try as a student').click();
  await expect(lessonOn(app)).toContainText('exercise 2 of 3');
  await app.button('Leave the lesson').click();
  await expect(await app.myWork()).toHaveText([/Homework <i>1<\/i>your lesson/]);
  await app.page.keyboard.press('Escape');
  const saving = app.page.waitForEvent('download');
  await app.button('Save as a file').click();
  const file = await (await saving).path();

  const student = await freshVisit(await app.share());
  const lesson = lessonOn(student);
  const expectVerdict = async (verdict: string) => {
    await student.button('Check').click();
    await expect(lesson.getByRole('status')).toContainText(verdict);
  };
  await expect(lesson.getByRole('heading')).toHaveText('Homework <i>1</i>');
  await expect(lesson).toContainText('<img src=x onerror=alert(1)> is text');
  await expect(lesson.locator('code')).toHaveText('%best');
  await student.button('Next').click();
  await expect(student.selectedPass).toContainText('input');
  await student.button('replace').click();
  await expectVerdict('Not yet. After mem2reg, replace has no new phi.');
  for (const block of ['replace', 'done']) await student.button(block).click();
  await expectVerdict('Right.');
  await student.button('Next').click();
  await expect(lesson).toContainText('Which other blocks dominate done?');
  for (const block of ['entry', 'test']) await student.block(block).click();
  await student.page.reload();
  await expectVerdict('Right.');
  await student.button('Next').click();
  await student.paste(larger('slt'));
  await expectVerdict('Not yet. With');
  await student.paste(larger('sge'));
  await expectVerdict('Right.');

  // The file is the same lesson, so it finds the same answers.
  await student.page.goto(origin);
  await student.open(file);
  await student.button('Next').click();
  await expect(student.button('done')).toHaveAttribute('aria-pressed', 'true');
});

test('a lesson that two tabs edit keeps both versions, and edits that no page holds are kept', async ({ app }) => {
  await app.choose('Lessons', 'Write a lesson');
  const title = (tab: Playground) => tab.page.getByRole('textbox', { name: 'Title' });
  await title(app).fill('First');
  await expect(await app.myWork()).toHaveCount(1);
  await app.page.keyboard.press('Escape');
  const other = await app.newTab();
  await title(other).fill('Second');
  await app.typeComment('on no page');
  await app.button('Page 1').click();
  await expect(app.source).not.toContainText('on no page');
  const documents = await app.myWork();
  for (const name of ['First', 'Second', 'collatz']) await expect(documents.filter({ hasText: name })).toHaveCount(1);
  await documents.filter({ hasText: 'collatz' }).getByRole('button').first().click();
  await expect(app.source).toContainText('on no page');
});

test('practice keeps its seed in the address, gives nothing away, and refutes on the graph', async ({
  app,
  origin,
}) => {
  await app.choose('Lessons', 'Questions on a random graph');
  await expect(app.page).toHaveURL(/#practice\/\d+$/);
  await app.page.setViewportSize({ width: 390, height: 800 });
  await app.page.goto(`${origin}#practice/1`);
  const lesson = lessonOn(app);
  await expect(lesson).toContainText('Practice graph 1');
  await app.block('I').click();
  await expect(app.page.locator('.edge[data-closes], .legend [data-mark]')).toHaveCount(0);
  await app.button('Check').click();
  await expect(lesson).toContainText(/Not yet\. The path A → .* avoids I\./);
  await expect(app.page.locator('.edge[data-path]').first()).toBeAttached();
  await app.button('I').click();
  await expect(app.page.locator('.edge[data-path]')).toHaveCount(0);
  await expect(lesson.getByRole('status')).toBeEmpty();
});
