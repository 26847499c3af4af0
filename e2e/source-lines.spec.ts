import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, type Playground } from './playground.ts';

const FILES = {
  'main.hlsl': `#include "noise.hlsli"
RWStructuredBuffer<uint> Out;
[numthreads(8, 1, 1)] void main(uint lane : SV_GroupIndex) {
  uint2 colour = uint2(lane * 77, lane * 91);
  for (uint i = 0; i < 2 + lane % 3; i++)
    colour = colour.yx + scramble(colour.x + i);
  Out[lane] = colour.x ^ colour.y;
}
`,
  'noise.hlsli': 'uint scramble(uint seed) {\n  return seed * 2654435761u;\n}\n',
};

const shownTab = (app: Playground) => app.page.locator('.file-tab [aria-current=true]');
const cost = (app: Playground, line: number) => app.page.locator(`.line-cost[data-line="${line}"]`);

test.beforeEach(async ({ app }, info) => {
  mkdirSync(info.outputDir, { recursive: true });
  for (const [name, text] of Object.entries(FILES)) writeFileSync(join(info.outputDir, name), text);
  await app.open(Object.keys(FILES).map((name) => join(info.outputDir, name)));
  await expect(app.view('Assembly')).toContainText('0x9e3779b1');
});

test('a line marks its assembly, and an instruction shows its line in its file', async ({ app }) => {
  const multiply = app.view('Assembly').locator('.code-line', { hasText: '0x9e3779b1' });
  await app.source.getByText('scramble').click();
  await expect(multiply).toHaveAttribute('data-highlight', 'related');
  await app.source.getByText('77').click();
  await expect(multiply).not.toHaveAttribute('data-highlight');

  await multiply.click();
  await expect(shownTab(app)).toHaveText('noise.hlsli');
  await expect(app.page.locator('.editor-selected-text')).toBeVisible();
  await app.source.getByText('return').click();
  await expect(multiply).toHaveAttribute('data-highlight', 'related');
});

test("the gutter gives each line's cost, and keeps it by its line while the source has errors", async ({ app }) => {
  await expect(cost(app, 6)).toHaveAttribute('title', /^\d+ instructions, 1 of them from .*; at most \d+ VGPRs live/);
  const figures = await cost(app, 6).innerText();
  await app.focusEditor();
  await app.page.keyboard.press('ControlOrMeta+Home');
  await app.page.keyboard.insertText('oops\n');
  await expect(app.page.getByRole('list', { name: 'Problems' })).toBeVisible();
  await expect(cost(app, 7)).toHaveText(figures, { useInnerText: true });
  await expect(cost(app, 7)).toHaveAttribute('title', /^When it last compiled/);
  await app.paste('define void @f() {\n  ret void\n}\n');
  await expect(app.page.locator('.line-costs')).toHaveCount(0);
});

test("the peak and the stepper speak of the source's variables", async ({ app }) => {
  await expect(app.page.getByRole('region', { name: 'Live values' })).toContainText(/colour\.[xy]/);
  await app.pass('amdgpu-isel').click();
  const run = await app.show('Run');
  await app.button('Run the assembly').click();
  await app.button('Next block').click();
  await expect(run.locator('.wave-source')).toContainText(/scramble|for \(/);
  await expect(run.getByRole('rowheader', { name: /v\d+ colour\.y/ })).toBeVisible();
  await expect(app.page.locator('.editor-wave-line').first()).toBeVisible();
});
