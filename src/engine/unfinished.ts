// IR that another compiler, or our own backend, has left halfway.

import type { Module } from '../compiler/ir/module.ts';
import { isAnnotation } from '../compiler/targets/amdgpu/prepare/codegen-prepare.ts';
import { outlineOf, shaderForm } from '../compiler/targets/dxil/description.ts';

/** Why no backend can take the module, if none can. Passes still run on it. */
export function whyNoBackend(module: Module): string | undefined {
  if (isUnfinishedDxil(module)) return 'this is from the middle of DXC, before it has become DXIL';
  return whyHalfLowered(module);
}

/** Why the module makes sense only to the next pass of the backend that it is in, if so. */
export function whyHalfLowered(module: Module): string | undefined {
  const isAnnotated = [...module.functions].some((fn) => fn.users().some(isAnnotation));
  if (isAnnotated) return 'the control flow is already annotated for AMDGPU';
  const isMixed =
    shaderForm(module) === 'dxil' && (module.triple?.startsWith('amdgcn') || calls(module, /^llvm\.dx\./));
  return isMixed ? 'this shader is lowered only in part' : undefined;
}

/** Only a library keeps its handles unbound to the end. */
function isUnfinishedDxil(module: Module): boolean {
  if (calls(module, /^dx\.hl\./)) return true;
  const stage = calls(module, /^dx\.op\.createHandleForLib/) ? outlineOf(module)?.stage : undefined;
  return stage !== undefined && stage !== 'library';
}

function calls(module: Module, name: RegExp): boolean {
  return [...module.functions].some((fn) => fn.hasUses && name.test(fn.name));
}
