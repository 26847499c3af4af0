import { md5 } from '@noble/hashes/legacy.js';
import { charactersOf } from '../../../bitcode/bitstream.ts';
import { writeBitcode } from '../../../bitcode/writer.ts';
import type { Module } from '../../../ir/module.ts';
import { InputError } from '../../../support/diagnostics.ts';
import { STAGES } from '../../../ir/shader/interface.ts';
import { VULKAN_DESCRIPTORS } from '../../../ir/shader/vulkan.ts';
import { readShader, type Shader } from '../shader.ts';
import { u16, u32, type Bytes } from './bytes.ts';
import { containerDigest } from './digest.ts';
import { featurePart, isAtLeast } from './features.ts';
import { CONTAINER_MAGIC, DIGEST_END, HEADER_SIZE, PART_HEADER_SIZE } from './read.ts';
import { pipelineStatePart } from './pipeline-state.ts';
import { signaturePart } from './signatures.ts';

type Part = readonly [name: string, contents: Bytes];

const BITCODE_HEADER_SIZE = 16;
const PROGRAM_HEADER_SIZE = 8 + BITCODE_HEADER_SIZE;

/** A DXIL module in the container that Direct3D loads. Throws an `InputError` for one that it cannot hold. */
export function writeContainer(module: Module): Uint8Array {
  const shader = readShader(module);
  if (shader.stage === 'library') {
    throw new InputError('a library needs an RDAT part, which cannot be written yet; compile one entry point instead');
  }
  const bitcode = bitcodeForDirect3d(module);
  const { inputs, outputs, patchConstants, stage } = shader;
  const parts: Part[] = [
    ['SFI0', featurePart(shader)],
    ['ISG1', signaturePart(inputs, 'input', shader)],
    ['OSG1', signaturePart(outputs, 'output', shader)],
  ];
  if (patchConstants.length > 0)
    parts.push(['PSG1', signaturePart(patchConstants, stage === 'domain' ? 'input' : 'output', shader)]);
  parts.push(['PSV0', pipelineStatePart(shader, module)]);
  if (isAtLeast(shader.validator, 5)) parts.push(['HASH', [...u32(0), ...md5(bitcode)]]);
  parts.push(['DXIL', programPart(shader, bitcode)]);
  return assemble(parts);
}

/** Its validator refuses metadata that it does not know. */
function bitcodeForDirect3d(module: Module): Uint8Array {
  const descriptors = module.namedMetadata.get(VULKAN_DESCRIPTORS);
  module.namedMetadata.delete(VULKAN_DESCRIPTORS);
  try {
    return writeBitcode(module);
  } finally {
    if (descriptors) module.namedMetadata.set(VULKAN_DESCRIPTORS, descriptors);
  }
}

/** DXIL 1.n goes with shader model 6.n. */
function programPart({ stage, model }: Shader, bitcode: Uint8Array): Bytes {
  const programVersion = (STAGES.indexOf(stage) << 16) | (model.major << 4) | model.minor;
  const words = (PROGRAM_HEADER_SIZE + bitcode.length) / 4;
  return [
    ...u32(programVersion, words),
    ...charactersOf('DXIL'),
    ...u32(0x100 | model.minor, BITCODE_HEADER_SIZE, bitcode.length),
    ...bitcode,
  ];
}

function assemble(parts: readonly Part[]): Uint8Array {
  let size = HEADER_SIZE + 4 * parts.length;
  const offsets = parts.map(([, contents]) => {
    const offset = size;
    size += PART_HEADER_SIZE + contents.length;
    return offset;
  });
  const container = new Uint8Array(size);
  container.set([...u16(1), ...u16(0), ...u32(size, parts.length, ...offsets)], DIGEST_END);
  parts.forEach(([name, contents], at) =>
    container.set([...charactersOf(name), ...u32(contents.length), ...contents], offsets[at]),
  );
  container.set([...charactersOf(CONTAINER_MAGIC), ...containerDigest(container.subarray(DIGEST_END))]);
  return container;
}
