// The names of SPIR-V's enumerated operands. Each takes the number after the one before it, unless it states its own.

function numbered(names: string): ReadonlyMap<number, string> {
  let next = 0;
  return new Map(
    names.split(/\s+/).map((entry) => {
      const [name, stated] = entry.split('=');
      next = stated ? Number(stated) : next;
      return [next++, name];
    }),
  );
}

export const CAPABILITIES =
  numbered(`Matrix Shader Geometry Tessellation Addresses Linkage Kernel Vector16 Float16Buffer Float16
  Float64 Int64 Int64Atomics ImageBasic ImageReadWrite ImageMipmap Pipes=17 Groups DeviceEnqueue LiteralSampler AtomicStorage Int16
  TessellationPointSize GeometryPointSize ImageGatherExtended StorageImageMultisample=27 UniformBufferArrayDynamicIndexing
  SampledImageArrayDynamicIndexing StorageBufferArrayDynamicIndexing StorageImageArrayDynamicIndexing ClipDistance CullDistance
  ImageCubeArray SampleRateShading ImageRect SampledRect GenericPointer Int8 InputAttachment SparseResidency MinLod Sampled1D Image1D
  SampledCubeArray SampledBuffer ImageBuffer ImageMSArray StorageImageExtendedFormats ImageQuery DerivativeControl
  InterpolationFunction TransformFeedback GeometryStreams StorageImageReadWithoutFormat StorageImageWriteWithoutFormat MultiViewport
  SubgroupDispatch NamedBarrier PipeStorage GroupNonUniform GroupNonUniformVote GroupNonUniformArithmetic GroupNonUniformBallot
  GroupNonUniformShuffle GroupNonUniformShuffleRelative GroupNonUniformClustered GroupNonUniformQuad ShaderLayer ShaderViewportIndex
  UniformDecoration CoreBuiltinsARM=4165 FragmentShadingRateKHR=4422 SubgroupBallotKHR DrawParameters=4427
  WorkgroupMemoryExplicitLayoutKHR WorkgroupMemoryExplicitLayout8BitAccessKHR WorkgroupMemoryExplicitLayout16BitAccessKHR
  SubgroupVoteKHR StorageBuffer16BitAccess=4433 UniformAndStorageBuffer16BitAccess StoragePushConstant16 StorageInputOutput16
  DeviceGroup MultiView=4439 VariablePointersStorageBuffer=4441 VariablePointers AtomicStorageOps=4445 SampleMaskPostDepthCoverage=4447
  StorageBuffer8BitAccess UniformAndStorageBuffer8BitAccess StoragePushConstant8 DenormPreserve=4464 DenormFlushToZero
  SignedZeroInfNanPreserve RoundingModeRTE RoundingModeRTZ RayQueryProvisionalKHR=4471 RayQueryKHR UntypedPointersKHR
  RayTraversalPrimitiveCullingKHR=4478 RayTracingKHR Float16ImageAMD=5008 ImageGatherBiasLodAMD FragmentMaskAMD StencilExportEXT=5013
  ImageReadWriteLodAMD=5015 Int64ImageEXT ShaderClockKHR=5055 QuadControlKHR=5087 BFloat16TypeKHR=5116 SampleMaskOverrideCoverageNV=5249
  GeometryShaderPassthroughNV=5251 ShaderViewportIndexLayerEXT=5254 ShaderViewportMaskNV ShaderStereoViewNV=5259 PerViewAttributesNV
  FragmentFullyCoveredEXT=5265 MeshShadingNV ImageFootprintNV=5282 MeshShadingEXT FragmentBarycentricKHR
  ComputeDerivativeGroupQuadsNV=5288 FragmentDensityEXT=5291 GroupNonUniformPartitionedNV=5297 ShaderNonUniform=5301
  RuntimeDescriptorArray InputAttachmentArrayDynamicIndexing UniformTexelBufferArrayDynamicIndexing
  StorageTexelBufferArrayDynamicIndexing UniformBufferArrayNonUniformIndexing SampledImageArrayNonUniformIndexing
  StorageBufferArrayNonUniformIndexing StorageImageArrayNonUniformIndexing InputAttachmentArrayNonUniformIndexing
  UniformTexelBufferArrayNonUniformIndexing StorageTexelBufferArrayNonUniformIndexing RayTracingPositionFetchKHR=5336 RayTracingNV=5340
  RayTracingMotionBlurNV VulkanMemoryModel=5345 VulkanMemoryModelDeviceScope PhysicalStorageBufferAddresses
  ComputeDerivativeGroupLinearNV=5350 RayTracingProvisionalKHR=5353 CooperativeMatrixNV=5357 FragmentShaderSampleInterlockEXT=5363
  FragmentShaderShadingRateInterlockEXT=5372 ShaderSMBuiltinsNV FragmentShaderPixelInterlockEXT=5378 DemoteToHelperInvocation
  RayTracingOpacityMicromapEXT=5381 ShaderInvocationReorderNV=5383 BindlessTextureNV=5390 RayQueryPositionFetchKHR
  AtomicFloat32MinMaxEXT=5612 AtomicFloat64MinMaxEXT AtomicFloat16MinMaxEXT=5616 ExpectAssumeKHR=5629 DotProductInputAll=6016
  DotProductInput4x8Bit DotProductInput4x8BitPacked DotProduct RayCullMaskKHR CooperativeMatrixKHR=6022 ReplicatedCompositesEXT=6024
  BitInstructions GroupNonUniformRotateKHR FloatControls2=6029 AtomicFloat32AddEXT=6033 AtomicFloat64AddEXT AtomicFloat16AddEXT=6095
  GroupUniformArithmeticKHR=6400`);

export const GLSL_INSTRUCTIONS =
  numbered(`Round=1 RoundEven Trunc FAbs SAbs FSign SSign Floor Ceil Fract Radians Degrees Sin Cos Tan
  Asin Acos Atan Sinh Cosh Tanh Asinh Acosh Atanh Atan2 Pow Exp Log Exp2 Log2 Sqrt InverseSqrt Determinant MatrixInverse Modf ModfStruct
  FMin UMin SMin FMax UMax SMax FClamp UClamp SClamp FMix IMix Step SmoothStep Fma Frexp FrexpStruct Ldexp PackSnorm4x8 PackUnorm4x8
  PackSnorm2x16 PackUnorm2x16 PackHalf2x16 PackDouble2x32 UnpackSnorm2x16 UnpackUnorm2x16 UnpackHalf2x16 UnpackSnorm4x8 UnpackUnorm4x8
  UnpackDouble2x32 Length Distance Cross Normalize FaceForward Reflect Refract FindILsb FindSMsb FindUMsb InterpolateAtCentroid
  InterpolateAtSample InterpolateAtOffset NMin NMax NClamp`);

export const DEBUG_INSTRUCTIONS = numbered(
  `InfoNone CompilationUnit TypeBasic TypePointer TypeQualifier TypeArray TypeVector Typedef TypeFunction TypeEnum TypeComposite
  TypeMember TypeInheritance TypePtrToMember TypeTemplate TypeTemplateParameter TypeTemplateTemplateParameter TypeTemplateParameterPack
  GlobalVariable FunctionDeclaration Function LexicalBlock LexicalBlockDiscriminator Scope NoScope InlinedAt LocalVariable
  InlinedVariable Declare Value Operation Expression MacroDef MacroUndef ImportedEntity Source FunctionDefinition=101 SourceContinued
  Line NoLine BuildIdentifier StoragePath EntryPoint TypeMatrix`.replace(/[A-Z]\w+/g, 'Debug$&'),
);

export const ENUMERATIONS: Readonly<Record<string, ReadonlyMap<number, string> | undefined>> = {
  Capability: CAPABILITIES,
  SourceLanguage: numbered(
    'Unknown ESSL GLSL OpenCL_C OpenCL_CPP HLSL CPP_for_OpenCL SYCL HERO_C NZSL WGSL Slang Zig Rust',
  ),
  AddressingModel: numbered('Logical Physical32 Physical64 PhysicalStorageBuffer64=5348'),
  MemoryModel: numbered('Simple GLSL450 OpenCL Vulkan'),
  ExecutionModel:
    numbered(`Vertex TessellationControl TessellationEvaluation Geometry Fragment GLCompute Kernel TaskNV=5267 MeshNV
    RayGenerationKHR=5313 IntersectionKHR AnyHitKHR ClosestHitKHR MissKHR CallableKHR TaskEXT=5364 MeshEXT`),
  ExecutionMode:
    numbered(`Invocations SpacingEqual SpacingFractionalEven SpacingFractionalOdd VertexOrderCw VertexOrderCcw
    PixelCenterInteger OriginUpperLeft OriginLowerLeft EarlyFragmentTests PointMode Xfb DepthReplacing DepthGreater=14 DepthLess
    DepthUnchanged LocalSize LocalSizeHint InputPoints InputLines InputLinesAdjacency Triangles InputTrianglesAdjacency Quads Isolines
    OutputVertices OutputPoints OutputLineStrip OutputTriangleStrip VecTypeHint ContractionOff LocalSizeId=38 LocalSizeHintId
    SubgroupUniformControlFlowKHR=4421 PostDepthCoverage=4446 DenormPreserve=4459 DenormFlushToZero SignedZeroInfNanPreserve
    RoundingModeRTE RoundingModeRTZ StencilRefReplacingEXT=5027 OutputLinesEXT=5269 OutputPrimitivesEXT OutputTrianglesEXT=5298
    MaximallyReconvergesKHR=6023`),
  StorageClass:
    numbered(`UniformConstant Input Uniform Output Workgroup CrossWorkgroup Private Function Generic PushConstant
    AtomicCounter Image StorageBuffer CallableDataKHR=5328 IncomingCallableDataKHR RayPayloadKHR=5338 HitAttributeKHR
    IncomingRayPayloadKHR=5342 ShaderRecordBufferKHR PhysicalStorageBuffer=5349 TaskPayloadWorkgroupEXT=5402`),
  Dim: numbered('1D 2D 3D Cube Rect Buffer SubpassData'),
  ImageFormat:
    numbered(`Unknown Rgba32f Rgba16f R32f Rgba8 Rgba8Snorm Rg32f Rg16f R11fG11fB10f R16f Rgba16 Rgb10A2 Rg16 Rg8 R16 R8
    Rgba16Snorm Rg16Snorm Rg8Snorm R16Snorm R8Snorm Rgba32i Rgba16i Rgba8i R32i Rg32i Rg16i Rg8i R16i R8i Rgba32ui Rgba16ui Rgba8ui
    R32ui Rgb10a2ui Rg32ui Rg16ui Rg8ui R16ui R8ui R64ui R64i`),
  AccessQualifier: numbered('ReadOnly WriteOnly ReadWrite'),
  GroupOperation: numbered('Reduce InclusiveScan ExclusiveScan ClusteredReduce'),
  FPRoundingMode: numbered('RTE RTZ RTP RTN'),
  Decoration:
    numbered(`RelaxedPrecision SpecId Block BufferBlock RowMajor ColMajor ArrayStride MatrixStride GLSLShared GLSLPacked
    CPacked BuiltIn NoPerspective=13 Flat Patch Centroid Sample Invariant Restrict Aliased Volatile Constant Coherent NonWritable
    NonReadable Uniform UniformId SaturatedConversion Stream Location Component Index Binding DescriptorSet Offset XfbBuffer XfbStride
    FuncParamAttr FPRoundingMode FPFastMathMode LinkageAttributes NoContraction InputAttachmentIndex Alignment NoSignedWrap=4469
    NoUnsignedWrap ExplicitInterpAMD=4999 PerPrimitiveEXT=5271 PerVertexKHR=5285 NonUniform=5300 RestrictPointer=5355 AliasedPointer
    CounterBuffer=5634 UserSemantic UserTypeGOOGLE`),
  BuiltIn:
    numbered(`Position PointSize ClipDistance=3 CullDistance VertexId InstanceId PrimitiveId InvocationId Layer ViewportIndex
    TessLevelOuter TessLevelInner TessCoord PatchVertices FragCoord PointCoord FrontFacing SampleId SamplePosition SampleMask
    FragDepth=22 HelperInvocation NumWorkgroups WorkgroupSize WorkgroupId LocalInvocationId GlobalInvocationId LocalInvocationIndex
    SubgroupSize=36 SubgroupMaxSize NumSubgroups NumEnqueuedSubgroups SubgroupId SubgroupLocalInvocationId VertexIndex InstanceIndex
    SubgroupEqMask=4416 SubgroupGeMask SubgroupGtMask SubgroupLeMask SubgroupLtMask BaseVertex=4424 BaseInstance DrawIndex
    PrimitiveShadingRateKHR=4432 DeviceIndex=4438 ViewIndex=4440 ShadingRateKHR=4444 FragStencilRefEXT=5014 FullyCoveredEXT=5264
    BaryCoordKHR=5286 BaryCoordNoPerspKHR LaunchIdKHR=5319 LaunchSizeKHR`),
};

/** By the position of each bit. */
export const MASKS: Readonly<Record<string, ReadonlyMap<number, string> | undefined>> = {
  FunctionControl: numbered('Inline DontInline Pure Const'),
  SelectionControl: numbered('Flatten DontFlatten'),
  LoopControl:
    numbered(`Unroll DontUnroll DependencyInfinite DependencyLength MinIterations MaxIterations IterationMultiple PeelCount
    PartialCount`),
  MemoryAccess: numbered('Volatile Aligned Nontemporal MakePointerAvailable MakePointerVisible NonPrivatePointer'),
  ImageOperands:
    numbered(`Bias Lod Grad ConstOffset Offset ConstOffsets Sample MinLod MakeTexelAvailable MakeTexelVisible
    NonPrivateTexel VolatileTexel SignExtend ZeroExtend Nontemporal Offsets=16`),
};

/** The operands that a name brings with it, where the instruction's form does not say. */
export const PARAMETERS: Readonly<Record<string, readonly string[] | undefined>> = {
  BuiltIn: ['BuiltIn'],
  FPRoundingMode: ['FPRoundingMode'],
  LinkageAttributes: ['string'],
  Aligned: ['number'],
  MakePointerAvailable: ['id'],
  MakePointerVisible: ['id'],
};
