/** Image intrinsics, with 32-bit coordinates and channels, and those that project a direction onto a cube. */
import { POISON, isDefined, isList, members, undefDatum, type Datum } from '../../../compiler/ir/fold/datum.ts';
import { scalarOf } from '../../../compiler/ir/types.ts';
import { float32ToNumber, numberToFloat32 } from '../../../compiler/support/float.ts';
import { asImageCall } from '../../../compiler/targets/amdgpu/graphics-intrinsics.ts';
import { CUBE_PROJECTIONS } from '../../driver/cube-instructions.ts';
import { ImageAccess, checkDimension, type Addresses } from '../../driver/image-access.ts';
import { parseImageOperation } from '../../driver/image-operations.ts';
import { Trap } from '../../launch/run-error.ts';
import { TEXTURE_KINDS } from '../../launch/texture-arguments.ts';
import {
  evaluating,
  type Behaviour,
  type BehaviourMaker,
  type CallTable,
  type Column,
  type Site,
} from '../behaviour.ts';
import { channelConversion } from '../dxil/formats.ts';
import { skippingHelpers } from '../lowered-shader.ts';
import { definedBits, type Place, type Wave } from '../wave.ts';
import { atomicUpdate } from './amdgcn-buffers.ts';

export const IMAGE_CALL_PREFIX = 'llvm.amdgcn.image.';

/** What one lane does, once its descriptors are known. */
type LaneAction = (wave: Wave, access: ImageAccess, addresses: Addresses, columns: readonly Column[]) => Datum | void;

function unsupported(problem: string): never {
  throw new Trap('unsupported', `the interpreter cannot run this image operation: ${problem}`);
}

function descriptorWords(datum: Datum): number[] {
  return members(datum).map((word) => Number(definedBits(word, 'the descriptor')));
}

function placeOf({ lane }: Wave, access: ImageAccess, addresses: Addresses, skip: number = 0): Place | undefined {
  const offset = access.offsetOf(lane, addresses);
  return access.texture && offset !== undefined
    ? { region: access.texture.region, offset: offset + skip, shared: true }
    : undefined;
}

function reading({ type, layout }: Site, mask: number): LaneAction {
  const none = undefDatum(scalarOf(type), layout);
  return ({ lane }, access, addresses) => {
    const words = access.read(lane, addresses, mask);
    const channelAt = (at: number): Datum => (words && at < words.length ? BigInt(words[at]) : none);
    return type.kind === 'vector' ? Array.from({ length: type.length }, (_, at) => channelAt(at)) : channelAt(0);
  };
}

/** A channel of the format that the mask leaves out becomes zero. */
function storing({ operandTypes: [type], layout }: Site, mask: number): LaneAction {
  return (wave, access, addresses, [data]) => {
    if (!access.texture) return;
    const { format } = access.texture;
    const { stored, store } = channelConversion(format, scalarOf(type), layout);
    const datum = data[wave.lane];
    const values = isList(datum) ? [...datum] : [datum];
    for (let channel = 0; channel < format.channels; channel++) {
      const place = placeOf(wave, access, addresses, channel * format.bytes);
      if (place) wave.write(place, stored, store(((mask >> channel) & 1 ? values.shift() : undefined) ?? 0n));
    }
  };
}

function updating(site: Site, name: string): LaneAction {
  const update = atomicUpdate(site, name) ?? unsupported(`it has no atomic ${name}`);
  return (wave, access, addresses, columns) => {
    const place = placeOf(wave, access, addresses);
    if (place && access.texture?.texelBytes !== site.layout.storeSize(site.type))
      unsupported('its texels have another size');
    return place
      ? update(
          wave,
          place,
          columns.map((column) => column[wave.lane]),
        )
      : 0n;
  };
}

export function imageCall(site: Site): Behaviour {
  const { inst, dispatch, layout, operandTypes } = site;
  const driver = dispatch.driver ?? unsupported('only a shader that comes from DXIL or HLSL has textures');
  const call = asImageCall(inst) ?? unsupported('its arguments are unknown');
  const operation = parseImageOperation(call.operation) ?? unsupported('its name is unknown');
  const dimension = call.dimension.replace(/(array)?msaa/, 'ms$1');
  const kind = TEXTURE_KINDS.find((each) => each === dimension) ?? unsupported('its dimension is unknown');
  const first = call.data.length + Number(call.channelMask !== undefined);
  const image = first + call.address.length;
  const narrow = [site.type, ...operandTypes.slice(0, image)].some((type) => layout.sizeInBits(scalarOf(type)) === 16);
  if (narrow || site.type.kind === 'struct') unsupported('it has 16-bit values or reports its status');
  const mask = call.channelMask?.kind === 'int' ? Number(call.channelMask.value) : 0;
  const { action, words } = operation;
  const act = action === 'atomic' ? updating(site, words[0]) : (action === 'store' ? storing : reading)(site, mask);

  const behaviour: Behaviour = (wave, columns, result) => {
    const own = (lane: number, position: number): number | undefined => {
      const datum = columns[first + position][lane];
      return typeof datum === 'bigint' ? Number(datum) : undefined;
    };
    for (const lane of dispatch.inOrder(wave.lanes)) {
      wave.lane = lane;
      const texture = driver.textureOf(descriptorWords(columns[image][lane]));
      checkDimension(kind, texture, true);
      const sampler = call.sampler && driver.samplerOf(descriptorWords(columns[image + 1][lane]));
      result[lane] = act(wave, new ImageAccess(operation, kind, texture, sampler), { own, beside: own }, columns) ?? 0n;
    }
  };
  return call.data.length > 0 ? skippingHelpers(site, behaviour) : behaviour;
}

function projecting(project: (x: number, y: number, z: number) => number): BehaviourMaker {
  return ({ type, layout }) =>
    evaluating((operands) => {
      if (!operands.every(isDefined)) return operands.includes(POISON) ? POISON : undefDatum(type, layout);
      const [x, y, z] = operands.map((operand) => float32ToNumber(Number(operand as bigint)));
      return BigInt(numberToFloat32(project(x, y, z)));
    });
}

export const AMDGCN_CUBE_CALLS: CallTable = Object.fromEntries(
  Object.entries(CUBE_PROJECTIONS).map(([part, project]) => [`llvm.amdgcn.cube${part}`, projecting(project)]),
);
