cbuffer Scene : register(b0) {
  float2 resolution;
  float time;
  float sunHeight;
  float3 glowColour;
  float3 nightColour;
};

// A triangle wave, for sharp crests.
float crest(float x) {
  return abs(frac(x) - 0.5);
}

float3 sky(float2 p) {
  float3 c = lerp(glowColour, nightColour,
                  smoothstep(-0.1, 0.62, p.y));
  float d = length(p - float2(0.2, sunHeight));
  c += float3(1, 0.55, 0.25) * 0.5 * exp(-5 * d);
  float disc = smoothstep(0.066, 0.06, d);
  return lerp(c, float3(1, 0.97, 0.85), disc);
}

float4 main(float4 position : SV_Position)
    : SV_Target {
  float2 p = position.xy / resolution.y;
  p.x -= 0.5 * resolution.x / resolution.y;
  p.y = 0.66 - p.y;

  // The lake is a mirror with ripples.
  float depth = max(-p.y, 0);
  [branch] if (depth > 0) {
    float w = 14 / (depth + 0.1) + time;
    float ripple = sin(w + 2 * sin(9 * p.x));
    p.x += 0.05 * depth * sin(2.3 * w);
    p.y = depth * (1 + 0.09 * ripple);
  }

  float3 colour = sky(p);
  [loop] for (int i = 0; i < 4; i++) {
    float x = p.x * (1.1 + 0.3 * i) + 1.37 * i;
    float top = 0.6 * crest(x + 0.3)
              + 0.22 * crest(2.7 * x)
              + 0.08 * crest(7.3 * x) + 0.3;
    top *= 0.42 - 0.1 * i;
    float mist = saturate(1 - p.y / top);
    float3 rock = lerp(glowColour, nightColour * 0.5,
                       0.5 + 0.16 * i - 0.2 * mist);
    float cover = (top - p.y) * resolution.y;
    colour = lerp(colour, rock, saturate(cover));
  }
  colour = lerp(colour, nightColour, 1.3 * depth);
  return float4(colour, 1);
}
