// Uses of globals, including those that the text never defines.

import { undefConstant, type Constant } from '../../ir/constants.ts';
import { mangleType } from '../../ir/calls.ts';
import { Func } from '../../ir/function.ts';
import { GlobalVariable, type Global } from '../../ir/globals.ts';
import { sourceOrigin } from '../../ir/origin.ts';
import { arrayType, I8, type FunctionType, type PointerType, type Type } from '../../ir/types.ts';
import type { Span } from '../../support/diagnostics.ts';
import { printType } from '../print/types.ts';
import { suggestKey, spellKey, type Key } from './reader.ts';
import type { ParseState } from './state.ts';

export interface GlobalUse {
  readonly key: Key;
  readonly type: Type;
  readonly span: Span;
  /** The call's type, if the global is being called. */
  readonly calledAs?: FunctionType;
}

export function resolveGlobal(input: ParseState, use: GlobalUse): Constant {
  const { key, type, span } = use;
  const name = (): string => `'${spellKey('@', key)}'`;
  if (type.kind !== 'pointer') input.fail(`${name()} is an address, but ${printType(type)} is expected here`, span);
  const global = input.globals.get(key);
  if (!global) return resolveUnknown(input, use, type);
  if (needsOverload(input, global, use)) return resolveOverload(input, use, type, use.calledAs);
  if (global.type === type) return global;
  input.fail(`${name()} is ${printType(global.type)}, but ${printType(type)} is expected here`, span);
}

function resolveUnknown(input: ParseState, use: GlobalUse, type: PointerType): Constant {
  const { key, span, calledAs } = use;
  if (input.isFirstPass) input.noteUnknown();
  if (input.isFirstPass || input.brokenGlobals.has(key)) return undefConstant(type);
  // Recent LLVM declares intrinsics by itself, so a call of one is enough in any text.
  if (calledAs && isIntrinsicName(key)) return assumeGlobal(input, use, type);
  if (input.mayAssume(calledAs ? input.has.declarations : input.has.variables)) return assumeGlobal(input, use, type);
  const hint = suggestKey('@', key, input.globals.keys());
  input.report(`'${spellKey('@', key)}' is not defined or declared${hint}`, span);
  input.brokenGlobals.add(key);
  return undefConstant(type);
}

function isIntrinsicName(key: Key): boolean {
  return typeof key === 'string' && key.startsWith('llvm.');
}

/** An undeclared intrinsic may be called at several types under one name. Each type gets a function of its own. */
function needsOverload(input: ParseState, global: Global, use: GlobalUse): use is Required<GlobalUse> {
  if (global.kind !== 'function' || !use.calledAs || global.functionType === use.calledAs) return false;
  return input.assumedGlobals.has(global) && isIntrinsicName(use.key);
}

function resolveOverload(input: ParseState, use: GlobalUse, type: PointerType, calledAs: FunctionType): Global {
  const key = [use.key, ...[calledAs.result, ...calledAs.parameters].map(mangleType)].join('.').replace('.isVoid', '');
  const overload = input.globals.get(key) ?? assumeGlobal(input, { ...use, key }, type);
  if (overload.kind === 'function') overload.undeclaredAs = String(use.key);
  return overload;
}

/** Declares a global from what one use shows. Behind an opaque pointer, a variable is memory of unknown size. */
function assumeGlobal(input: ParseState, { key, span, calledAs }: GlobalUse, type: PointerType): Global {
  const name = typeof key === 'string' ? key : '';
  const valueType = calledAs ?? type.pointee ?? arrayType(I8, 0);
  const global =
    valueType.kind === 'function' ? new Func(name, type, valueType) : new GlobalVariable(name, type, valueType);
  if (global.kind === 'function' && isIntrinsicName(key)) global.undeclaredAs = name;
  global.origin = sourceOrigin(span);
  input.module.add(global);
  input.globals.set(key, global);
  input.assumedGlobals.add(global);
  return global;
}
