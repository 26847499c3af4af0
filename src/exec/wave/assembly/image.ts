/** An assembly file loaded into memory, where every symbol has its value. */
import { Region, type Memory } from '../../launch/memory.ts';
import { atSpan, refuse } from '../faults.ts';
import { SCRATCH_DESCRIPTOR } from '../memory/buffer-descriptor.ts';
import type { Processor } from '../processors.ts';
import { alignUp, layOutSection, type SectionLayout } from './data.ts';
import { evaluateExpression } from './expression.ts';
import type { DataSection, Listing, Statement, Text } from './listing.ts';

/** Below all of global memory, so that a load from code is out of bounds. */
const CODE_BASE = 2 ** 39;
const MAX_DEFINITION_DEPTH = 256;

export function statementAddress(statement: Statement): number {
  return CODE_BASE + statement.offset;
}

/** As the linker does, joins the tables of constructors in order of priority, between two symbols. */
function linkInitArrays(sections: readonly DataSection[]): DataSection[] {
  const name = '.init_array';
  const priorityOf = (section: DataSection): number => Number(section.name.slice(name.length + 1) || 65536);
  const tables = sections.filter((section) => section.name.startsWith(name));
  const entries = tables.toSorted((a, b) => priorityOf(a) - priorityOf(b)).flatMap(({ contents }) => contents);
  const contents = [{ label: '__init_array_start' }, ...entries, { label: '__init_array_end' }];
  return [
    ...sections.filter((section) => !tables.includes(section)),
    ...(tables.length > 0 ? [{ name, contents }] : []),
  ];
}

export class Image {
  readonly listing: Listing;
  readonly processor: Processor;
  /** The data sections. */
  readonly regions: Region[] = [];
  private readonly memory: Memory;
  private readonly values = new Map<string, bigint>();
  private readonly offsetTable = new Map<string, Region>();
  private readonly beingDefined = new Set<string>();
  private statementsByAddress: Map<number, number> | undefined;

  constructor(listing: Listing, processor: Processor, memory: Memory) {
    this.listing = listing;
    this.processor = processor;
    this.memory = memory;
    // A graphics driver patches the address of scratch memory into the code.
    if (listing.metadata?.isForGraphics)
      for (const word of [0, 1]) this.values.set(`SCRATCH_RSRC_DWORD${word}`, BigInt(SCRATCH_DESCRIPTOR[word] >>> 0));
    const layouts = linkInitArrays([...listing.sections.values()]).map((section) => {
      const layout = layOutSection(section, (text) => Number(this.evaluate(text)));
      const readOnly = /^\.(rodata|data\.rel\.ro)/.test(section.name);
      const region = memory.allocate(section.name, layout.size, { zeroed: true, readOnly });
      for (const [label, offset] of layout.labels) this.values.set(label, BigInt(region.base + offset));
      this.regions.push(region);
      return layout;
    });
    layouts.forEach((layout, index) => this.fill(this.regions[index], layout));
  }

  /** `place` is the address of the literal that holds the value, which PC-relative symbols count from. */
  evaluate(text: string, place: number = 0): bigint {
    // The suffix picks a half of the whole sum, addend included.
    const value = evaluateExpression(text, {
      symbol: (name, variant) => this.relocate(name, variant.replace(/@(lo|hi)$/, ''), place),
      call: (name, values) => this.call(name, values),
    });
    if (text.includes('@hi')) return BigInt.asUintN(32, value >> 32n);
    return /@(lo|rel32|abs32|gotpcrel)/.test(text) ? BigInt.asUintN(32, value) : value;
  }

  evaluateAt({ text, span }: Text): bigint {
    return atSpan(span, () => this.evaluate(text));
  }

  /** The index of the statement at a code address. */
  statementAt(address: number): number | undefined {
    this.statementsByAddress ??= new Map(this.listing.statements.map((each, index) => [statementAddress(each), index]));
    return this.statementsByAddress.get(address);
  }

  /** The bytes at a label of a data section, as they are now. */
  copyOf(label: string, size: number): Region | undefined {
    const address = Number(this.values.get(label) ?? -1);
    const section = this.regions.find(
      (region) => address >= region.base && address + size <= region.base + region.size,
    );
    if (!section) return undefined;
    const start = address - section.base;
    const copy = new Region(label, address, size);
    copy.bytes.set(section.bytes.subarray(start, start + size));
    copy.states.set(section.states.subarray(start, start + size));
    return copy;
  }

  private fill(region: Region, { values, strings }: SectionLayout): void {
    for (const { offset, bytes } of strings) region.writeBytes(offset, bytes);
    for (const value of values) {
      const bits = BigInt.asUintN(64, this.evaluateAt(value));
      if (bits === 0n || value.size === 0) continue;
      for (let copy = 0; copy < value.repeat; copy++)
        region.writeBits(value.offset + copy * value.size, value.size, bits);
    }
  }

  private relocate(name: string, variant: string, place: number): bigint {
    switch (variant) {
      case '':
      case '@abs32':
      case '@abs64':
        return this.valueOf(name);
      case '@rel32':
        return this.valueOf(name) - BigInt(place);
      case '@gotpcrel':
      case '@gotpcrel32':
        return BigInt(this.offsetTableEntry(name).base - place);
      default:
        return refuse(`the emulator does not know the relocation ${variant}`);
    }
  }

  private offsetTableEntry(name: string): Region {
    let entry = this.offsetTable.get(name);
    if (!entry) {
      entry = this.memory.allocate(`the address of ${name}`, 8, { readOnly: true });
      entry.writeBits(0, 8, this.valueOf(name));
      this.offsetTable.set(name, entry);
    }
    return entry;
  }

  private valueOf(name: string): bigint {
    const value = this.values.get(name) ?? this.codeAddress(name) ?? this.define(name);
    this.values.set(name, value);
    return value;
  }

  private codeAddress(label: string): bigint | undefined {
    const { codeLabels, statements } = this.listing;
    const index = codeLabels.get(label);
    if (index === undefined) return undefined;
    const next = statements.at(index);
    return BigInt(next ? statementAddress(next) : CODE_BASE + (statements.at(-1)?.offset ?? 0) + 4);
  }

  private define(name: string): bigint {
    const definition = this.listing.definitions.get(name) ?? refuse(`${name} is not defined in this file`);
    if (this.beingDefined.has(name)) refuse(`${name} is defined in terms of itself`);
    if (this.beingDefined.size > MAX_DEFINITION_DEPTH)
      refuse(`definitions nest more than ${MAX_DEFINITION_DEPTH} deep`);
    this.beingDefined.add(name);
    const value = this.evaluateAt(definition);
    this.beingDefined.delete(name);
    return value;
  }

  /** The functions in which LLVM states a kernel's resources. */
  private call(name: string, values: readonly bigint[]): bigint {
    const [first, second = 0n, third = 0n] = values;
    switch (name) {
      case 'totalnumvgprs':
        // The AGPRs come first in the call, and last in the file.
        return first > 0n ? BigInt(alignUp(Number(second), 4)) + first : second;
      case 'max':
        return values.reduce((a, b) => (a > b ? a : b));
      case 'or':
        return values.reduce((a, b) => a | b);
      case 'alignto':
        return BigInt(alignUp(Number(first), Number(second) || 1));
      case 'extrasgprs':
        return this.extraScalarRegisters(first !== 0n, second !== 0n, third !== 0n);
      default:
        return refuse(`the emulator does not know the function ${name}`);
    }
  }

  private extraScalarRegisters(vcc: boolean, flatScratch: boolean, xnack: boolean): bigint {
    const { flatScratchSgprs, xnackSgprs } = this.processor;
    return BigInt(Math.max(flatScratch ? flatScratchSgprs : 0, xnack ? xnackSgprs : 0, vcc ? 2 : 0));
  }
}
