// Definition, references and the outline.

import type { Span } from '../../../support/diagnostics.ts';
import { inFile, symbolOf, type OutlineSymbol } from '../../c-family/editor/answers.ts';
import { includedAt, referencesTo, wordAt, type Caret } from '../../c-family/editor/locate.ts';
import { lastPart, modifierOf } from '../syntax/nodes.ts';
import type { Declaration, VariablesDeclaration } from '../syntax/nodes.ts';
import type { Analysis } from './analysis.ts';
import { mentionOfWord, type Subject } from './locate.ts';

function definitionOf(subject: Subject): Span | undefined {
  if (subject.kind === 'function') return subject.shader.span;
  if (subject.kind === 'functionTemplate' || subject.kind === 'template')
    return subject.definition?.declaration.span ?? subject.span;
  return subject.span;
}

/** On the name in an `#include`, it is the start of that file. */
export function definition(analysis: Analysis, caret: Caret): Span | undefined {
  const included = includedAt(analysis, caret);
  if (included) return included;
  const word = wordAt(analysis, caret);
  const subject = word && mentionOfWord(analysis, word)?.symbol;
  const span = subject && definitionOf(subject);
  return span && { ...span, expansion: undefined };
}

export function references(analysis: Analysis, caret: Caret): Span[] {
  const word = wordAt(analysis, caret);
  const subject = word && mentionOfWord(analysis, word)?.symbol;
  return !subject || subject.kind === 'swizzle' ? [] : referencesTo(analysis, subject);
}

function variableSymbols({ specifier, declarators }: VariablesDeclaration, isInRecord: boolean): OutlineSymbol[] {
  const { base } = specifier;
  const kind = modifierOf(specifier, 'typedef') ? 'type' : isInRecord ? 'field' : 'variable';
  const symbols = declarators.flatMap(({ path }) => (path ? symbolOf(lastPart(path).name.text, kind, path.span) : []));
  if (base.kind === 'record' && base.members) {
    const children = base.members.flatMap((member) => symbolsOf(member, true));
    symbols.unshift(
      symbolOf(base.path ? lastPart(base.path).name.text : base.keyword, 'type', base.span, base.extent, children),
    );
  } else if (base.kind === 'enum' && base.enumerators) {
    const children = base.enumerators.map(({ name }) => symbolOf(name.text, 'constant', name.span));
    symbols.unshift(symbolOf(base.name?.text ?? 'enum', 'type', base.span, base.extent, children));
  }
  return symbols;
}

function symbolsOf(node: Declaration, isInRecord = false): OutlineSymbol[] {
  switch (node.kind) {
    case 'variables':
      return variableSymbols(node, isInRecord);
    case 'function':
      return [
        symbolOf(node.path.parts.map(({ name }) => name.text).join('::'), 'function', node.span, node.body?.span),
      ];
    case 'buffer':
    case 'namespace':
      return [
        symbolOf(
          node.name?.text ?? node.kind,
          node.kind,
          node.span,
          node.extent,
          node.members.flatMap((member) => symbolsOf(member)),
        ),
      ];
    case 'template':
      return symbolsOf(node.declaration, isInRecord);
    case 'alias':
      return [symbolOf(node.name.text, 'type', node.span)];
    default:
      return [];
  }
}

/** Of the main file, or of an included one. */
export function outline({ declarations }: Analysis, file?: string): OutlineSymbol[] {
  return inFile(
    declarations.flatMap((declaration) => symbolsOf(declaration)),
    file,
  );
}
