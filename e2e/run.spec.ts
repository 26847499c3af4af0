import { expect, fixture, test } from './playground.ts';

test('one click runs a pasted kernel, and an edited launch runs too', async ({ app }) => {
  await app.paste(fixture('scale.ll'));
  await app.pass('input').click();
  const run = await app.show('Run');
  await app.button('Run').click();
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
  await app.button('Run').click();
  await expect(run.getByRole('alert')).toContainText('budget');
  await expect(run.getByRole('button', { name: /^Allow [\d,]+ steps/ })).toBeVisible();
});

test('bisecting our own pipeline blames nothing, and says what it could not run', async ({ app }) => {
  await app.button('Bisect').click();
  await expect(app.page.getByRole('region', { name: 'Bisection' })).toContainText('No bad pass on these inputs');
  await expect(app.pass('structurizecfg').getByRole('img', { name: 'same' })).toBeVisible();
  await expect(app.pass('amdgpu-isel').getByRole('img', { name: 'unknown' })).toBeVisible();
});

test('a lecturer steps a wave through a Flow block and back, and shares that moment', async ({ app, freshVisit }) => {
  const run = await app.show('Run');
  await app.button('Step through one wave, lane by lane').click();
  await expect(app.block('entry')).toContainText('64 lanes');

  await app.block('halve').getByText('lshr').click();
  await app.button('Breakpoint on the selected line, or else here').click();
  await app.button('Continue to the next breakpoint').click();
  await expect(run).toContainText(/Next, in halve.*lshr/);
  await expect(app.block('Flow')).toContainText(/\d+ waiting/);
  const row = (name: string) => run.getByRole('row', { name: new RegExp(`^${name} `) }).getByRole('cell');
  const evenLanes = (await row('%n').allTextContents()).map((value) => (Number(value) % 2 === 0 ? '1' : '0'));
  await expect(row('EXEC')).toHaveText(evenLanes);

  const visitor = await freshVisit(await app.share());
  await expect(visitor.view('Run')).toContainText(/Next, in halve.*lshr/);

  await app.button('Previous instruction').click();
  await expect(run).toContainText(/Next, in entry.*64 of 64 lanes/);
});

test('the stepper runs the assembly, and shows loads in flight', async ({ app }) => {
  await app.pass('amdgpu-asm-printer').click();
  const run = await app.show('Run');
  await app.button('Step through one wave, lane by lane').click();
  await expect(run).toContainText('s_load_dword');
  await app.button('Next instruction').click();
  await expect(run).toContainText('in flight: lgkmcnt 1');
});

test('a graphics programmer finds what holds the registers, edits, and sees the count fall', async ({ app }) => {
  await app.choose('Examples', 'Values that hold registers');
  await expect(app.view('Assembly')).toContainText('spread:');
  const vgprs = async () => Number(await app.view('Assembly').getByRole('definition').first().textContent());
  const before = await vgprs();
  await app.button('Peak').click();
  const live = app.page.getByRole('region', { name: 'Live values' });
  await expect(live).toContainText(/%a.*line \d+.*v\d+ v\d+ v\d+ v\d+/);

  await app.focusEditor();
  await app.page.keyboard.press('ControlOrMeta+a');
  await app.page.keyboard.press('ControlOrMeta+c');
  await app.paste((await app.clipboard()).replaceAll('<4 x float>', '<2 x float>'));
  await expect.poll(vgprs).toBeLessThan(before);
});
