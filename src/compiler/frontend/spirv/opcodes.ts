// The instructions of SPIR-V by number, and what their operands are.

/**
 * A form lists operands: `type`, `result`, `id`, `number`, `string`, `literal` (a number as wide as the result or the
 * selector), or the name of an enumeration. The last repeats to the instruction's end, and any may be left out.
 */
type Run = readonly [first: number, names: string, form?: string];

const USUAL = 'type result id';
const sampling = (ids: number): string => `type result ${'id '.repeat(ids)}ImageOperands id`;
const GROUP_ARITHMETIC = 'type result id GroupOperation id';

// prettier-ignore
const RUNS: readonly Run[] = [
  [0, 'Nop', 'id'], [1, 'Undef'], [2, 'SourceContinued', 'string'], [3, 'Source', 'SourceLanguage number id string'],
  [4, 'SourceExtension', 'string'], [5, 'Name', 'id string'], [6, 'MemberName', 'id number string'],
  [7, 'String', 'result string'], [8, 'Line', 'id number'], [10, 'Extension', 'string'], [11, 'ExtInstImport', 'result string'],
  [12, 'ExtInst', 'type result id extended id'], [14, 'MemoryModel', 'AddressingModel MemoryModel'],
  [15, 'EntryPoint', 'ExecutionModel id string id'], [16, 'ExecutionMode', 'id ExecutionMode number'], [17, 'Capability', 'Capability'],
  [19, 'TypeVoid TypeBool TypeInt TypeFloat', 'result number'], [23, 'TypeVector TypeMatrix', 'result id number'],
  [25, 'TypeImage', 'result id Dim number number number number ImageFormat AccessQualifier'],
  [26, 'TypeSampler TypeSampledImage TypeArray TypeRuntimeArray TypeStruct', 'result id'],
  [32, 'TypePointer', 'result StorageClass id'], [33, 'TypeFunction', 'result id'], [39, 'TypeForwardPointer', 'id StorageClass'],
  [41, 'ConstantTrue ConstantFalse'], [43, 'Constant', 'type result literal'], [44, 'ConstantComposite'], [46, 'ConstantNull'],
  [48, 'SpecConstantTrue SpecConstantFalse'], [50, 'SpecConstant', 'type result literal'], [51, 'SpecConstantComposite'],
  [52, 'SpecConstantOp', 'type result opcode'], [54, 'Function', 'type result FunctionControl id'], [55, 'FunctionParameter'],
  [56, 'FunctionEnd', 'id'], [57, 'FunctionCall'], [59, 'Variable', 'type result StorageClass id'], [60, 'ImageTexelPointer'],
  [61, 'Load', 'type result id MemoryAccess'], [62, 'Store CopyMemory', 'id id MemoryAccess'],
  [65, 'AccessChain InBoundsAccessChain PtrAccessChain'], [68, 'ArrayLength', 'type result id number'], [70, 'InBoundsPtrAccessChain'],
  [71, 'Decorate', 'id Decoration number'], [72, 'MemberDecorate', 'id number Decoration number'], [73, 'DecorationGroup', 'result'],
  [74, 'GroupDecorate', 'id'], [75, 'GroupMemberDecorate', 'id member'], [77, 'VectorExtractDynamic VectorInsertDynamic'],
  [79, 'VectorShuffle', 'type result id id number'], [80, 'CompositeConstruct'], [81, 'CompositeExtract', 'type result id number'],
  [82, 'CompositeInsert', 'type result id id number'], [83, 'CopyObject Transpose'], [86, 'SampledImage'],
  [87, 'ImageSampleImplicitLod ImageSampleExplicitLod', sampling(2)], [89, 'ImageSampleDrefImplicitLod ImageSampleDrefExplicitLod', sampling(3)],
  [91, 'ImageSampleProjImplicitLod ImageSampleProjExplicitLod', sampling(2)],
  [93, 'ImageSampleProjDrefImplicitLod ImageSampleProjDrefExplicitLod', sampling(3)], [95, 'ImageFetch', sampling(2)],
  [96, 'ImageGather ImageDrefGather', sampling(3)], [98, 'ImageRead', sampling(2)], [99, 'ImageWrite', 'id id id ImageOperands id'],
  [100, `Image ImageQueryFormat ImageQueryOrder ImageQuerySizeLod ImageQuerySize ImageQueryLod ImageQueryLevels ImageQuerySamples`],
  [109, `ConvertFToU ConvertFToS ConvertSToF ConvertUToF UConvert SConvert FConvert QuantizeToF16 ConvertPtrToU SatConvertSToU
    SatConvertUToS ConvertUToPtr`],
  [124, 'Bitcast'],
  [126, `SNegate FNegate IAdd FAdd ISub FSub IMul FMul UDiv SDiv FDiv UMod SRem SMod FRem FMod VectorTimesScalar MatrixTimesScalar
    VectorTimesMatrix MatrixTimesVector MatrixTimesMatrix OuterProduct Dot IAddCarry ISubBorrow UMulExtended SMulExtended`],
  [154, `Any All IsNan IsInf IsFinite IsNormal SignBitSet LessOrGreater Ordered Unordered LogicalEqual LogicalNotEqual LogicalOr
    LogicalAnd LogicalNot Select IEqual INotEqual UGreaterThan SGreaterThan UGreaterThanEqual SGreaterThanEqual ULessThan SLessThan
    ULessThanEqual SLessThanEqual FOrdEqual FUnordEqual FOrdNotEqual FUnordNotEqual FOrdLessThan FUnordLessThan FOrdGreaterThan
    FUnordGreaterThan FOrdLessThanEqual FUnordLessThanEqual FOrdGreaterThanEqual FUnordGreaterThanEqual`],
  [194, `ShiftRightLogical ShiftRightArithmetic ShiftLeftLogical BitwiseOr BitwiseXor BitwiseAnd Not BitFieldInsert BitFieldSExtract
    BitFieldUExtract BitReverse BitCount`],
  [207, 'DPdx DPdy Fwidth DPdxFine DPdyFine FwidthFine DPdxCoarse DPdyCoarse FwidthCoarse'],
  [218, 'EmitVertex EndPrimitive EmitStreamVertex EndStreamPrimitive', 'id'], [224, 'ControlBarrier MemoryBarrier', 'id'],
  [227, 'AtomicLoad'], [228, 'AtomicStore', 'id'],
  [229, `AtomicExchange AtomicCompareExchange AtomicCompareExchangeWeak AtomicIIncrement AtomicIDecrement AtomicIAdd AtomicISub
    AtomicSMin AtomicUMin AtomicSMax AtomicUMax AtomicAnd AtomicOr AtomicXor`],
  [245, 'Phi'], [246, 'LoopMerge', 'id id LoopControl number'], [247, 'SelectionMerge', 'id SelectionControl'], [248, 'Label', 'result'],
  [249, 'Branch', 'id'], [250, 'BranchConditional', 'id id id number'], [251, 'Switch', 'id id case'],
  [252, 'Kill Return ReturnValue Unreachable', 'id'],
  [305, 'ImageSparseSampleImplicitLod ImageSparseSampleExplicitLod', sampling(2)],
  [307, 'ImageSparseSampleDrefImplicitLod ImageSparseSampleDrefExplicitLod', sampling(3)], [313, 'ImageSparseFetch', sampling(2)],
  [314, 'ImageSparseGather ImageSparseDrefGather', sampling(3)], [316, 'ImageSparseTexelsResident'], [317, 'NoLine', 'id'],
  [320, 'ImageSparseRead', sampling(2)], [330, 'ModuleProcessed', 'string'], [331, 'ExecutionModeId', 'id ExecutionMode id'],
  [332, 'DecorateId', 'id Decoration id'],
  [333, subgroup('Elect All Any AllEqual Broadcast BroadcastFirst Ballot InverseBallot BallotBitExtract')],
  [342, subgroup('BallotBitCount'), GROUP_ARITHMETIC], [343, subgroup('BallotFindLSB BallotFindMSB Shuffle ShuffleXor ShuffleUp ShuffleDown')],
  [349, subgroup('IAdd FAdd IMul FMul SMin UMin FMin SMax UMax FMax BitwiseAnd BitwiseOr BitwiseXor LogicalAnd LogicalOr LogicalXor'), GROUP_ARITHMETIC],
  [365, subgroup('QuadBroadcast QuadSwap')], [400, 'CopyLogical PtrEqual PtrNotEqual PtrDiff'], [4416, 'TerminateInvocation', 'id'],
  [4421, 'SubgroupBallotKHR SubgroupFirstInvocationKHR'],
  [4428, 'SubgroupAllKHR SubgroupAnyKHR SubgroupAllEqualKHR GroupNonUniformRotateKHR SubgroupReadInvocationKHR'],
  [4433, 'ExtInstWithForwardRefsKHR', 'type result id extended id'], [4445, 'TraceRayKHR ExecuteCallableKHR', 'id'],
  [4448, 'IgnoreIntersectionKHR TerminateRayKHR', 'id'], [4472, 'TypeRayQueryKHR', 'result'], [5056, 'ReadClockKHR'],
  [5294, 'EmitMeshTasksEXT SetMeshOutputsEXT', 'id'], [5341, 'TypeAccelerationStructureKHR', 'result'],
  [5380, 'DemoteToHelperInvocation', 'id'], [5381, 'IsHelperInvocationEXT'], [5614, 'AtomicFMinEXT AtomicFMaxEXT'],
  [5632, 'DecorateString', 'id Decoration string'], [5633, 'MemberDecorateString', 'id number Decoration string'], [6035, 'AtomicFAddEXT'],
];

function subgroup(names: string): string {
  return names.replace(/\w+/g, 'GroupNonUniform$&');
}

export interface Opcode {
  /** Without its `Op`. */
  readonly name: string;
  readonly form: readonly string[];
}

export const OPCODES: ReadonlyMap<number, Opcode> = new Map(
  RUNS.flatMap(([first, names, form = USUAL]) =>
    names.split(/\s+/).map((name, at) => [first + at, { name, form: form.split(' ') }] as const),
  ),
);

/** An extension's names keep their meaning when they join the core and lose their suffix. */
export function withoutVendor(name: string): string {
  return name.replace(/(?:KHR|EXT|GOOGLE)$/, '');
}

/** By their names without a vendor. */
export const OPCODES_BY_NAME: ReadonlyMap<string, Opcode> = new Map(
  [...OPCODES.values()].map((opcode) => [withoutVendor(opcode.name), opcode]),
);
