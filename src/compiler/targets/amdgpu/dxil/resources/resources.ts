/** Resources: handles become addresses of descriptors, and accesses become buffer and image intrinsics. */
import type { Instruction } from '../../../../ir/instruction.ts';
import type { ModulePass } from '../../../../pass/pass.ts';
import { shaderFlagBit } from '../../../dxil/enumerations.ts';
import { refuse } from '../../prepare/expand/expander.ts';
import { lowerCalls, operationCalls, startJob, type Lowered, type Lowerings, type OperationCall } from '../lowering.ts';
import { lowerScopedBarrier } from '../wave.ts';
import * as buffers from './buffers.ts';
import {
  Bindings,
  findViews,
  HANDLE_LOWERINGS,
  isTexture,
  retypeHandles,
  TABLE_POINTER,
  type View,
} from './handles.ts';
import * as textures from './textures.ts';

export const lowerDxilResources: ModulePass = {
  name: 'amdgpu-dxil-resources',
  unit: 'module',
  summary: 'Replace resource handles by descriptors, and accesses by buffer and image intrinsics',
  explanation:
    'The hardware knows a resource by its descriptor: four words for a buffer or a sampler and eight for a texture, ' +
    'which give its address, size and format. Each access loads its descriptor into scalar registers, from the ' +
    "kernel's arguments or from a table. Constant buffers are read by the scalar unit, and the rest by the vector unit.",
  run(module, context): void {
    const job = startJob(module, context);
    const calls = operationCalls(job);
    const views = findViews(calls);
    const accesses = calls.filter(({ operation }) => operation.name in ACCESS_LOWERINGS);
    const viewsUsed = new Map(accesses.map((call) => [call.inst, views.get(call.input(0).value)]));
    retypeHandles(calls);
    checkHandleUsers(job.entry.instructions(), calls);
    lowerCalls(job, HANDLE_LOWERINGS, new Bindings(job, calls));
    lowerCalls(job, ACCESS_LOWERINGS, viewsUsed);
    if (job.shader.flags & shaderFlagBit('rasterizerOrderedViews'))
      context.warn(
        'rasterizer-ordered views are compiled as plain ones, so overlapping pixels are not ordered',
        job.entry,
      );
  },
};

type ViewsUsed = ReadonlyMap<Instruction, View | undefined>;
type Access = (call: OperationCall, view: View) => Lowered;

/** The pointers that handles have become are the only ones of their type that an operation can be given. */
function checkHandleUsers(instructions: readonly Instruction[], calls: readonly OperationCall[]): void {
  const takers = new Set(calls.map(({ inst }) => inst));
  const handles = instructions.filter((inst) => inst.type === TABLE_POINTER && takers.has(inst));
  const stray = handles
    .flatMap((handle) => handle.users())
    .find((user) => !takers.has(user) && user.type !== TABLE_POINTER);
  if (stray) refuse(stray, 'a resource handle can only be passed to an operation, a phi or a select');
}

function withView(forBuffers: Access, forTextures = forBuffers): Lowerings<ViewsUsed>[string] {
  return (call, views) => {
    const view = views.get(call.inst) ?? call.refuse('is given a handle that was neither created nor annotated here');
    return (isTexture(view) ? forTextures : forBuffers)(call, view);
  };
}

function checkMapped(call: OperationCall): Lowered {
  call.job.context.warn('tiled resources are not modelled, so every access counts as fully mapped', call.inst);
  return call.operand('status').icmp('ne', 0);
}

const SAMPLES = ['', 'Bias', 'Level', 'Grad', 'Cmp', 'CmpLevelZero', 'CmpLevel', 'CmpGrad', 'CmpBias'];

export const ACCESS_LOWERINGS: Lowerings<ViewsUsed> = {
  CBufferLoad: withView(buffers.loadConstant),
  CBufferLoadLegacy: withView(buffers.loadConstantRow),
  BufferLoad: withView(buffers.loadBuffer),
  RawBufferLoad: withView(buffers.loadBuffer),
  BufferStore: withView(buffers.storeBuffer),
  RawBufferStore: withView(buffers.storeBuffer),
  BufferUpdateCounter: withView(buffers.updateCounter),
  AtomicBinOp: withView(buffers.updateBuffer, textures.updateTexel),
  AtomicCompareExchange: withView(buffers.updateBuffer, textures.updateTexel),
  GetDimensions: withView(buffers.bufferSize, textures.textureSize),
  TextureLoad: withView(textures.loadTexel),
  TextureStore: withView(textures.storeTexel),
  TextureStoreSample: withView(textures.storeTexel),
  ...Object.fromEntries(SAMPLES.map((kind) => [`Sample${kind}`, withView(textures.sample)])),
  TextureGather: withView(textures.gather),
  TextureGatherCmp: withView(textures.gather),
  TextureGatherRaw: withView(textures.gather),
  CalculateLOD: withView(textures.levelOfDetail),
  Texture2DMSGetSamplePosition: withView(textures.textureSamplePosition),
  CheckAccessFullyMapped: checkMapped,
  BarrierByMemoryHandle: lowerScopedBarrier,
};
