// Completion and signature help.

import { RESOURCE_NAMES, SCALAR_NAMES } from '../check/builtin-names.ts';
import { SWIZZLE_SETS } from '../check/swizzles.ts';
import type { NamedSymbol } from '../check/symbols.ts';
import { defined, nameOf, numeric, vector } from '../check/types.ts';
import type { Numeric, Type } from '../check/types.ts';
import { INTRINSICS } from '../intrinsics/functions.ts';
import { methodsOf } from '../intrinsics/methods.ts';
import type { Intrinsic } from '../intrinsics/signatures.ts';
import type { Token } from '../preprocess/lexer.ts';
import { KEYWORDS, SOFT_MODIFIERS } from '../syntax/keywords.ts';
import type { Analysis } from './analysis.ts';
import { callablesOf, codeOf, spellCallable } from './describe.ts';
import { contains, isBefore, mentionOfWord, placeKey, scopeAt, spelled, tokensAround } from './locate.ts';
import type { Caret, Mention, Subject } from './locate.ts';

export interface HlslCompletion {
  /** It replaces the whole word at the caret. */
  readonly text: string;
  readonly kind: 'variable' | 'field' | 'constant' | 'function' | 'type' | 'namespace' | 'macro' | 'keyword';
  readonly detail: string;
}

// prettier-ignore
const KINDS: Readonly<Record<Subject['kind'], HlslCompletion['kind']>> = {
  variable: 'variable', variableTemplate: 'variable', field: 'field', swizzle: 'field', constant: 'constant', overloads: 'function', function: 'function',
  functionTemplate: 'function', intrinsic: 'function', type: 'type', template: 'type', namespace: 'namespace', macro: 'macro',
};

// prettier-ignore
const SYSTEM_VALUES = [
  'SV_Position', 'SV_Target', 'SV_Depth', 'SV_DepthGreaterEqual', 'SV_DepthLessEqual', 'SV_Coverage', 'SV_InnerCoverage',
  'SV_StencilRef', 'SV_IsFrontFace', 'SV_SampleIndex', 'SV_PrimitiveID', 'SV_VertexID', 'SV_InstanceID', 'SV_ViewID',
  'SV_ClipDistance', 'SV_CullDistance', 'SV_RenderTargetArrayIndex', 'SV_ViewportArrayIndex', 'SV_Barycentrics', 'SV_ShadingRate',
  'SV_DispatchThreadID', 'SV_GroupID', 'SV_GroupThreadID', 'SV_GroupIndex', 'SV_StartVertexLocation', 'SV_StartInstanceLocation',
];

const DIRECTIVES = [
  'define',
  'undef',
  'include',
  'if',
  'ifdef',
  'ifndef',
  'elif',
  'else',
  'endif',
  'pragma',
  'error',
  'line',
];

function offer(subject: Subject): HlslCompletion {
  return { text: subject.name, kind: KINDS[subject.kind], detail: codeOf(subject).split('\n')[0] };
}

function offerWords(words: Iterable<string>, kind: HlslCompletion['kind'], detail: string = kind): HlslCompletion[] {
  return Array.from(words, (text) => ({ text, kind, detail }));
}

function offerIntrinsics(table: ReadonlyMap<string, Intrinsic>): HlslCompletion[] {
  return [...table].flatMap(([name, intrinsic]) =>
    intrinsic.refusal ? [] : offer({ kind: 'intrinsic', name, intrinsic }),
  );
}

/** Single components, and runs from the first. */
function swizzles({ shape, base, rows, columns }: Numeric): HlslCompletion[] {
  if (shape === 'matrix') {
    const cells = Array.from({ length: rows * columns }, (_, at) => `_m${Math.floor(at / columns)}${at % columns}`);
    return offerWords(cells, 'field', nameOf(numeric(base)));
  }
  return SWIZZLE_SETS.flatMap((set) => {
    const letters = Array.from(set.slice(0, columns));
    const texts = [...letters, ...letters.slice(1).map((_, at) => set.slice(0, at + 2))];
    return texts.map((text) => ({ text, kind: 'field' as const, detail: nameOf(vector(base, text.length)) }));
  });
}

function membersOf(type: Type | undefined): HlslCompletion[] {
  if (type?.kind === 'numeric') return swizzles(type);
  if (type?.kind === 'resource') return offerIntrinsics(methodsOf(type));
  const members = type?.kind === 'struct' ? defined(type).scope.members() : [];
  return members.filter(({ kind, name }) => kind !== 'type' && !/^operator\W/.test(name)).map(offer);
}

function everythingAt(analysis: Analysis, caret: Caret): HlslCompletion[] {
  const isLater = ({ kind, span }: NamedSymbol): boolean =>
    kind === 'variable' && span !== undefined && span.file === caret.file && !isBefore(span, caret);
  const numbers = Object.keys(SCALAR_NAMES).flatMap((name) => ['', '2', '3', '4'].map((size) => name + size));
  const types = [
    ...numbers,
    'float2x2',
    'float3x3',
    'float3x4',
    'float4x3',
    'float4x4',
    'vector',
    'matrix',
    'void',
    ...RESOURCE_NAMES.keys(),
  ];
  return [
    ...scopeAt(analysis, caret)
      .visible()
      .filter((symbol) => !isLater(symbol))
      .map(offer),
    ...[...analysis.source.macros.values()].map(offer),
    ...offerIntrinsics(INTRINSICS),
    ...offerWords(['ResourceDescriptorHeap', 'SamplerDescriptorHeap'], 'variable', 'descriptor heap'),
    ...offerWords(types, 'type'),
    ...offerWords([...KEYWORDS, ...SOFT_MODIFIERS], 'keyword'),
  ];
}

function candidatesAt(analysis: Analysis, caret: Caret): HlslCompletion[] {
  const { tokens, before } = tokensAround(analysis, caret);
  const last = tokens[before - 1] as Token | undefined;
  const isWithin = last !== undefined && contains(last.span, caret);
  if (isWithin && (last.kind === 'number' || last.kind === 'string')) return [];
  const at = before - (isWithin && last.kind === 'word' ? 2 : 1);
  const isAt = (token: Token | undefined) => (each: { span: Token['span'] }) =>
    token && placeKey(spelled(each.span)) === placeKey(token.span);
  switch (tokens[at]?.text) {
    case '.':
      return membersOf(analysis.index.dots.find(isAt(tokens[at]))?.type);
    case '::':
      return (analysis.index.qualifiers.find(isAt(tokens[at - 1]))?.scope ?? analysis.fileScope).members().map(offer);
    case '#':
      return offerWords(DIRECTIVES, 'keyword', 'directive');
    case ':':
      return [...offerWords(SYSTEM_VALUES, 'keyword', 'system value'), ...everythingAt(analysis, caret)];
    default:
      return everythingAt(analysis, caret);
  }
}

/** The nearest declarations come first. The editor filters them by what has been typed. */
export function completions(analysis: Analysis, caret: Caret): HlslCompletion[] {
  const seen = new Set(['']);
  return candidatesAt(analysis, caret).filter(({ text }) => !seen.has(text) && seen.add(text));
}

export interface HlslSignatureHelp {
  readonly signatures: readonly {
    readonly code: string;
    readonly parameters: readonly string[];
    readonly meaning: string;
  }[];
  readonly activeSignature: number;
  readonly activeParameter: number;
}

/** In tokens. */
const LONGEST_CALL = 500;

/** What is called by the call that the caret is in, and how many arguments come before the caret. */
function openCall(analysis: Analysis, caret: Caret): { mention: Mention; position: number } | undefined {
  const { tokens, before } = tokensAround(analysis, caret);
  let [depth, position] = [0, 0];
  for (
    let at = before - 1;
    at > Math.max(0, before - LONGEST_CALL) && ![';', '{', '}'].includes(tokens[at].text);
    at--
  ) {
    const { text } = tokens[at];
    if (text === ')') depth++;
    if (text === ',' && depth === 0) position++;
    if (text !== '(') continue;
    if (depth > 0) {
      depth--;
      continue;
    }
    let name = at - 1;
    for (let angles = 0; name > 0 && (angles > 0 || tokens[name].text.endsWith('>')); name--) {
      const { text: part } = tokens[name];
      angles += part === '<' ? -1 : part === '>' || part === '>>' ? part.length : 0;
    }
    const mention = tokens[name].kind === 'word' ? mentionOfWord(analysis, tokens[name]) : undefined;
    if (mention && callablesOf(mention.symbol).length > 0) return { mention, position };
    position = 0;
  }
  return undefined;
}

export function signatureHelp(analysis: Analysis, caret: Caret): HlslSignatureHelp | undefined {
  const call = openCall(analysis, caret);
  if (!call) return undefined;
  const { mention, position } = call;
  const callables = callablesOf(mention.overloads ?? mention.symbol);
  const fits = callables.map(({ parameters }) => parameters.length > position);
  const chosen = mention.overloads?.members.findIndex((member) => member === mention.symbol) ?? -1;
  return {
    signatures: callables.map((callable) => ({
      code: spellCallable(callable),
      parameters: callable.parameters,
      meaning: callable.meaning,
    })),
    activeSignature: fits[chosen] ? chosen : Math.max(0, fits.indexOf(true)),
    activeParameter: position,
  };
}
