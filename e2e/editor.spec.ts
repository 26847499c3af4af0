import { expect, fixture, test } from './playground.ts';

test.beforeEach(async ({ app }) => {
  await app.paste(fixture('scale.ll'));
  await expect(app.block('write')).toBeVisible();
});

test('a hover gives the type and the meaning', async ({ app }) => {
  await app.source.getByText('mul', { exact: true }).hover();
  await expect(app.page.locator('.monaco-hover:visible')).toContainText('integer product');
});

test('go to definition, and references', async ({ app }) => {
  await app.putCaret(13, 15);
  await app.page.keyboard.press('F12');
  await expect(app.page.locator('.active-line-number')).toHaveText('11');
  await app.putCaret(5, 5);
  await app.page.keyboard.press('Shift+F12');
  await expect(app.page.locator('.peekview-title')).toContainText('References (5)');
});

test('renaming changes every use', async ({ app }) => {
  await app.putCaret(11, 5);
  await app.page.keyboard.press('F2');
  await app.page.locator('.rename-input').fill('%product');
  await app.page.keyboard.press('Enter');
  await expect(app.block('write')).toContainText('store i32 %product');
  await expect(app.source).not.toContainText('%scaled');
});

test('the outline lists blocks, and a block folds', async ({ app }) => {
  await app.page.keyboard.press('ControlOrMeta+Shift+o');
  await expect(app.page.locator('.quick-input-list')).toContainText(/@scale.*entry.*write.*done/);
  await app.page.keyboard.press('Escape');
  await app.putCaret(11, 5);
  await app.page.keyboard.press(process.platform === 'darwin' ? 'Meta+Alt+[' : 'Control+Shift+[');
  await expect(app.source).not.toContainText('1001');
  await expect(app.source).toContainText('%unused');
});

test('completion offers the values in scope', async ({ app }) => {
  await app.putCaret(14, 1);
  await app.page.keyboard.press('Enter');
  await app.page.keyboard.press('ArrowUp');
  await app.page.keyboard.type('  %more = add i32 1, %sca', { delay: 30 });
  await expect(app.page.locator('.suggest-widget')).toContainText('%scaled');
  await app.page.keyboard.press('Tab');
  await expect(app.source).toContainText(/1,\s%scaled/);
});

test('a rename says why it is refused, and a completion replaces the whole word', async ({ app }) => {
  await app.paste('define i32 @f(i32 %alpha, i32 %beta) {\n  ret i32 %alxyz\n}\n');
  await app.putCaret(1, 21);
  await app.page.keyboard.press('F2');
  await app.page.getByRole('textbox', { name: /^Rename input/ }).fill('%beta');
  await app.page.keyboard.press('Enter');
  await expect(app.page.getByText('Not renamed. %beta is already in use').first()).toBeVisible();

  await app.source.getByText('%alxyz').click({ position: { x: 22, y: 5 } });
  await app.page.keyboard.press('Control+Space');
  await expect(app.page.locator('.suggest-widget')).toContainText('%alpha');
  await app.page.keyboard.press('Tab');
  await expect(app.source).toContainText(/ret\si32\s%alpha\s*}/);
});
