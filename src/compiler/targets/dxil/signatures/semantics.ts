// What each semantic means at each end of a vertex or pixel shader, and which types it takes.

import { semanticIndices, type ScalarKind, type ShaderInterface, type Varying } from '../../../ir/shader/interface.ts';
import { InputError } from '../../../support/diagnostics.ts';
import { SEMANTICS, type Semantic } from '../enumerations.ts';

export type Side = 'inputs' | 'outputs';

/**
 * - `plain`: the application's own value, whatever its name.
 * - `system`, `generated`, `distance`: packed into registers, each kind by rules of its own.
 * - `target`: in the register that its index names.
 * - `unpacked`: listed, but in no register.
 * - `unlisted`: known to the code only through an operation.
 */
export type Role = 'plain' | 'system' | 'generated' | 'distance' | 'target' | 'unpacked' | 'unlisted';

interface TypeRule {
  readonly description: string;
  readonly scalars: readonly ScalarKind[];
  readonly columns?: number;
}

const FLOATS: TypeRule = { description: 'float', scalars: ['f16', 'f32'] };
const FLOAT: TypeRule = { ...FLOATS, columns: 1 };
const FLOAT3: TypeRule = { ...FLOATS, description: 'float3', columns: 3 };
const FLOAT4: TypeRule = { ...FLOATS, description: 'float4', columns: 4 };
const UINT: TypeRule = { description: 'uint', scalars: ['u32', 'u16', 'bool'], columns: 1 };
const WORD: TypeRule = { ...UINT, scalars: ['u32', 'i32', 'bool'] };
const BOOL: TypeRule = { ...WORD, description: 'bool or uint' };

interface SystemValue {
  readonly type?: TypeRule;
  readonly vertex?: Partial<Record<Side, Role>>;
  readonly pixel?: Partial<Record<Side, Role>>;
  /** It came with shader model 6.`since`. */
  readonly since?: number;
  readonly lastIndex?: number;
  /** What reads it as an input, in place of `loadInput`. */
  readonly operation?: string;
}

const rasterised = (role: Role): SystemValue => ({
  vertex: { inputs: 'plain', outputs: role },
  pixel: { inputs: role },
});
const DEPTH: SystemValue = { type: FLOAT, pixel: { outputs: 'unpacked' } };
const DISTANCE: SystemValue = { ...rasterised('distance'), type: FLOATS, lastIndex: Infinity };

// prettier-ignore
const SYSTEM_VALUES: Partial<Record<Semantic, SystemValue>> = {
  Arbitrary: { ...rasterised('plain'), lastIndex: Infinity },
  VertexID: { type: UINT, vertex: { inputs: 'system' } },
  InstanceID: { type: UINT, vertex: { inputs: 'system', outputs: 'plain' }, pixel: { inputs: 'plain' } },
  Position: { ...rasterised('system'), type: FLOAT4 },
  RenderTargetArrayIndex: { ...rasterised('system'), type: UINT },
  ViewportArrayIndex: { ...rasterised('system'), type: UINT },
  ClipDistance: DISTANCE,
  CullDistance: DISTANCE,
  PrimitiveID: { type: UINT, pixel: { inputs: 'generated' } },
  SampleIndex: { type: UINT, pixel: { inputs: 'unpacked' }, operation: 'SampleIndex' },
  IsFrontFace: { type: BOOL, pixel: { inputs: 'generated' } },
  Coverage: { type: WORD, pixel: { inputs: 'unlisted', outputs: 'unpacked' }, operation: 'Coverage' },
  InnerCoverage: { type: WORD, pixel: { inputs: 'unlisted' }, operation: 'InnerCoverage' },
  Target: { pixel: { outputs: 'target' }, lastIndex: 7 },
  Depth: DEPTH,
  DepthLessEqual: DEPTH,
  DepthGreaterEqual: DEPTH,
  StencilRef: { type: UINT, pixel: { outputs: 'unpacked' } },
  ViewID: { type: WORD, since: 1, vertex: { inputs: 'unlisted' }, pixel: { inputs: 'unlisted' }, operation: 'ViewID' },
  Barycentrics: { type: FLOAT3, since: 1, pixel: { inputs: 'unpacked' }, lastIndex: 1 },
  ShadingRate: { type: UINT, since: 4, vertex: { outputs: 'system' }, pixel: { inputs: 'system' } },
  CullPrimitive: { type: BOOL, pixel: { inputs: 'unlisted' } },
  StartVertexLocation: { type: WORD, since: 8, vertex: { inputs: 'unlisted' }, operation: 'StartVertexLocation' },
  StartInstanceLocation: { type: WORD, since: 8, vertex: { inputs: 'unlisted' }, operation: 'StartInstanceLocation' },
};

const BY_NAME = new Map(SEMANTICS.slice(1).map((semantic) => [`sv_${semantic.toLowerCase()}`, semantic]));

export interface Meaning {
  /** A system value's is spelled as Direct3D spells it. */
  readonly name: string;
  readonly semantic: Semantic;
  readonly role: Role;
  /** An unlisted input that has none is always zero. */
  readonly operation?: string;
}

export function refuseVarying({ span }: Varying, problem: string): never {
  throw new InputError(problem, span);
}

/** Throws an `InputError` unless the shader's stage and model allow the semantic, with this type and these indices. */
export function meaningOf(varying: Varying, side: Side, { stage, model }: ShaderInterface): Meaning {
  const { semantic: written, scalar, columns } = varying;
  const refuse: (problem: string) => never = (problem) => refuseVarying(varying, problem);
  const semantic = /^sv_/i.test(written) ? BY_NAME.get(written.toLowerCase()) : 'Arbitrary';
  if (!semantic) refuse(`'${written}' is no system value, and other semantics may not start with SV_`);
  const value = SYSTEM_VALUES[semantic] ?? {};
  const role = stage === 'vertex' || stage === 'pixel' ? value[stage]?.[side] : undefined;
  if (!role) {
    const hint = stage === 'pixel' && side === 'outputs' ? '; a colour goes to SV_Target' : '';
    refuse(`the semantic '${written}' is invalid for the ${side} of a ${stage} shader${hint}`);
  }
  if (scalar.endsWith('64')) refuse(`'${written}' has a 64-bit type, which a shader's ${side} cannot have`);
  if (role === 'plain') return { name: written, semantic: 'Arbitrary', role };

  const name = `SV_${semantic}`;
  const { type, since = 0, lastIndex = 0 } = value;
  if (model.minor < since) refuse(`the semantic ${name} needs shader model 6.${since}`);
  if (type && (!type.scalars.includes(scalar) || columns !== (type.columns ?? columns))) {
    refuse(`${name} must be ${type.description}`);
  }
  if (semanticIndices(varying).some((index) => index > lastIndex)) {
    refuse(
      lastIndex === 0 ? `${name} is a single value, with no index but 0` : `${name} has indices up to ${lastIndex}`,
    );
  }
  return { name, semantic, role, operation: side === 'inputs' ? value.operation : undefined };
}
