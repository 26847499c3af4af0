import { describe, expect, test } from 'vitest';
import type { Element } from '../../../../exec/launch/elements.ts';
import type { Launch } from '../../../../exec/launch/launch.ts';
import { resultElements } from '../../../../exec/launch/results.ts';
import { emulate } from '../../../../exec/wave/emulate.ts';
import { compileToGcn } from '../../../../testing/amdgpu/compile.ts';
import { launchOf, runIr } from '../../../../testing/ir/behaviour.ts';

const GLOBAL = 'ptr addrspace(1)';

/** A kernel that stores the body's `%r` for each work-item, whose element of the input is `%x`. */
function kernel(input: string, output: string, body: string): string {
  return `define amdgpu_kernel void @k(${GLOBAL} %out, ${GLOBAL} %in) {
  %id = call i64 @_Z13get_global_idj(i32 0)
  %from = getelementptr ${input}, ${GLOBAL} %in, i64 %id
  %to = getelementptr ${output}, ${GLOBAL} %out, i64 %id
  %x = load ${input}, ${GLOBAL} %from
  ${body.replaceAll('; ', '\n  ')}
  store ${output} %r, ${GLOBAL} %to
  ret void
}
${[...new Set([...body.matchAll(/call (<.*?>|\S+) (@_\w+)\((.*?)\)(?:;|$)/g)].map(declaration))].join('\n')}
declare i64 @_Z13get_global_idj(i32)`;
}

function declaration([, result, name, args]: RegExpMatchArray): string {
  const types = args.split(', ').map((argument) => argument.replace(/ \S+$/, ''));
  return `declare ${result} ${name}(${types.join(', ')})`;
}

const ELEMENT_TYPES = { float: 'f32', double: 'f64', i8: 'u8', i32: 'i32', i64: 'i64' } as const;
type Scalar = keyof typeof ELEMENT_TYPES;

/** The output, interpreted and then compiled. */
function results(input: Scalar, output: Scalar, body: string, values: Element[], grid: Partial<Launch> = {}) {
  const text = kernel(input, output, body);
  const args = [
    { type: ELEMENT_TYPES[output], buffer: values.map(() => 0) },
    { type: ELEMENT_TYPES[input], buffer: values },
  ];
  const launch = launchOf({ workgroupSize: [values.length, 1, 1], ...grid, args });
  return [runIr(text, launch)[0], resultElements(emulate(compileToGcn(text, { target: 'gfx1030' }), launch))[0]];
}

const asNumber = (element: Element) => Number(String(element).replace('inf', 'Infinity'));
const asElement = (value: number) =>
  Number.isFinite(value) ? value : String(value).replace('Infinity', 'inf').toLowerCase();

describe.each([
  ['float', 'f', 2 ** -23, Math.fround, 3e38],
  ['double', 'd', 2 ** -52, Number, 1e300],
] as const)('math on %s', (type, code, unit, round, huge) => {
  const values = [0, 1e-20, 0.3, -0.75, 1, Math.PI, -7.5, 80, 1e6, huge, Infinity, -Infinity, NaN].map(round);
  // prettier-ignore
  const names = [
    'sin', 'cos', 'tan', 'asin', 'acos', 'atan', 'sinh', 'cosh', 'tanh', 'asinh', 'acosh', 'atanh', 'exp', 'expm1', 'log',
    'log2', 'log10', 'log1p', 'cbrt',
  ] as const;

  function expectClose(call: string, reference: (x: number) => number, units: number) {
    for (const output of results(type, type, `%r = call ${type} ${call}`, values.map(asElement))) {
      output.forEach((element, at) => {
        const [got, want] = [round(asNumber(element)), round(reference(values[at]))];
        if (!Number.isFinite(want)) expect(got, `of ${values[at]}`).toBe(want);
        else expect(Math.abs(got - want), `of ${values[at]}`).toBeLessThanOrEqual(units * unit * Math.abs(want));
      });
    }
  }

  test.each(names)('%s', (name) => expectClose(`@_Z${name.length}${name}${code}(${type} %x)`, Math[name], 4));
  test('pow', () => expectClose(`@_Z3pow${code}${code}(${type} %x, ${type} -2.5)`, (x) => x ** -2.5, 16));
  test('hypot', () => expectClose(`@_Z5hypot${code}${code}(${type} %x, ${type} 2.0)`, (x) => Math.hypot(x, 2), 4));
});

test("the device library's names have the same meanings", () => {
  for (const output of results('double', 'double', '%r = call double @__ocml_erfc_f64(double %x)', [0.5, -1, 3])) {
    const ratios = [0.4795001221869535, 1.842700792949715, 2.209049699858544e-5].map((want, at) => +output[at] / want);
    for (const ratio of ratios) expect(ratio).toBeCloseTo(1, 14);
  }
});

const MOST = 2 ** 31 - 1;

test.each<[Scalar, Scalar, string, Element[], Element[]]>([
  ['i32', 'i32', '@_Z7add_satii(i32 %x, i32 2)', [MOST, -1], [MOST, 1]],
  ['i32', 'i32', '@_Z7add_satjj(i32 %x, i32 2)', [MOST, -1], [-MOST, -1]],
  ['i32', 'i32', '@_Z5rhaddii(i32 %x, i32 2)', [MOST, -7], [2 ** 30 + 1, -2]],
  ['i32', 'i32', '@_Z7mad_satiii(i32 %x, i32 %x, i32 -5)', [65536, 3], [MOST, 4]],
  ['i32', 'i32', '@__ockl_mul_hi_u32(i32 %x, i32 4)', [-1, 5], [3, 0]],
  ['i32', 'i32', '@_Z3clzi(i32 %x)', [0, 1], [32, 31]],
  ['i32', 'i8', '@_Z17convert_uchar_sati(i32 %x)', [-5, 300, 7], [0, 255, 7]],
  ['i32', 'i8', '@_Z17convert_uchar_satj(i32 %x)', [-5, 300, 7], [255, 255, 7]],
  ['float', 'i8', '@_Z21convert_uchar_sat_rtef(float %x)', [2.5, 3.5, 'nan', 1e9], [2, 4, 0, 255]],
  ['float', 'i32', '@_Z15convert_int_rtnf(float %x)', [2.5, -2.5], [2, -3]],
  ['i32', 'float', '@_Z17convert_float_rtzi(i32 %x)', [MOST, -16777219], [2147483520, -16777218]],
  ['i32', 'float', '@_Z17convert_float_rtpi(i32 %x)', [16777217, -16777219], [16777218, -16777218]],
  ['float', 'float', '@_Z9remainderff(float %x, float 2.0)', [3, 5, -7.5], [-1, 1, 0.5]],
  ['float', 'i32', '@_Z5isnanf(float %x)', ['nan', 1], [1, 0]],
  ['i32', 'i32', '@_Z6selectiii(i32 1, i32 2, i32 %x)', [0, 4], [1, 2]],
  ['i32', 'i32', '@_Z28sub_group_scan_exclusive_addi(i32 %x)', [5, 6, 7], [0, 5, 11]],
  ['i32', 'i32', '@_Z20sub_group_reduce_minj(i32 %x)', [-5, 6, 7], [6, 6, 6]],
  ['i32', 'i32', `@_Z10atomic_maxPU3AS1Vjj(${GLOBAL} %from, i32 3)`, [-1, 2], [-1, 2]],
])('from %s to %s, %s', (input, output, call, values, expected) => {
  const rounded = (buffer: Element[]) => buffer.map((x) => (output === 'float' ? Math.fround(+x) : x));
  expect(results(input, output, `%r = call ${output} ${call}`, values).map(rounded)).toEqual([expected, expected]);
});

test('vectors: a scalar argument stands for every element, and true is all ones', () => {
  const body = `%v = call <3 x float> @_Z6vload3mPU3AS1Kf(i64 %id, ${GLOBAL} %in); %c = call <3 x float> @_Z5clampDv3_fff(<3 x float> %v, float 0.0, float 4.0); %same = call <3 x i32> @_Z7isequalDv3_fS_(<3 x float> %v, <3 x float> %c); %last = extractelement <3 x i32> %same, i32 2; %sign = sitofp i32 %last to float; %length = call float @_Z6lengthDv3_f(<3 x float> %c); %r = fmul float %length, %sign`;
  const outputs = results('float', 'float', body, [-1, 9, 3], { workgroupSize: [1, 1, 1] });
  expect(outputs.map(([first]) => first)).toEqual([-5, -5]);
});

test('a workgroup of several waves scans together, and knows its place in the grid', () => {
  const values = Array.from({ length: 200 }, (_, at) => at % 7);
  const body = `%sum = call i32 @_Z29work_group_scan_inclusive_addi(i32 %x); %groups = call i64 @_Z14get_num_groupsj(i32 0); %n = trunc i64 %groups to i32; %r = mul i32 %sum, %n`;
  const expected = values.map((_, at) => 2 * values.slice(at - (at % 100), at + 1).reduce((a, b) => a + b));
  const grid = { workgroupSize: [100, 1, 1], workgroups: [2, 1, 1] } as const;
  expect(results('i32', 'i32', body, values, grid)).toEqual([expected, expected]);
});

test('a fault inside a built-in is reported at its call', () => {
  const body = `%r = call float @_Z10vload_halfmPU3AS1KDh(i64 99, ${GLOBAL} %in)`;
  expect(() => results('float', 'float', body, [1])).toThrow(
    expect.objectContaining({ instruction: expect.stringContaining('vload_half') }),
  );
});

describe('what is no built-in stays a call', () => {
  test.each([
    ['an unknown name', '%r = call float @_Z6tgammaf(float %x)'],
    ['a known name with the wrong parameters', '%r = call float @_Z5ldexpff(float %x, float %x)'],
    ['a known name with the wrong result', '%d = call double @_Z3sinf(float %x); %r = fptrunc double %d to float'],
    ['parameters that do not agree', '%r = call float @_Z4fmaxfd(float %x, double 1.0)'],
  ])('%s, and the figures say that they are guesses', (_, body) => {
    expect(compileToGcn(kernel('float', 'float', body))).toMatch(/NumVgprs: \d+ \(a guess: @_Z\w+ has no body\)/);
    expect(() => results('float', 'float', body, [1])).toThrow('has no body');
  });

  test('a C++ function that only shares a name with one', () => {
    const text =
      'declare i32 @_Z3minii(i32, i32)\ndefine i32 @f() {\n%r = call i32 @_Z3minii(i32 1, i32 2)\nret i32 %r\n}';
    expect(() => runIr(text)).toThrow('has no body');
  });
});
