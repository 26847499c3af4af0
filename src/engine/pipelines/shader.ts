// What takes a shader from its front end to a backend.

/**
 * Gives the backend one function in SSA form. Without these, a shader could not be compiled or would mean something
 * else.
 */
// prettier-ignore
export const SHADER_PREPARATION = [
  'dxil-inline', 'lower-matrix-intrinsics', 'localize-statics', 'forward-copies', 'sroa', 'propagate-precise',
  'dxil-loop-unroll', 'dxil-remove-dead-blocks', 'sroa', 'trace-inputs',
];

/**
 * Handles and constant rows become calls that can be shared. Each component is optimised by itself, as a lane computes
 * it.
 */
const TO_SCALARS = [
  'dxil-cbuffer-access',
  'dxil-split-structs',
  'dxil-resource-variables',
  'dxil-intrinsic-expansion',
  'scalarizer',
  'early-cse',
  'instcombine',
];

/** Unrolling gives `sroa` constant indices, and leaves branches that constants decide. */
const LOOPS = ['loop-rotate', 'loop-unroll', 'dxil-remove-dead-blocks', 'simplifycfg', 'sroa', 'licm', 'loop-deletion'];

const REMOVE_REDUNDANCY = ['gvn', 'sccp', 'instcombine', 'dse', 'adce', 'simplifycfg'];

/** `default<shader>`, in `-passes=` syntax. */
export const SHADER_PIPELINE = [SHADER_PREPARATION, TO_SCALARS, LOOPS, REMOVE_REDUNDANCY].flat().join(',');

/** What a shading language's functions need if they are compiled with no entry point. */
export const PLAIN_PREPARATION = [
  'lower-matrix-intrinsics',
  'forward-copies',
  'sroa',
  'propagate-precise',
  'dxil-loop-unroll',
  'dxil-intrinsic-expansion',
];
