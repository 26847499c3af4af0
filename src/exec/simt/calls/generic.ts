/** Target-independent intrinsics that touch memory or only inform the optimiser. */
import { bundleOperands } from '../../../compiler/ir/calls.ts';
import { fromBoolean, members, type Datum } from '../../../compiler/ir/fold/datum.ts';
import { resultWidth } from '../../../compiler/ir/fold/rule.ts';
import { isConstant } from '../../../compiler/ir/constants.ts';
import { I8, addressSpaceOf, scalarOf } from '../../../compiler/ir/types.ts';
import type { Value } from '../../../compiler/ir/value.ts';
import { allOnes } from '../../../compiler/support/integer.ts';
import { UNDEFINED, type Access } from '../../launch/memory.ts';
import { Trap } from '../../launch/run-error.ts';
import { FLAT } from '../address-spaces.ts';
import {
  evaluating,
  firstArgument,
  noEffect,
  perLane,
  perWave,
  withLoop,
  type Behaviour,
  type BehaviourMaker,
  type CallTable,
  type Site,
} from '../behaviour.ts';
import { copyLoop } from '../columns/memory-loops.ts';
import { writeDatum } from '../stored-values.ts';
import { definedBits, type Place, type Wave } from '../wave.ts';

function spaceOf(site: Site, operand: number): number {
  return addressSpaceOf(site.operandTypes[operand]) ?? FLAT;
}

export function copyBytes(wave: Wave, to: Place, from: Place, size: number): void {
  to.region.copyFrom(to.offset, from.region, from.offset, size);
  wave.noteStore(to, size);
}

function copy(mayOverlap: boolean): BehaviourMaker {
  return (site) => {
    const behaviour = perLane((wave, destination, source, length) => {
      const size = Number(definedBits(length, 'the length of this copy'));
      if (size === 0) return;
      const from = wave.locate(source, spaceOf(site, 1), size, 'load');
      const to = wave.locate(destination, spaceOf(site, 0), size, 'store');
      const distance = Math.abs(from.offset - to.offset);
      if (!mayOverlap && from.region === to.region && distance > 0 && distance < size) {
        throw new Trap('undefined-behaviour', 'the source and destination of this memcpy overlap');
      }
      copyBytes(wave, to, from, size);
    });
    return withLoop(behaviour, site.dispatch.stacks && copyLoop(site));
  };
}

/** Repeats a value, which for `memset` is one byte. */
function fill(site: Site): Behaviour {
  const { layout } = site;
  const type = site.operandTypes[1] ?? I8;
  const stride = layout.allocSize(type);
  return perLane((wave, destination, pattern, count) => {
    const size = stride * Number(definedBits(count, 'the length of this fill'));
    if (size === 0) return;
    const place = wave.locate(destination, spaceOf(site, 0), size, 'store');
    for (let done = 0; done < size; done += stride)
      writeDatum(place.region, place.offset + done, type, pattern, layout);
    wave.noteStore(place, size);
  });
}

/** An object holds nothing at either end of its lifetime. Before LLVM 22 a size comes ahead of the pointer. */
function lifetimeMarker(site: Site): Behaviour {
  const operand = site.operandTypes.length - 1;
  return perLane((wave, ...operands) => {
    if (typeof operands[operand] !== 'bigint') return;
    const place = wave.locate(operands[operand], spaceOf(site, operand), 0, 'store');
    if (place.shared || place.offset !== 0) return;
    place.region.states.fill(UNDEFINED);
    wave.dispatch.watch?.setAlive(place.region, site.intrinsic === 'llvm.lifetime.start');
    wave.noteStore(place, place.region.size);
  });
}

/** How a masked access finds its elements: side by side, the enabled ones side by side, or by a pointer each. */
type Addressing = 'contiguous' | 'packed' | 'scattered';

/** Prepares to list where each enabled element of a masked access lies. */
function maskedPlaces(
  site: Site,
  addressing: Addressing,
  access: Access,
): (wave: Wave, operands: Datum[]) => (Place | undefined)[] {
  const pointerOperand = access === 'load' ? 0 : 1;
  const maskOperand = site.operandTypes.length - (access === 'load' ? 2 : 1);
  const size = site.layout.storeSize(scalarOf(access === 'load' ? site.type : site.operandTypes[0]));
  return (wave, operands) => {
    const pointer = operands[pointerOperand];
    let enabledCount = 0;
    return members(operands[maskOperand]).map((enabled, index) => {
      if (definedBits(enabled, `the mask of this ${access}`) === 0n) return undefined;
      const position = addressing === 'packed' ? enabledCount++ : index;
      const address =
        addressing === 'scattered'
          ? members(pointer)[index]
          : definedBits(pointer, `the address of this ${access}`) + BigInt(position * size);
      return wave.locate(address, spaceOf(site, pointerOperand), size, access);
    });
  };
}

function maskedLoad(addressing: Addressing): BehaviourMaker {
  return (site) => {
    const placesOf = maskedPlaces(site, addressing, 'load');
    return perLane((wave, ...operands) => {
      const fallback = members(operands[operands.length - 1]);
      return placesOf(wave, operands).map((place, at) =>
        place ? wave.read(place, scalarOf(site.type)) : fallback[at],
      );
    });
  };
}

function maskedStore(addressing: Addressing): BehaviourMaker {
  return (site) => {
    const placesOf = maskedPlaces(site, addressing, 'store');
    return perLane((wave, ...operands) => {
      placesOf(wave, operands).forEach((place, index) => {
        if (place) wave.write(place, scalarOf(site.operandTypes[0]), members(operands[0])[index]);
      });
    });
  };
}

/** Its bundles follow the condition among the operands. */
function assume({ inst }: Site): Behaviour {
  const position = (value: Value): number => inst.operands().indexOf(value) - 1;
  const [aligned, nonNull] = ['align', 'nonnull'].map((tag) =>
    bundleOperands(inst, tag).map((bundle) => bundle.map(position)),
  );
  return perLane((_, ...operands) => {
    const bits = (at: number | undefined): bigint =>
      at === undefined ? 0n : definedBits(operands[at], 'the assumption');
    const isAligned = ([pointer, align, offset]: number[]): boolean =>
      (bits(pointer) - bits(offset)) % (bits(align) || 1n) === 0n;
    if (bits(0) === 0n || !aligned.every(isAligned) || nonNull.some(([pointer]) => bits(pointer) === 0n))
      throw new Trap('undefined-behaviour', 'the assumption is false');
  });
}

const trap: BehaviourMaker = () =>
  perLane(() => {
    throw new Trap('undefined-behaviour', 'the program traps');
  });

/** Lanes that execute it together get a token that no others have. */
const newToken: BehaviourMaker = () => {
  let count = 0n;
  return perWave(() => ++count);
};

/** What these intrinsics give depends on how much the optimiser finds out, so one trial of bisecting varies it. */
function guessesOtherwise({ dispatch }: Site): boolean {
  return dispatch.latitude?.varies === 'freeze';
}

export const GENERIC_CALLS: CallTable = {
  'llvm.memcpy': copy(false),
  'llvm.memcpy.inline': copy(false),
  'llvm.memmove': copy(true),
  'llvm.memcpy.element.unordered.atomic': copy(false),
  'llvm.memmove.element.unordered.atomic': copy(true),
  'llvm.memset.element.unordered.atomic': fill,
  'llvm.memset': fill,
  'llvm.memset.inline': fill,
  'llvm.experimental.memset.pattern': fill,
  'llvm.masked.load': maskedLoad('contiguous'),
  'llvm.masked.expandload': maskedLoad('packed'),
  'llvm.masked.gather': maskedLoad('scattered'),
  'llvm.masked.store': maskedStore('contiguous'),
  'llvm.masked.compressstore': maskedStore('packed'),
  'llvm.masked.scatter': maskedStore('scattered'),
  'llvm.lifetime.start': lifetimeMarker,
  'llvm.lifetime.end': lifetimeMarker,
  'llvm.stacksave': () => perLane((wave) => BigInt(wave.stackOf(wave.lane).regions.length)),
  'llvm.stackrestore': () =>
    perLane((wave, mark) => wave.stackOf(wave.lane).truncate(Number(definedBits(mark, 'the saved stack')))),
  'llvm.assume': assume,
  'llvm.trap': trap,
  'llvm.ubsantrap': trap,
  'llvm.objectsize': (site) =>
    evaluating(([, wantsLeast]) => (Boolean(wantsLeast) === guessesOtherwise(site) ? allOnes(resultWidth(site)) : 0n)),
  'llvm.is.constant': (site) => perWave(() => fromBoolean(isConstant(site.inst.operand(1)) || guessesOtherwise(site))),
  'llvm.launder.invariant.group': firstArgument,
  'llvm.strip.invariant.group': firstArgument,
  'llvm.threadlocal.address': firstArgument,
  'llvm.annotation': firstArgument,
  'llvm.spv.spec.constant': () => evaluating(([, value]) => value),
  'llvm.ptr.annotation': firstArgument,
  'llvm.var.annotation': noEffect,
  'llvm.invariant.start': noEffect,
  'llvm.invariant.end': noEffect,
  'llvm.experimental.noalias.scope.decl': () => perWave((wave) => BigInt(++wave.scopeEpoch)),
  'llvm.experimental.convergence.entry': newToken,
  'llvm.experimental.convergence.anchor': newToken,
  'llvm.experimental.convergence.loop': newToken,
  'llvm.prefetch': noEffect,
  'llvm.donothing': noEffect,
  'llvm.sideeffect': noEffect,
  'llvm.debugtrap': noEffect,
  'llvm.fake.use': noEffect,
};
