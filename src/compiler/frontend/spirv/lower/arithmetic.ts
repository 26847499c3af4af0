// Arithmetic, comparisons, conversions and bits, component by component.

import { poisonConstant } from '../../../ir/constants.ts';
import type { BinaryOpcode, FloatPredicate, IntPredicate } from '../../../ir/opcodes.ts';
import { F16, I1, I32, scalarBits, scalarCount, withScalar, type Type } from '../../../ir/types.ts';
import type { Value } from '../../../ir/value.ts';
import { applyBuiltin } from '../../lower/builtins/index.ts';
import { numberIn } from '../../lower/emitter.ts';
import type { Builtin } from '../../tree/builtins.ts';
import { familyOf, resized, shaderType, type Family, type Lowering, type Lowerings, type Site } from './site.ts';

function binary(family: Family, opcode: BinaryOpcode): Lowering {
  return (site) => {
    const [a, b] = site.values(2, site.result(family));
    return site.out.binary(opcode, a, b);
  };
}

/** Each of `count` operands has the result's type. */
export function componentwise(name: Builtin, count = 1, family: Family = 'float', isSigned = false): Lowering {
  return (site) => site.builtin(name, site.result(family), site.values(count, site.result(family)), isSigned);
}

/** The first operand, which has as many components as the result. */
export function source(site: Site, family: Family): Value {
  return site.number(0, family, scalarCount(site.result()));
}

function compareIntegers(predicate: IntPredicate, family: Family = 'integer'): Lowering {
  return (site) => site.out.icmp(predicate, source(site, family), site.value(1, source(site, family).type));
}

function compareFloats(predicate: FloatPredicate): Lowering {
  return (site) => site.out.fcmp(predicate, source(site, 'float'), site.value(1, source(site, 'float').type));
}

// prettier-ignore
const RELATIONS = [
  ['GreaterThan', 'gt'], ['GreaterThanEqual', 'ge'], ['LessThan', 'lt'], ['LessThanEqual', 'le'],
] as const;

const COMPARISONS: Lowerings = Object.fromEntries([
  ...RELATIONS.flatMap(([name, relation]) => [
    [`U${name}`, compareIntegers(`u${relation}`)] as const,
    [`S${name}`, compareIntegers(`s${relation}`)] as const,
  ]),
  ...[...RELATIONS, ['Equal', 'eq'] as const, ['NotEqual', 'ne'] as const].flatMap(([name, relation]) => [
    [`FOrd${name}`, compareFloats(`o${relation}`)] as const,
    [`FUnord${name}`, compareFloats(`u${relation}`)] as const,
  ]),
]);

/** An amount that is too large gives some value, as on hardware, where the plain instruction would give poison. */
function shift(opcode: BinaryOpcode): Lowering {
  return (site) => {
    const [{ out }, type] = [site, site.result('integer')];
    const amount = resized(out, site.number(1, 'integer', scalarCount(type)), type, false);
    return out.binary(opcode, site.value(0, type), out.binary('and', amount, scalarBits(type) - 1));
  };
}

/** Has the sign of the divisor. */
function signedModulo(site: Site): Value {
  const { out } = site;
  const [a, b] = site.values(2, site.result('integer'));
  const remainder = out.binary('srem', a, b);
  const hasOtherSign = out.icmp('slt', out.binary('xor', remainder, b), 0);
  const isOff = out.binary('and', hasOtherSign, out.icmp('ne', remainder, 0));
  return out.select(isOff, out.binary('add', remainder, b), remainder);
}

function floatRemainder(site: Site): Value {
  const { out } = site;
  const [a, b] = site.values(2, site.result('float'));
  return out.binary('fsub', a, out.binary('fmul', b, site.builtin('trunc', a.type, [out.binary('fdiv', a, b)])));
}

/** The struct of two members that is the result. */
export function pairOf(site: Site, first: Value, second: Value): Value {
  const [{ out }, type] = [site, site.irOf(site.type)];
  const [one, other, extra] = type.kind === 'struct' ? type.fields : [];
  if (one !== first.type || other !== second.type || extra)
    site.inst.refuse(`${site.type.id} is not the struct of two members that this gives`, site.inst.resultType);
  return out.builder.insertValue(out.builder.insertValue(poisonConstant(type), first, [0]), second, [1]);
}

function extended(opcode: BinaryOpcode, upper: (site: Site, a: Value, b: Value, lower: Value) => Value): Lowering {
  return (site) => {
    const [a, b] = site.values(2, site.number(0, 'integer').type);
    const lower = site.out.binary(opcode, a, b);
    return pairOf(site, lower, upper(site, a, b, lower));
  };
}

/** Takes bytes as they are. */
function exactly(site: Site, name: Builtin, result: Type, args: readonly Value[], isSigned = false): Value {
  const types = args.map(({ type }) => shaderType(type, isSigned));
  return applyBuiltin(site.out, name, shaderType(result, isSigned), types, args, result);
}

function bitcast(site: Site): Value {
  const [value, type] = [site.number(0), site.result()];
  const [from, to] = [value.type, type].map((each) => scalarBits(each) * scalarCount(each));
  if (from !== to || familyOf(type) === 'boolean') site.mismatch(0, `${to} bits of integers or floats`);
  return exactly(site, 'regroupBits', type, [value]);
}

function bitField(name: Builtin, count: number, isSigned = false): Lowering {
  return (site) => {
    const type = site.result('integer');
    const args = [...site.values(count, type), site.words(count, 1), site.words(count + 1, 1)];
    return exactly(site, name, type, args, isSigned);
  };
}

/** DXIL converts no bytes. */
function toInteger(isSigned: boolean): Lowering {
  return (site) => {
    const [{ out }, type] = [site, site.result('integer')];
    const wide = scalarBits(type) === 8 ? withScalar(type, I32) : type;
    return out.cast('trunc', out.cast(isSigned ? 'fptosi' : 'fptoui', source(site, 'float'), wide), type);
  };
}

function toFloat(isSigned: boolean): Lowering {
  return (site) => {
    const [{ out }, value] = [site, source(site, 'integer')];
    const wide = scalarBits(value.type) === 8 ? resized(out, value, I32, isSigned) : value;
    return out.cast(isSigned ? 'sitofp' : 'uitofp', wide, site.result('float'));
  };
}

function convertFloat(site: Site): Value {
  const [value, type] = [source(site, 'float'), site.result('float')];
  return site.out.cast(scalarBits(type) < scalarBits(value.type) ? 'fptrunc' : 'fpext', value, type);
}

const LEAST_NORMAL_HALF = 2 ** -14;

function quantize(site: Site): Value {
  const [{ out }, value] = [site, site.value(0, site.result('float'))];
  const rounded = out.cast('fpext', out.cast('fptrunc', value, withScalar(value.type, F16)), value.type);
  const isTiny = out.fcmp('olt', out.apply('fabs', rounded), LEAST_NORMAL_HALF);
  return out.select(isTiny, numberIn(value.type, 0), rounded);
}

function classTest(name: Builtin): Lowering {
  return (site) => site.builtin(name, site.result('boolean'), [source(site, 'float')]);
}

function complement(family: Family): Lowering {
  return (site) => site.out.binary('xor', site.value(0, site.result(family)), -1);
}

function derivative(name: Builtin): Lowering {
  return (site) => {
    site.program.requireFragment(site.inst);
    return componentwise(name)(site);
  };
}

function fineWidth(site: Site): Value {
  site.program.requireFragment(site.inst);
  const value = site.value(0, site.result('float'));
  const change = (name: Builtin): Value => site.out.apply('fabs', site.builtin(name, value.type, [value]));
  return site.out.binary('fadd', change('ddxFine'), change('ddyFine'));
}

export const ARITHMETIC: Lowerings = {
  ...COMPARISONS,
  SNegate: (site) => site.out.negate(site.value(0, site.result('integer'))),
  FNegate: (site) => site.out.negate(site.value(0, site.result('float'))),
  IAdd: binary('integer', 'add'),
  ISub: binary('integer', 'sub'),
  IMul: binary('integer', 'mul'),
  UDiv: binary('integer', 'udiv'),
  SDiv: binary('integer', 'sdiv'),
  UMod: binary('integer', 'urem'),
  SRem: binary('integer', 'srem'),
  SMod: signedModulo,
  FAdd: binary('float', 'fadd'),
  FSub: binary('float', 'fsub'),
  FMul: binary('float', 'fmul'),
  FDiv: binary('float', 'fdiv'),
  FRem: floatRemainder,
  FMod: componentwise('mod', 2),
  IAddCarry: extended('add', ({ out }, a, _b, sum) => out.cast('zext', out.icmp('ult', sum, a), a.type)),
  ISubBorrow: extended('sub', ({ out }, a, b) => out.cast('zext', out.icmp('ult', a, b), a.type)),
  UMulExtended: extended('mul', (site, a, b) => exactly(site, 'highProduct', a.type, [a, b])),
  SMulExtended: extended('mul', (site, a, b) => exactly(site, 'highProduct', a.type, [a, b], true)),
  IEqual: compareIntegers('eq'),
  INotEqual: compareIntegers('ne'),
  LogicalEqual: compareIntegers('eq', 'boolean'),
  LogicalNotEqual: compareIntegers('ne', 'boolean'),
  LogicalOr: binary('boolean', 'or'),
  LogicalAnd: binary('boolean', 'and'),
  LogicalNot: complement('boolean'),
  Any: (site) => site.builtin('any', I1, [site.number(0, 'boolean')]),
  All: (site) => site.builtin('all', I1, [site.number(0, 'boolean')]),
  IsNan: classTest('isNan'),
  IsInf: classTest('isInf'),
  ShiftRightLogical: shift('lshr'),
  ShiftRightArithmetic: shift('ashr'),
  ShiftLeftLogical: shift('shl'),
  BitwiseOr: binary('integer', 'or'),
  BitwiseXor: binary('integer', 'xor'),
  BitwiseAnd: binary('integer', 'and'),
  Not: complement('integer'),
  BitFieldInsert: bitField('insertBits', 2),
  BitFieldSExtract: bitField('extractBits', 1, true),
  BitFieldUExtract: bitField('extractBits', 1),
  BitReverse: (site) => site.out.apply('bitreverse', site.value(0, site.result('integer'))),
  BitCount: (site) => site.builtin('countBits', site.result('integer'), [source(site, 'integer')]),
  ConvertFToU: toInteger(false),
  ConvertFToS: toInteger(true),
  ConvertUToF: toFloat(false),
  ConvertSToF: toFloat(true),
  UConvert: (site) => resized(site.out, source(site, 'integer'), site.result('integer'), false),
  SConvert: (site) => resized(site.out, source(site, 'integer'), site.result('integer'), true),
  FConvert: convertFloat,
  QuantizeToF16: quantize,
  Bitcast: bitcast,
  DPdx: derivative('ddxCoarse'),
  DPdy: derivative('ddyCoarse'),
  Fwidth: derivative('fwidth'),
  DPdxCoarse: derivative('ddxCoarse'),
  DPdyCoarse: derivative('ddyCoarse'),
  FwidthCoarse: derivative('fwidth'),
  DPdxFine: derivative('ddxFine'),
  DPdyFine: derivative('ddyFine'),
  FwidthFine: fineWidth,
};
