// What a shader's front end leaves in its code for later passes.

/** With a type suffix, a function that takes a value whose arithmetic must stay as it is written. */
export const PRECISE_MARKER = 'dx.attribute.precise';

/** A function that returns true, though no pass may know that. */
export const BREAK_CONDITION = 'dx.break';

/**
 * Intrinsics that interpolate an input again. The front end gives them the input's value, which may have been passed
 * from function to function, and a pass then finds which input that is.
 */
export const EVALUATIONS_OF_VALUES: ReadonlyMap<string, string> = new Map([
  ['llvm.dx.value.at.centroid', 'llvm.dx.eval.centroid'],
  ['llvm.dx.value.at.sample', 'llvm.dx.eval.sample.index'],
  ['llvm.dx.value.at.offset', 'llvm.dx.eval.snapped'],
  ['llvm.dx.value.at.vertex', 'llvm.dx.attribute.at.vertex'],
]);

/** Named metadata, with no operands, that says that the module is as a shading language's front end left it. */
export const FROM_SHADER_SOURCE = 'shader.source';

/** Takes the id of a specialisation constant and its value, and returns the value. */
export const SPEC_CONSTANT = 'llvm.spv.spec.constant';
