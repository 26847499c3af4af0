import { expect, it } from 'vitest';
import { hlslErrors } from '../../../testing/shaders/hlsl.ts';

const lines = (count: number, line: (at: number) => string) =>
  Array.from({ length: count }, (_, at) => line(at)).join('\n');
const body = (code: string) => `int f(int a) { ${code} return a; }`;

it.each([
  ['an include of itself', '#include "main.hlsl"', '#include is nested more than 200 deep'],
  ['a macro bomb', `${lines(40, (at) => `#define M${at} M${at + 1} M${at + 1}`)}\nM0`, 'more than 2,000,000 tokens'],
  [
    'a bomb of pasting',
    `#define J(a) a##a\n#define K(a) J(a)\n${'K('.repeat(60)}x${')'.repeat(60)}`,
    'more than 2,000,000 tokens',
  ],
  ['macro calls in macro calls', `#define F(x) x\n${'F('.repeat(300)}${')'.repeat(300)}`, 'nested more than 200 deep'],
  ['brackets', body(`${'('.repeat(5000)}a${')'.repeat(5000)};`), 'nested more than 200 deep'],
  ['blocks', body('{'.repeat(5000)), 'nested more than 200 deep'],
  ['casts that are not', body(`${'(int['.repeat(40)}1${']+1)'.repeat(40)};`), "'int' is a type"],
  ['a long sum', body(`a${' + a'.repeat(20000)};`), 'more than 800 operators'],
  ['a long else if', body('if (a) a++; else '.repeat(5000)), 'chained more than 800 long'],
  [
    'a class template',
    'template <int N> struct S { static const int v = S<N + 1>::v; }; static int x = S<0>::v;',
    'more than 100 deep',
  ],
  [
    'a function template',
    'template <int N> int g() { return g<N + 1>(); } static int x = g<0>();',
    'more than 100 deep',
  ],
  [
    'a branching template',
    'template <int N> int g() { return g<2 * N>() + g<2 * N + 1>(); } static int x = g<1>();',
    '10,000 instances',
  ],
  [
    'a struct that doubles',
    `struct S0 { int a; };\n${lines(60, (at) => `struct S${at + 1} { S${at} a, b; };`)}`,
    '16,777,216 components',
  ],
  [
    'a default argument that calls its function',
    'struct S { static int g(int a = g()) { return a; } }; static int x = S::g();',
    'depends on itself',
  ],
  ['endless errors', body('b;\n'.repeat(500)), 'stopping after 100 errors'],
])('refuses %s', (_, text, message) => {
  expect(hlslErrors(text).join('\n')).toContain(message);
});

it('accepts what is just within the limits', () => {
  expect(hlslErrors(body(`${'abs('.repeat(190)}a${')'.repeat(190)}; a${' + a'.repeat(780)};`))).toEqual([]);
  expect(hlslErrors(body(`${'if (a) { a++; } else '.repeat(390)};`))).toEqual([]);
  const count =
    'template <int N> struct S { static const int v = S<N - 1>::v + 1; }; template <> struct S<0> { static const int v = 0; };';
  expect(hlslErrors(`${count} _Static_assert(S<95>::v == 95, "");`)).toEqual([]);
});
