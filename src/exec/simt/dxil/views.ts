/** What handles lead to. A handle holds the number of a view, so it survives phis, selects and memory. */
import { isList, type Datum } from '../../../compiler/ir/fold/datum.ts';
import { REGISTER_LETTERS } from '../../../compiler/targets/dxil/enumerations.ts';
import type { Resource } from '../../../compiler/targets/dxil/shader.ts';
import { ROW_FORMAT, formatOfBuffer, type BufferFormat } from '../../launch/buffer-formats.ts';
import { Region } from '../../launch/memory.ts';
import { bindingKey, findResource, missingResource } from '../../launch/resources.ts';
import type { BoundBuffer } from '../../launch/results.ts';
import { Trap } from '../../launch/run-error.ts';

/** How the shader means to use a buffer. Metadata says so, and from shader model 6.6 `annotateHandle` does too. */
export type Usage = Pick<Resource, 'shape' | 'componentType' | 'bytes'>;

export interface View {
  /** As a launch spells it. */
  readonly binding: string;
  /** The launch may leave it out, like an element of an array. It is then an empty buffer, as a null descriptor is. */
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

export function bindingName(
  { resourceClass, space }: Pick<Resource, 'resourceClass' | 'space'>,
  register: number,
): string {
  return bindingKey(REGISTER_LETTERS[resourceClass], register, space);
}

export function viewOfElement(resource: Resource, register: number): View {
  const { shape, componentType, bytes } = resource;
  const usage = { shape, componentType, bytes };
  return { binding: bindingName(resource, register), isOptional: resource.count !== 1, usage };
}

function formatOf(buffer: BoundBuffer, { shape, componentType }: Usage): BufferFormat | undefined {
  if (shape === 'TBuffer') return ROW_FORMAT;
  return shape === 'TypedBuffer' ? formatOfBuffer(buffer, componentType) : undefined;
}

/** The first scalar of a handle, or of the value of a resource's global variable. */
function numberIn(datum: Datum): Datum | undefined {
  return isList(datum) ? datum.map(numberIn).find((member) => member !== undefined) : datum;
}

export class Views {
  private readonly buffers: ReadonlyMap<string, BoundBuffer>;
  private readonly numbers = new Map<string, bigint>();
  private readonly views = new Map<Datum | undefined, View>();
  private readonly opened = new Map<View, BufferView>();

  constructor(buffers: ReadonlyMap<string, BoundBuffer>) {
    this.buffers = buffers;
  }

  /** Numbers start at 1, so zeroed memory holds no view. */
  numberOf(view: View): bigint {
    const key = JSON.stringify(view);
    const number = this.numbers.get(key) ?? BigInt(this.numbers.size + 1);
    if (!this.views.has(number)) this.views.set(number, view);
    this.numbers.set(key, number);
    return number;
  }

  find(handle: Datum): View | undefined {
    return this.views.get(numberIn(handle));
  }

  /** Problems are reported here rather than where the handle is made, since a handle may go unused. */
  open(handle: Datum): BufferView {
    const view = this.find(handle);
    if (!view) throw new Trap('unsupported', 'this handle leads to no resource that the metadata declares');
    const opened = this.opened.get(view) ?? this.bind(view);
    this.opened.set(view, opened);
    return opened;
  }

  private bind({ binding, isOptional, usage }: View): BufferView {
    if (!usage) throw new Trap('unsupported', `nothing says what kind of resource ${binding} is`);
    if (!isBuffer(usage)) {
      throw new Trap('unsupported', `${binding} is a ${usage.shape}, and the interpreter has only buffers`);
    }
    const buffer = findResource(this.buffers, binding);
    if (!buffer && !isOptional) throw missingResource(binding);
    const format = buffer && formatOf(buffer, usage);
    return { ...usage, binding, format, buffer: buffer ?? EMPTY_BUFFER };
  }
}
