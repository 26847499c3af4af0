import { writeFileSync } from 'node:fs';
import { chainOfBlocks } from '../src/testing/ir/large-inputs.ts';
import { expect, fixture, test } from './playground.ts';

test('the first visit shows a divergent kernel at structurizecfg', async ({ app }) => {
  await expect(app.selectedPass).toContainText('structurizecfg');
  await expect(app.source).toContainText('@collatz');
  await expect(app.block('Flow')).toHaveAttribute('data-change', 'added');
  await expect(app.view('CFG')).toContainText('divergent branch');
  await expect(app.view('Diff').locator('[data-change=added]').filter({ hasText: 'Flow:' })).toBeVisible();
  await expect(app.status).toContainText(/0 problems.*\d+ VGPRs/);
});

test('pasted IR reaches every view', async ({ app }) => {
  await app.paste(fixture('scale.ll'));
  await expect(app.page.getByRole('combobox', { name: 'Function' })).toHaveValue('@scale');
  await app.pass('input').click();
  await expect(app.block('write')).toContainText('mul i32 %lane, 1001');
  await expect(app.view('Diff')).toContainText('%unused = add');

  const assembly = await app.show('Assembly');
  await expect(assembly).toContainText('s_and_saveexec_b64');
  await expect(assembly).toContainText(/VGPRs\d+.*Occupancy\d+ of \d+ waves/);
  await app.button('Copy').click();
  expect(await app.clipboard()).toContain('s_endpgm');
});

test('the target and the wave size change the assembly', async ({ app }) => {
  const assembly = await app.show('Assembly');
  await app.page.getByRole('combobox', { name: 'Target' }).selectOption('gfx1030');
  await expect(assembly).toContainText('s_and_saveexec_b32');
  await app.page.getByRole('combobox', { name: 'Wave size' }).selectOption('64');
  await expect(assembly).toContainText('s_and_saveexec_b64');
  await app.page.getByRole('combobox', { name: 'Target' }).selectOption('none');
  await expect(assembly).toContainText('Choose a target');
});

test('arrow keys step through the passes, and unchanged ones unfold', async ({ app }) => {
  await app.passes.focus();
  await app.page.keyboard.press('ArrowDown');
  await expect(app.selectedPass).toContainText('si-annotate-control-flow');
  await expect(app.view('Diff')).toContainText('llvm.amdgcn.if');
  await app.page.keyboard.press('Home');
  await expect(app.selectedPass).toContainText('input');
  await expect(app.block('Flow')).toHaveCount(0);

  await app.passes.getByTitle(/fix-irreducible/).click();
  await app.pass('fix-irreducible').click();
  await expect(app.view('Diff')).toContainText('This pass changed nothing');
  await expect(app.view('Diff')).toContainText('%triple = mul');
});

test('a pipeline can be typed, extended and switched off', async ({ app }) => {
  await app.paste(fixture('scale.ll'));
  await app.setPipeline('dce');
  await app.pass('dce').first().click();
  await expect(app.view('Diff').locator('[data-change=removed]')).toContainText('%unused');
  await app.button('Inline diff').click();
  await expect(app.view('Diff').getByText('%low = icmp')).toHaveCount(1);

  await app.button('Pipeline: dce').click();
  await app.page.getByRole('combobox', { name: 'Add a pass' }).fill('mem2');
  await app.page.keyboard.press('Enter');
  await app.page.getByRole('checkbox', { name: 'dce' }).uncheck();
  await expect(app.page.getByRole('textbox', { name: '-passes=' })).toHaveValue('mem2reg');
  await app.page.keyboard.press('Escape');
  await app.button('Pipeline: mem2reg').click();
  await expect(app.page.getByRole('checkbox', { name: 'dce' })).not.toBeChecked();
  await app.page.getByRole('textbox', { name: '-passes=' }).fill('mem2rag');
  await expect(app.page.getByRole('dialog', { name: 'Pipeline' })).toContainText(/mem2rag.*mem2reg/);
});

test('a syntax error is marked at its line, and the last good output stays', async ({ app }) => {
  await app.paste(fixture('scale.ll').replace('mul i32', 'mull i32'));
  await expect(app.page.getByRole('list', { name: 'Problems' })).toContainText(/mull.*11:13/);
  await expect(app.page.locator('.squiggly-error').first()).toBeVisible();
  await expect(app.page.getByText('stale').first()).toBeVisible();
  await expect(app.block('Flow')).toBeVisible();

  await app.paste(fixture('scale.ll'));
  await expect(app.status).toContainText('0 problems');
  await expect(app.page.getByText('stale')).toHaveCount(0);
});

test('a pass that fails leaves the steps before it on show', async ({ app }) => {
  await app.paste('define ptr @f() {\n  %dead = add i32 1, 2\n  %p = freeze ptr undef\n  ret ptr %p\n}\n');
  await app.setPipeline('dce,igc-evaluate-freeze');
  await app.pass('igc-evaluate-freeze').click();
  await expect(app.view('Diff')).toContainText('igc-evaluate-freeze failed');
  await app.pass('dce').click();
  await expect(app.view('Diff').locator('[data-change=removed]')).toContainText('%dead');
});

test('a missing precondition offers its fix', async ({ app }) => {
  await app.choose('Examples', 'A switch lower-switch');
  await app.setPipeline('structurizecfg');
  await expect(app.view('Diff')).toContainText('Run lower-switch first');
  await app.page.getByRole('button', { name: /^Pipeline/ }).click();
  await app.page.getByRole('dialog').getByRole('button', { name: 'Run lower-switch first' }).click();
  await app.page.keyboard.press('Escape');
  await expect(app.pass('si-annotate-control-flow')).toBeVisible();
  await app.pass('structurizecfg').first().click();
  await expect(app.block('Flow')).toBeVisible();
});

test('any two steps can be compared, and so can a pinned result and another target', async ({ app }) => {
  await app.pass('input').click({ modifiers: ['Shift'] });
  await app.pass('si-annotate-control-flow').click();
  await expect(app.view('Diff')).toContainText('Compared with input');
  await expect(app.block('Flow')).toHaveAttribute('data-change', 'added');

  const assembly = await app.show('Assembly');
  await app.button('Pin').click();
  await app.page.getByRole('combobox', { name: 'Target' }).selectOption('gfx1030');
  await expect(assembly).toContainText('16 of 16 waves +6');
  await app.button('Show the differences').click();
  await expect(assembly).toContainText(/s_and_saveexec_b64[^]*s_and_saveexec_b32/);
});

test('a messy paste compiles, with a note of what was set aside', async ({ app }) => {
  const message = `Can you look at this?\n\n\`\`\`llvm\n${fixture('scale.ll')}\`\`\`\nThanks!\n`;
  await app.paste(message.replaceAll('\n', '\r\n').replaceAll('  ', '\u00a0\u00a0'));
  await expect(app.page.getByRole('combobox', { name: 'Function' })).toHaveValue('@scale');
  await expect(app.page.getByRole('list', { name: 'Problems' })).toContainText('Markdown code block');
  await expect(app.status).toContainText('0 problems');
});

test('hostile names stay text', async ({ app }) => {
  const name = '<img src=x onerror=alert(1)>';
  await app.paste(`define void @f() {\n  br label %"${name}"\n"${name}":\n  ret void\n}\n`);
  await expect(app.view('CFG')).toContainText(name);
  await expect(app.view('Diff')).toContainText(name);
  await expect(app.page.locator('main img')).toHaveCount(0);
});

test('steps that were fetched ahead are not shown once the source has changed', async ({ app }) => {
  const diff = app.view('Diff');
  await app.pass('amdgpu-isel').click();
  await expect(diff).toContainText('global_load_dword');
  await app.pass('input').click();
  await expect(diff).toContainText('mul i32 %n, 3');
  await app.page.keyboard.press(']');
  await expect(app.selectedPass).not.toContainText('input');
  await app.page.waitForTimeout(300);
  await app.source.locator('.view-line').filter({ hasText: 'mul i32 %n, 3' }).click();
  await app.page.keyboard.press('End');
  await app.page.keyboard.press('7');
  await expect(app.block('grow')).toContainText('mul i32 %n, 37');
  await app.pass('input').click();
  await expect(diff).toContainText('mul i32 %n, 37');
});

test('a slow compile shows its first steps while the rest are running', async ({ app }, info) => {
  const path = info.outputPath('long.ll');
  writeFileSync(path, `target triple = "amdgcn-amd-amdhsa"\n${chainOfBlocks(20_000)}`);
  await app.open(path);
  await expect(app.page.getByRole('listbox', { name: 'Steps so far' })).toContainText('input');
  await expect(app.view('Diff')).toContainText('The later passes are still running');
  await expect(app.view('Diff').locator('.code-line').first()).toBeVisible();
  await app.status.getByRole('button', { name: 'Cancel' }).click();
  await expect(app.view('Diff')).not.toContainText('still running');
});
