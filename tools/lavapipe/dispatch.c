// dispatch SHADER.spv GROUPS < input > output
// Runs a compute shader on the first Vulkan device. The input is bindings 0 (storage) and 2 (uniform) and the push
// constants. The output is binding 1, which is as long and starts as zeros.

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <vulkan/vulkan.h>

#define MUST(call) if ((call) != VK_SUCCESS) { fprintf(stderr, "failed: %s\n", #call); exit(1); }
#define INFO(Type, TYPE, ...) (&(Type){.sType = VK_STRUCTURE_TYPE_##TYPE, __VA_ARGS__})

enum { BINDINGS = 3, PUSHED_BYTES = 128 };
static uint32_t code[1 << 18], input[1 << 12];

static VkDevice openDevice(void) {
  VkInstance instance;
  MUST(vkCreateInstance(INFO(VkInstanceCreateInfo, INSTANCE_CREATE_INFO,
      .pApplicationInfo = INFO(VkApplicationInfo, APPLICATION_INFO, .apiVersion = VK_API_VERSION_1_2)), NULL, &instance));
  VkPhysicalDevice physical = NULL;
  vkEnumeratePhysicalDevices(instance, &(uint32_t){1}, &physical);
  MUST(physical ? VK_SUCCESS : VK_ERROR_UNKNOWN);
  VkPhysicalDeviceFeatures2 *features = INFO(VkPhysicalDeviceFeatures2, PHYSICAL_DEVICE_FEATURES_2,
      .pNext = INFO(VkPhysicalDeviceVulkan11Features, PHYSICAL_DEVICE_VULKAN_1_1_FEATURES,
          .pNext = INFO(VkPhysicalDeviceVulkan12Features, PHYSICAL_DEVICE_VULKAN_1_2_FEATURES)));
  vkGetPhysicalDeviceFeatures2(physical, features);
  VkDevice device;
  MUST(vkCreateDevice(physical, INFO(VkDeviceCreateInfo, DEVICE_CREATE_INFO, .pNext = features, .queueCreateInfoCount = 1,
      .pQueueCreateInfos = INFO(VkDeviceQueueCreateInfo, DEVICE_QUEUE_CREATE_INFO, .queueCount = 1,
          .pQueuePriorities = &(float){1})), NULL, &device));
  return device;
}

// Lavapipe has one type of memory, which the host sees.
static void *bindBuffer(VkDevice device, VkDescriptorSet set, const VkDescriptorSetLayoutBinding *at, size_t size) {
  VkBuffer buffer;
  VkDeviceMemory memory;
  void *contents;
  MUST(vkCreateBuffer(device, INFO(VkBufferCreateInfo, BUFFER_CREATE_INFO, .size = size,
      .usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT), NULL, &buffer));
  MUST(vkAllocateMemory(device, INFO(VkMemoryAllocateInfo, MEMORY_ALLOCATE_INFO, .allocationSize = size), NULL, &memory));
  MUST(vkBindBufferMemory(device, buffer, memory, 0));
  MUST(vkMapMemory(device, memory, 0, size, 0, &contents));
  vkUpdateDescriptorSets(device, 1, INFO(VkWriteDescriptorSet, WRITE_DESCRIPTOR_SET, .dstSet = set, .dstBinding = at->binding,
      .descriptorCount = 1, .descriptorType = at->descriptorType,
      .pBufferInfo = &(VkDescriptorBufferInfo){buffer, 0, size}), 0, NULL);
  return contents;
}

int main(int count, char **arguments) {
  FILE *file = count == 3 ? fopen(arguments[1], "rb") : NULL;
  MUST(file ? VK_SUCCESS : VK_ERROR_UNKNOWN);
  size_t codeSize = fread(code, 1, sizeof code, file), size = fread(input, 1, sizeof input, stdin);
  VkDevice device = openDevice();

  VkDescriptorSetLayoutBinding bindings[BINDINGS];
  VkDescriptorPoolSize sizes[BINDINGS];
  for (uint32_t at = 0; at < BINDINGS; at++) {
    VkDescriptorType type = at == 2 ? VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER : VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
    bindings[at] = (VkDescriptorSetLayoutBinding){at, type, 1, VK_SHADER_STAGE_COMPUTE_BIT};
    sizes[at] = (VkDescriptorPoolSize){type, 1};
  }
  VkDescriptorSetLayout setLayout;
  VkDescriptorPool pool;
  VkDescriptorSet set;
  MUST(vkCreateDescriptorSetLayout(device, INFO(VkDescriptorSetLayoutCreateInfo, DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
      .bindingCount = BINDINGS, .pBindings = bindings), NULL, &setLayout));
  MUST(vkCreateDescriptorPool(device, INFO(VkDescriptorPoolCreateInfo, DESCRIPTOR_POOL_CREATE_INFO, .maxSets = 1,
      .poolSizeCount = BINDINGS, .pPoolSizes = sizes), NULL, &pool));
  MUST(vkAllocateDescriptorSets(device, INFO(VkDescriptorSetAllocateInfo, DESCRIPTOR_SET_ALLOCATE_INFO,
      .descriptorPool = pool, .descriptorSetCount = 1, .pSetLayouts = &setLayout), &set));
  memcpy(bindBuffer(device, set, &bindings[0], size), input, size);
  void *output = memset(bindBuffer(device, set, &bindings[1], size), 0, size);
  memcpy(bindBuffer(device, set, &bindings[2], size), input, size);

  VkPipelineLayout layout;
  VkShaderModule module;
  VkPipeline pipeline;
  MUST(vkCreatePipelineLayout(device, INFO(VkPipelineLayoutCreateInfo, PIPELINE_LAYOUT_CREATE_INFO, .setLayoutCount = 1,
      .pSetLayouts = &setLayout, .pushConstantRangeCount = 1,
      .pPushConstantRanges = &(VkPushConstantRange){VK_SHADER_STAGE_COMPUTE_BIT, 0, PUSHED_BYTES}), NULL, &layout));
  MUST(vkCreateShaderModule(device, INFO(VkShaderModuleCreateInfo, SHADER_MODULE_CREATE_INFO, .codeSize = codeSize,
      .pCode = code), NULL, &module));
  MUST(vkCreateComputePipelines(device, NULL, 1, INFO(VkComputePipelineCreateInfo, COMPUTE_PIPELINE_CREATE_INFO,
      .layout = layout, .stage = *INFO(VkPipelineShaderStageCreateInfo, PIPELINE_SHADER_STAGE_CREATE_INFO,
          .stage = VK_SHADER_STAGE_COMPUTE_BIT, .module = module, .pName = "main")), NULL, &pipeline));

  VkCommandPool commandPool;
  VkCommandBuffer commands;
  VkQueue queue;
  MUST(vkCreateCommandPool(device, INFO(VkCommandPoolCreateInfo, COMMAND_POOL_CREATE_INFO), NULL, &commandPool));
  MUST(vkAllocateCommandBuffers(device, INFO(VkCommandBufferAllocateInfo, COMMAND_BUFFER_ALLOCATE_INFO,
      .commandPool = commandPool, .commandBufferCount = 1), &commands));
  MUST(vkBeginCommandBuffer(commands, INFO(VkCommandBufferBeginInfo, COMMAND_BUFFER_BEGIN_INFO)));
  vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
  vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, layout, 0, 1, &set, 0, NULL);
  vkCmdPushConstants(commands, layout, VK_SHADER_STAGE_COMPUTE_BIT, 0, PUSHED_BYTES, input);
  vkCmdDispatch(commands, atoi(arguments[2]), 1, 1);
  MUST(vkEndCommandBuffer(commands));
  vkGetDeviceQueue(device, 0, 0, &queue);
  MUST(vkQueueSubmit(queue, 1, INFO(VkSubmitInfo, SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &commands), NULL));
  MUST(vkQueueWaitIdle(queue));
  fwrite(output, 1, size, stdout);
}
