cbuffer Scene : register(b0) {
  float2 resolution;
  float tilt;
  float3 sunDirection;
  float3 cloudColour;
};

float4 main(float4 position : SV_Position)
    : SV_Target {
  float2 s = (2 * position.xy - resolution)
           / (0.56 * resolution.y);
  float2 p = float2(0.94 * s.x - 0.34 * s.y,
                    -0.34 * s.x - 0.94 * s.y);
  float pixel = 3.6 / resolution.y;
  float3 sun = normalize(sunDirection);
  float3 axis = float3(0, cos(tilt), sin(tilt));
  float r = length(p);

  float star = frac(
      437.5 * sin(dot(s, float2(912.7, 371.3))));
  float3 colour = float3(0.02, 0.03, 0.08)
      + float3(0.1, 0.1, 0.22) * exp(1 - r * r * 0.7) * 0.5
      + saturate(star * 200 - 199.2);

  float front = -9;
  [branch] if (r < 1) { // The planet.
    front = sqrt(1 - r * r);
    float3 n = float3(p, front);
    float y = dot(n, axis);
    y += 0.012 * sin(9 * n.x + 21 * y);
    float band = sin(13 * y) + 0.5 * sin(31 * y);
    float3 cloud = cloudColour
        + band * float3(0.05, 0.08, 0.1);
    float light = sqrt(saturate(dot(n, sun)));
    float3 lit = cloud * light + 0.03;
    colour = lerp(colour, lit,
                  saturate((1 - r) / pixel));
  }

  float3 q = float3(p, -p.y * axis.y / axis.z);
  float d = length(q);
  [branch] if (d > 1.3 && d < 2.3 && q.z > front) {
    float dust = 0.7 + 0.14 * sin(23 * d)
                     + 0.08 * sin(51 * d);
    dust *= smoothstep(0.02, 0.07, abs(d - 1.9));
    dust *= smoothstep(0.5, 0.42, abs(d - 1.8));
    float along = min(dot(q, sun), 0);
    float miss = length(q - along * sun);
    float shade = smoothstep(0.94, 1.06, miss);
    float3 ice = float3(1, 0.9, 0.78);
    colour = lerp(colour, ice * shade + 0.04, dust);
  }
  return float4(colour, 1);
}
