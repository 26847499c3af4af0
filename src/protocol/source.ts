export interface SourceFile {
  readonly path: string;
  readonly text: string;
}

/** What a main file without a name goes by. */
export const UNNAMED_SOURCE = 'shader.hlsl';

/** What the editor holds. All but the text is for a shader, and IR ignores it. */
export interface Source {
  /** Of the main file. */
  readonly text: string;
  readonly name?: string | null;
  /** The others, which it may include. */
  readonly files?: readonly SourceFile[];
  /** Null infers these two, unless the flags name them. */
  readonly entry?: string | null;
  readonly profile?: string | null;
  /** These two are split as a shell would split them: `NAME=TEXT` for each macro, and DXC's flags. */
  readonly defines?: string;
  readonly flags?: string;
}

export interface EntryPoint {
  readonly name: string;
  /** Undefined if it is not a pixel, vertex or compute shader. */
  readonly stage: string | undefined;
}

/** What is known of a shader's source, even one with errors. */
export interface ShaderSummary {
  /** HLSL by default. */
  readonly language?: 'GLSL' | 'SPIR-V';
  /** The paths of the other files that it used. */
  readonly includedFiles: readonly string[];
  /** The names in each `#include` that found nothing. */
  readonly missingFiles: readonly string[];
  /** The functions that could be compiled as the entry point. */
  readonly entryPoints: readonly EntryPoint[];
  /** Whether it stopped for want of a choice among them. */
  readonly needsEntry: boolean;
  /** These two are as given or inferred. GLSL has only a stage for a profile. */
  readonly entry?: string;
  readonly profile?: string;
}

/** A module starts with its capabilities, after any comments. */
export function isSpirvText(text: string): boolean {
  return /^(?:\s|;[^\r\n]*[\r\n])*Op(?:Capability|Extension|MemoryModel)\s/.test(text.slice(0, 20_000));
}

export function hasSameFiles(a: readonly SourceFile[] = [], b: readonly SourceFile[] = []): boolean {
  return (
    a === b || (a.length === b.length && a.every(({ path, text }, at) => path === b[at].path && text === b[at].text))
  );
}

export function isSameSource(a: Source, b: Source): boolean {
  const fields = ['text', 'name', 'entry', 'profile', 'defines', 'flags'] as const;
  return fields.every((field) => a[field] === b[field]) && hasSameFiles(a.files, b.files);
}

/** Splits flags as a shell would, for those that are typed in one line. */
export function wordsOf(line: string): string[] {
  return Array.from(line.matchAll(/(?:"[^"]*"|'[^']*'|[^\s"'])+/g), ([word]) =>
    word.replace(/"([^"]*)"|'([^']*)'/g, '$1$2'),
  );
}

/** All that it asks for, as DXC's flags. */
export function flagsOf({ entry, profile, defines = '', flags = '' }: Source): string[] {
  return [
    // A macro may be typed as its flag.
    ...wordsOf(defines).flatMap((word) => (/^[-/]D$/.test(word) ? [] : `-D${word.replace(/^[-/]D/, '')}`)),
    ...wordsOf(flags),
    ...(entry ? ['-E', entry] : []),
    ...(profile ? ['-T', profile] : []),
  ];
}
