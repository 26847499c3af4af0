/** The intrinsics that only rearrange the elements of vectors. */
import type { Term } from '../../../../ir/formula.ts';
import { memberCount } from '../../../../ir/types.ts';
import { onWholeVectors, refuse, type Recipe } from './expander.ts';

/** The place of `count` elements within `whole`. */
function startOf(index: Term, count: number, whole: Term): number {
  const start = index.value.kind === 'int' ? Number(index.value.value) : Infinity;
  if (start + count > memberCount(whole.type)) refuse(index.site.inst, 'this needs a constant index inside the vector');
  return start;
}

function rearranging(pick: (...inputs: Term[]) => Term[]): Recipe {
  return onWholeVectors((...inputs) => inputs[0].site.vector(pick(...inputs)));
}

export const SHUFFLE_RECIPES: Partial<Record<string, Recipe>> = {
  'vector.reverse': rearranging((vector) => vector.elements().toReversed()),
  'vector.extract': rearranging((vector, index) => {
    const count = memberCount(vector.site.inst.type);
    const start = startOf(index, count, vector);
    return vector.elements().slice(start, start + count);
  }),
  'vector.insert': rearranging((vector, part, index) => {
    const count = memberCount(part.type);
    return vector.elements().toSpliced(startOf(index, count, vector), count, ...part.elements());
  }),
  'vector.interleave2': rearranging((even, odd) => even.elements().flatMap((first, at) => [first, odd.element(at)])),
  'vector.deinterleave2': (vector) => {
    const elements = vector.elements();
    return [0, 1].map((parity) => vector.site.vector(elements.filter((_, at) => at % 2 === parity)));
  },
};
