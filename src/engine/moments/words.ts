// Phrases for sentences and tables. A sentence has its code between backticks, and a table has none.

const MAX_LISTED = 6;

export function code(text: string): string {
  return `\`${text}\``;
}

/** As the graph titles it: only a number keeps its sigil. */
export function blockTitle({ name }: { readonly name: string }): string {
  return name.replace(/^\d+$/, '%$&');
}

/** `a`, `a and b`, `a, b and c`. A long list ends in how many more there are. */
export function listed(items: Iterable<string>, conjunction = 'and'): string {
  const all = [...items];
  const shown =
    all.length > MAX_LISTED ? [...all.slice(0, MAX_LISTED - 1), `${all.length - MAX_LISTED + 1} more`] : all;
  return shown.length < 2 ? shown.join('') : `${shown.slice(0, -1).join(', ')} ${conjunction} ${shown.at(-1)}`;
}

export function setOf(items: Iterable<string>): string {
  return `{${[...items].join(', ')}}`;
}

/** The form that agrees with this many subjects. */
export function agreeing(count: number, singular: string, plural: string): string {
  return count === 1 ? singular : plural;
}
