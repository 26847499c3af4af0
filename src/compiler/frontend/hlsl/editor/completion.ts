// Completion and signature help.

import { DIRECTIVES, distinct, helpWith, offerWords } from '../../c-family/editor/answers.ts';
import type { Completion, SignatureHelp } from '../../c-family/editor/answers.ts';
import { isBefore, notedAt, openCalls, tokensBeforeWord, type Caret } from '../../c-family/editor/locate.ts';
import { RESOURCE_NAMES, SCALAR_NAMES } from '../check/builtin-names.ts';
import { SWIZZLE_SETS } from '../check/swizzles.ts';
import type { NamedSymbol } from '../check/symbols.ts';
import { defined, nameOf, numeric, vector } from '../check/types.ts';
import type { Numeric, Type } from '../check/types.ts';
import { INTRINSICS } from '../intrinsics/functions.ts';
import { methodsOf } from '../intrinsics/methods.ts';
import type { Intrinsic } from '../intrinsics/signatures.ts';
import { KEYWORDS, SOFT_MODIFIERS } from '../syntax/keywords.ts';
import type { Analysis } from './analysis.ts';
import { callablesOf, codeOf } from './describe.ts';
import { mentionOfWord, scopeAt, type Subject } from './locate.ts';

// prettier-ignore
const KINDS: Readonly<Record<Subject['kind'], Completion['kind']>> = {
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

function offer(subject: Subject): Completion {
  return { text: subject.name, kind: KINDS[subject.kind], detail: codeOf(subject).split('\n')[0] };
}

function offerIntrinsics(table: ReadonlyMap<string, Intrinsic>): Completion[] {
  return [...table].flatMap(([name, intrinsic]) =>
    intrinsic.refusal ? [] : offer({ kind: 'intrinsic', name, intrinsic }),
  );
}

/** Single components, and runs from the first. */
function swizzles({ shape, base, rows, columns }: Numeric): Completion[] {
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

function membersOf(type: Type | undefined): Completion[] {
  if (type?.kind === 'numeric') return swizzles(type);
  if (type?.kind === 'resource') return offerIntrinsics(methodsOf(type));
  const members = type?.kind === 'struct' ? defined(type).scope.members() : [];
  return members.filter(({ kind, name }) => kind !== 'type' && !/^operator\W/.test(name)).map(offer);
}

function everythingAt(analysis: Analysis, caret: Caret): Completion[] {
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

function candidatesAt(analysis: Analysis, caret: Caret): Completion[] {
  const leading = tokensBeforeWord(analysis, caret);
  if (!leading) return [];
  const [last, beforeLast] = leading;
  switch (last?.text) {
    case '.':
      return membersOf(notedAt(analysis.index.dots, last)?.type);
    case '::':
      return (notedAt(analysis.index.qualifiers, beforeLast)?.scope ?? analysis.fileScope).members().map(offer);
    case '#':
      return offerWords(DIRECTIVES, 'keyword', 'directive');
    case ':':
      return [...offerWords(SYSTEM_VALUES, 'keyword', 'system value'), ...everythingAt(analysis, caret)];
    default:
      return everythingAt(analysis, caret);
  }
}

/** The nearest declarations come first. The editor filters them by what has been typed. */
export function completions(analysis: Analysis, caret: Caret): Completion[] {
  return distinct(candidatesAt(analysis, caret));
}

export function signatureHelp(analysis: Analysis, caret: Caret): SignatureHelp | undefined {
  for (const { word, position } of openCalls(analysis, caret)) {
    const mention = mentionOfWord(analysis, word);
    if (!mention || callablesOf(mention.symbol).length === 0) continue;
    const chosen = mention.overloads?.members.findIndex((member) => member === mention.symbol) ?? -1;
    return helpWith(callablesOf(mention.overloads ?? mention.symbol), position, chosen);
  }
  return undefined;
}
