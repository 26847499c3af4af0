/** What a shader's description decides about its launch. */
import type { Func } from '../../../compiler/ir/function.ts';
import type { Module } from '../../../compiler/ir/module.ts';
import { InputError } from '../../../compiler/support/diagnostics.ts';
import type { Shader } from '../../../compiler/targets/dxil/shader.ts';
import { MAX_WORKGROUP_SIZE, volume, type Dimensions, type Launch } from '../../launch/launch.ts';
import { Trap } from '../../launch/run-error.ts';
import { calledOperation } from './operation.ts';
import { hasSignatures } from './signatures.ts';
import { intrinsicBaseName } from '../../../compiler/ir/calls.ts';
import type { Instruction } from '../../../compiler/ir/instruction.ts';
import type { ShaderOutline } from '../../../compiler/ir/shader/interface.ts';
import { describedShader, outlineOf, shaderForm } from '../../../compiler/targets/dxil/description.ts';
import { DIRECT_OPERATIONS } from '../../../compiler/targets/dxil/lower/intrinsics/direct-operations.ts';
import { TEXTURE_INTRINSICS } from '../../../compiler/targets/dxil/lower/resources/texture-operations.ts';

/** How many pixels or vertices are run unless the launch says. */
const GRAPHICS_LANES = 32;

const USES_QUADS = /^(Quad|Deriv|CalculateLOD|Sample(Cmp)?(Bias)?$)/;

/** The stage and sizes of the shader whose entry point this is. */
export function outlineAt(fn: Func): ShaderOutline | undefined {
  const outline = outlineOf(fn.module, fn);
  return outline?.entry === fn ? outline : undefined;
}

/** The shader whose entry point this is, as its own module describes it. */
export function shaderOf(fn: Func): Shader | undefined {
  const shader = describedShader(fn.module, fn);
  return shader?.entry === fn ? shader : undefined;
}

/** Until DXIL's metadata is there, registers may yet move, so what a later step has told the launch comes first. */
export function shaderToRun(fn: Func, launch: Launch): Shader | undefined {
  return shaderForm(fn.module) === 'declared' ? (launch.shader ?? shaderOf(fn)) : (shaderOf(fn) ?? launch.shader);
}

export function groupSizeOf(shader: ShaderOutline | undefined): Dimensions | undefined {
  const size = hasSignatures(shader) ? [GRAPHICS_LANES, 1, 1] : shader?.groupSize;
  return size && [size[0], size[1], size[2]];
}

function operationName(callee: Func, call: Instruction): string {
  if (callee.name.startsWith('dx.op.')) return calledOperation(call)?.name ?? '';
  const name = intrinsicBaseName(callee) ?? '';
  return (DIRECT_OPERATIONS[name] ?? TEXTURE_INTRINSICS.get(name))?.operation ?? '';
}

/** From shader model 6.6, the quads of a shader that uses them are 2 by 2 squares of threads where its group allows. */
export function needsSquareQuads({ functions }: Module, { api, model, groupSize = [1, 1] }: Shader): boolean {
  const usesQuads = [...functions].some((fn) => fn.users().some((call) => USES_QUADS.test(operationName(fn, call))));
  return api !== 'vulkan' && model.minor >= 6 && groupSize[0] % 2 === 0 && groupSize[1] % 2 === 0 && usesQuads;
}

function allowsWaveSize({ waveSizes }: ShaderOutline, size: number): boolean {
  return !waveSizes || (waveSizes.least <= size && size <= waveSizes.most);
}

export function usualWaveSize(shader: ShaderOutline): 32 | 64 {
  return !allowsWaveSize(shader, 32) && allowsWaveSize(shader, 64) ? 64 : 32;
}

/** A launch can only ask for 32 or 64 lanes, so a shader that allows neither gets a size of its own. */
export function waveSizeFor(shader: Shader, asked: number): number {
  if (!shader.waveSizes || allowsWaveSize(shader, asked)) return asked;
  const usual = usualWaveSize(shader);
  if (!allowsWaveSize(shader, usual)) return shader.waveSizes.most;
  throw new InputError(`the shader requires waves of ${usual} lanes, but the launch asks for ${asked}`);
}

/** Throws unless this is a shader that can be run and that the launch fits. */
export function checkShaderLaunch(fn: Func, shader: Shader, launch: Launch): void {
  if (shader.stage !== 'compute' && !hasSignatures(shader)) {
    throw new Trap(
      'unsupported',
      `the interpreter runs compute, pixel and vertex shaders, and no ${shader.stage} shader`,
    );
  }
  const size = groupSizeOf(shader);
  if (!size || hasSignatures(shader)) return;
  if (volume(size) < 1 || volume(size) > MAX_WORKGROUP_SIZE) {
    throw new InputError(`a group has 1 to ${MAX_WORKGROUP_SIZE} threads, not ${volume(size)}`, fn.origin.span);
  }
  if (launch.workgroupSize?.some((length, axis) => length !== size[axis])) {
    throw new InputError(`the shader's groups are ${size.join(' by ')}, so the launch must leave "workgroupSize" out`);
  }
}

/** Until DXC has generated DXIL, a shader calls `dx.hl.*` and takes its system values as arguments. */
export function refuseHighLevel(fn: Func, shader: Shader | undefined): void {
  const callsHighLevel = [...fn.module.functions].some(({ name, hasUses }) => hasUses && name.startsWith('dx.hl.'));
  const readsSystemValues = shader && fn.callingConvention === undefined && fn.arguments.some(({ hasUses }) => hasUses);
  if (callsHighLevel || readsSystemValues) {
    throw new Trap('unsupported', "DXC's high-level IR (dx.hl.*) cannot be run; the steps from dxilgen on can");
  }
}
