/**
 * Random expressions whose value is fully defined: no division by zero, no oversized shift, and nothing that shows the
 * bits of a NaN or the sign of the zero that `minnum` picks.
 */
import { numberToFloat, roundTo, type FloatFormat } from '../../compiler/support/float.ts';
import { signBit, toSigned } from '../../compiler/support/integer.ts';
import type { Random } from '../../compiler/support/random.ts';
import type { FunctionWriter, Variable } from './function-writer.ts';
import type { Plan } from './plan.ts';

export interface DataVariable extends Variable {
  /** Computed only from values that all lanes share, though divergent control flow may still set lanes apart. */
  readonly uniform: boolean;
}

const FLOAT_WIDTHS: Readonly<Record<string, number>> = { half: 16, float: 32, double: 64 };
const FRACTION_BITS: Readonly<Record<string, number>> = { half: 10, float: 23, double: 52 };
const LEAST_EXPONENTS: Readonly<Record<string, number>> = { half: -14, float: -126, double: -1022 };
const INTEGER_PREDICATES = ['eq', 'ne', 'ult', 'ule', 'ugt', 'uge', 'slt', 'sle', 'sgt', 'sge'];
const FLOAT_PREDICATES = ['oeq', 'one', 'olt', 'ole', 'ogt', 'oge', 'ord', 'uno', 'ueq', 'une', 'ult', 'uge'];
const TWO_OPERAND_INTRINSICS = ['smin', 'smax', 'umin', 'umax', 'uadd.sat', 'usub.sat', 'sadd.sat', 'ssub.sat'];

function isFloat(type: string): type is FloatFormat {
  return type in FLOAT_WIDTHS;
}

function vectorParts(type: string): { length: number; element: string } | undefined {
  const match = /^<(\d+) x (\w+)>$/.exec(type);
  return match ? { length: Number(match[1]), element: match[2] } : undefined;
}

/** Of a scalar, or of a vector's elements. */
function widthOf(type: string): number {
  return FLOAT_WIDTHS[type] ?? Number((vectorParts(type)?.element ?? type).slice(1));
}

/** The spelling of a type in an intrinsic's name. */
function suffix(type: string): string {
  const vector = vectorParts(type);
  if (vector) return `v${vector.length}${vector.element}`;
  return isFloat(type) ? `f${widthOf(type)}` : type;
}

function integerConstant(type: string, element: () => bigint): string {
  const vector = vectorParts(type);
  const spell = (): string => String(toSigned(widthOf(type), element()));
  if (!vector) return type === 'i1' ? String(spell() !== '0') : spell();
  return `<${Array.from({ length: vector.length }, () => `${vector.element} ${spell()}`).join(', ')}>`;
}

export class Expressions {
  readonly variables: DataVariable[] = [];
  private readonly plan: Plan;
  private readonly random: Random;
  private readonly writer: FunctionWriter;

  constructor(plan: Plan, writer: FunctionWriter) {
    this.plan = plan;
    this.random = plan.random;
    this.writer = writer;
  }

  /** Writes the instructions of a new expression, and returns its value. */
  make(type: string, uniform: boolean, depth: number): string {
    if (depth <= 0) return this.leaf(type, uniform);
    const operand = (of: string = type): string => this.make(of, uniform, depth - this.random.between(1, 2));
    if (this.random.chance(0.1)) {
      return this.writer.value(`select i1 ${operand('i1')}, ${type} ${operand()}, ${type} ${operand()}`);
    }
    if (type === 'i1') return this.boolean(operand);
    if (this.random.chance(0.15)) {
      const from = this.random.pick(this.plan.types);
      return this.convert(operand(from), from, type);
    }
    return isFloat(type) ? this.float(type, operand) : this.integer(type, operand);
  }

  /** A variable's value, of any type, made into the one wanted. */
  variable(type: string, uniform: boolean): string {
    const allowed = this.variables.filter((variable) => variable.uniform || !uniform);
    const matching = allowed.filter((variable) => variable.type === type);
    const variable = this.random.pick(matching.length > 0 ? matching : allowed);
    return this.convert(this.writer.read(variable), variable.type, type);
  }

  constant(type: string): string {
    const { random } = this;
    if (isFloat(type)) {
      const scale = this.wantsTinyFloat() ? 2 ** (LEAST_EXPONENTS[type] - random.below(8)) : 1;
      const value = roundTo(type, scale * random.pick([0, -0, 1, -1, 0.5, 2, 4, random.between(-999, 999) / 7]));
      return `0x${numberToFloat('double', value).toString(16).toUpperCase().padStart(16, '0')}`;
    }
    const width = widthOf(type);
    return integerConstant(type, () => {
      const power = 1n << BigInt(random.below(width));
      const small = BigInt(random.between(-16, 70));
      return random.pick([0n, 1n, -1n, small, small, power, power - 1n, -power, signBit(width), random.bits(width)]);
    });
  }

  /** Turns a value of any type into one of any other, keeping as much of it as is easy. */
  convert(value: string, from: string, to: string): string {
    if (from === to) return value;
    const cast = (opcode: string): string => this.writer.value(`${opcode} ${from} ${value} to ${to}`);
    const [source, target] = [vectorParts(from), vectorParts(to)];
    if (source) return this.convert(this.reduce(value, from, source.length, source.element), source.element, to);
    if (target) {
      const element = this.convert(value, from, target.element);
      const lane = this.random.below(target.length);
      return this.writer.value(`insertelement ${to} ${this.constant(to)}, ${target.element} ${element}, i32 ${lane}`);
    }
    const widens = widthOf(from) < widthOf(to);
    if (isFloat(from) && isFloat(to)) return cast(widens ? 'fpext' : 'fptrunc');
    if (isFloat(from)) return this.floatToInteger(value, from, to);
    if (!isFloat(to)) return cast(widens ? this.random.pick(['zext', 'sext']) : 'trunc');
    if (widthOf(from) > 64) return this.convert(this.convert(value, from, 'i64'), 'i64', to);
    return this.wantsTinyFloat() ? this.tinyFloat(value, from, to) : cast(this.random.pick(['sitofp', 'uitofp']));
  }

  /** An i32 that depends on every bit of the value. */
  digest(value: string, type: string): string {
    const vector = vectorParts(type);
    if (vector) return this.digest(this.reduce(value, type, vector.length, vector.element), vector.element);
    if (isFloat(type)) return this.digest(this.floatBits(value, type), `i${widthOf(type)}`);
    let digest = this.convert(value, type, 'i32');
    for (let shift = 32; shift < widthOf(type); shift += 32) {
      const part = this.convert(this.writer.value(`lshr ${type} ${value}, ${shift}`), type, 'i32');
      digest = this.writer.value(`add i32 ${digest}, ${part}`);
    }
    return digest;
  }

  /** Calls an intrinsic, and declares it. Each argument is a type and a value. */
  call(result: string, name: string, args: readonly (readonly [string, string])[]): string {
    this.plan.declarations.add(`declare ${result} @llvm.${name}(${args.map(([type]) => type).join(', ')})`);
    return this.writer.value(`call ${result} @llvm.${name}(${args.map((pair) => pair.join(' ')).join(', ')})`);
  }

  private overloaded(name: string, type: string, operands: readonly string[], flag?: 'false'): string {
    const args = operands.map((operand) => [type, operand] as const);
    return this.call(type, `${name}.${suffix(type)}`, flag ? [...args, ['i1', flag]] : args);
  }

  private leaf(type: string, uniform: boolean): string {
    return this.random.chance(type === 'i1' ? 0.05 : 0.25) ? this.constant(type) : this.variable(type, uniform);
  }

  private reduce(vector: string, type: string, length: number, element: string): string {
    const lanes = Array.from({ length }, (_, lane) =>
      this.writer.value(`extractelement ${type} ${vector}, i32 ${lane}`),
    );
    return lanes.reduce((total, lane) => this.writer.value(`sub ${element} ${lane}, ${total}`));
  }

  private wantsTinyFloat(): boolean {
    return this.plan.features.has('denormals') && this.random.chance(0.4);
  }

  /** Subnormal, or in the lowest binade. */
  private tinyFloat(value: string, from: string, to: FloatFormat): string {
    const integer = `i${widthOf(to)}`;
    const mask = integerConstant(integer, () => signBit(widthOf(to)) | ((2n << BigInt(FRACTION_BITS[to])) - 1n));
    const bits = this.writer.value(`and ${integer} ${this.convert(value, from, integer)}, ${mask}`);
    return this.writer.value(`bitcast ${integer} ${bits} to ${to}`);
  }

  private floatBits(value: string, type: FloatFormat): string {
    const integer = `i${widthOf(type)}`;
    const isNumber = this.writer.value(`fcmp ord ${type} ${value}, ${value}`);
    const bits = this.writer.value(`bitcast ${type} ${value} to ${integer}`);
    return this.writer.value(`select i1 ${isNumber}, ${integer} ${bits}, ${integer} 1`);
  }

  private floatToInteger(value: string, from: FloatFormat, to: string): string {
    if (this.random.chance(0.5)) return this.convert(this.floatBits(value, from), `i${widthOf(from)}`, to);
    const magnitude = this.overloaded('fabs', from, [value]);
    const fits = this.writer.value(`fcmp olt ${from} ${magnitude}, 3.276800e+04`);
    const whole = this.writer.value(`fptosi ${from} ${value} to i32`);
    return this.convert(this.writer.value(`select i1 ${fits}, i32 ${whole}, i32 7`), 'i32', to);
  }

  private boolean(operand: (type?: string) => string): string {
    const { random, writer } = this;
    if (random.chance(0.25)) return writer.value(`${random.pick(['and', 'or', 'xor'])} i1 ${operand()}, ${operand()}`);
    if (random.chance(0.3)) {
      const bit = writer.value(`and i32 ${operand('i32')}, ${1 << random.below(6)}`);
      return writer.value(`icmp ${random.pick(['eq', 'ne'])} i32 ${bit}, 0`);
    }
    const type = random.pick(this.plan.types.filter((candidate) => !vectorParts(candidate)));
    const comparison = isFloat(type)
      ? `fcmp ${random.pick(FLOAT_PREDICATES)}`
      : `icmp ${random.pick(INTEGER_PREDICATES)}`;
    return writer.value(`${comparison} ${type} ${operand(type)}, ${operand(type)}`);
  }

  private integer(type: string, operand: () => string): string {
    const { random, writer } = this;
    const vector = vectorParts(type);
    if (vector && random.chance(0.3)) return this.rearrange(type, vector.length, vector.element, operand);
    if (this.plan.features.has('guards') && type === 'i32' && random.chance(0.15)) return this.promise(operand);
    if (this.plan.features.has('intrinsics') && random.chance(0.2)) return this.integerIntrinsic(type, operand);
    if (this.plan.features.has('division') && widthOf(type) <= 64 && random.chance(0.15)) {
      return this.division(type, operand);
    }
    if (random.chance(0.2)) {
      const width = widthOf(type);
      const mask = integerConstant(type, () => BigInt(2 ** Math.floor(Math.log2(width)) - 1));
      const amount = random.chance(0.6)
        ? integerConstant(type, () => BigInt(random.below(width)))
        : writer.value(`and ${type} ${operand()}, ${mask}`);
      return writer.value(`${random.pick(['shl', 'lshr', 'ashr'])} ${type} ${operand()}, ${amount}`);
    }
    const opcode = random.pick(['add', 'add', 'sub', 'sub', 'mul', 'xor', 'xor', 'and', 'or']);
    return writer.value(`${opcode} ${type} ${operand()}, ${operand()}`);
  }

  private rearrange(type: string, length: number, element: string, operand: () => string): string {
    const { random, writer } = this;
    const choice = random.below(3);
    if (choice === 0) {
      const mask = integerConstant(`<${length} x i32>`, () => BigInt(random.below(2 * length)));
      return writer.value(`shufflevector ${type} ${operand()}, ${type} ${operand()}, <${length} x i32> ${mask}`);
    }
    if (choice === 1) {
      const holds = writer.value(`icmp ${random.pick(INTEGER_PREDICATES)} ${type} ${operand()}, ${operand()}`);
      return writer.value(`select <${length} x i1> ${holds}, ${type} ${operand()}, ${type} ${operand()}`);
    }
    const index = (): string => writer.value(`and i32 ${this.convert(operand(), type, 'i32')}, 1`);
    const moved = writer.value(`extractelement ${type} ${operand()}, i32 ${index()}`);
    return writer.value(`insertelement ${type} ${operand()}, ${element} ${moved}, i32 ${index()}`);
  }

  /** Flags that hold because the operands are small, or whose poison a select passes over. */
  private promise(operand: () => string): string {
    const { random, writer } = this;
    const small = (): string => writer.value(`and i32 ${operand()}, ${random.pick([15, 255, 4095])}`);
    const choice = random.below(3);
    if (choice === 0) return writer.value(`${random.pick(['add', 'mul'])} nuw nsw i32 ${small()}, ${small()}`);
    if (choice === 1) {
      return writer.value(`or disjoint i32 ${writer.value(`shl nuw nsw i32 ${small()}, 12`)}, ${small()}`);
    }
    const [a, b] = [operand(), operand()];
    const difference = writer.value(`sub nuw i32 ${a}, ${b}`);
    return writer.value(`select i1 ${writer.value(`icmp uge i32 ${a}, ${b}`)}, i32 ${difference}, i32 ${operand()}`);
  }

  /** The divisor is positive, or a constant below -1. */
  private division(type: string, operand: () => string): string {
    const { random, writer } = this;
    const opcode = random.pick(['udiv', 'urem', 'sdiv', 'srem']);
    const splat = (value: bigint): string => integerConstant(type, () => value);
    const divisor = random.chance(0.5)
      ? splat(BigInt(random.pick([random.between(1, 127), 2 ** random.below(7), -random.between(2, 100)])))
      : writer.value(`or ${type} ${writer.value(`lshr ${type} ${operand()}, ${splat(5n)}`)}, ${splat(1n)}`);
    return writer.value(`${opcode} ${type} ${operand()}, ${divisor}`);
  }

  private integerIntrinsic(type: string, operand: () => string): string {
    const { random } = this;
    const choice = random.below(8);
    if (choice === 0) return this.overloaded(random.pick(['abs', 'ctlz', 'cttz']), type, [operand()], 'false');
    if (choice === 1) {
      const names = widthOf(type) % 16 === 0 ? ['ctpop', 'bitreverse', 'bswap'] : ['ctpop', 'bitreverse'];
      return this.overloaded(random.pick(names), type, [operand()]);
    }
    if (choice === 2) return this.overloaded(random.pick(['fshl', 'fshr']), type, [operand(), operand(), operand()]);
    if (choice === 3 && !vectorParts(type) && widthOf(type) <= 64) {
      const result = `{ ${type}, i1 }`;
      const name = `${random.pick(['uadd', 'sadd', 'usub', 'ssub', 'umul', 'smul'])}.with.overflow.${type}`;
      const pair = this.call(result, name, [
        [type, operand()],
        [type, operand()],
      ]);
      const [wrapped, overflowed] = [0, 1].map((field) =>
        this.writer.value(`extractvalue ${result} ${pair}, ${field}`),
      );
      return this.writer.value(`select i1 ${overflowed}, ${type} ${operand()}, ${type} ${wrapped}`);
    }
    return this.overloaded(random.pick(TWO_OPERAND_INTRINSICS), type, [operand(), operand()]);
  }

  private float(type: FloatFormat, operand: () => string): string {
    const { random, writer } = this;
    if (random.chance(0.1)) return writer.value(`fneg ${type} ${operand()}`);
    if (this.plan.features.has('intrinsics') && random.chance(0.3)) {
      const name = random.pick(['fabs', 'floor', 'ceil', 'trunc', 'rint', 'sqrt', 'fma', 'fma', 'minnum', 'maxnum']);
      if (name === 'fma') return this.overloaded(name, type, [operand(), operand(), operand()]);
      if (!name.endsWith('num')) return this.overloaded(name, type, [operand()]);
      return writer.value(`fadd ${type} ${this.overloaded(name, type, [operand(), operand()])}, 0.0`);
    }
    const divides = this.plan.features.has('division') && random.chance(0.2);
    return writer.value(
      `${divides ? 'fdiv' : random.pick(['fadd', 'fsub', 'fmul'])} ${type} ${operand()}, ${operand()}`,
    );
  }
}
