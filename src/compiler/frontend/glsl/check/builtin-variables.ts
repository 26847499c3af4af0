// The variables whose names start with `gl_`. Each is declared when it is first used.

import type { Span } from '../../../support/diagnostics.ts';
import type { Expression } from '../../tree/expressions.ts';
import type { Stage, Variable } from '../../tree/program.ts';
import type { ShaderType } from '../../tree/types.ts';
import { stageName } from '../dialect.ts';
import type { Checker, Settings } from './checker.ts';
import type { Maker } from './maker.ts';
import type { Mutable, VariableSymbol } from './symbols.ts';
import { BUILTIN_TYPES, INT, UNKNOWN, vector } from './types.ts';

/**
 * An array's type ends in the most that it can hold. `source` is SPIR-V's name, a location, or nothing to choose one.
 */
type Row = readonly [
  name: string,
  storage: 'in' | 'out' | 'uniform',
  type: string,
  source: string | number | undefined,
  meaning: string,
];

// prettier-ignore
const EVERYWHERE: readonly Row[] = [
  ['gl_SubgroupSize', 'in', 'uint', 'SubgroupSize', 'How many lanes a wave has.'],
  ['gl_SubgroupInvocationID', 'in', 'uint', 'SubgroupLocalInvocationId', "This lane's place in its wave."],
  ...Object.entries({ Eq: 'is', Ge: 'is or follows', Gt: 'follows', Le: 'is or precedes', Lt: 'precedes' }).map(([name, relation]): Row =>
    [`gl_Subgroup${name}Mask`, 'in', 'uvec4', `Subgroup${name}Mask`, `A bit for each lane that ${relation} this one.`]),
  ['gl_DeviceIndex', 'in', 'int', 'DeviceIndex', 'Which device of a group this is.'],
];

const FIXED = 'From the fixed pipeline of old OpenGL.';

// prettier-ignore
const GRAPHICS: readonly Row[] = [
  ...EVERYWHERE,
  ['gl_ViewIndex', 'in', 'int', 'ViewIndex', 'Which view is being drawn.'],
  ...['ModelView', 'Projection', 'ModelViewProjection'].map((name): Row => [`gl_${name}Matrix`, 'uniform', 'mat4', undefined, FIXED]),
  ['gl_NormalMatrix', 'uniform', 'mat3', undefined, FIXED],
];

// prettier-ignore
const ROWS: Readonly<Record<Stage, readonly Row[]>> = {
  vertex: [
    ...GRAPHICS,
    ['gl_VertexIndex', 'in', 'int', 'VertexIndex', "The vertex's index, with the draw's first vertex added."],
    ['gl_InstanceIndex', 'in', 'int', 'InstanceIndex', "The instance's index, with the draw's first instance added."],
    ['gl_VertexID', 'in', 'int', 'VertexIndex', "The vertex's index."],
    ['gl_InstanceID', 'in', 'int', 'InstanceId', "The instance's index, from 0."],
    ...['', 'ARB'].flatMap((suffix): Row[] => [
      [`gl_BaseVertex${suffix}`, 'in', 'int', 'BaseVertex', "The draw's first vertex."],
      [`gl_BaseInstance${suffix}`, 'in', 'int', 'BaseInstance', "The draw's first instance."],
      [`gl_DrawID${suffix}`, 'in', 'int', 'DrawIndex', 'Which draw of several this is.'],
    ]),
    ['gl_Position', 'out', 'vec4', 'Position', "The vertex's place in clip space."],
    ['gl_PointSize', 'out', 'float', 'PointSize', "A point's width in pixels."],
    ['gl_ClipDistance', 'out', 'float 8', 'ClipDistance', 'The primitive is cut where one of these is negative.'],
    ['gl_CullDistance', 'out', 'float 8', 'CullDistance', 'The primitive is dropped if one of these is negative at every vertex.'],
    ['gl_Layer', 'out', 'int', 'Layer', 'The layer to draw to.'],
    ['gl_ViewportIndex', 'out', 'int', 'ViewportIndex', 'The viewport to draw to.'],
    ['gl_PrimitiveShadingRateEXT', 'out', 'int', 'PrimitiveShadingRateKHR', 'How coarsely to shade the primitive.'],
    ['gl_Vertex', 'in', 'vec4', undefined, FIXED],
    ['gl_Normal', 'in', 'vec3', undefined, FIXED],
    ['gl_Color', 'in', 'vec4', undefined, FIXED],
    ...[0, 1, 2, 3].map((unit): Row => [`gl_MultiTexCoord${unit}`, 'in', 'vec4', undefined, FIXED]),
    ['gl_FrontColor', 'out', 'vec4', undefined, FIXED],
    ['gl_TexCoord', 'out', 'vec4 8', undefined, FIXED],
  ],
  pixel: [
    ...GRAPHICS,
    ['gl_FragCoord', 'in', 'vec4', 'FragCoord', "The pixel's centre, its depth, and 1 / w. Rows count down in Vulkan, and up elsewhere."],
    ['gl_FrontFacing', 'in', 'bool', 'FrontFacing', 'Whether the primitive faces the front.'],
    ['gl_PointCoord', 'in', 'vec2', 'PointCoord', 'Where in a point this is, from 0 to 1.'],
    ['gl_PrimitiveID', 'in', 'int', 'PrimitiveId', "The primitive's index."],
    ['gl_SampleID', 'in', 'int', 'SampleId', 'Which sample of the pixel is being shaded.'],
    ['gl_SamplePosition', 'in', 'vec2', 'SamplePosition', 'Where the sample lies in its pixel.'],
    ['gl_SampleMaskIn', 'in', 'int 1', 'SampleMask', 'The samples that the primitive covers.'],
    ['gl_Layer', 'in', 'int', 'Layer', 'The layer that is being drawn.'],
    ['gl_ViewportIndex', 'in', 'int', 'ViewportIndex', 'The viewport that is being drawn.'],
    ['gl_HelperInvocation', 'in', 'bool', 'HelperInvocation', 'Whether this lane runs only to give its neighbours derivatives.'],
    ['gl_ClipDistance', 'in', 'float 8', 'ClipDistance', "The vertices' clip distances, interpolated."],
    ['gl_CullDistance', 'in', 'float 8', 'CullDistance', "The vertices' cull distances, interpolated."],
    ['gl_ShadingRateEXT', 'in', 'int', 'ShadingRateKHR', 'How many pixels this fragment covers.'],
    ['gl_BaryCoordEXT', 'in', 'vec3', 'BaryCoordKHR', "The weights of the triangle's vertices."],
    ['gl_BaryCoordNoPerspEXT', 'in', 'vec3', 'BaryCoordNoPerspKHR', "The weights of the triangle's vertices, on the screen."],
    ['gl_Color', 'in', 'vec4', undefined, FIXED],
    ['gl_TexCoord', 'in', 'vec4 8', undefined, FIXED],
    ['gl_FragColor', 'out', 'vec4', 0, "The pixel's colour."],
    ['gl_FragData', 'out', 'vec4 8', 0, 'A colour for each target.'],
    ['gl_FragDepth', 'out', 'float', 'FragDepth', "The pixel's depth."],
    ['gl_FragDepthEXT', 'out', 'float', 'FragDepth', "The pixel's depth."],
    ['gl_SampleMask', 'out', 'int 1', 'SampleMask', 'The samples to write.'],
    ['gl_FragStencilRefARB', 'out', 'int', 'FragStencilRefEXT', "The stencil test's reference value."],
  ],
  compute: [
    ...EVERYWHERE,
    ['gl_GlobalInvocationID', 'in', 'uvec3', 'GlobalInvocationId', "This thread's place in the dispatch."],
    ['gl_LocalInvocationID', 'in', 'uvec3', 'LocalInvocationId', "This thread's place in its workgroup."],
    ['gl_LocalInvocationIndex', 'in', 'uint', 'LocalInvocationIndex', "This thread's place in its workgroup, as one number."],
    ['gl_WorkGroupID', 'in', 'uvec3', 'WorkgroupId', "This workgroup's place in the dispatch."],
    ['gl_NumWorkGroups', 'in', 'uvec3', 'NumWorkgroups', 'How many workgroups the dispatch has.'],
    ['gl_SubgroupID', 'in', 'uint', 'SubgroupId', "This wave's place in its workgroup."],
    ['gl_NumSubgroups', 'in', 'uint', 'NumSubgroups', 'How many waves a workgroup has.'],
  ],
};

// prettier-ignore
const CONSTANTS: ReadonlyMap<string, number> = new Map(Object.entries({
  gl_MaxDrawBuffers: 8, gl_MaxClipDistances: 8, gl_MaxCullDistances: 8, gl_MaxVertexAttribs: 32, gl_MaxTextureImageUnits: 32,
  gl_ShadingRateFlag2VerticalPixelsEXT: 1, gl_ShadingRateFlag4VerticalPixelsEXT: 2,
  gl_ShadingRateFlag2HorizontalPixelsEXT: 4, gl_ShadingRateFlag4HorizontalPixelsEXT: 8,
}));

const GROUP_SIZE = 'gl_WorkGroupSize';

export function builtinVariableNames({ stage }: Settings): string[] {
  return [...ROWS[stage].map(([name]) => name), ...CONSTANTS.keys(), ...(stage === 'compute' ? [GROUP_SIZE] : [])];
}

export function whyNoBuiltinVariable({ settings }: Checker, name: string): string | undefined {
  const home = (['pixel', 'vertex', 'compute'] as const).find((stage) =>
    builtinVariableNames({ ...settings, stage }).includes(name),
  );
  return home && `'${name}' is only in ${stageName(home)} shaders, and this is a ${stageName(settings.stage)} shader`;
}

/** A built-in name for a value. */
export function declareValue(
  c: Checker,
  name: string,
  type: ShaderType,
  qualifiers: string,
  meaning: string,
  use: (make: Maker) => Expression,
): VariableSymbol {
  const variable: Variable = { name, type, span: { line: 1, column: 1 }, storage: 'static', isConstant: true };
  const symbol: VariableSymbol = { kind: 'variable', name, type, qualifiers, variable, use, meaning };
  c.builtinScope.symbols.set(name, symbol);
  return symbol;
}

export function declareBuiltinUniform(
  c: Checker,
  name: string,
  type: ShaderType,
  meaning: string,
  span: Span,
): VariableSymbol {
  const variable: Variable = { name, type, span, storage: 'uniform', isConstant: true };
  const symbol: VariableSymbol = { kind: 'variable', name, type, qualifiers: 'uniform', variable, meaning };
  c.readOnly.set(variable, `'${name}', which is a uniform`);
  c.globals.push(variable);
  c.builtinScope.symbols.set(name, symbol);
  return symbol;
}

/** `length` is what a redeclaration gives an array. */
export function builtinVariable(c: Checker, name: string, span: Span, length?: number): VariableSymbol | undefined {
  const known = c.builtinScope.symbols.get(name);
  if (known?.kind === 'variable') return known;
  const constant = CONSTANTS.get(name);
  if (constant !== undefined)
    return declareValue(c, name, INT, 'const', `It is ${constant}.`, (make) => make.constant(INT, constant));
  if (name === GROUP_SIZE && c.settings.stage === 'compute') {
    const type = vector('u32', 3);
    return declareValue(c, name, type, 'const', 'How many threads a workgroup has.', (make) =>
      make.constant(type, ...c.groupSize),
    );
  }
  const row = ROWS[c.settings.stage].find(([each]) => each === name);
  if (!row) return undefined;
  const [, storage, spelling, source, meaning] = row;
  const [base, most] = spelling.split(' ');
  const element = BUILTIN_TYPES.get(base) ?? UNKNOWN;
  const type: ShaderType = !most
    ? element
    : length
      ? { kind: 'array', element, length }
      : c.growingArray(element, Number(most));
  c.needs.vulkan ||= /^gl_(Vertex|Instance)Index$/.test(name);
  c.needs.openGl ||= /^gl_(Vertex|Instance)ID$/.test(name) || typeof source !== 'string';
  if (storage === 'uniform') {
    const symbol = declareBuiltinUniform(c, name, type, meaning, span);
    c.looseUniforms.push(symbol.variable);
    return symbol;
  }
  const variable: Mutable<Variable> = { name, type, span, storage: 'static', isConstant: false };
  const symbol: VariableSymbol = { kind: 'variable', name, type, qualifiers: storage, variable, meaning };
  c.varyings.push({
    variable,
    direction: storage,
    modifiers: [],
    ...(typeof source === 'string' ? { builtIn: source } : { location: source }),
  });
  if (storage === 'in') c.readOnly.set(variable, `'${name}', which is an input`);
  c.builtinScope.symbols.set(name, symbol);
  return symbol;
}
