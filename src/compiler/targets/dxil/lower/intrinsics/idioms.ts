// Intrinsics that no shader calls, but that an optimiser makes of what a shader wrote.

import { intConstant } from '../../../../ir/constants.ts';
import { I32, intType, memberCount, scalarOf, withScalar } from '../../../../ir/types.ts';
import type { Value } from '../../../../ir/value.ts';
import { folded, timesOf } from '../intrinsic-calls.ts';
import { row, type Expansion, type Formula } from './formula.ts';

function widthOf(f: Formula, value: Value): number {
  return f.builder.module.layout.sizeInBits(scalarOf(value.type));
}

/** The second shift is made in two steps, because shifting by the whole width gives poison. */
function funnelShift(direction: 'shl' | 'lshr'): Expansion {
  return row('I I I I', 'two shifts and an or', (f, high, low, amount) => {
    const width = widthOf(f, high);
    const distance = folded(f.builder.binary('urem', amount, f.number(amount, width)));
    const rest = folded(f.builder.binary('sub', f.number(amount, width - 1), distance));
    const [kept, entering, opposite] = direction === 'shl' ? [high, low, 'lshr' as const] : [low, high, 'shl' as const];
    const entered = f.op(opposite, f.op(opposite, entering, f.number(amount, 1)), rest);
    return f.op('or', f.op(direction, kept, distance), entered);
  });
}

/** DXIL's searches give -1 for zero, which as an unsigned number is more than any width. */
function zeroCount(search: 'firstbituhigh' | 'firstbitlow'): Expansion {
  return row('I I i1', `${search}, limited to the width`, (f, x) => {
    const { builder } = f;
    const width = widthOf(f, x);
    const wideWidth = width <= 32 ? 32 : 64;
    const extended = builder.resize(x, withScalar(x.type, intType(wideWidth)), 'zext');
    const isShifted = search === 'firstbituhigh' && width < wideWidth;
    const wide = isShifted ? f.op('shl', extended, f.number(extended, wideWidth - width)) : extended;
    const found = builder.intrinsic(`llvm.dx.${search}`, [wide.type], withScalar(x.type, I32), [wide]);
    return builder.resize(f.apply('umin', [found, f.number(found, width)]), x.type, 'zext');
  });
}

function swapBytes(f: Formula, x: Value): Value {
  const last = widthOf(f, x) - 8;
  const bytes = timesOf(last / 8 + 1, (at) => {
    const byte = f.op('and', f.op('lshr', x, f.number(x, at * 8)), f.number(x, 0xff));
    return f.op('shl', byte, f.number(x, last - at * 8));
  });
  return bytes.reduce((a, b) => f.op('or', a, b));
}

function copySign(f: Formula, magnitude: Value, sign: Value): Value {
  const type = withScalar(sign.type, intType(widthOf(f, sign)));
  const signBit = 1n << BigInt(widthOf(f, sign) - 1);
  const masked = (value: Value, mask: bigint): Value =>
    f.op('and', f.builder.bitcast(value, type), intConstant(type, mask));
  return f.builder.bitcast(f.op('or', masked(magnitude, ~signBit), masked(sign, signBit)), sign.type);
}

function threeWay(sign: 's' | 'u'): Expansion {
  return row('int I I', '(a > b) - (a < b)', ({ builder, call }, a, b) => {
    const [above, below] = [builder.icmp(`${sign}gt`, a, b), builder.icmp(`${sign}lt`, a, b)];
    return builder.binary('sub', builder.cast('zext', above, call.type), builder.cast('zext', below, call.type));
  });
}

function extremum(signature: string, pick: string): Expansion {
  return row(signature, `a chain of ${pick}`, (f, vector) =>
    timesOf(memberCount(vector.type), (at) => f.lane(vector, at)).reduce((a, b) => f.apply(pick, [a, b])),
  );
}

function chain(opcode: 'mul' | 'and' | 'or' | 'xor'): Expansion {
  return row('int W', `a chain of ${opcode}`, (f, vector) => f.reduce(opcode, vector));
}

export const IDIOM_EXPANSIONS: Readonly<Record<string, Expansion | undefined>> = {
  'llvm.bswap': row('I I', 'shifts and masks', swapBytes),
  'llvm.copysign': row('F F F', 'masks of the bits', copySign),
  'llvm.ctlz': zeroCount('firstbituhigh'),
  'llvm.cttz': zeroCount('firstbitlow'),
  'llvm.exp10': row('F F', 'exp2 of a multiple', (f, x) =>
    f.apply('exp2', [f.op('fmul', f.number(x, Math.log2(10)), x)]),
  ),
  'llvm.expect': row('I I I', 'its first operand', (_, x) => x),
  'llvm.fshl': funnelShift('shl'),
  'llvm.fshr': funnelShift('lshr'),
  'llvm.scmp': threeWay('s'),
  'llvm.ucmp': threeWay('u'),
  'llvm.uadd.sat': row('I I I', 'b + min(a, ~b)', (f, a, b) => f.op('add', b, f.apply('umin', [a, f.builder.not(b)]))),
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
