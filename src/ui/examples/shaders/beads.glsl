// A Shadertoy shader: paste any `mainImage` in its place. Drag iTime in the Picture view.

const int BEADS = 5;

mat2 turn(float angle) {
  float c = cos(angle), s = sin(angle);
  return mat2(c, s, -s, c);
}

// How far along the ray the sphere is, or a negative number for a miss.
float hitSphere(vec3 origin, vec3 ray, vec4 sphere) {
  vec3 offset = origin - sphere.xyz;
  float along = dot(offset, ray);
  float gap = along * along - dot(offset, offset) + sphere.w * sphere.w;
  return gap < 0.0 ? -1.0 : -along - sqrt(gap);
}

vec4 bead(int index) {
  float phase = float(index) * 6.2832 / float(BEADS);
  vec2 place = turn(phase + 0.4 * iTime) * vec2(1.3, 0.0);
  return vec4(place.x, 0.45 + 0.7 * abs(sin(iTime + phase)), place.y, 0.45);
}

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
  vec2 uv = (2.0 * fragCoord - iResolution.xy) / iResolution.y;
  vec3 eye = vec3(0.0, 1.6, 4.2), ray = normalize(vec3(uv, -2.2));
  ray.yz = turn(-0.22) * ray.yz;
  vec3 sun = normalize(vec3(0.5, 0.8, 0.4));
  vec3 sky = mix(vec3(0.9, 0.8, 0.7), vec3(0.2, 0.4, 0.8), clamp(3.0 * ray.y, 0.0, 1.0));

  float depth = ray.y < 0.0 ? -eye.y / ray.y : 1e4;
  vec2 tile = floor(eye.xz + depth * ray.xz);
  vec3 normal = vec3(0.0, 1.0, 0.0), paint = vec3(0.3 + 0.3 * mod(tile.x + tile.y, 2.0));
  for (int i = 0; i < BEADS; i++) {
    float t = hitSphere(eye, ray, bead(i));
    if (t > 0.0 && t < depth) {
      depth = t;
      normal = normalize(eye + t * ray - bead(i).xyz);
      paint = 0.5 + 0.45 * cos(1.3 * float(i) + vec3(0.0, 2.0, 4.0));
    }
  }

  float light = max(dot(normal, sun), 0.0);
  for (int i = 0; i < BEADS && light > 0.0; i++) {
    if (hitSphere(eye + depth * ray + 0.01 * normal, sun, bead(i)) > 0.0) light = 0.0;
  }
  vec3 colour = paint * (0.2 + light) + light * pow(max(dot(reflect(ray, normal), sun), 0.001), 40.0);
  fragColor = vec4(sqrt(mix(sky, colour, exp(-0.004 * depth * depth))), 1.0);
}
