/** Connects Monaco's language features to the worker, which knows the IR. */
import { languages, Range, type editor, type IPosition } from 'monaco-editor/editor';
import { isUnavailable, type Completion, type OutlineItem, type Position } from '../../protocol/index.ts';
import { callEngine } from '../client/engine.ts';
import { notifyProblem } from '../state/notices.ts';
import { LANGUAGE, rangeOf } from './monaco.ts';

const { SymbolKind, CompletionItemKind } = languages;

const SYMBOL_KINDS: Record<OutlineItem['kind'], languages.SymbolKind> = {
  function: SymbolKind.Function,
  global: SymbolKind.Variable,
  type: SymbolKind.Struct,
  block: SymbolKind.Key,
};

const COMPLETION_KINDS: Record<Completion['kind'], languages.CompletionItemKind> = {
  value: CompletionItemKind.Variable,
  label: CompletionItemKind.Reference,
  function: CompletionItemKind.Function,
  global: CompletionItemKind.Constant,
  type: CompletionItemKind.Struct,
  opcode: CompletionItemKind.Keyword,
};

function caret({ lineNumber, column }: IPosition): Position {
  return { line: lineNumber, column };
}

/** Hovers are Markdown, and the user's names must stay text in them. */
function escapeMarkdown(text: string): string {
  return text.replace(/[!-/:-@[-`{-~]/g, '\\$&');
}

function codeBlock(code: string): string {
  return `~~~${LANGUAGE}\n${code.replace(/^\s*~|[\r\n]/g, ' ')}\n~~~`;
}

function symbolOf(item: OutlineItem, model: editor.ITextModel): languages.DocumentSymbol {
  return {
    name: item.name,
    detail: '',
    kind: SYMBOL_KINDS[item.kind],
    tags: [],
    range: model.validateRange(new Range(item.firstLine, 1, item.lastLine, Number.MAX_SAFE_INTEGER)),
    selectionRange: rangeOf(item.nameSpan, model),
    children: item.children.map((child) => symbolOf(child, model)),
  };
}

export function registerProviders(): void {
  languages.registerHoverProvider(LANGUAGE, {
    async provideHover(model, position) {
      const hover = await callEngine((api) => api.hover(model.getValue(), caret(position)));
      if (!hover) return null;
      const contents = [{ value: codeBlock(hover.code) }, { value: escapeMarkdown(hover.meaning) }];
      return { range: rangeOf(hover.span, model), contents };
    },
  });

  languages.registerDefinitionProvider(LANGUAGE, {
    async provideDefinition(model, position) {
      const span = await callEngine((api) => api.definition(model.getValue(), caret(position)));
      return span && { uri: model.uri, range: rangeOf(span, model) };
    },
  });

  const references = async (model: editor.ITextModel, position: IPosition): Promise<languages.Location[]> => {
    const spans = await callEngine((api) => api.references(model.getValue(), caret(position)));
    return spans.map((span) => ({ uri: model.uri, range: rangeOf(span, model) }));
  };
  languages.registerReferenceProvider(LANGUAGE, { provideReferences: references });
  languages.registerDocumentHighlightProvider(LANGUAGE, { provideDocumentHighlights: references });

  languages.registerRenameProvider(LANGUAGE, {
    async provideRenameEdits(model, position, newName) {
      const versionId = model.getVersionId();
      const edits = await callEngine((api) => api.rename(model.getValue(), caret(position), newName));
      if (isUnavailable(edits)) {
        // Outside VS Code, Monaco writes a `rejectReason` only to the console.
        notifyProblem(`Not renamed. ${edits.unavailable}`);
        return { edits: [] };
      }
      return {
        edits: edits.map(({ span, text }) => ({
          resource: model.uri,
          versionId,
          textEdit: { range: rangeOf(span, model), text },
        })),
      };
    },
  });

  languages.registerDocumentSymbolProvider(LANGUAGE, {
    async provideDocumentSymbols(model) {
      const outline = await callEngine((api) => api.outline(model.getValue()));
      return outline.map((item) => symbolOf(item, model));
    },
  });

  languages.registerFoldingRangeProvider(LANGUAGE, {
    async provideFoldingRanges(model) {
      const ranges = await callEngine((api) => api.folding(model.getValue()));
      return ranges.map(({ firstLine, lastLine }) => ({ start: firstLine, end: lastLine }));
    },
  });

  languages.registerCompletionItemProvider(LANGUAGE, {
    triggerCharacters: ['%', '@'],
    async provideCompletionItems(model, position) {
      const { lineNumber, column } = position;
      const { startColumn = column, endColumn = column } = model.getWordAtPosition(position) ?? {};
      // Before a word, a completion goes in front of it. Within one, it replaces all of it.
      const insert = new Range(lineNumber, startColumn, lineNumber, column);
      const range = { insert, replace: startColumn < column ? insert.setEndPosition(lineNumber, endColumn) : insert };
      const completions = await callEngine((api) => api.completions(model.getValue(), caret(position)));
      return {
        suggestions: completions.map(({ text, kind, detail }) => ({
          label: text,
          insertText: text,
          kind: COMPLETION_KINDS[kind],
          detail,
          range,
        })),
      };
    },
  });
}
