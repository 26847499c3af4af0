// Makes one module from a whole-module print and newer prints of its functions.

import { irFunctions, isSameCode, outsideFunctions } from './contents.ts';

const ASSEMBLED =
  '; Assembled from a pass dump. Functions that were printed on their own have lost their metadata and call attributes,\n' +
  '; because the dump does not say what those numbers stand for.\n';
const USES_METADATA = /^\s*#dbg_|call void @llvm\.(dbg\.|experimental\.noalias\.scope\.decl)/;
const QUOTED_OR_ATTACHMENT = /"[^"]*"|,? ![-\w.]+ !\d+| #\d+\b/g;

/** `functions` holds every function that has a body now. `base` gives the types, globals and declarations. */
export function assembleModule(base: string | undefined, functions: ReadonlyMap<string, string>): string {
  if (base === undefined) return `${[...functions.values()].join('\n\n')}\n`;
  const inBase = irFunctions(base);
  const unplaced = new Map(functions);
  let isPatched = false;
  const patched = (text: string, old?: string): string => {
    isPatched = true;
    return detach(text, stringAttributes(base, old));
  };

  const bodies = inBase.map(({ functionName = '', text }) => {
    const current = unplaced.get(functionName);
    unplaced.delete(functionName);
    if (current === undefined) return '';
    return isSameCode(current, text) ? text : patched(current, text);
  });
  const module = outsideFunctions(base)
    .map((part, at) => part + (bodies.at(at) ?? ''))
    .join('');
  const additions = [...unplaced.values()].map((text) => `\n${patched(text)}\n`).join('');
  return (isPatched ? ASSEMBLED : '') + module.trimStart() + additions;
}

/** The `"key"="value"` attributes of a function, which its `; Function Attrs:` comment leaves out. */
function stringAttributes(module: string, functionText: string | undefined): string[] {
  const group = /^define .* (#\d+)\b[^"\n]*$/m.exec(functionText ?? '')?.[1];
  const definition = group && new RegExp(`^attributes ${group} = \\{(.*)\\}`, 'm').exec(module)?.[1];
  return definition?.match(/"[^"]*"(="[^"]*")?/g) ?? [];
}

/** A function without the numbers that only its own print defines. Its attributes are spelt out instead. */
function detach(functionText: string, strings: readonly string[]): string {
  const keywords = /^; Function Attrs: (.*)/.exec(functionText)?.[1];
  const attributes = [keywords ?? [], strings]
    .flat()
    .map((attribute) => ` ${attribute}`)
    .join('');
  const detachLine = (line: string): string =>
    line.replace(QUOTED_OR_ATTACHMENT, (found) => {
      if (found.startsWith('"')) return found;
      return found.startsWith(' #') && line.startsWith('define ') ? attributes : '';
    });
  return functionText
    .split('\n')
    .filter((line) => !USES_METADATA.test(line))
    .map(detachLine)
    .join('\n');
}
