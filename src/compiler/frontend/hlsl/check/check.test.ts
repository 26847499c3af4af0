import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { hlslErrors, readHlsl } from '../../../../testing/shaders/hlsl.ts';
import type { HlslOptions } from '../index.ts';
import { hover } from '../index.ts';

const VALUES =
  'bool b; int i; uint u; float f; double d; half h; min16float m; int64_t l; float3 f3; float4 f4; int2 i2; float4x3 m43;';

/** What `auto` makes of the expression, with its value if that is constant. */
function resultOf(expression: string, declarations = '', options: HlslOptions = {}) {
  const { analysis, diagnostics } = readHlsl(
    `${declarations} void test() { ${VALUES}\nconst auto x = ${expression}; }`,
    options,
  );
  expect(diagnostics.filter(({ severity }) => severity === 'error')).toEqual([]);
  return hover(analysis, { line: 2, column: 12 })?.code.replace(/^const | x\b/g, '');
}

it.each(['templates', 'material'])('accepts the fixture %s', (name) => {
  const { diagnostics, profile } = readHlsl(readFileSync(new URL(`../fixtures/${name}.hlsl`, import.meta.url), 'utf8'));
  expect(diagnostics).toEqual([]);
  expect(profile).toMatch(/^[cp]s_6_6$/);
});

describe('types and constants', () => {
  it.each([
    ['i + u', 'uint'],
    ['l + u', 'uint64_t'],
    ['b + b', 'int'],
    ['m * 2.5 + i', 'min16float'],
    ['m * 2.5f', 'float'],
    ['h + i', 'float'],
    ['(b ? 1 : 2.5) * h', 'half'],
    ['f3 < f4', 'bool3'],
    ['1 << u', 'uint'],
    ['mul(f4, m43)', 'float3'],
    ['mul(m43, f3)', 'float4'],
    ['transpose(m43)[0]', 'float4'],
    ['m43._11_42', 'float2'],
    ['sqrt(i2)', 'float2'],
    ['max(i2, 0.5)', 'float2'],
    ['abs(d)', 'double'],
    ['(2000000000 + 2000000000) / 4', 'int = 1000000000'],
    ['16777217.0 - 16777216.0', 'float = 1'],
    ['-7 / 2u', 'uint = 2147483644'],
    ['1u << 33', 'uint = 2'],
    ['asuint(1.0f)', 'uint = 1065353216'],
    ['(int)pow(10, 3)', 'int = 1000'],
    ['int3(1.5.xx, true).zyx * 2', 'int3 = { 2, 2, 2 }'],
    ['((int2x2)int3x3(1, 2, 3, 4, 5, 6, 7, 8, 9))[1]', 'int2 = { 4, 5 }'],
    ['sizeof(double3[2])', 'uint = 48'],
  ])('%s is %s', (expression, result) => expect(resultOf(expression)).toBe(result));

  it.each([
    ['enum E { A = 1, B = 2 };', 'A | B', 'E = 3'],
    ['enum E : uint { A = 1 };', 'A - 2', 'int = -1'],
    ['template <typename T> T same(T a);', 'same(0xFFFFFFFF)', 'int'],
    ['struct S { struct { float2 a; }; };', '((S)0).a', 'float2'],
    ['template <typename T, int N = 3> static const T many = N / (T)2;', 'many<float> + many<int>', 'float = 2.5'],
    ['', '(__decltype(i2 * f))1', 'float2 = { 1, 1 }'],
  ])('with %s, %s is %s', (declarations, expression, result) =>
    expect(resultOf(expression, declarations)).toBe(result),
  );

  it("drops the orientation of a matrix that is a template's argument", () => {
    const text =
      '#pragma pack_matrix(row_major)\ntemplate <typename T> struct B { T m; }; float2x2 a; B<float2x2> b; StructuredBuffer<float2x2> c;';
    expect(readHlsl(text).program?.globals.slice(1)).toMatchObject([
      { type: { isRowMajor: true } },
      { type: { fields: [{ type: { isRowMajor: false } }] } },
      { type: { element: { isRowMajor: false } } },
    ]);
  });

  it('passes no object to an intrinsic that a method calls', () => {
    const [method] = readHlsl('struct S { float f(float x) { return sin(x); } };').program!.functions;
    expect(method.body?.statements).toMatchObject([
      { value: { builtin: 'sin', arguments: [{ variable: { name: 'x' } }] } },
    ]);
  });

  it('gives literals 32 bits in HLSL 202x', () => {
    expect(resultOf('16777217.0 - 16777216.0', '', { version: '202x' })).toBe('float = 0');
    expect(resultOf('m * 2.5', '', { version: '202x' })).toBe('float');
  });

  it('leaves no 64-bit code behind a literal that is not constant', () => {
    const { program } = readHlsl('float f(bool b, int i) { return sqrt(b ? 1 : 2.5) * 2 + (-(b ? 3 : 4) / 2 > i); }');
    const scalars = new Set<unknown>();
    JSON.stringify(
      program,
      (key, value: unknown) => (key === 'scalar' && scalars.add(value), typeof value === 'bigint' ? 0 : value),
    );
    expect(scalars).toEqual(new Set(['bool', 'i32', 'f32']));
  });
});

describe('overloads', () => {
  it.each([
    ['int1 g(int a); int2 g(float a);', 'g(1)', 'int1'],
    ['int1 g(int a); int2 g(float a);', 'g(u)', 'int1'],
    ['int1 g(half a); int2 g(double a);', 'g(f)', 'int2'],
    ['int1 g(float2 a); int2 g(int3 a);', 'g(f3)', 'int2'],
    ['int1 g(float4 a); int2 g(int a);', 'g(f)', 'int1'],
    ['int1 g(float a); template <typename T> int2 g(T a);', 'g(f)', 'int1'],
    ['int1 g(float a); template <typename T> int2 g(T a);', 'g(i)', 'int2'],
    [
      'template <typename T> int1 g(T a); template <typename T, int N> vector<T, N + 1> g(vector<T, N> a);',
      'g(f3)',
      'float4',
    ],
    ['int1 max(float a, float b);', 'max(f, f)', 'float'],
    ['int1 max(float a, float b);', '::max(f, f)', 'int1'],
    ['int1 max(float a, float b, float c);', 'max(f, f, f)', 'int1'],
    ['struct S { int2 g(float a); }; struct T : S { S s; };', '((T)0).s.g(1)', 'int2'],
    ['int1 max(float a, float b);', 'max(f3, f3)', 'float3'],
    ['namespace n { struct S { int a; }; int3 g(S s); }', 'g((n::S)0)', 'int3'],
    [
      'template <bool B> struct If {}; template <> struct If<true> { using type = int2; }; ' +
        'template <typename T> typename If<sizeof(T) == 8>::type g(T a); template <typename T> int1 g(T a, typename If<sizeof(T) == 4>::type z = 0);',
      'g(d)',
      'int2',
    ],
  ])('%s %s', (declarations, call, result) => expect(resultOf(call, declarations)).toBe(result));
});

describe('errors', () => {
  it.each([
    ['f3 = i2;', "cannot convert from 'int2' to 'float3' in the assignment"],
    ['f3.w;', "invalid swizzle 'w' of a 'float3': it is out of bounds"],
    ['f3.xx = 1;', 'cannot assign to a swizzle that repeats a component'],
    ['float4(f3, i2);', "too many elements for 'float4': expected 4 elements, but found 5"],
    ['f & 1;', "the operator '&' needs integers, not a 'float'"],
    ['f3 && f3;', "the operands of '&&' must be scalars; for vectors use and()"],
    ['if (f3) {}', "the condition of 'if' must be a scalar, but is a 'float3'; use any() or all()"],
    ['saturat(f);', "use of undeclared identifier 'saturat'; did you mean 'saturate'?"],
    ['flaot x;', "unknown type name 'flaot'; did you mean 'float'?"],
    [
      'sincos(f, f, 1);',
      "no matching function for the call 'sincos(float, float, int)': argument 3 is written to, but is a temporary value",
    ],
    ['int a[i];', 'the size of an array must be a constant'],
    ['switch (i) { case 1: case 2 - 1: ; }', 'duplicate case value 1'],
    ['InterlockedAdd(i, 1);', 'the target of an atomic operation must be groupshared or in a writable resource'],
    ['int16_t s;', "the type 'int16_t' needs -enable-16bit-types"],
  ])('%s', (code, message) => expect(hlslErrors(`void test() { ${VALUES}\n${code} }`)).toEqual([`2: ${message}`]));

  it('finds a path without a return', () => {
    const errorsOf = (code: string) => hlslErrors(`enum E { A, B }; int f(E e) { ${code}\n}`);
    expect(errorsOf('if (e) return 1;')).toEqual(["2: control can reach the end of 'f', which must return a 'int'"]);
    expect(errorsOf('for (;;) { if (e) break; }')).toHaveLength(1);
    expect(errorsOf('while (true) { switch (e) { default: break; } }')).toEqual([]);
    expect(errorsOf('switch (e) { case A: case B: return 1; }')).toEqual([]);
  });

  it('recovers, and reports each fault once at its line', () => {
    const text = [
      'struct S { int a }',
      'float f(S s) {',
      'int x = (1 + ;',
      'x++',
      'return s.b + y * x;',
      '}',
      'int g( { }',
      'static float z = f();',
    ];
    expect(hlslErrors(text.join('\n')).map((error) => parseInt(error))).toEqual([1, 1, 3, 4, 5, 5, 7, 8]);
  });

  it('checks a function template for an explicit instantiation', () => {
    const errorsOf = (code: string) =>
      hlslErrors(`template <int N> void f() { _Static_assert(N < 4, "big"); }\n${code}`);
    expect(errorsOf('template void f<3>();')).toEqual([]);
    expect(errorsOf('template void f<17>();')).toEqual(['1: static assertion failed: "big"']);
    expect(errorsOf('template int f<3>();')).toEqual(["2: no template 'f' matches this instantiation"]);
  });

  it('lets nothing that it could not check through', () => {
    expect(hlslErrors('template <typename T> int g() { return 1; }\nint f() { return g<RayQuery<0> >(); }')).toEqual([
      '2: this depends on a type that is not supported',
    ]);
  });

  it('assigns to an assignment and through a cast, unless the place has effects', () => {
    const errorsOf = (code: string) => hlslErrors(`void f(int i, float a[4], float b[2], float c[2][2]) { ${code} }`);
    expect(errorsOf('++(++(a[i] = 1)); (float[2])a = b;')).toEqual([]);
    for (const code of ['++(a[i++] = 1);', '(i++)++;', '(float[1])c[i++] = (float[1])b;']) {
      expect(errorsOf(code)).toEqual(['1: cannot assign to a temporary value']);
    }
  });

  it('keeps to the version', () => {
    const old =
      'struct A { int a; }; struct B { int b; }; int f(A a) { B b = a; for (int i = 0; i < 2; i++) {} return i; }';
    expect(hlslErrors(old, { version: '2018' })).toEqual([]);
    expect(hlslErrors(old)).toHaveLength(2);
  });

  it('gives each 16-bit component of a matrix four bytes of a constant buffer', () => {
    const { analysis } = readHlsl('cbuffer C { row_major half3x2 m;\nuint after; };', { has16BitTypes: true });
    expect(hover(analysis, { line: 2, column: 7 })?.meaning).toBe('In C: offset 40 (c2.z), 4 bytes.');
  });

  it('warns of a truncation', () => {
    expect(readHlsl('float2 f(float3 v) { return v; }').diagnostics).toMatchObject([
      { severity: 'warning', message: "implicit truncation from 'float3' to 'float2'" },
    ]);
  });
});

describe('entry points', () => {
  const PAIR =
    'struct V { float4 p : SV_Position; }; V VS(uint i : SV_VertexID) { return (V)i; }\nfloat4 PS(V v) : SV_Target { return v.p; }';

  it('lists them if several fit, and lets the profile or the name decide', () => {
    expect(hlslErrors(PAIR)).toEqual([
      '2: there are several entry points, so choose one with -E: VS (vertex), PS (pixel)',
    ]);
    expect(readHlsl(PAIR, { profile: 'vs_6_0' }).program?.entry?.function.name).toBe('VS');
    expect(readHlsl(PAIR, { entry: 'PS' }).profile).toBe('ps_6_6');
  });

  it('compiles plain functions if there is none', () => {
    expect(readHlsl('int main(int a) { return a; } int g() { return 1; }').program).toMatchObject({
      entry: undefined,
      functions: [{}, {}],
    });
  });

  it('raises the model for what the entry uses, and tells the preprocessor the stage', () => {
    const text =
      '[numthreads(__SHADER_TARGET_STAGE, __SHADER_TARGET_MINOR, 1)] void run() { Barrier(ALL_MEMORY, GROUP_SYNC); }';
    expect(readHlsl(text)).toMatchObject({ profile: 'cs_6_8', program: { entry: { groupSize: [5, 8, 1] } } });
  });

  it('refuses other stages and ray queries only where the entry reaches them', () => {
    const shared = `RaytracingAccelerationStructure scene; struct V { float4 p : SV_Position; };
      bool hits() { RayQuery<RAY_FLAG_NONE> q; RayDesc ray = (RayDesc)0; q.TraceRayInline(scene, 0, 0xff, ray); return q.Proceed(); }
      [maxvertexcount(3)] void GS(triangle V v[3], inout TriangleStream<V> s) { s.Append(v[0]); }
      float4 PS() : SV_Target { if (TRACES) return hits(); return 0; }`;
    expect(hlslErrors(shared, { defines: ['TRACES=0'] })).toEqual([]);
    expect(hlslErrors(shared, { defines: ['TRACES=1'] })).toEqual(['2: ray queries are not supported']);
    expect(hlslErrors(shared, { defines: ['TRACES=0'], entry: 'GS' })[0]).toMatch(
      /^3: geometry shaders are not supported/,
    );
  });
});
