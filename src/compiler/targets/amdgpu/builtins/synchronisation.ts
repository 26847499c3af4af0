/** Barriers, fences and atomics. An order or a scope that is not a constant is taken to be the strongest. */
import type { Site, Term } from '../../../ir/formula.ts';
import type { AtomicOperation, Ordering } from '../../../ir/opcodes.ts';
import { I1, I32, intType, structType, VOID } from '../../../ir/types.ts';
import { familyOf, knownInteger, loadFrom, storeTo, type Builtin, type Call, type Family } from './builtin.ts';

/** By the values of `memory_order` and `memory_scope`. The scope of all devices has no name. */
const ORDERINGS: readonly Ordering[] = ['monotonic', 'acquire', 'acquire', 'release', 'acq_rel', 'seq_cst'];
const SCOPES = ['singlethread', 'workgroup', 'agent', undefined, 'wavefront'];

function orderingOf(order: Term | undefined): Ordering {
  return ORDERINGS.at(knownInteger(order) ?? -1) ?? 'seq_cst';
}

function scopeOf(scope: Term | undefined, unstated: string): string | undefined {
  return scope ? SCOPES.at(knownInteger(scope) ?? SCOPES.length) : unstated;
}

function fence({ builder }: Site, ordering: Ordering, syncScope: string | undefined): undefined {
  if (ordering !== 'monotonic') builder.create('fence', VOID, [], { ordering, syncScope });
  return undefined;
}

export function barrier(site: Site, instruction = 's.barrier', scope?: Term): undefined {
  const syncScope = scopeOf(scope, instruction === 's.barrier' ? 'workgroup' : 'wavefront');
  fence(site, 'release', syncScope);
  site.builder.intrinsic(`llvm.amdgcn.${instruction}`, [], VOID, []);
  return fence(site, 'acquire', syncScope);
}

const workgroupBarrier: Builtin = { takes: 'ii?', build: ({ site, args }) => barrier(site, 's.barrier', args.at(1)) };

function workgroupFence(ordering: Ordering): Builtin {
  return { takes: 'i', build: ({ site }) => fence(site, ordering, 'workgroup') };
}

export const BARRIERS = familyOf({
  barrier: workgroupBarrier,
  work_group_barrier: workgroupBarrier,
  sub_group_barrier: { takes: 'ii?', build: ({ site, args }) => barrier(site, 'wave.barrier', args.at(1)) },
  mem_fence: workgroupFence('acq_rel'),
  read_mem_fence: workgroupFence('acquire'),
  write_mem_fence: workgroupFence('release'),
  atomic_work_item_fence: {
    takes: 'iii',
    build: ({ site, args: [, order, scope] }) => fence(site, orderingOf(order), scopeOf(scope, 'agent')),
  },
});

interface Access {
  readonly ordering: Ordering;
  readonly syncScope: string | undefined;
}

/** OpenCL 1's atomics order nothing. */
const RELAXED: Access = { ordering: 'monotonic', syncScope: 'agent' };

function accessOf(order: Term | undefined, scope: Term | undefined): Access {
  return { ordering: orderingOf(order), syncScope: scopeOf(scope, 'agent') };
}

function withoutRelease(ordering: Ordering): Ordering {
  return ordering === 'release' ? 'monotonic' : ordering === 'acq_rel' ? 'acquire' : ordering;
}

function withoutAcquire(ordering: Ordering): Ordering {
  return ordering === 'acquire' ? 'monotonic' : ordering === 'acq_rel' ? 'release' : ordering;
}

function operationFor(name: string, { isSigned }: Call, value: Term): AtomicOperation {
  if (name === 'xchg') return name;
  const prefix = value.type.kind === 'float' ? 'f' : !isSigned && /^m(in|ax)$/.test(name) ? 'u' : '';
  return `${prefix}${name}` as AtomicOperation;
}

function modify(call: Call, name: string, value: Term, access: Access): Term {
  const data = { ...access, align: value.bits / 8, operation: operationFor(name, call, value) };
  return call.site.term(call.site.builder.create('atomicrmw', value.type, [call.args[0].value, value.value], data));
}

/** What was there, as an integer, and whether it was replaced. */
function exchangeIf(pointer: Term, expected: Term, desired: Term, access: Access, failure: Ordering): Term[] {
  const { site } = pointer;
  const type = intType(desired.bits);
  const operands = [pointer, expected.asInteger(), desired.asInteger()].map(({ value }) => value);
  const data = { ...access, align: type.bits / 8, failureOrdering: withoutRelease(failure) };
  const pair = site.builder.create('cmpxchg', structType([type, I1]), operands, data);
  return [0, 1].map((member) => site.term(site.builder.extractValue(pair, [member])));
}

function store(pointer: Term, value: Term, { ordering, syncScope }: Access): undefined {
  const data = { align: value.bits / 8, ordering: withoutAcquire(ordering), syncScope };
  pointer.site.builder.create('store', VOID, [value.value, pointer.value], data);
  return undefined;
}

const compareExchange: Builtin = {
  takes: 'pp[if]i{0,3}',
  build({ args: [pointer, expected, desired, success, failure, scope] }) {
    const before = loadFrom(expected, desired.type);
    const [found, isDone] = exchangeIf(pointer, before, desired, accessOf(success, scope), orderingOf(failure));
    // On success this stores what is there already.
    storeTo(expected, found.cast('bitcast', desired.type));
    return isDone;
  },
};

function modifying(operation: string): Builtin {
  return {
    takes: 'p[if]i{0,2}',
    build: (call) => modify(call, operation, call.args[1], accessOf(call.args.at(2), call.args.at(3))),
  };
}

function counting(operation: string): Builtin {
  return { takes: 'p', build: (call) => modify(call, operation, call.site.constant(call.result, 1), RELAXED) };
}

const NAMED_ATOMICS = familyOf({
  inc: counting('add'),
  dec: counting('sub'),
  cmpxchg: {
    takes: 'pii',
    build: ({ args: [pointer, expected, desired] }) => exchangeIf(pointer, expected, desired, RELAXED, 'monotonic')[0],
  },
  init: { takes: 'p[if]', build: ({ args: [pointer, value] }) => storeTo(pointer, value) },
  load: {
    takes: 'pi{0,2}',
    build({ site, result, args: [pointer, order, scope] }) {
      const { ordering, syncScope } = accessOf(order, scope);
      const align = site.builder.module.layout.storeSize(result);
      const data = { align, ordering: withoutRelease(ordering), syncScope };
      return site.term(site.builder.create('load', result, [pointer.value], data));
    },
  },
  store: {
    takes: 'p[if]i{0,2}',
    build: ({ args: [pointer, value, order, scope] }) => store(pointer, value, accessOf(order, scope)),
  },
  exchange: modifying('xchg'),
  compare_exchange_strong: compareExchange,
  compare_exchange_weak: compareExchange,
  flag_test_and_set: {
    takes: 'pi{0,2}',
    build: (call) =>
      modify(call, 'xchg', call.site.constant(I32, 1), accessOf(call.args.at(1), call.args.at(2))).icmp('ne', 0),
  },
  flag_clear: {
    takes: 'pi{0,2}',
    build: ({ site, args: [pointer, order, scope] }) => store(pointer, site.constant(I32, 0), accessOf(order, scope)),
  },
});

export const ATOMICS: Family = (name) => {
  const stem = /^atom(?:ic)?_(\w+?)(?:_explicit)?$/.exec(name)?.[1];
  if (stem === undefined) return undefined;
  const [, isOrdered, operation] = /^(fetch_)?(add|sub|and|or|xor|min|max|xchg)$/.exec(stem) ?? [];
  if (operation === undefined) return NAMED_ATOMICS(stem);
  return isOrdered
    ? modifying(operation)
    : { takes: 'p[if]', build: (call) => modify(call, operation, call.args[1], RELAXED) };
};
