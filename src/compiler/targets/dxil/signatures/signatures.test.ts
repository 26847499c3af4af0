import { expect, test } from 'vitest';
import { compileHlsl } from '../../../../testing/shaders/hlsl-runs.ts';
import { hasFlag } from '../container/features.ts';
import { readShader, type SignatureElement } from '../shader.ts';

const shaderOf = (stage: string, text: string) => readShader(compileHlsl(`[shader("${stage}")] ${text}`));

const places = (elements: readonly SignatureElement[]) =>
  elements.map((each) => `${each.name}${each.semanticIndices[0]} ${each.startRow}.${each.startColumn}`);

// The expected places are those that DXC gives.
test('packs by interpolation, keeps distances to rows of their own, and system values out of arrays', () => {
  const { inputs, outputs } = shaderOf(
    'vertex',
    `void main(float p : P, uint id : SV_VertexID, out float2 t : T0, out float c0 : SV_ClipDistance0,
      out float4 q : sv_position, out float3 c1 : SV_CullDistance0, out uint u[2] : U,
      out uint v : SV_RenderTargetArrayIndex, out nointerpolation float f : F, out float2 c2 : SV_ClipDistance1,
      out float2 t1 : T1, out centroid float z : Z) {
      t = t1 = c2 = p; c0 = f = z = p; q = p; c1 = p; u[0] = u[1] = v = id;
    }`,
  );
  expect(places(inputs)).toEqual(['P0 0.0', 'SV_VertexID0 1.0']);
  expect(places(outputs)).toEqual([
    'T0 0.0',
    'SV_ClipDistance0 1.0',
    'SV_Position0 2.0',
    'SV_CullDistance0 1.1',
    'U0 3.0',
    'SV_RenderTargetArrayIndex0 5.0',
    'F0 3.1',
    'SV_ClipDistance1 6.0',
    'T1 0.2',
    'Z0 7.0',
  ]);
});

test('reads some system values by operations, and gives each render target its own element', () => {
  const shader = shaderOf(
    'pixel',
    `void main(uint coverage : SV_Coverage, bool front : SV_IsFrontFace, uint a : A, uint s : SV_SampleIndex,
      uint view : SV_ViewID, out float4 colours[2] : SV_Target1, out float depth : SV_Depth) {
      colours[0] = coverage + s; colours[1] = view; depth = front + a;
    }`,
  );
  expect(places(shader.inputs)).toEqual(['SV_IsFrontFace0 0.0', 'A0 1.0', 'SV_SampleIndex0 -1.-1']);
  expect(places(shader.outputs)).toEqual(['SV_Target1 1.0', 'SV_Target2 2.0', 'SV_Depth0 -1.-1']);
  expect(hasFlag(shader, 'viewId')).toBe(true);
  // Only the second target depends on the view.
  expect(shader.viewIdState.slice(0, 3)).toEqual([5, 12, 0xf00]);
});

test('records the components that are used, and dependence through a branch', () => {
  const { inputs, viewIdState } = shaderOf(
    'pixel',
    `float2 main(float4 a : A) : SV_Target {
      float2 r = float2(a.x, 0);
      [branch] if (a.w > 0) r.y = 1;
      return r;
    }`,
  );
  expect(inputs[0].used).toBe(0b1001);
  expect(viewIdState).toEqual([4, 2, 0b01, 0, 0, 0b10]);
});

test.each([
  ['float4 main(uint i : SV_VertexID) : SV_Target', 'invalid for the inputs of a pixel shader'],
  ['float4 main() : COLOR', 'a colour goes to SV_Target'],
  ['float4 main(float x : SV_Nothing) : SV_Target', 'is no system value'],
  ['float4 main(float2 p : SV_Position) : SV_Target', 'SV_Position must be float4'],
  ['float4 main(float a[2] : A0, float b : a1) : SV_Target', 'a1 is used twice'],
  ['float4 main(float4 a[32] : A, uint b : B) : SV_Target', 'there is no room for B'],
  ['float4 main() : SV_Target8', 'indices up to 7'],
  ['float main(float4 p : SV_Position) : SV_DepthLessEqual', 'centroid or sample'],
])('refuses %s', (head, message) => {
  expect(() => shaderOf('pixel', `${head} { return 0; }`)).toThrow(message);
});
