/** The relational functions, and those that pick elements. True is 1 in a scalar and all ones in a vector. */
import type { Term } from '../../../ir/formula.ts';
import type { FloatPredicate } from '../../../ir/opcodes.ts';
import { scalarOf } from '../../../ir/types.ts';
import { elementwise, exact, familyOf, gathered, type Builtin } from './builtin.ts';
import { isFinite, magnitude } from './series.ts';

/** The classes of `llvm.is.fpclass` that are normal numbers. */
const NORMAL = 0x108;

function test(takes: string, holds: (...args: Term[]) => Term): Builtin {
  return elementwise(takes, ({ result }, ...args) =>
    holds(...args).cast(result.kind === 'vector' ? 'sext' : 'zext', scalarOf(result)),
  );
}

function comparison(predicate: FloatPredicate): Builtin {
  return test('ff', (a, b) => a.fcmp(predicate, b));
}

function topBits(opcode: 'and' | 'or'): Builtin {
  const combine = (a: Term, b: Term): Term => a.apply(opcode, b);
  return { takes: 'i', build: ({ args: [x] }) => x.elements().reduce(combine).icmp('slt', 0).resize(32) };
}

/** The mask's elements index the sources laid end to end, by as many of their low bits as that takes. */
function shuffle(sources: readonly Term[], mask: Term): Term {
  const { site } = mask;
  const all = site.vector(sources.flatMap((source) => source.elements()));
  const length = all.type.kind === 'vector' ? all.type.length : 1;
  const pick = (index: Term): Term =>
    site.made(site.builder.extractElement(all.value, index.and(length - 1).resize(32).value));
  return gathered(mask.elements().map(pick));
}

export const RELATIONS = familyOf({
  isequal: comparison('oeq'),
  isnotequal: comparison('une'),
  isgreater: comparison('ogt'),
  isgreaterequal: comparison('oge'),
  isless: comparison('olt'),
  islessequal: comparison('ole'),
  islessgreater: comparison('one'),
  isordered: comparison('ord'),
  isunordered: comparison('uno'),
  isfinite: test('f', isFinite),
  isinf: test('f', (x) => magnitude(x).fcmp('oeq', Infinity)),
  isnan: test('f', (x) => x.fcmp('uno', x)),
  isnormal: test('f', (x) => x.isInClass(NORMAL)),
  signbit: test('f', (x) => x.asInteger().icmp('slt', 0)),
  any: topBits('or'),
  all: topBits('and'),
  select: elementwise('(ff|ii)i', ({ result }, a, b, condition) =>
    condition.icmp(result.kind === 'vector' ? 'slt' : 'ne', 0).choose(b, a),
  ),
  bitselect: exact('fff|iii', (...args) => {
    const [a, b, mask] = args.map((x) => x.asInteger());
    return a.xor(a.xor(b).and(mask)).cast('bitcast', args[0].type);
  }),
  shuffle: { takes: '[if]i', build: ({ args: [x, mask] }) => shuffle([x], mask) },
  shuffle2: { takes: '(ff|ii)i', build: ({ args: [x, y, mask] }) => shuffle([x, y], mask) },
});
