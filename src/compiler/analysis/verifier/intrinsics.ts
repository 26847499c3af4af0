// Holds the declaration of an intrinsic to its signature.

import { intrinsicBaseName } from '../../ir/calls.ts';
import type { Func } from '../../ir/function.ts';
import { findIntrinsic } from '../../ir/intrinsics/table.ts';
import { I1, I32, scalarOf, type FunctionType, type Type } from '../../ir/types.ts';
import { printType } from '../../text/printer.ts';
import { quoted, type Problem } from './problems.ts';

/** What a word of a signature admits, given what the other words stand for. */
type Test = (type: Type, bound: ReadonlyMap<string, Type>) => boolean;

const lengthOf = (type: Type): number => (type.kind === 'vector' ? type.length : 0);

/** A scalar or a vector, with as many elements as the other words of this sort. */
const elementwise =
  (admits: (element: Type) => boolean): Test =>
  (type, bound) =>
    admits(scalarOf(type)) &&
    [...bound].every(([word, other]) => !/^(Int|Float|Bool|Ptrs)2?$/.test(word) || lengthOf(other) === lengthOf(type));

const vectorOf =
  (kind: Type['kind']): Test =>
  (type) =>
    type.kind === 'vector' && type.element.kind === kind;

/** A word that ends in 2 admits the same types as the word without it, and may stand for another one. */
const TESTS: Readonly<Record<string, Test>> = {
  Any: (type) => type.kind !== 'void',
  Int: elementwise(({ kind }) => kind === 'int'),
  Float: elementwise(({ kind }) => kind === 'float'),
  Bool: elementwise((element) => element === I1),
  Ptrs: elementwise(({ kind }) => kind === 'pointer'),
  IntScalar: ({ kind }) => kind === 'int',
  Ptr: ({ kind }) => kind === 'pointer',
  Vector: ({ kind }) => kind === 'vector',
  IntVector: vectorOf('int'),
  FloatVector: vectorOf('float'),
  PtrVector: vectorOf('pointer'),
  Mask: (type, bound) => scalarOf(type) === I1 && lengthOf(type) === lengthOf(bound.get('Vector') ?? type),
  Element: (type, bound) => type.kind !== 'vector' && [...bound.values()].every((other) => scalarOf(other) === type),
  Descriptor: (type) => type.kind === 'pointer' || (lengthOf(type) === 4 && scalarOf(type) === I32),
};

function fits(signature: string, { result, parameters }: FunctionType): boolean {
  const words = signature.match(/\w+/g) ?? [];
  const isPair = signature.startsWith('{');
  if (isPair && (result.kind !== 'struct' || result.fields.length !== 2)) return false;
  const types = [...(isPair && result.kind === 'struct' ? result.fields : [result]), ...parameters];
  if (words.length !== types.length) return false;
  const bound = new Map(words.map((word, at) => [word, types[at]]));
  return words.every((word, at) =>
    /^[A-Z]/.test(word)
      ? types[at] === bound.get(word) && TESTS[word.replace(/2$/, '')](types[at], bound)
      : printType(types[at]) === word,
  );
}

export function intrinsicProblem(fn: Func): Problem {
  const signatures = findIntrinsic(intrinsicBaseName(fn))?.signatures ?? [];
  if (signatures.length === 0 || signatures.some((signature) => fits(signature, fn.functionType))) return undefined;
  return `invalid intrinsic signature: ${quoted(fn)} must have the form ${signatures[0]}, but is ${printType(fn.functionType)}`;
}
