// Finding, checking and replacing calls of intrinsics.

import { Builder } from '../../../ir/builder.ts';
import { calledFunction, intrinsicBaseName, mangleType } from '../../../ir/calls.ts';
import { constantMember, isConstant, poisonConstant } from '../../../ir/constants.ts';
import { foldInstruction } from '../../../ir/fold/fold.ts';
import type { Func } from '../../../ir/function.ts';
import type { Instruction } from '../../../ir/instruction.ts';
import type { Module } from '../../../ir/module.ts';
import { memberCount, scalarOf, type FunctionType, type Type } from '../../../ir/types.ts';
import type { Value } from '../../../ir/value.ts';
import { InputError } from '../../../support/diagnostics.ts';
import { printType } from '../../../text/print/types.ts';
import { hasDeclaredLists } from '../../../ir/shader/metadata.ts';

export type Call = Instruction<'call'>;

export function callsOf(fn: Func): Call[] {
  return [...new Set(fn.users())].filter((user): user is Call => user.is('call') && calledFunction(user) === fn);
}

/** The calls of an intrinsic, at all of its types. */
export function callsOfIntrinsic(module: Module, name: string): Call[] {
  return [...module.functions].filter((fn) => intrinsicBaseName(fn) === name).flatMap(callsOf);
}

export function removeUnusedIntrinsics(module: Module, mayGo: (name: string) => boolean): void {
  for (const fn of module.functions) {
    const name = intrinsicBaseName(fn);
    if (name !== undefined && !fn.hasUses && mayGo(name)) module.remove(fn);
  }
}

/** Stops with an error at `inst`. */
export function refuse(inst: Instruction, problem: string): never {
  const { name, module } = inst.function;
  // After inlining, the function is no help to someone who is looking at the source.
  throw new InputError(hasDeclaredLists(module) ? problem : `in function ${name}: ${problem}`, inst.origin.span);
}

/** The constant that a new instruction computes, in its place, or else the instruction. */
export function folded(inst: Instruction): Value {
  const constant = foldInstruction(inst);
  if (constant) inst.replaceWith(constant);
  return constant ?? inst;
}

export function timesOf<T>(count: number, make: (index: number) => T): T[] {
  return Array.from({ length: count }, (_, index) => make(index));
}

/** `make`, called at most once for each index. */
export function onceEach<T>(make: (index: number) => T): (index: number) => T {
  const made: T[] = [];
  return (index) => (made[index] ??= make(index));
}

export function buildVector(builder: Builder, type: Type, lanes: readonly Value[]): Value {
  if (type.kind !== 'vector') return lanes[0];
  return lanes.reduce((vector, lane, at) => builder.insertElement(vector, lane, at), poisonConstant(type));
}

/** Looks through the `insertelement`s that the scalarizer leaves. */
export function componentOf(builder: Builder, data: Value, lane: number): Value {
  if (data.type.kind !== 'vector') return data;
  // Unreachable code may insert into itself.
  const seen = new Set<Value>();
  let vector = data;
  while (vector.kind === 'instruction' && vector.opcode === 'insertelement' && !seen.has(vector)) {
    const [rest, element, index] = vector.operands();
    if (index.kind !== 'int') break;
    if (Number(index.value) === lane) return element;
    seen.add(vector);
    vector = rest;
  }
  return (isConstant(vector) && constantMember(vector, lane)) || builder.extractElement(vector, lane);
}

/** The `extractvalue`s that read one member of a struct. */
export function readersOf(struct: Value, member: number): Instruction[] {
  return struct.users().filter((user) => user.is('extractvalue') && user.data.indices[0] === member);
}

/** Erases a call that returns a flat struct. Only the members that something reads are asked for. */
export function replaceMembers(call: Call, makeMember: (index: number) => Value): void {
  const member = onceEach(makeMember);
  const indices = timesOf(memberCount(call.type), (index) => index);
  for (const index of indices) for (const reader of readersOf(call, index)) reader.replaceWith(member(index));
  if (call.hasUses) {
    const builder = Builder.before(call);
    const insert = (whole: Value, index: number): Value => builder.insertValue(whole, member(index), [index]);
    call.replaceAllUsesWith(indices.reduce(insert, poisonConstant(call.type)));
  }
  call.erase();
}

const isNumber = (type: Type): boolean => ['int', 'float'].includes(scalarOf(type).kind);
const isFixedVector = (type: Type): boolean => type.kind === 'vector' && !type.scalable;

/** The words of a signature. All places that have the same capital letter must have the same type. */
const TYPE_TESTS: Readonly<Record<string, ((type: Type) => boolean) | undefined>> = {
  F: (type) => scalarOf(type).kind === 'float',
  I: (type) => scalarOf(type).kind === 'int',
  N: isNumber,
  V: (type) => isFixedVector(type) && scalarOf(type).kind === 'float',
  W: (type) => isFixedVector(type) && scalarOf(type).kind === 'int',
  int: (type) => scalarOf(type).kind === 'int',
  number: isNumber,
  handle: (type) => type.kind === 'target',
  pointer: (type) => type.kind === 'pointer',
  struct: (type) => type.kind === 'struct',
  loaded: (type) => type.kind === 'struct' && type.fields.length === 2 && isNumber(type.fields[0]),
  void: (type) => type.kind === 'void',
};

/**
 * Refuses a call that fits none of `signatures`. Each lists the result and then the parameters, as words from
 * `TYPE_TESTS` or as scalar types such as `i32`, which stand for their vectors too.
 */
export function checkSignature(call: Call, ...signatures: string[]): void {
  const type = call.data.functionType;
  if (signatures.some((signature) => fitsSignature(type, signature.split(' ')))) return;
  refuse(call, `invalid intrinsic signature: @${calledFunction(call)?.name} cannot have the type ${printType(type)}`);
}

function fitsSignature({ result, parameters }: FunctionType, words: readonly string[]): boolean {
  const types = [result, ...parameters];
  const fits = (word: string, at: number): boolean => {
    if (/^[A-Z]$/.test(word) && types[at] !== types[words.indexOf(word)]) return false;
    return TYPE_TESTS[word]?.(types[at]) ?? mangleType(scalarOf(types[at])) === word;
  };
  return types.length === words.length && words.every(fits);
}
