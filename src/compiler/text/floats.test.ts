import fc from 'fast-check';
import { expect, test } from 'vitest';
import { numberToFloat } from '../support/float.ts';
import { readModernFloat } from './float-literals.ts';
import { parseModule } from './parser.ts';
import { printModule } from './printer.ts';

/** The literal as we print it, or the error. */
function read(constant: string): string {
  const { module, diagnostics } = parseModule(`@g = global ${constant}`);
  return diagnostics.at(0)?.message ?? printModule(module).trim().split(' ').at(-1)!;
}

test.each([
  ['float +inf', '0x7FF0000000000000'],
  ['half -inf', '0xHFC00'],
  ['float -qnan', '0xFFF8000000000000'],
  ['bfloat +qnan', '0xR7FC0'],
  ['half +nan(0x1)', '0xH7E01'],
  ['double -snan(0x1)', '0xFFF0000000000001'],
  ['float +snan(0x1)', '0x7FF0000020000000'],
  ['x86_fp80 -inf', '0xKFFFF8000000000000000'],
  ['float f0x3FB8AA3B', '0x3FF7154760000000'],
  ['half f0x3c00', '0xH3C00'],
  ['fp128 f0x3FFF0000000000000000000000000001', '0xL00000000000000013FFF000000000000'],
  ['float -0x1.fp13', '-1.587200e+04'],
  ['double 0x1.ep+1', '3.750000e+00'],
  ['double +0x0.8p-1073', '4.940660e-324'],
  ['float 3.140000e+00', '0x40091EB860000000'],
  ['half 1.000000e-01', '0xH2E66'],
  ['half 6.551900e+04', '0xH7BFF'],
  ['half 1.9999', '0xH4000'],
  ['float 1.401300e-45', '0x36A0000000000000'],
  // Just past a tie, by less than a double can tell.
  ['float 1.00000005960464477539062500001', '0x3FF0000020000000'],
  ['x86_fp80 1.000000e-01', '0xK3FFBCCCCCCCCCCCCCCCD'],
  ['fp128 -1.000000e-01', '0xL999999999999999ABFFB999999999999'],
  ['fp128 -0.0', '0xL00000000000000008000000000000000'],
  ['ppc_fp128 1.5', '0xM3FF80000000000000000000000000000'],
  ['ppc_fp128 0x1.00000000000000001p0', '0xM3FF00000000000003BB0000000000000'],
])('%s is %s', (constant, printed) => {
  expect(read(constant)).toBe(printed);
});

test.each([
  ['half 6.552000e+04', 'too large'],
  ['fp128 1.0e99999999999', 'too large'],
  ['float 1.0e-46', 'round to zero'],
  ['float f0x3C00', '8 hexadecimal digits'],
  ['half +nan(0x200)', 'room for 9 bits'],
  ['float inf', 'expected a value'],
  ['i32 -inf', 'floating-point number'],
])('%s is refused', (constant, message) => {
  expect(read(constant)).toContain(message);
});

test('a decimal is rounded as the engine rounds it', () => {
  const doubles = fc.double({ noNaN: true, noDefaultInfinity: true, min: 1e-320, max: 1e308 });
  const property = fc.property(doubles, fc.integer({ min: 1, max: 20 }), (value, digits) => {
    const literal = value.toExponential(digits);
    expect(readModernFloat('double', literal)).toBe(numberToFloat('double', Number(literal)));
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});
