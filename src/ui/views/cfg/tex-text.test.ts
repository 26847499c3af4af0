import { expect, test } from 'vitest';
import { escapeTex } from './tex-text.ts';

test('a name has nothing left that TeX would act on', () => {
  const ascii = String.fromCharCode(...Array.from({ length: 128 }, (_, code) => code));
  const escaped = escapeTex(`${ascii}\\input{x}^^5c`);
  expect(escaped.replace(/\\symbol\{\d+\}|\\ /g, '')).not.toMatch(/[\\{}$&#^_%~\n]/);
  expect(escapeTex('a_1 --b')).toBe(String.raw`a\symbol{95}1\ -{}-b`);
});
