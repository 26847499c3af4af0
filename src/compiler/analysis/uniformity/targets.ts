// Chooses a function's lane rules. Only AMDGPU's decide how code is compiled; the others serve the views.

import { underlyingObject } from '../../ir/addressing.ts';
import type { Argument, Func } from '../../ir/function.ts';
import type { Instruction } from '../../ir/instruction.ts';
import { maxWorkitemId } from '../workgroup-size.ts';
import { amdgpuRules } from './amdgpu.ts';
import { calleeName, commonSource, isUniformIntrinsic, lookUpSource, Reason } from './lane-rules.ts';
import type { LaneRules, SourceTable } from './lane-rules.ts';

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
  [/^dx\.op\.(loadInput|loadOutputControlPoint|loadPatchConstant|eval|attributeAtVertex)/, Reason.laneInput],
  [/^dx\.op\.(domainLocation|coverage|innerCoverage)/, Reason.laneInput],
  [
    /^dx\.op\.(isHelperLane|tempRegLoad|minPrecXRegLoad|reportHit|hitKind|hitObject_|allocateRayQuery)/,
    Reason.laneState,
  ],
  [/^dx\.op\.(ray|(world|object)(Ray|To)|instance(ID|Index)|(primitive|geometry)Index)/, Reason.laneState],
  [/^dx\.op\.(atomic|bufferUpdateCounter)/, Reason.atomic],
  [/^dx\.op\.wave(Prefix|MultiPrefix|Match)/, Reason.crossLane],
];
const DXIL_UNIFORM = /^dx\.op\.wave(AnyTrue|All|Active|ReadLaneFirst)/;

const DXIL_RULES: LaneRules = {
  sourceOfDivergence(value) {
    if (value.kind === 'argument') return Reason.argument;
    const name = calleeName(value);
    if (name.startsWith('dx.')) return lookUpSource(DXIL_SOURCES, name);
    return readsConstantVariable(value) ? undefined : commonSource(value, [0]);
  },
  isAlwaysUniform: (inst) => isUniformIntrinsic(inst) || DXIL_UNIFORM.test(calleeName(inst)),
};

const IGC_SOURCES: SourceTable = [
  [/GenISA\.(getLocalID|simdLaneId)|get_(local|global)_(linear_)?id|get_simd_id|get_sub_group_local_id/, Reason.laneId],
  [/(Local|Global)InvocationI/, Reason.laneId],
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
    if (/^llvm\.nvvm\.(?!read\.ptx\.sreg)/.test(calleeName(value))) return Reason.call;
    return commonSource(value, [0, 5]);
  },
  isAlwaysUniform: () => false,
};
