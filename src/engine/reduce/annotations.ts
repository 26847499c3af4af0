/**
 * Edits that drop what only informs the compiler: debug info, metadata, flags and promises. Whatever restricts it, such
 * as `convergent`, stays: without that a correct compiler could change the result.
 */
import type { AttributeList, AttributeSet } from '../../compiler/ir/attributes.ts';
import { isCallSite, isDebugCall } from '../../compiler/ir/calls.ts';
import type { Attachment } from '../../compiler/ir/metadata.ts';
import type { Module } from '../../compiler/ir/module.ts';
import { FAST_MATH, POISON_FLAGS } from '../../compiler/ir/opcodes.ts';
import { instructionsOf, type Edit } from './edits.ts';

// prettier-ignore
const PROMISES = new Set([
  'argmemonly', 'captures', 'dereferenceable', 'dereferenceable_or_null', 'inlinehint', 'memory', 'mustprogress', 'noalias',
  'nocallback', 'nocapture', 'nocreateundeforpoison', 'nofpclass', 'nofree', 'nonnull', 'norecurse', 'nosync', 'noundef',
  'nounwind', 'range', 'readnone', 'readonly', 'speculatable', 'willreturn', 'writeonly', 'frame-pointer',
  'no-trapping-math', 'stack-protector-buffer-size', 'uniform-work-group-size',
]);

const LIBERTIES = POISON_FLAGS | FAST_MATH;

/** A shader's metadata describes it, and `dx.precise` forbids. */
const SHADER_METADATA = /^(dx|hlsl|shader|spirv)\./;

/** All the promises that a kernel needs no such input count as one. */
function promiseOf(name: string): string | undefined {
  if (name.startsWith('amdgpu-no-')) return 'amdgpu-no';
  return PROMISES.has(name) ? name : undefined;
}

function annotated(module: Module): { attachments: readonly Attachment[] }[] {
  return [...module.globals(), ...instructionsOf(module)];
}

function dropAttachments(module: Module, name: string): void {
  for (const holder of annotated(module)) holder.attachments = holder.attachments.filter((each) => each.name !== name);
}

/** LLVM wants all of it or none. */
export const dropDebugInfo: Edit = (module) => [
  () => {
    dropAttachments(module, 'dbg');
    module.namedMetadata.delete('llvm.dbg.cu');
    for (const inst of instructionsOf(module)) {
      inst.debugRecords = [];
      if (isDebugCall(inst)) inst.erase();
    }
  },
];

const dropMetadata: Edit = (module) => {
  const attached = new Set(annotated(module).flatMap(({ attachments }) => attachments.map(({ name }) => name)));
  const isDroppable = (name: string): boolean => !SHADER_METADATA.test(name) && !['dbg', 'llvm.dbg.cu'].includes(name);
  return [
    ...[...attached].filter(isDroppable).map((name) => () => dropAttachments(module, name)),
    ...[...module.namedMetadata.keys()].filter(isDroppable).map((name) => () => module.namedMetadata.delete(name)),
  ];
};

function editAttributes(module: Module, edit: (set: AttributeSet) => AttributeSet): void {
  const edited = (list: AttributeList): AttributeList => ({
    function: edit(list.function),
    result: edit(list.result),
    parameters: list.parameters.map(edit),
  });
  for (const fn of module.functions) fn.setAttributes(edited(fn.attributes));
  for (const call of instructionsOf(module).filter(isCallSite))
    call.update({ attributes: edited(call.data.attributes) });
}

const dropPromises: Edit = (module) => {
  const made = new Set<string | undefined>();
  editAttributes(module, (set) => {
    for (const { name } of set) made.add(promiseOf(name));
    return set;
  });
  made.delete(undefined);
  const drop = (promise: string | undefined): void =>
    editAttributes(module, (set) => set.filter(({ name }) => promiseOf(name) !== promise));
  return [...made].map((promise) => () => drop(promise));
};

const dropFlags: Edit = (module) =>
  instructionsOf(module)
    .filter(({ flags }) => flags & LIBERTIES)
    .map((inst) => () => inst.setFlags(inst.flags & ~LIBERTIES));

export const ANNOTATION_EDITS: readonly Edit[] = [dropMetadata, dropPromises, dropFlags];
