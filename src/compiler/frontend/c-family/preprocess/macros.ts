// Defines and expands macros, as C99 does.

import { InputError } from '../../../support/diagnostics.ts';
import type { Span } from '../../../support/diagnostics.ts';
import { LIMITS } from '../limits.ts';
import { counted } from '../reporter.ts';
import type { Reporter } from '../reporter.ts';
import { kindOfToken, makeToken, spell } from './lexer.ts';
import type { Token } from './lexer.ts';

export interface Macro {
  readonly kind: 'macro';
  readonly name: string;
  /** Undefined if it is predefined or comes from a flag. */
  readonly span: Span | undefined;
  /** Undefined if it takes no brackets. */
  readonly parameters: readonly string[] | undefined;
  readonly isVariadic: boolean;
  readonly body: readonly Token[];
  /** Stands in for the body of `__LINE__` and its kin. */
  readonly compute?: (use: Token) => Token;
}

export interface MacroUse {
  readonly span: Span;
  readonly symbol: Macro;
}

/** Takes the tokens after `#define`. Throws an `InputError` if they are malformed. */
export function readDefinition(line: readonly Token[], span: Span | undefined): Macro {
  const [name, open] = line;
  let at = 1;
  let parameters: string[] | undefined;
  let isVariadic = false;
  if (open?.text === '(' && !open.followsSpace) {
    parameters = [];
    const fail = (message: string): never => {
      throw new InputError(message, (line[at] ?? line[at - 1]).span);
    };
    for (at = 2; line[at]?.text !== ')';) {
      if (parameters.length > 0 && (isVariadic || line[at++]?.text !== ',')) {
        at = Math.min(at, line.length);
        fail("expected ',' or ')' in the macro's parameters");
      }
      const parameter = line[at];
      if (parameter?.kind !== 'word' && parameter?.text !== '...') fail('expected the name of a macro parameter');
      if (parameters.includes(parameter.text)) fail(`duplicate macro parameter '${parameter.text}'`);
      parameters.push(parameter.kind === 'word' ? line[at++].text : '__VA_ARGS__');
      isVariadic = line[at]?.text === '...';
      if (isVariadic) at++;
    }
    at++;
  }
  const body = line.slice(at);
  body.forEach(({ text, span: where }, index) => {
    if (text === '##' && (index === 0 || index === body.length - 1)) {
      throw new InputError("'##' cannot stand at either end of a macro", where);
    }
    if (text === '#' && parameters && !parameters.includes(body[index + 1]?.text)) {
      throw new InputError("'#' is not followed by a macro parameter", where);
    }
  });
  return { kind: 'macro', name: name.text, span, parameters, isVariadic, body };
}

/** A span names this many of the macros that made it, and then the innermost. */
const EXPANSIONS_KEPT = 3;

function expandedSpan(use: Span, macro: string, spelling: Span | undefined, depth = 0): Span {
  const { file, line, column, endColumn, expansion: outer } = use;
  const expansion =
    outer && depth < EXPANSIONS_KEPT
      ? { macro: outer.macro, spelling: expandedSpan(outer.spelling, macro, spelling, depth + 1) }
      : { macro, spelling: spelling ?? { file, line, column, endColumn } };
  return file === undefined ? { line, column, endColumn, expansion } : { file, line, column, endColumn, expansion };
}

function stringise(tokens: readonly Token[]): string {
  const escaped = tokens.map((token) =>
    token.kind === 'string' || token.kind === 'character'
      ? { ...token, text: token.text.replace(/["\\]/g, '\\$&') }
      : token,
  );
  return `"${spell(escaped)}"`;
}

type Source = () => Token | undefined;

/** Given a word and the tokens after it, yields what replaces an operator such as `defined`. */
export type OperatorReader = (word: Token, next: Source) => readonly Token[] | undefined;

export function sourceOf(tokens: readonly Token[]): Source {
  let at = 0;
  return () => tokens[at++];
}

interface Frame {
  readonly tokens: readonly Token[];
  readonly macro: Macro | undefined;
  at: number;
}

export class Macros {
  readonly defined = new Map<string, Macro>();
  readonly uses: MacroUse[] = [];
  private readonly expanding = new Set<Macro>();
  private readonly reporter: Reporter;
  private tokensLeft: number = LIMITS.tokens;

  constructor(reporter: Reporter) {
    this.reporter = reporter;
  }

  /** Throws an `InputError` once the limit on tokens is passed. */
  spend(tokens: number, span: Span): void {
    this.tokensLeft -= tokens;
    if (this.tokensLeft >= 0) return;
    const limit = LIMITS.tokens.toLocaleString('en-US');
    throw new InputError(`the source has more than ${limit} tokens once its includes and macros are expanded`, span);
  }

  /** Notes the use, for the editor. */
  find(name: Token): Macro | undefined {
    const symbol = this.defined.get(name.text);
    if (symbol) this.uses.push({ span: name.span, symbol });
    return symbol;
  }

  expand(source: Source, output: Token[], readOperator: OperatorReader, depth = 0): Token[] {
    const frames: Frame[] = [];
    const next = (): Token | undefined => {
      while (frames.length > 0) {
        const frame = frames[frames.length - 1];
        if (frame.at < frame.tokens.length) return frame.tokens[frame.at++];
        if (frame.macro) this.expanding.delete(frame.macro);
        frames.pop();
      }
      return source();
    };

    for (let token = next(); token; token = next()) {
      if (token.kind !== 'word' || token.isInert) {
        output.push(token);
        continue;
      }
      const macro = this.defined.get(token.text);
      if (!macro) {
        const replacement = readOperator(token, next);
        if (replacement) output.push(...replacement);
        else output.push(token);
      } else if (this.expanding.has(macro)) output.push({ ...token, isInert: true });
      else if (macro.compute) output.push(macro.compute(token));
      else {
        const open = macro.parameters && next();
        if (macro.parameters && open?.text !== '(') {
          output.push(token);
          if (open) frames.push({ tokens: [open], macro: undefined, at: 0 });
          continue;
        }
        this.uses.push({ span: token.span, symbol: macro });
        const values = macro.parameters ? this.readArguments(macro, macro.parameters.length, token, next) : [];
        if (!values) continue;
        frames.push({ tokens: this.substitute(macro, token, values, readOperator, depth), macro, at: 0 });
        this.expanding.add(macro);
      }
    }
    return output;
  }

  private readArguments(macro: Macro, wanted: number, use: Token, next: Source): Token[][] | undefined {
    const values: Token[][] = [[]];
    for (let depth = 0; ;) {
      const token = next();
      if (!token) throw new InputError(`the call of the macro '${macro.name}' has no closing ')'`, use.span);
      this.spend(1, use.span);
      if (token.text === '(') depth++;
      if (token.text === ')' && depth-- === 0) break;
      const inner = token.kind === 'word' ? this.defined.get(token.text) : undefined;
      if (token.text === ',' && depth === 0 && !(macro.isVariadic && values.length === wanted)) values.push([]);
      else values[values.length - 1].push(inner && this.expanding.has(inner) ? { ...token, isInert: true } : token);
    }
    if (wanted === 0 && values.length === 1 && values[0].length === 0) return [];
    if (macro.isVariadic && values.length === wanted - 1) values.push([]);
    if (values.length === wanted) return values;
    this.reporter.error(
      use.span,
      `the macro '${macro.name}' takes ${counted(wanted, 'argument')}, but is given ${values.length}`,
    );
    return undefined;
  }

  private substitute(
    macro: Macro,
    use: Token,
    values: Token[][],
    readOperator: OperatorReader,
    depth: number,
  ): Token[] {
    if (depth > LIMITS.macroArgumentDepth) {
      throw new InputError(`macro calls are nested more than ${LIMITS.macroArgumentDepth} deep`, use.span);
    }
    const { body, parameters = [] } = macro;
    const expanded: Token[][] = [];
    const result: Token[] = [];
    let [isPasting, wasEmpty] = [false, false];
    for (let at = 0; at < body.length; at++) {
      const token = body[at];
      if (token.text === '##') {
        isPasting = true;
        continue;
      }
      const followsSpace = at === 0 ? use.followsSpace : token.followsSpace;
      const span = expandedSpan(use.span, macro.name, macro.span && token.span);
      const index = token.kind === 'word' ? parameters.indexOf(token.text) : -1;
      let piece: readonly Token[];
      if (token.text === '#' && macro.parameters) {
        piece = [makeToken('string', stringise(values[parameters.indexOf(body[++at].text)]), span, followsSpace)];
        this.spend(piece[0].text.length, use.span);
      } else if (index < 0) piece = [makeToken(token.kind, token.text, span, followsSpace)];
      else if (isPasting || body[at + 1]?.text === '##') piece = values[index];
      else piece = expanded[index] ??= this.expand(sourceOf(values[index]), [], readOperator, depth + 1);
      this.spend(piece.length + 1, use.span);

      // GNU's `, ## __VA_ARGS__` pastes nothing, and drops the comma if no arguments follow.
      if (isPasting && macro.isVariadic && index === parameters.length - 1 && body[at - 2].text === ',') {
        if (piece.length === 0) result.pop();
        isPasting = false;
      }
      for (let each = 0; each < piece.length; each++) {
        const part = piece[each];
        if (each > 0) result.push(part);
        else if (isPasting && !wasEmpty) this.paste(result, part, expandedSpan(use.span, macro.name, undefined));
        else result.push(part.followsSpace === followsSpace ? part : { ...part, followsSpace });
      }
      wasEmpty = piece.length === 0 && (wasEmpty || !isPasting);
      isPasting = false;
    }
    return result;
  }

  private paste(result: Token[], right: Token, span: Span): void {
    const left = result[result.length - 1];
    const text = left.text + right.text;
    const kind = kindOfToken(text);
    this.spend(text.length >> 4, span);
    if (kind) result[result.length - 1] = makeToken(kind, text, span, left.followsSpace);
    else {
      this.reporter.error(span, `pasting formed '${text}', which is not a token`);
      result.push(right);
    }
  }
}
