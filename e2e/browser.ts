import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { chromium } from '@playwright/test';

const COMMANDS = ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable'];
const USUAL_PLACES = [
  '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome',
  '/Applications/Chromium.app/Contents/MacOS/Chromium',
  String.raw`C:\Program Files\Google\Chrome\Application\chrome.exe`,
];

/** Only the last `--disable-features` counts, so ours repeats those of Playwright's that matter here. */
const DISABLED_FEATURES = [
  // Every window would load these parts of the browser's own interface, at half the cost of our page.
  'InitialWebUI,PreloadTopChromeWebUI,WebUIOmniboxAimPopup,WebUIOmniboxFullPopup,WebUIOmniboxPopup,WebUIReloadButton',
  // These make requests.
  'AimEnabled,HttpsFirstBalancedModeAutoEnable,HttpsUpgrades,LensOverlay,MediaRouter,NetworkTimeServiceQuerying',
  'OptimizationHints,PreconnectToSearch',
  // These get in Playwright's way.
  'AvoidUnnecessaryBeforeUnloadCheckSync,DestroyProfileOnBrowserClose,PaintHolding',
];

/** The browser makes no requests of its own. */
export const BROWSER_FLAGS = [
  '--disable-background-networking',
  '--disable-component-update',
  `--disable-features=${DISABLED_FEATURES.join(',')}`,
  '--disable-sync',
  '--disable-quic',
  '--no-first-run',
];

/** The executable of an installed Chromium or Chrome. `CHROME_PATH` overrides the search. */
export function findBrowser(): string | undefined {
  const { CHROME_PATH, PATH = '' } = process.env;
  const onPath = PATH.split(delimiter).flatMap((folder) => COMMANDS.map((command) => join(folder, command)));
  const candidates = CHROME_PATH ? [CHROME_PATH] : [...onPath, ...USUAL_PLACES, chromium.executablePath()];
  return candidates.find((path) => existsSync(path));
}
