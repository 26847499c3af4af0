// Whatever a link or a file holds stays text, in the page and in everything that is saved from it.

import { readFile } from 'node:fs/promises';
import type { Page } from '@playwright/test';
import { encodeLink } from '../src/formats/link.ts';
import { createWorkspace } from '../src/formats/workspace.ts';
import { expect, test, type Playground } from './playground.ts';

const MARKUP = '<img id=planted src=planted.png>';
const MARKDOWN = '[planted](planted.html)![x](planted.png)';
const [FUNCTION, BLOCK, VALUE] = [`@"${MARKUP}"`, '"</text><a id=planted>&amp;\\22];x[\\5C"', `%"${MARKDOWN}"`];

const SOURCE = `target triple = "amdgcn-amd-amdhsa"
define amdgpu_kernel void ${FUNCTION}(ptr addrspace(1) %"${MARKUP}", i32 %n) {
entry:
  ${VALUE} = add i32 %n, 1
  br label %${BLOCK}
${BLOCK}:
  store i32 ${VALUE}, ptr addrspace(1) %"${MARKUP}"
  ret void
}
`;

async function expectOnlyText(page: Page): Promise<void> {
  await expect(page.locator('#planted, [src*=planted], [href*=planted], [data-href*=planted]')).toHaveCount(0);
}

async function saved(app: Playground, format: string): Promise<Buffer> {
  const download = app.page.waitForEvent('download');
  await app.choose('Save the graph', format);
  expect((await download).suggestedFilename()).not.toMatch(/[<>/]/);
  return readFile(await (await download).path());
}

/** The SVG's text, having checked that it is well formed and holds nothing of the user's but text. */
async function savedSvgText(app: Playground): Promise<string> {
  const { strays, text } = await app.page.evaluate(
    (svg) => {
      const root = new DOMParser().parseFromString(svg, 'image/svg+xml').documentElement;
      return { strays: root.querySelectorAll('parsererror, a, img, script, #planted').length, text: root.textContent };
    },
    String(await saved(app, 'SVG')),
  );
  expect(strays).toBe(0);
  return text;
}

test('names and notes from a link stay text in every view, hover and export', async ({ app, origin }) => {
  const step = { name: 'input', occurrence: 0 };
  const notes = [{ step, text: `</textarea>${MARKUP}` }];
  const pinned = { label: MARKUP, text: MARKUP, figures: { [MARKUP]: 1 } };
  await app.page.goto(origin + (await encodeLink(createWorkspace({ source: SOURCE, step, notes, pinned }))));
  await expect(app.view('Diff')).toContainText(MARKUP);
  await expect(app.page.getByRole('textbox', { name: /^Note on/ })).toHaveValue(notes[0].text);
  await expectOnlyText(app.page);

  await app.source.getByText(VALUE).first().hover();
  await expect(app.page.locator('.monaco-hover:visible')).toContainText(MARKDOWN);
  await expectOnlyText(app.page);

  expect(await savedSvgText(app)).toContain('</text><a id=planted>&amp;');
  const dot = String(await saved(app, 'DOT'));
  expect(dot).toContain('planted');
  expect(dot.replaceAll(/"(?:[^"\\]|\\.)*"/g, '')).not.toMatch(/planted|"|x\[/);

  await expect(await app.show('Assembly')).toContainText('planted');
  await expectOnlyText(app.page);
  await (await app.show('Run')).getByRole('button', { name: /^Run/ }).first().click();
  await expect(app.view('Run')).toContainText(MARKUP);
  await expectOnlyText(app.page);

  await app.paste(SOURCE.replace('%n, 1', `%"${MARKDOWN}${MARKUP}", 1`));
  await expect(app.page.getByRole('list', { name: 'Problems' })).toContainText(MARKDOWN);
  await expectOnlyText(app.page);
});

test("a dump's file name, pass names and control characters stay text", async ({ app }) => {
  const section = (pass: string, text: string): string =>
    `*** IR Dump After ${pass} on f ***\ndefine void @f() {\nentry:\n  call void asm "${text}", ""()\n  ret void\n}\n`;
  const chooser = app.page.waitForEvent('filechooser');
  await app.choose('Open', 'Open a shader');
  const buffer = Buffer.from(section('Q', MARKUP) + section(`P${MARKUP}`, `\x01]]>${'😀'.repeat(40)}`));
  await (await chooser).setFiles({ name: `${MARKUP}.txt`, mimeType: 'text/plain', buffer });
  await expect(app.page.getByRole('region', { name: 'Pass dump' })).toContainText(MARKUP);
  await expect(app.selectedPass).toContainText(MARKUP);
  await expect(app.view('CFG')).toContainText('😀');
  await expectOnlyText(app.page);
  expect(await savedSvgText(app)).toContain(']]>😀');
  expect(String((await saved(app, 'PNG')).subarray(1, 4))).toBe('PNG');
});

test('a link whose choices point at nothing still shows its source', async ({ app, origin }) => {
  const [far, step] = [2 ** 40, { name: '__proto__', occurrence: 2 ** 40 }];
  const workspace = createWorkspace({
    source: SOURCE,
    step,
    base: step,
    function: 'constructor',
    selection: far,
    foldedLoops: [far, 1],
    breakpoints: [far],
    lesson: { id: 'toString', page: far },
    views: ['CFG', 'Run'],
    overlay: 'liveness',
    runPage: 'Wave',
    wave: far,
    wavePosition: far,
  });
  await app.page.goto(origin + (await encodeLink(workspace)));
  await expect(app.source).toContainText('planted');
  await expect(app.block('bb.1')).toBeVisible();
  await expect(app.status).not.toContainText('Working');
  await expect(app.page.getByText(/part of the page failed|hit a bug/)).toHaveCount(0);
});
