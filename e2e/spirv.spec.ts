import { fileURLToPath } from 'node:url';
import { expect, test } from './playground.ts';

test('a SPIR-V binary opens as text, compiles, and travels in a link', async ({ app, freshVisit }) => {
  await app.drop(fileURLToPath(new URL('../src/testing/fixtures/vulkan/atomics.spv', import.meta.url)));
  await expect(app.source).toContainText('OpCapability Shader');
  const visitor = await freshVisit(await app.share());
  await expect(visitor.status).toContainText('SPIR-V, compute shader');
  await expect(await visitor.show('Assembly')).toContainText('VGPRs');
});
