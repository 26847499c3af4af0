// The methods of buffers and textures.

import { defined } from '../../../support/assert.ts';
import { sizeOf } from '../../tree/layout.ts';
import { convert } from '../check/conversions.ts';
import { settled } from '../check/literals.ts';
import { requireComplete } from '../check/structs.ts';
import { contentsOf, INT, nameOf, UINT, vector, VOID } from '../check/types.ts';
import type { Resource, Type } from '../check/types.ts';
import { assigned, builtin, constant, discarded, once, sequence, swizzled, unknownValue } from '../check/values.ts';
import type { Value } from '../check/values.ts';
import { atomicMethods } from './atomics.ts';
import { stored } from './builders.ts';
import {
  axisCount,
  checkTexelOffset,
  coordinateCount,
  elementAt,
  isCube,
  isLayered,
  isMultisampled,
} from './resources.ts';
import { samplingMethods, STATUS, statusProblem, withOptional } from './sampling.ts';
import { calling, slots } from './signatures.ts';
import type { Application, Intrinsic, Signature } from './signatures.ts';

type Methods = [string, Intrinsic][];

function temporary({ type, node }: Value): Value {
  return { type, node };
}

function hasMips(resource: Resource): boolean {
  return resource.shader.shape.startsWith('Texture') && !resource.shader.isWritable && !isMultisampled(resource);
}

/** `outputs` maps the name of each `out` argument to the component of the size that it gets. */
function sizeSignature(
  resource: Resource,
  outputs: Readonly<Record<string, number | 'stride'>>,
  takesLevel = false,
): Signature {
  const sources = Object.values(outputs);
  return {
    slots: [
      ...slots(takesLevel ? { level: UINT } : {}),
      ...Object.keys(outputs).flatMap((name) => slots({ [name]: UINT }, 'out')),
    ],
    result: VOID,
    build: (application) => {
      const { object, values, span } = application;
      const [level, ...targets] = takesLevel ? values : [constant(UINT, [0n], span), ...values];
      const size = builtin('resourceSize', [defined(object, "a method's object"), level], vector('uint', 4), span);
      const stride = constant(UINT, [BigInt(sizeOf(resource.element.shader, 'packed'))], span);
      const write = (sizes: Value): Value[] =>
        sources.map((source, at) =>
          stored(application, targets[at], source === 'stride' ? stride : swizzled(sizes, [source], UINT, span)),
        );
      return discarded(once(size, 'size', (sizes) => sequence(write(sizes), span)));
    },
  };
}

function getDimensions(resource: Resource): Intrinsic {
  const { shape } = resource.shader;
  if (shape === 'StructuredBuffer') {
    return {
      description: 'Gives the number of elements, and the bytes in each.',
      signatures: [sizeSignature(resource, { count: 0, stride: 'stride' })],
    };
  }
  const names = [
    ...['width', 'height', 'depth'].slice(0, isCube(resource) ? 2 : axisCount(resource)),
    ...(isLayered(resource) ? ['layers'] : []),
  ];
  const sizes = Object.fromEntries(names.map((name, at) => [name, at]));
  const signatures = [sizeSignature(resource, isMultisampled(resource) ? { ...sizes, samples: 3 } : sizes)];
  if (hasMips(resource)) signatures.push(sizeSignature(resource, { ...sizes, levels: 3 }, true));
  return {
    description: `Gives the size in ${shape === 'RawBuffer' ? 'bytes' : shape === 'TypedBuffer' ? 'elements' : 'texels'}.`,
    signatures,
  };
}

function load(resource: Resource): Intrinsic {
  const count = coordinateCount(resource);
  const isMipped = hasMips(resource);
  const required = slots({
    location: vector('int', count + Number(isMipped)),
    ...(isMultisampled(resource) && { sample: INT }),
  });
  const hasOffset = resource.shader.shape.startsWith('Texture') && !resource.shader.isWritable;
  const optional = [...slots(hasOffset ? { offset: vector('int', axisCount(resource)) } : {}), ...STATUS];
  const signatures = withOptional(required, optional, (all) => ({
    result: resource.element,
    check: (use) => statusProblem(all, use),
    build: ({ c, object, values, span }) => {
      const [level, offset, status] = ['sample', 'offset', 'status'].map(
        (name): Value | undefined => values[all.findIndex((slot) => slot.name === name)],
      );
      checkTexelOffset(c, offset?.node, span);
      if (!isMipped) return temporary(elementAt(object, resource, span, { index: values[0], level, offset, status }));
      return once(values[0], 'location', (location) => {
        const index = swizzled(location, [0, 1, 2].slice(0, count), vector('int', count), span);
        return temporary(
          elementAt(object, resource, span, { index, level: swizzled(location, [count], INT, span), offset, status }),
        );
      });
    },
  }));
  return {
    description: `Reads an element without filtering.${isMipped ? ' The last coordinate is the mip level.' : ''}`,
    signatures,
  };
}

/** The type in angle brackets, or else `fallback`. Undefined if it is wrong, which is then reported. */
function accessedType({ c, stated, span }: Application, fallback: Type): Type | undefined {
  const [type = fallback] = stated ?? [];
  if (type.kind === 'value' || (stated?.length ?? 0) > 1)
    return void c.error(span, 'expected one type in the angle brackets');
  if (!requireComplete(c, type, span, 'the value')) return undefined;
  const { hasResources, count } = contentsOf(type);
  return hasResources || count === Infinity
    ? void c.error(span, `a raw buffer holds only numbers, not a '${nameOf(type)}'`)
    : type;
}

function rawMethods(resource: Resource): Methods {
  return [1, 2, 3, 4].flatMap((count): Methods => {
    const words = vector('uint', count);
    const [suffix, isTemplate] = count === 1 ? ['', true] : [`${count}`, false];
    const what = count === 1 ? 'a uint, or a value of the type in angle brackets,' : `${count} uints`;
    const loads = withOptional(slots({ address: UINT }), STATUS, (all) => ({
      result: words,
      isTemplate,
      check: (use) => statusProblem(all, use),
      build: (application) => {
        const {
          object,
          values: [index, status],
          span,
        } = application;
        const type = accessedType(application, words);
        return type ? temporary(elementAt(object, resource, span, { index, status }, type)) : unknownValue(span);
      },
    }));
    const store: Signature = {
      slots: slots({ address: UINT, value: isTemplate ? 'any' : words }),
      result: VOID,
      isTemplate,
      build: (application) => {
        const {
          c,
          object,
          values: [index, value],
          span,
        } = application;
        const type = accessedType(application, c.asArgument(settled(value).type));
        return type
          ? discarded(assigned(elementAt(object, resource, span, { index }, type), convert(c, value, type, span), span))
          : unknownValue(span);
      },
    };
    const loading: Methods = [
      [`Load${suffix}`, { description: `Reads ${what} at a byte address.`, signatures: loads }],
    ];
    if (!resource.shader.isWritable) return loading;
    return [...loading, [`Store${suffix}`, { description: `Writes ${what} at a byte address.`, signatures: [store] }]];
  });
}

function counterMethods(resource: Resource): Methods {
  const { name, element } = resource;
  const method = (description: string, signature: Signature): Intrinsic => ({ description, signatures: [signature] });
  const atCounter = (
    { object, span }: Application,
    step: 'incrementCounter' | 'decrementCounter',
    use: (place: Value) => Value,
  ): Value =>
    once(defined(object, "a method's object"), 'buffer', (buffer) =>
      use(elementAt(buffer, resource, span, { index: builtin(step, [buffer], UINT, span) })),
    );
  if (name === 'AppendStructuredBuffer') {
    const build: Signature['build'] = (call) =>
      discarded(atCounter(call, 'incrementCounter', (place) => assigned(place, call.values[0], call.span)));
    return [
      ['Append', method('Adds an element at the end.', { slots: slots({ value: element }), result: VOID, build })],
    ];
  }
  if (name === 'ConsumeStructuredBuffer') {
    const build: Signature['build'] = (call) => atCounter(call, 'decrementCounter', temporary);
    return [['Consume', method('Takes the last element off.', { slots: [], result: element, build })]];
  }
  return [
    [
      'IncrementCounter',
      method('Adds 1 to the hidden counter, and gives its old value.', {
        slots: [],
        result: UINT,
        build: calling('incrementCounter'),
      }),
    ],
    [
      'DecrementCounter',
      method('Takes 1 from the hidden counter, and gives its new value.', {
        slots: [],
        result: UINT,
        build: calling('decrementCounter'),
      }),
    ],
  ];
}

function listMethods(resource: Resource): Methods {
  const { shape, isWritable, hasCounter } = resource.shader;
  if (shape === 'Sampler' || shape === 'CBuffer' || shape === 'TBuffer') return [];
  const methods: Methods = [['GetDimensions', getDimensions(resource)]];
  if (shape === 'RawBuffer') methods.push(...rawMethods(resource), ...(isWritable ? atomicMethods(resource) : []));
  else if (!isCube(resource) && !hasCounter) methods.push(['Load', load(resource)]);
  if (shape === 'StructuredBuffer' && isWritable) methods.push(...counterMethods(resource));
  if (hasMips(resource)) methods.push(...samplingMethods(resource));
  if (isMultisampled(resource)) {
    const signature = { slots: slots({ sample: UINT }), result: vector('float', 2), build: calling('samplePosition') };
    methods.push(['GetSamplePosition', { description: 'Where a sample lies in its pixel.', signatures: [signature] }]);
  }
  return methods;
}

const methodsByType = new WeakMap<Resource, ReadonlyMap<string, Intrinsic>>();
/** Those of textures are many, and depend on nothing but the key, so they outlive a compilation. */
const textureMethods = new Map<string, ReadonlyMap<string, Intrinsic>>();

export function methodsOf(resource: Resource): ReadonlyMap<string, Intrinsic> {
  const isShared = hasMips(resource) && resource.element.kind === 'numeric';
  const known = isShared ? textureMethods.get(resource.key) : methodsByType.get(resource);
  if (known) return known;
  const methods = new Map(listMethods(resource));
  if (isShared) textureMethods.set(resource.key, methods);
  else methodsByType.set(resource, methods);
  return methods;
}
