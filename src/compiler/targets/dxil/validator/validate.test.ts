import { expect, it } from 'vitest';
import { dxilShader, ENTRY_LINE, INVALID_DXIL, SOUND_DXIL } from '../../../../testing/shaders/invalid-dxil.ts';
import { parseIr } from '../../../../testing/ir/text.ts';
import { validateDxil } from './validate.ts';

const problemsIn = (source: string) =>
  validateDxil(parseIr(source)).map(({ message, at }) => [at?.origin.span?.line, message]);

it('passes sound shaders', () => expect(SOUND_DXIL.flatMap(problemsIn)).toEqual([]));

it.each(INVALID_DXIL)('says "%s" at its line', (words, line, source) => {
  expect(problemsIn(source)).toEqual([[ENTRY_LINE + line, expect.stringContaining(words)]]);
});

it('names an attribute that LLVM 3.7 lacks', () => {
  const source = dxilShader('call float @dx.op.unary.f32(i32 13, float 1.0) willreturn');
  expect(problemsIn(source)).toEqual([[ENTRY_LINE + 1, expect.stringContaining("no attribute 'willreturn'")]]);
});
