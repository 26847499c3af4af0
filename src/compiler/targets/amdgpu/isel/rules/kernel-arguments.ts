/** A kernel finds its arguments in memory. Those that it uses are read on entry, with as few scalar loads as pays. */
import { findAttribute, hasAttribute } from '../../../../ir/attributes.ts';
import { alignTo } from '../../../../ir/data-layout.ts';
import type { Argument } from '../../../../ir/function.ts';
import { AddressSpace, spaceOf } from '../../address-spaces.ts';
import { PRELOADS, type KernelArgument, type KernelArguments, type Preload } from '../../mir/abi.ts';
import type { MachineFunction } from '../../mir/function.ts';
import { UNDEFINED, wordsOf, type Word } from '../emit/words.ts';
import { hiddenArguments } from '../hidden-arguments.ts';
import { unpackWords } from '../leaves.ts';
import type { Selector } from '../selector.ts';
import { loadScalars } from './memory.ts';
import { addOffset, wholeAddress } from './pointers.ts';

/** Without an operating system, nine dwords of grid sizes come first. */
const GRID_HEADER_BYTES = 36;
/** The segment is padded, so a load may run on to the next multiple of this many dwords. */
const PADDING_DWORDS = 4;
const USER_SGPRS = 16;

const SPACE_NAMES = ['generic', 'global', 'region', 'local', 'constant', 'private'];

function explicitStart({ subtarget }: MachineFunction): number {
  return subtarget.platform === 'hsa' || subtarget.hasGraphicsDriver ? 0 : GRID_HEADER_BYTES;
}

function describe(argument: Argument): Pick<KernelArgument, 'valueKind' | 'addressSpace'> {
  if (argument.type.kind !== 'pointer' || findAttribute(argument.attributes, 'byref')) return { valueKind: 'by_value' };
  const space = spaceOf(argument);
  const valueKind = space === AddressSpace.local ? 'dynamic_shared_pointer' : 'global_buffer';
  return space < SPACE_NAMES.length ? { valueKind, addressSpace: SPACE_NAMES[space] } : { valueKind: 'by_value' };
}

function layOutExplicit(fn: MachineFunction): { list: KernelArgument[]; end: number; align: number } {
  const { layout } = fn.source.module;
  let [size, greatestAlign] = [0, 4];
  const list = fn.source.arguments.map((argument): KernelArgument => {
    const pointee = findAttribute(argument.attributes, 'byref')?.type;
    const type = pointee ?? argument.type;
    const align = (pointee && Number(findAttribute(argument.attributes, 'align')?.value)) || layout.abiAlign(type);
    const offset = alignTo(size, align);
    size = offset + layout.allocSize(type);
    greatestAlign = Math.max(greatestAlign, align);
    return {
      name: argument.name || undefined,
      offset: explicitStart(fn) + offset,
      size: size - offset,
      ...describe(argument),
    };
  });
  return { list, end: explicitStart(fn) + size, align: greatestAlign };
}

export function hiddenArgumentsOffset(fn: MachineFunction): number {
  return alignTo(layOutExplicit(fn).end, 8);
}

export function layOutKernelArguments(
  fn: MachineFunction,
  hasHidden: boolean,
  usesDynamicLds: boolean,
): KernelArguments {
  const { list, end, align } = layOutExplicit(fn);
  if (!hasHidden) return { size: alignTo(end, 4), align, list };
  const start = hiddenArgumentsOffset(fn);
  const hidden = hiddenArguments(
    fn,
    start,
    usesDynamicLds || list.some(({ addressSpace }) => addressSpace === 'local'),
  );
  return { size: start + hidden.size, align: Math.max(align, 8), list: [...list, ...hidden.list] };
}

export function loadKernelArguments(s: Selector): void {
  const { fn, plan } = s;
  const { list, end } = layOutExplicit(fn);
  const hasHidden = plan.launchNeeds.needs(fn.source, 'kernargPointer');
  fn.kernelArguments = layOutKernelArguments(fn, hasHidden, hasHidden && plan.usesDynamicLds(fn.source));

  const used = fn.source.arguments.filter((argument) => argument.hasUses);
  const byValue = used.filter((argument) => !findAttribute(argument.attributes, 'byref'));
  const dwordsOf = ({ index, type }: Argument): number[] => {
    const first = list[index].offset >> 2;
    const last = (list[index].offset + s.layout.storeSize(type) - 1) >> 2;
    return Array.from({ length: last - first + 1 }, (_, at) => first + at);
  };
  const preloaded = preloadArguments(s, list);
  const missing = byValue.flatMap(dwordsOf).filter((dword) => dword >= preloaded.length);
  const words = loadDwords(s, new Set(missing), alignTo(Math.ceil(end / 4), PADDING_DWORDS));
  for (const argument of used) {
    const { offset } = list[argument.index];
    s.from = argument;
    if (byValue.includes(argument)) {
      const own = dwordsOf(argument).map((dword) => preloaded.at(dword) ?? words.get(dword) ?? UNDEFINED);
      s.define(argument, unpackWords(s, own, argument.type, 8 * (offset % 4)));
    } else {
      const segment = wordsOf(s.preload('kernargPointer'));
      s.addresses.set(argument, { ...wholeAddress(segment), offset });
      s.define(argument, [addOffset(s, segment, offset)]);
    }
  }
}

/** The leading arguments that are marked `inreg` arrive in as many user SGPRs as are free. */
function preloadArguments(s: Selector, list: readonly KernelArgument[]): Word[] {
  const { source } = s.fn;
  const { preloadsArguments, platform, hasArchitectedScratch } = s.subtarget;
  if (!preloadsArguments || platform !== 'hsa') return [];
  const optional: Preload[] = ['dispatchPointer', 'queuePointer', 'dispatchId'];
  if (!hasArchitectedScratch) optional.push('flatScratchInit');
  const taken = optional.filter((role) => s.plan.launchNeeds.needs(source, role));
  taken.push('kernargPointer');
  if (!hasArchitectedScratch) taken.push('privateSegmentBuffer');
  const room = taken.reduce((left, role) => left - PRELOADS[role].width, USER_SGPRS);
  let count = 0;
  for (const { attributes, index } of source.arguments) {
    const end = Math.ceil((list[index].offset + list[index].size) / 4);
    if (!hasAttribute(attributes, 'inreg') || hasAttribute(attributes, 'byref') || end > room) break;
    count = end;
  }
  // The code for older firmware loads them itself.
  if (count > 0) s.preload('kernargPointer');
  return Array.from({ length: count }, () => s.fn.addArgument('sgpr'));
}

/** Each load is the widest that is more than half needed. It starts on a pair, so that pointers land aligned. */
function loadDwords(s: Selector, needed: ReadonlySet<number>, limit: number): Map<number, Word> {
  const words = new Map<number, Word>();
  const parity = explicitStart(s.fn) / 4;
  for (const dword of needed) {
    if (words.has(dword)) continue;
    const pair = dword - ((dword - parity) & 1);
    const pays = (width: number): boolean => {
      const wanted = Array.from({ length: width }, (_, at) => pair + at).filter((other) => needed.has(other));
      return pair + width <= limit && 2 * wanted.length > width;
    };
    const width = [16, 8, 4, 2].find(pays) ?? 1;
    const first = width === 1 ? dword : pair;
    const loaded = loadScalars(s, wordsOf(s.preload('kernargPointer')), 4 * first, width);
    loaded.forEach((word, at) => words.set(first + at, word));
  }
  return words;
}
