/** The intrinsics of pixel and vertex shaders: interpolation, exports, and which lanes are live. */
import { hasAttribute } from '../../../compiler/ir/attributes.ts';
import { callArguments, intrinsicName } from '../../../compiler/ir/calls.ts';
import {
  POISON,
  fromBoolean,
  partlyKnown,
  someBits,
  unknownBits,
  type Datum,
  type Scalar,
} from '../../../compiler/ir/fold/datum.ts';
import type { Value } from '../../../compiler/ir/value.ts';
import { WAVES_INCLUDE_HELPERS } from '../../../compiler/targets/amdgpu/graphics-intrinsics.ts';
import { UNKNOWN_WORD, knownWord, type Attributes, type Word } from '../../driver/attributes.ts';
import { Trap } from '../../launch/run-error.ts';
import { evaluating, perLane, type Behaviour, type BehaviourMaker, type CallTable, type Site } from '../behaviour.ts';
import type { LoweredStage } from '../lowered-shader.ts';
import { definedBits, type Wave } from '../wave.ts';

const QUAD = [0, 1, 2, 3];

/** `interp.mov` numbers P10, P20 and P0 in this order. */
const MOVED_COEFFICIENTS = [1, 2, 0];

function stageOf({ dispatch, intrinsic }: Site): LoweredStage {
  if (dispatch.stage) return dispatch.stage;
  throw new Trap('unsupported', `the interpreter runs @${intrinsic} only in a shader that comes from DXIL or HLSL`);
}

function asWord(datum: Datum): Word {
  if (datum === POISON) return UNKNOWN_WORD;
  return { value: Number(someBits(datum as Scalar)), unknown: Number(unknownBits(datum as Scalar)) | 0 };
}

function asDatum({ value, unknown }: Word): Datum {
  return partlyKnown(BigInt(value >>> 0), BigInt(unknown >>> 0));
}

function constant(value: Value | undefined): number {
  if (value?.kind !== 'int') throw new Trap('unsupported', 'an attribute or a target must be named by constants');
  return Number(value.value);
}

/** The last three arguments are the channel, the attribute and M0. */
function attributeNumber(call: Site['inst']): number {
  const args = call.operands();
  return 4 * constant(args.at(-2)) + constant(args.at(-3));
}

function readingAttribute(
  read: (attributes: Attributes, number: number, wave: Wave, operands: Datum[]) => Word,
): BehaviourMaker {
  return (site) => {
    const [{ attributes }, number] = [stageOf(site), attributeNumber(site.inst)];
    return perLane((wave, ...operands) => {
      attributes.checkMask(Number(definedBits(operands[operands.length - 1], 'M0')));
      return asDatum(read(attributes, number, wave, operands));
    });
  };
}

/**
 * The step comes from the quad's second or third lane, and P0 from its first. A load fills even lanes that do not run.
 */
function interpolatingInRegisters(step: 1 | 2): BehaviourMaker {
  return (site) => {
    const { attributes } = stageOf(site);
    const loaded = site.inst
      .operands()
      .slice(1)
      .map((value) =>
        value.kind === 'instruction' && intrinsicName(value) === 'llvm.amdgcn.lds.param.load'
          ? attributeNumber(value)
          : undefined,
      );
    return (wave, columns, result) => {
      const wordAt = (operand: number, lane: number): Word => {
        const number = loaded[operand];
        return number === undefined
          ? asWord(columns[operand][lane])
          : attributes.shared(number, { ...wave.laneId, lane });
      };
      for (const lane of wave.lanes) {
        wave.lane = lane;
        const base = wordAt(2, step === 1 ? lane & ~3 : lane);
        result[lane] = asDatum(
          attributes.interpolate(base, wordAt(1, lane), wordAt(0, (lane & ~3) + step), wave.laneId),
        );
      }
    };
  };
}

function exportChannels(site: Site): Behaviour {
  const { exports } = stageOf(site);
  const args = site.inst.is('call') ? callArguments(site.inst) : [];
  const [target, mask, isDone] = [args[0], args[1], args[6]].map(constant);
  return perLane((wave, _target, _mask, ...values) => {
    if (wave.helperLanes.has(wave.lane)) return;
    const writer = { ...wave.laneId, site: wave.site };
    for (const channel of QUAD)
      if ((mask >> channel) & 1) exports.write(target, channel, asWord(values[channel]), writer);
    if (isDone) exports.drainRing(writer);
  });
}

/** A demoted pixel runs on as a helper while its quad has another, or for good if wave operations count helpers. */
function discarding(demotes: boolean): BehaviourMaker {
  return (site) => {
    const { exports } = stageOf(site);
    const keepsDeadQuads = hasAttribute(site.dispatch.entry.attributes.function, WAVES_INCLUDE_HELPERS);
    return perLane((wave, survives) => {
      const { lane, helperLanes } = wave;
      if ((demotes && helperLanes.has(lane)) || definedBits(survives, 'the condition for discarding') === 1n) return;
      exports.discard({ ...wave.laneId, site: wave.site });
      helperLanes.add(lane);
      const quad = QUAD.map((corner) => (lane & ~3) + corner);
      if (!demotes) wave.kill(lane);
      else if (!keepsDeadQuads && quad.every((each) => helperLanes.has(each))) for (const each of quad) wave.kill(each);
    });
  };
}

function isLive(site: Site): Behaviour {
  stageOf(site);
  return perLane(({ lane, helperLanes }) => fromBoolean(!helperLanes.has(lane)));
}

const anyInQuad: BehaviourMaker =
  () =>
  ({ lanes }, [votes], result) => {
    for (const lane of lanes) {
      const quad = lanes.filter((other) => other >> 2 === lane >> 2).map((other) => votes[other]);
      result[lane] = quad.includes(1n) ? 1n : (quad.find((vote) => vote !== 0n) ?? 0n);
    }
  };

function wholeQuads(mask: bigint): bigint {
  return ((mask | (mask >> 1n) | (mask >> 2n) | (mask >> 3n)) & 0x1111111111111111n) * 0xfn;
}

const widenToQuads: BehaviourMaker = () =>
  evaluating(([mask]) => {
    if (mask === POISON) return POISON;
    const unknown = unknownBits(mask as Scalar);
    const surely = wholeQuads(someBits(mask as Scalar) & ~unknown);
    return partlyKnown(surely, wholeQuads(unknown) & ~surely);
  });

export const AMDGCN_STAGE_CALLS: CallTable = {
  'llvm.amdgcn.interp.mov': readingAttribute((attributes, number, { laneId }, [which]) =>
    knownWord(attributes.coefficient(number, MOVED_COEFFICIENTS[Number(definedBits(which, 'the vertex'))], laneId)),
  ),
  'llvm.amdgcn.interp.p1': readingAttribute((attributes, number, { laneId }, [weight]) => {
    const [base, step] = [0, 1].map((which) => knownWord(attributes.coefficient(number, which, laneId)));
    return attributes.interpolate(base, asWord(weight), step, laneId);
  }),
  'llvm.amdgcn.interp.p2': readingAttribute((attributes, number, { laneId }, [base, weight]) =>
    attributes.interpolate(asWord(base), asWord(weight), knownWord(attributes.coefficient(number, 2, laneId)), laneId),
  ),
  'llvm.amdgcn.lds.param.load': readingAttribute((attributes, number, { laneId }) => attributes.shared(number, laneId)),
  'llvm.amdgcn.interp.inreg.p10': interpolatingInRegisters(1),
  'llvm.amdgcn.interp.inreg.p2': interpolatingInRegisters(2),
  'llvm.amdgcn.exp': exportChannels,
  'llvm.amdgcn.kill': discarding(false),
  'llvm.amdgcn.wqm.demote': discarding(true),
  'llvm.amdgcn.live.mask': isLive,
  'llvm.amdgcn.ps.live': isLive,
  'llvm.amdgcn.wqm.vote': anyInQuad,
  'llvm.amdgcn.s.wqm': widenToQuads,
};
