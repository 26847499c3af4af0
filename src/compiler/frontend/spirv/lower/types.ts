// SPIR-V's types, and the IR types that stand for them. A matrix is an array of its columns.

import type { Module } from '../../../ir/module.ts';
import { arrayType, F16, F32, F64, I1, intType, namedStructType, type Type } from '../../../ir/types.ts';
import { lanesOf } from '../../lower/ir-types.ts';
import type { SpirvInstruction, Token } from '../instruction.ts';
import type { SpirvModule } from '../module.ts';

interface Base {
  readonly id: string;
  /** Undefined unless it is plain data of a fixed size. */
  readonly ir?: Type;
  /** How many scalars and vectors it holds, and how deep they lie. */
  readonly leaves: number;
  readonly depth: number;
}

/** A scalar or a vector. */
export interface NumberType extends Base {
  readonly kind: 'number';
  readonly ir: Type;
  /** `bool`, or a letter and a width, such as `u8`. */
  readonly scalar: string;
  readonly length: number;
  /** Of a vector. */
  readonly element?: NumberType;
}

export interface MatrixType extends Base {
  readonly kind: 'matrix';
  readonly ir: Type;
  readonly element: NumberType;
  readonly length: number;
}

export interface ArrayType extends Base {
  readonly kind: 'array';
  readonly element: SpirvType;
  /** 0 if only the run tells. */
  readonly length: number;
}

export interface StructType extends Base {
  readonly kind: 'struct';
  readonly members: readonly SpirvType[];
}

export interface ImageType extends Base {
  readonly kind: 'image';
  readonly scalar: string;
  readonly dim: string;
  readonly isArrayed: boolean;
  readonly isMultisampled: boolean;
  readonly isStorage: boolean;
  readonly format: string;
  /** Whether a sampler goes with it. */
  readonly isCombined: boolean;
}

export interface PointerType extends Base {
  readonly kind: 'pointer';
  readonly storage: string;
  readonly pointee: SpirvType;
}

interface PlainType extends Base {
  readonly kind: 'void' | 'sampler' | 'function';
}

export type SpirvType = NumberType | MatrixType | ArrayType | StructType | ImageType | PointerType | PlainType;

const MAX_DEPTH = 64;
/** Of a value or a variable, though not of a buffer. */
export const MAX_LEAVES = 65536;
const FLOATS = new Map([F16, F32, F64].map((type) => [type.bits, type]));

/** The type of a member or an element. Undefined if there is none. */
export function partType(type: SpirvType, index: number): SpirvType | undefined {
  if (type.kind === 'struct') return type.members.at(index);
  return 'element' in type && (index < type.length || type.length === 0) ? type.element : undefined;
}

export function partCount(type: SpirvType): number {
  return type.kind === 'struct' ? type.members.length : 'length' in type ? type.length : 0;
}

export function innermost(type: SpirvType): SpirvType {
  return type.kind === 'array' ? innermost(type.element) : type;
}

export class Types {
  private readonly source: SpirvModule;
  private readonly module: Module;
  private readonly declared = new Map<string, SpirvType>();

  constructor(source: SpirvModule, module: Module) {
    this.source = source;
    this.module = module;
  }

  get(user: SpirvInstruction, id: Token): SpirvType {
    const type = this.declared.get(id.text);
    return type ?? user.refuse(`${this.source.definition(user, id).id} is not a type that is declared above`, id);
  }

  /** `lengthAt` gives the value of the constant that is an array's second operand. */
  declare(inst: SpirvInstruction, lengthAt: () => number): void {
    const type = this.read(inst, lengthAt);
    if (type.depth > MAX_DEPTH) inst.refuse(`types may be nested at most ${MAX_DEPTH} deep`);
    this.declared.set(inst.id, type);
  }

  private read(inst: SpirvInstruction, lengthAt: () => number): SpirvType {
    const base = { id: inst.id, leaves: 1, depth: 0 };
    const typeAt = (index: number): SpirvType => this.get(inst, inst.idAt(index));
    const scalar = (name: string, ir: Type): SpirvType => ({ ...base, kind: 'number', scalar: name, ir, length: 1 });
    switch (inst.op) {
      case 'TypeVoid':
        return { ...base, kind: 'void' };
      case 'TypeSampler':
        return { ...base, kind: 'sampler' };
      case 'TypeFunction':
        return { ...base, kind: 'function' };
      case 'TypeBool':
        return scalar('bool', I1);
      case 'TypeInt':
        if (![8, 16, 32, 64].includes(inst.number(0))) inst.refuse('an integer has 8, 16, 32 or 64 bits');
        return scalar(`${inst.number(1) ? 'i' : 'u'}${inst.number(0)}`, intType(inst.number(0)));
      case 'TypeFloat':
        return scalar(`f${inst.number(0)}`, FLOATS.get(inst.number(0)) ?? inst.refuse('a float has 16, 32 or 64 bits'));
      case 'TypeVector':
      case 'TypeMatrix':
        return vectorOrMatrix(inst, typeAt(0));
      case 'TypeArray':
      case 'TypeRuntimeArray':
        return arrayOf(inst, typeAt(0), inst.op === 'TypeArray' ? lengthAt() : 0);
      case 'TypeStruct':
        return this.struct(
          inst,
          inst.operands.map((_, index) => typeAt(index)),
        );
      case 'TypePointer':
        return { ...base, kind: 'pointer', storage: inst.word(0), pointee: typeAt(1) };
      case 'TypeImage':
        return imageOf(inst, typeAt(0));
      case 'TypeSampledImage': {
        const image = typeAt(0);
        return image.kind === 'image'
          ? { ...image, ...base, isCombined: true }
          : inst.refuse(`${image.id} is no image`);
      }
      default:
        return inst.refuse(`Reconverge has no ${inst.opcode.text}`);
    }
  }

  private struct(inst: SpirvInstruction, members: readonly SpirvType[]): StructType {
    const fields = members.flatMap(({ ir }) => ir ?? []);
    const leaves = members.reduce((sum, member) => sum + member.leaves, 1);
    const depth = 1 + members.reduce((deepest, member) => Math.max(deepest, member.depth), 0);
    const type = { id: inst.id, kind: 'struct', members, leaves, depth } as const;
    if (fields.length < members.length || leaves > MAX_LEAVES) return type;
    const ir = Object.assign(namedStructType(`struct.${inst.id.slice(1)}`), { fields, opaque: false });
    this.module.structs.push(ir);
    return { ...type, ir };
  }
}

function vectorOrMatrix(inst: SpirvInstruction, element: SpirvType): SpirvType {
  const [{ id }, length] = [inst, inst.number(1)];
  if (length < 2 || length > 4) inst.refuse('a vector has 2 to 4 components, and a matrix 2 to 4 columns');
  if (inst.op === 'TypeVector') {
    if (element.kind !== 'number' || element.length > 1) inst.refuse('a vector holds scalars');
    return { ...element, id, element, length, ir: lanesOf(element.ir, length) };
  }
  if (element.kind !== 'number' || element.length === 1 || !element.scalar.startsWith('f'))
    inst.refuse("a matrix's columns are vectors of floats");
  return { id, kind: 'matrix', element, length, ir: arrayType(element.ir, length), leaves: length, depth: 1 };
}

function arrayOf({ id }: SpirvInstruction, element: SpirvType, length: number): ArrayType {
  const leaves = element.leaves * (length || 1);
  const ir = element.ir && length > 0 && leaves <= MAX_LEAVES ? arrayType(element.ir, length) : undefined;
  return { id, kind: 'array', element, length, ir, leaves, depth: element.depth + 1 };
}

function imageOf(inst: SpirvInstruction, texel: SpirvType): ImageType {
  if (texel.kind !== 'number' || texel.length > 1 || !texel.scalar.endsWith('32'))
    inst.refuse('the texels of an image must be of a 32-bit scalar');
  const [dim, isArrayed, isMultisampled] = [inst.word(1), inst.number(3) !== 0, inst.number(4) !== 0];
  const isKnown = isMultisampled
    ? dim === '2D' || (dim === 'SubpassData' && !isArrayed)
    : ['1D', '2D', 'Cube', ...(isArrayed ? [] : ['3D', 'Buffer', 'SubpassData'])].includes(dim);
  if (!isKnown) inst.refuse(`Vulkan has no such ${dim} image`);
  const isStorage = inst.number(5) === 2 && dim !== 'SubpassData';
  const shape = { dim, isArrayed, isMultisampled, isStorage, format: inst.word(6), isCombined: false };
  return { id: inst.id, kind: 'image', scalar: texel.scalar, ...shape, leaves: 1, depth: 0 };
}
