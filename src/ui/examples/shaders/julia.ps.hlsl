cbuffer View : register(b0) {
  float2 resolution;
  float2 seed;
  float zoom;
  uint limit;
};

float4 main(float4 position : SV_Position)
    : SV_Target {
  float2 z = 2 * position.xy - resolution;
  z /= resolution.y * zoom;
  [loop] for (uint i = 0; i < limit; i++) {
    z = float2(z.x * z.x - z.y * z.y,
               2 * z.x * z.y) + seed;
    float size = dot(z, z);
    if (size > 64) {
      // How late it escaped, between rounds.
      float n = i + 3 - log2(log2(size));
      float t = saturate(n / limit);
      float3 phase = float3(3.3, 3.8, 4.5);
      float3 c = 0.55 + 0.45 * cos(phase + 5.5 * t);
      return float4(c * saturate(0.3 + 7 * t), 1);
    }
  }
  return float4(0.05, 0.02, 0.1, 1);
}
