// Chooses the entry point and its stage, and gathers the program around it.

import type { Span } from '../../../support/diagnostics.ts';
import { didYouMean } from '../../../support/nearest.ts';
import type { Expression } from '../../tree/expressions.ts';
import type { ConstantBuffer, EntryPoint, ShaderProgram, Stage, Statement } from '../../tree/program.ts';
import { innermost } from '../../tree/types.ts';
import type { Annotated, ShaderType } from '../../tree/types.ts';
import { visitTree } from '../../tree/visit.ts';
import { DEFAULT_MINOR } from '../options.ts';
import type { Checker } from './checker.ts';
import type { FunctionSymbol, Usage } from './symbols.ts';

export interface EntryCandidate {
  readonly name: string;
  /** Undefined if nothing tells, or if it is one that we refuse. */
  readonly stage: Stage | undefined;
}

function isStage(name: string | undefined): name is Stage {
  return name === 'pixel' || name === 'vertex' || name === 'compute';
}

/** In upper case and without their indices. */
function semanticsOf(values: readonly (Annotated & { readonly type: ShaderType })[]): Set<string> {
  const names = new Set<string>();
  const all = new Set(values);
  for (const { semantic, type } of all) {
    const inner = innermost(type);
    if (semantic) names.add(semantic.text.toUpperCase().replace(/\d+$/, ''));
    if (inner.kind === 'struct') for (const field of inner.fields) all.add(field);
  }
  return names;
}

function signatureOf({ shader }: FunctionSymbol): { inputs: Set<string>; outputs: Set<string> } {
  const { parameters, result: type, semantic } = shader;
  return {
    inputs: semanticsOf(parameters.filter(({ direction }) => direction !== 'out')),
    outputs: semanticsOf([{ type, semantic }, ...parameters.filter(({ direction }) => direction !== 'in')]),
  };
}

// prettier-ignore
const TELLING_SEMANTICS: readonly (readonly ['inputs' | 'outputs', string, readonly string[]])[] = [
  ['outputs', 'hull', ['SV_TESSFACTOR']],
  ['outputs', 'pixel', ['SV_TARGET', 'SV_DEPTH', 'SV_DEPTHGREATEREQUAL', 'SV_DEPTHLESSEQUAL', 'SV_COVERAGE', 'SV_STENCILREF']],
  ['outputs', 'vertex', ['SV_POSITION']],
  ['inputs', 'compute', ['SV_DISPATCHTHREADID', 'SV_GROUPID', 'SV_GROUPTHREADID', 'SV_GROUPINDEX']],
  ['inputs', 'vertex', ['SV_VERTEXID']],
  ['inputs', 'pixel', ['SV_ISFRONTFACE', 'SV_SAMPLEINDEX', 'SV_BARYCENTRICS']],
];

/** It may be one that we refuse. */
function inferStage(symbol: FunctionSymbol): string | undefined {
  const { stage, groupSize, testsDepthEarly } = symbol.attributes;
  if (stage) return stage.name;
  if (groupSize) return 'compute';
  if (testsDepthEarly) return 'pixel';
  const signature = signatureOf(symbol);
  const telling = TELLING_SEMANTICS.find(([side, , names]) => names.some((name) => signature[side].has(name)));
  // A pixel shader writes nothing but system values, and a vertex shader must write something.
  return telling?.[1] ?? (signature.outputs.size > 0 ? 'vertex' : signature.inputs.size > 0 ? 'pixel' : undefined);
}

function fileScopeFunctions(c: Checker): FunctionSymbol[] {
  return [...c.functions.values()].filter((symbol) => !symbol.object && symbol.shader.name === symbol.name);
}

/** A helper whose struct happens to have semantics is passed over if anything is surer to be an entry point. */
function candidatesOf(c: Checker): FunctionSymbol[] {
  const shaders = fileScopeFunctions(c).filter((symbol) => inferStage(symbol) !== undefined);
  const isMarked = ({ attributes, name }: FunctionSymbol): boolean =>
    name === 'main' || attributes.stage !== undefined || attributes.groupSize !== undefined;
  const isComplete = ({ shader }: FunctionSymbol): boolean =>
    shader.parameters.every((parameter) => parameter.isUniform === true || semanticsOf([parameter]).size > 0) &&
    (shader.result.kind === 'void' || semanticsOf([{ type: shader.result, semantic: shader.semantic }]).size > 0);
  const likely = shaders.filter((symbol) => isMarked(symbol) || (!symbol.isCalled && isComplete(symbol)));
  const inMainFile = likely.filter(({ shader }) => shader.span.file === undefined);
  return inMainFile.length > 0 ? inMainFile : likely;
}

export function listEntryPoints(c: Checker): EntryCandidate[] {
  return candidatesOf(c).map((symbol) => {
    const stage = inferStage(symbol);
    return { name: symbol.name, stage: isStage(stage) ? stage : undefined };
  });
}

function namedEntry(c: Checker, name: string): FunctionSymbol | undefined {
  const named = [...c.functions.values()].filter(({ shader, object }) => !object && shader.name === name);
  if (named.length > 1) {
    c.error(named[1].span, `the entry point '${name}' is ambiguous, since it is overloaded`);
  } else if (named.length === 0) {
    const hint = didYouMean(
      name,
      fileScopeFunctions(c).map((symbol) => symbol.name),
    );
    c.needsEntry = true;
    c.reporter.error(undefined, `the entry point '${name}' is not defined${hint}`);
  }
  return named[0];
}

function chooseEntry(c: Checker): FunctionSymbol | undefined {
  const stage = c.target?.stage;
  if (c.options.entry !== undefined) return namedEntry(c, c.options.entry);
  const main = fileScopeFunctions(c).find(({ name }) => name === 'main');
  if (main && (stage ?? inferStage(main))) return namedEntry(c, 'main');
  const all = candidatesOf(c);
  const supported = all.filter((symbol) => (stage ? inferStage(symbol) === stage : isStage(inferStage(symbol))));
  const fitting = supported.length > 0 || stage ? supported : all.slice(0, 1);
  c.needsEntry = fitting.length > 1 || (fitting.length === 0 && stage !== undefined);
  if (fitting.length > 1) {
    const list = fitting.map((symbol) => `${symbol.name} (${inferStage(symbol)})`).join(', ');
    c.error(fitting[1].shader.span, `there are several entry points, so choose one with -E: ${list}`);
  } else if (fitting.length === 0 && stage)
    c.reporter.error(undefined, `no ${stage} shader was found; name the entry point with -E`);
  return fitting[0];
}

function checkGroupSize(c: Checker, [x, y, z]: readonly number[], span: Span): void {
  if (x < 1 || y < 1 || z < 1 || x > 1024 || y > 1024 || z > 64) {
    c.error(span, "'numthreads' must be from 1 to 1024 in x and y, and from 1 to 64 in z");
  } else if (x * y * z > 1024) c.error(span, `a group may have 1024 threads, but 'numthreads' gives ${x * y * z}`);
}

function describeEntry(c: Checker, symbol: FunctionSymbol): EntryPoint | undefined {
  const { name, shader, attributes, usage } = symbol;
  const { stage: marked, spans, groupSize, waveSize, testsDepthEarly, wavesIncludeHelpers } = attributes;
  const stage = c.target?.stage ?? inferStage(symbol);
  const at = (attribute: string): Span => spans.get(attribute) ?? shader.span;
  const fail = (span: Span, message: string): undefined => void c.error(span, message);
  if (!stage) return undefined;
  if (!isStage(stage))
    return fail(
      marked?.span ?? shader.span,
      `${stage} shaders are not supported; only pixel, vertex and compute shaders are`,
    );
  if (marked && marked.name !== stage)
    return fail(marked.span, `'${name}' is a ${marked.name} shader, but the profile is for a ${stage} shader`);

  const stages = { numthreads: 'compute', wavesize: 'compute', earlydepthstencil: 'pixel' };
  for (const [attribute, only] of Object.entries(stages)) {
    if (spans.has(attribute) && stage !== only)
      fail(at(attribute), `the attribute '${attribute}' is only for ${only} shaders`);
  }
  if (spans.has('clipplanes'))
    fail(at('clipplanes'), "the attribute 'clipplanes' is not supported; write SV_ClipDistance");
  if (groupSize) checkGroupSize(c, groupSize, at('numthreads'));
  else if (stage === 'compute')
    fail(shader.span, `the compute shader '${name}' needs the attribute [numthreads(x, y, z)]`);
  for (const [attribute, minor] of [
    ['wavesize', waveSize?.[1] ? 8 : 6],
    ['waveopsincludehelperlanes', 7],
  ] as const) {
    if (!spans.has(attribute)) continue;
    usage.minor = Math.max(usage.minor, minor);
    if (c.target && c.target.minor < minor)
      fail(at(attribute), `this attribute '${attribute}' needs shader model 6.${minor}`);
  }
  const { inputs } = signatureOf(symbol);
  if (inputs.has('SV_STARTVERTEXLOCATION') || inputs.has('SV_STARTINSTANCELOCATION')) usage.minor = 8;
  return { function: shader, stage, groupSize, waveSize, testsDepthEarly, wavesIncludeHelpers };
}

function reachedFrom(roots: readonly Usage[]): Set<Usage> {
  const reached = new Set(roots);
  for (const usage of reached) for (const next of usage.reaches) reached.add(next);
  return reached;
}

/** What is built on a foreign type has no meaning here, even where no part of the checker has refused it by name. */
function refuseUnchecked(c: Checker, root: Statement | Expression | undefined): void {
  let gap: Span | undefined;
  visitTree(root, (node) => {
    if (
      node.kind === 'sequence' ? node.expressions.length === 0 : node.kind === 'variable' && node.type.kind === 'void'
    )
      gap ??= node.span;
  });
  if (gap) c.error(gap, 'this depends on a type that is not supported');
}

/** Undefined if there are errors. */
export function assembleProgram(c: Checker): ShaderProgram | undefined {
  if (c.reporter.hasErrors) return undefined;
  const symbol = chooseEntry(c);
  const entry = symbol && describeEntry(c, symbol);
  if (c.reporter.hasErrors) return undefined;

  const plain = symbol ? [symbol] : [...c.functions.values()];
  // An initialiser runs even if nothing reads its variable, so it counts unless it uses what we refuse.
  const isSound = (usage: Usage): boolean => [...reachedFrom([usage])].every(({ refusals }) => refusals.length === 0);
  const reached = reachedFrom([...plain.map(({ usage }) => usage), ...[...c.initialisers.values()].filter(isSound)]);
  for (const { span, message } of [...reached].flatMap(({ refusals }) => refusals.slice(0, 1))) c.error(span, message);
  if (c.reporter.hasErrors) return undefined;

  const { options, looseUniforms: members } = c;
  const loose: ConstantBuffer[] =
    members.length > 0 ? [{ name: '$Globals', span: members[0].span, shape: 'CBuffer', registers: [], members }] : [];
  const globals = c.globals.filter((global) => {
    const usage = 'storage' in global ? c.initialisers.get(global) : undefined;
    return !usage || reached.has(usage);
  });
  const functions = [...c.functions.values()].filter(({ usage }) => reached.has(usage)).map(({ shader }) => shader);
  for (const { body } of functions) refuseUnchecked(c, body);
  for (const global of globals) if ('storage' in global) refuseUnchecked(c, global.initialiser);
  if (c.reporter.hasErrors) return undefined;
  return {
    entry,
    minor: c.target?.minor ?? [...reached].reduce((least, { minor }) => Math.max(least, minor), DEFAULT_MINOR),
    functions,
    globals: [...loose, ...globals],
    hasNative16BitTypes: options.has16BitTypes ?? false,
    isStrict: options.isStrict ?? false,
    subnormals: options.subnormals,
  };
}
