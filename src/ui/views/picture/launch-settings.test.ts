import { expect, test } from 'vitest';
import { withSetting } from './launch-settings.ts';

test('a launch is made for the first setting, and goes with the last', () => {
  const both = withSetting(withSetting(null, 'constants', 'a.b[1]', [1, 2]), 'constants', 'time', 3);
  expect(JSON.parse(both!)).toEqual({ madeUp: true, constants: { 'a.b[1]': [1, 2], time: 3 } });
  expect(withSetting(withSetting(both, 'constants', 'time', undefined), 'constants', 'a.b[1]', undefined)).toBeNull();
});

test('the rest of the user’s launch keeps its spelling', () => {
  const own = '{"resources": {"b0": {"type": "f32", "buffer": [-0.0, 1e3]}}, "draw": {"size": [4, 4]}}';
  const changed = withSetting(withSetting(own, 'constants', 'time', 1), 'constants', 'time', 2)!;
  expect(changed).toContain('"buffer": [-0.0, 1e3]');
  expect(JSON.parse(changed)).toEqual({ ...JSON.parse(own), constants: { time: 2 } });
});
