import { Builder } from '../../../../ir/builder.ts';
import { floatConstant, i64Constant, intConstant, splatConstant, type Constant } from '../../../../ir/constants.ts';
import { computableFormat } from '../../../../ir/fold/rule.ts';
import { FAST_MATH, type BinaryOpcode } from '../../../../ir/opcodes.ts';
import { memberCount, scalarOf } from '../../../../ir/types.ts';
import type { Value } from '../../../../ir/value.ts';
import { numberToFloat } from '../../../../support/float.ts';
import { checkSignature, folded, refuse, type Call } from '../intrinsic-calls.ts';
import { callArguments, intrinsicName } from '../../../../ir/calls.ts';

/** Writes instructions in front of a call. */
export class Formula {
  readonly builder: Builder;
  readonly call: Call;

  constructor(builder: Builder, call: Call) {
    this.builder = builder;
    this.call = call;
  }

  op(opcode: BinaryOpcode, left: Value, right: Value, name = ''): Value {
    return this.builder.binary(opcode, left, right, name);
  }

  /** Calls an intrinsic that returns the type of its first argument. */
  apply(intrinsic: string, args: readonly Value[], name = ''): Value {
    return this.builder.intrinsic(`llvm.${intrinsic}`, [args[0].type], args[0].type, args, name);
  }

  lane(vector: Value, index: number, name = ''): Value {
    return folded(this.builder.extractElement(vector, i64Constant(index), name));
  }

  /** A number, in the type of `like`. */
  number(like: Value, value: number): Constant {
    const scalar = scalarOf(like.type);
    if (scalar.kind !== 'float') return intConstant(like.type, value);
    const format = computableFormat(scalar) ?? refuse(this.call, `DXIL has no ${scalar.format} type`);
    return splatConstant(like.type, floatConstant(scalar, numberToFloat(format, value)));
  }

  /** Folds a vector's lanes from the first to the last. */
  reduce(opcode: BinaryOpcode, vector: Value, start: Value = this.lane(vector, 0)): Value {
    let result = start;
    for (let index = 1; index < memberCount(vector.type); index++) {
      result = this.op(opcode, result, this.lane(vector, index));
    }
    return result;
  }
}

export interface Expansion {
  /** As `checkSignature` takes it. */
  readonly signature: string;
  /** Completes "Wrote the intrinsic as …". */
  readonly meaning: string;
  /** Undefined if this call needs no expansion. */
  readonly expand: (f: Formula, ...args: Value[]) => Value | undefined;
}

export function row(signature: string, meaning: string, expand: Expansion['expand']): Expansion {
  return { signature, meaning, expand };
}

/** Writes a call's formula in front of it, with the call's own licence to round. Undefined if it needs none. */
export function writeOut(call: Call, { signature, expand }: Expansion): Value | undefined {
  checkSignature(call, signature);
  const before = call.previous;
  const value = expand(new Formula(Builder.before(call), call), ...callArguments(call));
  if (value && value.type !== call.type) {
    refuse(call, `invalid intrinsic signature: the result of ${intrinsicName(call)} does not fit its operands`);
  }
  for (let inst = call.previous; inst && inst !== before; inst = inst.previous) {
    const computes = inst.opcodeClass === 'binary' || inst.opcode === 'call';
    if (computes && scalarOf(inst.type).kind === 'float') inst.setFlags(call.flags & FAST_MATH);
  }
  return value;
}
