// What the shader declares: its entry point, group size, group-shared memory and resources.

import { callArguments, calledFunction } from '../../../ir/calls.ts';
import type { Instruction } from '../../../ir/instruction.ts';
import { addressSpaceOf, VOID } from '../../../ir/types.ts';
import type { Value } from '../../../ir/value.ts';
import { RESOURCE_CLASSES, type ResourceClass } from '../enumerations.ts';
import { bindingOf, GROUP_SHARED_SPACE, groupSharedBytes, type Resource } from '../shader.ts';
import { checkStoredType } from './code-rules.ts';
import type { Subject } from './problems.ts';

const MAX_GROUP_SIZE = [1024, 1024, 64];
const MAX_GROUP_THREADS = 1024;
const MAX_GROUP_SHARED_BYTES = 32 * 1024;
const WRITING_OPERATIONS = /^dx\.op\.((raw)?[bB]ufferStore|textureStore|atomic|bufferUpdateCounter)/;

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
    if (variable.hasUses && !symbols.has(variable)) checkStoredType(variable.valueType, variable, subject);
  }
  shader.resources.forEach((resource, at) => {
    const clash = shader.resources.slice(0, at).find((other) => overlap(resource, other));
    // A library's resources may be unbound until it is linked.
    if (clash && shader.stage !== 'library')
      report(`the resources at ${bindingOf(clash)} and ${bindingOf(resource)} overlap`, shader.entry);
  });
  for (const inst of module.definitions().flatMap((fn) => fn.instructions())) checkResourceUse(inst, subject);
}

function overlap(a: Resource, b: Resource): boolean {
  const isSameSpace = a.resourceClass === b.resourceClass && a.space === b.space;
  return isSameSpace && a.lowerBound < b.lowerBound + b.count && b.lowerBound < a.lowerBound + a.count;
}

function checkResourceUse(inst: Instruction, { shader, report }: Subject): void {
  if (!inst.is('call')) return;
  const name = calledFunction(inst)?.name ?? '';
  const [, first, range, index] = callArguments(inst);
  if (name === 'dx.op.createHandle' && range?.kind === 'int') {
    const wanted = classOfHandle(inst);
    const resource = shader.resources.find(
      ({ resourceClass, id }) => resourceClass === wanted && id === Number(range.value),
    );
    if (!resource) return report(`!dx.resources declares no ${wanted ?? 'resource'} with the id ${range.value}`, inst);
    const offset = index?.kind === 'int' ? Number(index.value) - resource.lowerBound : 0;
    if (offset < 0 || offset >= resource.count)
      report(`register ${offset + resource.lowerBound} is outside the resource at ${bindingOf(resource)}`, inst);
  } else if (WRITING_OPERATIONS.test(name) && first && (classOfHandle(first) ?? 'UAV') !== 'UAV') {
    report('this writes to a read-only resource; only a UAV can be written', inst);
  }
}

/** Undefined unless the handle comes straight from a binding, perhaps annotated. */
function classOfHandle(handle: Value): ResourceClass | undefined {
  if (handle.kind !== 'instruction' || !handle.is('call')) return undefined;
  const [, first] = callArguments(handle);
  const name = calledFunction(handle)?.name;
  if (name === 'dx.op.annotateHandle') return first && classOfHandle(first);
  const code = name === 'dx.op.createHandleFromBinding' && first?.kind === 'aggregate' ? first.elements.at(-1) : first;
  return name?.match(/^dx\.op\.createHandle(FromBinding)?$/) && code?.kind === 'int'
    ? RESOURCE_CLASSES[Number(code.value)]
    : undefined;
}
