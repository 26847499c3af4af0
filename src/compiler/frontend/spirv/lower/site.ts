// One instruction that is being lowered, with its operands checked against what it needs.

import { scalarBits, scalarCount, scalarOf, withScalar, type Type } from '../../../ir/types.ts';
import type { Value } from '../../../ir/value.ts';
import { printType } from '../../../text/print/types.ts';
import { applyBuiltin } from '../../lower/builtins/index.ts';
import type { Emitter } from '../../lower/emitter.ts';
import { irScalar } from '../../lower/ir-types.ts';
import type { Builtin } from '../../tree/builtins.ts';
import { VOID_TYPE, type Scalar, type ShaderType } from '../../tree/types.ts';
import type { SpirvInstruction, Token } from '../instruction.ts';
import type { Operand, Pointer } from './operands.ts';
import type { Program } from './program.ts';
import { MAX_LEAVES, type SpirvType } from './types.ts';

export type Family = 'float' | 'integer' | 'boolean';

/** Nothing, for an instruction without a result. */
export type Lowering = (site: Site) => Value | Operand | void;
export type Lowerings = Readonly<Record<string, Lowering>>;

export function familyOf(type: Type): Family | undefined {
  const scalar = scalarOf(type);
  if (scalar.kind === 'int') return scalar.bits === 1 ? 'boolean' : 'integer';
  return scalar.kind === 'float' ? 'float' : undefined;
}

/** Gives each of the names one lowering. */
export function alike(names: string, lowering: Lowering): Lowerings {
  return Object.fromEntries(names.split(' ').map((name) => [name, lowering]));
}

export class Site {
  readonly inst: SpirvInstruction;
  readonly out: Emitter;
  readonly program: Program;
  private readonly find: (user: SpirvInstruction, id: Token) => Operand;

  constructor(inst: SpirvInstruction, out: Emitter, program: Program, find: Site['find']) {
    this.inst = inst;
    this.out = out;
    this.program = program;
    this.find = find;
  }

  /** Of the result. */
  get type(): SpirvType {
    return this.program.resultType(this.inst);
  }

  /** For the instruction that an OpExtInst or an OpSpecConstantOp wraps. */
  within(inst: SpirvInstruction): Site {
    return new Site(inst, this.out, this.program, this.find);
  }

  refuse(problem: string, index?: number): never {
    this.inst.refuse(problem, index === undefined ? undefined : this.inst.operands.at(index));
  }

  mismatch(index: number, wanted: string): never {
    this.refuse(
      `${this.inst.token(index).text} has the wrong type: ${this.inst.opcode.text} needs ${wanted} here`,
      index,
    );
  }

  irOf(type: SpirvType): Type {
    if (type.ir) return type.ir;
    if (type.leaves > MAX_LEAVES) this.refuse(`${type.id} is too large: a value may have ${MAX_LEAVES} members`);
    this.refuse(`Reconverge needs plain data of a fixed size here, and ${type.id} is not that`);
  }

  /** The result's type, which must be a scalar or a vector. */
  result(family?: Family, length?: number): Type {
    const { type, inst } = this;
    if (type.kind === 'number' && fits(type.ir, family, length)) return type.ir;
    return inst.refuse(
      `${inst.opcode.text} gives ${describe(family, length)}, and ${type.id} is not that`,
      inst.resultType,
    );
  }

  operand(index: number): Operand {
    return this.find(this.inst, this.inst.idAt(index));
  }

  /** Of any type of data, unless one is wanted. */
  value(index: number, wanted?: Type): Value {
    const operand = this.operand(index);
    if (operand.kind === 'data' && operand.value.type === (wanted ?? operand.value.type)) return operand.value;
    this.mismatch(index, wanted ? printType(wanted) : 'a value');
  }

  /** The first operands, which all have one type. */
  values(count: number, wanted: Type): Value[] {
    return Array.from({ length: count }, (_, index) => this.value(index, wanted));
  }

  /** A scalar or a vector. */
  number(index: number, family?: Family, length?: number): Value {
    const value = this.value(index);
    return fits(value.type, family, length) ? value : this.mismatch(index, describe(family, length));
  }

  /** Integers of any width, as 32-bit ones. */
  words(index: number, length?: number): Value {
    return resized(this.out, this.number(index, 'integer', length), irScalar('i32'), true);
  }

  /** The value of an integer that is a constant once the module is specialised. */
  constant(index: number): number {
    return this.program.constants.integer(this.inst, this.inst.idAt(index));
  }

  pointer(index: number): Pointer {
    const operand = this.operand(index);
    return operand.kind === 'data' || operand.kind === 'handles' ? this.mismatch(index, 'a pointer') : operand;
  }

  /** SPIR-V's instructions, and not its types, say whether integers have a sign. Bytes are computed as words. */
  builtin(name: Builtin, result: Type, args: readonly Value[], isSigned = false): Value {
    const { out } = this;
    const wide = (type: Type): Type => (scalarBits(type) === 8 ? withScalar(type, irScalar('i32')) : type);
    const widened = args.map((arg) => out.cast(isSigned ? 'sext' : 'zext', arg, wide(arg.type)));
    const types = widened.map(({ type }) => shaderType(type, isSigned));
    return out.cast('trunc', applyBuiltin(out, name, shaderType(wide(result), isSigned), types, widened), result);
  }
}

/** Integers, with each component in another width. */
export function resized(out: Emitter, value: Value, scalar: Type, isSigned: boolean): Value {
  const opcode = scalarBits(scalar) < scalarBits(value.type) ? 'trunc' : isSigned ? 'sext' : 'zext';
  return out.cast(opcode, value, withScalar(value.type, scalarOf(scalar)));
}

/** Bytes count as 16-bit integers, since only their sign matters. */
export function shaderType(type: Type, isSigned: boolean): ShaderType {
  const family = familyOf(type);
  if (!family) return VOID_TYPE;
  const letter = family === 'float' ? 'f' : isSigned ? 'i' : 'u';
  const scalar = family === 'boolean' ? 'bool' : (`${letter}${Math.max(16, scalarBits(type))}` as Scalar);
  return type.kind === 'vector' ? { kind: 'vector', scalar, length: type.length } : { kind: 'scalar', scalar };
}

function fits(type: Type, family: Family | undefined, length: number | undefined): boolean {
  const own = familyOf(type);
  return own !== undefined && own === (family ?? own) && scalarCount(type) === (length ?? scalarCount(type));
}

function describe(family: Family | undefined, length: number | undefined): string {
  const noun = family ?? 'number';
  return length === undefined ? `${noun}s` : length === 1 ? `one ${noun}` : `${length} ${noun}s`;
}
