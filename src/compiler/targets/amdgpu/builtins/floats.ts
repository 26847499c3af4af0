/** The math and common functions. */
import type { Term } from '../../../ir/formula.ts';
import { Flag } from '../../../ir/opcodes.ts';
import { F32, F64, I32, scalarOf } from '../../../ir/types.ts';
import { splitFraction } from '../prepare/expand/math.ts';
import {
  columnsOf,
  elementwise,
  exact,
  familyOf,
  gathered,
  narrowed,
  rounded,
  storeTo,
  widened,
  type Builtin,
  type Family,
} from './builtin.ts';
import { errorFunction } from './error-function.ts';
// prettier-ignore
import {
  acosh, asinh, atanh, cbrt, cosh, exp, exp10, exp2, expm1, log, log10, log1p, log2, pow, powr, rootn, sinh, tanh,
} from './exponentials.ts';
import { euclideanLength } from './geometry.ts';
import { inDouble, isFinite, magnitude, over, splitFloat } from './series.ts';
import { acos, asin, atan, atan2, fromHalfTurns, fromRadians, sineAndCosine } from './trigonometry.ts';

type Formula = (...args: Term[]) => Term;

function intrinsic(takes: string, name: string): Builtin {
  return exact(takes, (x, ...others) => x.call(name, ...others));
}

/** A function that also stores a second result, through its last argument. */
function withOutput(takes: string, formula: (...args: Term[]) => readonly Term[], mayWiden = true): Builtin {
  return {
    takes: `${takes}p`,
    build({ args, result }) {
      const pairs = columnsOf(args.slice(0, -1)).map((column) =>
        formula(...(mayWiden ? column.map(widened) : column)).map((x) => (x.type === F32 ? narrowed(x, result) : x)),
      );
      storeTo(args[args.length - 1], gathered(pairs.map((pair) => pair[1])));
      return gathered(pairs.map((pair) => pair[0]));
    },
  };
}

function reciprocal(x: Term): Term {
  return over(x.like(1), x);
}

function clamp(x: Term, low: Term | number, high: Term | number): Term {
  return x.call('maxnum', low).call('minnum', high);
}

function byMagnitude(predicate: 'ogt' | 'olt', onTies: string): Builtin {
  const wins = (a: Term, b: Term): Term => magnitude(a).fcmp(predicate, magnitude(b));
  return exact('ff', (a, b) => wins(a, b).choose(a, wins(b, a).choose(b, a.call(onTies, b))));
}

function fract(x: Term): Term[] {
  const whole = x.call('floor');
  const almostOne = x.like(1).asInteger().sub(1).cast('bitcast', x.type);
  const fraction = isFinite(x).choose(x.sub(whole).call('minnum', almostOne), x.like(0).call('copysign', x));
  return [x.fcmp('one', 0).choose(fraction, x), whole];
}

function nextAfter(x: Term, toward: Term): Term {
  const grows = x.fcmp('olt', toward).icmp('eq', x.fcmp('ogt', 0));
  const bits = x.asInteger();
  const neighbour = grows.choose(bits.add(1), bits.sub(1)).cast('bitcast', x.type);
  const least = bits.like(1).cast('bitcast', x.type).call('copysign', toward);
  const moved = x.fcmp('oeq', 0).choose(least, neighbour);
  return x.fcmp('one', toward).choose(moved, x.fcmp('uno', toward).choose(x.like(NaN), toward));
}

/** What is left after the nearest multiple, and the low seven bits of which multiple that is. */
function remainderAndQuotient(x: Term, y: Term): Term[] {
  const divisor = magnitude(y);
  let rest = magnitude(x).apply('frem', divisor.mul(128));
  let quotient = x.site.constant(I32, 0);
  for (let multiple = 64; multiple >= 1; multiple /= 2) {
    const fits = rest.fcmp('oge', divisor.mul(multiple));
    [rest, quotient] = [
      fits.choose(rest.sub(divisor.mul(multiple)), rest),
      fits.choose(quotient.add(multiple), quotient),
    ];
  }
  const excess = divisor.sub(rest);
  const roundsUp = rest.fcmp('ogt', excess).or(rest.fcmp('oeq', excess).and(quotient.resize(1)));
  const nearest = quotient.add(roundsUp.resize(32)).and(127);
  const isNegative = x.asInteger().xor(y.asInteger()).icmp('slt', 0);
  return [
    roundsUp.choose(excess.negate(), rest).mul(x.like(1).call('copysign', x)),
    isNegative.choose(nearest.negate(), nearest),
  ];
}

function ilogb(x: Term): Term {
  const exponent = splitFloat(x)[1].sub(1);
  return isFinite(x).choose(x.fcmp('oeq', 0).choose(exponent.like(-(2 ** 31)), exponent), 2 ** 31 - 1);
}

function logb(x: Term): Term {
  const exponent = splitFloat(x)[1].sub(1).cast('sitofp', x.type);
  return isFinite(x).choose(x.fcmp('oeq', 0).choose(x.like(-Infinity), exponent), magnitude(x));
}

function smoothstep(low: Term, high: Term, x: Term): Term {
  const t = clamp(over(x.sub(low), high.sub(low)), 0, 1);
  return t.mul(t).mul(t.call('fmuladd', -2, 3));
}

function sign(x: Term): Term {
  return x.fcmp('one', 0).choose(x.like(1).call('copysign', x), x.fcmp('ord', x).choose(x, 0));
}

function tangent(reduce: typeof fromRadians): Builtin {
  return rounded('f', (x) => over(...sineAndCosine(x, reduce)));
}

function inHalfTurns(formula: Formula): Formula {
  return (...args) => over(formula(...args), Math.PI);
}

function erf(isComplement: boolean): Builtin {
  return rounded('f', (x) => inDouble((wide) => errorFunction(wide, x.bits, isComplement))(x));
}

const ldexp = rounded('fi', (x, exponent) => x.ldexp(exponent));
const EXPONENTIALS = { exp, exp2, exp10, expm1, log, log2, log10, log1p, cbrt, sinh, cosh, tanh, asinh, acosh, atanh };
const INSTRUCTIONS = ['fabs', 'floor', 'ceil', 'trunc', 'rint', 'nearbyint', 'round', 'sqrt'];

const PRECISE = familyOf({
  ...Object.fromEntries(INSTRUCTIONS.map((name) => [name, intrinsic('f', name)])),
  copysign: intrinsic('ff', 'copysign'),
  fmin: intrinsic('ff', 'minnum'),
  fmax: intrinsic('ff', 'maxnum'),
  min: intrinsic('ff', 'minnum'),
  max: intrinsic('ff', 'maxnum'),
  fma: intrinsic('fff', 'fma'),
  mad: intrinsic('fff', 'fmuladd'),
  maxmag: byMagnitude('ogt', 'maxnum'),
  minmag: byMagnitude('olt', 'minnum'),
  fdim: exact('ff', (a, b) => a.fcmp('ole', b).choose(a.like(0), a.sub(b))),
  fmod: exact('ff', (a, b) => a.apply('frem', b)),
  remainder: rounded('ff', (a, b) => remainderAndQuotient(a, b)[0]),
  remquo: withOutput('ff', remainderAndQuotient),
  nextafter: exact('ff', nextAfter),
  nan: elementwise('i', ({ site, result }) => site.constant(scalarOf(result), NaN)),
  fract: withOutput('f', fract, false),
  modf: withOutput('f', splitFraction),
  frexp: withOutput('f', splitFloat),
  ldexp,
  scalbn: ldexp,
  ilogb: exact('f', (x) => ilogb(widened(x))),
  logb: rounded('f', logb),

  clamp: exact('fff', clamp),
  mix: rounded('fff', (a, b, share) => b.sub(a).call('fmuladd', share, a)),
  step: exact('ff', (edge, x) => x.fcmp('olt', edge).choose(x.like(0), 1)),
  smoothstep: rounded('fff', smoothstep),
  sign: exact('f', sign),
  degrees: rounded('f', (x) => x.mul(180 / Math.PI)),
  radians: rounded('f', (x) => x.mul(Math.PI / 180)),

  ...Object.fromEntries(Object.entries(EXPONENTIALS).map(([name, formula]) => [name, rounded('f', formula)])),
  rsqrt: rounded('f', (x) => reciprocal(x.call('sqrt'))),
  rcbrt: rounded('f', (x) => reciprocal(cbrt(x))),
  hypot: rounded('ff', (...sides) => euclideanLength(sides)),
  len3: rounded('fff', (...sides) => euclideanLength(sides)),
  len4: rounded('ffff', (...sides) => euclideanLength(sides)),
  rhypot: rounded('ff', (...sides) => reciprocal(euclideanLength(sides))),
  rlen3: rounded('fff', (...sides) => reciprocal(euclideanLength(sides))),
  rlen4: rounded('ffff', (...sides) => reciprocal(euclideanLength(sides))),
  pow: rounded('ff', inDouble(pow)),
  powr: rounded('ff', inDouble(powr)),
  pown: rounded(
    'fi',
    inDouble((x, n) => pow(x, n.cast('sitofp', F64))),
  ),
  rootn: rounded('fi', inDouble(rootn)),
  erf: erf(false),
  erfc: erf(true),

  sin: rounded('f', (x) => sineAndCosine(x, fromRadians)[0]),
  cos: rounded('f', (x) => sineAndCosine(x, fromRadians)[1]),
  sinpi: rounded('f', (x) => sineAndCosine(x, fromHalfTurns)[0]),
  cospi: rounded('f', (x) => sineAndCosine(x, fromHalfTurns)[1]),
  sincos: withOutput('f', (x) => sineAndCosine(x, fromRadians)),
  sincospi: withOutput('f', (x) => sineAndCosine(x, fromHalfTurns)),
  tan: tangent(fromRadians),
  tanpi: tangent(fromHalfTurns),
  asin: rounded('f', asin),
  acos: rounded('f', acos),
  atan: rounded('f', atan),
  atan2: rounded('ff', atan2),
  asinpi: rounded('f', inHalfTurns(asin)),
  acospi: rounded('f', inHalfTurns(acos)),
  atanpi: rounded('f', inHalfTurns(atan)),
  atan2pi: rounded('ff', inHalfTurns(atan2)),

  add_rte: exact('ff', (a, b) => a.add(b)),
  sub_rte: exact('ff', (a, b) => a.sub(b)),
  mul_rte: exact('ff', (a, b) => a.mul(b)),
  div_rte: exact('ff', over),
  sqrt_rte: intrinsic('f', 'sqrt'),
  fma_rte: intrinsic('fff', 'fma'),
});

/** Lets the backend use the hardware's approximation as it is. */
function loosely(result: Term): Term {
  if (result.value.kind === 'instruction') result.value.setFlags(result.value.flags | Flag.afn);
  return result;
}

const HARDWARE_FUNCTIONS = ['sin', 'cos', 'tan', 'exp', 'exp2', 'exp10', 'log', 'log2', 'log10', 'sqrt'];

const NATIVE: Readonly<Partial<Record<string, Formula>>> = {
  ...Object.fromEntries(HARDWARE_FUNCTIONS.map((name) => [name, (x: Term) => loosely(x.call(name))])),
  recip: (x) => loosely(reciprocal(x)),
  divide: (a, b) => loosely(over(a, b)),
  rsqrt: (x) => loosely(reciprocal(loosely(x.call('sqrt')))),
  powr: (x, y) => loosely(loosely(x.call('log2')).mul(y).call('exp2')),
};

export const FLOATS: Family = (name) => {
  const [, accuracy, stem] = /^(native|half)_(\w+)$/.exec(name) ?? [];
  const formula = stem !== undefined && Object.hasOwn(NATIVE, stem) ? NATIVE[stem] : undefined;
  if (!formula) return PRECISE(name);
  // The `half_` functions promise ten bits for angles up to 2^16, which the hardware does not keep.
  if (accuracy === 'half' && /^(sin|cos|tan)$/.test(stem)) return PRECISE(stem);
  return rounded(formula.length === 2 ? 'ff' : 'f', formula);
};
