#version 450
#extension GL_KHR_shader_subgroup_arithmetic : require
// Vulkan: each wave sums its own lanes, and then adds the totals of the waves before it.

layout(local_size_x = 128) in;

layout(binding = 0) readonly buffer Values { uint values[]; };
layout(binding = 1) writeonly buffer Sums { uint sums[]; };

shared uint totals[gl_WorkGroupSize.x / 32];

void main() {
  uint index = gl_GlobalInvocationID.x;
  uint sum = subgroupInclusiveAdd(values[index]);
  if (gl_SubgroupInvocationID == gl_SubgroupSize - 1) totals[gl_SubgroupID] = sum;
  barrier();
  for (uint wave = 0; wave < gl_SubgroupID; wave++) sum += totals[wave];
  sums[index] = sum;
}
