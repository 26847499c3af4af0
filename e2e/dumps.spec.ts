import { expect, fixture, fixturePath, test } from './playground.ts';

test('a pasted dump becomes steps, and never reaches the editor', async ({ app }) => {
  await app.paste(fixture('miscompile.txt'));
  await app.pass('OffByOnePass').click();
  await expect(app.view('Diff').locator('mark')).toHaveText(['ult', 'ule']);
  await expect(app.block('entry')).toHaveAttribute('data-change', 'changed');
  await app.button('Close the dump').click();
  await expect(app.source).toContainText('@collatz');
});

test('a step of a dump can become the source', async ({ app }) => {
  await app.open(fixturePath('miscompile.txt'));
  await app.pass('OffByOnePass').click();
  await app.button('Use this step as the source').click();
  await expect(app.source).toContainText(/icmp\sule/);
  await expect(await app.show('Assembly')).toContainText('s_endpgm');
});

test('an engineer bisects a dump and sends a link that shows the bad pass', async ({ app, freshVisit }) => {
  await app.open(fixturePath('miscompile.txt'));
  await expect(app.pass('TidyPass')).toBeVisible();
  await app.button('Bisect').click();
  await expect(app.page.getByRole('region', { name: 'Bisection' })).toContainText(/First bad pass: OffByOnePass.*4004/);
  await expect(app.pass('TidyPass').getByRole('img', { name: 'same' })).toBeVisible();
  await expect(app.selectedPass.getByRole('img', { name: 'differs' })).toBeVisible();

  const visitor = await freshVisit(await app.share());
  await expect(visitor.page.getByText('holds only selected steps of miscompile.txt')).toBeVisible();
  await expect(visitor.selectedPass).toContainText('OffByOnePass');
  await expect(visitor.view('Diff').locator('mark')).toHaveText(['ult', 'ule']);
  await expect(visitor.page.getByRole('textbox', { name: /^Note on/ })).toHaveValue(/first bad pass.*4004/);
  await expect(visitor.pass('FlagsPass')).toHaveCount(0);
});

test('a folder of files opens as steps', async ({ app }) => {
  await app.open(fixturePath('steps'), 'Open a folder');
  await expect(app.selectedPass).toContainText('fold');
  await expect(app.view('Diff').locator('[data-change=removed]')).toContainText('%y = add');
});

test('a dropped file opens', async ({ app }) => {
  const dataTransfer = await app.page.evaluateHandle((text) => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([text], 'scale.ll'));
    return transfer;
  }, fixture('scale.ll'));
  await app.source.dispatchEvent('drop', { dataTransfer });
  await expect(app.source).toContainText('@scale');
});

test('a log without IR lists its passes and names the flag to add', async ({ app }) => {
  await app.paste('BISECT: running pass (1) instsimplify on f\nBISECT: NOT running pass (2) licm on f\n');
  await expect(app.pass('instsimplify')).toContainText('no IR in this log');
  await expect(app.page.getByRole('region', { name: 'Pass dump' })).toContainText('-print-');
});

test('a step that is not IR stays text', async ({ app }) => {
  await app.paste(
    `${fixture('miscompile.txt')}*** IR Dump After OddPass on scale ***\ndefine void @scale() {\n  not IR at all\n`,
  );
  await app.pass('OddPass').click();
  await expect(app.view('Diff')).toContainText('not IR at all');
  await expect(app.view('CFG')).toContainText('has no graph');
});

test('a source over the limit is refused by name, and the old one is kept', async ({ app }) => {
  await app.page.evaluate(() => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File(['; filler\n'.repeat(3_800_000)], 'huge.ll'));
    document.querySelector('main')?.dispatchEvent(new DragEvent('drop', { dataTransfer, bubbles: true }));
  });
  await expect(app.page.getByText(/huge\.ll.*32 MB/)).toBeVisible();
  await expect(app.source).toContainText('@collatz');
});
