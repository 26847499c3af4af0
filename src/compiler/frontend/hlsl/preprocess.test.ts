import { describe, expect, it } from 'vitest';
import { hlslErrors, hlslFiles, readHlsl } from '../../../testing/shaders/hlsl.ts';
import { preprocessHlsl, type HlslOptions } from './index.ts';

function expanded(text: string, options: HlslOptions = {}, others?: Record<string, string>) {
  const { text: output, diagnostics } = preprocessHlsl(hlslFiles(text, others), options);
  expect(diagnostics).toEqual([]);
  return output
    .replace(/^#line.*/gm, '')
    .replace(/\s+/g, ' ')
    .trim();
}

describe('macros', () => {
  it.each([
    ['#define A B\n#define B A\nA B', 'A B'],
    ['#define f(x) x + f(x)\nf(f(1))', '1 + f(1) + f(1 + f(1))'],
    ['#define f(a) a*g\n#define g(a) f(a)\nf(2)(9)', '2*9*g'],
    ['#define F(x) x\nF F (1) F((a, b))', 'F 1 (a, b)'],
    ['#define S(x) #x\n#define T(x) S(x)\n#define N 4\nS(N  "a\\n") T(N)', '"N \\"a\\\\n\\"" "4"'],
    ['#define J(a, b, c) a##b##c\n#define N 4\nJ(float, N, ) J(, , x) J(1, , 2) J(<, <, =)', 'floatN x 12 <<='],
    ['#define V(a, ...) f(a, ##__VA_ARGS__)\nV(1) V(1, 2, 3)', 'f(1) f(1,2, 3)'],
    ['#define M -\n-M M-', '- - - -'],
    ['#define LO\\\nNG 1 + \\  \n 2\nLONG', '1 + 2'],
    ['#define F(x) [x]\nF(\n#if 0\na\n#else\nb\n#endif\n)', '[ b]'],
    ['#line 40 "x.h"\n__LINE__ __FILE__ __COUNTER__ __COUNTER__', '40 "x.h" 0 1'],
    ['#define A 1\n#pragma push_macro("A")\n#undef A\nA\n#pragma pop_macro("A")\nA', 'A 1'],
    ['\ufeff#define A 1\r\n// b \\\r\nc\r\nA /* d\r\n */ e', '1 e'],
  ])('%j', (text, result) => expect(expanded(text)).toBe(result));

  it('takes flags and the target', () => {
    const options = { defines: ['A', 'B=x=1'], profile: 'cs_6_5', version: '2018' } as const;
    expect(expanded('A B __SHADER_TARGET_STAGE __SHADER_TARGET_MINOR __HLSL_VERSION', options)).toBe('1 x=1 5 5 2018');
  });

  it('points at the use of a macro, and through it at the body', () => {
    const [{ span }] = readHlsl('#define IN oops\n#define OUT IN\nstatic int x = OUT;').diagnostics;
    const inner = { line: 2, expansion: { macro: 'IN', spelling: { line: 1, column: 12 } } };
    expect(span).toMatchObject({ line: 3, column: 16, expansion: { macro: 'OUT', spelling: inner } });
  });
});

describe('conditions', () => {
  it.each([
    ['-1 < 0u', false],
    ['1 || 1 / 0', true],
    ['(2 + 3) * 2 == 012 && ~0 == -1', true],
    ['UNKNOWN ? 0 : defined __hlsl_dx_compiler', true],
    ["'a' == 0x61", true],
    ['__has_include("main.hlsl") && !__has_include(<none.h>)', true],
  ])('%s', (condition, holds) => {
    expect(expanded(`#if ${condition}\nyes\n#elif 1\nno\n#else\ndon't\n#endif`)).toBe(holds ? 'yes' : 'no');
  });

  it.each([
    ['#if 1\n', '1: the conditional has no #endif'],
    ['#if 1 +\n#endif', '1: expected a value in the condition'],
    ['#if F(1)\n#endif', "1: function-like macro 'F' is not defined"],
    ['\n#error no way', '2: no way'],
    ['#define F(a, b) a\nF(1)', "2: the macro 'F' takes 2 arguments, but is given 1"],
  ])('reports %j', (text, error) => expect(hlslErrors(text)).toEqual([error]));
});

describe('includes', () => {
  it('looks beside the file, then beside its includers, then in the directories', () => {
    const files = {
      'lib/a.h': '#pragma once\n#include "b.h"\n#include "c.h"\n#include "d.h"\n#include <b.h>',
      'lib/b.h': 'near',
      'b.h': 'wrong',
      'c.h': 'includer',
      'inc/d.h': 'listed',
      'inc/b.h': 'angled',
    };
    const text = '#include "lib\\a.h"\n#define AGAIN "./inc/../lib/a.h"\n#include AGAIN';
    expect(expanded(text, { includeDirectories: ['inc'] }, files)).toBe('near includer listed angled');
  });

  it('names a missing file, and says nothing of what follows from it', () => {
    expect(hlslErrors('#include "gone.h"\nLight l;')).toEqual(["1: the included file 'gone.h' was not found"]);
  });

  it('reads a file again once it has changed', () => {
    expect(['a', 'b'].map((text) => expanded('#include "x.h"', {}, { 'x.h': text }))).toEqual(['a', 'b']);
  });
});
