import { expect, test } from 'vitest';
import { holdersOf, vgprsByLine } from './holders.ts';

test('registers are grouped by their source line, named as the user sees them, and the largest come first', () => {
  const source = [
    'define void @main(ptr %out) {',
    '  %7 = call float @dx.op.unary.f32(i32 25, float %6)  ; Rsqrt(value)',
    '  %8 = call %dx.types.ResRet.f32 @dx.op.rawBufferLoad.f32(i32 139, %dx.types.Handle %1)',
  ];
  const holders = holdersOf(
    [
      { register: 'v0', sourceLine: 2 },
      { register: 'v1', sourceLine: 3, name: 'loaded' },
      { register: 'v2', sourceLine: 3 },
      { register: 'vcc_lo' },
      { register: 's0', sourceLine: 1, name: 'out' },
    ],
    source,
  );
  expect(holders.map(({ name, operation, registers }) => [name, operation, ...registers])).toEqual([
    ['%8', 'rawBufferLoad', 'v1', 'v2'],
    ['%7', 'Rsqrt', 'v0'],
    ['temporary', undefined, 'vcc_lo'],
    ['%out', 'input', 's0'],
  ]);
  expect([...vgprsByLine(holders)]).toEqual([
    [3, 2],
    [2, 1],
  ]);
});
