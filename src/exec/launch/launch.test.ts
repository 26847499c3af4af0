import { describe, expect, test } from 'vitest';
import { formatLaunch } from './format-launch.ts';
import { Memory, createGlobalMemory } from './memory.ts';
import { parseLaunch } from './parse-launch.ts';
import { bindBuffers, formatResult, unmetExpectation } from './results.ts';

const untouched = (text: string) => {
  const launch = parseLaunch(text);
  return { launch, result: { buffers: bindBuffers(launch, createGlobalMemory()), steps: 0 } };
};

describe('launch files', () => {
  const SAMPLE = `{ "workgroupSize": [8], "args": [{"type": "f16", "buffer": [0.1, -0.0, "nan", "-inf"]},
    {"type": "i8", "value": 3}, {"type": "u64", "buffer": ["18446744073709551615", -1]}],
    "resources": {"u1,space2": {"type": "i16", "channels": 2, "buffer": [65535, 2]}} }`;

  test('results come back in the spelling of the launch', () => {
    expect(formatResult(untouched(SAMPLE).result)).toBe(
      '{"buffers": {"0": [0.0999755859375, -0.0, "nan", "-inf"], ' +
        '"2": ["18446744073709551615", "18446744073709551615"], "u1,space2": [-1, 2]}}\n',
    );
  });

  test('a launch survives being printed', () => {
    expect(parseLaunch(formatLaunch(parseLaunch(SAMPLE)))).toEqual(parseLaunch(SAMPLE));
  });

  test.each([
    ['{\n  "args": [1 2]\n}', 'not valid JSON'],
    ['[]', 'in the launch: expected an object'],
    ['{"workgroup": [1]}', 'at workgroup: unknown field; the fields here are kernel, workgroupSize'],
    ['{"workgroupSize": [64, 32]}', 'at most 1024 lanes'],
    ['{"workgroups": [0]}', 'at workgroups[0]: expected a whole number from 1'],
    ['{"waveSize": 16}', 'expected 32 or 64'],
    ['{"args": [{"type": "int", "value": 1}]}', 'at args[0].type: expected one of i8'],
    ['{"args": [{"type": "i32"}]}', 'at args[0].buffer: this field is missing'],
    ['{"args": [{"type": "u8", "buffer": [1, 256]}]}', 'at args[0].buffer[1]: 256 does not fit in u8'],
    ['{"args": [{"type": "i32", "value": 1.5}]}', '1.5 is not an integer'],
    ['{"args": [{"type": "i64", "value": 9007199254740993}]}', 'write it as a decimal string'],
    ['{"args": [{"type": "f32", "value": "NaN"}]}', 'is not a number, "nan", "inf" or "-inf"'],
    ['{"resources": {"x0": {"type": "f32", "buffer": []}}}', 'expected a binding such as t0'],
    ['{"expect": {"3": [1]}}', 'at expect.3: the launch has no buffer'],
  ])('%s is refused', (text, message) => expect(() => parseLaunch(text)).toThrow(message));

  test('the tolerance is relative to the larger of 1 and the expected value', () => {
    const unmet = (expected: string) => {
      const { launch, result } = untouched(
        `{"args": [{"type": "f64", "buffer": [0, 1000, "nan"]}], "tolerance": 0.01, "expect": {"0": ${expected}}}`,
      );
      return unmetExpectation(launch, result);
    };
    expect(unmet('[0.009, 1009, "nan"]')).toBeUndefined();
    expect(unmet('[0.02, 1011, 0]')).toBe(
      'element 0 of argument 0 is 0, but the launch expects 0.02 (3 elements differ)',
    );
  });
});

test('an access must lie wholly within one region', () => {
  const memory = new Memory('LDS', 4096, 4096);
  const [first, second] = [memory.allocate('@a', 8), memory.allocate('@b', 8, { readOnly: true })];
  expect(memory.locate(first.base + 4, 4, 'store')).toBe(first);
  expect(() => memory.locate(first.base + 6, 4, 'load')).toThrow(
    'load of 4 bytes at offset 6 of @a, which has 8 bytes',
  );
  expect(() => memory.locate(second.base - 4, 4, 'load')).toThrow('at offset -4 of @b');
  expect(() => memory.locate(0, 1, 'load')).toThrow('where LDS holds nothing');
  expect(() => memory.locate(second.base, 1, 'store')).toThrow('@b, which is constant');
});
