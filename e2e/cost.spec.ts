import { expect, test } from './playground.ts';

test('the cost view leads to the load that a wait is for, compares with the pin, and follows a run', async ({
  app,
}) => {
  await expect(app.page.getByRole('tab', { name: 'Cost' })).toHaveCount(0);
  await app.choose('Examples', 'Point lights');
  await app.page.getByRole('tab', { name: 'Cost' }).first().click();
  const cost = app.view('Cost');
  const load = cost.getByRole('table', { name: 'Wait' }).getByRole('button', { name: /^for / }).first();
  await load.click();
  await expect(app.view('Assembly').locator('[data-highlight=selected]')).toContainText(
    (await load.innerText()).slice(4),
  );

  await app.button('Pin').click();
  await app.page.getByRole('combobox', { name: 'Target' }).selectOption('gfx900');
  await expect(cost.locator('.figures .count-removed').first()).toHaveText(/\+\d+/);

  await app.button('As a wave ran').click();
  await expect(cost).toContainText(/Active lanes\d+%/);
});
