// Functions' names as their authors wrote them.

import { demangleItanium } from './itanium.ts';

/** DXC mangles as Microsoft's C++ does: the name, its scopes from the inside out, `@`, and then the signature. */
const MICROSOFT = /^\W?\?(?:\?\$(\w+)@|((?:\w+@)+)@)/;

/** Undefined for a name that is not mangled. Of HLSL's it gives the name alone. */
export function demangle(symbol: string): string | undefined {
  const [, template, scoped] = MICROSOFT.exec(symbol.replace(/^\\01/, '')) ?? [];
  if (template) return `${template}<…>`;
  // A digit refers back to a scope that was named before.
  const parts = scoped?.split('@').slice(0, -1);
  return parts?.every((part) => !/^\d/.test(part)) ? parts.reverse().join('::') : demangleItanium(symbol);
}

/** For the names that are mangled. Where two would read alike, each is followed by its symbol. */
export function titlesOf(symbols: readonly string[]): Map<string, string> {
  const titles = symbols.map((symbol) => demangle(symbol));
  const counts = new Map<string, number>();
  titles.forEach((title = '', at) => counts.set(title || symbols[at], (counts.get(title || symbols[at]) ?? 0) + 1));
  return new Map(
    titles.flatMap((title, at) =>
      title
        ? [
            [
              symbols[at],
              counts.get(title) === 1 ? title : `${title} · ${symbols[at].replace(/^\W(?=\?)/, '')}`,
            ] as const,
          ]
        : [],
    ),
  );
}
