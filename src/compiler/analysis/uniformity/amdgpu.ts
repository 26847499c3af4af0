// The lanes of an AMDGPU wave. Upstream counterpart: `GCNTTIImpl`. Unlike it, we always assume 64 lanes, which is
// also safe for 32.

import { hasAttribute } from '../../ir/attributes.ts';
import { callArgument, intrinsicName } from '../../ir/calls.ts';
import type { Argument, Func } from '../../ir/function.ts';
import type { InlineAsm } from '../../ir/inline-asm.ts';
import { type Instruction, isOp } from '../../ir/instruction.ts';
import { I1 } from '../../ir/types.ts';
import type { Use, Value } from '../../ir/value.ts';
import { knownBits, trailingZeros } from '../known-bits.ts';
import { requiredWorkgroupSize } from '../workgroup-size.ts';
import { commonSource, isUniformIntrinsic, type LaneRules, Reason } from './lane-rules.ts';

const WAVE_SIZE = 64;
const LANE_BITS = Math.log2(WAVE_SIZE);
const FLAT_AND_PRIVATE = [0, 5];

export function amdgpuRules(fn: Func): LaneRules {
  const [x, y, z] = requiredWorkgroupSize(fn) ?? [];
  const isPowerOfTwo = x !== undefined && Number.isInteger(Math.log2(x));
  const isOneRow = y === 1 && z === 1;
  const wavesStayInOneRow = isOneRow || (isPowerOfTwo && x >= WAVE_SIZE);
  const uniformIds = new Set<string>();
  if (wavesStayInOneRow || y === 1) uniformIds.add('workitem.id.y');
  if (wavesStayInOneRow || z === 1) uniformIds.add('workitem.id.z');

  return {
    sourceOfDivergence(value) {
      if (value.kind === 'argument') return isPassedInScalarRegister(value) ? undefined : Reason.argument;
      const asm = inlineAsmOf(value);
      if (asm) return hasScalarOutputs(asm) ? undefined : Reason.vectorRegister;
      if (readsVectorRegister(value)) return Reason.vectorRegister;
      return uniformIds.has(amdgcnName(value) ?? '') ? undefined : commonSource(value, FLAT_AND_PRIVATE);
    },
    isAlwaysUniform,
    hidesDivergence: isOneRow || isPowerOfTwo ? dropsLaneBits : undefined,
  };
}

function amdgcnName(value: Value): string | undefined {
  const name = intrinsicName(value);
  return name?.startsWith('llvm.amdgcn.') ? name.slice('llvm.amdgcn.'.length) : undefined;
}

function isPassedInScalarRegister({ parent, attributes }: Argument): boolean {
  const convention = parent.callingConvention ?? '';
  if (convention === 'amdgpu_kernel' || convention === 'spir_kernel') return true;
  const isShader = /^amdgpu_([vlhegpc]s|gfx|cs_chain|cs_chain_preserve)$/.test(convention);
  return hasAttribute(attributes, 'inreg') || (isShader && hasAttribute(attributes, 'byval'));
}

function isAlwaysUniform(inst: Instruction): boolean {
  if (inst.is('extractvalue')) {
    const [aggregate, { indices }] = [inst.operand(0), inst.data];
    if (indices.length !== 1) return false;
    const asm = inlineAsmOf(aggregate);
    if (asm) return isScalarConstraint(outputConstraints(asm)[indices[0]] ?? '');
    // The second result of these is the saved mask of the whole wave.
    return indices[0] === 1 && ['if', 'else'].includes(amdgcnName(aggregate) ?? '');
  }
  const asm = inlineAsmOf(inst);
  return asm ? hasScalarOutputs(asm) : isUniformIntrinsic(inst);
}

/** `id.x >> 6` and `id.x & -64` number the wave, provided that rows of the workgroup do not end inside one. */
function dropsLaneBits({ value, user, index }: Use): boolean {
  if (amdgcnName(value) !== 'workitem.id.x') return false;
  if (user.opcode === 'and') return trailingZeros(knownBits(user.operand(1 - index))) >= LANE_BITS;
  if (user.opcode !== 'lshr' && user.opcode !== 'ashr') return false;
  const amount = user.operand(1);
  return amount.kind === 'int' && amount.value >= LANE_BITS;
}

function inlineAsmOf(value: Value): InlineAsm | undefined {
  const callee = isOp(value, 'call') ? value.operand(0) : undefined;
  return callee?.kind === 'asm' ? callee : undefined;
}

function outputConstraints(asm: InlineAsm): string[] {
  return asm.constraints.split(',').filter((constraint) => constraint.startsWith('='));
}

function hasScalarOutputs(asm: InlineAsm): boolean {
  return outputConstraints(asm).every(isScalarConstraint);
}

function isScalarConstraint(constraint: string): boolean {
  return /^=&?([sr]|\{(s[\d[]|vcc|exec|m0|ttmp|flat_scratch).*\})$/.test(constraint);
}

/** `llvm.read_register` of a vector register, or of a lane mask as one bit for each lane. */
function readsVectorRegister(inst: Instruction): boolean {
  if (!inst.is('call') || intrinsicName(inst) !== 'llvm.read_register') return false;
  const argument = callArgument(inst, 0);
  const name = argument.kind === 'metadata' && argument.metadata.kind === 'node' ? argument.metadata.operands[0] : null;
  return inst.type === I1 || (name?.kind === 'string' && /^(a|v(?!cc))/.test(name.text));
}
