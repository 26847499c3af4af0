// Retakes the pictures in docs/ from the built page: `npm run screenshots`.

import { fileURLToPath } from 'node:url';
import { chromium, expect } from '@playwright/test';
import { findBrowser } from '../e2e/browser.ts';
import { Playground, serving } from '../e2e/playground.ts';

interface Scene {
  readonly colorScheme: 'light' | 'dark';
  readonly arrange: (app: Playground) => Promise<void>;
}

const SCENES: Record<string, Scene> = {
  screenshot: {
    colorScheme: 'light',
    async arrange(app) {
      await app.choose('Examples', 'Dusk over');
      await app.view('Assembly').getByText('VGPRs').first().waitFor();
      await app.page.locator('.picture-surface[aria-busy=false]').waitFor({ timeout: 60_000 });
    },
  },
  'screenshot-wave': {
    colorScheme: 'dark',
    async arrange(app) {
      await app.choose('Examples', 'A loop that lanes leave');
      await app.button('Hide the source').click();
      await app.button('Put the views side by side').click();
      await app.pass('input').click();
      await (await app.show('Run')).getByText('Next, in entry').waitFor();
      for (let block = 0; block < 6; block++) await app.button('Next block').click();
    },
  },
  'screenshot-registers': {
    colorScheme: 'light',
    async arrange(app) {
      await app.choose('Examples', 'Skinning');
      await app.button('Maximise this view').first().click();
      await app.source.getByText('VGPRs').first().waitFor();
    },
  },
};

await serving([], async (url) => {
  const browser = await chromium.launch({ executablePath: findBrowser() });
  for (const [name, { colorScheme, arrange }] of Object.entries(SCENES)) {
    const viewport = { width: 1600, height: 900 };
    const page = await browser.newPage({ viewport, colorScheme, reducedMotion: 'reduce', serviceWorkers: 'block' });
    await page.goto(url);
    await arrange(new Playground(page));
    await page.mouse.move(0, 0);
    await expect(page.locator('.progress, .toast')).toHaveCount(0, { timeout: 30_000 });
    await page.screenshot({ path: fileURLToPath(new URL(`../docs/${name}.png`, import.meta.url)) });
    await page.close();
  }
  await browser.close();
});
