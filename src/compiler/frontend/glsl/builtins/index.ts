import { builtinVariable } from '../check/builtin-variables.ts';
import { checkBinary } from '../check/operators.ts';
import { INT } from '../check/types.ts';
import { BIT_FUNCTIONS } from './bits.ts';
import { define, FIXED, onlyIn, type Build, type BuiltinFunction } from './forms.ts';
import { LANE_FUNCTIONS } from './lanes.ts';
import { MATH_FUNCTIONS } from './math.ts';
import { RESOURCE_FUNCTIONS } from './resources.ts';
import { SAMPLING_FUNCTIONS } from './sampling.ts';

/** Its mere presence marks every variable index of a resource. */
const NON_UNIFORM: BuiltinFunction = {
  meaning: 'Says that the index of a resource may differ between lanes.',
  overloads: (type = INT) => [
    { result: type, parameters: [{ name: 'value', type, direction: 'in' }], build: (_, value) => value },
  ],
};

const fixedTransform: Build = ({ c, make }) => {
  const [matrix, vertex] = ['gl_ModelViewProjectionMatrix', 'gl_Vertex'].map((name) => {
    const symbol = builtinVariable(c, name, make.span);
    return symbol ? make.variable(symbol.variable) : make.unknown;
  });
  return checkBinary(c, '*', matrix, vertex, make.span);
};

export const BUILTIN_FUNCTIONS: ReadonlyMap<string, BuiltinFunction> = new Map([
  ...MATH_FUNCTIONS,
  ...BIT_FUNCTIONS,
  ...SAMPLING_FUNCTIONS,
  ...RESOURCE_FUNCTIONS,
  ...LANE_FUNCTIONS,
  ...onlyIn('vertex', [
    define('ftransform', 'gl_ModelViewProjectionMatrix * gl_Vertex.', ['vec4()', FIXED, fixedTransform]),
  ]),
  ['nonuniformEXT', NON_UNIFORM],
]);
