/** Allocas, loads, stores and atomics. Waves never run at the same time, so orderings and fences change no value. */
import { finalUses, underlyingObject } from '../../compiler/ir/addressing.ts';
import { intrinsicName } from '../../compiler/ir/calls.ts';
import { POISON, Undef, fromBoolean, isDefined, type Datum } from '../../compiler/ir/fold/datum.ts';
import { binaryEvaluator, evaluatorFor } from '../../compiler/ir/fold/evaluate.ts';
import type { Evaluator, Operation } from '../../compiler/ir/fold/rule.ts';
import { evaluatorFromRule } from '../../compiler/ir/fold/scalar-evaluator.ts';
import type { DataLayout } from '../../compiler/ir/data-layout.ts';
import type { Instruction } from '../../compiler/ir/instruction.ts';
import type { AtomicOperation } from '../../compiler/ir/opcodes.ts';
import type { SubnormalModes } from '../../compiler/ir/subnormal-modes.ts';
import { I1, addressSpaceOf, type Type } from '../../compiler/ir/types.ts';
import { defined } from '../../compiler/support/assert.ts';
import { wrap } from '../../compiler/support/integer.ts';
import { GET_BASE_POINTER } from '../../compiler/targets/dxil/lower/resources/bindings.ts';
import type { Access } from '../launch/memory.ts';
import { Trap } from '../launch/run-error.ts';
import { FLAT, PRIVATE } from './address-spaces.ts';
import { asPure, noEffect, perLane, perWave, withLoop, type Behaviour, type Site } from './behaviour.ts';
import { loadLoop, slotMaker, storeLoop } from './columns/memory-loops.ts';
import { shiftAddresses } from './latitude.ts';
import { withSubnormalLatitude } from './subnormals.ts';
import { definedBits, type Place, type Wave } from './wave.ts';

/** Atomic operations that are an opcode or an intrinsic of another name. */
const ATOMIC_EQUIVALENTS: Partial<Record<AtomicOperation, string>> = {
  max: 'llvm.smax',
  min: 'llvm.smin',
  umax: 'llvm.umax',
  umin: 'llvm.umin',
  fmax: 'llvm.maxnum',
  fmin: 'llvm.minnum',
  fmaximum: 'llvm.maximum',
  fminimum: 'llvm.minimum',
  usub_sat: 'llvm.usub.sat',
};

const ATOMIC_RULES: Partial<Record<AtomicOperation, (old: bigint, operand: bigint) => bigint>> = {
  nand: (old, operand) => ~(old & operand),
  uinc_wrap: (old, operand) => (old >= operand ? 0n : old + 1n),
  udec_wrap: (old, operand) => (old === 0n || old > operand ? operand : old - 1n),
  usub_cond: (old, operand) => (old >= operand ? old - operand : old),
};

/** From the old value and the operand to the new value. */
export function atomicEvaluator(
  name: AtomicOperation,
  type: Type,
  layout: DataLayout,
  subnormals?: SubnormalModes,
): Evaluator {
  if (name === 'xchg') return (operands) => operands[1];
  const rule = ATOMIC_RULES[name];
  const operation = { opcode: 'atomicrmw', type, operandTypes: [type, type], flags: 0, layout } as const;
  const evaluate = rule
    ? evaluatorFromRule(operation, () => (old, operand) => wrap(layout.sizeInBits(type), rule(old, operand)))
    : binaryEvaluator(ATOMIC_EQUIVALENTS[name] ?? name, type, layout, 0, subnormals);
  if (!evaluate) throw new Trap('unsupported', `the interpreter has no atomic '${name}' on this type`);
  return evaluate;
}

/** Stores `replacement` if the place holds `expected`. Gives the old value and whether it did. */
export function compareAndSwap(
  wave: Wave,
  place: Place,
  type: Type,
  expected: Datum,
  replacement: Datum,
): [Datum, Datum] {
  const { layout } = wave.dispatch;
  const old = wave.read(place, type);
  if (isDefined(old) && isDefined(expected)) {
    if (old === expected) wave.write(place, type, replacement);
    return [old, old === expected ? 1n : 0n];
  }
  // A loop that works on part of a word expects what it last read, and uninitialised memory does not change by itself.
  if (expected instanceof Undef && old !== POISON) {
    const isSame = old instanceof Undef && old.unknown === expected.unknown && old.bits === expected.bits;
    if (isSame) wave.write(place, type, replacement);
    return [old, fromBoolean(isSame)];
  }
  const comparison = {
    opcode: 'icmp',
    predicate: 'eq',
    type: I1,
    operandTypes: [type, type],
    flags: 0,
    layout,
  } as const;
  const matches = defined(evaluatorFor(comparison), 'icmp')([old, expected]);
  if (matches !== 0n)
    wave.write(place, type, matches === POISON ? POISON : new Undef(0n, wrap(layout.sizeInBits(type), -1n)));
  return [old, matches];
}

/** Prepares the check of an access of `type` through the given operand. */
function locator(
  site: Site,
  operand: number,
  type: Type,
  access: Access,
  align?: number,
): (wave: Wave, pointer: Datum) => Place {
  const addressSpace = addressSpaceOf(site.operandTypes[operand]) ?? FLAT;
  const size = site.layout.storeSize(type);
  return (wave, pointer) => wave.locate(pointer, addressSpace, size, access, align);
}

/** Gives the current lane a stack slot, until its function returns. */
export function allocateSlot(
  wave: Wave,
  name: string,
  size: number,
  pointerType: Type,
): { place: Place; pointer: bigint } {
  shiftAddresses(wave.stackOf(wave.lane), wave.dispatch.latitude);
  const region = wave.stackOf(wave.lane).allocate(`${name} of lane ${wave.lane}`, size);
  const pointer = wave.dispatch.spaces.cast(BigInt(region.base), PRIVATE, addressSpaceOf(pointerType) ?? FLAT);
  return { place: { region, offset: 0, shared: false }, pointer };
}

function sharedAlloca(push: (wave: Wave) => number): Behaviour {
  return withLoop(
    perWave((wave) => BigInt(push(wave))),
    (_, [pointer]) =>
      (wave) =>
        pointer.fill(push(wave), wave.active),
  );
}

function alloca(inst: Instruction<'alloca'>, site: Site): Behaviour {
  const { layout, type, dispatch } = site;
  const name = inst.name ? `%${inst.name}` : `stack slot ${inst.id}`;
  const size = layout.allocSize(inst.data.allocatedType);
  const count = inst.operands().at(0);
  if (dispatch.stacks)
    return sharedAlloca(slotMaker(site, name, size * (count?.kind === 'int' ? Number(count.value) : 1)));
  const startsDead = finalUses(inst).some(({ user }) => intrinsicName(user) === 'llvm.lifetime.start');
  return perLane((wave, length = 1n) => {
    const { place, pointer } = allocateSlot(
      wave,
      name,
      size * Number(definedBits(length, 'the size of this alloca')),
      type,
    );
    if (startsDead) wave.dispatch.watch?.setAlive(place.region, false);
    return pointer;
  });
}

/** In a shader, the variables that hold resources, and the copies of constant buffers. */
function isUnchanging(inst: Instruction<'load'>, { dispatch }: Site): boolean {
  if (!dispatch.isDirect3d) return false;
  const object = underlyingObject(inst.operand(0));
  if (object.kind === 'variable') return object.isConstant;
  return object.kind === 'instruction' && intrinsicName(object) === GET_BASE_POINTER;
}

function load(inst: Instruction<'load'>, site: Site): Behaviour {
  const locate = locator(site, 0, inst.type, 'load', inst.data.align);
  const behaviour: Behaviour = (wave, [pointers], result) => {
    for (const lane of wave.lanes) {
      wave.lane = lane;
      result[lane] = wave.read(locate(wave, pointers[lane]), inst.type);
    }
  };
  return asPure(withLoop(behaviour, loadLoop(site, inst.data.align)), isUnchanging(inst, site));
}

function store(inst: Instruction<'store'>, site: Site): Behaviour {
  const [type] = site.operandTypes;
  const locate = locator(site, 1, type, 'store', inst.data.align);
  const behaviour = perLane((wave, datum, pointer) => wave.write(locate(wave, pointer), type, datum));
  return withLoop(behaviour, storeLoop(site, inst.data.align));
}

function readModifyWrite(inst: Instruction<'atomicrmw'>, site: Site): Behaviour {
  const locate = locator(site, 0, inst.type, 'atomic', inst.data.align);
  const make = ({ subnormals }: Operation): Evaluator =>
    atomicEvaluator(inst.data.operation, inst.type, site.layout, subnormals);
  const combine = withSubnormalLatitude(site, make(site), make);
  return perLane((wave, pointer, operand) => {
    const place = locate(wave, pointer);
    const old = wave.read(place, inst.type);
    wave.write(place, inst.type, combine([old, operand]));
    return old;
  });
}

function compareExchange(inst: Instruction<'cmpxchg'>, site: Site): Behaviour {
  const type = site.operandTypes[1];
  const locate = locator(site, 0, type, 'atomic', inst.data.align);
  return perLane((wave, pointer, expected, replacement) =>
    compareAndSwap(wave, locate(wave, pointer), type, expected, replacement),
  );
}

export function memoryBehaviour(site: Site): Behaviour | undefined {
  const { inst } = site;
  if (inst.is('alloca')) return alloca(inst, site);
  if (inst.is('load')) return load(inst, site);
  if (inst.is('store')) return store(inst, site);
  if (inst.is('atomicrmw')) return readModifyWrite(inst, site);
  if (inst.is('cmpxchg')) return compareExchange(inst, site);
  return inst.is('fence') ? noEffect(site) : undefined;
}
