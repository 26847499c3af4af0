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
