// GLSL's side of the front end: from text to a checked tree.

import { InputError, type Diagnostic } from '../../support/diagnostics.ts';
import { lex } from '../c-family/preprocess/lexer.ts';
import { preprocess, type Preprocessed } from '../c-family/preprocess/preprocessor.ts';
import { Reporter } from '../c-family/reporter.ts';
import { checkSpecialisations, type Specialisations } from '../lower/vulkan/specialisation.ts';
import type { SourceFiles } from '../source-files.ts';
import type { ShaderProgram, Stage } from '../tree/program.ts';
import { checkBlock } from './check/blocks.ts';
import { Checker } from './check/checker.ts';
import { assembleProgram, sharesBindings } from './check/entry.ts';
import { checkFunction } from './check/functions.ts';
import { isPlaced } from './check/locations.ts';
import { declareShadertoyInputs } from './check/shadertoy.ts';
import { checkQualification, checkVariables } from './check/variables.ts';
import { inferredStage, likelyDialect, type Dialect } from './dialect.ts';
import type { Analysis } from './editor/locate.ts';
import { checkExtensions, predefinedMacros } from './extensions.ts';
import { parse } from './syntax/parse.ts';

export interface GlslOptions {
  /** `main` by default. */
  readonly entry?: string;
  /** Inferred by default. */
  readonly stage?: Stage;
  /** Each is `NAME` or `NAME=VALUE`. */
  readonly defines?: readonly string[];
  readonly includeDirectories?: readonly string[];
  readonly specialisations?: Specialisations;
  /** All arithmetic is precise. */
  readonly isStrict?: boolean;
  readonly subnormals?: ShaderProgram['subnormals'];
}

export interface CheckedGlsl {
  /** Undefined if there are errors. */
  readonly program: ShaderProgram | undefined;
  readonly diagnostics: Diagnostic[];
  readonly dialect: Dialect;
  readonly stage: Stage;
  /** What the editor's queries read. */
  readonly analysis: Analysis;
}

/** What an earlier check found out. */
interface Findings {
  readonly family?: Dialect['family'];
  readonly cubeChannels: Checker['needs']['cubeChannels'];
}

function checkOnce(
  files: SourceFiles,
  options: GlslOptions,
  { family, cubeChannels }: Findings,
): { c: Checker; source: Preprocessed } {
  const reporter = new Reporter();
  const likely = likelyDialect(lex(files.main.text, undefined).tokens, reporter);
  const dialect = { ...likely, family: family ?? likely.family };
  const defines = [...predefinedMacros(dialect), ...(options.defines ?? [])];
  const source = preprocess(files, { ...options, defines, ownDirectives: ['version', 'extension'] }, reporter);
  const inferred = inferredStage(files.main.path, source, reporter);
  checkExtensions(source.pragmas, reporter);
  const settings = {
    dialect,
    stage: dialect.family === 'Shadertoy' ? 'pixel' : (options.stage ?? inferred),
    specialisations: options.specialisations ?? new Map<string, string>(),
    cubeChannels: new Set(cubeChannels.keys()),
    hasNonUniformIndices: source.tokens.some(({ text }) => text === 'nonuniformEXT'),
  };
  const c = new Checker(settings, reporter);
  if (dialect.family === 'Shadertoy') declareShadertoyInputs(c);
  for (const declaration of parse(source, reporter)) {
    if (declaration.kind === 'function') checkFunction(c, declaration);
    else if (declaration.kind === 'variables') checkVariables(c, declaration);
    else if (declaration.kind === 'interface') checkBlock(c, declaration);
    else checkQualification(c, declaration);
  }
  return { c, source };
}

/** One version number serves Vulkan and OpenGL, so what the shader uses decides. */
function familyOf(c: Checker): Dialect['family'] {
  const { family } = c.settings.dialect;
  if (family !== 'Vulkan' && family !== 'OpenGL') return family;
  if (c.needs.vulkan) return 'Vulkan';
  return c.needs.openGl || sharesBindings(c) || c.varyings.some((varying) => !isPlaced(c, varying)) ? 'OpenGL' : family;
}

function checkSettings({ settings, specConstants, reporter }: Checker): void {
  try {
    if (!reporter.hasErrors) checkSpecialisations(settings.specialisations, specConstants);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    reporter.error(error.span, error.message);
  }
}

export function checkGlsl(files: SourceFiles, options: GlslOptions = {}): CheckedGlsl {
  const first = checkOnce(files, options, { cubeChannels: new Map() });
  const findings = { family: familyOf(first.c), cubeChannels: first.c.needs.cubeChannels };
  const isSettled = findings.family === first.c.settings.dialect.family && findings.cubeChannels.size === 0;
  const { c, source } = isSettled ? first : checkOnce(files, options, findings);
  checkSettings(c);
  const assembled = assembleProgram(c, options.entry);
  const program = assembled && { ...assembled, isStrict: options.isStrict ?? false, subnormals: options.subnormals };
  const notes = [...findings.cubeChannels].map(([name, span]): Diagnostic => ({
    severity: 'note',
    message: `${name} is taken to be a cube map; for a volume, declare 'uniform sampler3D ${name};'`,
    span,
  }));
  const { settings, index, reporter } = c;
  return {
    program,
    diagnostics: [...reporter.diagnostics, ...notes],
    ...settings,
    analysis: { source, index, checker: c },
  };
}
