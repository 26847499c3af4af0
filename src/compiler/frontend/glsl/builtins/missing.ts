// Names that people may well write, and that we do not have.

const UNSUPPORTED: readonly (readonly [RegExp, string])[] = [
  [/^(atomic_uint|atomicCounter)/, "atomic counters are not supported; use atomicAdd on a 'buffer'"],
  [/^sparse(Tex|Image)/, 'sparse textures are not supported'],
  [/^(rayQuery|accelerationStructure|traceRay)/, 'ray tracing is not supported'],
  [/^debugPrintf/, 'debugPrintfEXT is not supported'],
  [
    /^gl_(DepthRange|Light(Source|Model)|(Front|Back)(Material|Light\w*Product)|Fog|TextureMatrix|ClipPlane)$/,
    "this part of OpenGL's built-in state is not supported; declare a uniform of your own in its place",
  ],
];

// prettier-ignore
const FROM_HLSL: ReadonlyMap<string, string> = new Map(Object.entries({
  float2: 'vec2', float3: 'vec3', float4: 'vec4', float3x3: 'mat3', float4x4: 'mat4', lerp: 'mix', frac: 'fract', fmod: 'mod',
  atan2: 'atan', rsqrt: 'inversesqrt', ddx: 'dFdx', ddy: 'dFdy', saturate: 'clamp(x, 0.0, 1.0)', mul: '*',
}));

/** What three.js declares before a ShaderMaterial's text, less the names that anyone might use. */
// prettier-ignore
const FROM_THREE: ReadonlyMap<string, string> = new Map(Object.entries({
  modelMatrix: 'mat4', modelViewMatrix: 'mat4', projectionMatrix: 'mat4', viewMatrix: 'mat4', normalMatrix: 'mat3', cameraPosition: 'vec3',
}));

export function whyMissing(name: string): string | undefined {
  const type = FROM_THREE.get(name);
  if (type) return `'${name}' is not declared; three.js would add 'uniform ${type} ${name};'`;
  const own = FROM_HLSL.get(name);
  if (own) return `'${name}' is HLSL; GLSL has '${own}'`;
  return name === 'iGlobalTime'
    ? "'iGlobalTime' is now called 'iTime'"
    : UNSUPPORTED.find(([sign]) => sign.test(name))?.[1];
}
