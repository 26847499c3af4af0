/**
 * Constant folding. Each function gives undefined when it cannot fold, and never a result less defined than the
 * original.
 */
import { numberToFloat } from '../../support/float.ts';
import { allOnes } from '../../support/integer.ts';
import { asGep } from '../addressing.ts';
import {
  aggregateConstant,
  constantMember,
  floatConstant,
  intConstant,
  isConstant,
  isUndefOrPoison,
  poisonConstant,
  undefConstant,
  zeroConstant,
  type Constant,
} from '../constants.ts';
import type { DataLayout } from '../data-layout.ts';
import type { Instruction } from '../instruction.ts';
import { Flag, isBinaryOpcode, type BinaryOpcode, type CastOpcode } from '../opcodes.ts';
import { hasFixedSize, memberCount, type Type } from '../types.ts';
import type { Value } from '../value.ts';
import {
  POISON,
  Undef,
  UndefinedBehaviour,
  hasMembers,
  isList,
  memberTypes,
  poisonDatum,
  someBits,
  type Datum,
} from './datum.ts';
import { evaluatorFor, inputsOf, operationOf } from './evaluate.ts';
import { foldGep, foldPointerOperation } from './fold-pointers.ts';
import { computableFormat, type Operation } from './rule.ts';
import { SHAPE_INSTRUCTIONS, SHAPE_INTRINSICS } from './shape-evaluators.ts';
import { UnknownSubnormalMode } from './subnormals.ts';
import { underDirect3d } from './direct3d-rules.ts';

/** Larger aggregates, such as a zeroed table, are not spelled out member by member. */
const MAX_FOLDED_BITS = 1 << 16;

/**
 * The constant that an instruction computes. `valueOf` may supply what each operand is known to be, as SCCP does.
 * Loads are for `foldLoad`; phis, terminators and anything with effects are not folded.
 */
export function foldInstruction(
  inst: Instruction,
  valueOf: (operand: Value) => Value | undefined = (operand) => operand,
  layout: DataLayout = inst.function.module.layout,
): Constant | undefined {
  if (inst.isTerminator || inst.opcode === 'phi') return undefined;
  const operands: Constant[] = [];
  for (const input of inputsOf(inst)) {
    const value = valueOf(input);
    if (!value || !isConstant(value)) return undefined;
    operands.push(value);
  }
  const gep = asGep(inst);
  if (gep) return hasFixedSize(gep.sourceType) ? foldGep(inst.type, gep.sourceType, operands, inst.flags) : undefined;
  const operation = operationOf(inst, layout);
  const isShader = inst.parent?.parent?.module.triple?.startsWith('dxil');
  return foldOperation(isShader ? underDirect3d(operation) : operation, operands);
}

export function foldBinary(
  opcode: BinaryOpcode,
  left: Constant,
  right: Constant,
  layout: DataLayout,
  flags: number = 0,
): Constant | undefined {
  return foldWith({ opcode, type: left.type, flags, layout }, [left, right]);
}

export function foldCast(opcode: CastOpcode, value: Constant, type: Type, layout: DataLayout): Constant | undefined {
  return foldWith({ opcode, type, flags: 0, layout }, [value]);
}

function foldWith(operation: Omit<Operation, 'operandTypes'>, operands: readonly Constant[]): Constant | undefined {
  return foldOperation({ ...operation, operandTypes: operands.map((operand) => operand.type) }, operands);
}

export function foldOperation(operation: Operation, operands: readonly Constant[]): Constant | undefined {
  return foldChoice(operation, operands) ?? foldPointerOperation(operation, operands) ?? foldBits(operation, operands);
}

/** Operations that only pass an operand on, which therefore need not be made of plain numbers. */
function foldChoice({ opcode, indices = [] }: Operation, operands: readonly Constant[]): Constant | undefined {
  const [first, second, third] = operands;
  if (opcode === 'select' && first.kind === 'int') return first.value ? second : third;
  if (opcode === 'select' && first.kind === 'undef') return isUndefOrPoison(second) ? second : third;
  if (opcode === 'extractelement' && second.kind === 'int') return constantMember(first, Number(second.value));
  if (opcode !== 'extractvalue') return undefined;
  return indices.reduce<Constant | undefined>((inner, index) => inner && constantMember(inner, index), first);
}

function foldBits(operation: Operation, operands: readonly Constant[]): Constant | undefined {
  const { type, layout } = operation;
  const evaluate = evaluatorFor(operation);
  if (!evaluate || operands.some((operand) => layout.sizeInBits(operand.type) > MAX_FOLDED_BITS)) return undefined;
  const data = operands.map((operand) => constantToDatum(operand, layout));
  if (!data.every((datum) => datum !== undefined)) return undefined;
  const name = operation.intrinsic ?? operation.opcode;
  const onlyMovesBits = name in SHAPE_INSTRUCTIONS || name in SHAPE_INTRINSICS;
  if (!onlyMovesBits && operands.some(holdsUndef)) return foldUndef(operation, operands);
  try {
    return datumToConstant(evaluate(data), type, layout, name !== 'select');
  } catch (error) {
    if (error instanceof UnknownSubnormalMode) return undefined;
    if (!(error instanceof UndefinedBehaviour)) throw error;
    return datumToConstant(poisonDatum(type), type, layout);
  }
}

function holdsUndef(constant: Constant): boolean {
  return constant.kind === 'undef' || (constant.kind === 'aggregate' && constant.elements.some(holdsUndef));
}

/**
 * Arithmetic on undef. The result stays undef where every value can come out. Otherwise we may choose the operand, and
 * we choose as LLVM does: what makes the result poison, all ones, a NaN, equal to the other operand, or else zero.
 */
function foldUndef(operation: Operation, operands: readonly Constant[]): Constant | undefined {
  const { opcode, type, predicate } = operation;
  if (type.kind === 'vector' && operands.every((operand) => memberCount(operand.type) === type.length)) {
    const elements = memberTypes(type).map((element, index) => {
      const scalars = operands.map((operand) => constantMember(operand, index));
      return scalars.every((scalar) => scalar !== undefined)
        ? foldWith({ ...operation, type: element }, scalars)
        : undefined;
    });
    return elements.every((element) => element !== undefined) ? aggregateConstant(type, elements) : undefined;
  }
  if (operands.some((operand) => operand.kind === 'poison')) return poisonConstant(type);
  const bothUndef = operands.every((operand) => operand.kind === 'undef');
  if (opcode === 'xor' && bothUndef) return zeroConstant(type);
  if (UNDEF_PRESERVING.has(opcode) || (opcode === 'icmp' && (predicate === 'eq' || predicate === 'ne'))) {
    return undefConstant(type);
  }
  if (POISONED_BY_UNDEF_RIGHT.has(opcode) && operands[1].kind === 'undef') return poisonConstant(type);
  if (bothUndef && (isBinaryOpcode(opcode) || opcode === 'icmp')) return undefConstant(type);
  if (operands.some((operand) => operand.kind === 'aggregate')) return undefined;
  const chosen = operands.map((operand) =>
    operand.kind === 'undef' ? chooseUndef(operation, operand.type, operands) : operand,
  );
  return foldOperation({ ...operation, flags: operation.flags & (Flag.nnan | Flag.ninf) }, chosen);
}

const UNDEF_PRESERVING: ReadonlySet<string> = new Set('add sub xor fneg trunc fptrunc ptrtoint'.split(' '));
const POISONED_BY_UNDEF_RIGHT: ReadonlySet<string> = new Set('udiv sdiv urem srem shl lshr ashr'.split(' '));

function chooseUndef({ opcode }: Operation, type: Type, operands: readonly Constant[]): Constant {
  const format = computableFormat(type);
  if (format && type.kind === 'float' && (isBinaryOpcode(opcode) || opcode === 'fcmp')) {
    return floatConstant(type, numberToFloat(format, NaN));
  }
  if (opcode === 'icmp') return operands.find((operand) => operand.kind !== 'undef') ?? zeroConstant(type);
  return opcode === 'or' ? intConstant(type, -1) : zeroConstant(type);
}

/** Undefined if the constant holds an address, which has no bits until the program is loaded. */
function constantToDatum(constant: Constant, layout: DataLayout): Datum | undefined {
  if (hasMembers(constant.type)) {
    const data = memberTypes(constant.type).map((_, index) => {
      const member = constantMember(constant, index);
      return member && constantToDatum(member, layout);
    });
    return data.every((datum) => datum !== undefined) ? data : undefined;
  }
  if (constant.kind === 'int') return constant.value;
  if (constant.kind === 'float') return constant.bits;
  if (constant.kind === 'undef') return new Undef(0n, allOnes(layout.sizeInBits(constant.type)));
  return constant.kind === 'poison' ? POISON : constant.kind === 'zero' ? 0n : undefined;
}

/** A scalar that is only partly undefined becomes one of the values that it may take. */
function datumToConstant(
  datum: Datum,
  type: Type,
  layout: DataLayout,
  keepsUndef: boolean = true,
): Constant | undefined {
  if (isList(datum)) {
    const elements = memberTypes(type).map((member, at) => datumToConstant(datum[at], member, layout, keepsUndef));
    return elements.every((element) => element !== undefined) ? aggregateConstant(type, elements) : undefined;
  }
  if (datum === POISON) return poisonConstant(type);
  if (keepsUndef && datum instanceof Undef && datum.unknown === allOnes(layout.sizeInBits(type)))
    return undefConstant(type);
  const bits = someBits(datum);
  if (type.kind === 'int') return intConstant(type, bits);
  if (type.kind === 'float') return floatConstant(type, bits);
  return bits === 0n && type.kind === 'pointer' ? zeroConstant(type) : undefined;
}
