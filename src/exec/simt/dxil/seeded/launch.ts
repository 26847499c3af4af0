/** Makes up a shader's launch. Small trial runs choose its integers, and find what it takes from arrays and heaps. */
import type { Func } from '../../../../compiler/ir/function.ts';
import { InputError } from '../../../../compiler/support/diagnostics.ts';
import { Random } from '../../../../compiler/support/random.ts';
import type { Shader } from '../../../../compiler/targets/dxil/shader.ts';
import { formatJson } from '../../../launch/format-launch.ts';
import {
  DEFAULT_STEP_BUDGET,
  MAX_WORK_ITEMS,
  volume,
  type Dimensions,
  type Launch,
  type ResourceArgument,
} from '../../../launch/launch.ts';
import { DEFINED } from '../../../launch/memory.ts';
import { counterKey } from '../../../launch/resources.ts';
import type { RunResult } from '../../../launch/results.ts';
import { RunError } from '../../../launch/run-error.ts';
import { shapeOf } from '../../../texture/shape.ts';
import { defaultWorkgroupSize } from '../../entry.ts';
import { interpret } from '../../interpret.ts';
import { SCALES, TRIAL_STEP_BUDGET, type Scale } from '../../seeded-elements.ts';
import { KINDS_OF_SHAPES } from '../textures/views.ts';
import { isBuffer } from '../views.ts';
import { seededBuffer } from './buffers.ts';
import { seededPixelInputs, seededVertexInputs } from './inputs.ts';
import { Needs } from './needs.ts';
import type { PictureSize, SeedPlan } from './plan.ts';
import { seededSampler, seededTexture } from './textures.ts';

/** Unless another size is asked for, results stay short enough to read. */
const SMALL_DRAW: PictureSize = [8, 8];
const SMALL_TEXTURE: PictureSize = [16, 16];

/** In shaders that draw, integers count lights and taps, or pick one of a few things. */
const PICTURE_SCALES: readonly Scale[] = [
  { bufferLength: 128, largestElement: 3, scalars: [2, 3] },
  { bufferLength: 128, largestElement: 1, scalars: [1, 1] },
  { bufferLength: 128, largestElement: 1, scalars: [0, 0] },
];

/** A resource that one trial finds may hold the index of another. */
const MOST_ROUNDS = 4;

interface Subject {
  readonly fn: Func;
  readonly shader: Shader;
  readonly waveSize: 32 | 64;
  readonly seed: number;
}

interface Choices {
  readonly scale: Scale;
  readonly needs: Needs;
  readonly hasMips: boolean;
}

export function seededShaderLaunch(subject: Subject, size: PictureSize | undefined): Launch {
  return makeLaunch(subject, choose(subject), size);
}

/** The first choices under which the shader runs to its end, or else the first that were only slow or short. */
function choose(subject: Subject): Choices {
  const { shader } = subject;
  const all = (drawsOrTextures(shader, shader.resources) ? PICTURE_SCALES : SCALES).map((scale) => ({
    scale,
    needs: new Needs(shader.resources),
    hasMips: true,
  }));
  const tried = new Set<string>();
  let imperfect: Choices | undefined;
  for (const choices of all) {
    const { resources, inputs } = makeLaunch(subject, choices, undefined);
    if (tried.size === tried.add(formatJson([resources, inputs])).size) continue;
    const outcome = trial(subject, choices);
    if (!(outcome instanceof InputError)) return withMipsIfDefined(subject, choices, outcome);
    if (!(outcome instanceof RunError)) break;
    if (outcome.kind === 'step-budget') imperfect ??= choices;
  }
  return imperfect ?? all[0];
}

function trial(subject: Subject, choices: Choices): RunResult | InputError {
  const { needs } = choices;
  for (let round = 1; ; round++) {
    const known = needs.size;
    const launch = makeLaunch(subject, choices, undefined);
    const stepBudget = TRIAL_STEP_BUDGET * Math.min(4, volume(launch.workgroups));
    let outcome: RunResult | InputError;
    try {
      outcome = interpret(subject.fn.module, { ...launch, stepBudget }, { resourceWatch: needs });
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      outcome = error;
    }
    if (needs.size === known || round === MOST_ROUNDS) return outcome;
  }
}

/** A shader that samples where a quad has diverged gets no defined level, which matters only if there are several. */
function withMipsIfDefined(subject: Subject, choices: Choices, result: RunResult): Choices {
  const undefinedBytes = ({ buffers }: RunResult): number =>
    [...buffers.values()].reduce(
      (sum, { region }) => sum + region.states.filter((state) => state !== DEFINED).length,
      0,
    );
  if (undefinedBytes(result) === 0) return choices;
  const flat = { ...choices, hasMips: false };
  const outcome = trial(subject, flat);
  return outcome instanceof InputError || undefinedBytes(outcome) >= undefinedBytes(result) ? choices : flat;
}

function drawsOrTextures({ stage }: Shader, resources: Iterable<Shader['resources'][number]>): boolean {
  return stage === 'pixel' || stage === 'vertex' || [...resources].some(({ shape }) => shape in KINDS_OF_SHAPES);
}

function makeLaunch({ fn, shader, waveSize, seed }: Subject, choices: Choices, size: PictureSize | undefined): Launch {
  const { scale, needs } = choices;
  const isDraw = shader.stage === 'pixel';
  const picture = drawsOrTextures(shader, needs.resources.values())
    ? (size ?? (isDraw ? SMALL_DRAW : SMALL_TEXTURE))
    : undefined;
  const workgroupSize = defaultWorkgroupSize(fn);
  const usesHeap = [...fn.module.functions].some(({ name }) => /handlefromheap/i.test(name));
  let heapIndex = 0;
  const plan: SeedPlan = {
    module: fn.module,
    scale,
    random: new Random(seed),
    picture,
    length: Math.max(volume(workgroupSize), scale.bufferLength / 2),
    nextHeapIndex: usesHeap ? () => heapIndex++ : undefined,
  };
  const inputs = isDraw ? seededPixelInputs(shader, plan) : seededVertexInputs(shader, volume(workgroupSize), plan);
  const resources = seededResources(choices, plan);
  const common = { kernel: fn.name, waveSize, args: [], resources, inputs, shader };
  if (isDraw && picture) return { ...common, workgroups: [1, 1, 1], draw: { size: picture } };
  const workgroups =
    shader.stage === 'compute' ? coveringGrid(choices, resources, workgroupSize) : ([1, 1, 1] as const);
  const budget = TRIAL_STEP_BUDGET * Math.ceil(volume(workgroupSize) / 32) * volume(workgroups);
  return {
    ...common,
    workgroupSize,
    workgroups,
    stepBudget: size && budget > DEFAULT_STEP_BUDGET ? budget : undefined,
  };
}

function seededResources({ needs, hasMips }: Choices, plan: SeedPlan): Record<string, ResourceArgument> {
  const resources: Record<string, ResourceArgument> = {};
  let patterns = 0;
  for (const [binding, resource] of needs.resources) {
    const kind = KINDS_OF_SHAPES[resource.shape];
    if (kind) {
      const isRead = resource.resourceClass !== 'UAV' || needs.read.has(binding);
      const texture = seededTexture(resource, plan, { kind, hasMips, pattern: isRead ? patterns++ : undefined });
      const sampler = needs.combined.get(binding);
      resources[binding] = { ...texture, ...(sampler && seededSampler(sampler, needs.comparing.has(binding))) };
    } else if (resource.shape === 'Sampler') {
      resources[binding] = seededSampler(resource, needs.comparing.has(binding));
    } else if (isBuffer(resource)) {
      resources[binding] = seededBuffer(resource, plan);
      if (resource.hasCounter) resources[counterKey(binding)] = { type: 'u32', buffer: [0] };
    }
  }
  return resources;
}

/** One thread for each texel of the first texture that is written. */
function coveringGrid({ needs }: Choices, resources: Launch['resources'], group: Dimensions): Dimensions {
  for (const [binding, { resourceClass }] of needs.resources) {
    const resource = resources[binding] as ResourceArgument | undefined;
    if (resourceClass !== 'UAV' || !resource || !('texture' in resource)) continue;
    const { kind, width, height, depth } = shapeOf(resource);
    const extents = kind === '1darray' ? [width, depth, 1] : [width, height, depth];
    const [x, y, z] = extents.map((extent, axis) => Math.ceil(extent / Math.max(1, group[axis])));
    if (x * y * z * volume(group) <= MAX_WORK_ITEMS) return [x, y, z];
  }
  return [1, 1, 1];
}
