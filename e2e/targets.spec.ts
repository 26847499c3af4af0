import { expect, test } from './playground.ts';

const FOR_GFX908 = `target triple = "amdgcn-amd-amdhsa"
define amdgpu_kernel void @fill(ptr addrspace(1) %out) "target-cpu"="gfx908" {
  store i32 7, ptr addrspace(1) %out
  ret void
}`;

test('a processor that we lack is an error, and one click takes the nearest', async ({ app }) => {
  const picker = app.page.getByRole('combobox', { name: 'Target' });
  await app.paste(FOR_GFX908);
  await expect(app.status).toContainText('1 problem');
  await expect(picker.locator('option:checked')).toHaveText('Auto (gfx908)');

  const assembly = await app.show('Assembly');
  await expect(assembly).toContainText('no backend for gfx908');
  await assembly.getByRole('button', { name: 'Compile for gfx90a' }).click();
  await expect(picker).toHaveValue('gfx90a');
  await expect(assembly).toContainText('global_store_dword');
  await expect(app.status).toContainText('0 problems');
});
