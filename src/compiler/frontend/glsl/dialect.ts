// Which GLSL a source is in, and for which stage.

import type { Token } from '../c-family/preprocess/lexer.ts';
import type { Preprocessed } from '../c-family/preprocess/preprocessor.ts';
import type { Reporter } from '../c-family/reporter.ts';
import type { Stage } from '../tree/program.ts';

export interface Dialect {
  readonly family: 'Vulkan' | 'OpenGL' | 'WebGL' | 'Shadertoy';
  readonly version: number;
  readonly isEs: boolean;
}

const ES_VERSIONS = [100, 300, 310, 320];
const DESKTOP_VERSIONS = [110, 120, 130, 140, 150, 330, 400, 410, 420, 430, 440, 450, 460];

/** The first with `layout(binding = …)`. Older shaders are for Vulkan only if they use what it alone has. */
const BINDINGS_VERSION = 420;

function defines(tokens: readonly Token[], name: string): boolean {
  return tokens.some(({ text }, at) => text === 'void' && tokens[at + 1]?.text === name);
}

/** From the main file as it is written. The checker may yet find that Vulkan is OpenGL, or the reverse. */
export function likelyDialect(tokens: readonly Token[], reporter: Reporter): Dialect {
  const at = tokens.findIndex(
    ({ text, startsLine }, index) => text === '#' && startsLine && tokens[index + 1]?.text === 'version',
  );
  if (defines(tokens, 'mainImage') && !defines(tokens, 'main'))
    return { family: 'Shadertoy', version: 300, isEs: true };
  if (at < 0) {
    const hasLayouts = tokens.some(({ text }, index) => text === 'layout' && tokens[index + 1]?.text === '(');
    return hasLayouts ? { family: 'Vulkan', version: 460, isEs: false } : { family: 'WebGL', version: 100, isEs: true };
  }
  const [number, profile] = tokens.slice(at + 2, at + 4).filter(({ span }) => span.line === tokens[at].span.line);
  const version = Number(number?.text);
  const isEs = ES_VERSIONS.includes(version);
  const profiles = isEs ? [version === 100 ? undefined : 'es'] : [undefined, 'core', 'compatibility'];
  if (!isEs && !DESKTOP_VERSIONS.includes(version)) {
    reporter.error(
      (number ?? tokens[at + 1]).span,
      'GLSL has the versions 100, 300 es to 320 es, 110 to 150, 330, and 400 to 460',
    );
    return { family: 'Vulkan', version: 460, isEs };
  }
  if (!profiles.includes(profile?.text)) {
    reporter.error((profile ?? number).span, `write '${['#version', version, profiles[0]].join(' ').trim()}'`);
  }
  if (isEs) return { family: version <= 300 ? 'WebGL' : 'Vulkan', version, isEs };
  return { family: version < BINDINGS_VERSION ? 'OpenGL' : 'Vulkan', version, isEs };
}

export function describeDialect({ family, version, isEs }: Dialect): string {
  if (family === 'Shadertoy') return 'Shadertoy GLSL';
  if (family === 'WebGL') return `WebGL ${version === 100 ? 1 : 2} GLSL`;
  return `${family} GLSL ${isEs ? 'ES ' : ''}${(version / 100).toFixed(2)}`;
}

export function stageName(stage: Stage): string {
  return stage === 'pixel' ? 'fragment' : stage;
}

const STAGE_WORDS: readonly (readonly [Stage, RegExp, RegExp])[] = [
  [
    'compute',
    /^(comp|compute|cs|csh)$/,
    /^(local_size_[xyz](_id)?|gl_(Global|Local)Invocation\w+|gl_\w*WorkGroup\w+)$/,
  ],
  ['vertex', /^(vert|vertex|vs|vsh)$/, /^(attribute|gl_(Position|PointSize|(Vertex|Instance)(Index|ID)))$/],
  ['pixel', /^(frag|fragment|fs|fsh)$/, /^gl_Frag/],
];

const OTHER_STAGES: readonly (readonly [string, RegExp, RegExp])[] = [
  ['geometry', /^(geom|geometry)$/, /^Emit(Stream)?Vertex$/],
  ['tessellation', /^(tesc|tese|tesscontrol|tesseval)$/, /^gl_Tess/],
  ['mesh and task', /^(mesh|task)$/, /^(SetMeshOutputs|EmitMeshTasks)EXT$/],
  [
    'ray tracing',
    /^(rgen|rint|rahit|rchit|rmiss|rcall)$/,
    /^(rayPayload(In)?|hitAttribute|callableData(In)?)(EXT|NV)$/,
  ],
];

/** By `#pragma shader_stage(…)`, the file's ending, or what the code uses. A fragment shader needs no sign. */
export function inferredStage(path: string, { pragmas, tokens }: Preprocessed, reporter: Reporter): Stage {
  const pragma = pragmas.find((each) => each.tokens[0].text === 'shader_stage')?.tokens[2];
  const named = pragma?.text ?? /\.(\w+)(?:\.glsl)?$/.exec(path.toLowerCase())?.[1] ?? '';
  const words = [...new Set(tokens.map(({ text }) => text))];
  const isUsed = (sign: RegExp): boolean => words.some((word) => sign.test(word));
  const other = OTHER_STAGES.find(([, name, sign]) => name.test(named) || isUsed(sign));
  if (other) {
    const span = pragma?.span ?? tokens.find(({ text }) => other[2].test(text))?.span ?? { line: 1, column: 1 };
    reporter.fatal(
      span,
      `${other[0]} shaders are not supported; Reconverge takes vertex, fragment and compute shaders`,
    );
  }
  return (
    (STAGE_WORDS.find(([, name]) => name.test(named)) ?? STAGE_WORDS.find(([, , sign]) => isUsed(sign)))?.[0] ?? 'pixel'
  );
}
