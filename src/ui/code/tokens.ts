/** Colours one line of LLVM IR, machine IR or GCN assembly. The editor and the views share it. */

export const TOKEN_KINDS = [
  'comment',
  'string',
  'label',
  'global',
  'meta',
  'type',
  'number',
  'opcode',
  'word',
] as const;

/** Values and registers are `plain`: they are what the eye follows, so they keep the text's own colour. */
export type TokenKind = (typeof TOKEN_KINDS)[number] | 'plain';

export interface Token {
  readonly start: number;
  readonly end: number;
  readonly kind: TokenKind;
}

const NAME = String.raw`(?:[-\w$.]+|"[^"]*")`;
const TYPE = String.raw`(?:i\d+|half|bfloat|float|double|fp128|void|ptr|label|metadata|token|addrspace|x)\b`;
const REGISTER = String.raw`(?:[sva]\d+|[sva]\[\d+:\d+\]|(?:vcc|exec)(?:_lo|_hi)?|scc|m0)(?!\w)`;

/** The first rule that matches wins. */
const RULES: readonly (readonly [TokenKind, string])[] = [
  ['comment', ';.*|// .*'],
  ['label', String.raw`^${NAME}:|(?<=\blabel )%${NAME}|%bb\.[\w.]+|\.L[\w.$]+`],
  ['plain', String.raw`[%$]${NAME}(?::[a-z]\w*)?|${REGISTER}`],
  ['global', `@${NAME}`],
  ['string', String.raw`[c!]?"[^"]*"?`],
  ['meta', String.raw`[!#][-\w$.]*|\.[a-z_][\w.]*`],
  ['type', TYPE],
  [
    'number',
    String.raw`-?\d[\w.]*(?:[-+]\d+)?|f0x\w+|[-+](?:inf|[qs]?nan)\b|(?:true|false|null|undef|poison|zeroinitializer)\b`,
  ],
  ['word', String.raw`[a-zA-Z_][\w.]*`],
];

const TOKEN = new RegExp(RULES.map(([, pattern]) => `(${pattern})`).join('|'), 'g');

/** Beyond this a line is data, such as an embedded source file, and colouring it would only be slow. */
const MAX_COLOURED_LENGTH = 2000;

/** The tokens cover the whole line. */
export function tokenize(line: string): Token[] {
  const tokens: Token[] = [];
  let covered = 0;
  let seenOpcode = false;
  for (const match of line.slice(0, MAX_COLOURED_LENGTH).matchAll(TOKEN)) {
    let [kind] = RULES[match.findIndex((group, index) => index > 0 && group !== undefined) - 1];
    if (kind === 'plain') continue;
    // In all three languages, the first bare word of a line is its operation.
    if (kind === 'word' && !seenOpcode) {
      kind = 'opcode';
      seenOpcode = !/^(?:tail|musttail|notail)$/.test(match[0]);
    }
    if (match.index > covered) tokens.push({ start: covered, end: match.index, kind: 'plain' });
    covered = match.index + match[0].length;
    tokens.push({ start: match.index, end: covered, kind });
  }
  if (covered < line.length) tokens.push({ start: covered, end: line.length, kind: 'plain' });
  return tokens;
}
