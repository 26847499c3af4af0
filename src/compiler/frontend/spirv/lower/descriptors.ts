// Declares the resources behind a variable that the application binds.

import { sourceOrigin } from '../../../ir/origin.ts';
import type { DeclaredResource, Descriptor } from '../../../ir/shader/interface.ts';
import { arrayType, type Type } from '../../../ir/types.ts';
import { blockHandleType } from '../../lower/ir-types.ts';
import { MAX_UNIFORM_BYTES } from '../../lower/vulkan/blocks.ts';
import type { BlockKind } from '../../tree/types.ts';
import type { SpirvInstruction } from '../instruction.ts';
import type { SpirvModule } from '../module.ts';
import { handleTypes, resourceOf } from './image-types.ts';
import { Layout } from './layout.ts';
import type { DescriptorPointer } from './operands.ts';
import type { Program } from './program.ts';
import { innermost, type PointerType, type SpirvType, type StructType } from './types.ts';

export function declareDescriptor(
  program: Program,
  inst: SpirvInstruction,
  { storage, pointee }: PointerType,
): DescriptorPointer {
  const { source, module, usage, irTypes } = program;
  const element = innermost(pointee);
  const block = element.kind === 'struct' && storage !== 'UniformConstant' ? element : undefined;
  const stored = block
    ? [inArrays(pointee, blockHandle(source, inst, storage, block))]
    : handleTypes(irTypes, pointee, usage.comparing.has(inst.id));
  if (stored.length === 0) inst.refuse('Vulkan has no uniforms outside blocks, other than images and samplers');
  const wanted = source.nameOf(inst.id) || (block && source.nameOf(block.id)) || `_${inst.id.slice(1)}`;
  const has = (decoration: string): boolean => decorated(source, inst, block, decoration).includes(true);
  const details: Partial<DeclaredResource> = {
    isGloballyCoherent: has('Coherent') || has('Volatile') || source.hasVulkanMemoryModel,
    normalisation: element.kind === 'image' ? resourceOf(element).normalised : undefined,
    fields: block && new Layout(source, inst).fields(block),
  };
  const descriptor = storage === 'PushConstant' ? ({ name: 'pushConstants' } as const) : bindingOf(source, inst);
  const slots = stored.map((type, at) => {
    const variable = module.createVariable(at === 0 ? wanted : `${wanted}.sampler`, type);
    Object.assign(variable, { isConstant: true, origin: sourceOrigin(inst.span) });
    program.resources.push({ variable, name: variable.name, space: 0, descriptor, ...(at === 0 && details) });
    return { address: variable, stored: type };
  });
  return { kind: 'descriptor', type: pointee, slots };
}

function bindingOf(source: SpirvModule, inst: SpirvInstruction): Descriptor {
  const binding = source.decoration('Binding', inst.id) ?? inst.refuse(`${inst.id} needs the decoration Binding`);
  return { binding: binding.number(0), set: source.decoration('DescriptorSet', inst.id)?.number(0) ?? 0 };
}

/** For each member of a block, or for the variable alone. */
function decorated(
  source: SpirvModule,
  { id }: SpirvInstruction,
  block: StructType | undefined,
  name: string,
): boolean[] {
  if (source.decoration(name, id)) return [true];
  return block?.members.map((_, index) => source.decoration(name, block.id, index) !== undefined) ?? [false];
}

function blockHandle(source: SpirvModule, inst: SpirvInstruction, storage: string, block: StructType): Type {
  const isStorage = storage === 'StorageBuffer' || source.decoration('BufferBlock', block.id) !== undefined;
  const isWritten = decorated(source, inst, block, 'NonWritable').includes(false);
  const isShared = ['Coherent', 'Volatile'].some((name) => decorated(source, inst, block, name).includes(true));
  const kind: BlockKind = !isStorage ? 'uniform' : isWritten || isShared ? 'storage' : 'readonly';
  const bytes = isStorage ? 0 : new Layout(source, inst).size(block);
  if (bytes > MAX_UNIFORM_BYTES)
    inst.refuse(`this block has ${bytes} bytes, and a uniform one may have ${MAX_UNIFORM_BYTES}`);
  return blockHandleType(kind, bytes);
}

function inArrays(type: SpirvType, handle: Type): Type {
  return type.kind === 'array' ? arrayType(inArrays(type.element, handle), type.length) : handle;
}
