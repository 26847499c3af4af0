import type { Hover } from '../../c-family/editor/answers.ts';
import { wordAt, type Caret } from '../../c-family/editor/locate.ts';
import { constantBufferLayout, ROW_BYTES, sizeOf, slotsOf, structLayout } from '../../tree/layout.ts';
import type { Packing } from '../../tree/layout.ts';
import type { Variable } from '../../tree/program.ts';
import { innermost } from '../../tree/types.ts';
import type { ShaderType, StructType } from '../../tree/types.ts';
import type { FieldSymbol } from '../check/symbols.ts';
import { contentsOf } from '../check/types.ts';
import type { Type } from '../check/types.ts';
import { counted } from '../../c-family/reporter.ts';
import type { Analysis } from './analysis.ts';
import { callablesOf, codeOf } from './describe.ts';
import { mentionOfWord } from './locate.ts';
import type { Subject } from './locate.ts';

function hasLayout(type: Type): boolean {
  const { isOpaque, count, hasNumbers } = contentsOf(type);
  return hasNumbers && !isOpaque && count !== Infinity;
}

function packOffset(offset: number): string {
  return `c${Math.floor(offset / ROW_BYTES)}.${'xyzw'[Math.floor((offset % ROW_BYTES) / 4)]}`;
}

function describeUniform({ globals, looseUniforms }: Analysis, variable: Variable, type: Type): string {
  const buffers = [{ name: '$Globals', members: looseUniforms }, ...globals.filter((global) => 'members' in global)];
  const buffer = buffers.find(({ members }) => members.includes(variable));
  if (buffer && hasLayout(type)) {
    const offset = constantBufferLayout(buffer.members).offsets[buffer.members.indexOf(variable)];
    return `In ${buffer.name}: offset ${offset} (${packOffset(offset)}), ${counted(sizeOf(variable.type, 'rows'), 'byte')}.`;
  }
  const [register] = variable.registers ?? [];
  return register?.letter ? `Bound at ${register.letter}${register.number}, space ${register.space}.` : '';
}

/** The ways in which the program's buffers lay the struct out. */
function packingsOf({ globals }: Analysis, struct: StructType): Packing[] {
  const held = { rows: new Set<ShaderType>(), packed: new Set<ShaderType>() };
  for (const global of globals) {
    if (!('storage' in global) || global.storage !== 'uniform') continue;
    const type = innermost(global.type);
    if (type.kind !== 'resource') held.rows.add(type);
    else held[type.shape === 'StructuredBuffer' ? 'packed' : 'rows'].add(innermost(type.element));
  }
  for (const types of Object.values(held)) {
    for (const type of types)
      if (type.kind === 'struct') for (const field of type.fields) types.add(innermost(field.type));
  }
  return (['rows', 'packed'] as const).filter((packing) => held[packing].has(struct));
}

const BUFFER_KINDS = { rows: 'In a constant buffer', packed: 'In a structured buffer' };

function describeField(analysis: Analysis, { owner, index, type }: FieldSymbol): string {
  if (!hasLayout(owner) || !hasLayout(type)) return '';
  const sentences = packingsOf(analysis, owner.shader).map((packing) => {
    const offset = structLayout(owner.shader, packing).offsets[slotsOf(owner.shader).fields[index].slot];
    return `${BUFFER_KINDS[packing]}: offset ${offset}, ${counted(sizeOf(type.shader, packing), 'byte')}.`;
  });
  return sentences.join(' ');
}

function meaningOf(analysis: Analysis, subject: Subject): string {
  if (subject.kind === 'variable') return describeUniform(analysis, subject.variable, subject.type);
  if (subject.kind === 'field') return describeField(analysis, subject);
  if (subject.kind === 'intrinsic') return callablesOf(subject)[0]?.meaning ?? subject.intrinsic.description;
  if (subject.kind !== 'type' || subject.type.kind !== 'struct' || !hasLayout(subject.type)) return '';
  const { shader } = subject.type;
  return packingsOf(analysis, shader)
    .map((packing) => `${BUFFER_KINDS[packing]}: ${counted(sizeOf(shader, packing), 'byte')}.`)
    .join(' ');
}

export function hover(analysis: Analysis, caret: Caret): Hover | undefined {
  const word = wordAt(analysis, caret);
  const subject = word && mentionOfWord(analysis, word)?.symbol;
  return subject && { span: word.span, code: codeOf(subject), meaning: meaningOf(analysis, subject) };
}
