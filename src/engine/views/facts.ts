/** Why an instruction is divergent, and which line of the shader it comes from. */
import { uniformity, type DivergenceCause } from '../../compiler/analysis/uniformity.ts';
import type { Argument, Func } from '../../compiler/ir/function.ts';
import type { Instruction } from '../../compiler/ir/instruction.ts';
import type { MetadataField, MetadataNode } from '../../compiler/ir/metadata.ts';
import { unescapeBytes } from '../../compiler/text/escapes.ts';
import { printValue } from '../../compiler/text/printer.ts';
import { isUnavailable, type Answer, type Facts, type Place } from '../../protocol/index.ts';
import { decodeText } from '../paste/read-source.ts';
import type { Steps } from '../steps.ts';
import { shownFunction } from './live-function.ts';

/** A longer chain keeps its first links and its source. */
const MAX_LINKS = 5;

type Subject = Argument | Instruction;

export function factsAbout(steps: Steps, place: Place & { readonly id: number }): Answer<Facts> {
  const shown = shownFunction(steps, place.step, place.function ?? '');
  if (isUnavailable(shown)) return shown;
  const [found] = [...shown.shownIds].find(([, id]) => id === place.id) ?? [];
  if (!found) return { unavailable: 'It is not in the IR at this step.' };
  const inst = found.kind === 'block' ? found.terminator : found;
  return { divergence: explainDivergence(shown.fn, inst), shaderLine: shaderLineOf(inst) };
}

function explainDivergence(fn: Func, inst: Instruction): string[] {
  const analysis = uniformity(fn);
  const hasOutcome = inst.type.kind !== 'void' || inst.successors().length > 1;
  if (!analysis.hasDivergence || !hasOutcome) return [];
  if (analysis.isUniform(inst)) return [`${describe(inst)} is uniform: all active lanes agree on it.`];

  const chain: [Subject, DivergenceCause][] = [];
  for (let subject: Subject | undefined = inst; subject;) {
    const cause = analysis.causeOf(subject);
    if (cause) chain.push([subject, cause]);
    subject = cause && behind(cause);
  }
  const kept = chain.length > MAX_LINKS ? chain.toSpliced(MAX_LINKS - 1, chain.length - MAX_LINKS) : chain;
  return kept.map(([subject, cause]) => `${describe(subject)} is divergent because ${reasonFor(cause)}.`);
}

function behind(cause: DivergenceCause): Subject | undefined {
  if (cause.kind === 'source') return undefined;
  return cause.kind === 'operand' ? cause.operand : cause.branch;
}

function describe(subject: Subject): string {
  const isBranch = subject.kind === 'instruction' && subject.isTerminator;
  return isBranch ? `The branch in ${printValue(subject.block)}` : printValue(subject);
}

function reasonFor(cause: DivergenceCause): string {
  switch (cause.kind) {
    case 'source':
      return cause.reason;
    case 'operand':
      return `it uses ${printValue(cause.operand)}`;
    case 'join':
      return `lanes reach it by different ways from ${printValue(cause.branch.block)}`;
    case 'loop-exit':
      return `it reads ${printValue(cause.operand)} after a loop that lanes leave in different iterations`;
    case 'irreducible':
      return `lanes enter its cycle at different blocks after ${printValue(cause.branch.block)}`;
  }
}

function shaderLineOf(inst: Instruction): Facts['shaderLine'] {
  const location = inst.attachment('dbg');
  const file = nodeField(nodeField(location, 'scope'), 'file');
  const name = textOf(field(file, 'filename'));
  const line = Number(field(location, 'line'));
  // Clang embeds the source in the file's own node, and DXC in a list of names and contents.
  const listed = inst.function.module.namedMetadata
    .get('dx.source.contents')
    ?.find(({ operands }) => textOf(operands[0]) === name);
  const text = textOf(field(file, 'source') ?? listed?.operands[1])?.split('\n')[line - 1];
  return name !== undefined && text !== undefined ? { file: name, line, text: text.trim() } : undefined;
}

function field(node: MetadataNode | undefined, name: string): MetadataField['value'] | undefined {
  return node?.fields.find((candidate) => candidate.name === name)?.value;
}

function nodeField(node: MetadataNode | undefined, name: string): MetadataNode | undefined {
  const value = field(node, name);
  return value && typeof value === 'object' && 'fields' in value ? value : undefined;
}

/** A node's field keeps its string as written, with quotes and escapes. Either way the string is UTF-8 bytes. */
function textOf(value: MetadataField['value'] | undefined): string | undefined {
  const isString = value && typeof value === 'object' && 'text' in value;
  const bytes = typeof value === 'string' ? unescapeBytes(value.slice(1, -1)) : isString ? value.text : undefined;
  return bytes && decodeText(Uint8Array.from(bytes, (byte) => byte.charCodeAt(0)));
}
