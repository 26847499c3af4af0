// What Shadertoy puts around a shader: its uniforms, its channels, and a `main` that calls `mainImage`.

import type { Expression } from '../../tree/expressions.ts';
import type { ShaderFunction, Statement, Variable } from '../../tree/program.ts';
import { VOID_TYPE, type ShaderType } from '../../tree/types.ts';
import { builtinVariable, declareBuiltinUniform, declareValue } from './builtin-variables.ts';
import type { Checker } from './checker.ts';
import { Maker, range } from './maker.ts';
import { pictureSize } from './picture-size.ts';
import type { FunctionSymbol } from './symbols.ts';
import { BUILTIN_TYPES, FLOAT, INT, UINT, UNKNOWN, vector } from './types.ts';

const CHANNELS = 4;
const START = { line: 1, column: 1 };
const [VEC2, VEC3, VEC4] = [2, 3, 4].map((length) => vector('f32', length));
const CUBE = BUILTIN_TYPES.get('samplerCube') ?? UNKNOWN;

/** In the order of their block, each with what a made-up launch gives it. */
// prettier-ignore
const UNIFORMS: readonly (readonly [string, ShaderType, readonly number[], string])[] = [
  ['iTime', FLOAT, [1.5], 'Seconds since the start.'],
  ['iTimeDelta', FLOAT, [1 / 60], 'Seconds since the last frame.'],
  ['iFrameRate', FLOAT, [60], 'Frames in a second.'],
  ['iFrame', INT, [90], 'Frames since the start.'],
  ['iMouse', VEC4, [0, 0, 0, 0], 'Where the pointer is while its button is down, and where it was pressed.'],
  ['iDate', VEC4, [2000, 0, 1, 36_500], 'The year, the month, the day, and seconds since midnight.'],
  ['iSampleRate', FLOAT, [44_100], 'Samples of sound in a second.'],
  ['iChannelTime', { kind: 'array', element: FLOAT, length: CHANNELS }, [0, 0, 0, 0], 'How far each channel has played, in seconds.'],
];

export function declareShadertoyInputs(c: Checker): void {
  for (const [name, type, initialValues, meaning] of UNIFORMS)
    c.looseUniforms.push(
      Object.assign(declareBuiltinUniform(c, name, type, meaning, START).variable, { initialValues }),
    );
  declareValue(c, 'iResolution', VEC3, 'uniform', "The picture's width and height in pixels, and 1.", (make) =>
    make.compose(VEC3, [pictureSize(c, make), make.constant(FLOAT, 1)]),
  );
  const channels = range(0, CHANNELS).map((binding) => {
    const name = `iChannel${binding}`;
    const type = c.settings.cubeChannels.has(name) ? CUBE : (BUILTIN_TYPES.get('sampler2D') ?? UNKNOWN);
    const { variable } = declareBuiltinUniform(c, name, type, `The texture at binding ${binding}.`, START);
    c.bound.push({ variable, binding });
    return name;
  });
  const sizes: ShaderType = { kind: 'array', element: VEC3, length: CHANNELS };
  declareValue(c, 'iChannelResolution', sizes, 'uniform', "Each channel's width and height in texels, and 1.", (make) =>
    make.compose(
      sizes,
      channels.map((name) => channelSize(c, make, name)),
    ),
  );
}

function channelSize(c: Checker, make: Maker, name: string): Expression {
  const symbol = c.fileScope.find(name);
  if (symbol?.kind !== 'variable' || symbol.type.kind !== 'struct') return make.constant(VEC3, 0);
  const size = make.builtin(
    'resourceSize',
    vector('u32', 4),
    make.part(make.variable(symbol.variable), 0),
    make.constant(UINT, 0),
  );
  return make.compose(VEC3, [make.swizzle(size, [0, 1]), make.constant(FLOAT, 1)]);
}

/** A channel's kind is set outside the source, so a call that would fit a cube map makes it one. */
export function channelAsCube(c: Checker, given: readonly Expression[], fits: (types: ShaderType[]) => boolean): void {
  for (const argument of given) {
    if (argument.kind !== 'variable' || !/^iChannel\d$/.test(argument.variable.name)) continue;
    const { name } = argument.variable;
    if (c.needs.cubeChannels.has(name) || c.scope.find(name) !== c.builtinScope.find(name)) continue;
    if (fits(given.map((each) => (each === argument ? CUBE : each.type))))
      c.needs.cubeChannels.set(name, argument.span);
  }
}

export function isMainImage({ parameters: [colour, position, ...rest] }: FunctionSymbol): boolean {
  const fits = colour?.type === VEC4 && colour.direction !== 'in' && position?.type === VEC2;
  return fits && position.direction === 'in' && rest.length === 0;
}

/** As on Shadertoy, the picture is opaque whatever alpha the shader gives. */
export function mainAround(c: Checker, { shader: callee }: FunctionSymbol): ShaderFunction {
  const { span } = callee;
  const make = new Maker(span);
  const [position, output] = ['gl_FragCoord', 'gl_FragColor'].map((name) => {
    const symbol = builtinVariable(c, name, span);
    if (symbol) c.mentioned.set(symbol.variable, span);
    return symbol ? make.variable(symbol.variable) : make.constant(VEC4, 0);
  });
  const variable: Variable = {
    name: '',
    type: VEC4,
    span,
    storage: 'local',
    isConstant: false,
    initialiser: make.constant(VEC4, 0),
  };
  const colour = make.variable(variable);
  const steps: Expression[] = [
    { kind: 'call', type: callee.result, span, callee, arguments: [colour, make.swizzle(position, [0, 1])] },
    make.assign(output, make.compose(VEC4, [make.swizzle(colour, [0, 1, 2]), make.constant(FLOAT, 1)])),
  ];
  const statements: Statement[] = [
    { kind: 'declare', span, variable },
    ...steps.map((expression): Statement => ({ kind: 'evaluate', span, expression })),
  ];
  return { name: 'main', span, result: VOID_TYPE, parameters: [], body: { kind: 'block', span, statements } };
}
