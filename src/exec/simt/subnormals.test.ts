import { describe, expect, test } from 'vitest';
import { Reference } from '../../engine/bisect/reference.ts';
import { compileToGcn } from '../../testing/amdgpu/compile.ts';
import { launchOf, runIr } from '../../testing/ir/behaviour.ts';
import { parseIr, transform } from '../../testing/ir/text.ts';
import { resultElements } from '../launch/results.ts';
import { emulate } from '../wave/emulate.ts';
import { interpret } from './interpret.ts';

const FORMATS = {
  half: { element: 'f16', least: 2 ** -14 },
  float: { element: 'f32', least: 2 ** -126 },
  double: { element: 'f64', least: 2 ** -1022 },
} as const;

/** Each line computes `%r` from `%x` and `%y`, and has a row of `%out` to itself. */
function kernel(type: string, attributes: string, lines: string[], rest = ''): string {
  const rows = lines.map(
    (line, row) => `${line.replaceAll('T', type).replaceAll(/%([rt])\b/g, `%$1${row}`)}
  %p${row} = getelementptr [64 x ${type}], ptr addrspace(1) %out, i32 ${row}, i32 %id
  store ${type} %r${row}, ptr addrspace(1) %p${row}`,
  );
  return `target triple = "amdgcn-amd-amdhsa"
define amdgpu_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %in) ${attributes} {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %i = and i32 %id, 7
  %j = lshr i32 %id, 3
  %px = getelementptr ${type}, ptr addrspace(1) %in, i32 %i
  %py = getelementptr ${type}, ptr addrspace(1) %in, i32 %j
  %x = load ${type}, ptr addrspace(1) %px
  %y = load ${type}, ptr addrspace(1) %py
  ${rows.join('\n  ')}
  ret void
}
${rest.replaceAll('T', type)}`;
}

function launchFor(type: keyof typeof FORMATS, rows: number) {
  const { element, least } = FORMATS[type];
  const inputs = [-least / 4, least / 2, least, 1.5 * least, -0.25, 3, 1024, 0.25 / least];
  const args = [Array(64 * rows).fill(0), inputs].map((buffer) => ({ type: element, buffer }));
  return launchOf({ kernel: 'k', workgroupSize: [64, 1, 1], args });
}

const LANE = { subnormalTimesLarge: 8 * 6, leastTimesQuarter: 8 * 4 + 2 };
const [KEPT_PRODUCT, KEPT_RESULT] = [Math.fround(-(2 ** -118)), -(2 ** -128)];

test.each([
  ['', KEPT_PRODUCT, KEPT_RESULT],
  ['"denormal-fp-math"="preserve-sign"', -0, -0],
  ['"denormal-fp-math"="preserve-sign" "denormal-fp-math-f32"="ieee,ieee"', KEPT_PRODUCT, KEPT_RESULT],
  ['"denormal-fp-math-f32"="preserve-sign,ieee"', KEPT_PRODUCT, -0],
  ['"denormal-fp-math-f32"="ieee,preserve-sign"', -0, KEPT_RESULT],
  ['"denormal-fp-math-f32"="positive-zero,positive-zero"', 0, 0],
  ['"denormal-fp-math"="dynamic"', KEPT_PRODUCT, KEPT_RESULT],
  ['denormal_fpenv(preservesign)', -0, -0],
  ['denormal_fpenv(ieee, float: ieee|preservesign)', -0, KEPT_RESULT],
])('a product under %s', (attributes, ofSubnormal, tiny) => {
  const [results] = Object.values(runIr(kernel('float', attributes, ['%r = fmul T %x, %y']), launchFor('float', 1)));
  expect(Object.values(LANE).map((lane) => Math.fround(Number(results[lane])))).toEqual([ofSubnormal, tiny]);
});

const OPERATIONS = [
  ...['fadd', 'fsub', 'fmul', 'fdiv'].map((opcode) => `%r = ${opcode} T %x, %y`),
  ...['minnum', 'maximum', 'copysign'].map((name) => `%r = call T @llvm.${name}(T %x, T %y)`),
  ...['sqrt', 'floor', 'ceil', 'canonicalize', 'fabs'].map((name) => `%r = call T @llvm.${name}(T %x)`),
  '%r = call T @llvm.fma(T %x, T %y, T %x)',
  '%r = call T @llvm.ldexp(T %x, i32 -1)',
  '%t = fcmp olt T %x, %y\n%r = select i1 %t, T %x, T %y',
  '%t = fmul T %x, %y\n%r = fadd T %t, %x',
  '%r = fmul T %x, 1.0',
  '%r = fsub T -0.0, %x',
  '%r = fdiv T %x, 4.0',
  '%t = fneg T %y\n%r = fadd T %x, %t',
  '%r = call T @quotient(T %x, T %y)',
];
const QUOTIENT = `define T @quotient(T %x, T %y) noinline "denormal-fp-math"="dynamic" {
  %q = fdiv T %x, %y
  ret T %q
}`;

describe.each(['preserve-sign', 'ieee,preserve-sign', 'preserve-sign,ieee', 'positive-zero'])('under %s', (mode) => {
  test.each(['half', 'float', 'double'] as const)('the optimiser and the backend agree on %s to the bit', (type) => {
    const lines = mode === 'positive-zero' ? OPERATIONS.slice(0, -1) : OPERATIONS;
    const text = kernel(type, `"denormal-fp-math"="${mode}"`, lines, QUOTIENT);
    const launch = launchFor(type, lines.length);
    const byLine = ({ 0: out }: Record<string, unknown[]>) =>
      lines.map((line, row) => [line, out.slice(64 * row, 64 * row + 64)]);
    const expected = byLine(runIr(text, launch));
    expect(byLine(runIr(transform(text, 'default<O2>').text, launch))).toEqual(expected);
    for (const target of type === 'half' ? ['gfx600', 'gfx900'] : ['gfx600', 'gfx1100'])
      expect(byLine(resultElements(emulate(compileToGcn(text, { target }), launch))), target).toEqual(expected);
  });
});

test('constants fold by the mode, and not at all where it is left open', () => {
  const folded = (mode: string) =>
    transform(
      `define float @f() "denormal-fp-math"="${mode}" {
        %r = fmul float 0x3800000000000000, 0x4630000000000000
        ret float %r
      }`,
      'instsimplify',
    ).text;
  expect(folded('preserve-sign')).toContain('ret float 0.0');
  expect(folded('ieee')).toContain('ret float 0x3E40000000000000');
  expect(folded('dynamic')).toContain('ret float %r');
});

test('a pass may drop a product with one, but may not ignore the mode of an input', () => {
  const [flushing, launch] = ['"denormal-fp-math"="preserve-sign"', launchFor('float', 1)];
  const mark = (before: string, after: string, attributes: string) =>
    new Reference(() => parseIr(kernel('float', flushing, [before])), launch).judge((same) =>
      interpret(parseIr(kernel('float', attributes, [after])), same),
    ).mark;
  expect(mark('%r = fmul T %x, 1.0', '%r = freeze T %x', flushing)).toBe('same');
  expect(mark('%r = fmul T %x, 1024.0', '%r = fmul T %x, 1024.0', '')).toBe('differs');
});
