// Readers of call sites, and declarations of intrinsics.

import { Memo } from '../support/memo.ts';
import { findAttribute, type Attribute, type AttributeList } from './attributes.ts';
import type { Func } from './function.ts';
import type { Instruction } from './instruction.ts';
import type { Module } from './module.ts';
import type { CallOpcode } from './opcodes.ts';
import type { FunctionType, Type } from './types.ts';
import type { Value } from './value.ts';

export type CallSite = Instruction<CallOpcode>;

export function isCallSite(inst: Instruction): inst is CallSite {
  return inst.opcode === 'call' || inst.opcode === 'invoke' || inst.opcode === 'callbr';
}

/** The function that is called directly, with its own type. */
export function calledFunction(inst: Instruction): Func | undefined {
  if (!isCallSite(inst)) return undefined;
  const callee = inst.operand(0);
  return callee.kind === 'function' && callee.functionType === inst.data.functionType ? callee : undefined;
}

export function callArgument(call: CallSite, index: number): Value {
  return call.operand(index + 1);
}

export function callArguments(call: CallSite): Value[] {
  return call.operands().slice(1, 1 + call.data.argumentCount);
}

/** The operands of each bundle with the tag. */
export function bundleOperands(inst: Instruction, tag: string): Value[][] {
  if (!isCallSite(inst) || !inst.data.bundles) return [];
  const rest = inst.operands().slice(1 + inst.data.argumentCount);
  return inst.data.bundles.flatMap((bundle) => {
    const operands = rest.splice(0, bundle.size);
    return bundle.tag === tag ? [operands] : [];
  });
}

/** A function attribute of the call site or its callee. */
export function callAttribute(call: CallSite, name: string): Attribute | undefined {
  return (
    findAttribute(call.data.attributes.function, name) ?? findAttribute(calledFunction(call)?.attributes.function, name)
  );
}

// People write `v4f32i32` for a texel with its status, and leave stray dots. LLVM accepts both.
const SUFFIX_START = String.raw`\.\.?((nx)?v\d+|a\d+)*`;
const PLAIN_SUFFIXES = String.raw`(${SUFFIX_START}(i\d+|b?f\d+(i32)?|ppcf128|p\d\w*))*`;
/** The names of structs and target types hold dots. Letting those repeat would take exponential time on some names. */
const TYPE_SUFFIXES = new RegExp(
  String.raw`${PLAIN_SUFFIXES}(${SUFFIX_START}(sl?_.*|t[a-z]+\..*_t${PLAIN_SUFFIXES}))?\.?$`,
);
/** Handle types make long suffixes that people often misspell, so all is cut from the first thing like a type. */
const DIRECTX_NAME = /^llvm\.dx\..*?(?=\.([vpa]\d|[if]\d+\b|tdx\.|sl?_)|$)/;
const ENDS_LIKE_A_TYPE = /^llvm\.amdgcn\.(mul(hi)?\.i24|cvt\.pk(norm)?\.i16|interp\.(inreg\.)?p\d+(\.f16)?)/;
const baseNames = new Memo<Func, { readonly name: string; readonly base: string | undefined }>();

/** An intrinsic's name without its type suffixes: `llvm.umin` for `@llvm.umin.v2i32`. */
export function intrinsicBaseName(fn: Func): string | undefined {
  const { name } = fn;
  let known = baseNames.get(fn);
  if (known?.name !== name) baseNames.set(fn, (known = { name, base: withoutSuffixes(name) }));
  return known.base;
}

function withoutSuffixes(name: string): string | undefined {
  if (!name.startsWith('llvm.')) return undefined;
  return (ENDS_LIKE_A_TYPE.exec(name) ?? DIRECTX_NAME.exec(name))?.[0] ?? name.replace(TYPE_SUFFIXES, '');
}

/** The base name of the intrinsic that `value` calls, if it is such a call. */
export function intrinsicName(value: Value): string | undefined {
  const callee = value.kind === 'instruction' ? calledFunction(value) : undefined;
  return callee && intrinsicBaseName(callee);
}

/** A call of `llvm.dbg.*`. It must never change what a pass decides. */
export function isDebugCall(inst: Instruction): boolean {
  return intrinsicName(inst)?.startsWith('llvm.dbg.') ?? false;
}

/** A type as an intrinsic's name spells it. */
export function mangleType(type: Type): string {
  switch (type.kind) {
    case 'int':
      return `i${type.bits}`;
    case 'float':
      return type.format === 'bfloat' ? 'bf16' : `${type.format === 'ppc_fp128' ? 'ppc' : ''}f${type.bits}`;
    case 'pointer':
      return `p${type.addressSpace}${type.pointee ? mangleType(type.pointee) : ''}`;
    case 'vector':
      return `${type.scalable ? 'nx' : ''}v${type.length}${mangleType(type.element)}`;
    case 'array':
      return `a${type.length}${mangleType(type.element)}`;
    case 'struct':
      return type.name === undefined ? `sl_${type.fields.map(mangleType).join('')}s` : `s_${type.name}s`;
    case 'function':
      return `f_${[type.result, ...type.parameters].map(mangleType).join('')}${type.variadic ? 'vararg' : ''}f`;
    case 'target':
      return `t${[type.name, ...type.types.map(mangleType), ...type.integers].join('_')}t`;
    case 'void':
      return 'isVoid';
    default:
      return type.kind === 'metadata' ? 'Metadata' : type.kind;
  }
}

/** Declares `name` with a suffix for each of `overloads`. The table of intrinsics stands in for attributes. */
export function declareIntrinsic(
  module: Module,
  name: string,
  overloads: readonly Type[],
  type: FunctionType,
  attributes?: AttributeList,
): Func {
  return module.declareFunction([name, ...overloads.map(mangleType)].join('.'), type, attributes);
}
