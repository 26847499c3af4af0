// What kind of shader a module holds, and one description of it, whichever form its code is in.

import type { Func } from '../../ir/function.ts';
import type { Module } from '../../ir/module.ts';
import type { ShaderInterface, ShaderOutline } from '../../ir/shader/interface.ts';
import { declaredInterface } from '../../ir/shader/metadata.ts';
import { InputError } from '../../support/diagnostics.ts';
import { shaderFlagBit } from './enumerations.ts';
import { boundResources } from './lower/resources/bound-resources.ts';
import { readShader, withVulkanNames, type Shader } from './shader.ts';
import { elementsOf, settleSignatures } from './signatures/signatures.ts';
import { validatorMinor } from './versions.ts';

/**
 * - `declared`: modern IR whose triple names a shader model, from clang or a front end of ours.
 * - `high-level`: DXC's own IR, before it has generated DXIL.
 * - `dxil`: DXIL's metadata describes it. It may be on its way to DXIL's dialect, or from there to GCN.
 * - `fragment`: code for Direct3D with no description, such as one pasted function.
 */
export type ShaderForm = 'declared' | 'high-level' | 'dxil' | 'fragment';

/** Undefined for code that has nothing to do with Direct3D. */
export function shaderForm({ namedMetadata, triple = '', dialect, functions }: Module): ShaderForm | undefined {
  if (namedMetadata.has('dx.shaderModel') && namedMetadata.has('dx.entryPoints')) {
    return namedMetadata.has('dx.fnprops') ? 'high-level' : 'dxil';
  }
  if (dialect !== 'dxc' && /^dxil.*shadermodel/.test(triple)) return 'declared';
  const isDirect3d = ({ name, hasUses }: Func): boolean =>
    name.startsWith('dx.op.') || (hasUses && name.startsWith('llvm.dx.'));
  return triple.startsWith('dxil') || [...functions].some(isDirect3d) ? 'fragment' : undefined;
}

/** Whether the module says what shader it is, so that it can be compiled as one. */
export function isDescribed(form: ShaderForm | undefined): boolean {
  return form !== undefined && form !== 'fragment';
}

/**
 * Undefined if the description is missing or faulty, which the passes will report. `fn` picks a library's entry point.
 */
export function outlineOf(module: Module, fn?: Func): ShaderOutline | undefined {
  const form = shaderForm(module);
  try {
    return form === 'declared' ? declaredInterface(module, fn) : isDescribed(form) ? readShader(module, fn) : undefined;
  } catch (error) {
    if (error instanceof InputError) return undefined;
    throw error;
  }
}

/**
 * The shader as DXIL's metadata describes it or will, given the resources that the code uses now. Throws an
 * `InputError` if the description is faulty.
 */
export function describedShader(module: Module, fn?: Func): Shader | undefined {
  const form = shaderForm(module);
  if (form !== 'declared') return isDescribed(form) ? readShader(module, fn) : undefined;
  const declared = declaredInterface(module, fn);
  return declared && withVulkanNames(module, plannedShader(module, declared));
}

/** What follows from the finished code is left out: usage, dependencies, and all flags but one. */
function plannedShader(module: Module, declared: ShaderInterface): Shader {
  const { stage, model, entry, groupSize, waveSizes } = declared;
  const { inputs, outputs } = settleSignatures(declared);
  return {
    stage,
    model,
    entry,
    groupSize,
    waveSizes,
    validator: { major: 1, minor: validatorMinor(module) },
    entryName: entry?.name ?? '',
    flags: declared.hasNative16BitTypes ? shaderFlagBit('nativeLowPrecision') : 0n,
    inputs: elementsOf(inputs),
    outputs: elementsOf(outputs),
    patchConstants: [],
    resources: boundResources(module),
    stageState: [],
    viewIdState: [],
  };
}
