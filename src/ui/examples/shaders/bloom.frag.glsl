#version 450
// Vulkan: fold-spec-constants settles TAPS, and the loop then unrolls. Try the flag -spec TAPS=9.

layout(constant_id = 0) const int TAPS = 5;

layout(set = 0, binding = 0) uniform sampler2D scene;

layout(push_constant) uniform Settings {
  float threshold;
  float strength;
} settings;

layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 colour;

void main() {
  vec3 glow = vec3(0.0);
  for (int i = 0; i < TAPS; i++) {
    float angle = 6.2832 * (float(i) + 0.5) / float(TAPS);
    vec3 tap = textureLod(scene, uv + 0.03 * vec2(cos(angle), sin(angle)), 3.0).rgb;
    glow += max(tap - settings.threshold, 0.0);
  }
  colour = texture(scene, uv) + vec4(2.0 * settings.strength * glow / float(TAPS), 0.0);
}
