/** What a work-item knows about its launch: ids, and pointers to the runtime's data. */
import { maxWorkitemId } from '../../../../analysis/workgroup-size.ts';
import { lowBits } from '../../isa/word-bits.ts';
import type { Preload } from '../../mir/abi.ts';
import { immediate } from '../../mir/operand.ts';
import { and, extend, extractField, shiftRight } from '../emit/word-ops.ts';
import { wordsOf, ZERO, type Word, type Words } from '../emit/words.ts';
import { PRELOAD_OF_INTRINSIC } from '../launch-needs.ts';
import type { Rule, Rules, Selector } from '../selector.ts';
import { hiddenArgumentsOffset } from './kernel-arguments.ts';
import { addOffset, wholeAddress } from './pointers.ts';

const WORKITEM_IDS: readonly Preload[] = ['workitemIdX', 'workitemIdY', 'workitemIdZ'];
const ID_BITS = 10;

export function launchValue(s: Selector, role: Preload): Words {
  const axis = WORKITEM_IDS.indexOf(role);
  if (axis >= 0) return [workitemId(s, axis)];
  const words = wordsOf(s.preload(role));
  if (s.fn.kind === 'kernel' && s.subtarget.hasArchitectedWorkgroupIds) {
    // These two share a register.
    if (role === 'workgroupIdY') return [extend(s, words[0], 16, false)];
    if (role === 'workgroupIdZ') return [shiftRight(s, words[0], immediate(16))];
  }
  return role === 'kernargPointer' && s.fn.kind === 'kernel' ? addOffset(s, words, hiddenArgumentsOffset(s.fn)) : words;
}

/** Flat instructions reach private memory only once the entry point has said where it is, for its callees too. */
export function requestFlatScratch(s: Selector): void {
  const { hasFlatMemory, hasArchitectedScratch } = s.subtarget;
  const { kind, source } = s.fn;
  if (kind === 'function' || !hasFlatMemory || hasArchitectedScratch) return;
  if (!s.plan.launchNeeds.needs(source, 'flatScratchInit')) return;
  if (kind === 'shader')
    s.refuse(`Reconverge cannot give a shader flat pointers to private memory on ${s.subtarget.cpu}`);
  s.fn.input('flatScratchInit');
}

function workitemId(s: Selector, axis: number): Word {
  const { source, kind } = s.fn;
  const largestOn = (other: number): number => maxWorkitemId(source, other);
  if (largestOn(axis) === 0) return ZERO;
  const bits = 32 - Math.clz32(largestOn(axis));
  const own = s.preload(WORKITEM_IDS[axis]);
  const isShared = kind === 'kernel' && s.subtarget.hasPackedWorkitemIds && (largestOn(1) > 0 || largestOn(2) > 0);
  if (!isShared) return s.knowing(own, { possible: lowBits(bits) });
  const packed = s.preload('workitemIdX');
  return axis === 0
    ? and(s, packed, immediate(lowBits(bits)))
    : extractField(s, packed, ID_BITS * axis, Math.min(bits, ID_BITS), false);
}

function preloadRule(role: Preload): Rule {
  return (s, inst) => {
    if (role === 'kernargPointer' && s.fn.kind === 'kernel') {
      s.addresses.set(inst, { ...wholeAddress(wordsOf(s.preload(role))), offset: hiddenArgumentsOffset(s.fn) });
    }
    return [launchValue(s, role)];
  };
}

export const LAUNCH_VALUE_RULES: Rules = {
  ...Object.fromEntries(Object.entries(PRELOAD_OF_INTRINSIC).map(([name, role]) => [name, preloadRule(role)])),
  'llvm.amdgcn.kernarg.segment.ptr': (s) => [
    s.fn.kind === 'kernel' ? wordsOf(s.preload('kernargPointer')) : [ZERO, ZERO],
  ],
  'llvm.amdgcn.wavefrontsize': (s) => [[immediate(s.subtarget.waveSize)]],
  'llvm.amdgcn.groupstaticsize': (s) => {
    if (s.fn.kind === 'function') s.refuse('Reconverge gives the size of LDS only to an entry point');
    return [[immediate(s.fn.lds.size)]];
  },
};
