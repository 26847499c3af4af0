// WebGL 1: no #version, loose uniforms, a varying and gl_FragColor. Drop an image on the picture.
precision mediump float;

uniform sampler2D u_image;
uniform vec2 u_centre;
uniform float u_time;

varying vec2 v_uv;

void main() {
  vec2 outwards = v_uv - u_centre;
  float radius = length(outwards) + 0.001;
  float wave = sin(50.0 * radius - 4.0 * u_time) * exp(-3.0 * radius);
  vec3 colour = texture2D(u_image, v_uv + 0.02 * wave * outwards / radius).rgb;
  gl_FragColor = vec4(colour * (1.0 + 0.4 * wave), 1.0);
}
