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

test('a folder of files opens as steps', async ({ app }) => {
  await app.open(fixturePath('steps'), 'Open a folder');
  await expect(app.selectedPass).toContainText('fold');
  await expect(app.view('Diff').locator('[data-change=removed]').first()).toContainText('%y = add');
});

test('a dump opens together with its launch, and a phone shows the verdict', async ({ app }) => {
  await app.page.setViewportSize({ width: 390, height: 780 });
  await app.open([fixturePath('miscompile.txt'), fixturePath('scale.launch.json')]);
  await app.button('Find the pass that changed the result').click();
  await expect(app.page.getByRole('region', { name: 'Bisection' })).toContainText(/OffByOnePass.*your launch/);
});

test('a dropped file opens', async ({ app }) => {
  await app.drop(fixturePath('scale.ll'));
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
