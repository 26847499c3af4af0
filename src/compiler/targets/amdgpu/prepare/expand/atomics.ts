/**
 * Rewrites the atomics that the hardware lacks as loops around `cmpxchg`. A byte or half word is changed inside the
 * aligned word that holds it. No other lane can see private memory, so atomics there are plain loads and stores.
 * Upstream counterpart: `atomic-expand`.
 */
import type { Term, Trip } from '../../../../ir/formula.ts';
import type { Instruction } from '../../../../ir/instruction.ts';
import { Flag, type AtomicOperation } from '../../../../ir/opcodes.ts';
import { I1, I32, I8, intType, retarget, structType } from '../../../../ir/types.ts';
import { AddressSpace, spaceOf } from '../../address-spaces.ts';
import { hasOpcode } from '../../isa/opcodes.ts';
import type { Subtarget } from '../../isa/subtarget.ts';
import { atomicOpcode } from '../../isel/rules/atomics.ts';
import { expandingPass, type Recipe } from './expander.ts';

type Atomic = Instruction<'atomicrmw' | 'cmpxchg'>;

export const expandAtomics = expandingPass(
  {
    name: 'atomic-expand',
    summary: 'Rewrite atomics that the hardware lacks as compare-and-exchange loops',
    explanation:
      'The loop reads the old value, computes the new one, and stores it only if memory still holds the old. Lanes ' +
      'that lose the race go round again, so lanes that share an address take turns.',
  },
  findRecipe,
);

const OPERATIONS: Record<AtomicOperation, (old: Term, value: Term) => Term> = {
  xchg: (_, value) => value,
  add: (old, value) => old.add(value),
  sub: (old, value) => old.sub(value),
  fadd: (old, value) => old.add(value),
  fsub: (old, value) => old.sub(value),
  and: (old, value) => old.and(value),
  nand: (old, value) => old.and(value).xor(-1),
  or: (old, value) => old.or(value),
  xor: (old, value) => old.xor(value),
  max: (old, value) => old.call('smax', value),
  min: (old, value) => old.call('smin', value),
  umax: (old, value) => old.call('umax', value),
  umin: (old, value) => old.call('umin', value),
  fmax: (old, value) => old.call('maxnum', value),
  fmin: (old, value) => old.call('minnum', value),
  fmaximum: (old, value) => old.call('maximum', value),
  fminimum: (old, value) => old.call('minimum', value),
  uinc_wrap: (old, value) => old.icmp('ult', value).choose(old.add(1), 0),
  udec_wrap: (old, value) => old.icmp('eq', 0).or(old.icmp('ugt', value)).choose(value, old.sub(1)),
  usub_cond: (old, value) => old.icmp('uge', value).choose(old.sub(value), old),
  usub_sat: (old, value) => old.call('usub.sat', value),
};

function findRecipe(_: string, inst: Instruction, subtarget: Subtarget): Recipe | undefined {
  if (!inst.is('atomicrmw') && !inst.is('cmpxchg')) return undefined;
  const space = spaceOf(inst.operand(0));
  const bits = inst.function.module.layout.sizeInBits(inst.operand(1).type);
  const update = space === AddressSpace.private ? updatePlainly : updateInLoop;
  if (inst.is('cmpxchg')) {
    if (bits >= 32 && space !== AddressSpace.private) return undefined;
    return (pointer, expected, replacement) => {
      const old = update(inst, pointer, (current) => current.icmp('eq', expected).choose(replacement, current));
      return [old, old.icmp('eq', expected)];
    };
  }
  const opcode = atomicOpcode(space === AddressSpace.local ? 'ds' : 'buffer', inst.data.operation, bits, true);
  const isNative = opcode !== undefined && hasOpcode(opcode, subtarget) && inst.type.kind !== 'vector';
  if (isNative && space !== AddressSpace.private) return undefined;
  return (pointer, value) => update(inst, pointer, (old) => OPERATIONS[inst.data.operation](old, value));
}

function updatePlainly(inst: Atomic, pointer: Term, change: (old: Term) => Term): Term {
  const { site } = pointer;
  const load = site.builder.load(inst.operand(1).type, pointer.value);
  const old = site.term(load);
  for (const access of [load, site.builder.store(change(old).value, pointer.value)])
    access.setFlags(inst.flags & Flag.volatile);
  return old;
}

function updateInLoop(inst: Atomic, pointer: Term, change: (old: Term) => Term): Term {
  const { site } = pointer;
  const { type } = inst.operand(1);
  const bits = inst.function.module.layout.sizeInBits(type);
  const wordType = intType(Math.max(bits, 32));
  const isPartial = bits < 32;
  const misalignment = isPartial ? pointer.cast('ptrtoint', I32).and(3) : site.constant(I32, 0);
  const address = isPartial ? site.builder.gep(I8, pointer.value, [misalignment.negate().value]) : pointer.value;
  const shift = misalignment.shl(3);
  const fieldOf = (word: Term): Term =>
    site.term(site.builder.bitcast((isPartial ? word.lshr(shift).resize(bits) : word).value, type));

  const trip = (guess: Term): Trip => {
    const changed = site.term(site.builder.bitcast(change(fieldOf(guess)).value, intType(bits)));
    const word = isPartial
      ? guess
          .and(
            shift
              .like(2 ** bits - 1)
              .shl(shift)
              .xor(-1),
          )
          .or(changed.resize(32).shl(shift))
      : changed;
    const { ordering, syncScope } = inst.data;
    const failureOrdering = inst.is('cmpxchg') ? inst.data.failureOrdering : 'monotonic';
    const data = { ordering, syncScope, failureOrdering, align: wordType.bits / 8 } as const;
    const operands = [site.builder.bitcast(address, retarget(address.type, wordType)), guess.value, word.value];
    const exchange = site.builder.create('cmpxchg', structType([wordType, I1]), operands, data);
    exchange.setFlags(inst.flags & Flag.volatile);
    const [found, succeeded] = [0, 1].map((member) => site.term(site.builder.extractValue(exchange, [member])));
    return { next: [found], again: succeeded.xor(1) };
  };
  const first = site.builder.load(wordType, address);
  first.update({ ordering: 'monotonic', syncScope: inst.data.syncScope });
  const [found] = site.loop('atomicrmw', [site.term(first)], trip);
  return fieldOf(found);
}
