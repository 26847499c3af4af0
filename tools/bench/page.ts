// Measures the built page in Chromium, and prints a row for each figure: what, measured, target.
// Name `visit`, `typing`, `shaders`, `stepping`, `heap` or `dump` to measure only those.

import { execFileSync } from 'node:child_process';
import { appendFileSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { gzipSync } from 'node:zlib';
import { chromium, type Browser, type CDPSession } from '@playwright/test';
import { BROWSER_FLAGS, findBrowser } from '../../e2e/browser.ts';
import { Playground, serving } from '../../e2e/playground.ts';
import { logOfPasses } from '../../src/testing/ir/large-inputs.ts';
import { printRow } from './rows.ts';

const SAMPLES = 60;
const MEMORY_SAMPLE_MS = 200;
const EDITS = 1000;
const DUMP_BYTES = 200 * 2 ** 20;
/** The line of the first example that is edited. Typing after it changes the constant. */
const EDITED = 'mul i32 %n, 3';
/** Each shader among the examples, and the text after which a digit is typed. */
const SHADER_EDITS = [
  ['Point lights', 'point_lights.ps', 'float4(sum, 1'],
  ['Ray marching', 'ray_march.ps', 't > 20'],
  ['Alpha cut-out', 'alpha_cutout.ps', '(0.1'],
  ['Blend modes', 'blend_modes.ps', 'case 7'],
  ['Skinning', 'skinning.vs', 'world = 0'],
  ['A blur', 'tile_blur.cs', 'id.x + 62'],
  ['Compaction', 'compact.cs', 'value % 3'],
];

function percentile(samples: readonly number[], fraction: number): string {
  return `${Math.round(samples.toSorted((a, b) => a - b)[Math.ceil(samples.length * fraction) - 1])} ms`;
}

async function firstVisit(app: Playground, requested: ReadonlySet<string>): Promise<void> {
  await app.page.evaluate(() => navigator.serviceWorker.ready);
  const beforePaint = await app.page.evaluate(() => {
    const [paint] = performance.getEntriesByName('first-contentful-paint');
    const resources = performance.getEntriesByType('resource') as PerformanceResourceTiming[];
    return resources.filter(({ responseEnd }) => responseEnd <= paint.startTime).map(({ name }) => name);
  });
  const size = (urls: Iterable<string>, pattern: RegExp): string => {
    const paths = new Set([...urls].map((url) => new URL(url).pathname.replace(/\/$/, '/index.html')));
    const files = [...paths].filter((path) => pattern.test(path));
    const gzipped = files.map((path) => gzipSync(readFileSync(new URL(`../../dist/page${path}`, import.meta.url))));
    return `${Math.round(Buffer.concat(gzipped).length / 1000)} kB`;
  };
  printRow('First visit: gzipped script before first paint', size(beforePaint, /\.js$/), '250 kB');
  printRow('First visit: gzipped script in all', size(requested, /\.js$/), 'none');
  printRow('First visit: gzipped styles, fonts and images', size(requested, /(?<!\.js)$/), 'none');
}

/** From the key going down to the end of the first frame in which both views have been redrawn. */
async function timeKey({ page }: Playground, key: string): Promise<number> {
  const watch = await page.evaluateHandle(() => {
    const texts = () =>
      ['.code-list', '.block'].map((part) => [...document.querySelectorAll(part)].map((e) => e.textContent).join());
    const before = texts();
    let pressedAt = 0;
    addEventListener('keydown', ({ timeStamp }) => (pressedAt = timeStamp), { once: true, capture: true });
    const elapsed = new Promise<number>((resolve) => {
      const observer = new MutationObserver(() => {
        if (texts().some((text, at) => text === before[at])) return;
        observer.disconnect();
        requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - pressedAt)));
      });
      observer.observe(document.body, { subtree: true, childList: true, characterData: true });
    });
    return { elapsed };
  });
  await page.keyboard.press(key);
  const elapsed = await watch.evaluate((watched) => watched.elapsed);
  await watch.dispose();
  return elapsed;
}

/**
 * Likewise, where the lines that change may be out of sight: to the end of the first frame in which the compile is in,
 * and no view is waiting for an answer.
 */
async function timeKeyUntilIdle({ page }: Playground, key: string): Promise<number> {
  const watch = await page.evaluateHandle(() => {
    const isBusy = () => document.querySelector('[data-outdated=true], [aria-busy=true], .progress') !== null;
    const frame = () =>
      new Promise<boolean>((resolve) => requestAnimationFrame(() => setTimeout(resolve, 0, !isBusy())));
    const pressed = new Promise<number>((resolve) =>
      addEventListener('keydown', ({ timeStamp }) => resolve(timeStamp), { once: true, capture: true }),
    );
    const started = new Promise<void>((resolve) => {
      const observer = new MutationObserver(() => {
        observer.disconnect();
        resolve();
      });
      observer.observe(document.body, { subtree: true, attributeFilter: ['data-outdated'] });
    });
    const elapsed = Promise.all([pressed, started]).then(async ([pressedAt]) => {
      for (let isDrawn = false; !isDrawn;) {
        const wasIdleInFrame = await frame();
        isDrawn = wasIdleInFrame && !isBusy();
      }
      return performance.now() - pressedAt;
    });
    return { elapsed };
  });
  await page.keyboard.press(key);
  const elapsed = await watch.evaluate((watched) => watched.elapsed);
  await watch.dispose();
  return elapsed;
}

/** Presses the keys in turn. With a pause, the page comes to rest between them. */
async function timeKeys(
  app: Playground,
  keys: readonly string[],
  count: number,
  pauseMs: number,
  time = timeKey,
): Promise<number[]> {
  const samples: number[] = [];
  for (let at = 0; at < count; at++) {
    samples.push(await time(app, keys[at % keys.length]));
    await app.page.waitForTimeout(pauseMs);
  }
  return samples;
}

async function placeCaret(app: Playground): Promise<void> {
  await app.source.locator('.view-line').filter({ hasText: EDITED }).click();
  await app.page.keyboard.press('End');
}

async function typing(app: Playground): Promise<void> {
  await placeCaret(app);
  const samples = await timeKeys(app, ['7', 'Backspace'], SAMPLES, 100);
  printRow('Keystroke to updated views, median', percentile(samples, 0.5), 'none');
  printRow('Keystroke to updated views, 95th percentile', percentile(samples, 0.95), '75 ms');
}

async function shaders(app: Playground): Promise<void> {
  for (const [title, file, edited] of SHADER_EDITS) {
    const text = readFileSync(new URL(`../../src/ui/examples/shaders/${file}.hlsl`, import.meta.url), 'utf8');
    const before = text.slice(0, text.indexOf(edited) + edited.length).split('\n');
    await app.choose('Examples', title);
    await app.source.filter({ hasText: edited }).waitFor();
    await app.view('Assembly').getByText('VGPRs').first().waitFor();
    await app.focusEditor();
    await app.putCaret(before.length, before[before.length - 1].length + 1);
    await app.page.waitForTimeout(500);
    const samples = await timeKeys(app, ['7', 'Backspace'], SAMPLES / 2, 100, timeKeyUntilIdle);
    printRow(`Keystroke in ${file}, median`, percentile(samples, 0.5), 'none');
    printRow(`Keystroke in ${file}, 95th percentile`, percentile(samples, 0.95), '150 ms');
  }
}

async function stepping(app: Playground): Promise<void> {
  await app.pass('input').click();
  await app.page.waitForTimeout(500);
  const moves =
    (await app.passes
      .getByRole('option')
      .filter({ hasText: /[+−]\d/ })
      .count()) - 1;
  const keys = [']', '['].flatMap((key) => Array.from({ length: moves }, () => key));
  const samples = await timeKeys(app, keys, SAMPLES, 300);
  printRow('Moving to the next pass, median', percentile(samples, 0.5), '33 ms');
  printRow('Moving to the next pass, 95th percentile', percentile(samples, 0.95), 'none');
}

/** Playwright has no session for a worker, so messages go through the page's. */
function askWorker<Result>(session: CDPSession, sessionId: string, method: string): Promise<Result> {
  return new Promise((resolve, reject) => {
    const receive = ({ message }: { message: string }): void => {
      const { id, result } = JSON.parse(message) as { id?: number; result?: Result };
      // Events have no id.
      if (id === undefined) return;
      session.off('Target.receivedMessageFromTarget', receive);
      if (result === undefined) reject(new Error(message));
      else resolve(result);
    };
    session.on('Target.receivedMessageFromTarget', receive);
    session.send('Target.sendMessageToTarget', { sessionId, message: JSON.stringify({ id: 1, method }) }).catch(reject);
  });
}

/** What the page and its workers have in use after a collection. */
async function heapMegabytes({ page }: Playground): Promise<number> {
  const session = await page.context().newCDPSession(page);
  const { targetInfos } = await session.send('Target.getTargets');
  await session.send('HeapProfiler.collectGarbage');
  let bytes = (await session.send('Runtime.getHeapUsage')).usedSize;
  for (const { targetId } of targetInfos.filter(({ type }) => type === 'worker')) {
    const { sessionId } = await session.send('Target.attachToTarget', { targetId, flatten: false });
    await askWorker(session, sessionId, 'HeapProfiler.collectGarbage');
    bytes += (await askWorker<{ usedSize: number }>(session, sessionId, 'Runtime.getHeapUsage')).usedSize;
  }
  await session.detach();
  return bytes / 2 ** 20;
}

async function heap(app: Playground): Promise<void> {
  await placeCaret(app);
  const edit = (count: number): Promise<unknown> => timeKeys(app, ['7', 'Backspace'], count, 0);
  // Until then the heap grows by the code that the engine compiles.
  await edit(EDITS / 5);
  const before = await heapMegabytes(app);
  await edit(EDITS);
  const after = await heapMegabytes(app);
  printRow(
    `Heap of the page and its workers, over ${EDITS} edits`,
    `${before.toFixed(1)} → ${after.toFixed(1)} MB`,
    'flat',
  );
}

/** The peak resident size during `work` of the largest renderer, which holds the page and its workers. */
async function peakMegabytes(browser: Browser, work: () => Promise<void>): Promise<number> {
  const { processInfo } = await (await browser.newBrowserCDPSession()).send('SystemInfo.getProcessInfo');
  const ids = processInfo.filter(({ type }) => type === 'renderer').map(({ id }) => id);
  const finished = work().then(() => true);
  let peak = 0;
  for (let isDone = false; !isDone;) {
    isDone = await Promise.race([finished, delay(MEMORY_SAMPLE_MS, false)]);
    const sizes = execFileSync('ps', ['-o', 'rss=', '-p', ids.join(',')], { encoding: 'utf8' });
    peak = Math.max(peak, ...sizes.split('\n').map(Number));
  }
  return Math.round(peak / 1024);
}

async function dump(app: Playground, browser: Browser): Promise<void> {
  const folder = mkdtempSync(join(tmpdir(), 'reconverge-'));
  try {
    const path = join(folder, 'dump.txt');
    for (const part of logOfPasses(DUMP_BYTES)) appendFileSync(path, part);
    const tasks = await app.page.evaluateHandle(() => {
      const durations: number[] = [];
      new PerformanceObserver((list) => durations.push(...list.getEntries().map(({ duration }) => duration))).observe({
        type: 'longtask',
      });
      return durations;
    });
    const chooser = app.page.waitForEvent('filechooser');
    await app.choose('Open', 'Open a shader');
    let listed = 0;
    const memory = await peakMegabytes(browser, async () => {
      const started = performance.now();
      await (await chooser).setFiles(path);
      await app.page.locator('.pass-row', { hasText: 'Number' }).first().waitFor();
      listed = performance.now() - started;
      await app.page.locator('.code-list', { hasText: '%v30' }).first().waitFor();
      await app.page.locator('.block', { hasText: 'part' }).first().waitFor();
    });
    const longest = Math.round(Math.max(0, ...(await tasks.jsonValue())));
    printRow('A 200 MB dump: listed in', `${(listed / 1000).toFixed(1)} s`, '5 s');
    printRow("A 200 MB dump: the tab's peak memory", `${memory} MB`, '1024 MB');
    printRow('A 200 MB dump: longest main-thread task', longest > 0 ? `${longest} ms` : 'under 50 ms', '100 ms');
  } finally {
    rmSync(folder, { recursive: true });
  }
}

await serving([], async (origin) => {
  const browser = await chromium.launch({ executablePath: findBrowser(), args: BROWSER_FLAGS });
  const requested = new Set<string>();
  const measures = { visit: (app: Playground) => firstVisit(app, requested), typing, shaders, stepping, heap, dump };
  const wanted = process.argv.slice(2);
  try {
    for (const [name, measure] of Object.entries(measures)) {
      if (wanted.length > 0 && !wanted.includes(name)) continue;
      const serviceWorkers = name === 'visit' ? 'allow' : 'block';
      const context = await browser.newContext({ viewport: { width: 1440, height: 900 }, serviceWorkers });
      context.setDefaultTimeout(120_000);
      context.on('request', (request) => request.url().startsWith(origin) && requested.add(request.url()));
      // tsx wraps named functions in a helper, which the functions that are sent to the page would lack.
      await context.addInitScript('globalThis.__name = (fn) => fn');
      const app = new Playground(await context.newPage());
      await app.page.goto(origin);
      await Promise.all([app.source.waitFor(), app.block('Flow').waitFor()]);
      await measure(app, browser);
      await context.close();
    }
  } finally {
    await browser.close();
  }
});
