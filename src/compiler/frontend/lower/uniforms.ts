// What the application supplies: resources, constant buffers, and structs that hold some of each.

import type { GlobalVariable } from '../../ir/globals.ts';
import type { Module } from '../../ir/module.ts';
import { sourceOrigin } from '../../ir/origin.ts';
import type { DeclaredResource } from '../../ir/shader/interface.ts';
import type { Value } from '../../ir/value.ts';
import { assert } from '../../support/assert.ts';
import { InputError } from '../../support/diagnostics.ts';
import { constantBufferLayout, slotsOf } from '../tree/layout.ts';
import type { ConstantBuffer, Register, Variable } from '../tree/program.ts';
import { innermost, type BlockLayout, type ResourceType, type ShaderType, type StructType } from '../tree/types.ts';
import { blockFields, bufferFields, withInitialValues } from './buffer-fields.ts';
import type { Emitter } from './emitter.ts';
import { basePointer } from './handles.ts';
import type { IrTypes } from './ir-types.ts';
import { BlockPlace } from './places/blocks.ts';
import { MemoryPlace } from './places/memory.ts';
import { Place, slotType } from './places/place.ts';
import { MAX_UNIFORM_BYTES } from './vulkan/blocks.ts';

/** The variables of the resources in a value: one for a resource, or this for each slot of a struct. */
type Held = GlobalVariable | readonly (Held | undefined)[];

type Declaration = Pick<Variable, 'name' | 'span' | 'registers' | 'descriptors'> &
  Partial<Pick<ConstantBuffer, 'members'>>;

interface Buffer {
  readonly variable: GlobalVariable;
  readonly contents: ShaderType;
  readonly layout?: BlockLayout;
}

export class Uniforms {
  /** In the order of their declarations. */
  readonly resources: DeclaredResource[] = [];
  private readonly module: Module;
  private readonly types: IrTypes;
  private readonly held = new Map<Variable, Held>();
  private readonly members = new Map<Variable, { readonly buffer: Buffer; readonly slot: number }>();
  private readonly basePointers = new Map<Emitter, Map<GlobalVariable, Value>>();

  constructor(module: Module, types: IrTypes) {
    this.module = module;
    this.types = types;
  }

  declareBuffer(buffer: ConstantBuffer): void {
    const { name, shape, members } = buffer;
    const contents: StructType = { kind: 'struct', name, fields: members };
    const { layout } = buffer;
    const inRows = layout ? undefined : constantBufferLayout(members);
    if (inRows) this.types.placeMembers(contents, inRows);
    const block = layout && ({ kind: 'uniform', layout } as const);
    const type: ResourceType = { kind: 'resource', shape, element: contents, isWritable: false, block };
    const variable = this.declareResource(buffer, name, type, new Map(), inRows?.offsets);
    for (const [slot, member] of members.entries())
      this.members.set(member, { buffer: { variable, contents, layout }, slot });
  }

  /** A struct's resources become variables of their own, each an array if the struct is in one. */
  declareVariable(variable: Variable): void {
    const taken = new Map<string, number>();
    const declare = (name: string, type: ShaderType, within: (inner: ShaderType) => ShaderType): Held | undefined => {
      if (innermost(type).kind === 'resource') return this.declareResource(variable, name, within(type), taken);
      if (type.kind === 'array') return declare(name, type.element, (element) => within({ ...type, element }));
      if (type.kind !== 'struct') return undefined;
      const slots = slotsOf(type).slots.map((slot) =>
        declare(slot.name ? `${name}.${slot.name}` : name, slot.type, within),
      );
      return slots.some((slot) => slot) ? slots : undefined;
    };
    const held = declare(variable.name, variable.type, (type) => type);
    if (held) this.held.set(variable, held);
  }

  place(out: Emitter, variable: Variable): Place {
    const member = this.members.get(variable);
    const numbers = member && ((): Place => this.contents(out, member.buffer).slot(member.slot));
    return uniformPlace(out, variable.type, { numbers, held: this.held.get(variable), indices: [] });
  }

  /** Of a variable whose type is a constant buffer. */
  bufferContents(out: Emitter, variable: Variable): Place {
    const held = this.held.get(variable);
    assert(variable.type.kind === 'resource' && held !== undefined && !isList(held), 'a declared constant buffer');
    return this.contents(out, { variable: held, contents: variable.type.element });
  }

  /** A function finds each buffer once, because the handle's type, which holds the layout, is long to read. */
  private contents(out: Emitter, { variable, contents, layout }: Buffer): Place {
    if (layout) return new BlockPlace(out, contents, layout, out.builder.load(variable.valueType, variable));
    const known = this.basePointers.get(out) ?? new Map<GlobalVariable, Value>();
    this.basePointers.set(out, known);
    let pointer = known.get(variable);
    if (!pointer) {
      const handle = out.inPrologue((builder) => builder.load(variable.valueType, variable));
      known.set(variable, (pointer = out.inPrologue((builder) => basePointer(builder, handle, variable.name))));
    }
    return new MemoryPlace(out, contents, pointer);
  }

  /** `taken` counts the earlier resources of the same declaration, and the registers of each letter that they took. */
  private declareResource(
    declaration: Declaration,
    name: string,
    type: ShaderType,
    taken: Map<string, number>,
    offsets?: readonly number[],
  ): GlobalVariable {
    const resource = innermost(type);
    assert(resource.kind === 'resource', 'a resource or an array of them');
    const variable = this.module.createVariable(name, this.types.stored(type));
    Object.assign(variable, { isConstant: true, origin: sourceOrigin(declaration.span) });

    const letter = registerLetter(resource);
    const stated = statedRegister(declaration, letter, name === declaration.name);
    const before = taken.get(letter) ?? 0;
    taken.set(letter, before + elementCount(type));
    const descriptor = declaration.descriptors?.[taken.get('all') ?? 0];
    taken.set('all', (taken.get('all') ?? 0) + 1);
    const { block, element } = resource;
    if (block?.kind === 'uniform' && block.layout.size > MAX_UNIFORM_BYTES)
      throw new InputError(
        `a uniform block holds at most ${MAX_UNIFORM_BYTES} bytes, not ${block.layout.size}`,
        declaration.span,
      );
    const isBuffer = resource.shape === 'CBuffer' || resource.shape === 'TBuffer';
    this.resources.push({
      variable,
      name,
      register: stated?.number === undefined ? undefined : stated.number + before,
      space: stated?.space ?? 0,
      isGloballyCoherent: resource.isGloballyCoherent,
      hasCounter: resource.hasCounter,
      normalisation: resource.normalised,
      descriptor,
      fields: block
        ? withInitialValues(blockFields(element, block.layout), declaration.members ?? [])
        : isBuffer
          ? bufferFields(element, offsets)
          : undefined,
    });
    return variable;
  }
}

function registerLetter({ shape, isWritable }: ResourceType): NonNullable<Register['letter']> {
  if (shape === 'CBuffer') return 'b';
  if (shape === 'Sampler') return 's';
  return isWritable ? 'u' : 't';
}

function statedRegister({ name, registers = [] }: Declaration, letter: string, mustFit: boolean): Register | undefined {
  const fitting = registers.findLast((register) => (register.letter ?? letter) === letter);
  if (fitting || !mustFit || registers.length === 0) return fitting;
  throw new InputError(`'${name}' needs a '${letter}' register`, registers[0].span);
}

function elementCount(type: ShaderType): number {
  return type.kind === 'array' ? type.length * elementCount(type.element) : 1;
}

function isList(held: Held): held is readonly (Held | undefined)[] {
  return Array.isArray(held);
}

interface Parts {
  /** Where its numbers lie. Undefined if it has none. */
  readonly numbers: (() => Place) | undefined;
  readonly held: Held | undefined;
  /** Into the arrays of structs around it. */
  readonly indices: readonly Value[];
}

function uniformPlace(out: Emitter, type: ShaderType, parts: Parts): Place {
  const { numbers, held, indices } = parts;
  if (!held && numbers) return numbers();
  if (!held || isList(held) || innermost(type).kind !== 'resource') return new SplitPlace(out, type, parts);
  return new MemoryPlace(out, type, indices.length > 0 ? out.gep(held.valueType, held, [0, ...indices]) : held);
}

/** A struct, or an array of them, whose resources lie apart from its numbers. */
class SplitPlace extends Place {
  private readonly parts: Parts;

  constructor(out: Emitter, type: ShaderType, parts: Parts) {
    super(out, type);
    this.parts = parts;
  }

  load(): Value {
    return this.out.refuse('this uniform value is in no constant buffer');
  }

  override slot(index: number): Place {
    const { numbers, held, indices } = this.parts;
    const own = held && isList(held) ? held[index] : undefined;
    return uniformPlace(this.out, slotType(this.type, index), {
      numbers: numbers && (() => numbers().slot(index)),
      held: own,
      indices,
    });
  }

  override element(index: Value): Place {
    const { numbers, held, indices } = this.parts;
    const parts = { numbers: numbers && ((): Place => numbers().element(index)), held, indices: [...indices, index] };
    return uniformPlace(this.out, slotType(this.type, 0), parts);
  }
}
