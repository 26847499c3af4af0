/** Connects Monaco's language features to the worker, which knows the languages. */
import { editor, languages, Range, type IPosition } from 'monaco-editor/editor';
import { sourceOf } from '../../formats/workspace.ts';
import {
  isSameSource,
  isUnavailable,
  SKETCH_LANGUAGES,
  type Completion,
  type OutlineItem,
  type Position,
  type SignatureHelp,
  type Source,
  type Span,
} from '../../protocol/index.ts';
import { callEngine } from '../client/engine.ts';
import { counted } from '../controls/words.ts';
import { jumpTo } from '../state/files.ts';
import { notify, notifyProblem } from '../state/notices.ts';
import { catchUp, editingAt, editingOf, fileOf, type Editing } from './models.ts';
import { IR, rangeOf, SHADER_LANGUAGES, SPIRV } from './monaco.ts';

const LANGUAGES = [IR, SPIRV, ...SHADER_LANGUAGES, ...SKETCH_LANGUAGES];

const { SymbolKind, CompletionItemKind } = languages;

const SYMBOL_KINDS: Record<OutlineItem['kind'], languages.SymbolKind> = {
  function: SymbolKind.Function,
  global: SymbolKind.Variable,
  type: SymbolKind.Struct,
  block: SymbolKind.Key,
  variable: SymbolKind.Variable,
  field: SymbolKind.Field,
  constant: SymbolKind.EnumMember,
  buffer: SymbolKind.Object,
  namespace: SymbolKind.Namespace,
};

const COMPLETION_KINDS: Record<Completion['kind'], languages.CompletionItemKind> = {
  value: CompletionItemKind.Variable,
  label: CompletionItemKind.Reference,
  function: CompletionItemKind.Function,
  global: CompletionItemKind.Constant,
  type: CompletionItemKind.Struct,
  opcode: CompletionItemKind.Keyword,
  variable: CompletionItemKind.Variable,
  field: CompletionItemKind.Field,
  constant: CompletionItemKind.EnumMember,
  namespace: CompletionItemKind.Module,
  macro: CompletionItemKind.Constant,
  keyword: CompletionItemKind.Keyword,
};

/** Every model in these languages is a file of some document. */
function editingFor(model: editor.ITextModel): Editing {
  return editingAt(model.uri) as Editing;
}

function sourceFor(model: editor.ITextModel): Source {
  return sourceOf(editingFor(model).document.workspace);
}

function caret(model: editor.ITextModel, { lineNumber, column }: IPosition): Position {
  return { file: fileOf(editingFor(model)), line: lineNumber, column };
}

/** The model of a span's file, in the document that `near` belongs to. */
function modelOf({ file }: Span, near: editor.ITextModel): editor.ITextModel {
  const editing = editingOf(editingFor(near).document, file);
  catchUp(editing);
  return editing.model;
}

function locationOf(span: Span, near: editor.ITextModel): languages.Location {
  const model = modelOf(span, near);
  return { uri: model.uri, range: rangeOf(span, model) };
}

/** A rename reaches only what the main file includes, and other shaders of the folder may share the header. */
async function warnOfOtherUsers(source: Source, name: string): Promise<void> {
  const included = new Set(await callEngine((api) => api.includedFiles(source)));
  const word = new RegExp(`\\b${name}\\b`);
  const others = (source.files ?? []).filter(({ path, text }) => !included.has(path) && word.test(text));
  if (others.length === 0) return;
  const where = `${counted(others.length, 'file')} that this shader does not include, such as ${others[0].path}`;
  notify({ tone: 'info', text: `The name ${name} is unchanged in ${where}.` });
}

/** Hovers are Markdown, and the user's names must stay text in them. */
function escapeMarkdown(text: string): string {
  return text.replace(/[!-/:-@[-`{-~]/g, '\\$&');
}

function codeBlock(code: string, language: string): string {
  return `~~~${language}\n${code.replace(/^\s*~/gm, ' ')}\n~~~`;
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
  registerNavigation();
  registerWriting();
}

function registerNavigation(): void {
  languages.registerHoverProvider(LANGUAGES, {
    async provideHover(model, position) {
      const hover = await callEngine((api) => api.hover(sourceFor(model), caret(model, position)));
      if (!hover) return null;
      const contents = [
        { value: codeBlock(hover.code, model.getLanguageId()) },
        { value: escapeMarkdown(hover.meaning) },
      ];
      return { range: rangeOf(hover.span, model), contents };
    },
  });

  languages.registerDefinitionProvider(LANGUAGES, {
    async provideDefinition(model, position) {
      const span = await callEngine((api) => api.definition(sourceFor(model), caret(model, position)));
      return span && locationOf(span, model);
    },
  });

  // Monaco by itself goes only to places in the model on show.
  editor.registerEditorOpener({
    openCodeEditor(view, uri, place = { lineNumber: 1, column: 1 }) {
      const editing = editingAt(uri);
      if (!editing || (editing.model === view.getModel() && editor.getEditors()[0] === view)) return false;
      const { lineNumber, column } = Range.isIRange(place) ? Range.getStartPosition(place) : place;
      jumpTo({ file: fileOf(editing), line: lineNumber, column });
      return true;
    },
  });

  const references = (model: editor.ITextModel, position: IPosition): Promise<readonly Span[]> =>
    callEngine((api) => api.references(sourceFor(model), caret(model, position)));
  languages.registerReferenceProvider(LANGUAGES, {
    provideReferences: async (model, position) =>
      (await references(model, position)).map((span) => locationOf(span, model)),
  });
  languages.registerDocumentHighlightProvider(LANGUAGES, {
    async provideDocumentHighlights(model, position) {
      const here = (await references(model, position)).filter(({ file }) => file === fileOf(editingFor(model)));
      return here.map((span) => ({ range: rangeOf(span, model) }));
    },
  });

  languages.registerDocumentSymbolProvider(LANGUAGES, {
    async provideDocumentSymbols(model) {
      const outline = await callEngine((api) => api.outline(sourceFor(model), fileOf(editingFor(model))));
      return outline.map((item) => symbolOf(item, model));
    },
  });

  languages.registerFoldingRangeProvider(IR, {
    async provideFoldingRanges(model) {
      const ranges = await callEngine((api) => api.folding(sourceFor(model)));
      return ranges?.map(({ firstLine, lastLine }) => ({ start: firstLine, end: lastLine }));
    },
  });
}

function registerWriting(): void {
  languages.registerRenameProvider(LANGUAGES, {
    async provideRenameEdits(model, position, newName) {
      const source = sourceFor(model);
      const edits = await callEngine((api) => api.rename(source, caret(model, position), newName));
      if (isUnavailable(edits) || !isSameSource(source, sourceFor(model))) {
        // Outside VS Code, Monaco writes a `rejectReason` only to the console.
        notifyProblem(`Not renamed. ${isUnavailable(edits) ? edits.unavailable : 'The text changed meanwhile.'}`);
        return { edits: [] };
      }
      const name = model.getWordAtPosition(position)?.word;
      if (name && edits.some(({ span }) => span.file !== undefined)) void warnOfOtherUsers(source, name);
      return {
        edits: edits.map(({ span, text }) => {
          const edited = modelOf(span, model);
          return {
            resource: edited.uri,
            versionId: edited.getVersionId(),
            textEdit: { range: rangeOf(span, edited), text },
          };
        }),
      };
    },
  });

  languages.registerCompletionItemProvider(IR, { triggerCharacters: ['%', '@'], provideCompletionItems });
  languages.registerCompletionItemProvider(SHADER_LANGUAGES, { triggerCharacters: ['.'], provideCompletionItems });

  languages.registerSignatureHelpProvider(SHADER_LANGUAGES, {
    signatureHelpTriggerCharacters: ['(', ','],
    async provideSignatureHelp(model, position) {
      const help = await callEngine((api) => api.signatureHelp(sourceFor(model), caret(model, position)));
      return help && { value: { ...help, signatures: help.signatures.map(signatureOf) }, dispose: () => {} };
    },
  });
}

/** Parameters are given by their offsets, since two may read alike. */
function signatureOf({
  code,
  parameters,
  meaning,
}: SignatureHelp['signatures'][number]): languages.SignatureInformation {
  let end = code.indexOf('(');
  const ranges = parameters.map((parameter): [number, number] => {
    const start = code.indexOf(parameter, end);
    end = start + parameter.length;
    return [start, end];
  });
  return { label: code, documentation: meaning, parameters: ranges.map((label) => ({ label })) };
}

async function provideCompletionItems(
  model: editor.ITextModel,
  position: IPosition,
): Promise<languages.CompletionList> {
  const { lineNumber, column } = position;
  const { startColumn = column, endColumn = column } = model.getWordAtPosition(position) ?? {};
  // Before a word, a completion goes in front of it. Within one, it replaces all of it.
  const insert = new Range(lineNumber, startColumn, lineNumber, column);
  const range = { insert, replace: startColumn < column ? insert.setEndPosition(lineNumber, endColumn) : insert };
  const completions = await callEngine((api) => api.completions(sourceFor(model), caret(model, position)));
  const isRanked = SHADER_LANGUAGES.some((id) => id === model.getLanguageId());
  return {
    suggestions: completions.map(({ text, kind, detail }, rank) => ({
      label: text,
      insertText: text,
      sortText: isRanked ? String(rank).padStart(6, '0') : text,
      kind: COMPLETION_KINDS[kind],
      detail,
      range,
    })),
  };
}
