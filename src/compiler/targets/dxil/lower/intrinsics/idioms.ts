// Intrinsics that no shader calls, but that an optimiser makes of what a shader wrote.

import type { Term } from '../../../../ir/formula.ts';
import { I32, memberCount, scalarOf, withScalar } from '../../../../ir/types.ts';
import { timesOf } from '../intrinsic-calls.ts';
import { joinLanes, lane, row, type Expansion } from './expansion.ts';

/** The second shift is made in two steps, because shifting by the whole width gives poison. */
function funnelShift(direction: 'shl' | 'lshr'): Expansion {
  return row('I I I I', 'two shifts and an or', (high, low, amount) => {
    const distance = amount.apply('urem', high.bits).folded();
    const last = amount.like(high.bits - 1);
    const rest = last.sub(distance).folded();
    const [kept, entering, opposite] = direction === 'shl' ? [high, low, 'lshr' as const] : [low, high, 'shl' as const];
    const entered = entering.apply(opposite, 1).apply(opposite, rest);
    return kept.apply(direction, distance).or(entered);
  });
}

/** DXIL's searches give -1 for zero, which as an unsigned number is more than any width. */
function zeroCount(search: 'firstbituhigh' | 'firstbitlow'): Expansion {
  return row('I I i1', `${search}, limited to the width`, (x) => {
    const extended = x.resize(x.bits <= 32 ? 32 : 64);
    const wide = search === 'firstbituhigh' && x.bits < extended.bits ? extended.shl(extended.bits - x.bits) : extended;
    const found = wide.intrinsic(`dx.${search}`, [wide.type], withScalar(x.type, I32));
    return found.call('umin', x.bits).resize(x.bits);
  });
}

function swapBytes(x: Term): Term {
  const last = x.bits - 8;
  const bytes = timesOf(last / 8 + 1, (at) => {
    const byte = x.lshr(at * 8).and(0xff);
    return byte.shl(last - at * 8);
  });
  return bytes.reduce((a, b) => a.or(b));
}

function copySign(magnitude: Term, sign: Term): Term {
  const signBit = 1n << BigInt(sign.bits - 1);
  const bits = magnitude.asInteger().and(~signBit).or(sign.asInteger().and(signBit));
  return bits.cast('bitcast', scalarOf(sign.type));
}

function threeWay(sign: 's' | 'u'): Expansion {
  return row('int I I', '(a > b) - (a < b)', (a, b) => {
    const [above, below] = [a.icmp(`${sign}gt`, b), a.icmp(`${sign}lt`, b)];
    const result = scalarOf(a.site.inst.type);
    return above.cast('zext', result).sub(below.cast('zext', result));
  });
}

function extremum(signature: string, pick: string): Expansion {
  return row(signature, `a chain of ${pick}`, (vector) =>
    timesOf(memberCount(vector.type), (at) => lane(vector, at)).reduce((a, b) => a.call(pick, b)),
  );
}

function chain(opcode: 'mul' | 'and' | 'or' | 'xor'): Expansion {
  return row('int W', `a chain of ${opcode}`, (vector) => joinLanes(vector, (a, b) => a.apply(opcode, b)));
}

export const IDIOM_EXPANSIONS: Readonly<Record<string, Expansion | undefined>> = {
  'llvm.bswap': row('I I', 'shifts and masks', swapBytes),
  'llvm.copysign': row('F F F', 'masks of the bits', copySign),
  'llvm.ctlz': zeroCount('firstbituhigh'),
  'llvm.cttz': zeroCount('firstbitlow'),
  'llvm.exp10': row('F F', 'exp2 of a multiple', (x) => x.like(Math.log2(10)).mul(x).call('exp2')),
  'llvm.expect': row('I I I', 'its first operand', (x) => x),
  'llvm.fshl': funnelShift('shl'),
  'llvm.fshr': funnelShift('lshr'),
  'llvm.scmp': threeWay('s'),
  'llvm.ucmp': threeWay('u'),
  'llvm.uadd.sat': row('I I I', 'b + min(a, ~b)', (a, b) => b.add(a.call('umin', b.xor(-1)))),
  'llvm.vector.reduce.and': chain('and'),
  'llvm.vector.reduce.mul': chain('mul'),
  'llvm.vector.reduce.or': chain('or'),
  'llvm.vector.reduce.xor': chain('xor'),
  'llvm.vector.reduce.fmax': extremum('F V', 'maxnum'),
  'llvm.vector.reduce.fmin': extremum('F V', 'minnum'),
  'llvm.vector.reduce.smax': extremum('int W', 'smax'),
  'llvm.vector.reduce.smin': extremum('int W', 'smin'),
  'llvm.vector.reduce.umax': extremum('int W', 'umax'),
  'llvm.vector.reduce.umin': extremum('int W', 'umin'),
};
