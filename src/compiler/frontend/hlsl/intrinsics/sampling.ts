// The methods that read a texture through a sampler.

import type { Sample } from '../../tree/expressions.ts';
import { isFloating } from '../check/bases.ts';
import { FLOAT, isSampler, nameOf, numericOf, UINT, vector } from '../check/types.ts';
import type { Resource, Type } from '../check/types.ts';
import type { Value } from '../check/values.ts';
import { axisCount, checkTexelOffset, coordinateCount, isCube, objectNode } from './resources.ts';
import { calling, slots } from './signatures.ts';
import type { Intrinsic, Signature, Slot, Use } from './signatures.ts';

/** Signatures with all of `required`, and each number of `optional`. */
export function withOptional(
  required: readonly Slot[],
  optional: readonly Slot[],
  rest: (all: readonly Slot[]) => Omit<Signature, 'slots'>,
): Signature[] {
  return Array.from({ length: optional.length + 1 }, (_, count) => {
    const all = [...required, ...optional.slice(0, count)];
    return { slots: all, ...rest(all) };
  });
}

export const STATUS = slots({ status: UINT }, 'out');

export function statusProblem(all: readonly Slot[], { values }: Use): string | undefined {
  const type = all.at(-1) === STATUS[0] ? values.at(-1)?.type : undefined;
  return type && type.key !== 'uint' ? `the status must be a 'uint', but is a '${nameOf(type)}'` : undefined;
}

function samplerProblem({ type }: Value, compares: boolean | undefined): string | undefined {
  const fits =
    type.kind === 'resource' &&
    isSampler(type) &&
    (compares === undefined || compares === Boolean(type.shader.compares));
  if (fits) return undefined;
  const advice = type.kind === 'heap' ? '; assign it to one first' : '';
  return `argument 1 must be a '${compares ? 'SamplerComparisonState' : 'SamplerState'}', but is a '${nameOf(type)}'${advice}`;
}

interface Form {
  readonly description: string;
  readonly compares?: boolean;
  /** What follows the coordinates and the value to compare with. */
  readonly takes?: 'bias' | 'level' | 'gradients' | 'zero';
  readonly channel?: Sample['channel'];
  readonly minor?: number;
}

function sampleSignature(texture: Resource, result: Type, form: Form, all: readonly Slot[]): Omit<Signature, 'slots'> {
  const { compares = false, takes, channel } = form;
  return {
    result,
    check: (use) => samplerProblem(use.values[0], compares) ?? statusProblem(all, use),
    build: ({ c, object, values, span }) => {
      const element = numericOf(texture.element);
      if (channel === 'raw' && (element?.columns !== 1 || !['uint', 'uint16_t', 'uint64_t'].includes(element.base))) {
        return c.error(span, `cannot gather raw texels from a '${nameOf(texture)}'`);
      }
      if (channel === undefined && element && !isFloating(element.base)) {
        if (compares || (c.target && c.target.minor < 7)) {
          return c.error(
            span,
            `cannot sample a '${nameOf(texture)}'${compares ? ' with a comparison' : ' before shader model 6.7'}`,
          );
        }
        c.needsModel(7);
      }
      const given = new Map(all.map(({ name }, at) => [name, values[at].node]));
      if (channel === undefined) checkTexelOffset(c, given.get('offset'), span);
      const [ddx, ddy] = [given.get('ddx'), given.get('ddy')];
      const node: Sample = {
        kind: 'sample',
        type: result.shader,
        span,
        resource: objectNode(object),
        sampler: values[0].node,
        coordinates: values[1].node,
        level: takes === 'zero' ? takes : given.get('level'),
        bias: given.get('bias'),
        gradients: ddx && ddy && [ddx, ddy],
        compare: given.get('compare'),
        clamp: given.get('clamp'),
        offsets: values.filter((_, at) => all[at].name.startsWith('offset')).map((value) => value.node),
        channel,
        status: given.get('status'),
      };
      return { type: result, node };
    },
  };
}

function sampleMethod(texture: Resource, form: Form): Intrinsic {
  const { description, compares, takes, channel, minor } = form;
  const axes = axisCount(texture);
  const gradient = vector('float', axes);
  const offset = vector('int', axes);
  const required = slots({
    sampler: 'any',
    location: vector('float', coordinateCount(texture)),
    ...(compares && { compare: FLOAT }),
    ...((takes === 'bias' || takes === 'level') && { [takes]: FLOAT }),
    ...(takes === 'gradients' && { ddx: gradient, ddy: gradient }),
  });
  const isClamped = channel === undefined && takes !== 'level' && takes !== 'zero';
  const optional = [...slots({ ...(!isCube(texture) && { offset }), ...(isClamped && { clamp: FLOAT }) }), ...STATUS];
  const gathered = vector(numericOf(texture.element)?.base ?? 'uint', 4);
  const result = channel !== undefined ? gathered : compares ? FLOAT : texture.element;
  const rest = (all: readonly Slot[]): Omit<Signature, 'slots'> => sampleSignature(texture, result, form, all);
  const signatures = withOptional(required, optional, rest);
  if (typeof channel === 'number' && !isCube(texture)) {
    const four = slots({ offset1: offset, offset2: offset, offset3: offset, offset4: offset });
    signatures.push(...withOptional([...required, ...four], STATUS, rest));
  }
  return { description, signatures, minor };
}

// prettier-ignore
const FILTERS: Readonly<Record<string, Form>> = {
  Sample: { description: 'Filters the texture, at a mip level that comes from derivatives.' },
  SampleBias: { takes: 'bias', description: 'Filters the texture, with a bias on the mip level.' },
  SampleLevel: { takes: 'level', description: 'Filters the texture at a mip level.' },
  SampleGrad: { takes: 'gradients', description: 'Filters the texture, at a mip level that comes from the given gradients.' },
  SampleCmp: { compares: true, description: 'Compares texels with a value, and filters the outcomes.' },
  SampleCmpLevelZero: { compares: true, takes: 'zero', description: 'Compares texels of the top mip level with a value, and filters the outcomes.' },
  SampleCmpLevel: { compares: true, takes: 'level', minor: 7, description: 'Compares texels of a mip level with a value, and filters the outcomes.' },
  SampleCmpBias: { compares: true, takes: 'bias', minor: 8, description: 'Compares and filters, with a bias on the mip level.' },
  SampleCmpGrad: { compares: true, takes: 'gradients', minor: 8, description: 'Compares and filters, at a mip level that comes from the given gradients.' },
};

const CHANNELS = [
  ['', 0],
  ['Red', 0],
  ['Green', 1],
  ['Blue', 2],
  ['Alpha', 3],
] as const;

function gatherForms(texture: Resource): [string, Form][] {
  const forms = CHANNELS.flatMap(([name, channel]): [string, Form][] => {
    const what = `the ${name.toLowerCase() || 'red'} channel of the four texels that bilinear filtering would use`;
    return [
      [`Gather${name}`, { channel, description: `Gives ${what}.` }],
      [`GatherCmp${name}`, { channel, compares: true, description: `Compares a value with ${what}.` }],
    ];
  });
  const raw: Form = {
    channel: 'raw',
    minor: 7,
    description: 'Gives the bits of the four texels that bilinear filtering would use.',
  };
  return isCube(texture) ? forms : [...forms, ['GatherRaw', raw]];
}

export function samplingMethods(texture: Resource): [string, Intrinsic][] {
  const filters = Object.entries(FILTERS).filter(
    ([, { compares }]) => !compares || texture.shader.shape !== 'Texture3D',
  );
  const forms = axisCount(texture) === 2 || isCube(texture) ? [...filters, ...gatherForms(texture)] : filters;
  const detail = (builtin: 'levelOfDetail' | 'levelOfDetailUnclamped', description: string): Intrinsic => ({
    description,
    signatures: [
      {
        slots: slots({ sampler: 'any', location: vector('float', axisCount(texture)) }),
        result: FLOAT,
        check: ({ values }) => samplerProblem(values[0], undefined),
        build: (application) => {
          const { type } = application.values[0];
          if (type.kind === 'resource' && type.shader.compares) application.c.needsModel(8);
          return calling(builtin)(application);
        },
      },
    ],
  });
  return [
    ...forms.map(([name, form]): [string, Intrinsic] => [name, sampleMethod(texture, form)]),
    ['CalculateLevelOfDetail', detail('levelOfDetail', 'The mip level that sampling would use.')],
    [
      'CalculateLevelOfDetailUnclamped',
      detail('levelOfDetailUnclamped', 'The mip level that the derivatives ask for, before clamping.'),
    ],
  ];
}
