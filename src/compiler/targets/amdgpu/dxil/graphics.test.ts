import { describe, expect, test } from 'vitest';
import { InputError } from '../../../support/diagnostics.ts';
import { compileToGcn } from '../../../../testing/amdgpu/compile.ts';
import { lowerShader, SHADER_TARGETS } from '../../../../testing/shaders/gcn-runs.ts';
import { shaderText, type ShaderSketch } from '../../../../testing/shaders/dxil-text.ts';

const OUTPUTS = { ps: [{ semantic: 'Target' }], vs: [{ semantic: 'Position' }, {}] } as const;

/** The body makes `%r` from the inputs `%u` and `%v`, or from their integers `%i` and `%j`. */
function graphicsShader(stage: 'ps' | 'vs', body: string, sketch: Partial<ShaderSketch> = {}): string {
  const all: ShaderSketch = { stage, inputs: [{}], outputs: OUTPUTS[stage], ...sketch };
  const stores = all.outputs?.map((_, id) => `call void @StoreOutput.f32(i32 ${id}, i32 0, i8 0, float %r)`) ?? [];
  return shaderText(
    all,
    `%u = call float @LoadInput.f32(i32 0, i32 0, i8 0, i32 undef)
    %v = call float @LoadInput.f32(i32 0, i32 0, i8 1, i32 undef)
    %i = bitcast float %u to i32
    %j = bitcast float %v to i32
    ${body}
    ${stores.join('\n')}`,
  );
}

/** With exports spelled alike on every processor. */
function compile(text: string, target: string): string {
  return compileToGcn(text, { target, triple: undefined }).replaceAll('\texport ', '\texp ');
}

function texel(name: string, call: string): string {
  return `%${name}.all = call %dx.types.ResRet.f32 @${call}\n%${name} = extractvalue %dx.types.ResRet.f32 %${name}.all, 0`;
}

const AT_UV = 'handle %t0, handle %s0, float %u, float %v, float undef, float undef';
const NO_OFFSETS = 'i32 0, i32 0, i32 undef';
const TEXTURED = { resources: { t0: { shape: 'Texture2D' }, s0: { shape: 'Sampler' } } } as const;

const IMAGE_WORK = `${texel('level', `SampleLevel.f32(${AT_UV}, i32 1, i32 -1, i32 undef, float %u)`)}
  ${texel('graded', `SampleGrad.f32(${AT_UV}, ${NO_OFFSETS}, float %u, float %v, float undef, float %v, float %u, float undef, float undef)`)}
  ${texel('compared', `SampleCmpLevelZero.f32(${AT_UV}, ${NO_OFFSETS}, float %v)`)}
  ${texel('gathered', `TextureGather.f32(${AT_UV}, i32 0, i32 0, i32 2)`)}
  ${texel('loaded', `TextureLoad.f32(handle %t0, i32 %j, i32 %i, i32 %j, i32 undef, ${NO_OFFSETS})`)}
  %r = fadd float %loaded, %level
  %size = call %dx.types.Dimensions @GetDimensions(handle %t0, i32 0)
  %width = extractvalue %dx.types.Dimensions %size, 0
  %slot = call i32 @BufferUpdateCounter(handle %u1, i8 1)
  %old = call i32 @AtomicBinOp.i32(handle %u2, i32 0, i32 %i, i32 %j, i32 undef, i32 %width)
  call void @TextureStore.f32(handle %u0, i32 %old, i32 %slot, i32 undef, float %r, float %graded, float %compared, float %gathered, i8 15)`;

const IMAGE_RESOURCES = {
  ...TEXTURED.resources,
  u0: { shape: 'Texture2D' },
  u1: { shape: 'StructuredBuffer', hasCounter: true },
  u2: { shape: 'Texture2D', type: 'u32' },
} as const;

describe.each(SHADER_TARGETS)('%s', (target) => {
  test.each(['ps', 'vs', 'cs'] as const)('gives the stage %s images and counters', (stage) => {
    const threadInputs = `%i = call i32 @ThreadId.i32(i32 0)\n%j = call i32 @ThreadId.i32(i32 1)
      %u = uitofp i32 %i to float\n%v = uitofp i32 %j to float`;
    const text =
      stage === 'cs'
        ? shaderText({ stage, resources: IMAGE_RESOURCES }, `${threadInputs}\n${IMAGE_WORK}`)
        : graphicsShader(stage, IMAGE_WORK, { resources: IMAGE_RESOURCES });
    const used = new Set(compile(text, target).match(/\b(image|buffer_atomic)_\w+/g));
    expect([...used].map((name) => name.replace(/_u32|_uint/, '')).sort()).toEqual([
      'buffer_atomic_add',
      'image_atomic_add',
      'image_gather4_lz',
      'image_get_resinfo',
      'image_load_mip',
      'image_sample_c_lz',
      'image_sample_d',
      'image_sample_l_o',
      'image_store',
    ]);
  });

  test('interpolates, runs whole quads for a derivative, and exports only live pixels', () => {
    const assembly = compile(graphicsShader('ps', '%r = call float @DerivFineX.f32(float %u)'), target);
    expect(assembly).toMatch(
      /s_wqm_b\d+ exec[^]*v_interp_p2[^]*quad_perm:\[1,1,3,3\][^]*s_and_b\d+ exec[^]*exp mrt0 v\d+, off, off, off done/,
    );
  });

  test('keeps the neighbours of a discarded pixel running until they have sampled', () => {
    const body = `%hidden = fcmp olt float %u, 0.5
      call void @Discard(i1 %hidden)
      ${texel('r', `Sample.f32(${AT_UV}, ${NO_OFFSETS}, float undef)`)}`;
    const assembly = compile(graphicsShader('ps', body, TEXTURED), target);
    const changes = assembly.match(/s_\w+(?=_b\d+ exec)|s_cbranch|image_sample|exp \w+(?= v)/g);
    // Only the quads with no pixel left stop before the sample.
    expect(changes).toEqual(['s_wqm', 's_and', 's_cbranch', 'image_sample', 's_and', 'exp mrt0']);
  });

  test('projects onto a cube, and takes derivatives, before a branch that splits quads', () => {
    const direction = 'float %u, float %v, float %v, float undef';
    const body = `%near = fcmp olt float %u, %v
      br i1 %near, label %then, label %end
      then:
      ${texel('sky', `Sample.f32(handle %t0, handle %s0, ${direction}, i32 undef, i32 undef, i32 undef, float undef)`)}
      %slope = call float @DerivFineX.f32(float %u)
      %sum = fadd float %sky, %slope
      br label %end
      end:
      %r = phi float [%sum, %then], [0.0, %entry]`;
    const resources = { t0: { shape: 'TextureCube' }, s0: { shape: 'Sampler' } } as const;
    const [before, inside] = compile(graphicsShader('ps', body, { resources }), target).split('saveexec');
    const registers = /image_sample v\d+, v?\[(.*?)\]/.exec(inside)?.[1].match(/\d+/g)?.map(Number) ?? [];
    const address = registers.length > 0 ? [Math.min(...registers), Math.max(...registers)] : [];
    const written = [...inside.split('image_sample')[0].matchAll(/\tv_\w+ v(\d+)/g)].map(([, index]) => Number(index));
    expect(before).toMatch(/v_cubeid/);
    expect(inside).not.toMatch(/quad_perm/);
    expect(address).toHaveLength(2);
    expect(written.filter((index) => index >= address[0] && index <= address[1])).toEqual([]);
  });

  test('loops over an index that was itself read through a loop', () => {
    const body = `%routes = call handle @CreateHandle(i8 2, i32 0, i32 %i, i1 true)
      %route = call %dx.types.CBufRet.i32 @CBufferLoadLegacy.i32(handle %routes, i32 0)
      %next = extractvalue %dx.types.CBufRet.i32 %route, 0
      %table = call handle @CreateHandle(i8 2, i32 0, i32 %next, i1 true)
      %row = call %dx.types.CBufRet.i32 @CBufferLoadLegacy.i32(handle %table, i32 %j)
      %word = extractvalue %dx.types.CBufRet.i32 %row, 0
      %r = bitcast i32 %word to float`;
    const text = graphicsShader('ps', body, { resources: { b0: { shape: 'CBuffer', count: 16 } } });
    expect(compile(text, target).match(/Loop Header/g)).toHaveLength(2);
  });

  test('exports depth before colour, and marks only the last export', () => {
    const outputs = [
      { semantic: 'Target', index: 2 },
      { semantic: 'Depth', columns: 1 },
    ] as const;
    const exports = compile(graphicsShader('ps', '%r = fadd float %u, %v', { outputs }), target).match(/exp .*/g);
    expect(exports).toEqual([expect.stringMatching(/^exp mrtz .*off$/), expect.stringMatching(/^exp mrt2 .*done/)]);
  });

  test('fetches a vertex, and sends its position and parameters on', () => {
    const assembly = compile(graphicsShader('vs', '%r = fadd float %u, %v'), target);
    expect(assembly).toMatch(/buffer_load_format_xy .*idxen[^]*exp pos0 .*done/);
    expect(assembly).toMatch(['gfx1100', 'gfx1201'].includes(target) ? /buffer_store_b128 .*offset:16/ : /exp param1 /);
  });
});

describe('a 1D texture', () => {
  const AT = 'handle %t0, handle %s0, float %u, float %v, float undef, float undef';
  const OFFSET = 'i32 1, i32 undef, i32 undef';
  const GRADIENTS = 'float 2.0, float undef, float undef, float 4.0, float undef, float undef';
  const size = `%size = call %dx.types.Dimensions @GetDimensions(handle %t0, i32 0)
    %layers = extractvalue %dx.types.Dimensions %size, 1
    %r = uitofp i32 %layers to float`;

  /** The shader's image intrinsic, with its arguments up to the descriptor. */
  function imageCall(shape: 'Texture1D' | 'Texture1DArray', body: string, target: string): string | undefined {
    const resources = { t0: { shape }, u0: { shape, type: 'u32' }, s0: { shape: 'Sampler' } } as const;
    const [, name, args] =
      /call .*@llvm.amdgcn.image.(.*?d(?:array)?)\.[vfi]\d.*?\((.*?), <8 x/.exec(
        lowerShader(graphicsShader('ps', body, { resources }), { target }),
      ) ?? [];
    return `${name} ${args.replaceAll(/(float|i32|<.*?>) |0*e\+0+\b/g, '').replaceAll(/%[\w.]+/g, '_')}`;
  }

  test.each([
    ['Texture1D', texel('r', `Sample.f32(${AT}, ${OFFSET}, float undef)`), 'sample.o.2d 15, 1, _, 5.000000e-01'],
    [
      'Texture1DArray',
      texel('r', `SampleGrad.f32(${AT}, ${NO_OFFSETS}, ${GRADIENTS}, float undef)`),
      'sample.d.2darray 15, 2., 0., 4., 0., _, 5.000000e-01, _',
    ],
    [
      'Texture1DArray',
      texel('r', `TextureLoad.f32(handle %t0, i32 3, i32 7, i32 9, i32 undef, ${OFFSET})`),
      'load.mip.2darray 15, 8, 0, 9, 3',
    ],
    [
      'Texture1DArray',
      `call void @TextureStore.i32(handle %u0, i32 7, i32 9, i32 undef, i32 %i, i32 %i, i32 %i, i32 %i, i8 15)
      %r = fadd float %u, %v`,
      'store.2darray _, 15, 7, 0, 9',
    ],
    [
      'Texture1D',
      `%old = call i32 @AtomicBinOp.i32(handle %u0, i32 0, i32 7, i32 undef, i32 undef, i32 5)
      %r = uitofp i32 %old to float`,
      'atomic.add.2d 5, 7, 0',
    ],
    [
      'Texture1DArray',
      '%r = call float @CalculateLOD.f32(handle %t0, handle %s0, float %u, float undef, float undef, i1 true)',
      'getlod.2d 1, _, 5.000000e-01',
    ],
  ] as const)('%s is addressed as 2D on gfx900 alone, case %#', (shape, body, expected) => {
    expect(imageCall(shape, body, 'gfx900')).toBe(expected);
    expect(imageCall(shape, body, 'gfx1030')).toMatch(/^\S+\.1d/);
  });

  test.each([
    ['gfx900', 'dmask:0x4'],
    ['gfx1030', 'dmask:0x2'],
  ])('has its layers counted on %s by %s', (target, channel) => {
    expect(compile(graphicsShader('ps', size, { resources: { t0: { shape: 'Texture1DArray' } } }), target)).toContain(
      channel,
    );
  });
});

describe('a refusal', () => {
  /** The message, and the text of the line that it points at. */
  function refusalOf(text: string, target = 'gfx900'): [string, string] {
    try {
      compile(text, target);
    } catch (error) {
      if (!(error instanceof InputError) || !error.span) throw error;
      return [error.message, text.split('\n')[error.span.line - 1]];
    }
    throw new Error('the shader was compiled');
  }

  test.each([
    [
      'another stage',
      shaderText({ stage: 'gs' }, ''),
      'this is a geometry shader; Reconverge compiles only pixel, vertex and',
      '@main',
    ],
    ['a wave size', shaderText({ stage: 'cs', waveSize: 32 }, ''), 'requires waves of 32 lanes', '@main'],
    [
      'an operation that takes a handle',
      graphicsShader(
        'ps',
        `call void @WriteSamplerFeedback(handle %u0, ${AT_UV}, float undef)\n%r = fadd float %u, %v`,
        { resources: { ...TEXTURED.resources, u0: { shape: 'FeedbackTexture2D' } } },
      ),
      'WriteSamplerFeedback cannot be compiled to GCN',
      'writeSamplerFeedback',
    ],
    [
      "another stage's operation",
      shaderText({ stage: 'cs' }, '%u = call float @LoadInput.f32(i32 0, i32 0, i8 0, i32 undef)'),
      'LoadInput cannot be compiled to GCN by Reconverge in a compute shader',
      'loadInput',
    ],
    [
      'an input that the signature lacks',
      graphicsShader('vs', '%r = call float @LoadInput.f32(i32 7, i32 0, i8 0, i32 undef)'),
      'names an element that the signature lacks',
      'i32 7',
    ],
  ])('of %s points at its line', (_, text, message, line) => {
    expect(refusalOf(text)).toEqual([expect.stringContaining(message), expect.stringContaining(line)]);
  });
});
