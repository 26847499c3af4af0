// Tells a sketch by its text or its name, without loading its front end. The caller has ruled out a module of IR.

const SKETCH_LANGUAGES = ['edges'] as const;
export type SketchLanguage = (typeof SKETCH_LANGUAGES)[number];

export function isSketchLanguage(language: string): language is SketchLanguage {
  return SKETCH_LANGUAGES.some((each) => each === language);
}

const SEARCHED_CHARACTERS = 20_000;

const NAME = String.raw`(?:%?[\p{L}\p{N}_.$][\p{L}\p{N}\p{M}_.$'-]*|"[^"]*")`;
const NAMES = String.raw`${NAME}(?:\s*,\s*${NAME})*`;
const EDGE_LINE = new RegExp(String.raw`^${NAMES}\s*(?:->|-+>|=>|[→⟶⇒])`, 'u');
const LONE_BLOCKS = new RegExp(String.raw`^${NAMES}\s*(?:\[divergent\])?;?$`, 'u');

export function sketchLanguageOf(text: string, name: string): SketchLanguage | undefined {
  const lines = text
    .slice(0, SEARCHED_CHARACTERS)
    .split(/[\r\n]+/)
    .map((line) => line.replace(/(?:#(?!\s*(?:include|define|if|pragma|version))|\/\/|^\s*;).*/, '').trim())
    .filter((line) => line !== '');
  // The first line that says anything decides, so a sketch stays one while a later line is half typed.
  if (EDGE_LINE.test(lines.find((line) => !LONE_BLOCKS.test(line)) ?? '')) return 'edges';
  return /\.(?:edges|cfg)$/i.test(name) ? 'edges' : undefined;
}
