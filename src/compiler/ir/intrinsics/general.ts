// The intrinsics that belong to no target.

import { AS_DECLARED, PURE, QUIET, READS, READS_ARGUMENTS, TOUCHES_ARGUMENTS, WRITES_ARGUMENTS } from './row.ts';
import { convergent, variants, type Row } from './row.ts';

export function generalRows(): Row[] {
  return [...integerRows(), ...floatRows(), ...vectorRows(), ...memoryRows(), ...markerRows()];
}

// prettier-ignore
const integerRows = (): Row[] => [
  ['abs', PURE, 'Absolute value', 'Int (Int, i1)'],
  ['smin', PURE, 'The smaller signed integer', 'Int (Int, Int)'],
  ['smax', PURE, 'The larger signed integer', 'Int (Int, Int)'],
  ['umin', PURE, 'The smaller unsigned integer', 'Int (Int, Int)'],
  ['umax', PURE, 'The larger unsigned integer', 'Int (Int, Int)'],
  ['scmp ucmp', PURE, '-1, 0 or 1, as the first operand is less, equal or greater', 'Int2 (Int, Int)'],
  ['ctpop', PURE, 'How many bits are set', 'Int (Int)'],
  ['ctlz', PURE, 'How many zeros lead', 'Int (Int, i1)', 'Int (Int)'],
  ['cttz', PURE, 'How many zeros trail', 'Int (Int, i1)', 'Int (Int)'],
  ['bswap', PURE, 'The bytes in reverse order', 'Int (Int)'],
  ['bitreverse', PURE, 'The bits in reverse order', 'Int (Int)'],
  ['fshl', PURE, 'Joins two integers, shifts them left and gives the high half', 'Int (Int, Int, Int)'],
  ['fshr', PURE, 'Joins two integers, shifts them right and gives the low half', 'Int (Int, Int, Int)'],
  ['clmul', AS_DECLARED, 'A product without carries', 'Int (Int, Int)'],
  [variants('sadd uadd ssub usub sshl ushl', 'sat'), PURE, 'Stops at the limit of the type instead of wrapping', 'Int (Int, Int)'],
  [variants('sadd uadd ssub usub smul umul', 'with.overflow'), PURE, 'The wrapped result, and whether it overflowed', '{ Int, Bool } (Int, Int)'],
  [variants('smul umul sdiv udiv', 'fix fix.sat'), AS_DECLARED, 'Fixed-point arithmetic, with a given number of fraction bits', 'Int (Int, Int, i32)'],
];

// prettier-ignore
const floatRows = (): Row[] => [
  ['fabs', PURE, 'Absolute value', 'Float (Float)'],
  ['copysign', PURE, "The first operand with the second's sign", 'Float (Float, Float)'],
  ['sqrt', PURE, 'Square root', 'Float (Float)'],
  ['fma', PURE, 'a * b + c with a single rounding', 'Float (Float, Float, Float)'],
  ['fmuladd', PURE, 'a * b + c, fused or not as suits the target', 'Float (Float, Float, Float)'],
  ['minnum', PURE, 'The smaller float, passing over a NaN', 'Float (Float, Float)'],
  ['maxnum', PURE, 'The larger float, passing over a NaN', 'Float (Float, Float)'],
  ['minimum', PURE, 'The smaller float, or NaN if either is one', 'Float (Float, Float)'],
  ['maximum', PURE, 'The larger float, or NaN if either is one', 'Float (Float, Float)'],
  ['minimumnum', PURE, 'The smaller float, passing over even a signalling NaN', 'Float (Float, Float)'],
  ['maximumnum', PURE, 'The larger float, passing over even a signalling NaN', 'Float (Float, Float)'],
  ['floor', PURE, 'Rounds down to a whole number', 'Float (Float)'],
  ['ceil', PURE, 'Rounds up to a whole number', 'Float (Float)'],
  ['trunc', PURE, 'Rounds towards zero to a whole number', 'Float (Float)'],
  ['rint nearbyint roundeven', PURE, 'The nearest whole number, with ties to even', 'Float (Float)'],
  ['round', PURE, 'The nearest whole number, with ties away from zero', 'Float (Float)'],
  ['lrint llrint', PURE, 'The nearest integer, with ties to even', 'Int (Float)'],
  ['lround llround', PURE, 'The nearest integer, with ties away from zero', 'Int (Float)'],
  ['fptosi.sat fptoui.sat', PURE, 'Converts to an integer, stopping at its limits; a NaN gives 0', 'Int (Float)'],
  ['fptrunc.round', AS_DECLARED, 'Narrows a float, rounding in a given direction', 'Float2 (Float, metadata)'],
  ['convert.from.fp16', PURE, "Widens a half's bits to a float", 'Float (i16)'],
  ['convert.to.fp16', PURE, "Rounds a float to a half's bits", 'i16 (Float)'],
  ['canonicalize', PURE, 'Quiets a NaN, and flushes a subnormal if the mode says so', 'Float (Float)'],
  ['arithmetic.fence', AS_DECLARED, 'Its operand, which may not be regrouped with what uses it', 'Float (Float)'],
  ['is.fpclass', PURE, 'Whether a float is in one of the classes of a mask', 'Bool (Float, i32)'],
  ['ldexp', PURE, 'Multiplies by 2 to an integer power', 'Float (Float, Int)', 'Float (Float, IntScalar)'],
  ['frexp', PURE, 'A significand in [0.5, 1) and an exponent', '{ Float, Int } (Float)'],
  ['modf', PURE, 'The fraction and the whole part', '{ Float, Float } (Float)'],
  ['pow', PURE, 'x to the power of y', 'Float (Float, Float)'],
  ['powi', PURE, 'x to an integer power', 'Float (Float, IntScalar)', 'Float (Float, Int)'],
  ['exp', PURE, 'e to a power', 'Float (Float)'],
  ['exp2', PURE, '2 to a power', 'Float (Float)'],
  ['exp10', PURE, '10 to a power', 'Float (Float)'],
  ['log', PURE, 'Natural logarithm', 'Float (Float)'],
  ['log2', PURE, 'Logarithm to base 2', 'Float (Float)'],
  ['log10', PURE, 'Logarithm to base 10', 'Float (Float)'],
  ['sin cos tan', PURE, 'A trigonometric function of an angle in radians', 'Float (Float)'],
  ['asin acos atan', PURE, 'An inverse trigonometric function, giving radians', 'Float (Float)'],
  ['sinh cosh tanh', PURE, 'A hyperbolic function', 'Float (Float)'],
  ['atan2', PURE, 'The angle of the point (x, y), given y and then x', 'Float (Float, Float)'],
  ['sincos', PURE, 'The sine and the cosine', '{ Float, Float } (Float)'],
  ['sincospi', AS_DECLARED, 'The sine and the cosine of a multiple of pi', '{ Float, Float } (Float)'],
];

// prettier-ignore
const vectorRows = (): Row[] => [
  [variants('vector.reduce', 'add mul and or xor smin smax umin umax'), PURE, "Combines a vector's elements into one", 'Element (IntVector)'],
  [variants('vector.reduce', 'fmin fmax fminimum fmaximum'), PURE, "The least or greatest of a vector's elements", 'Element (FloatVector)'],
  [variants('vector.reduce', 'fadd fmul'), PURE, "Combines a start value with a vector's elements, in order unless reassoc", 'Element (Element, FloatVector)'],
  ['vector.reverse', AS_DECLARED, 'The elements in reverse order', 'Vector (Vector)'],
  ['vector.extract', AS_DECLARED, 'A run of elements from a vector', 'Vector2 (Vector, i64)'],
  ['vector.insert', AS_DECLARED, 'A vector with a run of elements replaced', 'Vector (Vector, Vector2, i64)'],
  ['vector.interleave2', AS_DECLARED, 'The elements of two vectors by turns', 'Vector2 (Vector, Vector)'],
  ['vector.deinterleave2', AS_DECLARED, 'The even elements and the odd ones', '{ Vector2, Vector2 } (Vector)'],
  ['experimental.vector.compress', AS_DECLARED, 'Moves the elements that a mask picks to the front', 'Vector (Vector, Mask, Vector)'],
  ['matrix.transpose', PURE, "Swaps a matrix's rows and columns"],
  ['matrix.multiply', PURE, 'The product of two matrices, each held by columns in a vector'],
  ['matrix.column.major.load', READS_ARGUMENTS, 'Reads a matrix whose columns are a stride apart'],
  ['matrix.column.major.store', WRITES_ARGUMENTS, 'Writes a matrix with its columns a stride apart'],
];

// prettier-ignore
const memoryRows = (): Row[] => [
  ['memcpy', TOUCHES_ARGUMENTS, 'Copies bytes between areas that do not overlap', 'void (Ptr, Ptr2, IntScalar, i1)', 'void (Ptr, Ptr2, IntScalar, i32, i1)'],
  ['memcpy.inline', TOUCHES_ARGUMENTS, 'Copies bytes between areas that do not overlap', 'void (Ptr, Ptr2, IntScalar, i1)'],
  ['memmove', TOUCHES_ARGUMENTS, 'Copies bytes between areas that may overlap', 'void (Ptr, Ptr2, IntScalar, i1)', 'void (Ptr, Ptr2, IntScalar, i32, i1)'],
  ['memset', WRITES_ARGUMENTS, 'Fills bytes with one value', 'void (Ptr, i8, IntScalar, i1)', 'void (Ptr, i8, IntScalar, i32, i1)'],
  ['memset.inline', WRITES_ARGUMENTS, 'Fills bytes with one value', 'void (Ptr, i8, IntScalar, i1)'],
  [variants('memcpy memmove memset', 'element.unordered.atomic'), AS_DECLARED, 'Copies or fills memory, one atomic element at a time'],
  ['masked.load', READS, 'Reads the elements that a mask picks', 'Vector (Ptr, Mask, Vector)', 'Vector (Ptr, i32, Mask, Vector)'],
  ['masked.gather', READS, 'Reads through the pointers that a mask picks', 'Vector (PtrVector, Mask, Vector)', 'Vector (PtrVector, i32, Mask, Vector)'],
  ['masked.expandload', AS_DECLARED, 'Reads adjacent values into the elements that a mask picks', 'Vector (Ptr, Mask, Vector)'],
  ['masked.store', AS_DECLARED, 'Writes the elements that a mask picks', 'void (Vector, Ptr, Mask)', 'void (Vector, Ptr, i32, Mask)'],
  ['masked.scatter', AS_DECLARED, 'Writes through the pointers that a mask picks', 'void (Vector, PtrVector, Mask)', 'void (Vector, PtrVector, i32, Mask)'],
  ['masked.compressstore', AS_DECLARED, 'Writes the elements that a mask picks side by side', 'void (Vector, Ptr, Mask)'],
  ['ptrmask', PURE, "Clears bits of a pointer's address", 'Ptrs (Ptrs, Int)'],
  ['launder.invariant.group strip.invariant.group', AS_DECLARED, 'The same pointer, without what was promised of its memory', 'Ptr (Ptr)'],
  ['threadlocal.address', AS_DECLARED, "The address of this thread's copy of a variable", 'Ptr (Ptr)'],
  ['objectsize', QUIET, 'How many bytes are known to lie behind a pointer', 'IntScalar (Ptr, i1, i1, i1)', 'IntScalar (Ptr, i1, i1)', 'IntScalar (Ptr, i1)'],
  ['read_register', AS_DECLARED, 'The value of a named register', 'Int (metadata)'],
];

// prettier-ignore
const markerRows = (): Row[] => [
  ['assume', TOUCHES_ARGUMENTS, 'Promises that a condition holds', 'void (i1)'],
  ['expect', QUIET, 'Its first operand, which is likely to equal the second', 'Int (Int, Int)'],
  ['expect.with.probability', QUIET, 'Its first operand, which equals the second with a given probability', 'Int (Int, Int, double)'],
  ['is.constant', convergent(QUIET), 'Whether the compiler knows the value', 'i1 (Any)'],
  ['donothing', QUIET, 'Does nothing'],
  ['ssa.copy', AS_DECLARED, 'Its operand under another name', 'Any (Any)'],
  ['annotation', AS_DECLARED, 'Its first operand, with a note for tools', 'Int (Int, Ptr, Ptr, i32)'],
  ['ptr.annotation', AS_DECLARED, 'Its first operand, with a note for tools', 'Ptr (Ptr, Ptr2, Ptr2, i32, Ptr2)', 'Ptr (Ptr, Ptr2, Ptr2, i32)'],
  ['lifetime.start lifetime.end', TOUCHES_ARGUMENTS, 'Marks where a stack slot starts or stops holding a value'],
  ['experimental.noalias.scope.decl', TOUCHES_ARGUMENTS, 'Marks where a promise that pointers do not alias begins'],
  [variants('experimental.convergence', 'entry anchor loop'), convergent(QUIET), 'A token that says which lanes run convergent operations together'],
  [variants('dbg', 'declare value assign addr label func.start region.start region.end stoppoint'), PURE, 'Ties a source variable to a value for the debugger; does nothing at run time'],
];
