/** What the runtime and the hardware do before a kernel's first instruction. */
import { DESCRIPTOR_LAYOUTS } from '../driver/descriptor-layouts.ts';
import { Driver } from '../driver/driver.ts';
import { checkedInterface } from '../driver/interface.ts';
import type { Raster } from '../launch/draw.ts';
import { MAX_WORKGROUP_SIZE, coordinates, volume, type Dimensions, type Launch } from '../launch/launch.ts';
import { LOCAL_APERTURE, PRIVATE_APERTURE, Region, type Memory } from '../launch/memory.ts';
import { bindBuffers, type BoundBuffer, type RunOptions } from '../launch/results.ts';
import { createDispatchPacket, type Grid } from '../launch/runtime-data.ts';
import { brokenLimit } from '../launch/stated-limits.ts';
import { LaunchTextures } from '../texture/launch-textures.ts';
import { lowMask } from './alu/bits.ts';
import { layOutArguments, type KernelArguments } from './arguments.ts';
import type { Descriptor, Kernel } from './assembly/kernel.ts';
import { BarrierRaces } from './checks/barrier-races.ts';
import { spellWait } from './checks/counters.ts';
import { breakRule, refuse } from './faults.ts';
import { QuadWatch } from './graphics/quad-watch.ts';
import { SCRATCH_DESCRIPTOR } from './memory/buffer-descriptor.ts';
import { SCRATCH_BASE, WaveMemory, type WorkgroupMemory } from './memory/wave-memory.ts';
import type { Processor } from './processors.ts';
import { EXEC, FIRST_VGPR, FLAT_SCRATCH, TTMP7 } from './registers.ts';
import { Wave } from './wave.ts';

export const MAX_PRIVATE_BYTES = 2 ** 18;
/** What each lane gets beyond its fixed size when the kernel recurses or calls through pointers. */
const DYNAMIC_STACK_BYTES = 16384;
/** Where ttmp8 holds the wave's number within its workgroup. */
const WAVE_ID_SHIFT = 25;

/** Starts the waves of a kernel or of a graphics shader. */
export interface Launcher {
  readonly buffers: Map<string, BoundBuffer>;
  readonly raster: Raster | undefined;
  readonly workgroupCount: number;
  createWaves(workgroup: number): Wave[];
}

export function createDriver(
  processor: Processor,
  kernel: Kernel,
  launch: Launch,
  buffers: Map<string, BoundBuffer>,
  memory: Memory,
): Driver {
  const [textures, layouts] = [
    new LaunchTextures(launch, buffers, memory),
    DESCRIPTOR_LAYOUTS[processor.descriptorGeneration],
  ];
  return new Driver(kernel.interface ?? checkedInterface({}), { launch, buffers, textures, memory, layouts });
}

export class Dispatch implements Grid, Launcher {
  readonly raster = undefined;
  readonly workgroupSize: Dimensions;
  readonly workgroups: Dimensions;
  readonly buffers: Map<string, BoundBuffer>;
  readonly queue: Region;
  readonly memory: Memory;
  readonly driver: Driver;
  private readonly options: RunOptions;
  private readonly processor: Processor;
  private readonly kernel: Kernel;
  private readonly args: KernelArguments;
  private readonly privateBytes: number;
  private readonly userRegisters: readonly number[];

  constructor(processor: Processor, kernel: Kernel, launch: Launch, memory: Memory, options: RunOptions) {
    const { descriptor } = kernel;
    if (launch.draw) refuse('the launch has a "draw", which only a pixel shader can run');
    this.processor = processor;
    this.kernel = kernel;
    this.memory = memory;
    this.options = options;
    this.workgroups = launch.workgroups;
    this.workgroupSize = chooseWorkgroupSize(kernel, launch);
    this.buffers = bindBuffers(launch, memory);
    this.driver = createDriver(processor, kernel, launch, this.buffers, memory);
    this.queue = createQueue(memory);
    this.args = layOutArguments(kernel, launch, this);
    this.privateBytes =
      descriptor.private_segment_fixed_size + (descriptor.uses_dynamic_stack ? DYNAMIC_STACK_BYTES : 0);
    if (this.args.localBytes > processor.ldsBytes)
      breakRule(`a workgroup has at most ${processor.ldsBytes} bytes of LDS`);
    if (this.privateBytes > MAX_PRIVATE_BYTES)
      breakRule(`a lane has at most ${MAX_PRIVATE_BYTES} bytes of private memory`);
    this.userRegisters = this.userValues(descriptor);
  }

  get workgroupCount(): number {
    return volume(this.workgroups);
  }

  createWaves(workgroup: number): Wave[] {
    const { processor, kernel } = this;
    const { localBytes } = this.args;
    const local = new Region('LDS', 0, localBytes);
    const shared: WorkgroupMemory = {
      workgroup,
      global: this.memory,
      local,
      races: new BarrierRaces(localBytes, spellWait(processor, processor.counters.lds, 0)),
      trace: this.options.trace,
      driver: this.driver,
      keepsUndefined: this.options.keepsUndefined ?? false,
      stage: undefined,
    };
    return Array.from({ length: this.waveCount }, (_, index) => {
      const wave = new Wave(processor, kernel, new WaveMemory(shared, index, kernel.waveSize, this.privateBytes));
      this.setScalarRegisters(wave, workgroup, index);
      this.setLanes(wave, index);
      if (kernel.interface) wave.quads = new QuadWatch(wave);
      return wave;
    });
  }

  private get waveCount(): number {
    return Math.ceil(volume(this.workgroupSize) / this.kernel.waveSize);
  }

  private userValues(descriptor: Descriptor): number[] {
    const packet = createDispatchPacket(this.memory, this, this.args.segment);
    packet.write(24, 4, this.privateBytes);
    packet.write(28, 4, this.args.localBytes);
    const pair = (address: number): number[] => [address, Math.floor(address / 2 ** 32)];
    const values = enabled([
      [descriptor.user_sgpr_private_segment_buffer, SCRATCH_DESCRIPTOR],
      [descriptor.user_sgpr_dispatch_ptr, pair(packet.base)],
      [descriptor.user_sgpr_queue_ptr, pair(this.queue.base)],
      [descriptor.user_sgpr_kernarg_segment_ptr, pair(this.args.segment.base)],
      [descriptor.user_sgpr_dispatch_id, pair(0)],
      [descriptor.user_sgpr_flat_scratch_init, pair(SCRATCH_BASE)],
      [descriptor.user_sgpr_private_segment_size, [this.privateBytes]],
      [descriptor.user_sgpr_kernarg_preload_length, this.preloadedArguments(descriptor)],
    ]);
    const declared = descriptor.user_sgpr_count;
    if (declared > 32) breakRule('a kernel has at most 32 user SGPRs');
    if (declared > 0 && declared < values.length) {
      breakRule(`the descriptor enables ${values.length} user SGPRs, but .amdhsa_user_sgpr_count is ${declared}`);
    }
    return values;
  }

  private preloadedArguments(descriptor: Descriptor): number[] {
    const { user_sgpr_kernarg_preload_offset: first, user_sgpr_kernarg_preload_length: length } = descriptor;
    const { bytes } = this.args.segment;
    if (length > 0 && 4 * (first + length) > bytes.length)
      breakRule('the descriptor preloads more than the arguments hold');
    const view = new DataView(bytes.buffer, bytes.byteOffset);
    return Array.from({ length }, (_, at) => view.getInt32(4 * (first + at), true));
  }

  private setScalarRegisters(wave: Wave, workgroup: number, index: number): void {
    const { descriptor } = this.kernel;
    const { scratchOffset } = wave.memory;
    const [x, y, z] = coordinates(workgroup, this.workgroups);
    const ids = enabled([
      [descriptor.system_sgpr_workgroup_id_x, [x]],
      [descriptor.system_sgpr_workgroup_id_y, [y]],
      [descriptor.system_sgpr_workgroup_id_z, [z]],
    ]);
    const { hasArchitectedWorkgroupIds } = this.processor;
    if (hasArchitectedWorkgroupIds) {
      const yAndZ = (descriptor.system_sgpr_workgroup_id_z ? z << 16 : 0) | y;
      if (descriptor.system_sgpr_workgroup_id_y || descriptor.system_sgpr_workgroup_id_z) wave.write(TTMP7, 0, yAndZ);
      wave.write(TTMP7 + 1, 0, index << WAVE_ID_SHIFT);
      wave.write(TTMP7 + 2, 0, x);
    }
    const systemValues = enabled([
      [Number(!hasArchitectedWorkgroupIds), ids],
      [descriptor.system_sgpr_workgroup_info, [(Number(index === 0) << 31) | (index << 6) | this.waveCount]],
      [descriptor.system_sgpr_private_segment_wavefront_offset, [scratchOffset]],
    ]);
    const firstSystem = descriptor.user_sgpr_count || this.userRegisters.length;
    this.userRegisters.forEach((value, register) => wave.write(register, 0, value));
    systemValues.forEach((value, position) => wave.write(firstSystem + position, 0, value));
    if (descriptor.enable_private_segment) wave.writePair(FLAT_SCRATCH, SCRATCH_BASE + scratchOffset);
  }

  private setLanes(wave: Wave, index: number): void {
    const firstItem = index * wave.size;
    const count = Math.min(wave.size, volume(this.workgroupSize) - firstItem);
    wave.write(EXEC, 0, lowMask(count));
    wave.write(EXEC + 1, 0, lowMask(Math.max(0, count - 32)));
    const axes = this.kernel.descriptor.system_vgpr_workitem_id + 1;
    for (let lane = 0; lane < count; lane++) {
      const ids = coordinates(firstItem + lane, this.workgroupSize).slice(0, axes);
      const words = this.processor.hasPackedWorkitemIds ? [ids.reduceRight((packed, id) => (packed << 10) | id)] : ids;
      words.forEach((word, register) => wave.write(FIRST_VGPR + register, lane, word));
    }
  }
}

function enabled(candidates: readonly (readonly [enable: number, words: readonly number[]])[]): number[] {
  return candidates.flatMap(([enable, words]) => (enable ? words : []));
}

/** Of the queue, kernels read only the apertures. */
function createQueue(memory: Memory): Region {
  const queue = memory.allocate('the queue', 256, { zeroed: true, readOnly: true });
  queue.write(0x40, 4, LOCAL_APERTURE);
  queue.write(0x44, 4, PRIVATE_APERTURE);
  return queue;
}

export function checkWaveSize({ name, waveSize }: Kernel, launch: Launch): void {
  if (launch.waveSize !== undefined && launch.waveSize !== waveSize) {
    refuse(`the launch asks for wave${launch.waveSize}, but ${name} was compiled for wave${waveSize}`);
  }
}

function chooseWorkgroupSize(kernel: Kernel, launch: Launch): Dimensions {
  const { name, metadata, waveSize } = kernel;
  checkWaveSize(kernel, launch);
  const requiredSize = metadata?.requiredWorkgroupSize;
  const most = Math.min(metadata?.maxWorkgroupSize ?? Infinity, MAX_WORKGROUP_SIZE);
  const [x = Math.min(waveSize, most), y = 1, z = 1] = launch.workgroupSize ?? requiredSize ?? [];
  const workgroupSize: Dimensions = [x, y, z];
  const limits = { requiredSize, lanes: [1, most] as const, maxWorkgroups: metadata?.maxWorkgroups };
  const problem = brokenLimit(limits, { workgroupSize, workgroups: launch.workgroups });
  return problem ? refuse(`${name} ${problem}`) : workgroupSize;
}
