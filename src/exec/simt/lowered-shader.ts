/** What a shader runs in once it has been lowered to amdgcn IR: the same driver and stage as its assembly. */
import { intrinsicName } from '../../compiler/ir/calls.ts';
import { undefDatum, unpack, type Datum } from '../../compiler/ir/fold/datum.ts';
import type { Func } from '../../compiler/ir/function.ts';
import type { Module } from '../../compiler/ir/module.ts';
import { recordedInterface } from '../../compiler/ir/shader/driver-interface.ts';
import { readsQuad } from '../../compiler/targets/amdgpu/graphics-intrinsics.ts';
import { Attributes } from '../driver/attributes.ts';
import { IR_DESCRIPTORS } from '../driver/descriptor-layouts.ts';
import { Driver } from '../driver/driver.ts';
import { Exports } from '../driver/exports.ts';
import { checkedInterface } from '../driver/interface.ts';
import { Stage, type LaneWords, type StageName } from '../driver/stage.ts';
import type { Launch } from '../launch/launch.ts';
import { Trap } from '../launch/run-error.ts';
import type { Behaviour, Site } from './behaviour.ts';
import type { Dispatch } from './dispatch.ts';
import type { Wave } from './wave.ts';

const STAGES: Partial<Record<string, StageName>> = { amdgpu_ps: 'pixel', amdgpu_vs: 'vertex' };

export function driverFor(module: Module, launch: Launch, { buffers, textures, spaces }: Dispatch): Driver | undefined {
  const lists = recordedInterface(module);
  const machine = { launch, buffers, textures, memory: spaces.global, layouts: IR_DESCRIPTORS };
  return lists && new Driver(checkedInterface(lists), machine);
}

/** Undefined if the launch gives the arguments itself, or nothing says what they are. */
export function loweredStageName({ callingConvention = '', module }: Func, launch: Launch): StageName | undefined {
  return launch.args.length === 0 && recordedInterface(module) ? STAGES[callingConvention] : undefined;
}

export function loweredStageOf(dispatch: Dispatch, launch: Launch): LoweredStage | undefined {
  const { driver, entry } = dispatch;
  const name = loweredStageName(entry, launch);
  return driver && name ? new LoweredStage(new Stage(name, driver, dispatch), dispatch) : undefined;
}

export class LoweredStage {
  readonly attributes: Attributes;
  readonly exports: Exports;
  /** After `amdgpu-lower-kill`, the code itself must keep helper lanes from writing. */
  readonly guardsWrites: boolean;
  private readonly dispatch: Dispatch;
  private readonly sources: readonly LaneWords[];
  private readonly wakesHelpers: boolean;

  constructor(stage: Stage, dispatch: Dispatch) {
    const { entry } = dispatch;
    this.dispatch = dispatch;
    this.attributes = new Attributes(stage);
    this.exports = new Exports(stage, dispatch.trace);
    this.sources = entry.arguments.map(({ name }) => stage.argument(name) ?? noSuchArgument(entry, name));
    this.guardsWrites = entry.instructions().some((inst) => intrinsicName(inst) === 'llvm.amdgcn.ps.live');
    this.wakesHelpers = dispatch.isDirect3d || entry.instructions().some(readsQuad);
  }

  /** As on the hardware, only a shader that reads its neighbours runs the lanes that have no pixel. */
  start(wave: Wave): void {
    if (!this.wakesHelpers) for (const lane of wave.helperLanes) wave.kill(lane);
  }

  argument(index: number, wave: Wave, lane: number): Datum {
    const { entry, layout } = this.dispatch;
    const words = this.sources[index]({ ...wave.laneId, lane });
    const bits = words.reduceRight((high, word) => (high << 32n) | BigInt(word >>> 0), 0n);
    return unpack({ bits, unknown: 0n, poisoned: 0n }, entry.arguments[index].type, layout);
  }
}

function noSuchArgument({ name: entry }: Func, name: string): never {
  throw new Trap('unsupported', `the hardware has nothing for the argument %${name} of @${entry}`);
}

/** For a store or an atomic, which a helper lane skips. */
export function skippingHelpers({ dispatch: { stage }, type, layout }: Site, behaviour: Behaviour): Behaviour {
  if (!stage) return behaviour;
  const leftOut = type.kind === 'void' ? 0n : undefDatum(type, layout);
  return (wave, operands, result) => {
    const { lanes, helperLanes } = wave;
    for (const lane of lanes.filter((each) => helperLanes.has(each))) {
      wave.lane = lane;
      if (stage.guardsWrites) throw new Trap('hardware-rule', 'a helper lane writes to memory');
      result[lane] = leftOut;
    }
    wave.lanes = lanes.filter((lane) => !helperLanes.has(lane));
    behaviour(wave, operands, result);
    wave.lanes = lanes;
  };
}
