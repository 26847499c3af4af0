// The attributes of functions, which matter if the function is the entry point.

import type { Attribute } from '../syntax/nodes.ts';
import type { Checker } from './checker.ts';
import { constantInteger, convert } from './conversions.ts';
import type { EntryAttributes } from './symbols.ts';
import { UINT } from './types.ts';

// prettier-ignore
const IMPLIED_STAGES: ReadonlyMap<string, string> = new Map(Object.entries({
  maxvertexcount: 'geometry', patchconstantfunc: 'hull', outputcontrolpoints: 'hull', domain: 'domain', outputtopology: 'mesh',
  nodelaunch: 'node',
}));

// prettier-ignore
const SET_ASIDE = new Set([
  'rootsignature', 'noinline', 'instance', 'partitioning', 'maxtessfactor', 'clipplanes', 'nodeisprogramentry', 'nodeid',
  'nodelocalrootargumentstableindex', 'nodeshareinputof', 'nodedispatchgrid', 'nodemaxdispatchgrid', 'nodemaxrecursiondepth',
  'experimental',
]);

// prettier-ignore
const STAGES = new Set([
  'pixel', 'vertex', 'compute', 'geometry', 'hull', 'domain', 'mesh', 'amplification', 'node', 'raygeneration', 'intersection',
  'anyhit', 'closesthit', 'miss', 'callable',
]);

export function integerArguments(
  c: Checker,
  { name, span, arguments: nodes }: Attribute,
  least: number,
  most: number,
): number[] | undefined {
  if (nodes.length < least || nodes.length > most) {
    return void c.error(
      span,
      `the attribute '${name}' takes ${least === most ? most : `${least} to ${most}`} arguments`,
    );
  }
  const values = nodes.map((node) => {
    const value = c.expression(node);
    const isFloat = value.node.kind === 'constant' && typeof value.node.components[0] === 'number';
    return constantInteger(c, isFloat ? convert(c, value, UINT, node.span) : value, `an argument of '${name}'`);
  });
  return values.includes(undefined) ? undefined : values.map(Number);
}

function readWaveSize(c: Checker, attribute: Attribute): EntryAttributes['waveSize'] {
  const sizes = integerArguments(c, attribute, 1, 3);
  if (!sizes) return undefined;
  const [least, most = 0, preferred = 0] = sizes;
  const fail = (message: string): undefined => void c.error(attribute.span, message);
  if (sizes.some((size) => ![4, 8, 16, 32, 64, 128].includes(size)))
    return fail('a wave size must be a power of 2 from 4 to 128');
  if (most && most < least) return fail(`the least wave size, ${least}, is above the greatest, ${most}`);
  if (preferred && (preferred < least || preferred > most))
    return fail(`the preferred wave size must be from ${least} to ${most}`);
  return most === least ? [least, 0, 0] : [least, most, preferred];
}

function readStage(c: Checker, { span, arguments: [node] }: Attribute, into: EntryAttributes): void {
  const name = node?.kind === 'literal' ? node.token.text.slice(1, -1) : '';
  if (!STAGES.has(name)) c.error(span, `the attribute 'shader' takes the name of a stage, such as "pixel"`);
  else if (into.stage?.isStated && into.stage.name !== name)
    c.error(span, `the stage '${name}' conflicts with '${into.stage.name}'`);
  else into.stage = { name, span, isStated: true };
}

export function readFunctionAttributes(c: Checker, attributes: readonly Attribute[], into: EntryAttributes): void {
  for (const attribute of attributes) {
    const { name, span } = attribute;
    const implied = IMPLIED_STAGES.get(name);
    into.spans.set(name, span);
    if (name === 'numthreads') {
      const [x, y, z] = integerArguments(c, attribute, 3, 3) ?? [1, 1, 1];
      into.groupSize = [x, y, z];
    } else if (name === 'wavesize') into.waveSize = readWaveSize(c, attribute);
    else if (name === 'earlydepthstencil') into.testsDepthEarly = true;
    else if (name === 'waveopsincludehelperlanes') into.wavesIncludeHelpers = true;
    else if (name === 'shader') readStage(c, attribute, into);
    else if (implied) {
      if (!into.stage || (implied === 'hull' && !into.stage.isStated))
        into.stage = { name: implied, span, isStated: false };
    } else if (!SET_ASIDE.has(name)) c.warn(span, `the unknown attribute '${name}' is ignored`);
  }
}
