// The intrinsics that treat each lane of a vector alone, and how their scalar forms are named.

import { NO_ATTRIBUTES } from '../../../ir/attributes.ts';
import { calledFunction, declareIntrinsic, intrinsicName, mangleType } from '../../../ir/calls.ts';
import type { Func } from '../../../ir/function.ts';
import type { Instruction } from '../../../ir/instruction.ts';
import { functionType, type FunctionType, scalarOf, structType, type Type } from '../../../ir/types.ts';
import { laneCount } from './lanes.ts';

type Overloads = (type: FunctionType) => readonly Type[];

function resultFields({ result }: FunctionType): readonly Type[] {
  return result.kind === 'struct' ? result.fields : [result];
}

/** Patterns for the part of the name after `llvm.`, by the types that the name ends in. */
const FAMILIES: readonly (readonly [Overloads, string])[] = [
  [
    ({ parameters }) => [parameters[0]],
    String.raw`abs [su](min|max) ctpop ctlz cttz bswap bitreverse fsh[lr] [su](add|sub|shl)\.sat [su]mul\.fix(\.sat)?
      [su](add|sub|mul)\.with\.overflow sqrt pow a?(sin|cos|tan) (sin|cos|tan)h atan2 sincos (exp|log)(2|10)? modf fabs
      copysign fma fmuladd (min|max)(num|imum|imumnum) floor ceil trunc rint round nearbyint roundeven canonicalize
      is\.fpclass
      dx\.(asdouble|frac|rsqrt|saturate|isinf|isnan|legacyf\w+|msad|imad|umad|firstbit(low|[su]high)|dd[xy]\.(coarse|fine))
      dx\.wave\.(read(first)?lane|all\.equal|(reduce|(multi)?prefix)\.u?(sum|product|min|max|and|x?or)) dx\.quad\.read\..*`,
  ],
  [({ parameters }) => parameters, 'powi ldexp'],
  [({ result, parameters }) => [result, parameters[0]], String.raw`fpto[su]i\.sat l?l(rint|round) [su]cmp`],
  [resultFields, 'frexp'],
  [(type) => resultFields(type).slice(1), String.raw`dx\.splitdouble`],
];

let patterns: RegExp[] | undefined;

/**
 * Declares the intrinsic that does for one lane what `call` does for all, if there is one and the call can be split.
 */
export function scalarIntrinsic(call: Instruction<'call'>): Func | undefined {
  const name = intrinsicName(call);
  const { result, parameters } = call.data.functionType;
  if (!name || parameters.length === 0 || laneCount(parameters[0]) === 0 || call.data.bundles?.length) return undefined;
  patterns ??= FAMILIES.map(([, names]) => new RegExp(`^llvm\\.(${names.split(/\s+/).join('|')})$`));
  const family = FAMILIES.find((_, index) => patterns?.[index].test(name));
  if (!family || !resultFields(call.data.functionType).every((field) => laneCount(field) > 0)) return undefined;
  // A struct of vectors is never put together again.
  if (result.kind === 'struct' && call.users().some(({ opcode }) => opcode !== 'extractvalue')) return undefined;

  const scalarResult = result.kind === 'struct' ? structType(result.fields.map(scalarOf)) : scalarOf(result);
  const type = functionType(scalarResult, parameters.map(scalarOf));
  const attributes = { ...NO_ATTRIBUTES, function: calledFunction(call)?.attributes.function ?? [] };
  const [overloads] = family;
  const { module } = call.function;
  const declare = (): Func => declareIntrinsic(module, name, overloads(type), type, attributes);
  const namesake = declare();
  // Hand-written IR may give the vector form a scalar's suffix, which LLVM corrects as it reads.
  if (namesake === calledFunction(call)) {
    module.rename(namesake, [name, ...overloads(namesake.functionType).map(mangleType)].join('.'));
  }
  const scalar = declare();
  return scalar.functionType === type ? scalar : undefined;
}
