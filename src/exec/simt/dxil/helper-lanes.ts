/**
 * Helper lanes run for the sake of their neighbours' derivatives. They store nothing, and take no part in wave
 * operations.
 */
import { hasAttribute } from '../../../compiler/ir/attributes.ts';
import { undefDatum } from '../../../compiler/ir/fold/datum.ts';
import { HELPERS_IN_WAVES } from '../../../compiler/ir/shader/metadata.ts';
import { withLoop, type Behaviour } from '../behaviour.ts';
import type { OperationSite } from './operation.ts';

const HAS_EFFECTS = /Store(?!Output)|^Atomic|^BufferUpdateCounter/;
const USES_WAVE = /^Wave(?!GetLane)/;
/** These give one result for the whole wave, which helpers receive as they do on the hardware. */
const IS_UNIFORM = /^Wave(AnyTrue|AllTrue|Active|ReadLaneFirst|AllBitCount)/;

export function withoutHelpers(name: string, site: OperationSite, behaviour: Behaviour): Behaviour {
  const { dispatch, type, layout } = site;
  const usesWave = USES_WAVE.test(name) && !hasAttribute(dispatch.entry.attributes.function, HELPERS_IN_WAVES);
  if (!usesWave && !HAS_EFFECTS.test(name)) return behaviour;
  const isUniform = IS_UNIFORM.test(name);
  const leftOut = type.kind === 'void' || name === 'WaveIsFirstLane' ? 0n : undefDatum(type, layout);
  const inLiveLanes: Behaviour = (wave, operands, result) => {
    const { lanes, helperLanes } = wave;
    if (helperLanes.size === 0) return behaviour(wave, operands, result);
    const live = lanes.filter((lane) => !helperLanes.has(lane));
    wave.lanes = live;
    if (live.length > 0) behaviour(wave, operands, result);
    wave.lanes = lanes;
    const received = isUniform && live.length > 0 ? result[live[0]] : leftOut;
    for (const lane of lanes) if (helperLanes.has(lane)) result[lane] = received;
  };
  return withLoop(inLiveLanes, (operands, result) => {
    const loop = behaviour.loop?.(operands, result);
    return loop && ((wave) => (wave.helperLanes.size > 0 ? wave.deferAll() : loop(wave)));
  });
}
