/** The integer functions. */
import type { Term } from '../../../ir/formula.ts';
import { elementwise, exact, familyOf, total, type Builtin } from './builtin.ts';

/** Arithmetic that goes by the signedness of a call's arguments. */
class Signedness {
  readonly isSigned: boolean;

  constructor(isSigned: boolean) {
    this.isSigned = isSigned;
  }

  /** `llvm.smax` or `llvm.umax`, and so on. */
  call(name: string, a: Term, b: Term): Term {
    return a.call(`${this.isSigned ? 's' : 'u'}${name}`, b);
  }

  shiftRight(x: Term, amount: number): Term {
    return this.isSigned ? x.ashr(amount) : x.lshr(amount);
  }

  doubled(x: Term): Term {
    return x.resize(2 * x.bits, this.isSigned);
  }

  product(a: Term, b: Term): Term {
    return this.doubled(a).mul(this.doubled(b));
  }

  highHalf(a: Term, b: Term): Term {
    return this.product(a, b).lshr(a.bits).resize(a.bits);
  }

  /** Of the low 24 bits, which the hardware multiplies at full rate. */
  shortProduct(a: Term, b: Term): Term {
    return this.shiftRight(a.shl(8), 8).mul(this.shiftRight(b.shl(8), 8));
  }
}

/** The nearest value that an integer of this width and signedness can hold. */
export function saturated(x: Term, isSigned: boolean, bits: number, isResultSigned: boolean): Term {
  const greatestOf = (width: number, signed: boolean): bigint => (1n << BigInt(width - Number(signed))) - 1n;
  const greatest = greatestOf(bits, isResultSigned);
  const mayBeTooLow = isSigned && (!isResultSigned || bits < x.bits);
  const raised = mayBeTooLow ? x.call('smax', isResultSigned ? -greatest - 1n : 0) : x;
  const lowered = greatestOf(x.bits, isSigned) > greatest ? raised.call(isSigned ? 'smin' : 'umin', greatest) : raised;
  return lowered.resize(bits, isSigned);
}

function signed(takes: string, formula: (sign: Signedness, ...args: Term[]) => Term): Builtin {
  return elementwise(takes, ({ isSigned }, ...args) => formula(new Signedness(isSigned), ...args));
}

export const INTEGERS = familyOf({
  abs: signed('i', ({ isSigned }, x) => (isSigned ? total('abs', x) : x)),
  abs_diff: signed('ii', (sign, a, b) => sign.call('max', a, b).sub(sign.call('min', a, b))),
  add_sat: signed('ii', (sign, a, b) => sign.call('add.sat', a, b)),
  sub_sat: signed('ii', (sign, a, b) => sign.call('sub.sat', a, b)),
  hadd: signed('ii', (sign, a, b) => a.and(b).add(sign.shiftRight(a.xor(b), 1))),
  rhadd: signed('ii', (sign, a, b) => a.or(b).sub(sign.shiftRight(a.xor(b), 1))),
  min: signed('ii', (sign, a, b) => sign.call('min', a, b)),
  max: signed('ii', (sign, a, b) => sign.call('max', a, b)),
  clamp: signed('iii', (sign, x, low, high) => sign.call('min', sign.call('max', x, low), high)),
  mul_hi: signed('ii', (sign, a, b) => sign.highHalf(a, b)),
  mad_hi: signed('iii', (sign, a, b, c) => sign.highHalf(a, b).add(c)),
  mad_sat: signed('iii', (sign, a, b, c) =>
    saturated(sign.product(a, b).add(sign.doubled(c)), sign.isSigned, a.bits, sign.isSigned),
  ),
  mul24: signed('ii', (sign, a, b) => sign.shortProduct(a, b)),
  mad24: signed('iii', (sign, a, b, c) => sign.shortProduct(a, b).add(c)),
  upsample: signed('ii', (sign, high, low) =>
    sign
      .doubled(high)
      .shl(high.bits)
      .or(low.resize(2 * high.bits)),
  ),
  clz: exact('i', (x) => total('ctlz', x)),
  ctz: exact('i', (x) => total('cttz', x)),
  popcount: exact('i', (x) => x.call('ctpop')),
  rotate: exact('ii', (x, by) => x.call('fshl', x, by)),
});
