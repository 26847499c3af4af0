// Things that people paste which are not LLVM IR as text, and how to get IR from each.

import { containsIr } from './wrappers.ts';

interface Language {
  readonly name: string;
  readonly sign: RegExp;
  readonly advice: string;
}

/** For what has a front end of ours, and so only gets here where IR is due. */
const AS_A_SOURCE = 'open it by itself';

export const LIKE_GLSL = 'GLSL-like code';

/** Shading languages that we have no front end for. */
const NEED_COMPILING: readonly (Language & { readonly ending: string })[] = [
  {
    name: 'WGSL',
    ending: '.wgsl',
    sign: /@(?:compute|vertex|fragment|workgroup_size)\b[^]{0,200}?\bfn\b/,
    advice: "run 'naga shader.wgsl shader.spv' and open the result",
  },
  {
    name: 'Slang',
    ending: '.slang',
    sign: /^[ \t]*(?:(?:import|module|implementing) [\w.]+;|__(?:generic|include|init)\b)|\b(?:ParameterBlock<|Sampler(?:[123]D|Cube)(?:Array)? +\w+ *[;[])/m,
    advice: "run 'slangc shader.slang -target spirv -o shader.spv' and open the result",
  },
  {
    name: 'Metal',
    ending: '.metal',
    sign: /<metal_stdlib>|using namespace metal|\[\[(?:stage_in|thread_position_in_grid|buffer\(\d+\))\]\]/,
    advice: "run 'xcrun metal -S -emit-llvm shader.metal -o shader.ll' and open the result",
  },
];

/** What to do about a source that another compiler must take first. Undefined for any other. */
export function adviceOnCompiling(text: string, name = ''): string | undefined {
  const guess = findLanguage(text);
  const language = NEED_COMPILING.find((each) => name.toLowerCase().endsWith(each.ending) || each === guess);
  return language && `this is ${language.name}, which Reconverge does not read; ${language.advice}`;
}

/* oxlint-disable no-control-regex -- binary formats begin with control characters */

/** The first match wins, so languages that borrow from C or HLSL come before them. */
const LANGUAGES: readonly Language[] = [
  { name: 'LLVM bitcode', sign: /^(?:BC\ufffd|\ufffd+\x17\x0b)/, advice: "run 'llvm-dis file.bc'" },
  { name: 'a compiled DirectX shader', sign: /^DXBC/, advice: 'open it as a file, since pasting loses bytes' },
  { name: 'a SPIR-V binary', sign: /^\x03\x02#\x07/, advice: 'open it as a file, since pasting loses bytes' },
  { name: 'an ELF object file', sign: /^\x7fELF/, advice: "compile its source with 'clang -S -emit-llvm'" },
  { name: 'a compressed archive', sign: /^(?:PK\x03\x04|\x1f\ufffd)/, advice: 'unpack it first' },
  {
    name: 'SPIR-V assembly',
    sign: /^[ \t]*OpCapability |= Op[A-Z]\w+\b|^; SPIR-V/m,
    advice: 'open the whole module by itself, from its first OpCapability on',
  },
  {
    name: 'MLIR',
    sign: /^[ \t]*(?:"?(?:func|llvm|gpu|tt|spirv|builtin)\.(?:func|module)\b|module (?:@\S+ )?(?:attributes )?\{|%\S+ = "?[a-z]+\.[a-z][\w.]*"?[ (])/m,
    advice: "lower it to the llvm dialect, then run 'mlir-translate --mlir-to-llvmir'",
  },
  {
    name: 'PTX',
    sign: /^[ \t]*\.(?:target sm_|version \d|(?:visible \.)?entry )|\bld\.(?:param|global|shared)\.|%(?:cta|n)?tid\.[xyz];/m,
    advice: "compile its source with 'clang -x cuda --cuda-device-only -S -emit-llvm'",
  },
  {
    name: 'DXBC assembly (shader model 5 or earlier)',
    sign: /^[ \t]*(?:[vpcghd]s_[1-5]_\d\s*$|dcl_(?:globalFlags|temps|input|output|constantbuffer))/m,
    advice: "compile the HLSL with 'dxc -T ps_6_0 -Fc shader.ll shader.hlsl', or convert the binary with 'dxbc2dxil'",
  },
  {
    name: "LLVM's machine IR",
    sign: /^(?:# Machine code for function|body:\s+\|)/m,
    advice: "open the IR that llc was given, or a whole 'llc -print-after-all' log",
  },
  {
    name: 'AMD GPU assembly',
    sign: /^[ \t]*(?:s_endpgm|s_waitcnt|v_mov_b32|\.amdgcn_target)/m,
    advice: "open it in the page or give it to 'reconverge run', or compile its source with 'clang -S -emit-llvm'",
  },
  { name: 'GLSL', sign: /^\ufeff?[ \t]*#[ \t]*version[ \t]+\d/m, advice: AS_A_SOURCE },
  ...NEED_COMPILING,
  {
    name: 'HLSL',
    sign: /:\s*SV_[A-Za-z]|\[numthreads|^[ \t]*cbuffer\s|:\s*register\s*\(/im,
    advice: AS_A_SOURCE,
  },
  {
    name: 'GLSL',
    sign: /\bgl_[A-Z]\w+|^[ \t]*layout\s*\(|\bmainImage\s*\(\s*(?:in)?out\s+vec4\b|^[ \t]*precision\s+(?:high|medium|low)p\b/m,
    advice: AS_A_SOURCE,
  },
  { name: LIKE_GLSL, sign: /\b[iub]?vec[234][ (]|#define \w+ +[iub]?vec[234]\b/, advice: AS_A_SOURCE },
  {
    name: 'CUDA or HIP',
    sign: /\b__(?:global|device)__\b/,
    advice: "run 'clang -x hip --offload-arch=gfx900 --cuda-device-only -nogpulib -O1 -S -emit-llvm kernel.hip'",
  },
  {
    name: 'OpenCL C',
    sign: /\b(?:__)?kernel\s+void\b|\bget_global_id\b/,
    advice: "run 'clang -target amdgcn-amd-amdhsa -mcpu=gfx900 -nogpulib -O1 -S -emit-llvm kernel.cl'",
  },
  {
    name: "a shader's bytes as a C array",
    sign: /\b0x44,\s*0x58,\s*0x42,\s*0x43\b/,
    advice: "compile with 'dxc -Fc shader.ll' to get the disassembly",
  },
  {
    name: 'HLSL',
    sign: /\bSV_\w+|\[numthreads|\bcbuffer\b|\b(?:float|u?int|half)[234]\b|\b(?:RW)?(?:Texture[123]D|\w*Buffer)\s*</i,
    advice: AS_A_SOURCE,
  },
  {
    name: 'C or C++',
    sign: /^[ \t]*#include\s*<(?:std|c[a-z]+>|math|string|vector|iostream)|\b(?:void|int|char|float|double|unsigned) ?\*+ ?\w+ ?[,)]/m,
    advice: "run 'clang -O1 -S -emit-llvm file.c'",
  },
  {
    name: 'C-like code',
    sign: /^[ \t]*(?:#(?:include|define|if)|(?:(?:static|inline|const|unsigned) )*(?:void|bool|u?int|float|half|double|struct) +[A-Za-z_]\w*\s*[({=;[])/m,
    advice: AS_A_SOURCE,
  },
];

/** Only the start is searched: a language shows itself early, and the text may be huge. */
const SEARCHED_CHARACTERS = 100_000;

/** The name of the language that the text looks like, if it is not IR. */
export function guessLanguage(text: string): string | undefined {
  return findLanguage(text)?.name;
}

function findLanguage(text: string): Language | undefined {
  const start = text.slice(0, SEARCHED_CHARACTERS);
  // A ported shader's comments often quote the language that it came from.
  const code = start.replace(/\/\/.*|\/\*[^]*?(?:\*\/|$)/g, ' ');
  return LANGUAGES.find(({ sign }) => sign.test(code)) ?? LANGUAGES.find(({ sign }) => sign.test(start));
}

/** Says what the text is and what to do about it, if it is something that we know and not IR. */
export function describeForeign(text: string): string | undefined {
  if (containsIr(text)) return undefined;
  const language = findLanguage(text);
  if (language) return adviceOnCompiling(text) ?? `this is ${language.name}, not LLVM IR as text; ${language.advice}`;
  return text.slice(0, SEARCHED_CHARACTERS).includes('\0')
    ? 'this is binary data or text in an unknown encoding; save it as UTF-8'
    : undefined;
}
