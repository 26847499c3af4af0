import { spawnSync } from 'node:child_process';
import { readFile } from 'node:fs/promises';
import { expect, test } from './playground.ts';

test('the graph marks the case that was dropped, and whole-module counts are those of the diff', async ({ app }) => {
  await app.choose('Examples', 'A constant switch with twin edges');
  await expect(app.view('CFG').locator('.edge[data-change=removed]').filter({ hasText: /\d/ })).toHaveText('1');
  await expect(app.block('choose').locator('.block-line[data-change=removed]').first()).toContainText('%quality');

  await app.choose('Examples', 'Modern IR made fit for DXIL');
  await expect(app.selectedPass).toContainText(/dxil-prepare\+\d+/);
  const lines = app.view('Diff').locator('.code-line').filter({ hasText: /\w/ });
  const marked = (change: string) => lines.and(app.page.locator(`[data-change=${change}]`)).count();
  await app.button('Inline diff').click();
  await expect
    .poll(async () => `dxil-prepare+${await marked('added')}−${await marked('removed')}`)
    .toBe(await app.selectedPass.textContent());
});

test('a long block shows the selected line, and all of it', async ({ app }) => {
  const stores = Array.from({ length: 24 }, (_, at) => `  store volatile i32 ${100 + at}, ptr %p, align 4\n`);
  await app.paste(`define void @f(ptr %p) {\nentry:\n${stores.join('')}  ret void\n}\n`);
  await expect(app.block('entry')).toContainText('11 more lines');
  await app.source.getByText('112').click();
  await expect(app.block('entry').locator('[data-highlight=selected]')).toContainText('112');
  await expect(app.page.locator('.legend code')).toHaveText('store volatile i32 112, ptr %p, align 4');
  await app.block('entry').getByText('more lines').first().click();
  await expect(app.block('entry')).toContainText('108');
});

test('a retreating edge is marked apart, and dominance holds across a folded loop', async ({ app }) => {
  await app.choose('Examples', 'A cycle with two entries');
  await app.pass('input').click();
  await expect(app.page.locator('.legend')).toContainText('retreating edge');
  await expect(app.page.locator('.legend')).not.toContainText('back edge');
  await app.page.getByRole('combobox', { name: 'Overlay' }).selectOption('post-dominators');
  await app.button('Fold loops').click();
  await app.page.getByRole('menuitem', { name: 'Fold all loops', exact: true }).click();
  await expect(app.view('CFG')).toContainText('a folded loop');
  await expect(app.view('CFG')).not.toContainText('a block not shown');
});

test('a selection and a breakpoint stay on their instructions, and stale output marks no source line', async ({
  app,
}) => {
  await app.page.getByRole('tab', { name: 'Assembly' }).first().click();
  await app.show('Run');
  await app.button('Run the assembly').click();
  const assembly = app.view('Assembly');
  const line = (text: string) => assembly.locator('.code-line', { hasText: text });
  await line('global_store').getByTitle('Set or clear a breakpoint').click();
  await line('v_lshrrev_b32').locator('.code-text').click();
  await expect(app.page.locator('.editor-selected-line').first()).toBeVisible();

  await app.setPipeline('lcssa,mergereturn');
  await app.page.getByRole('combobox', { name: 'Target' }).selectOption('gfx1100');
  await expect(line('global_store_b32').locator('[data-breakpoint]')).toHaveCount(1);
  await expect(assembly.locator('[data-breakpoint]')).toHaveCount(1);
  await expect(assembly.locator('[data-highlight=selected]')).toContainText('v_lshrrev_b32');

  await app.source.getByText('lshr', { exact: true }).click();
  await expect(app.page.getByRole('region', { name: 'History of the selection' })).toContainText(
    /ends up in the assembly.*v_lshr/,
  );
  await app.page.keyboard.press('End');
  await app.page.keyboard.type(',');
  await expect(app.page.getByText('stale').first()).toBeVisible();
  await line('v_lshrrev_b32').locator('.code-text').click();
  await expect(assembly.locator('[data-highlight=selected]')).toHaveCount(1);
  await expect(app.page.locator('.editor-selected-line')).toHaveCount(0);
});

test('Run names its kernel, meets expected values and reads numbers as asked', async ({ app }) => {
  const kernel = (name: string) =>
    `define amdgpu_kernel void @${name}(ptr addrspace(1) %out) {\n  store i32 255, ptr addrspace(1) %out\n  ret void\n}\n`;
  await app.paste(kernel('a') + kernel('b'));
  const run = await app.show('Run');
  await app.button('Launch').click();
  const launch = run.getByRole('textbox', { name: 'Launch file' });
  await expect(launch).toHaveValue(/"kernel": "a"/);
  await expect(launch).not.toHaveValue(/waveSize/);
  await launch.fill(JSON.stringify({ kernel: 'b', args: [{ type: 'i32', buffer: [0] }], expect: { 0: [255] } }));
  await app.button('Use this launch').click();
  await expect(run).toContainText('@b meets 1 expected value');
  await expect(run).toContainText('results of @b, which your launch names, and not of @a');
  await app.button('Buffers').click();
  await run.getByRole('combobox', { name: 'Show numbers as' }).selectOption('hex');
  await expect(run.getByRole('cell')).toHaveText('0xff');
});

test("the timeline's names are whole and do not overlap", async ({ app }) => {
  await app.choose('Examples', 'A loop that lanes leave one by one');
  const labels = (await app.show('Run')).locator('.timeline-label');
  await expect.poll(() => labels.count()).toBeGreaterThan(2);
  const boxes = await labels.evaluateAll((all) => all.map((label) => label.getBoundingClientRect().toJSON()));
  boxes.sort((a, b) => a.left - b.left);
  expect(boxes.filter((box, at) => at > 0 && box.left < boxes[at - 1].right)).toEqual([]);
});

test('a saved graph keeps its colours and its spaces in rsvg-convert', async ({ app }) => {
  const rsvg = (svg: string) => spawnSync('rsvg-convert', { input: svg, maxBuffer: 2 ** 26 });
  test.skip(spawnSync('rsvg-convert', ['--version']).error !== undefined, 'rsvg-convert is not installed');
  await expect(app.block('Flow')).toBeVisible();
  const download = app.page.waitForEvent('download');
  await app.choose('Save the graph', 'SVG');
  const svg = await readFile(await (await download).path(), 'utf8');
  const { stdout } = rsvg(svg);

  // A colour that it cannot read comes out black, and the light theme has none.
  const blackShare = await app.page.evaluate(async (base64) => {
    const image = await createImageBitmap(new Blob([Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0))]));
    const context = new OffscreenCanvas(image.width, image.height).getContext('2d')!;
    context.drawImage(image, 0, 0);
    const pixels = new Uint32Array(context.getImageData(0, 0, image.width, image.height).data.buffer);
    return pixels.filter((pixel) => (pixel & 0xffffff) === 0).length / pixels.length;
  }, stdout.toString('base64'));
  expect(blackShare).toBe(0);
  // No-break spaces are never dropped, so the two pictures are alike only if plain ones are kept.
  const unbreakable = svg.replace(/(?<=>)[^<]+/g, (text) => text.replaceAll(' ', '\u00a0'));
  expect(stdout.equals(rsvg(unbreakable).stdout)).toBe(true);
});
