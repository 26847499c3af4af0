#version 330 core
// OpenGL: the uniforms are loose, and the outputs take locations in order.

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;

uniform mat4 model;
uniform mat4 viewProjection;
uniform vec3 lightDirection;
uniform float ambient = 0.15;

out float brightness;

void main() {
  // An inverse for every vertex: see what it costs, and pass it in instead.
  vec3 turned = transpose(inverse(mat3(model))) * normal;
  brightness = ambient + max(dot(normalize(turned), lightDirection), 0.0);
  gl_Position = viewProjection * (model * vec4(position, 1.0));
}
