import { expect, test } from 'vitest';
import { movedLines } from './moved-lines.ts';

test.each([
  ['a\nb\nc', [1, 2, 3]],
  ['a\nnew\nb\nc', [1, 3, 4]],
  ['a\nb!\nc', [1, undefined, 3]],
  ['a\nc', [1, undefined, 2]],
  ['a\r\nb\r\nc\r\nc', [1, 2, 3]],
  ['', [undefined, undefined, undefined]],
])('the lines of a, b and c in %j are %j', (after, lines) => {
  expect([1, 2, 3].map((line) => movedLines('a\nb\nc', after)(line))).toEqual(lines);
});
