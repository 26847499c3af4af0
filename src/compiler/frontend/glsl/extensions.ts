// The extensions that we have, and the macros that a source starts with. What an extension adds is there without
// asking.

import type { Pragma } from '../c-family/preprocess/preprocessor.ts';
import type { Reporter } from '../c-family/reporter.ts';
import type { Dialect } from './dialect.ts';

const named = (prefix: string, list: string): string[] => list.split(/\s+/).map((name) => prefix + name);

const EXTENSIONS: ReadonlySet<string> = new Set([
  ...named(
    'GL_ARB_',
    `arrays_of_arrays compute_shader conservative_depth cull_distance derivative_control draw_buffers draw_instanced
     enhanced_layouts explicit_attrib_location explicit_uniform_location fragment_coord_conventions fragment_layer_viewport
     gpu_shader5 gpu_shader_fp64 gpu_shader_int64 sample_shading separate_shader_objects shader_bit_encoding
     shader_draw_parameters shader_group_vote shader_image_load_store shader_image_size shader_stencil_export
     shader_storage_buffer_object shader_texture_image_samples shader_texture_lod shader_viewport_layer_array
     shading_language_420pack shading_language_include shading_language_packing sparse_texture_clamp
     texture_cube_map_array texture_gather texture_multisample texture_query_levels texture_query_lod texture_rectangle
     uniform_buffer_object vertex_attrib_64bit`,
  ),
  ...named(
    'GL_EXT_',
    `clip_cull_distance control_flow_attributes control_flow_attributes2 demote_to_helper_invocation device_group
     draw_buffers frag_depth fragment_shader_barycentric fragment_shading_rate gpu_shader5 multiview
     nonuniform_qualifier samplerless_texture_functions scalar_block_layout shader_16bit_storage shader_8bit_storage
     shader_atomic_int64 shader_explicit_arithmetic_types shader_image_load_formatted shader_io_blocks
     shader_non_constant_global_initializers shader_texture_lod terminate_invocation texture_array texture_buffer
     texture_cube_map_array texture_shadow_lod`,
  ),
  ...named('GL_EXT_shader_explicit_arithmetic_types_', 'int8 int16 int32 int64 float16 float32 float64'),
  ...named('GL_EXT_shader_subgroup_extended_types_', 'int8 int16 int64 float16'),
  ...named('GL_KHR_shader_subgroup_', 'arithmetic ballot basic clustered quad shuffle shuffle_relative vote'),
  ...named(
    'GL_OES_',
    `EGL_image_external EGL_image_external_essl3 sample_variables shader_image_atomic shader_io_blocks
     shader_multisample_interpolation standard_derivatives texture_3D texture_storage_multisample_2d_array`,
  ),
  ...named('GL_GOOGLE_', 'cpp_style_line_directive include_directive'),
  ...named('GL_AMD_gpu_shader_', 'half_float int16'),
  'GL_NV_shader_atomic_int64',
]);

/** As `-D` would give them. */
export function predefinedMacros({ family, version, isEs }: Dialect): string[] {
  return [
    `__VERSION__=${version}`,
    '__FILE__=0',
    'GL_FRAGMENT_PRECISION_HIGH',
    ...(isEs ? ['GL_ES'] : version >= 150 ? ['GL_core_profile'] : []),
    ...(family === 'Vulkan' ? ['VULKAN=100'] : []),
    ...(family === 'Shadertoy' ? ['HW_PERFORMANCE=0'] : []),
    ...EXTENSIONS,
  ];
}

export function checkExtensions(pragmas: readonly Pragma[], reporter: Reporter): void {
  for (const { tokens } of pragmas) {
    const [directive, name, colon, behaviour] = tokens;
    if (directive.text !== 'extension') continue;
    if (colon?.text !== ':' || !['require', 'enable', 'warn', 'disable'].includes(behaviour?.text)) {
      reporter.error(directive.span, "write '#extension NAME : require', or enable, warn or disable");
    } else if (name.text !== 'all' && !EXTENSIONS.has(name.text) && behaviour.text !== 'disable') {
      reporter[behaviour.text === 'require' ? 'fatal' : 'warning'](
        name.span,
        `the extension ${name.text} is not supported`,
      );
    }
  }
}
