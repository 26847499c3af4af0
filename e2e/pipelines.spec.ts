import { readFileSync } from 'node:fs';
import { deflateSync } from 'node:zlib';
import { expect, shaderPath, test } from './playground.ts';

const UNOPTIMISED = `define internal i32 @helper(i32 %x) {
  ret i32 %x
}
define amdgpu_kernel void @k(ptr addrspace(1) %out) {
  %slot = alloca i32, addrspace(5)
  %dead = add i32 1, 2
  store i32 1, ptr addrspace(5) %slot
  %one = load i32, ptr addrspace(5) %slot
  %result = call i32 @helper(i32 %one)
  store i32 %result, ptr addrspace(1) %out
  ret void
}
`;

test('the automatic choice is named, and a chosen pipeline runs exactly', async ({ app }) => {
  await app.paste(UNOPTIMISED);
  await expect(app.passes).toContainText(/Added by Auto.*sroa.*Backend/);
  await expect(app.page.getByRole('combobox', { name: 'Function' })).toHaveValue('@k');

  await app.button('Pipeline: Auto (O2)').click();
  await expect(app.button('Auto')).toHaveAttribute('aria-pressed', 'true');
  for (const sroa of await app.page.getByRole('checkbox', { name: 'sroa' }).all()) await sroa.uncheck();
  await app.page.keyboard.press('Escape');
  await app.page.getByRole('searchbox', { name: 'Filter passes' }).fill('sroa');
  await expect(app.page.getByText('No pass has that in its name.')).toBeVisible();
  await app.page.getByRole('searchbox', { name: 'Filter passes' }).clear();

  await app.page.getByRole('button', { name: /^Pipeline/ }).click();
  await app.button('None').click();
  await expect(app.passes).toContainText(/^inputBackend/);
});

test('a link of version 0.1.0 shows the passes and the selection that it did, and clears a mark on made code', async ({
  app,
  origin,
}) => {
  const workspace = { source: `; RUN: opt -passes=gvn\n${UNOPTIMISED}`, pipeline: 'dce', function: 'k', selection: 10 };
  const withMadeMark = { ...workspace, breakpoints: [20] };
  const payload = deflateSync(JSON.stringify({ app: '0.1.0', workspace: withMadeMark })).toString('base64url');
  await app.page.goto(`${origin}#v1/${payload.length}/${payload}`);
  await expect(app.button('Pipeline: dce + O2')).toBeVisible();
  await expect(app.view('Diff').locator('[data-highlight=selected]').first()).toContainText('store i32 1,');
  await expect(app.page.getByText('is cleared')).toBeVisible();
});

test("a pasted test opens on its RUN line's pass", async ({ app }) => {
  await app.paste(`; RUN: opt -S -mtriple=amdgcn-- -passes=dce < %s | FileCheck %s\n${UNOPTIMISED}`);
  await expect(app.button('Pipeline: Auto (RUN line)')).toBeVisible();
  await expect(app.page.getByRole('list', { name: 'Problems' })).toContainText(
    'sets the pipeline (dce) and the target (none)',
  );
  await expect(app.view('Diff').locator('[data-change=removed]')).toContainText('%dead');
  await expect(app.status).toContainText('0 problems');
  await app.button('Pipeline: Auto (RUN line)').click();
  await app.button('Copy as a command line').click();
  await expect.poll(() => app.clipboard()).toBe("reconverge opt input.ll -mtriple=amdgcn-- -S -passes='dce'");
});

test("a test of a DXC pass opens on the graph, and promises no backend's output", async ({ app }) => {
  await app.pasteOutside(`; RUN: %dxopt %s -dce -S\n${readFileSync(shaderPath('compact.cs.ll'), 'utf8')}`);
  await app.button('Pipeline: Auto (RUN line)').click();
  await expect(app.view('CFG').locator('.block').first()).toBeVisible();
  await app.button('None').click();
  await expect(app.page.getByText('No backend follows them.')).toBeVisible();
});

test('a typo in the pipeline is not blamed on the source', async ({ app }) => {
  await app.setPipeline('dcee');
  await expect(app.page.getByRole('alert').filter({ hasText: 'The pipeline has an error' })).toContainText('dcee');
  await expect(app.page.getByRole('list', { name: 'Problems' })).toHaveCount(0);
  await app.button('Edit the pipeline').click();
  await expect(app.page.getByRole('textbox', { name: '-passes=' })).toHaveValue('dcee');
});

test('the focus goes with a pass that is moved by keyboard', async ({ app }) => {
  await app.setPipeline('dce,gvn,sccp');
  await app.button('Pipeline: 3 passes').click();
  await app.button('Move dce down').focus();
  for (let press = 0; press < 3; press++) await app.page.keyboard.press('Enter');
  await expect(app.page.getByRole('textbox', { name: '-passes=' })).toHaveValue('gvn,sccp,dce');
  await expect(app.button('Move dce down')).toBeFocused();
});

test('only a step that can go on is offered as a source', async ({ app }) => {
  await expect(app.button('Make this step the source')).toBeEnabled();
  await app.pass('si-annotate-control-flow').click();
  await expect(app.button('Make this step the source')).toHaveAttribute('title', /already annotated/);
  await expect(app.button('Make this step the source')).toBeDisabled();
});
