import { expect, test } from 'vitest';
import { demangle, titlesOf } from './index.ts';

test.each([
  ['_Z5saxpyfPKfPfj', 'saxpy(float, float const*, float*, unsigned int)'],
  ['_ZN3gpu6reduceIfLi256EEEvPT_S2_', 'gpu::reduce<float, 256>(float*, float*)'],
  ['_ZZ4mainENKUliE_clEi', "main::'lambda'(int)::operator()(int) const"],
  ['_Z3dotDv4_fS_', 'dot(float vector[4], float vector[4])'],
  ['_Z4fillIXplLi1ELi2EEEvv', 'fill…'],
  ['\x01?shade@Light@@QAAMM@Z', 'Light::shade'],
  ['main', undefined],
  ['_Z99short', undefined],
])('%s', (symbol, name) => {
  expect(demangle(symbol)).toBe(name);
});

test('tells overloads apart', () => {
  const titles = titlesOf(['\x01?f@@YAMM@Z', '\x01?f@@YAHH@Z']);
  expect(new Set(titles.values()).size).toBe(2);
});
