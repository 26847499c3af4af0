import { readFileSync } from 'node:fs';
import { expect, test } from './playground.ts';

const FROM_LLC = readFileSync(new URL('../src/testing/fixtures/machine/call.s', import.meta.url), 'utf8');

test('llc’s assembly gets figures, and a wait that is taken out shows at its line', async ({ app }) => {
  await app.paste(FROM_LLC);
  await expect(await app.show('Assembly')).toContainText('VGPRs');
  await expect(app.status).toContainText('0 problems');

  await app.paste(FROM_LLC.replaceAll('s_waitcnt', '; s_waitcnt'));
  await expect(app.status).toContainText('1 problem');
  await expect(app.page.locator('.source-pane')).toContainText(/wait/);
});

test('a pin is compared with the same function in the next document', async ({ app }) => {
  await app.paste(FROM_LLC);
  const functions = app.page.getByRole('combobox', { name: 'Function' });
  await functions.selectOption({ label: 'scale(unsigned int, unsigned int*)' });
  const chosen = await functions.inputValue();
  await (await app.show('Assembly')).getByRole('button', { name: 'Pin', exact: true }).click();
  await app.pasteOutside(`; Another build\n${FROM_LLC}`);
  await expect(app.page.getByRole('tab', { name: 'CFG' }).last()).toHaveAttribute('aria-selected', 'true');
  await expect(app.status).toContainText('VGPRs');
  await expect(functions).toHaveValue(chosen);
});
