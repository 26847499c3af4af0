// Finds a block's name in the label of a DOT node.

const PLAIN_NAME = /^[\p{L}\p{N}_.$' -]{1,80}$/u;

/** LLVM calls a node after its address. */
export function isLlvmNode(id: string): boolean {
  return /^Node(?:0x)?[\da-f]{6,}$/i.test(id);
}

/** A label's first line, if that is a name and not code. A record has it in its first field. */
export function nameInLabel(label: string, id: string): string | undefined {
  // LLVM breaks a long line with `\l...`.
  const unwrapped = label.replaceAll('\\l...', '').replace(/^\s*\{\s*(?:<\w*>)?|^(?:\s|\\[lnr])+/, '');
  const line = (/^(?:[^\\|}\n]|\\[^lnr])*/.exec(unwrapped)?.[0] ?? '').replaceAll('\\N', id).replace(/\\(.)/g, '$1');
  const name = line
    .trim()
    .replace(/\s*:$/, '')
    .replace(/^%/, '')
    .replace(/^"(.*)"$/, '$1');
  const isStatement = /^(?:return|ret|goto|if|while|print|call)\s|\s-\s|\w--$/.test(name);
  return name !== '' && (isLlvmNode(id) || (PLAIN_NAME.test(name) && !isStatement)) ? name : undefined;
}
