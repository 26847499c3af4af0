RWTexture2D<float4> Window : register(u0);
cbuffer Glass : register(b0) {
  float panes;
  float lead;
  float hue;
};

float2 random(int2 cell) {
  uint h = cell.x * 7919 + cell.y * 104729 + 77;
  h = (h ^ h >> 7) * 0x9e3779b1;
  h = (h ^ h >> 15) * 0x9e3779b1;
  return uint2(h >> 20, h >> 8 & 4095) / 4096.0;
}

[numthreads(8, 8, 1)]
void main(uint2 id : SV_DispatchThreadID) {
  float2 size;
  Window.GetDimensions(size.x, size.y);
  float2 p = (2 * id + 1 - size) / size.y;

  // Twelve mirrors make a rose of any pattern.
  float r = length(p);
  float turn = atan2(p.y, p.x) * 0.95493;
  float a = abs(frac(turn) - 0.5) * 1.0472;
  float2 q = panes * r * float2(cos(a), sin(a));

  float first = 9, second = 9;
  float2 pane = 0;
  [loop] for (uint i = 0; i < 9; i++) {
    int2 cell = floor(q) + int2(i % 3, i / 3) - 1;
    float2 jitter = random(cell);
    float d = distance(q, cell + 0.15 + 0.7 * jitter);
    second = min(second, max(d, first));
    if (d < first) {
      first = d;
      pane = jitter;
    }
  }

  float t = hue + 0.45 * pane.x + 0.55 * r;
  float3 glass = 0.55 + 0.45 * cos(
      6.283 * (t + float3(0, 0.18, 0.42)));
  glass *= 1.25 - 0.7 * first;
  float gap = min(second - first, (0.97 - r) * panes);
  float open = smoothstep(0.5 * lead, lead, gap);
  Window[id] = float4(lerp(0.06, glass, open), 1);
}
