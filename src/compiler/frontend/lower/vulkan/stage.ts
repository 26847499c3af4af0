// A Vulkan shader's locations and built-in variables, in terms of the inputs, outputs and operations that all shaders
// have.

import { i32Constant, intConstant } from '../../../ir/constants.ts';
import type { GlobalVariable } from '../../../ir/globals.ts';
import type { Module } from '../../../ir/module.ts';
import type { DeclaredResource, InterpolationModifier, Varying } from '../../../ir/shader/interface.ts';
import { LOCATION, WORKGROUP_COUNT } from '../../../ir/shader/vulkan.ts';
import { F32, I1, I32, I64, scalarCount, vectorType, VOID, withScalar } from '../../../ir/types.ts';
import type { Value } from '../../../ir/value.ts';
import type { Stage } from '../../tree/program.ts';
import { isFloat, isSigned, type Scalar } from '../../tree/types.ts';
import { convert } from '../arithmetic.ts';
import { numberIn, type Emitter } from '../emitter.ts';
import { blockHandleType, irScalar, lanesOf } from '../ir-types.ts';
import { allLanes, lane, pickLanes, upTo, vectorOf, withLane } from '../lanes.ts';
import { loadFromBlock } from './blocks.ts';

export interface Location {
  readonly location: number;
  readonly component?: number;
  readonly modifiers?: readonly InterpolationModifier[];
}

type Word = 'f32' | 'i32' | 'u32';
type Side = (Varying & { columns: number })[];

/** Some columns of one input or output. */
interface Columns {
  readonly semantic: string;
  readonly index?: number;
  readonly scalar: Word;
  readonly first?: number;
  readonly modifiers?: readonly InterpolationModifier[];
}

const COLUMNS = 4;

// prettier-ignore
const PLAIN_INPUTS: Readonly<Record<string, string | undefined>> = {
  PrimitiveId: 'SV_PrimitiveID', Layer: 'SV_RenderTargetArrayIndex', ViewportIndex: 'SV_ViewportArrayIndex',
  SampleId: 'SV_SampleIndex', SampleMask: 'SV_Coverage', ViewIndex: 'SV_ViewID', ShadingRateKHR: 'SV_ShadingRate',
  BaseVertex: 'SV_StartVertexLocation', BaseInstance: 'SV_StartInstanceLocation', VertexId: 'SV_VertexID',
  InstanceId: 'SV_InstanceID',
};

// prettier-ignore
const PLAIN_OUTPUTS: Readonly<Record<string, readonly [semantic: string, Word] | undefined>> = {
  Position: ['SV_Position', 'f32'], PointSize: ['PointSize', 'f32'], FragDepth: ['SV_Depth', 'f32'],
  SampleMask: ['SV_Coverage', 'u32'], Layer: ['SV_RenderTargetArrayIndex', 'u32'],
  ViewportIndex: ['SV_ViewportArrayIndex', 'u32'], FragStencilRefEXT: ['SV_StencilRef', 'u32'],
  PrimitiveShadingRateKHR: ['SV_ShadingRate', 'u32'],
};

const THREAD_IDS: Readonly<Record<string, string | undefined>> = {
  GlobalInvocationId: 'dx.thread.id',
  WorkgroupId: 'dx.group.id',
  LocalInvocationId: 'dx.thread.id.in.group',
};

/** Each location is one row of a signature, which grows as its components are used. */
export class StageVariables {
  readonly inputs: Side = [];
  readonly outputs: Side = [];
  /** What a driver supplies for built-in variables that the hardware lacks. */
  readonly resources: DeclaredResource[] = [];
  private readonly module: Module;
  private readonly stage: Stage;
  private readonly groupSize: readonly number[];

  constructor(module: Module, stage: Stage, groupSize: readonly number[] = [1, 1, 1]) {
    this.module = module;
    this.stage = stage;
    this.groupSize = groupSize;
  }

  /** A 64-bit number travels as two words, so three or four of them go on into the next location. */
  readLocation(out: Emitter, at: Location, scalar: Scalar, count: number): Value {
    if (this.stage === 'compute') out.refuse('a compute shader has no inputs with locations');
    const word = wordFor(scalar);
    if (!scalar.endsWith('64')) return convert(out, this.read(out, located(at, word), count), word, scalar);
    const numbers = upTo(count).map((index) =>
      out.cast('bitcast', this.read(out, locatedPair(at, index), 2), irScalar(scalar)),
    );
    return vectorOf(out, numbers);
  }

  writeLocation(out: Emitter, at: Location, scalar: Scalar, value: Value): void {
    if (this.stage === 'compute') out.refuse('a compute shader has no outputs; write to a buffer or an image instead');
    const word = wordFor(scalar);
    const onTarget = (columns: Columns): Columns =>
      this.stage === 'pixel' ? { ...columns, semantic: 'SV_Target', modifiers: undefined } : columns;
    if (!scalar.endsWith('64')) return this.write(out, onTarget(located(at, word)), convert(out, value, scalar, word));
    for (const [index, number] of allLanes(out, value).entries())
      this.write(out, onTarget(locatedPair(at, index)), out.cast('bitcast', number, vectorType(I32, 2)));
  }

  /** By SPIR-V's name for it. Of an array, one element. Booleans are `i1`, and integers `i32`. */
  readBuiltIn(out: Emitter, name: string, element = 0): Value {
    const value = this.laneBuiltIn(out, name) ?? this.stageBuiltIn(out, name, element);
    return value ?? out.refuse(`Reconverge has no built-in input ${name} in a ${this.stageName} shader`);
  }

  writeBuiltIn(out: Emitter, name: string, value: Value, element = 0): void {
    if (name === 'ClipDistance' || name === 'CullDistance') return this.write(out, distance(name, element), value);
    const [semantic, scalar] =
      PLAIN_OUTPUTS[name] ?? out.refuse(`Reconverge has no built-in output ${name} in a ${this.stageName} shader`);
    if (element === 0) this.write(out, { semantic, scalar }, value);
  }

  private get stageName(): string {
    return this.stage === 'pixel' ? 'fragment' : this.stage;
  }

  private laneBuiltIn(out: Emitter, name: string): Value | undefined {
    if (name === 'SubgroupSize') return out.call('dx.wave.get.lane.count', I32, []);
    if (name === 'SubgroupLocalInvocationId') return out.call('dx.wave.getlaneindex', I32, []);
    // A launch is one draw on one device.
    if (name === 'DrawIndex' || name === 'DeviceIndex') return i32Constant(0);
    const relation = /^Subgroup(Eq|Ge|Gt|Le|Lt)Mask/.exec(name)?.[1];
    return relation === undefined ? undefined : this.laneMask(out, relation);
  }

  /** No wave has more than 64 lanes. */
  private laneMask(out: Emitter, relation: string): Value {
    const wide = (name: string): Value => out.cast('zext', this.readBuiltIn(out, name), I64);
    const own = out.binary('shl', intConstant(I64, 1), wide('SubgroupLocalInvocationId'));
    const below = (): Value => out.binary('sub', own, 1);
    const others = (mask: Value): Value => {
      const absent = out.binary('sub', intConstant(I64, 64), wide('SubgroupSize'));
      return out.binary('xor', mask, out.binary('lshr', intConstant(I64, -1), absent));
    };
    const lower = relation === 'Eq' ? own : /Lt|Ge/.test(relation) ? below() : out.binary('or', below(), own);
    const mask = relation.startsWith('G') ? others(lower) : lower;
    const words = [mask, out.binary('lshr', mask, 32)].map((half) => out.cast('trunc', half, I32));
    return vectorOf(out, [...words, i32Constant(0), i32Constant(0)]);
  }

  private stageBuiltIn(out: Emitter, name: string, element: number): Value | undefined {
    if (this.stage === 'compute') return this.computeBuiltIn(out, name);
    const word = (semantic: string): Value => this.read(out, { semantic, scalar: 'u32' }, 1);
    const plain = PLAIN_INPUTS[name];
    if (plain) return element === 0 ? word(plain) : i32Constant(0);
    // Unlike Direct3D's ids, these count from the draw's first vertex and instance.
    if (name === 'VertexIndex') return out.binary('add', word('SV_VertexID'), word('SV_StartVertexLocation'));
    if (name === 'InstanceIndex') return out.binary('add', word('SV_InstanceID'), word('SV_StartInstanceLocation'));
    return this.stage === 'pixel' ? this.fragmentBuiltIn(out, name, element) : undefined;
  }

  private fragmentBuiltIn(out: Emitter, name: string, element: number): Value | undefined {
    switch (name) {
      case 'FragCoord': {
        const position = this.read(out, { semantic: 'SV_Position', scalar: 'f32' }, 4);
        return withLane(out, position, 3, out.binary('fdiv', numberIn(F32, 1), lane(out, position, 3)));
      }
      case 'FrontFacing':
        return out.icmp('ne', this.read(out, { semantic: 'SV_IsFrontFace', scalar: 'u32' }, 1), 0);
      case 'HelperInvocation':
        return out.call('dx.is.helper.lane', I1, []);
      case 'PointCoord':
        return this.read(out, { semantic: name, scalar: 'f32', modifiers: ['noperspective'] }, 2);
      case 'SamplePosition': {
        const sample = this.readBuiltIn(out, 'SampleId');
        return out.binary('fadd', out.call('dx.render.target.sample.position', vectorType(F32, 2), [sample]), 0.5);
      }
      case 'BaryCoordKHR':
        return this.read(out, { semantic: 'SV_Barycentrics', scalar: 'f32' }, 3);
      case 'BaryCoordNoPerspKHR':
        return this.read(
          out,
          { semantic: 'SV_Barycentrics', index: 1, scalar: 'f32', modifiers: ['noperspective'] },
          3,
        );
      case 'ClipDistance':
      case 'CullDistance':
        return this.read(out, distance(name, element), 1);
      default:
        return undefined;
    }
  }

  private computeBuiltIn(out: Emitter, name: string): Value | undefined {
    const intrinsic = THREAD_IDS[name];
    const onAxes = (value: (axis: number) => Value): Value => vectorOf(out, upTo(3).map(value));
    const lanes = (): Value => this.readBuiltIn(out, 'SubgroupSize');
    if (intrinsic) return onAxes((axis) => out.call(intrinsic, I32, [i32Constant(axis)]));
    switch (name) {
      case 'LocalInvocationIndex':
        return out.call('dx.flattened.thread.id.in.group', I32, []);
      case 'WorkgroupSize':
        return onAxes((axis) => i32Constant(this.groupSize[axis]));
      case 'NumWorkgroups': {
        const variable = this.workgroupCount();
        const handle = out.builder.load(variable.valueType, variable);
        return pickLanes(out, loadFromBlock(out, { handle, offset: i32Constant(0) }, vectorType(I32, 4)), [0, 1, 2]);
      }
      case 'SubgroupId':
        return out.binary('udiv', this.readBuiltIn(out, 'LocalInvocationIndex'), lanes());
      case 'NumSubgroups': {
        const last = this.groupSize.reduce((product, extent) => product * extent) - 1;
        return out.binary('add', out.binary('udiv', i32Constant(last), lanes()), 1);
      }
      default:
        return undefined;
    }
  }

  private workgroupCount(): GlobalVariable {
    if (this.resources.length === 0) {
      const variable = this.module.createVariable(WORKGROUP_COUNT, blockHandleType('uniform', 12));
      variable.isConstant = true;
      this.resources.push({ variable, name: WORKGROUP_COUNT, space: 0, descriptor: { name: WORKGROUP_COUNT } });
    }
    return this.resources[0].variable;
  }

  private read(out: Emitter, columns: Columns, count: number): Value {
    const type = lanesOf(irScalar(columns.scalar), count);
    const { address, scalar } = claim(out, this.inputs, columns, count);
    const travelling = withScalar(type, irScalar(scalar));
    return out.cast('bitcast', out.call('dx.load.input', travelling, address, [travelling]), type);
  }

  private write(out: Emitter, columns: Columns, value: Value): void {
    const { address, scalar } = claim(out, this.outputs, columns, scalarCount(value.type));
    const stored = out.cast('bitcast', value, withScalar(value.type, irScalar(scalar)));
    out.call('dx.store.output', VOID, [...address, stored], [stored.type]);
  }
}

function wordFor(scalar: Scalar): Word {
  return isFloat(scalar) ? 'f32' : isSigned(scalar) ? 'i32' : 'u32';
}

function located({ location, component, modifiers }: Location, scalar: Word): Columns {
  return {
    semantic: LOCATION,
    index: location,
    scalar,
    first: component,
    modifiers: scalar === 'f32' ? modifiers : [],
  };
}

function locatedPair({ location, component = 0 }: Location, index: number): Columns {
  const first = component + 2 * index;
  return located({ location: location + Math.floor(first / COLUMNS), component: first % COLUMNS }, 'u32');
}

function distance(name: string, element: number): Columns {
  return { semantic: `SV_${name}`, index: Math.floor(element / COLUMNS), scalar: 'f32', first: element % COLUMNS };
}

/** Makes room in a signature. The first use of a row decides its type. */
function claim(out: Emitter, side: Side, columns: Columns, count: number): { address: Value[]; scalar: Word } {
  const { semantic, index = 0, scalar, first = 0, modifiers = [] } = columns;
  if (first + count > COLUMNS) out.refuse(`this reaches past the four components of location ${index}`);
  let id = side.findIndex((each) => each.semantic === semantic && each.index === index);
  if (id < 0) {
    const kept = modifiers.includes('nointerpolation') ? (['nointerpolation'] as const) : modifiers;
    id = side.push({ semantic, index, scalar, rows: 1, columns: 0, modifiers: kept, span: out.span }) - 1;
  }
  side[id].columns = Math.max(side[id].columns, first + count);
  return { address: [id, 0, first].map(i32Constant), scalar: side[id].scalar === 'f32' ? 'f32' : 'u32' };
}
