#version 300 es
// WebGL 2: each pixel takes the colour of the nearest of some wandering points.
precision highp float;
precision highp int;

uniform vec2 resolution;
uniform float time;

out vec4 colour;

vec3 random(ivec2 cell) {
  uint bits = uint(cell.x) * 0x9e3779b1u ^ uint(cell.y) * 0x85ebca6bu;
  bits = (bits ^ bits >> 15) * 0x2c1b3c6du;
  return vec3(uvec3(bits >> 2, bits >> 12, bits >> 22) & 1023u) / 1023.0;
}

void main() {
  vec2 p = 6.0 * gl_FragCoord.xy / resolution.y;
  float nearest = 9.0, second = 9.0;
  vec3 paint = vec3(0.0);
  for (int y = -1; y <= 1; y++) {
    for (int x = -1; x <= 1; x++) {
      ivec2 cell = ivec2(p) + ivec2(x, y);
      vec3 seed = random(cell + 7);
      float d = distance(p, vec2(cell) + 0.5 + 0.35 * sin(time + 6.2832 * seed.xy));
      second = min(second, max(d, nearest));
      if (d < nearest) {
        nearest = d;
        paint = 0.3 + 0.7 * seed;
      }
    }
  }
  colour = vec4(paint * smoothstep(0.0, 0.08, second - nearest) * (1.0 - 0.4 * nearest), 1.0);
}
