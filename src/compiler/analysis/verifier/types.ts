// The typing rule of each operation. Each function says what is wrong, or gives undefined.

import { gepElementType, gepResultType } from '../../ir/addressing.ts';
import { hasAttribute } from '../../ir/attributes.ts';
import { callArguments, isCallSite, type CallSite } from '../../ir/calls.ts';
import type { ConstantExpression } from '../../ir/constants.ts';
import type { Instruction } from '../../ir/instruction.ts';
import { FAST_MATH, isBinaryOpcode, isCastOpcode, type CastOpcode, type Opcode } from '../../ir/opcodes.ts';
import { switchCases } from '../../ir/terminators.ts';
import { I1, I32, memberCount, memberType, scalarOf, typeAtPath, VOID, withScalar, type Type } from '../../ir/types.ts';
import type { Value } from '../../ir/value.ts';
import { printType } from '../../text/printer.ts';
import { castProblem } from './casts.ts';
import { isSized, memoryProblem, pointerProblem } from './memory.ts';
import { mismatch, quoted, type Problem } from './problems.ts';

export function typeProblem(inst: Instruction): Problem {
  const { opcode, type } = inst;
  if (isCallSite(inst)) return callProblem(inst) ?? fastMathProblem(inst);
  switch (inst.opcodeClass) {
    case 'binary':
      return binaryProblem(opcode, type, inst.operand(0), inst.operand(1));
    case 'unary':
      return binaryProblem(opcode, type, inst.operand(0), inst.operand(0));
    case 'cast':
      return castProblem(opcode as CastOpcode, inst.operand(0).type, type);
    case 'memory':
      return memoryProblem(inst);
    case 'terminator':
      return terminatorProblem(inst);
    case 'pad':
      return undefined;
    case 'other':
      return computationProblem(inst);
  }
}

function computationProblem(inst: Instruction): Problem {
  const { opcode, type } = inst;
  if (inst.is('getelementptr')) return gepProblem(inst.data.sourceType, type, inst.operands());
  if (inst.is('phi')) return phiProblem(inst) ?? fastMathProblem(inst);
  switch (opcode) {
    case 'freeze':
      return mismatch('the operand', inst.operand(0).type, type);
    case 'icmp':
    case 'fcmp':
      return compareProblem(inst);
    case 'select':
      return selectProblem(type, inst.operands()) ?? fastMathProblem(inst);
    default:
      return memberProblem(inst);
  }
}

export function expressionProblem({ opcode, type, operands, details }: ConstantExpression): Problem {
  if (details.sourceType) return gepProblem(details.sourceType, type, operands);
  const name = opcode as Opcode;
  if (isCastOpcode(name)) return castProblem(name, operands[0].type, type);
  if (isBinaryOpcode(name)) return binaryProblem(name, type, operands[0], operands[1]);
  if (opcode === 'icmp' || opcode === 'fcmp') return mismatch('the second operand', operands[1].type, operands[0].type);
  return opcode === 'select' ? selectProblem(type, operands) : undefined;
}

const FLOAT_COUNTERPARTS: Partial<Record<Opcode, Opcode>> = {
  add: 'fadd',
  sub: 'fsub',
  mul: 'fmul',
  sdiv: 'fdiv',
  udiv: 'fdiv',
  srem: 'frem',
  urem: 'frem',
  icmp: 'fcmp',
};

function kindProblem(opcode: Opcode, type: Type): Problem {
  const { kind } = scalarOf(type);
  const wantsFloats = opcode.startsWith('f');
  if (wantsFloats ? kind === 'float' : kind === 'int' || (kind === 'pointer' && opcode === 'icmp')) return undefined;
  const counterpart = kind === 'float' && FLOAT_COUNTERPARTS[opcode];
  const hint = counterpart ? `; use '${counterpart}'` : '';
  return `'${opcode}' works on ${wantsFloats ? 'floats' : 'integers'}, not ${printType(type)}${hint}`;
}

function binaryProblem(opcode: Opcode, type: Type, left: Value, right: Value): Problem {
  return (
    mismatch('the first operand', left.type, type) ??
    mismatch('the second operand', right.type, type) ??
    kindProblem(opcode, type)
  );
}

function compareProblem(inst: Instruction): Problem {
  const { type } = inst.operand(0);
  return (
    mismatch('the second operand', inst.operand(1).type, type) ??
    mismatch('the result', inst.type, withScalar(type, I1)) ??
    kindProblem(inst.opcode, type)
  );
}

function selectProblem(type: Type, [condition, ifTrue, ifFalse]: readonly Value[]): Problem {
  return (
    mismatch('the condition', condition.type, condition.type.kind === 'vector' ? withScalar(type, I1) : I1) ??
    mismatch('the first value', ifTrue.type, type) ??
    mismatch('the second value', ifFalse.type, type)
  );
}

function phiProblem(phi: Instruction): Problem {
  const { type } = phi;
  if (type.kind === 'token' || type.kind === 'label') return `a phi cannot merge values of type ${type.kind}`;
  const odd = phi.operandUses.find(({ value }) => value.type !== type)?.value;
  return odd && mismatch(quoted(odd), odd.type, type);
}

/** Any instruction that may give floats may have these flags, but only when it does. */
function fastMathProblem({ flags, type, opcode }: Instruction): Problem {
  if ((flags & FAST_MATH) === 0) return undefined;
  let element = type;
  for (let member; (member = memberType(element, 0));) element = member;
  return element.kind === 'float' ? undefined : `fast-math flags need a '${opcode}' of floats, not ${printType(type)}`;
}

function gepProblem(sourceType: Type, type: Type, [base, ...indices]: readonly Value[]): Problem {
  const problem = pointerProblem(scalarOf(base.type), sourceType);
  if (problem) return problem;
  let outer: Type | undefined;
  for (const [at, index] of indices.entries()) {
    const scalar = scalarOf(index.type);
    if (scalar.kind !== 'int') return `an index must be an integer, not ${printType(scalar)}`;
    if (index.type !== scalar && memberCount(index.type) !== memberCount(type))
      return 'the vectors of a GEP must be equally long';
    if (outer?.kind === 'struct' && scalar !== I32) return mismatch("a field's number", scalar, I32);
    outer = outer ? gepElementType(outer, [index, index]) : sourceType;
    if (outer?.kind === 'struct' && outer.assumed && at + 1 < indices.length) return undefined;
  }
  const expected = gepResultType(sourceType, base, indices);
  if (!expected) return `these indices do not fit ${printType(sourceType)}`;
  if (indices.length > 0 && !isSized(sourceType)) return `${printType(sourceType)} has no size to step by`;
  return mismatch('the result', type, expected);
}

/** The instructions that reach into vectors and aggregates. */
function memberProblem(inst: Instruction): Problem {
  const [whole, second, third] = inst.operands();
  if (inst.is('extractvalue') || inst.is('insertvalue')) {
    if (whole.type.kind === 'struct' && whole.type.assumed) return undefined;
    const member = typeAtPath(whole.type, inst.data.indices);
    if (!member) return `${printType(whole.type)} has no member ${inst.data.indices.join(', ')}`;
    if (!second) return mismatch('the result', inst.type, member);
    return mismatch('the new member', second.type, member) ?? mismatch('the result', inst.type, whole.type);
  }
  if (whole.type.kind !== 'vector') return `'${inst.opcode}' takes a vector, not ${printType(whole.type)}`;
  const { element, length } = whole.type;
  if (inst.is('shufflevector')) {
    if (inst.data.mask.some((lane) => lane >= 2 * length))
      return `the mask can pick only elements 0 to ${2 * length - 1}`;
    return mismatch('the second vector', second.type, whole.type);
  }
  const index = third ?? second;
  if (index.type.kind !== 'int') return `an index must be an integer, not ${printType(index.type)}`;
  if (!third) return mismatch('the result', inst.type, element);
  return mismatch('the new element', second.type, element) ?? mismatch('the result', inst.type, whole.type);
}

function terminatorProblem(inst: Instruction): Problem {
  if (inst.opcode === 'ret') {
    const { result } = inst.function.functionType;
    const type = inst.operandCount > 0 ? inst.operand(0).type : VOID;
    return type === result
      ? undefined
      : `this returns ${printType(type)} from a function that returns ${printType(result)}`;
  }
  if (inst.opcode === 'br' && inst.operandCount > 1) return mismatch('the condition', inst.operand(0).type, I1);
  return inst.is('switch') ? switchProblem(inst) : undefined;
}

function switchProblem(inst: Instruction<'switch'>): Problem {
  const { type } = inst.operand(0);
  if (type.kind !== 'int') return `'switch' takes an integer, not ${printType(type)}`;
  const seen = new Set<Value>();
  for (const { value } of switchCases(inst)) {
    const name = (): string => `case ${quoted(value)}`;
    if ((value as Value).kind !== 'int') return `${name()} is not an integer constant`;
    if (value.type !== type) return mismatch(name(), value.type, type);
    if (seen.has(value)) return `${name()} is listed twice`;
    seen.add(value);
  }
  return undefined;
}

function callProblem(call: CallSite): Problem {
  const { functionType, argumentCount } = call.data;
  const { parameters, variadic, result } = functionType;
  const callee = call.operand(0);
  if (variadic ? argumentCount < parameters.length : argumentCount !== parameters.length) {
    return `this call needs ${variadic ? 'at least ' : ''}${parameters.length} arguments, not ${argumentCount}`;
  }
  const isIntrinsic = callee.kind === 'function' && callee.name.startsWith('llvm.');
  if (isIntrinsic && callee.functionType !== functionType) {
    return `${quoted(callee)} has type ${printType(callee.functionType)}, but is called as ${printType(functionType)}`;
  }
  for (const [index, argument] of callArguments(call).entries()) {
    const expected = parameters[index] ?? argument.type;
    if (argument.type !== expected) return mismatch(`argument ${index + 1}`, argument.type, expected);
    const isComputed = argument.kind === 'instruction' || argument.kind === 'argument';
    if (isIntrinsic && isComputed && hasAttribute(callee.attributes.parameters[index], 'immarg')) {
      return `argument ${index + 1} of ${quoted(callee)} must be a constant`;
    }
  }
  return mismatch('the result', call.type, result) ?? pointerProblem(callee.type, functionType);
}
