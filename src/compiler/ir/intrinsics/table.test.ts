import { expect, test } from 'vitest';
import { DIRECT_OPERATIONS } from '../../targets/dxil/lower/intrinsics/direct-operations.ts';
import { EXPANSIONS } from '../../targets/dxil/lower/intrinsics/expansions.ts';
import { TEXTURE_INTRINSICS } from '../../targets/dxil/lower/resources/texture-operations.ts';
import { parseModule } from '../../text/parser.ts';
import { intrinsicBaseName } from '../calls.ts';
import { variants, wordsOf } from './row.ts';
import { FAMILIES, findIntrinsic } from './table.ts';

const named = FAMILIES.flatMap(({ namespace, rows }) =>
  rows().flatMap(([names, , meaning]) => wordsOf(names).map((name) => ({ name: namespace + name, meaning }))),
);

test('variants take a word from each list, or none for a dash', () => {
  expect(variants('a b', '- c', 'd')).toBe('a.d a.c.d b.d b.c.d');
});

test('no name has two rows', () => {
  const seen = new Set();
  expect(named.filter(({ name }) => seen.size === seen.add(name).size)).toEqual([]);
});

test('every name leads to its own row', () => {
  expect(named.filter(({ name, meaning }) => findIntrinsic(name)?.meaning !== meaning)).toEqual([]);
});

test('every intrinsic that the DXIL backend lowers has known effects', () => {
  const lowered = [...Object.keys({ ...DIRECT_OPERATIONS, ...EXPANSIONS }), ...TEXTURE_INTRINSICS.keys()];
  expect(lowered.filter((name) => !findIntrinsic(name)?.traits)).toEqual([]);
});

test.each([
  ['llvm.amdgcn.image.sample.c.b.cl.o.2darray.v4f32.f32.f32', true],
  ['llvm.amdgcn.image.sample.c.lz.cube.v4f32.f32', false],
  ['llvm.amdgcn.image.sample.1d.v4f32i32.f32', true],
  ['llvm.amdgcn.image.sample.d.2d.v3f32.f32.', false],
  ['llvm.amdgcn.s.barrier', true],
  ['llvm.amdgcn.s.barrier.made.up', undefined],
])('whether @%s is convergent: %s', (name, convergent) => {
  const [fn] = parseModule(`declare void @${name}()`).module.functions;
  expect(findIntrinsic(intrinsicBaseName(fn))?.traits?.convergent).toBe(convergent);
});
