// Tells a sketch by its text or its name, without loading its front end.

export const SKETCH_TITLES = { edges: 'Edge list', dot: 'DOT', 'three-address': 'Three-address code' } as const;
export type SketchLanguage = keyof typeof SKETCH_TITLES;
export const SKETCH_LANGUAGES = Object.keys(SKETCH_TITLES) as SketchLanguage[];

export function isSketchLanguage(language: string): language is SketchLanguage {
  return language in SKETCH_TITLES;
}

const SEARCHED_CHARACTERS = 20_000;
const SEARCHED_COLUMNS = 300;

const STRING_OR_COMMENT = /"(?:[^"\\\n]|\\.)*"|(?:#|\/\/|^[ \t]*;).*|\/\*[^]*?(?:\*\/|$(?![^]))/gm;
const DOT_START = /^\s*(?:strict\s+)?(?:di)?graph(?:\s+\S+?|\s*"")?\s*\{/i;
/** What only C's kin, a module of IR or a pass dump has. */
const OTHER_CODE = /[{}@]/;
const NAME = String.raw`(?:%?[\p{L}\p{N}_.$][\p{L}\p{N}\p{M}_.$'-]*|"")`;
const NAMES = String.raw`^${NAME}(?:\s*,\s*${NAME})*\s*`;
const EDGE_LINE = new RegExp(`${NAMES}(?:-+>|=>|[→⟶⇒])`, 'u');
const LONE_NAMES = new RegExp(String.raw`${NAMES}(?:\[divergent\]|:)?;?$`, 'u');
const LABELS = String.raw`^(?:(?:\(\d+\):?|\d+[.):]?(?!\d)|[\p{L}_.][\p{L}\p{N}_]*\s*:(?!=))\s*)*`;
const ASSIGNMENT = String.raw`[\p{L}_][\p{L}\p{N}_'′]*\s*(?:\[.*\]\s*)?(?:[-+*:]?=(?![=>])|←|<-)`;
const STATEMENT = new RegExp(String.raw`${LABELS}(?:${ASSIGNMENT}|(?:if.*\b)?go ?to\b|return\b(?! \w+ \w))`, 'iu');

/** It does not rule out all IR, so the engine does that first. */
export function sketchLanguageOfText(text: string): SketchLanguage | undefined {
  const start = text.slice(0, SEARCHED_CHARACTERS);
  const code = start.replace(STRING_OR_COMMENT, (found) => (found.startsWith('"') ? '""' : ''));
  if (DOT_START.test(code)) return 'dot';
  if (OTHER_CODE.test(code) || /\*\*\* IR Dump|^\s*#(?:include|define|pragma|version)\b/m.test(start)) return undefined;
  const lines = code
    .split(/[\r\n]+/)
    .map((line) => line.trim().slice(0, SEARCHED_COLUMNS))
    .filter((line) => line !== '' && !LONE_NAMES.test(line));
  // The first line that says anything is enough, so a sketch stays one while a later line is half typed.
  const fits = (pattern: RegExp): boolean =>
    pattern.test(lines[0] ?? '') || 2 * lines.filter((line) => pattern.test(line)).length > lines.length;
  if (fits(EDGE_LINE)) return 'edges';
  return fits(STATEMENT) ? 'three-address' : undefined;
}

export function sketchLanguageOfName(name: string): SketchLanguage | undefined {
  if (/\.(?:dot|gv)$/i.test(name)) return 'dot';
  if (/\.(?:tac|3ac)$/i.test(name)) return 'three-address';
  return /\.edges$/i.test(name) ? 'edges' : undefined;
}

/** A change to an edge list. A block that is left unnamed is a new one. */
export type GraphEdit =
  | { readonly kind: 'add-block'; readonly name?: string }
  | { readonly kind: 'delete-block'; readonly name: string }
  | { readonly kind: 'rename'; readonly name: string; readonly newName: string }
  | { readonly kind: 'mark'; readonly name: string; readonly divergent: boolean }
  | { readonly kind: 'add-edge'; readonly from: string; readonly to?: string }
  /** `nth` counts from 0 among the edges between these two. Without `newTarget`, the edge is deleted. */
  | {
      readonly kind: 'move-edge';
      readonly from: string;
      readonly to: string;
      readonly nth: number;
      readonly newTarget?: string;
    };

export interface EditedGraph {
  readonly text: string;
  /** What was done, as a sentence. */
  readonly summary: string;
  /** The block to go on with. */
  readonly subject?: string;
}
