// The three jobs that the page must make easy, each done as someone who has read no manual would do it.

import { readFileSync } from 'node:fs';
import { expect, fixturePath, shaderPath, test } from './playground.ts';

test('an engineer bisects a dump and sends a link that shows the bad pass', async ({ app, freshVisit }) => {
  await app.open(fixturePath('miscompile.txt'));
  await expect(app.pass('TidyPass')).toBeVisible();
  await app.button('Find the pass that changed the result').click();
  await expect(app.page.getByRole('region', { name: 'Bisection' })).toContainText(/First bad pass: OffByOnePass.*4004/);
  await expect(app.pass('TidyPass').getByRole('img', { name: 'same' })).toBeVisible();
  await expect(app.selectedPass.getByRole('img', { name: 'differs' })).toBeVisible();

  // The engineer's own inputs keep the dump open, and the verdict is reached again on them.
  await app.open(fixturePath('scale.launch.json'));
  await expect(app.page.getByRole('region', { name: 'Bisection' })).toContainText(/OffByOnePass.*77.*your launch/);
  await app.pass('TidyPass').click();
  await app.show('Run');
  await app.button('Copy a link that shows this').click();
  await expect(app.page.getByText('Link copied.')).toBeVisible();

  const visitor = await freshVisit(await app.clipboard());
  await expect(visitor.page.getByText('holds only selected steps of miscompile.txt')).toBeVisible();
  await expect(visitor.selectedPass).toContainText('OffByOnePass');
  await expect(visitor.view('Diff').locator('mark')).toHaveText(['ult', 'ule']);
  await expect(visitor.page.getByRole('textbox', { name: /^Note on/ })).toHaveValue(/first bad pass.*77/);
  await expect(visitor.passes.getByRole('option')).toHaveText([/^input$/, /^OffByOnePass/]);
});

test('a graphics programmer pastes DXIL, learns what holds the registers, edits, and sees the count fall', async ({
  app,
}) => {
  const dxil = readFileSync(shaderPath('point_lights.ps.ll'), 'utf8');
  const lineOf = (start: string) => dxil.split('\n').findIndex((line) => line.trimStart().startsWith(start)) + 1;
  await app.paste(dxil);
  await expect(app.status).toContainText('DXIL');
  const vgprs = app.view('Assembly').getByRole('definition').first();
  await expect(app.view('Assembly')).toContainText('main:');
  const before = parseInt((await vgprs.textContent())!);

  // %24 is part of the view vector, which only the specular term needs.
  const live = app.page.getByRole('region', { name: 'Live values' });
  await expect(live).toContainText('%7 WORLD.x');
  const holder = live.getByRole('button', { name: '%24 fmul' });
  await expect(holder).toContainText(`line ${lineOf('%24 =')}`);
  await holder.click();
  await expect(app.source).toContainText(/%24\s*1\sVGPR/);

  await app.focusEditor();
  await app.putCaret(lineOf('%83 = phi'), '  %83 = phi float [ %'.length + 1);
  await app.page.keyboard.press('Shift+ArrowRight');
  await app.page.keyboard.press('Shift+ArrowRight');
  await app.page.keyboard.insertText('63');
  await expect(vgprs).toContainText('−');
  expect(parseInt((await vgprs.textContent())!)).toBeLessThan(before);
  await expect(holder).toHaveCount(0);
});

test('a lecturer shows why there is a Flow block and what EXEC does in it', async ({ app, freshVisit }) => {
  await expect(app.block('Flow')).toHaveAttribute('data-change', 'added');
  await app.button('Explain').click();
  await expect(app.view('Diff').locator('.step-details')).toContainText('Flow');

  const run = await app.show('Run');
  await expect(app.block('entry')).toContainText('64 lanes');
  await app.button('Next block').click();
  await expect(run).toContainText(/Next, in halve.*lshr/);
  await expect(app.block('Flow')).toContainText(/\d+ waiting/);
  const row = (name: string) => run.getByRole('row', { name: new RegExp(`^${name} `) }).getByRole('cell');
  const numbers = (await row('%n').allTextContents()).map(Number);
  const lanesWith = (remainder: number) => numbers.map((value) => (value % 2 === remainder ? '1' : '0'));
  await expect(row('EXEC')).toHaveText(lanesWith(0));

  await app.button('Run the assembly').click();
  await expect(run).toContainText('s_load_dword');
  await run
    .getByTitle(/grow: \d+ of/)
    .first()
    .click();
  await expect(row('EXEC')).toHaveText(lanesWith(1));

  const student = await freshVisit(await app.share());
  await expect(student.view('Run')).toContainText(/Next, in .*grow/);
});
