import { expect, shaderPath, test } from './playground.ts';

test('a dropped container reaches its GCN assembly, with a word on drivers', async ({ app }) => {
  await app.drop(shaderPath('point_lights.ps.dxil'), 'lights.cso');
  await expect(app.source).toContainText('@dx.op.');
  const assembly = app.view('Assembly');
  await expect(assembly).toContainText('At the peak');
  await assembly.getByRole('button', { name: 'Hide the live values' }).click();
  await expect(assembly).toContainText('lds_param_load');
  await expect(assembly).toContainText('a driver’s will differ');

  await app.page.getByRole('combobox', { name: 'Target' }).selectOption('dxil');
  for (const heading of ['; Inputs', '; Outputs', '; Bindings'])
    await expect(assembly.getByText(heading)).toBeInViewport();
});

test('the dxil target shows bindings, and its container downloads and opens again', async ({ app }) => {
  await app.choose('Examples', 'from LLVM IR to DXIL');
  await expect(app.view('Assembly')).toContainText(/Bindings.*u0/);
  await expect(app.view('Assembly').locator('.token-global').first()).toBeAttached();

  const download = app.page.waitForEvent('download');
  await app.button('Download the container').click();
  expect((await download).suggestedFilename()).toBe('main.dxil');
  await app.open(await (await download).path());
  await expect(app.status).toContainText('DXIL');
  await expect(app.view('Assembly')).toContainText(/VGPRs\d+.*LDS128 B/);
});

test('a shader among the examples is HLSL, and a compute shader runs', async ({ app }) => {
  await app.choose('Examples', 'Compaction');
  await expect(app.source).toContainText('WaveActiveCountBits');
  const run = await app.show('Run');
  await expect(run).toContainText('32 of 32 lanes');
  await app.button('Next block').click();
  await expect(run).toContainText('1 of 32 lanes');
});
