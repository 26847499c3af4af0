/** `convert_…` with saturation and rounding, and the loads and stores of vectors and of halves. */
import type { Term } from '../../../ir/formula.ts';
import { F16, scalarOf, vectorType, type Type } from '../../../ir/types.ts';
import { addressOf, elementwise, gathered, loadFrom, storeTo, widened, type Builtin, type Family } from './builtin.ts';
import { saturated } from './integers.ts';

/** The letter after `_rt`: to even, toward zero, or toward positive or negative infinity. */
type Rounding = string | undefined;

const TO_INTEGRAL: Readonly<Partial<Record<string, string>>> = { e: 'rint', p: 'ceil', n: 'floor' };

/** Moves the nearest float to its neighbour, where it lies on the wrong side of the true value. */
function directed(nearest: Term, rounding: string, isAbove: Term, isBelow: Term): Term {
  const bits = nearest.asInteger();
  const isNegative = bits.icmp('slt', 0);
  const [isTooLarge, isTooSmall] = [isNegative.choose(isBelow, isAbove), isNegative.choose(isAbove, isBelow)];
  const step = isTooSmall.resize(bits.bits).sub(isTooLarge.resize(bits.bits));
  const isWrong = rounding === 'z' ? isTooLarge : rounding === 'p' ? isBelow : isAbove;
  return isWrong.choose(bits.add(step), bits).cast('bitcast', nearest.type);
}

function floatToFloat(x: Term, type: Type, rounding: Rounding): Term {
  if (type.kind !== 'float' || type.bits >= x.bits) return x.cast('fpext', type);
  const nearest = x.cast('fptrunc', type);
  if (rounding === undefined || rounding === 'e') return nearest;
  const back = nearest.cast('fpext', x.type);
  return directed(nearest, rounding, back.fcmp('ogt', x), back.fcmp('olt', x));
}

/** What does not fit is left open without `_sat`, so it saturates either way. */
function floatToInteger(x: Term, type: Type, isSigned: boolean, rounding?: Rounding): Term {
  const integral = TO_INTEGRAL[rounding ?? 'z'];
  const wide = widened(integral ? x.call(integral) : x);
  return wide.intrinsic(isSigned ? 'fptosi.sat' : 'fptoui.sat', [type, wide.type], type);
}

function integerToFloat(x: Term, isSigned: boolean, type: Type, rounding: Rounding): Term {
  const nearest = x.cast(isSigned ? 'sitofp' : 'uitofp', type);
  if (rounding === undefined || rounding === 'e') return nearest;
  const back = floatToInteger(nearest, x.type, isSigned);
  const isAbove = back.icmp(isSigned ? 'sgt' : 'ugt', x).or(nearest.fcmp('oge', 2 ** (x.bits - Number(isSigned))));
  const isBelow = back.icmp(isSigned ? 'slt' : 'ult', x).or(nearest.fcmp('oeq', -Infinity));
  return directed(nearest, rounding, isAbove, isBelow);
}

function conversion(isResultSigned: boolean, saturates: boolean, rounding: Rounding): Builtin {
  return elementwise('[if]', ({ result, isSigned }, x) => {
    const type = scalarOf(result);
    const isFloat = x.type.kind === 'float';
    if (type.kind !== 'int')
      return isFloat ? floatToFloat(x, type, rounding) : integerToFloat(x, isSigned, type, rounding);
    if (isFloat) return floatToInteger(x, type, isResultSigned, rounding);
    return saturates ? saturated(x, isSigned, type.bits, isResultSigned) : x.resize(type.bits, isSigned);
  });
}

/** Vectors lie `stride` elements apart, and are aligned only as their elements are. */
function vectorAt(pointer: Term, element: Type, offset: Term, stride: number): { address: Term; align: number } {
  const align = pointer.site.builder.module.layout.storeSize(element);
  return { address: addressOf(pointer, element, offset.mul(stride)), align };
}

function vectorLoad(length: number, stride: number, isHalf: boolean): Builtin {
  return {
    takes: 'ip',
    build({ args: [offset, pointer], result }) {
      const element = isHalf ? F16 : scalarOf(result);
      const { address, align } = vectorAt(pointer, element, offset, stride);
      return loadFrom(address, length === 1 ? element : vectorType(element, length), align).cast(
        'fpext',
        scalarOf(result),
      );
    },
  };
}

function vectorStore(stride: number, isHalf: boolean, rounding: Rounding): Builtin {
  return {
    takes: isHalf ? 'fip' : '[if]ip',
    build({ args: [data, offset, pointer] }) {
      const value = isHalf ? gathered(data.elements().map((x) => floatToFloat(x, F16, rounding))) : data;
      const { address, align } = vectorAt(pointer, scalarOf(value.type), offset, stride);
      return storeTo(address, value, align);
    },
  };
}

const CONVERT = /^convert_(u?)(?:char|short|int|long|half|float|double)\d*(_sat)?(?:_rt([ezpn]))?$/;
const LIBRARY_CONVERT = /^cvtrt([zpn])_f(?:16|32)$/;
const TRANSFER = /^v(load|store)(a?_half)?(2|3|4|8|16)?(?:_rt([ezpn]))?$/;

export const CONVERSIONS: Family = (name) => {
  const convert = CONVERT.exec(name);
  if (convert) return conversion(convert[1] === '', convert[2] !== undefined, convert[3]);
  const narrowing = LIBRARY_CONVERT.exec(name);
  if (narrowing) return conversion(true, false, narrowing[1]);

  const [, direction, half, length = '1', rounding] = TRANSFER.exec(name) ?? [];
  if (direction === undefined) return undefined;
  const stride = half === 'a_half' && length === '3' ? 4 : Number(length);
  const isHalf = half !== undefined;
  return direction === 'load' ? vectorLoad(Number(length), stride, isHalf) : vectorStore(stride, isHalf, rounding);
};
