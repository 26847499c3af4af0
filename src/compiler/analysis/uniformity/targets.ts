// Chooses a function's lane rules. Only AMDGPU's decide how code is compiled; the others serve the views.

import { underlyingObject } from '../../ir/addressing.ts';
import type { Argument, Func } from '../../ir/function.ts';
import type { Instruction } from '../../ir/instruction.ts';
import { maxWorkitemId } from '../workgroup-size.ts';
import { amdgpuRules } from './amdgpu.ts';
import { calleeName, commonSource, type LaneRules, lookUpSource, Reason, type SourceTable } from './lane-rules.ts';

/** Undefined if the function runs one lane at a time, as on a CPU. Without a triple we assume a GPU. */
export function laneRulesFor(fn: Func): LaneRules | undefined {
  const { module } = fn;
  const triple = module.triple ?? '';
  const isAmdgpu = /^(amdgcn|r600)/.test(triple);
  if (!isAmdgpu) {
    if (triple.startsWith('dxil') || module.dialect === 'dxc') return DXIL_RULES;
    if (triple.startsWith('nvptx')) return NVPTX_RULES;
    if (/^(spir|igil)/.test(triple) || module.namedMetadata.has('igc.functions')) return IGC_RULES;
    if (triple !== '') return undefined;
    if ([...module.functions].some(({ name }) => name.startsWith('llvm.genx.'))) return IGC_RULES;
  }
  if ([0, 1, 2].every((axis) => maxWorkitemId(fn, axis) === 0)) return undefined;
  return module.namedMetadata.has('dx.entryPoints') ? withDxilOperations(amdgpuRules(fn)) : amdgpuRules(fn);
}

/** For a shader that is part of the way from DXIL to amdgcn. */
function withDxilOperations(rules: LaneRules): LaneRules {
  const rulesFor = (value: Argument | Instruction): LaneRules =>
    value.kind === 'instruction' && calleeName(value).startsWith('dx.op.') ? DXIL_RULES : rules;
  return {
    ...rules,
    sourceOfDivergence: (value) => rulesFor(value).sourceOfDivergence(value),
    isAlwaysUniform: (inst) => rulesFor(inst).isAlwaysUniform(inst),
  };
}

function readsConstantVariable(inst: Instruction): boolean {
  const object = inst.opcode === 'load' ? underlyingObject(inst.operand(0)) : undefined;
  return object?.kind === 'variable' && object.isConstant;
}

const DXIL_SOURCES: SourceTable = [
  [/^dx\.op\.(threadId|flattenedThreadId|waveGetLaneIndex|waveIsFirstLane|dispatchRaysIndex)/, Reason.laneId],
  [/^dx\.op\.(outputControlPointID|gsInstanceID|primitiveID|sampleIndex|viewID)/, Reason.laneId],
  [/^llvm\.(dx|spv)\.(thread\.id|flattened\.thread\.id|wave\.getlaneindex|wave\.is\.first\.lane)/, Reason.laneId],
  [/^dx\.op\.(loadInput|loadOutputControlPoint|loadPatchConstant|eval|attributeAtVertex)/, Reason.laneInput],
  [/^dx\.op\.(domainLocation|coverage|innerCoverage)/, Reason.laneInput],
  [/^llvm\.dx\.(load\.input|eval\.|attribute\.at\.vertex|(inner\.)?coverage|sample\.index|view\.id)/, Reason.laneInput],
  [/^llvm\.dx\.is\.helper\.lane/, Reason.laneState],
  [
    /^dx\.op\.(isHelperLane|tempRegLoad|minPrecXRegLoad|reportHit|hitKind|hitObject_|allocateRayQuery)/,
    Reason.laneState,
  ],
  [/^dx\.op\.(ray|(world|object)(Ray|To)|instance(ID|Index)|(primitive|geometry)Index)/, Reason.laneState],
  [/^dx\.op\.(atomic|bufferUpdateCounter)|^llvm\.dx\.(resource\.(updatecounter|atomic)|interlocked)/, Reason.atomic],
  [/^dx\.op\.wave(Prefix|MultiPrefix|Match)|^llvm\.dx\.wave\.((multi)?prefix|match)/, Reason.crossLane],
];
const DXIL_UNIFORM =
  /^dx\.op\.wave(AnyTrue|All|Active|ReadLaneFirst)|^llvm\.dx\.wave\.(any|all|active|ballot|reduce|readfirstlane)/;

const DXIL_RULES: LaneRules = {
  sourceOfDivergence(value) {
    if (value.kind === 'argument') return Reason.argument;
    const name = calleeName(value);
    if (/^(dx|llvm)\./.test(name)) return lookUpSource(DXIL_SOURCES, name);
    return readsConstantVariable(value) ? undefined : commonSource(value, [0]);
  },
  isAlwaysUniform: (inst) => DXIL_UNIFORM.test(calleeName(inst)),
};

const IGC_SOURCES: SourceTable = [
  [/GenISA\.(getLocalID|simdLaneId)|get_(local|global)_(linear_)?id|get_simd_id|get_sub_group_local_id/, Reason.laneId],
  [/(Local|Global)InvocationI|^llvm\.spv\.(thread\.id|flattened)/, Reason.laneId],
  [/GenISA\.(DCL_\w*([iI]nput|SystemValue)|Pull|URBRead)/, Reason.laneInput],
  [/GenISA\.\w*[aA]tomic/, Reason.atomic],
  [/GenISA\.(Wave(Prefix|Clustered|InverseBallot)|QuadPrefix|simd(Shuffle|\w*BlockRead))/, Reason.crossLane],
];
const IGC_UNIFORM = /GenISA\.(WaveAll|WaveBallot|WaveBroadcast|simdSize)\b|get_(group_id|num_groups|\w+_size)/;

const IGC_RULES: LaneRules = {
  sourceOfDivergence(value) {
    if (value.kind !== 'argument') return lookUpSource(IGC_SOURCES, calleeName(value)) ?? commonSource(value, [0, 4]);
    // IGC passes the local ids as extra arguments, and its kernels need not have a calling convention.
    if (/^localId[XYZ]$/.test(value.name)) return Reason.laneId;
    return value.parent.callingConvention === 'spir_kernel' || !value.parent.hasUses ? undefined : Reason.argument;
  },
  isAlwaysUniform: (inst) => IGC_UNIFORM.test(calleeName(inst)),
};

const NVPTX_RULES: LaneRules = {
  sourceOfDivergence(value) {
    if (value.kind === 'argument') return value.parent.callingConvention === 'ptx_kernel' ? undefined : Reason.argument;
    const name = calleeName(value);
    if (/^llvm\.nvvm\.read\.ptx\.sreg\.(tid|laneid)/.test(name)) return Reason.laneId;
    if (/^llvm\.nvvm\.(?!read\.ptx\.sreg)/.test(name)) return Reason.call;
    return commonSource(value, [0, 5]);
  },
  isAlwaysUniform: () => false,
};
