import { readFile } from 'node:fs/promises';
import { AxeBuilder } from '@axe-core/playwright';
import type { Locator } from '@playwright/test';
import { expect, fixture, test, type Playground } from './playground.ts';

const DIAMOND = '# a diamond\na -> b, c # splits\nb -> d\nc -> d\n';

function blockIn(pane: Locator, name: string) {
  const title = pane.page().locator('.block-name', { hasText: new RegExp(`^(. )?${name}$`) });
  return pane.locator('.block').filter({ has: title });
}

async function expectSource(app: Playground, text: string) {
  const lines = app.source.locator('.view-line');
  const read = () =>
    lines.evaluateAll((all: HTMLElement[]) =>
      all.sort((a, b) => a.offsetTop - b.offsetTop).map((line) => line.textContent.replaceAll('\u00a0', ' ')),
    );
  await expect.poll(async () => (await read()).join('\n')).toBe(text);
}

/** Hovering waits until what glides has come to rest. */
async function drag(app: Playground, from: Locator, to: Locator) {
  await to.hover({ trial: true });
  await from.hover();
  await app.page.mouse.down();
  await to.hover({ force: true });
  await app.page.mouse.up();
}

test('an edge list is typed, and its problems and selection show at their lines', async ({ app }) => {
  await app.paste(DIAMOND);
  await expect(app.page.getByRole('heading', { name: 'Edge list' })).toBeVisible();
  await expect(app.selectedPass).toContainText('input');
  await app.block('c').locator('.block-name').click();
  await expect(app.page.locator('.editor-selected-line')).toHaveCount(1);
  await app.source.getByText('b', { exact: true }).last().click();
  await expect(app.block('b')).toHaveAttribute('data-highlight', 'selected');

  await app.page.keyboard.press('ControlOrMeta+End');
  await app.page.keyboard.type('d -> e f');
  await expect(app.page.locator('.problems')).toContainText("expected '->', ',' or '[divergent]', not 'f'");
  await app.page.keyboard.press('Backspace');
  await app.page.keyboard.type(', f [divergent]');
  await expect(app.view('CFG')).toContainText('divergent branch');
  await expect(await app.show('Assembly')).toContainText('s_and_saveexec');
});

test('the pointer edits the graph, the text follows, and undo goes back', async ({ app }) => {
  await app.paste(DIAMOND);
  const handle = (name: string) => app.page.locator('.block-handle', { hasText: `from ${name},` });
  await drag(app, handle('b'), app.block('c'));
  await expectSource(app, DIAMOND.replace('b -> d', 'b -> d, c'));
  await app.button('Divergent branch').click();
  await expectSource(app, DIAMOND.replace('b -> d', 'b -> d, c [divergent]'));

  await handle('d').click();
  await app.block('e').locator('.block-name').dblclick();
  await app.page.keyboard.type('the end');
  await app.page.keyboard.press('Enter');
  await expectSource(app, '# a diamond\na -> b, c # splits\nb -> d, c [divergent]\nc -> d\nd -> "the end"\n');

  const edge = app.page.locator('.edge-handle', { hasText: 'c → d' });
  await app.block('the end').hover();
  const onEdge = await edge.evaluate((path: SVGPathElement) => {
    const { x, y } = path.getPointAtLength(8).matrixTransform(path.getScreenCTM()!);
    return { x, y };
  });
  await app.page.mouse.move(onEdge.x, onEdge.y);
  await app.page.mouse.down();
  await app.block('the end').hover({ force: true });
  await app.page.mouse.up();
  await expect(app.source).toContainText('c -> "the end"');

  await app.focusEditor();
  for (let undone = 0; undone < 5; undone++) await app.page.keyboard.press('ControlOrMeta+z');
  await expectSource(app, DIAMOND);
});

test('the keyboard edits the graph, with the source hidden', async ({ app }) => {
  await app.paste(DIAMOND);
  await app.button('Hide the source').click();
  const picked = app.page.getByRole('combobox', { name: 'Block to edit' });
  await picked.selectOption({ label: 'd' });
  await app.choose('Edges', 'To b');
  await expect(app.view('CFG')).toContainText('retreating edge');
  await app.page.getByRole('img', { name: /^Control-flow graph/ }).focus();
  await app.page.keyboard.press('n');
  await expect(app.block('e')).toHaveAttribute('data-highlight', 'selected');
  await app.page.keyboard.press('k');
  await app.page.keyboard.press('k');
  await app.page.keyboard.press('Delete');
  await expect(app.block('c')).toHaveCount(0);
  await app.page.keyboard.press('ControlOrMeta+z');
  await expect(app.block('c')).toBeVisible();
  await app.page.keyboard.press('s');
  await expectSource(app, `${DIAMOND}d -> b, e\n`);
});

test('a tree shares the selection, marks what a step changed, travels in links and saves as TikZ', async ({
  app,
  freshVisit,
}) => {
  await app.paste('a_1 -> b, c [divergent]\nb -> d\nc -> d');
  await app.page.getByRole('combobox', { name: 'Overlay' }).selectOption({ label: 'Dominator tree' });
  const tree = app.page.locator('.tree-pane');
  await expect(tree.getByRole('img')).toHaveAccessibleName(/Below a_1: b, c, d\./);
  await blockIn(tree, 'c').click();
  await expect(blockIn(app.page.locator('.graph-pane'), 'c')).toHaveAttribute('data-highlight', 'selected');
  const { violations } = await new AxeBuilder({ page: app.page }).include('.graph-and-tree').analyze();
  expect(violations.filter(({ impact }) => impact === 'serious' || impact === 'critical')).toEqual([]);

  const download = app.page.waitForEvent('download');
  await app.choose('Save the tree', 'TikZ');
  expect(await readFile(await (await download).path(), 'utf8')).toContain(String.raw`a\symbol{95}1`);

  await app.pass('structurizecfg').click();
  await tree.getByRole('combobox').selectOption('post-dominators');
  const other = (await freshVisit(await app.share())).page.getByRole('region', { name: 'Post-dominator tree' });
  await expect(blockIn(other, 'Flow')).toHaveAttribute('data-change', 'added');
  await expect(blockIn(other, 'a_1')).toHaveAttribute('data-change', 'changed');

  await app.pasteOutside(fixture('miscompile.txt'));
  await app.page.getByRole('combobox', { name: 'Overlay' }).selectOption({ label: 'Control dependence' });
  await expect(tree.getByRole('img')).toHaveAccessibleName(/Below \(start\): \w/);
});

test('a pass that the pipeline lacks can be stepped through, after what it needs', async ({ app }) => {
  await app.choose('Examples', 'Three-address code');
  await app.button('Step through').click();
  await app.page.getByRole('combobox', { name: 'Algorithm' }).selectOption('sccp');
  await expect(app.selectedPass).toContainText('sccp');
  await expect(app.pass('mem2reg')).toBeVisible();
  await expect(app.page.getByRole('table', { name: /^Lattice/ })).toBeVisible();
});

test('three-address code opens before SSA and runs, and DOT opens', async ({ app }) => {
  await app.choose('Examples', 'Three-address code');
  await expect(app.view('Diff')).toContainText('%steps = alloca i32');
  await app.source.getByText('even:').click();
  await expect(app.block('even')).toHaveAttribute('data-highlight', 'selected');
  await app.show('Run');
  await app.button('Buffers').click();
  await expect(app.view('Run')).toContainText('result');

  await app.choose('Examples', 'A graph in DOT');
  await expect(app.view('CFG')).toContainText('retreating edge');
  await expect(app.page.getByRole('group', { name: 'Edit the graph' })).toHaveCount(0);
});
