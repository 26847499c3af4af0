/** Just enough YAML for the assembler's metadata notes. */

type Scalar = string | number | boolean;

export interface YamlMap {
  readonly [key: string]: Scalar | YamlMap | readonly (Scalar | YamlMap)[] | undefined;
}

export function yamlDocument(root: YamlMap): string[] {
  return ['---', ...mapLines(root), '...'];
}

function mapLines(map: YamlMap): string[] {
  return Object.entries(map).flatMap(([key, value]) => {
    if (value === undefined) return [];
    if (typeof value !== 'object') return [`${key}: ${scalarText(value)}`];
    const lines = isList(value) ? value.flatMap(itemLines) : mapLines(value);
    if (lines.length === 0) return [`${key}: ${isList(value) ? '[]' : '{}'}`];
    return [`${key}:`, ...lines.map((line) => `  ${line}`)];
  });
}

function isList(value: YamlMap | readonly (Scalar | YamlMap)[]): value is readonly (Scalar | YamlMap)[] {
  return Array.isArray(value);
}

function itemLines(item: Scalar | YamlMap): string[] {
  const lines = typeof item === 'object' ? mapLines(item) : [scalarText(item)];
  return lines.map((line, index) => (index === 0 ? '- ' : '  ') + line);
}

/** The assembler guesses a scalar's type even when it is quoted, so an argument named `n` or `1` needs a tag. */
function scalarText(value: Scalar): string {
  if (typeof value !== 'string') return String(value);
  const isPlain =
    /^[a-z_][\w.-]*$/i.test(value) && !/^(y|n|yes|no|on|off|true|false|null|nan|inf|infinity)$/i.test(value);
  return isPlain ? value : `!str ${JSON.stringify(value)}`;
}
