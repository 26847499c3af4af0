// Runs the browser tests against the production build, in a Chromium or Chrome that is already installed.
// Further arguments go to `playwright test`.

import { spawnSync } from 'node:child_process';
import { createRequire } from 'node:module';
import { fileURLToPath } from 'node:url';
import { findBrowser } from './browser.ts';

if (findBrowser() === undefined) {
  console.error(
    'The browser tests need Chromium or Chrome, and none was found. Install one (`apt install chromium`, or\n' +
      '`npx playwright install chromium`), or set CHROME_PATH to its executable.',
  );
  if (!process.env.CI) console.error('Skipping the browser tests.');
  process.exit(process.env.CI ? 1 : 0);
}

const playwright = createRequire(import.meta.url).resolve('@playwright/test/cli');
const config = fileURLToPath(new URL('playwright.config.ts', import.meta.url));
const { status } = spawnSync(process.execPath, [playwright, 'test', '--config', config, ...process.argv.slice(2)], {
  stdio: 'inherit',
});
process.exit(status ?? 1);
