/** A processor with the modes that code is compiled for. Passes ask for features, never for a processor's name. */
import { InputError } from '../../../support/diagnostics.ts';
import type { Features } from './features.ts';
import { findProcessor, nearestProcessor, type WaveSize } from './processors.ts';

export type { WaveSize };
/** Who launches the code. It decides how arguments arrive and which metadata we print. */
export type Platform = 'hsa' | 'pal' | 'bare';

/** LLVM's target features by name, each switched on or off. */
export type Switches = ReadonlyMap<string, boolean>;

/** The target features that we act on, besides the wave size. */
export const SWITCH_NAMES: readonly string[] = ['cumode', 'precise-memory', 'sramecc', 'xnack'];

export interface Subtarget extends Features {
  readonly cpu: string;
  readonly triple: string;
  readonly platform: Platform;
  /** PAL or Mesa, which do not mark coherent memory as HSA's runtime does. */
  readonly hasGraphicsDriver: boolean;
  readonly waveSize: WaveSize;
  /** SGPRs in a lane mask. */
  readonly maskWidth: 1 | 2;
  /** The processor with the settings that the loader must match: `gfx906:sramecc+:xnack-`. */
  readonly targetId: string;
  /** The code has to survive the replay of a memory instruction. */
  readonly mayReplay: boolean;
  /** The waves of a workgroup may be on both compute units of a workgroup processor. `+cumode` rules that out. */
  readonly spansComputeUnits: boolean;
  /** Each memory access is waited for at once, so that a fault is reported at its instruction. */
  readonly hasPreciseMemory: boolean;
}

export interface SubtargetRequest {
  readonly cpu?: string;
  readonly triple?: string;
  readonly waveSize?: WaveSize;
  readonly switches?: Switches;
}

/** Many passes ask for the same one, for each function. */
let latest: { readonly key: string; readonly subtarget: Subtarget } | undefined;

/** The defaults are gfx600, no operating system, and the processor's native wave size. */
export function createSubtarget(request: SubtargetRequest): Subtarget {
  const { cpu, triple, waveSize, switches } = request;
  const key = JSON.stringify([cpu, triple, waveSize, SWITCH_NAMES.map((name) => switches?.get(name))]);
  if (latest?.key !== key) latest = { key, subtarget: describe(request) };
  return latest.subtarget;
}

function describe(request: SubtargetRequest): Subtarget {
  const { triple = 'amdgcn--', switches = new Map<string, boolean>() } = request;
  const named = request.cpu || 'gfx600';
  const processor = findProcessor(named);
  if (!processor) throw new InputError(lacksProcessor(named));
  const { name: cpu, features, waveSizes } = processor;
  const waveSize = request.waveSize ?? waveSizes[0];
  if (!waveSizes.includes(waveSize)) throw new InputError(`${cpu} has no wave${waveSize} mode`);
  const setting = (name: string, exists: boolean): string =>
    exists && switches.has(name) ? `:${name}${switches.get(name) ? '+' : '-'}` : '';
  return {
    cpu,
    ...features,
    triple,
    platform: platformOf(triple),
    hasGraphicsDriver: /amdpal|mesa3d/.test(triple),
    waveSize,
    maskWidth: waveSize === 64 ? 2 : 1,
    targetId: cpu + setting('sramecc', features.canCorrectErrors) + setting('xnack', features.canReplay),
    mayReplay: features.canReplay && switches.get('xnack') !== false,
    spansComputeUnits: features.hasWorkgroupProcessors && !switches.get('cumode'),
    hasPreciseMemory: switches.get('precise-memory') === true,
  };
}

export function lacksProcessor(name: string): string {
  return `Reconverge has no backend for ${name}; the nearest target is ${nearestProcessor(name)}`;
}

function platformOf(triple: string): Platform {
  if (triple.includes('amdhsa')) return 'hsa';
  return triple.includes('amdpal') ? 'pal' : 'bare';
}
