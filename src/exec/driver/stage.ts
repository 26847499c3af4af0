/**
 * The fixed hardware around a pixel or vertex shader: what it puts in a wave's registers, and where exports go. A lane
 * is named by its wave's place in the grid and its own in the wave.
 */
import type { Slot } from '../../compiler/ir/shader/driver-interface.ts';
import { numberToFloat32, float32ToNumber } from '../../compiler/support/float.ts';
import { channelToWord, formatOfBuffer } from '../launch/buffer-formats.ts';
import { inputReader, missingInput, type Raster } from '../launch/draw.ts';
import { elementSize } from '../launch/elements.ts';
import { inputKey, volume } from '../launch/launch.ts';
import type { Region } from '../launch/memory.ts';
import { elementCount } from '../launch/results.ts';
import { Trap, type LaneId } from '../launch/run-error.ts';
import type { Grid } from '../launch/runtime-data.ts';
import { encodeBuffer } from './buffer-descriptors.ts';
import { addressWords, type Driver } from './driver.ts';

export type StageName = 'pixel' | 'vertex';

export interface StageGrid extends Grid {
  readonly waveSize: number;
  readonly raster: Raster | undefined;
}

/** The words of one argument, or of one component of an input. */
export type LaneWords = (lane: LaneId) => readonly number[];
export type LaneWord = (lane: LaneId) => number;

/** In M0, it tells where the wave's attributes lie. Any value serves that a shader would not make by mistake. */
export const PRIMITIVE_MASK = 0x5a80;

/** Each vertex has room in the attribute ring for this many parameters of four words. */
const RING_REGISTERS = 32;
export const RING_STRIDE = 16 * RING_REGISTERS;
const MAX_VERTEX_INDEX = 2 ** 20;

export const AXES = 'xyzw';
const ONE = numberToFloat32(1);

export class Stage {
  readonly name: StageName;
  readonly driver: Driver;
  readonly grid: StageGrid;
  /** How many pixels or vertices there are. */
  readonly count: number;
  /** Set if the shader sends its parameters through memory. */
  ring: Region | undefined;

  constructor(name: StageName, driver: Driver, grid: StageGrid) {
    this.name = name;
    this.driver = driver;
    this.grid = grid;
    this.count = grid.raster?.pixelCount ?? volume(grid.workgroups) * volume(grid.workgroupSize);
  }

  /** The lane's place in the results, or −1 for one that only helps its quad. */
  itemOf({ workgroup, wave, lane }: LaneId): number {
    const { raster, workgroupSize, waveSize } = this.grid;
    if (raster) return raster.pixel(workgroup, lane);
    const inGroup = wave * waveSize + lane;
    return inGroup < volume(workgroupSize) ? workgroup * volume(workgroupSize) + inGroup : -1;
  }

  ringSlot({ wave, lane }: LaneId): number {
    return wave * this.grid.waveSize + lane;
  }

  input({ semantic, columns, component, flat }: Slot, column: number, usual?: number): LaneWord {
    const { raster } = this.grid;
    const { launch, buffers } = this.driver.machine;
    if (usual !== undefined && !launch.inputs?.[semantic]) return () => usual;
    if (raster) {
      const read = inputReader(raster, launch.inputs, { semantic, component: column, columns, isFlat: flat === 1 });
      return ({ workgroup, lane }) => read(raster.x(workgroup, lane), raster.y(workgroup, lane), 0, 0);
    }
    const buffer = buffers.get(inputKey(semantic));
    if (!buffer?.region.size) throw missingInput(semantic);
    const [format, size] = [formatOfBuffer(buffer, component), elementSize(buffer.type)];
    return (lane) => {
      const item = this.itemOf(lane) < 0 ? this.itemOf({ ...lane, lane: lane.lane & ~3 }) : this.itemOf(lane);
      const offset = size * ((Math.max(0, item) * columns + column) % elementCount(buffer));
      return Number(channelToWord(format, buffer.region.readBits(offset, format.bytes)));
    };
  }

  /** The barycentric weights i and j. Without a draw no input depends on them. */
  weights(): LaneWords {
    const { raster } = this.grid;
    const given = this.slotOf('Barycentrics');
    if (given) return this.givenWeights(given);
    if (!raster) return ({ lane }) => [lane & 1, (lane >> 1) & 1].map((step) => numberToFloat32((1 + step) / 4));
    return ({ workgroup, lane }) => [
      numberToFloat32(raster.i(raster.x(workgroup, lane) + 0.5)),
      numberToFloat32(raster.j(raster.y(workgroup, lane) + 0.5)),
    ];
  }

  /** What the hardware or the driver puts in an argument. Undefined if neither has one of that name. */
  argument(name: string): LaneWords | undefined {
    const uniform = this.uniformArgument(name);
    if (uniform) return () => uniform;
    if (/^(perspective|linear)\.(sample|center|centroid)$/.test(name)) return this.weights();
    if (name === 'perspective.pull') {
      const weights = this.weights();
      return (lane) => [...weights(lane), ONE];
    }
    const read = this.laneArgument(name);
    return read && ((lane) => [read(lane)]);
  }

  private uniformArgument(name: string): number[] | undefined {
    const { driver } = this;
    const { memory, layouts } = driver.machine;
    switch (name) {
      case 'descriptors':
        return addressWords(driver.descriptorTable());
      case 'vertex.buffers':
        return addressWords(this.vertexBuffers());
      case 'primitive.mask':
        return [PRIMITIVE_MASK];
      case 'sample.count':
        return [1];
      case 'view.id':
        return [this.drawValue('ViewID')];
      case 'base.vertex':
        return [this.drawValue('StartVertexLocation')];
      case 'base.instance':
        return [this.drawValue('StartInstanceLocation')];
      case 'attribute.ring':
        this.ring = memory.allocate('the attribute ring', RING_STRIDE * volume(this.grid.workgroupSize));
        return encodeBuffer(this.ring, { stride: RING_STRIDE }, layouts);
      case 'attribute.offset':
        return [0];
      default:
        return undefined;
    }
  }

  private laneArgument(name: string): LaneWord | undefined {
    const axis = /^position\.([xyzw])$/.exec(name)?.[1];
    if (axis) return this.systemValue('Position', undefined, AXES.indexOf(axis));
    switch (name) {
      case 'front.face':
        return this.systemValue('IsFrontFace');
      case 'coverage':
        return this.systemValue(this.driver.machine.launch.inputs?.SV_InnerCoverage0 ? 'InnerCoverage' : 'Coverage', 1);
      case 'ancillary':
        return this.ancillary();
      case 'vertex.id':
        return this.vertexIds();
      case 'instance.id':
        return this.systemValue('InstanceID');
      case 'vertex.slot':
        return (lane) => this.ringSlot(lane);
      default:
        return undefined;
    }
  }

  private slotOf(system: string): Slot | undefined {
    return this.driver.interface.inputs.find((slot) => slot.system === system);
  }

  private systemValue(system: string, usual?: number, column: number = 0): LaneWord {
    const slot = this.slotOf(system) ?? { semantic: `SV_${system}0`, component: 'u32', columns: 1, flat: 1 };
    return this.input(slot, column, usual);
  }

  /** A system value that the hardware has once for a whole draw. */
  private drawValue(system: string): number {
    const given = this.driver.machine.launch.inputs?.[`SV_${system}0`];
    if (given && 'buffer' in given && new Set(given.buffer).size > 1) {
      throw new Trap(
        'unsupported',
        `SV_${system} is the same for a whole draw, and the launch gives it several values`,
      );
    }
    return this.systemValue(system, 0)({ workgroup: 0, wave: 0, lane: 0 });
  }

  /** The sample's number, and the logarithms of a coarse pixel's width and height. */
  private ancillary(): LaneWord {
    const [sample, rate] = [this.systemValue('SampleIndex', 0), this.systemValue('ShadingRate', 0)];
    return (lane) => {
      if (sample(lane) > 0xf || rate(lane) & ~0b101)
        throw new Trap('unsupported', 'the hardware has at most 16 samples, and coarse pixels of at most 2 by 2');
      return (sample(lane) << 8) | (rate(lane) & 4) | ((rate(lane) & 1) << 4);
    };
  }

  /** The shader works the first weight out from the other two. */
  private givenWeights(slot: Slot): LaneWords {
    const reads = [0, 1, 2].map((column) => this.input(slot, column));
    return (lane) => {
      const [first, ...others] = reads.map((read) => read(lane));
      const [i, j] = others.map(float32ToNumber);
      if (Math.fround(Math.fround(1 - i) - j) === float32ToNumber(first)) return others;
      throw new Trap('unsupported', `the three weights of ${slot.semantic} must add up to exactly 1`);
    };
  }

  private vertexIds(): LaneWord {
    const slot = this.slotOf('VertexID');
    return slot && this.driver.machine.launch.inputs?.[slot.semantic]
      ? this.input(slot, 0)
      : (lane) => this.itemOf(lane);
  }

  /** Each input register gets a buffer that has a vertex's components where its id leads. */
  private vertexBuffers(): Region {
    const { driver, grid } = this;
    const { memory, layouts, launch } = driver.machine;
    const [idOf, base] = [this.vertexIds(), this.drawValue('StartVertexLocation')];
    const vertices = Array.from({ length: this.count }, (_, item) => {
      const inGroup = item % volume(grid.workgroupSize);
      const workgroup = Math.floor(item / volume(grid.workgroupSize));
      const lane = { workgroup, wave: Math.floor(inGroup / grid.waveSize), lane: inGroup % grid.waveSize };
      return { lane, index: (idOf(lane) + base) >>> 0 };
    });
    const length = vertices.reduce((most, { index }) => Math.max(most, index + 1), 0);
    if (length > Math.max(MAX_VERTEX_INDEX, this.count))
      throw new Trap('unsupported', `a vertex is fetched by its id, which must be below ${MAX_VERTEX_INDEX}`);
    const fetched = driver.interface.inputs.filter(({ system, semantic }) => !system && launch.inputs?.[semantic]);
    const runs = fetched.map((slot) => {
      const stride = 4 * slot.columns;
      const region = memory.allocate(`the vertices' ${slot.semantic}`, stride * length, { readOnly: true });
      for (let column = 0; column < slot.columns; column++) {
        const read = this.input(slot, column);
        for (const { lane, index } of vertices) {
          const offset = index * stride + 4 * column;
          if (region.state(offset, 4) === 0 && region.read(offset, 4) !== read(lane))
            throw new Trap('unsupported', `two vertices have the id ${index - base}, and differ in ${slot.semantic}`);
          region.write(offset, 4, read(lane));
        }
      }
      const format = { channels: slot.columns, bytes: 4, numbers: 'uint' } as const;
      return [4 * (slot.register ?? 0), encodeBuffer(region, { stride, format }, layouts)] as const;
    });
    // Where the launch lacks an input, a shader that fetches it meets a descriptor that is undefined.
    const table = driver.table('the vertex buffers', 4 * RING_REGISTERS, runs);
    for (const slot of driver.interface.inputs.filter((each) => !each.system && !fetched.includes(each)))
      table.writeBits(16 * (slot.register ?? 0), 16, 0n, 0xff);
    return table;
  }
}
