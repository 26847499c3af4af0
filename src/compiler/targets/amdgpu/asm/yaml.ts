/** The YAML of the assembler's metadata notes. */
import { CORE_SCHEMA, dump, SCALAR_STYLE, visit, type Document } from 'js-yaml';

type Scalar = string | number | boolean;

export interface YamlMap {
  readonly [key: string]: Scalar | YamlMap | readonly (Scalar | YamlMap)[] | undefined;
}

export function yamlDocument(root: YamlMap): string[] {
  const options = { schema: CORE_SCHEMA, skipInvalid: true, noRefs: true, lineWidth: -1, transform: tagOddStrings };
  return ['---', ...dump(root, options).trimEnd().split('\n'), '...'];
}

/** The assembler guesses a scalar's type even when it is quoted, so an argument named `n` or `1` needs a tag. */
function tagOddStrings(documents: Document[]): void {
  visit(documents, (node, { isKey }) => {
    if (node.kind !== 'scalar' || isKey || !node.tag.endsWith('str') || isPlain(node.value)) return;
    Object.assign(node, { tag: '!str', tagged: true, style: SCALAR_STYLE.DOUBLE_QUOTED });
  });
}

function isPlain(text: string): boolean {
  return /^[a-z_][\w.-]*$/i.test(text) && !/^(y|n|yes|no|on|off|true|false|null|nan|inf|infinity)$/i.test(text);
}
