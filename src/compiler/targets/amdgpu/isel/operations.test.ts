import { expect, test } from 'vitest';
import { MAIN_PROCESSORS } from '../../../../testing/amdgpu/compile.ts';
import { miscompiledOperations } from '../../../../testing/amdgpu/operation-kernels.ts';
import { OPERATION_SUITES } from '../../../../testing/amdgpu/operation-suites.ts';

const SPREADS = ['divergent', 'uniform', 'mixed'] as const;
const SAMPLE_STEP = 5;

// A sample: the whole table, on every target and with every spread, takes minutes.
test.each(OPERATION_SUITES.map((suite, index) => ({ ...suite, index })))(
  'operations on $type agree with the interpreter',
  ({ index, ...suite }) => {
    const operations = suite.operations.filter(
      (_, at) => suite.operations.length < 20 || (at + index) % SAMPLE_STEP === 0,
    );
    const target = MAIN_PROCESSORS[index % MAIN_PROCESSORS.length];
    expect(miscompiledOperations({ ...suite, operations }, SPREADS[index % SPREADS.length], { target })).toEqual([]);
  },
  30_000,
);
