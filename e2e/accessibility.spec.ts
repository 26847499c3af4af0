import { AxeBuilder } from '@axe-core/playwright';
import { expect, fixture, test, type Playground } from './playground.ts';

async function expectNothingSerious(app: Playground) {
  const { violations } = await new AxeBuilder({ page: app.page }).analyze();
  const serious = violations.filter(({ impact }) => impact === 'serious' || impact === 'critical');
  expect(serious.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`))).toEqual(
    [],
  );
}

for (const colorScheme of ['light', 'dark'] as const) {
  test(`axe finds nothing serious in the ${colorScheme} theme`, async ({ app }) => {
    test.slow();
    await app.page.emulateMedia({ colorScheme, reducedMotion: 'reduce' });
    await expect(app.page.locator('html')).toHaveAttribute('data-theme', colorScheme);
    await app.source.getByText('mul', { exact: true }).click();
    await app.button('Bisect').click();
    await expect(app.page.getByText('No bad pass')).toBeVisible();
    await expectNothingSerious(app);

    await app.page.getByRole('tab', { name: 'Assembly' }).first().click();
    await app.show('Run');
    await app.button('What holds the peak?').click();
    await expect(app.page.getByRole('region', { name: 'Live values' })).toContainText('line');
    await expect(app.view('Run')).toContainText('64 of 64 lanes');
    await app.page.getByRole('button', { name: /^Pipeline/ }).click();
    await expectNothingSerious(app);

    await app.page.keyboard.press('Escape');
    await app.show('Diff');
    await app.paste(fixture('scale.ll').replace('mul', 'mull'));
    await expect(app.status).toContainText('1 problem');
    await expectNothingSerious(app);
  });
}

test('the keyboard reaches passes, views and commands', async ({ app }) => {
  const { keyboard } = app.page;
  await keyboard.press(']');
  await expect(app.selectedPass).toContainText('si-annotate-control-flow');
  await keyboard.press('3');
  await expect(app.view('Assembly')).toContainText('s_endpgm');
  await app.page.getByRole('region', { name: 'Lines of assembly' }).focus();
  await keyboard.press('ArrowUp');
  await expect(app.view('Assembly').locator('[data-highlight=selected]')).toContainText('s_endpgm');
  await keyboard.press('4');
  await expect(app.view('Run')).toContainText('Next, in entry');
  await keyboard.press('>');
  await expect(app.view('Run')).toContainText('Next, in halve');
  await keyboard.press('ControlOrMeta+k');
  await keyboard.type('dead code');
  await keyboard.press('Enter');
  await expect(app.selectedPass).toContainText('dce');
  await keyboard.press('?');
  await expect(app.page.getByRole('dialog')).toContainText('rename a value');
});

test('dialogs give the focus back, a new note takes it, and the editor says how to leave it', async ({ app }) => {
  const { keyboard } = app.page;
  const editor = app.page.getByRole('textbox', { name: 'Source' });
  await editor.focus();
  await keyboard.press('ControlOrMeta+k');
  await expect(app.page.getByRole('dialog')).toBeVisible();
  await keyboard.press('Escape');
  await expect(editor).toBeFocused();
  await expect(app.page.getByText(/^To leave: Ctrl.* M, Tab/)).toBeVisible();
  await keyboard.press(process.platform === 'darwin' ? 'Control+Shift+m' : 'Control+m');
  await keyboard.press('Tab');
  await expect(editor).not.toBeFocused();

  await app.passes.focus();
  await keyboard.press('?');
  await app.button('Close').click();
  await expect(app.passes).toBeFocused();
  // The second time, the note is already there.
  for (const text of ['one', 'two']) {
    await app.passes.focus();
    await keyboard.press('ControlOrMeta+k');
    await keyboard.type('add a note');
    await keyboard.press('Enter');
    await expect(app.note).toBeFocused();
    await keyboard.type(text);
  }
  await expect(app.note).toHaveValue('onetwo');
  await app.myWork();
  await expectNothingSerious(app);
});

test('on a phone, every control is large enough for a finger', async ({ app }) => {
  await app.page.setViewportSize({ width: 390, height: 780 });
  const controls = app.page.locator('button, select, input, [role=option]').filter({ visible: true });
  const tooSmall = () =>
    controls.evaluateAll((all) =>
      all
        .filter((control) => !control.closest('.code-list'))
        .map((control) => ({ html: control.outerHTML, box: control.getBoundingClientRect() }))
        .filter(({ box }) => Math.min(box.width, box.height) < 43.9),
    );
  for (const [tab, text] of Object.entries({ CFG: 'Flow', Passes: 'input', Assembly: 'VGPRs', Run: 'EXEC' })) {
    await expect(await app.show(tab)).toContainText(text);
    expect(await tooSmall()).toEqual([]);
  }
});

test('a phone gets one column with tabs, and nothing spills sideways', async ({ app }) => {
  await app.page.setViewportSize({ width: 390, height: 780 });
  await expect(app.page.getByRole('tabpanel')).toHaveCount(1);
  await expect(app.block('Flow')).toBeInViewport();
  await app.show('Passes');
  await app.pass('input').click();
  await expect(await app.show('Diff')).toContainText('%triple = mul');
  await app.show('Source');
  await expect(app.source).toContainText('@collatz');
  for (const control of await app.page.locator('header button, [role=tab]').all()) {
    await expect(control).toBeInViewport({ ratio: 1 });
  }
});
