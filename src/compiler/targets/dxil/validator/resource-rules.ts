// What the shader declares: its entry point, group size, group-shared memory and resources.

import { addressSpaceOf, VOID } from '../../../ir/types.ts';
import { bindingOf, GROUP_SHARED_SPACE, groupSharedBytes, overlap, type Resource, type Shader } from '../shader.ts';
import { checkStoredType } from './code-rules.ts';
import type { Subject } from './problems.ts';

const MAX_GROUP_SIZE = [1024, 1024, 64];
const MAX_GROUP_THREADS = 1024;
const MAX_GROUP_SHARED_BYTES = 32 * 1024;
const MAX_STRIDE = 2048;
const MAX_CBUFFER_BYTES = 64 * 1024;
/** These declare their limits and topology beside the entry point. */
const STAGES_WITH_STATE = ['geometry', 'hull', 'domain', 'mesh', 'amplification'];

export function checkEntryPoint({ module, shader, report }: Subject): void {
  const { entry, stage, groupSize, model } = shader;
  if (model.major !== 6) report(`DXIL is for shader model 6, and this asks for ${model.major}.${model.minor}`, entry);
  if (stage === 'library') return;
  if (!entry || entry.isDeclaration) return report('!dx.entryPoints names no function with a body');
  if (entry.arguments.length > 0 || entry.functionType.result !== VOID) {
    report(
      'an entry point takes no arguments and returns nothing: its inputs and outputs go through operations',
      entry,
    );
  }
  if (stage === 'compute' && !groupSize) report('a compute shader needs a group size (numthreads)', entry);
  if (STAGES_WITH_STATE.includes(stage) && shader.stageState.length === 0)
    report(`this ${stage} shader must declare its stage's properties, which modern IR cannot express`, entry);
  const threads = groupSize?.reduce((product, size) => product * size, 1) ?? 1;
  if (threads < 1 || threads > MAX_GROUP_THREADS || groupSize?.some((size, axis) => size > MAX_GROUP_SIZE[axis])) {
    report(
      `the group size ${groupSize?.join('×')} is outside ${MAX_GROUP_SIZE.join('×')}, or over ${MAX_GROUP_THREADS} threads`,
      entry,
    );
  }
  const shared = [...module.variables].findLast(({ type }) => addressSpaceOf(type) === GROUP_SHARED_SPACE);
  if (shared && !groupSize) report(`a ${stage} shader has no group-shared memory`, shared);
  if (groupSharedBytes(module) > MAX_GROUP_SHARED_BYTES) {
    report(
      `group-shared memory comes to ${groupSharedBytes(module)} bytes, over the limit of ${MAX_GROUP_SHARED_BYTES}`,
      shared,
    );
  }
}

export function checkResources(subject: Subject): void {
  const { module, shader, report } = subject;
  const symbols = new Set(shader.resources.map(({ symbol }) => symbol));
  for (const variable of module.variables) {
    if (!variable.hasUses || symbols.has(variable)) continue;
    checkStoredType(variable.valueType, variable, subject);
    const isOwn = variable.linkage === 'internal' || addressSpaceOf(variable.type) === GROUP_SHARED_SPACE;
    if (!isOwn && shader.stage !== 'library')
      report(`@${variable.name} is used, so it must be internal or group-shared`, variable);
  }
  shader.resources.forEach((resource, at) => {
    const problem = resourceProblem(resource, shader);
    if (problem) report(problem, shader.entry);
    const clash = shader.resources.slice(0, at).find((other) => overlap(resource, other));
    // A library's resources may be unbound until it is linked.
    if (clash && shader.stage !== 'library')
      report(`the resources at ${bindingOf(clash)} and ${bindingOf(resource)} overlap`, shader.entry);
  });
}

function resourceProblem(resource: Resource, { stage }: Shader): string | undefined {
  const { shape, bytes = 0, isRasterizerOrdered } = resource;
  const place = bindingOf(resource);
  if (isRasterizerOrdered && stage !== 'pixel' && stage !== 'library')
    return `${place} is rasterizer-ordered, which only a pixel shader's resources can be`;
  if (shape === 'StructuredBuffer' && bytes > MAX_STRIDE)
    return `the elements of ${place} have ${bytes} bytes, over the limit of ${MAX_STRIDE}`;
  if (shape === 'CBuffer' && bytes > MAX_CBUFFER_BYTES)
    return `the constant buffer ${place} has ${bytes} bytes, over the limit of ${MAX_CBUFFER_BYTES}`;
  return undefined;
}
