import { describe, expect, it } from 'vitest';
import { readHlsl } from '../../../../testing/shaders/hlsl.ts';
import { completions, definition, hover, outline, references, rename, signatureHelp } from '../index.ts';

const HEADER = `#define SCALE(x) ((x) * gain)
struct Light { float power; float3 colour; float2 cone; float dim(float by) { return power * by; } };
cbuffer Frame : register(b1) { float gain; float3 eye; float2 jitter; Light sun; };
Texture2D<float4> albedo : register(t3, space2);
SamplerState smooth;
StructuredBuffer<Light> lights;
namespace noise { float hash(float x) { return x; } float hash(float2 p, uint seed = 1) { return p.x; } }
`;

/** `|` marks the caret. */
function at(marked: string) {
  const text = `#include "common.h"\n${marked}`;
  const lines = text.slice(0, text.indexOf('|')).split('\n');
  const { analysis } = readHlsl(text.replace('|', ''), {}, { 'common.h': HEADER });
  return [analysis, { line: lines.length, column: lines.at(-1)!.length + 1 }] as const;
}

const inBody = (code: string) => at(`float4 main(float2 uv : UV) : SV_Target {\n${code}\nreturn 0; }`);
const texts = (code: string) => completions(...inBody(code)).map(({ text }) => text);
const places = (spans: readonly { file?: string; line: number }[]) =>
  spans.map(({ file = 'main', line }) => `${file}:${line}`);

describe('hover', () => {
  it.each([
    ['u|v;', 'float2 uv : UV', ''],
    ['ji|tter;', 'float2 jitter', 'In Frame: offset 16 (c1.x), 8 bytes.'],
    [
      'sun.c|one;',
      'float2 Light::cone',
      'In a constant buffer: offset 16, 8 bytes. In a structured buffer: offset 16, 8 bytes.',
    ],
    ['alb|edo;', 'Texture2D<float4> albedo', 'Bound at t3, space 2.'],
    ['eye.x|y;', 'float2 xy', ''],
    ['noise::ha|sh(uv);', 'float noise::hash(float2 p, uint seed = 1)', ''],
    ['SCA|LE(1);', '#define SCALE(x) ((x) * gain)', ''],
    ['static const int n|[2] = { 1, 2 };', 'static const int n[2]', ''],
    ['const uint k = 3 << 2; k|;', 'const uint k = 12', ''],
    ['le|rp(1, 2, uv);', 'TN lerp(TN a, TN b, TN t)', 'a + t * (b - a). T is float or half.'],
    ['float broken = ; SCALE(ey|e.x);', 'float3 eye', 'In Frame: offset 4 (c0.y), 12 bytes.'],
  ])('%s', (code, shown, meaning) => {
    expect(hover(...inBody(code))).toMatchObject({ code: shown, meaning });
  });
});

describe('navigation', () => {
  it('goes to the chosen overload in another file, and to an included file', () => {
    expect(definition(...inBody('noise::h|ash(uv);'))).toMatchObject({ file: 'common.h', line: 7, column: 59 });
    expect(definition(at('|')[0], { line: 1, column: 12 })).toEqual({ file: 'common.h', line: 1, column: 1 });
  });

  it('finds uses within macros, and tells shadowed names apart', () => {
    expect(places(references(...inBody('SCALE(1) + ga|in;\n{ float gain = 1; }')))).toEqual([
      'main:3',
      'common.h:1',
      'common.h:3',
    ]);
  });

  it('outlines one file', () => {
    const [analysis] = inBody('|');
    expect(outline(analysis)).toMatchObject([{ name: 'main', kind: 'function', firstLine: 2, lastLine: 4 }]);
    expect(
      outline(analysis, 'common.h')
        .map(({ name, children }) => `${name}/${children.length}`)
        .join(' '),
    ).toBe('Light/4 Frame/4 albedo/0 smooth/0 lights/0 noise/2');
  });
});

describe('rename', () => {
  it('edits every file and macro', () => {
    const result = rename(...inBody('SCALE(1) + ga|in;'), 'volume');
    expect('edits' in result && places(result.edits.map(({ span }) => span))).toEqual([
      'main:3',
      'common.h:1',
      'common.h:3',
    ]);
  });

  it.each([
    ['ga|in;', 'other', "'gain' is also on line 1 of common.h, in code that is not compiled"],
    ['u|v;', 'eye', "'eye' is already declared"],
    ['u|v;', 'float3', "'float3' is reserved in HLSL"],
    ['u|v;', '2d', "'2d' is not a valid name"],
    ['sun.po|wer;', 'cone', "'cone' is already declared"],
    ['si|n(1);', 'sine', "'sin' is not declared in the source"],
    ['#define JOIN(a, b) a##b\nJOIN(u, v) + u|v;', 'st', "a macro makes the name 'uv' on line 4"],
  ])('refuses %s to %s', (code, name, refusal) => {
    expect(rename(...inBody(code), name)).toEqual({ refusal });
  });
});

describe('completion', () => {
  it('offers what follows a dot or a qualifier in unfinished code', () => {
    expect(texts('float x = lights[0].|')).toEqual(['power', 'colour', 'cone', 'dim']);
    expect(texts('if (max(1, uv.|')).toEqual(['x', 'y', 'xy', 'r', 'g', 'rg']);
    expect(texts('albedo.Sam|')).toContain('SampleLevel');
    expect(texts('noise::|')).toEqual(['hash']);
  });

  it('offers the names in scope, nearest first', () => {
    const offered = texts('float early; { float inner; }\n|\nfloat late;');
    expect(offered.slice(0, 2)).toEqual(['uv', 'early']);
    expect(offered).toEqual(expect.arrayContaining(['albedo', 'SCALE', 'saturate', 'float3', 'return']));
    expect(offered.filter((text) => text === 'late' || text === 'inner')).toEqual([]);
  });
});

describe('signature help', () => {
  it('follows the argument being typed, past constructors and brackets', () => {
    expect(signatureHelp(...inBody('noise::hash(float2(1, 2), (3 + |'))).toMatchObject({
      activeSignature: 1,
      activeParameter: 1,
    });
    expect(signatureHelp(...inBody('albedo.SampleLevel(smooth, uv, |'))?.signatures[0].code).toBe(
      'float4 SampleLevel(SamplerState sampler, float2 location, float level)',
    );
    expect(signatureHelp(...inBody('sin(1) + |'))).toBeUndefined();
  });
});
