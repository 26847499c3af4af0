import { expect, test } from 'vitest';
import { openWorkspace } from '../../testing/product/workspace.ts';
import { EXAMPLE_DUMP, EXAMPLES } from './index.ts';
import { loadShader, SHADER_EXAMPLES } from './shaders.ts';

test.each(EXAMPLES)('“$title” compiles, opens on a pass that changes it, and bisects clean', async ({ workspace }) => {
  const { engine, summary, step, place } = await openWorkspace(workspace);
  expect(summary.diagnostics.filter(({ severity }) => severity !== 'note')).toEqual([]);
  expect(step.changes).not.toEqual([]);
  const bisection = await engine.bisect({ function: place.function, launch: null, budget: null }, () => {});
  expect('firstBadStep' in bisection ? bisection.firstBadStep : null).toBeNull();
});

test.each(SHADER_EXAMPLES)('the shader “$title” compiles to GCN, with its DXIL on the way', async (shader) => {
  const { engine, summary } = await openWorkspace(await loadShader(shader));
  expect(summary.diagnostics).toEqual([]);
  expect(summary).toMatchObject({ firstFunction: 'main', resolved: { target: 'gfx1100' } });
  expect(engine.assembly({ function: 'main' })).toHaveProperty('summaries.0.vgprs');
  expect(engine.dxil({ function: 'main' })).toHaveProperty('container');
});

test('bisecting the example dump blames the pass that its menu item names', async () => {
  const { engine, steps, place } = await openWorkspace({ source: EXAMPLE_DUMP.text });
  const bisection = await engine.bisect({ function: place.function, launch: null, budget: null }, () => {});
  expect(bisection).toMatchObject({ firstBadStep: steps.findIndex(({ name }) => name === 'FixIrreduciblePass') });
});
