import { expect, test } from 'vitest';
import { testMachineCases } from '../../../../testing/amdgpu/machine-cases.ts';
import { amdgpuPasses } from '../pipeline.ts';

const CASES = import.meta.glob<string>('./cases/*.mir', { query: '?raw', import: 'default', eager: true });

testMachineCases(CASES);

test('every pass over machine code has a file', () => {
  const tested = Object.values(CASES).flatMap((text) => /^; PASSES: (.*)/m.exec(text)![1].split(','));
  const untested = amdgpuPasses.filter(({ unit, name }) => unit === 'machine' && !tested.includes(name));
  // Selection starts from IR. Relaxation takes a branch over 128 kB of code, which late.test.ts builds.
  expect(untested.map(({ name }) => name)).toEqual(['amdgpu-isel', 'branch-relaxation']);
});
