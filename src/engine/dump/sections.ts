// Cuts a compiler's log at its banners. Bodies stay slices of the one string, so indexing copies nothing.

/** What a banner says about the text under it. */
export type SectionRole =
  | 'start' // the input
  | 'before'
  | 'after'
  | 'unchanged' // the pass ran and changed nothing
  | 'unprinted' // the pass ran, but its result was filtered out or its unit no longer exists
  | 'deleted'; // the pass deleted its unit

export interface Section {
  readonly role: SectionRole;
  readonly pass: string;
  /** What the legacy pass manager calls the pass in a stack dump. */
  readonly description?: string;
  /** The function that the banner names, as LLVM prints it there: without `@` or quotes. */
  readonly functionName?: string;
  readonly body: string;
  /** The body is all of a file, and so a whole module even if it does not start like one. */
  readonly isFile?: boolean;
}

const BANNER_START = '*** IR ';
const BANNER =
  /^\*\*\* IR (Dump Before|Dump After|Dump At Start|Deleted After|Pass):? ?(.*?) ?\*\*\*:?(?: \((function|loop|scc): (.*)\)$)?/;
const OUTCOME = / (omitted because no change|filtered out|ignored|\(?invalidated\)?)$/;
/** `Name on unit`, from the new pass manager, perhaps numbered. */
const NEW_STYLE = /^(?:\d+-)?([^\s<]+(?:<.*?>)?) on (.*)$/;
/** `A description (name)`, from the legacy pass manager. */
const LEGACY_STYLE = /^.* \(([\w.-]+)\)(?: on (.*))?$/;
const LOG_LINE =
  /^(?:BISECT: running pass \(\d+\) |BISECT: NOT running pass \(\d+\) | *Running pass(?::| \d+) |.*\bExecuting Pass ')(.+?)(?:' on \w+ '(.*)'\.*| on (.*?))(?: \(\d+ \w+\))?$/gm;

/** Banners start a line, or follow a comment mark; one inside a string or a FileCheck line does not count. */
const HAS_BANNER = /^[ \t]*(?:[;#] )?\*\*\* IR (?:Dump|Pass|Deleted) /gm;

export function countBanners(text: string, enough: number): number {
  let count = 0;
  for (const _ of text.matchAll(HAS_BANNER)) if (++count >= enough) break;
  return count;
}

export function* bannerSections(text: string): Generator<Section, void> {
  for (let at = nextBanner(text, 0); at >= 0;) {
    const lineEnd = text.indexOf('\n', at);
    const banner = BANNER.exec(text.slice(at, lineEnd < 0 ? undefined : lineEnd));
    // Some printers put the body on the banner's own line.
    const bodyStart = at + (banner?.[0].length ?? BANNER_START.length);
    const next = nextBanner(text, bodyStart);
    const bodyEnd = next < 0 ? text.length : next - (/[;#] $/.test(text.slice(next - 2, next)) ? 2 : 0);
    const section = banner && describe(banner, text.slice(bodyStart, bodyEnd));
    if (section) yield section;
    if (!banner && lineEnd < 0) yield { role: 'unprinted', pass: '(cut off)', body: '' };
    at = next;
  }
}

/** The passes that a log names without printing IR: `-opt-bisect-limit`, `-debug-pass-manager`, `-debug-pass`. */
export function* loggedSections(text: string): Generator<Section, void> {
  if (text.search(LOG_LINE) < 0) yield* plannedSections(text);
  for (const [line, name, quotedUnit, unit] of text.matchAll(LOG_LINE)) {
    const pass = line.includes('NOT running') ? `${name} (not run)` : name;
    const functionName =
      quotedUnit === undefined ? functionOfUnit(unit) : line.includes("' on Function") ? quotedUnit : undefined;
    yield { role: 'unprinted', pass, functionName, body: '' };
  }
}

/** `-debug-pass=Arguments` and `=Structure` name the passes once, before any runs. */
function* plannedSections(text: string): Generator<Section, void> {
  for (const [, flags] of text.matchAll(/^Pass Arguments: (.*)/gm)) {
    for (const [, pass] of flags.matchAll(/ -(\S+)/g)) yield { role: 'unprinted', pass, body: '' };
  }
}

function nextBanner(text: string, from: number): number {
  let at = text.indexOf(BANNER_START, from);
  while (at >= 0 && text.startsWith('for function', at + BANNER_START.length)) at = text.indexOf(BANNER_START, at + 1);
  return at;
}

function describe([, verb, title, scopeKind, scope]: RegExpExecArray, body: string): Section | undefined {
  const outcome = OUTCOME.exec(title)?.[1];
  // Pass managers and adaptors report themselves as ignored.
  if (outcome === 'ignored') return undefined;
  const subject = title.replace(OUTCOME, '');
  const [, pass = subject, unit] = NEW_STYLE.exec(subject) ?? LEGACY_STYLE.exec(subject) ?? [];
  const functionName = scopeKind === 'function' ? scope : functionOfUnit(unit);
  const description = LEGACY_STYLE.test(subject) ? subject.slice(0, subject.lastIndexOf(` (${pass})`)) : undefined;
  return { role: roleOf(verb, outcome), pass, description, functionName, body };
}

function roleOf(verb: string, outcome: string | undefined): SectionRole {
  if (verb === 'Dump At Start') return 'start';
  if (verb === 'Dump Before') return 'before';
  if (verb === 'Deleted After') return 'deleted';
  if (outcome === undefined) return 'after';
  return outcome.startsWith('omitted') ? 'unchanged' : 'unprinted';
}

/** Undefined for a module, for several functions, and for a loop whose function is not named. */
function functionOfUnit(unit: string | undefined): string | undefined {
  if (unit === undefined) return undefined;
  const inFunction = / in function \(?([^)]*)\)?$/.exec(unit) ?? /^(?:function )?\(([^,]*)\)$/.exec(unit);
  if (inFunction) return inFunction[1];
  return /^(\[module\]|\(|<|(loop|module|scc)\b.)/i.test(unit) ? undefined : unit;
}
