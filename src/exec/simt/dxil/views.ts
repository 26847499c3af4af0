/** What handles lead to. A handle holds the number of a view, so it survives phis, selects and memory. */
import { isList, type Datum } from '../../../compiler/ir/fold/datum.ts';
import { REGISTER_LETTERS } from '../../../compiler/targets/dxil/enumerations.ts';
import type { Resource } from '../../../compiler/targets/dxil/shader.ts';
import { ROW_FORMAT, formatOfBuffer, type BufferFormat } from '../../launch/buffer-formats.ts';
import type { ResourceArgument } from '../../launch/launch.ts';
import { Region } from '../../launch/memory.ts';
import { bindingKey, elementKey, heapKey, missingResource } from '../../launch/resources.ts';
import type { BoundBuffer } from '../../launch/results.ts';
import { Trap } from '../../launch/run-error.ts';
import { asLayers, openTexture, type LaunchTextures } from '../../texture/launch-textures.ts';
import { Sampler } from '../../texture/sampler.ts';
import { isArrayed } from '../../texture/shape.ts';
import { KINDS_OF_SHAPES, type TextureView } from './textures/views.ts';

/** How the shader means to use a resource. Metadata says so, and from shader model 6.6 `annotateHandle` does too. */
export interface Usage extends Pick<Resource, 'shape' | 'componentType' | 'bytes' | 'element'> {
  readonly isWritable?: boolean;
}

export interface View {
  /** As a launch spells it. */
  readonly binding: string;
  /**
   * The launch may leave it out, like an element of an array. It is then a null descriptor: empty, and read as zeros.
   */
  readonly isOptional: boolean;
  readonly usage: Usage | undefined;
}

/** A view that is ready for an access. */
export interface BufferView extends Usage {
  readonly binding: string;
  readonly buffer: BoundBuffer;
  /** Of a typed buffer. */
  readonly format: BufferFormat | undefined;
}

export interface SamplerView {
  readonly binding: string;
  readonly sampler: Sampler;
}

/** Told what a trial run does, so that a launch can be made up for it. What is missing then counts as null. */
export interface ResourceWatch {
  missing(binding: string, usage: Usage): void;
  /** From a texture that may be written too. */
  loaded(binding: string): void;
  /** Through a sampler that has no comparison. */
  compared(binding: string): void;
}

const BUFFER_SHAPES: ReadonlySet<string> = new Set([
  'TypedBuffer',
  'RawBuffer',
  'StructuredBuffer',
  'CBuffer',
  'TBuffer',
]);

const EMPTY_BUFFER: BoundBuffer = { type: 'u32', region: new Region('a null descriptor', 0, 0) };

export function isBuffer({ shape }: Usage): boolean {
  return BUFFER_SHAPES.has(shape);
}

/** As a launch spells it, for the resource or for the element at `register`. */
export function bindingName(
  {
    resourceClass,
    space,
    lowerBound,
    descriptor,
  }: Pick<Resource, 'resourceClass' | 'space' | 'lowerBound' | 'descriptor'>,
  register: number = lowerBound,
): string {
  if (descriptor !== undefined) return elementKey(descriptor, register - lowerBound);
  return bindingKey(REGISTER_LETTERS[resourceClass], register, space);
}

export function viewOfElement(resource: Resource, register: number): View {
  const { shape, componentType, bytes } = resource;
  const usage = { shape, componentType, bytes, isWritable: resource.resourceClass === 'UAV' };
  return { binding: bindingName(resource, register), isOptional: resource.count !== 1, usage };
}

export function viewInHeap(index: bigint, isSampler: boolean, usage: Usage | undefined): View {
  return { binding: heapKey(Number(index), isSampler), isOptional: false, usage };
}

function formatOf(buffer: BoundBuffer, { shape, componentType }: Usage): BufferFormat | undefined {
  if (shape === 'TBuffer') return ROW_FORMAT;
  return shape === 'TypedBuffer' ? formatOfBuffer(buffer, componentType) : undefined;
}

/** The first scalar of a handle, or of the value of a resource's global variable. */
function numberIn(datum: Datum): Datum | undefined {
  return isList(datum) ? datum.map(numberIn).find((member) => member !== undefined) : datum;
}

function describeArgument(argument: ResourceArgument): string {
  return 'texture' in argument ? `a ${argument.texture} texture` : 'sampler' in argument ? 'a sampler' : 'a buffer';
}

/** A view, and what it has been opened as. */
interface Entry {
  readonly view: View;
  buffer?: BufferView;
  texture?: TextureView;
  sampler?: SamplerView;
}

/** Problems are reported when a view is opened rather than where its handle is made, since a handle may go unused. */
export class Views {
  readonly watch: ResourceWatch | undefined;
  private readonly textures: LaunchTextures;
  private readonly numbers = new Map<string, bigint>();
  /** By number. Those start at 1, so zeroed memory holds no view. */
  private readonly entries: (Entry | undefined)[] = [undefined];

  constructor(textures: LaunchTextures, watch: ResourceWatch | undefined) {
    this.textures = textures;
    this.watch = watch;
  }

  numberOf(view: View): bigint {
    const { binding, isOptional, usage } = view;
    const key = `${binding} ${isOptional} ${usage?.shape} ${usage?.componentType} ${usage?.bytes} ${usage?.isWritable}`;
    const number = this.numbers.get(key) ?? BigInt(this.entries.push({ view }) - 1);
    this.numbers.set(key, number);
    return number;
  }

  find(handle: Datum): View | undefined {
    return this.entryOf(handle)?.view;
  }

  isTexture(handle: Datum): boolean {
    return (this.find(handle)?.usage?.shape ?? 'Invalid') in KINDS_OF_SHAPES;
  }

  open(handle: Datum): BufferView {
    const entry = this.entryOf(handle) ?? leadsNowhere();
    return (entry.buffer ??= this.bindBuffer(entry.view));
  }

  openTexture(handle: Datum): TextureView {
    const entry = this.entryOf(handle) ?? leadsNowhere();
    return (entry.texture ??= this.bindTexture(entry.view));
  }

  openSampler(handle: Datum): SamplerView {
    const entry = this.entryOf(handle) ?? leadsNowhere();
    return (entry.sampler ??= this.bindSampler(entry.view));
  }

  private entryOf(handle: Datum): Entry | undefined {
    const number = numberIn(handle);
    return typeof number === 'bigint' ? this.entries[Number(number)] : undefined;
  }

  private bindBuffer(view: View): BufferView {
    const [{ binding }, usage] = [view, usageOf(view)];
    if (!isBuffer(usage)) throw new Trap('unsupported', `${binding} is a ${usage.shape}, and this needs a buffer`);
    const found = this.textures.buffer(binding);
    const buffer = found?.shape ? undefined : found;
    if (!buffer) this.checkAbsence(view, usage, 'a buffer');
    return { ...usage, binding, format: buffer && formatOf(buffer, usage), buffer: buffer ?? EMPTY_BUFFER };
  }

  private bindTexture(view: View): TextureView {
    const [{ binding }, usage] = [view, usageOf(view)];
    const { shape, componentType, isWritable = false } = usage;
    const kind = KINDS_OF_SHAPES[shape];
    if (!kind) throw new Trap('unsupported', `${binding} is a ${shape}, and this needs a texture`);
    const found = this.textures.texture(binding, isWritable);
    const bound = found && (found.shape.kind === kind ? found : isWritable ? asLayers(found, kind) : undefined);
    if (!bound) this.checkAbsence(view, usage, `a ${kind} texture`);
    return { binding, texture: bound && openTexture(bound, componentType), isWritable, hasLayers: isArrayed(kind) };
  }

  private bindSampler({ binding }: View): SamplerView {
    const [settings, usage] = [this.textures.sampler(binding), { shape: 'Sampler' } as const];
    if (!settings) this.checkAbsence({ binding, isOptional: false, usage }, usage, 'a sampler');
    return { binding, sampler: new Sampler(settings ?? {}) };
  }

  /** Throws unless the view may be null. */
  private checkAbsence({ binding, isOptional }: View, usage: Usage, wanted: string): void {
    const argument = this.textures.argument(binding);
    if (argument) {
      throw new Trap(
        'unsupported',
        `the shader takes ${binding} for ${wanted}, but the launch gives ${describeArgument(argument)}`,
      );
    }
    if (this.watch) this.watch.missing(binding, usage);
    else if (!isOptional) throw missingResource(binding);
  }
}

function leadsNowhere(): never {
  throw new Trap('unsupported', 'this handle leads to no resource that the metadata declares');
}

function usageOf({ binding, usage }: View): Usage {
  if (!usage) throw new Trap('unsupported', `nothing says what kind of resource ${binding} is`);
  return usage;
}
