import { InputError } from '../support/diagnostics.ts';
import type { StructType, Type } from './types.ts';

export const AMDGPU_DATA_LAYOUT =
  'e-m:e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-' +
  'p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-' +
  'v2048:2048-n32:64-S32-A5-G1-ni:7:8:9';
export const DXIL_DATA_LAYOUT = 'e-m:e-p:32:32-i1:32-i8:8-i16:16-i32:32-i64:64-f16:16-f32:32-f64:64-n8:16:32:64';

/** What LLVM assumes before it reads a layout string. */
const BASE_LAYOUT = 'p:64:64-i1:8-i8:8-i16:16-i32:32-i64:32:64-f16:16-f32:32-f64:64-f128:128-v64:64-v128:128-a:0:64';

interface Alignments {
  readonly abi: number;
  readonly preferred: number;
}

interface PointerLayout extends Alignments {
  readonly bits: number;
  readonly indexBits: number;
}

export interface StructLayout {
  readonly size: number;
  readonly align: number;
  readonly offsets: readonly number[];
}

export function alignTo(offset: number, align: number): number {
  return Math.ceil(offset / align) * align;
}

/** The largest power of two that divides both an alignment and an offset from it. */
export function commonAlignment(align: number, offset: number): number {
  let common = align;
  while (common > 1 && offset % common !== 0) common /= 2;
  return common;
}

/** `target("dx.Padding", bytes)`, by which LLVM 22 places the members of a constant buffer. */
export function isPadding(type: Type): boolean {
  return type.kind === 'target' && type.name === 'dx.Padding';
}

function alignments(abiBits = 8, preferredBits = abiBits): Alignments {
  return { abi: Math.max(1, abiBits / 8), preferred: Math.max(1, preferredBits / 8) };
}

/** Sizes and alignments, in bytes unless a name says bits. Scalable vectors count at their least size. */
export class DataLayout {
  readonly text: string;
  /** DXC lays a vector out as an array, so an `i1` or a 16-bit minimum-precision element takes four bytes. */
  readonly hasArrayLikeVectors: boolean;
  isBigEndian = false;
  allocaAddressSpace = 0;
  nonIntegralAddressSpaces: readonly number[] = [];
  private readonly pointers = new Map<number, PointerLayout>();
  private readonly scalars = { i: new Map<number, Alignments>(), f: new Map<number, Alignments>() };
  private readonly vectors = new Map<number, Alignments>();
  private aggregate = alignments();
  private alignsVectorsByElement: boolean;
  private readonly structs = new WeakMap<StructType, StructLayout>();

  constructor(text: string, hasArrayLikeVectors: boolean = false) {
    this.text = text;
    this.hasArrayLikeVectors = this.alignsVectorsByElement = hasArrayLikeVectors;
    for (const part of `${BASE_LAYOUT}-${text}`.split('-')) this.read(part);
  }

  /** The layout that a module without one gets from its target. */
  static defaultFor(triple: string | undefined): string {
    if (triple?.startsWith('amdgcn')) return AMDGPU_DATA_LAYOUT;
    return triple?.startsWith('dxil') ? DXIL_DATA_LAYOUT : '';
  }

  /** DXC's rule for vectors is in its code and not in its layout string, which LLVM's own DirectX target shares. */
  static isDxcs(text: string, triple: string | undefined): boolean {
    return triple ? triple === 'dxil-ms-dx' : text.startsWith('e-m:e-p:32:32-i1:32-');
  }

  /** Whether it is a vector with gaps between its elements in memory. As a value it has none. */
  isPaddedVector(type: Type): boolean {
    if (!this.hasArrayLikeVectors || type.kind !== 'vector') return false;
    return 8 * this.allocSize(type.element) !== this.sizeInBits(type.element);
  }

  pointerBits(addressSpace: number): number {
    return this.pointer(addressSpace).bits;
  }

  /** The width in which a GEP does its arithmetic. */
  indexBits(addressSpace: number): number {
    return this.pointer(addressSpace).indexBits;
  }

  sizeInBits(type: Type): number {
    switch (type.kind) {
      case 'int':
      case 'float':
        return type.bits;
      case 'pointer':
        return this.pointerBits(type.addressSpace);
      case 'vector':
        return type.length * this.sizeInBits(type.element);
      case 'array':
        return type.length * this.allocSize(type.element) * 8;
      case 'struct':
        return this.structLayout(type).size * 8;
      case 'target':
        return isPadding(type) ? type.integers[0] * 8 : this.pointerBits(0);
      default:
        return 0;
    }
  }

  /** The bytes that a store writes. */
  storeSize(type: Type): number {
    if (this.hasArrayLikeVectors && type.kind === 'vector') return type.length * this.allocSize(type.element);
    return Math.ceil(this.sizeInBits(type) / 8);
  }

  /** The distance between elements of an array of `type`. */
  allocSize(type: Type): number {
    let count = 1;
    let element = type;
    for (; element.kind === 'array'; element = element.element) count *= element.length;
    return count * alignTo(this.storeSize(element), this.abiAlign(element));
  }

  abiAlign(type: Type): number {
    return this.alignmentsOf(type).abi;
  }

  preferredAlign(type: Type): number {
    return this.alignmentsOf(type).preferred;
  }

  structLayout(type: StructType): StructLayout {
    let layout = this.structs.get(type);
    if (layout) return layout;
    if (type.assumed) throw new InputError(`this needs the layout of %${type.name}; paste that type's definition too`);
    let end = 0;
    let align = 1;
    const offsets = type.fields.map((field) => {
      const fieldAlign = type.packed ? 1 : this.abiAlign(field);
      const offset = alignTo(end, fieldAlign);
      end = offset + this.allocSize(field);
      align = Math.max(align, fieldAlign);
      return offset;
    });
    layout = { size: alignTo(end, align), align, offsets };
    this.structs.set(type, layout);
    return layout;
  }

  private pointer(addressSpace: number): PointerLayout {
    return this.pointers.get(addressSpace) ?? this.pointer(0);
  }

  private alignmentsOf(type: Type): Alignments {
    switch (type.kind) {
      case 'int':
        return this.scalars.i.get(type.bits) ?? this.nextWiderInt(type.bits);
      case 'float':
        return this.scalars.f.get(type.bits) ?? this.natural(type);
      case 'vector':
        if (this.alignsVectorsByElement) return this.alignmentsOf(type.element);
        return this.vectors.get(this.sizeInBits(type)) ?? this.natural(type);
      case 'pointer':
        return this.pointer(type.addressSpace);
      case 'target':
        return isPadding(type) ? alignments() : this.pointer(0);
      case 'array':
        return this.alignmentsOf(type.element);
      case 'struct': {
        const { align } = this.structLayout(type);
        const abi = type.packed ? 1 : Math.max(align, this.aggregate.abi);
        return { abi, preferred: Math.max(align, this.aggregate.preferred) };
      }
      default:
        return alignments();
    }
  }

  private natural(type: Type): Alignments {
    return alignments(8 * 2 ** Math.ceil(Math.log2(this.storeSize(type))));
  }

  private nextWiderInt(bits: number): Alignments {
    const known = [...this.scalars.i].sort(([a], [b]) => a - b);
    return (known.find(([width]) => width >= bits) ?? known[known.length - 1])[1];
  }

  private read(part: string): void {
    const match = /^([a-zA-Z]+)(\d*)((?::\d+)*)$/.exec(part);
    if (!match) return;
    const [, letters, digits, rest] = match;
    const number = Number(digits);
    const values = rest.split(':').slice(1).map(Number);
    if (letters === 'E') this.isBigEndian = true;
    else if (letters === 've') this.alignsVectorsByElement = true;
    else if (letters === 'A') this.allocaAddressSpace = number;
    else if (letters === 'ni') this.nonIntegralAddressSpaces = values;
    else if (letters === 'i' || letters === 'f') this.scalars[letters].set(number, alignments(...values));
    else if (letters === 'v') this.vectors.set(number, alignments(...values));
    else if (letters === 'a') this.aggregate = alignments(...values);
    else if (letters.startsWith('p') && values.length > 0) {
      const [bits, abi, preferred, indexBits = bits] = values;
      this.pointers.set(number, { bits, indexBits, ...alignments(abi, preferred) });
    }
  }
}
