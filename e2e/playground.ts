// The page as a user meets it, served by the built command line. Every test also fails on an uncaught error, on a
// breach of the Content-Security-Policy, and on a request that leaves the origin.

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { fileURLToPath } from 'node:url';
import { test as base, expect, type Locator, type Page } from '@playwright/test';

export { expect };

export const COMMAND_LINE = fileURLToPath(new URL('../dist/cli/reconverge.js', import.meta.url));

export function fixturePath(name: string): string {
  return fileURLToPath(new URL(`fixtures/${name}`, import.meta.url));
}

/** A shader that DXC compiled: its container (`.dxil`) or its disassembly (`.ll`). */
export function shaderPath(name: string): string {
  return fileURLToPath(new URL(`../src/testing/fixtures/shaders/${name}`, import.meta.url));
}

export function fixture(name: string): string {
  return readFileSync(fixturePath(name), 'utf8');
}

/** What the released version wrote. */
export function frozen(name: string): string {
  return readFileSync(new URL(`../src/formats/fixtures/${name}`, import.meta.url), 'utf8').trim();
}

export function named(name: string): string {
  return `define void @${name}() {\n  ret void\n}\n`;
}

/** Runs `reconverge serve` on a free port for as long as `use` takes. */
export async function serving(
  args: readonly string[],
  use: (url: string) => Promise<void>,
  command = 'serve',
): Promise<void> {
  const server = spawn(process.execPath, [COMMAND_LINE, command, '--port', '0', '--no-open', ...args], {
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  try {
    const [announcement] = (await once(server.stdout, 'data')) as [Buffer];
    await use(/http\S+/.exec(announcement.toString())?.[0] ?? '');
  } finally {
    server.kill();
  }
}

export class Playground {
  readonly page: Page;
  /** The editor's visible text. */
  readonly source: Locator;
  readonly passes: Locator;
  readonly selectedPass: Locator;
  readonly status: Locator;

  constructor(page: Page) {
    this.page = page;
    this.source = page.locator('.source-editor .view-lines').first();
    this.passes = page.getByRole('listbox', { name: 'Passes' });
    this.selectedPass = this.passes.getByRole('option', { selected: true });
    this.status = page.getByRole('contentinfo');
  }

  button(name: string): Locator {
    return this.page.getByRole('button', { name, exact: true });
  }

  pass(name: string): Locator {
    return this.passes.getByRole('option').filter({ has: this.page.getByText(name, { exact: true }) });
  }

  view(name: string): Locator {
    return this.page.getByRole('tabpanel', { name });
  }

  /** Shows a view in the second slot. */
  async show(name: string): Promise<Locator> {
    await this.page.getByRole('tab', { name }).last().click();
    return this.view(name).last();
  }

  /** A block of the graph, whatever its change sign. */
  block(name: string): Locator {
    const title = new RegExp(`^(. )?${name}$`);
    return this.page.locator('.block').filter({ has: this.page.locator('.block-name', { hasText: title }) });
  }

  async focusEditor(): Promise<void> {
    await this.page.getByRole('textbox', { name: /^Source/ }).focus();
  }

  async putCaret(line: number, column: number): Promise<void> {
    await this.page.keyboard.press('Control+g');
    await this.page.keyboard.type(`${line}:${column}`);
    await this.page.keyboard.press('Enter');
  }

  /** Replaces the source through the real clipboard. */
  async paste(text: string): Promise<void> {
    await this.page.evaluate((copied) => navigator.clipboard.writeText(copied), text);
    await this.focusEditor();
    await this.page.keyboard.press('ControlOrMeta+a');
    await this.page.keyboard.press('ControlOrMeta+v');
  }

  async choose(menu: string, item: string): Promise<void> {
    await this.button(menu).click();
    await this.page.getByRole('menuitem', { name: item }).click();
  }

  async open(paths: string | string[], item = 'Open a shader'): Promise<void> {
    const chooser = this.page.waitForEvent('filechooser');
    await this.choose('Open', item);
    await (await chooser).setFiles(paths);
  }

  async drop(path: string, name = basename(path)): Promise<void> {
    const dataTransfer = await this.page.evaluateHandle(
      (file) => {
        const transfer = new DataTransfer();
        transfer.items.add(new File([Uint8Array.from(file.bytes)], file.name));
        return transfer;
      },
      { name, bytes: [...readFileSync(path)] },
    );
    await this.source.dispatchEvent('drop', { dataTransfer });
  }

  async setPipeline(pipeline: string): Promise<void> {
    await this.page.getByRole('button', { name: /^Pipeline/ }).click();
    await this.page.getByRole('textbox', { name: '-passes=' }).fill(pipeline);
    await this.page.keyboard.press('Escape');
  }

  /** Pastes with the focus on the pass list. */
  async pasteOutside(text: string): Promise<void> {
    await this.page.evaluate((copied) => navigator.clipboard.writeText(copied), text);
    await this.passes.focus();
    await this.page.keyboard.press('ControlOrMeta+v');
  }

  /** Adds a comment at the top of the source. */
  async typeComment(text: string): Promise<void> {
    await this.focusEditor();
    await this.page.keyboard.press('ControlOrMeta+Home');
    await this.page.keyboard.insertText(`; ${text}\n`);
  }

  get note(): Locator {
    return this.page.getByRole('textbox', { name: /^Note on/ });
  }

  async writeNote(text: string): Promise<void> {
    await this.choose('Lessons', 'Add a note');
    await expect(this.note).toBeFocused();
    await this.page.keyboard.insertText(text);
  }

  /** Opens My work, and gives its rows. */
  async myWork(): Promise<Locator> {
    await this.button('My work').click();
    const list = this.page.getByRole('list', { name: 'Documents' });
    await expect(list).toHaveAttribute('aria-busy', 'false');
    return list.getByRole('listitem');
  }

  async openFromMyWork(name: string | RegExp): Promise<void> {
    await (await this.myWork()).filter({ hasText: name }).getByRole('button').first().click();
  }

  /** Another tab of the same browser. */
  async newTab(url = new URL('./', this.page.url()).href): Promise<Playground> {
    const tab = new Playground(await this.page.context().newPage());
    await tab.page.goto(url);
    await expect(tab.selectedPass).toBeVisible();
    return tab;
  }

  clipboard(): Promise<string> {
    return this.page.evaluate(() => navigator.clipboard.readText());
  }

  async share(): Promise<string> {
    await this.button('Share').click();
    await expect(this.page.getByText('Link copied.')).toBeVisible();
    return this.clipboard();
  }
}

interface Fixtures {
  /** Already open on the first example. */
  readonly app: Playground;
  /** Opens an address in a browser that has never seen the page. */
  readonly freshVisit: (url: string) => Promise<Playground>;
}

export const test = base.extend<Fixtures, { readonly origin: string }>({
  // oxlint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
  origin: [({}, provide) => serving([], provide), { scope: 'worker' }],

  async app({ page, origin }, provide) {
    const faults: string[] = [];
    page.on('pageerror', (error) => faults.push(error.message));
    page.on('console', (message) => message.text().includes('Content Security Policy') && faults.push(message.text()));
    page.on(
      'request',
      (request) => request.url().startsWith('http') && !request.url().startsWith(origin) && faults.push(request.url()),
    );
    await page.goto(origin);
    const app = new Playground(page);
    // A cold start is by far the slowest step on a busy machine.
    await expect(app.selectedPass).toBeVisible({ timeout: 60_000 });
    await provide(app);
    expect(faults).toEqual([]);
  },

  async freshVisit({ browser }, provide) {
    const context = await browser.newContext();
    await provide(async (url) => {
      const page = await context.newPage();
      await page.goto(url);
      return new Playground(page);
    });
    await context.close();
  },
});
