import { expect, fixture, test } from './playground.ts';

test('a pasted kernel runs on made-up inputs, and an edited launch runs too', async ({ app }) => {
  await app.paste(fixture('scale.ll'));
  await app.pass('input').click();
  const run = await app.show('Run');
  await app.button('Buffers').click();
  await expect(run.getByRole('row').first()).toContainText('100120023003');

  await app.button('Launch').click();
  const launch = { workgroupSize: [8], args: [{ type: 'i32', buffer: [7, 7] }] };
  await run.getByRole('textbox', { name: 'Launch file' }).fill(JSON.stringify(launch));
  await app.button('Use this launch').click();
  await expect(run.getByRole('alert')).toContainText(/lane 2[^]*store i32 %scaled[^]*line 13/i);

  await run.getByRole('textbox', { name: 'Launch file' }).fill('{ "args": 3 }');
  await app.button('Use this launch').click();
  await expect(run).toContainText('expected a list of arguments');
});

test('an endless loop spends its budget, which can be raised', async ({ app }) => {
  await app.paste('define void @spin() {\n  br label %loop\nloop:\n  br label %loop\n}\n');
  await expect(app.block('loop')).toBeVisible();
  const run = await app.show('Run');
  await expect(run.getByRole('alert')).toContainText('budget');
  await expect(run.getByRole('button', { name: /^Allow [\d,]+ steps/ })).toBeVisible();
});

test('bisecting our own pipeline blames nothing, and says what it could not run', async ({ app }) => {
  await app.button('Bisect').click();
  await expect(app.page.getByRole('region', { name: 'Bisection' })).toContainText('No bad pass on these inputs');
  await expect(app.pass('structurizecfg').getByRole('img', { name: 'same' })).toBeVisible();
  await expect(app.pass('amdgpu-isel').getByRole('img', { name: 'unknown' })).toBeVisible();
});

test('a click on a line’s number sets a breakpoint', async ({ app }) => {
  await app.page.getByRole('tab', { name: 'Run' }).first().click();
  await expect(app.view('Run')).toContainText('Next, in entry');
  await app.view('Diff').locator('.code-line', { hasText: '%odd.inv = xor' }).locator('.code-number').click();
  await app.button('Continue to the next breakpoint').click();
  await expect(app.view('Run')).toContainText(/Next, in entry%odd.inv = xor/);
});

test('the stepper runs the assembly, and shows loads in flight', async ({ app }) => {
  await app.pass('amdgpu-isel').click();
  const run = await app.show('Run');
  await app.button('Run the assembly').click();
  await expect(run).toContainText('s_load_dword');
  await app.button('Next instruction').click();
  await expect(run.getByRole('list', { name: 'In flight' })).toContainText(/lgkmcnt\s*s_load_dword/);
});
