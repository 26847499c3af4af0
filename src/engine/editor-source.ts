// The source in the page's editor, for its front end. The compile and the editor's queries share the work on one text.

import {
  flagsOf,
  isSameSource,
  isSketchLanguage,
  UNNAMED_SOURCE,
  type EditorQueries,
  type LanguageQueries,
  type Source,
} from '../protocol/index.ts';
import { findAmong, searchAmong } from './frontends/find-among.ts';
import type { SourceInput } from './frontends/frontend.ts';
import { languageOf, loadFrontend } from './frontends/index.ts';

export class EditorSource {
  private latest:
    { readonly source: Source; readonly input: SourceInput; queries?: Promise<EditorQueries> } | undefined;

  /** The same object for as long as the source is the same. */
  input(source: Source): SourceInput {
    return this.open(source).input;
  }

  languageQueries(): LanguageQueries {
    const about = (source: Source): Promise<EditorQueries> => {
      const opened = this.open(source);
      return (opened.queries ??= loadFrontend(opened.input).then((frontend) => frontend.queries(opened.input)));
    };
    return {
      hover: async (source, at) => (await about(source)).hover(at),
      definition: async (source, at) => (await about(source)).definition(at),
      references: async (source, at) => (await about(source)).references(at),
      rename: async (source, at, newName) => (await about(source)).rename(at, newName),
      completions: async (source, at) => (await about(source)).completions(at),
      signatureHelp: async (source, at) => (await about(source)).signatureHelp(at),
      outline: async (source, file) => (await about(source)).outline(file),
      folding: async (source) => (await about(source)).folding(),
      mainFunction: async (source) => (await about(source)).mainFunction(),
      includedFiles: async (source) => (await about(source)).includedFiles(),
    };
  }

  private open(source: Source): NonNullable<typeof this.latest> {
    if (!this.latest || !isSameSource(this.latest.source, source)) this.latest = { source, input: inputOf(source) };
    return this.latest;
  }
}

function inputOf(source: Source): SourceInput {
  const { text, name, files = [] } = source;
  const input = {
    text,
    name: name ?? undefined,
    flags: flagsOf(source),
    findFile: findAmong([...files, { path: name ?? UNNAMED_SOURCE, text }]),
    searchFile: searchAmong(files),
  };
  // IR or a sketch that was pasted over a shader has no use for what is left of that.
  const language = languageOf(input);
  if (language === 'ir' || language === 'machine-code') return { text };
  return isSketchLanguage(language) ? { text, name: input.name } : input;
}
