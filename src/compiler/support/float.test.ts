import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { frexp, fusedMultiplyAdd, integerToNumber, ldexp } from './float-arithmetic.ts';
import {
  convertFloat,
  floatClass,
  floatToNumber,
  isNaNBits,
  numberToFloat,
  roundTo,
  roundToIntegral,
} from './float.ts';

describe('formats', () => {
  test.each(['half', 'bfloat'] as const)('every %s survives a trip through a number', (format) => {
    const changed = [];
    for (let bits = 0n; bits < 0x10000n; bits++) {
      if (!isNaNBits(format, bits) && numberToFloat(format, floatToNumber(format, bits)) !== bits) changed.push(bits);
    }
    expect(changed).toEqual([]);
  });

  test('halfway between two halves goes to the even one, and anything else to the nearer', () => {
    const wrong = [];
    for (let bits = 0n; bits < 0x7bffn; bits++) {
      const middle = (floatToNumber('half', bits) + floatToNumber('half', bits + 1n)) / 2;
      const rounded = [1 - 2 ** -50, 1, 1 + 2 ** -50].map((factor) => numberToFloat('half', middle * factor));
      if (rounded.join() !== [bits, bits + (bits & 1n), bits + 1n].join()) wrong.push(bits);
    }
    expect(wrong).toEqual([]);
  });

  test('overflow depends on the rounding mode', () => {
    expect([65519, 65520].map((value) => roundTo('half', value))).toEqual([65504, Infinity]);
    expect(roundTo('half', 1e9, 'toward-zero')).toBe(65504);
    expect(roundTo('half', -1e9, 'upward')).toBe(-65504);
    expect(roundTo('half', -1e9, 'downward')).toBe(-Infinity);
  });

  test('a signalling NaN keeps its payload and stays signalling', () => {
    expect(convertFloat('float', 'double', 0xffa00001n)).toBe(0xfff4000020000000n);
    expect(convertFloat('double', 'float', 0xfff4000020000000n)).toBe(0xffa00001n);
    expect(convertFloat('double', 'half', 0x7ff0000000000001n)).toBe(0x7e00n);
  });

  test('each class has its own bit', () => {
    const samples = [0x7c01n, 0x7e00n, 0xfc00n, 0xbc00n, 0x8001n, 0x8000n, 0n, 0x03ffn, 0x0400n, 0x7c00n];
    expect(samples.map((bits) => floatClass('half', bits))).toEqual(samples.map((_, index) => 1 << index));
  });

  test('rounding to a whole number', () => {
    expect([0.5, 1.5, 2.5, -0.5, -2.5, 0.49999999999999994].map((x) => roundToIntegral(x))).toEqual([
      0, 2, 2, -0, -2, 0,
    ]);
    expect([0.5, 2.5, -2.5].map((x) => roundToIntegral(x, 'nearest-away'))).toEqual([1, 3, -3]);
  });
});

describe('operations that round once', () => {
  test('fma keeps the bits that a separate multiplication loses', () => {
    expect(fusedMultiplyAdd('double', 0.1, 10, -1)).toBe(2 ** -54);
    expect(fusedMultiplyAdd('double', Number.MAX_VALUE, 2, -Number.MAX_VALUE)).toBe(Number.MAX_VALUE);
  });

  test('fma does not round a float twice', () => {
    // The product lies exactly between two floats, and the addend is too small for a double to notice.
    const a = 1 + 2 ** -12;
    expect(Math.fround(a * a + 2 ** -80)).toBe(1 + 2 ** -11);
    expect(fusedMultiplyAdd('float', a, a, 2 ** -80)).toBe(1 + 2 ** -11 + 2 ** -23);
  });

  test('fma agrees with the machine where one of its operations does nothing', () => {
    const property = fc.property(fc.double(), fc.double(), (a, b) => {
      expect(fusedMultiplyAdd('double', a, 1, b)).toBe(a + b);
      expect(fusedMultiplyAdd('double', a, b, -0)).toBe(a * b);
    });
    fc.assert(property, { seed: 1, numRuns: 2000 });
  });

  test('a wide integer is not rounded through a double', () => {
    const justAboveTie = (1n << 62n) + (1n << 38n) + 1n;
    expect(integerToNumber('float', justAboveTie)).toBe(2 ** 62 + 2 ** 39);
    expect(integerToNumber('float', -(1n << 200n))).toBe(-Infinity);
  });

  test('ldexp undoes frexp', () => {
    const property = fc.property(fc.double({ noNaN: true }), (value) => {
      const { fraction, exponent } = frexp(value);
      expect(ldexp('double', fraction, exponent)).toBe(value);
    });
    fc.assert(property, { seed: 1, numRuns: 1000 });
    expect([ldexp('float', 3, -150), ldexp('float', 1, -150), ldexp('half', 1, 2 ** 31)]).toEqual([
      2 ** -148,
      0,
      Infinity,
    ]);
  });
});
