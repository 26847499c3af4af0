// Which capabilities a module may ask for.

import { CAPABILITIES } from './enumerations.ts';
import type { SpirvInstruction } from './instruction.ts';
import { withoutVendor } from './opcodes.ts';

/**
 * `Geometry` and `Tessellation` also give a fragment shader its primitive's id and layer. Their stages are refused
 * apart.
 */
const SUPPORTED = new Set(
  `Matrix Shader Geometry Tessellation TessellationPointSize GeometryPointSize Float16 Float64 Int8 Int16 Int64 Int64Atomics
  ImageGatherExtended StorageImageMultisample ClipDistance CullDistance ImageCubeArray SampleRateShading InputAttachment MinLod
  Sampled1D Image1D SampledCubeArray SampledBuffer ImageBuffer ImageMSArray StorageImageExtendedFormats ImageQuery
  DerivativeControl InterpolationFunction StorageImageReadWithoutFormat StorageImageWriteWithoutFormat MultiViewport
  GroupNonUniform GroupNonUniformVote GroupNonUniformArithmetic GroupNonUniformBallot GroupNonUniformShuffle
  GroupNonUniformShuffleRelative GroupNonUniformClustered GroupNonUniformQuad SubgroupBallot SubgroupVote ShaderLayer
  ShaderViewportIndex ShaderViewportIndexLayer UniformDecoration FragmentShadingRate DrawParameters DeviceGroup MultiView
  StorageBuffer16BitAccess StorageUniformBufferBlock16 UniformAndStorageBuffer16BitAccess StorageUniform16
  StoragePushConstant16 StorageInputOutput16 StorageBuffer8BitAccess UniformAndStorageBuffer8BitAccess StoragePushConstant8
  DenormPreserve DenormFlushToZero SignedZeroInfNanPreserve RoundingModeRTE StencilExport FragmentBarycentric
  ShaderNonUniform RuntimeDescriptorArray VulkanMemoryModel VulkanMemoryModelDeviceScope DemoteToHelperInvocation`.split(
    /\s+/,
  ),
);

const OF_DESCRIPTOR_ARRAYS = /^\w+Array(Dynamic|NonUniform)Indexing$/;

const FOR_OPENCL = "; it is for OpenCL, so run 'llvm-spirv -r kernel.spv -o - | llvm-dis' and open the result";

export function checkCapability(inst: SpirvInstruction): void {
  const { text } = inst.token(0);
  const name = text.startsWith('!') ? (CAPABILITIES.get(inst.number(0)) ?? `number ${inst.number(0)}`) : text;
  if (SUPPORTED.has(withoutVendor(name)) || OF_DESCRIPTOR_ARRAYS.test(withoutVendor(name))) return;
  const advice = name === 'Kernel' || name === 'Addresses' ? FOR_OPENCL : '';
  inst.refuse(`Reconverge lacks the capability ${name}${advice}`);
}
