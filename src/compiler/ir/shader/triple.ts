// What a triple such as `dxil-pc-shadermodel6.6-compute` and the module's flags ask for.

import { findAttribute } from '../attributes.ts';
import { isZero } from '../constants.ts';
import type { Func } from '../function.ts';
import type { Module } from '../module.ts';
import { InputError } from '../../support/diagnostics.ts';
import { STAGES, type ShaderStage } from './interface.ts';

export interface ShaderTarget {
  readonly stage: ShaderStage | undefined;
  /** Of shader model 6.`minor`, which DXIL 1.`minor` expresses. */
  readonly minor: number;
  /** 6, unless the triple names a model from before DXIL. */
  readonly major: number;
}

export function readTriple({ triple = '' }: Module): ShaderTarget {
  const [, major = 6, minor = /^dxilv1\.(\d+)/.exec(triple)?.[1] ?? 0] = /shadermodel(\d+)\.(\d+)/.exec(triple) ?? [];
  return { stage: STAGES.find((stage) => triple.endsWith(`-${stage}`)), major: Number(major), minor: Number(minor) };
}

/** The triple's stage, for work that cannot go on without one. */
export function requiredStage(module: Module): ShaderStage {
  const { stage, minor } = readTriple(module);
  if (stage) return stage;
  throw new InputError(
    'the triple must end in a shader stage, as dxil-pc-shadermodel6.0-compute does ' +
      `(llc says "LLVM ERROR: 1.${minor}: Unknown Compilation Target Shader Stage specified")`,
  );
}

/** The stage that an entry point declares. Other functions have none. */
export function entryStage(fn: Func): ShaderStage | undefined {
  const declared = findAttribute(fn.attributes.function, 'hlsl.shader');
  if (!declared) return undefined;
  const stage = STAGES.find((each) => each === declared.value);
  if (!stage) throw new InputError(`"hlsl.shader" names the unknown stage '${declared.value}'`, fn.origin.span);
  return stage;
}

export function isModuleFlagSet(module: Module, name: string): boolean {
  return (module.namedMetadata.get('llvm.module.flags') ?? []).some(
    ({ operands: [, key, value] }) =>
      key?.kind === 'string' && key.text === name && value?.kind === 'value' && !isZero(value.value),
  );
}

export const NATIVE_16_BIT_FLAG = 'dx.nativelowprec';

/** Without this, `i16` and `half` mean "at least 16 bits", and a driver may use more. */
export function hasNative16BitTypes(module: Module): boolean {
  return isModuleFlagSet(module, NATIVE_16_BIT_FLAG) && readTriple(module).minor >= 2;
}
