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
