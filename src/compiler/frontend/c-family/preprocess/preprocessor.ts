// Carries out the directives, and yields the tokens that the parser reads.
// `#line` changes `__LINE__` and `__FILE__` only: spans always point at the text that the user has.

import { InputError } from '../../../support/diagnostics.ts';
import type { Span } from '../../../support/diagnostics.ts';
import type { SourceFile, SourceFiles } from '../../source-files.ts';
import { LIMITS } from '../limits.ts';
import type { Reporter } from '../reporter.ts';
import { evaluateCondition } from './condition.ts';
import { findInclude, lexInclude, readHeaderName } from './includes.ts';
import type { HeaderName } from './includes.ts';
import { lex, makeToken, spell } from './lexer.ts';
import type { LexedFile, Token } from './lexer.ts';
import { Macros, readDefinition, sourceOf } from './macros.ts';
import type { Macro, MacroUse, OperatorReader } from './macros.ts';

export interface PreprocessorOptions {
  /** Each is `NAME` or `NAME=VALUE`. The language's own come first. */
  readonly defines: readonly string[];
  readonly includeDirectories?: readonly string[];
  /** Directives of the language's own, which are handed on like pragmas, with their names. */
  readonly ownDirectives?: readonly string[];
}

export interface Pragma {
  /** The index of the token that follows it. */
  readonly before: number;
  readonly tokens: readonly Token[];
}

export interface Inclusion {
  /** Of the file's name in the directive. */
  readonly span: Span;
  readonly path: string;
  /** As it is written. */
  readonly name: string;
}

export interface Preprocessed {
  readonly tokens: readonly Token[];
  /** Those that the preprocessor does not act on. */
  readonly pragmas: readonly Pragma[];
  readonly inclusions: readonly Inclusion[];
  /** As `#include` names them. */
  readonly missingFiles: ReadonlySet<string>;
  /** The tokens of each file as it is written, by the name that its spans have. */
  readonly sources: ReadonlyMap<string | undefined, readonly Token[]>;
  /** As they stand at the end. */
  readonly macros: ReadonlyMap<string, Macro>;
  /** With the definitions. */
  readonly macroUses: readonly MacroUse[];
}

interface Conditional {
  readonly span: Span;
  isTaken: boolean;
  hasElse: boolean;
}

interface OpenFile {
  readonly path: string;
  readonly lexed: LexedFile;
  readonly conditionals: Conditional[];
  at: number;
  /** The index of the next directive among the file's directives. */
  directive: number;
  presumedPath: string;
  lineShift: number;
}

const QUERIES = new Set(['__has_include', '__has_feature', '__has_extension', '__has_attribute', '__has_builtin']);

class Preprocessor {
  private readonly files: SourceFiles;
  private readonly options: PreprocessorOptions;
  private readonly reporter: Reporter;
  private readonly macros: Macros;
  private readonly open: OpenFile[] = [];
  private readonly output: Token[] = [];
  private readonly pragmas: Pragma[] = [];
  private readonly inclusions: Inclusion[] = [];
  private readonly missingFiles = new Set<string>();
  private readonly sources = new Map<string | undefined, readonly Token[]>();
  private readonly includedOnce = new Set<string>();
  private readonly pushedMacros = new Map<string, (Macro | undefined)[]>();
  private file: OpenFile;

  constructor(files: SourceFiles, options: PreprocessorOptions, reporter: Reporter) {
    this.files = files;
    this.options = options;
    this.reporter = reporter;
    this.macros = new Macros(reporter);
    this.file = this.enter(files.main);
  }

  run(): Preprocessed {
    this.defineComputedMacros();
    for (const define of this.options.defines) this.defineFromFlag(define);
    try {
      this.macros.spend(this.file.lexed.tokens.length, { line: 1, column: 1 });
      this.macros.expand(() => this.next(), this.output, this.readPragmaOperator);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      this.reporter.fatal(error.span, error.message);
      this.output.length = 0;
    }
    const { output: tokens, pragmas, inclusions, missingFiles, sources, macros } = this;
    return { tokens, pragmas, inclusions, missingFiles, sources, macros: macros.defined, macroUses: macros.uses };
  }

  private defineComputedMacros(): void {
    let counter = 0;
    const define = (name: string, kind: 'number' | 'string', text: (use: Token) => string | number): void => {
      const compute = (use: Token): Token => makeToken(kind, String(text(use)), use.span, use.followsSpace);
      const shape = { span: undefined, parameters: undefined, isVariadic: false, body: [] };
      this.macros.defined.set(name, { kind: 'macro', name, ...shape, compute });
    };
    define('__LINE__', 'number', (use) => use.span.line + this.file.lineShift);
    define('__FILE__', 'string', () => JSON.stringify(this.file.presumedPath));
    define('__COUNTER__', 'number', () => counter++);
    define('__INCLUDE_LEVEL__', 'number', () => this.open.length - 1);
  }

  private defineFromFlag(define: string): void {
    const { tokens } = lex(define.includes('=') ? define.replace('=', ' ') : `${define} 1`, undefined);
    try {
      if (tokens[0]?.kind !== 'word') throw new InputError('a macro name must be an identifier');
      this.macros.defined.set(tokens[0].text, readDefinition(tokens, undefined));
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      this.reporter.error(undefined, `cannot define '${define}': ${error.message}`);
    }
  }

  private enter(source: SourceFile): OpenFile {
    const { path } = source;
    const isMain = path === this.files.main.path;
    const lexed = isMain ? lex(this.files.main.text, undefined) : lexInclude(source);
    this.sources.set(isMain ? undefined : path, lexed.tokens);
    this.file = { path, lexed, conditionals: [], at: 0, directive: 0, presumedPath: path, lineShift: 0 };
    this.open.push(this.file);
    return this.file;
  }

  /** The next token that is neither part of a directive nor skipped. */
  private next(): Token | undefined {
    while (this.open.length > 0) {
      const { file } = this;
      const { tokens, directives, unclosedComment } = file.lexed;
      if (file.at < tokens.length) {
        if (file.at !== directives[file.directive]) return tokens[file.at++];
        this.perform(this.readDirective());
        continue;
      }
      if (unclosedComment) this.reporter.error(unclosedComment, "the comment has no closing '*/'");
      for (const { span } of file.conditionals) this.reporter.error(span, 'the conditional has no #endif');
      this.open.pop();
      this.file = this.open.at(-1) ?? file;
    }
    return undefined;
  }

  /** Moves past the file's next directive, and yields its tokens after the `#`. */
  private readDirective(): Token[] {
    const { file } = this;
    const { tokens, directives } = file.lexed;
    const start = directives[file.directive++] + 1;
    for (file.at = start; file.at < tokens.length && !tokens[file.at].startsLine;) file.at++;
    return tokens.slice(start, file.at);
  }

  private perform([name, ...rest]: readonly Token[]): void {
    if (!name) return;
    if (name.kind === 'number') return this.setLine(name, [name, ...rest]);
    switch (name.text) {
      case 'if':
      case 'ifdef':
      case 'ifndef': {
        const isTaken = this.holds(name, rest);
        this.file.conditionals.push({ span: name.span, isTaken, hasElse: false });
        return isTaken ? undefined : this.skipArms();
      }
      case 'elif':
      case 'else':
      case 'endif':
        return this.startsLiveText(name, rest) ? undefined : this.skipArms();
      case 'define':
        return this.define(name, rest);
      case 'undef':
        if (this.namesMacro(name, rest) && this.macros.find(rest[0])) this.macros.defined.delete(rest[0].text);
        return;
      case 'include':
        return this.include(name, rest);
      case 'line':
        return this.setLine(name, this.expand(rest));
      case 'pragma':
        return this.pragma(rest);
      case 'error':
        return this.reporter.error(name.span, spell(rest) || '#error');
      case 'warning':
        return this.reporter.warning(name.span, spell(rest) || '#warning');
      default:
        if (this.options.ownDirectives?.includes(name.text))
          return void this.pragmas.push({ before: this.output.length, tokens: [name, ...rest] });
        return this.reporter.error(name.span, `unknown preprocessor directive '#${name.text}'`);
    }
  }

  private expand(tokens: readonly Token[], readOperator: OperatorReader = () => undefined): Token[] {
    return this.macros.expand(sourceOf(tokens), [], readOperator);
  }

  private namesMacro(directive: Token, [name]: readonly Token[]): boolean {
    if (name?.kind === 'word') return true;
    this.reporter.error((name ?? directive).span, `expected the name of a macro after #${directive.text}`);
    return false;
  }

  private isDefined(name: Token): boolean {
    return this.macros.find(name) !== undefined || QUERIES.has(name.text);
  }

  private recovering<T>(work: () => T): T | undefined {
    try {
      return work();
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      this.reporter.error(error.span, error.message);
      return undefined;
    }
  }

  private holds(directive: Token, rest: readonly Token[]): boolean {
    if (directive.text === 'ifdef' || directive.text === 'ifndef') {
      return this.namesMacro(directive, rest) && this.isDefined(rest[0]) === (directive.text === 'ifdef');
    }
    const tokens = this.expand(rest, this.readQuery);
    return this.recovering(() => evaluateCondition(tokens, directive.span)) ?? false;
  }

  /** Acts on `#elif`, `#else` or `#endif`. */
  private startsLiveText(directive: Token, rest: readonly Token[]): boolean {
    const conditional = this.file.conditionals.at(-1);
    if (!conditional) this.reporter.error(directive.span, `#${directive.text} without #if`);
    if (!conditional || directive.text === 'endif') {
      this.file.conditionals.pop();
      return true;
    }
    if (conditional.hasElse) this.reporter.error(directive.span, `#${directive.text} after #else`);
    conditional.hasElse = directive.text === 'else';
    if (conditional.isTaken) return false;
    conditional.isTaken = conditional.hasElse || this.holds(directive, rest);
    return conditional.isTaken;
  }

  /** Jumps from directive to directive, so that a guarded header costs little the second time. */
  private skipArms(): void {
    const { file } = this;
    const { tokens, directives } = file.lexed;
    for (let depth = 0; file.directive < directives.length;) {
      const name = tokens[directives[file.directive] + 1];
      const text = name && !name.startsLine ? name.text : '';
      if (depth === 0 && (text === 'elif' || text === 'else' || text === 'endif')) {
        if (this.startsLiveText(name, this.readDirective().slice(1))) return;
        continue;
      }
      if (text === 'if' || text === 'ifdef' || text === 'ifndef') depth++;
      if (text === 'endif') depth--;
      file.directive++;
    }
    file.at = tokens.length;
  }

  private readonly readQuery: OperatorReader = (word, next) => {
    if (word.text !== 'defined' && !QUERIES.has(word.text)) return undefined;
    const first = next();
    const operand = first && first.text !== '(' ? [first] : [];
    let last = first?.text === '(' ? next() : undefined;
    for (; last && last.text !== ')'; last = next()) operand.push(last);
    if (first?.text === '(' && !last) this.reporter.error(word.span, `expected ')' after '${word.text}('`);

    let answer = false;
    if (word.text === '__has_include') {
      const header = this.headerName(word, operand);
      answer = header !== undefined && this.find(header) !== undefined;
    } else if (operand.length !== 1 || operand[0].kind !== 'word') {
      this.reporter.error(word.span, `expected a name after '${word.text}'`);
    } else answer = word.text === 'defined' && this.isDefined(operand[0]);
    return [makeToken('number', answer ? '1' : '0', word.span)];
  };

  private readonly readPragmaOperator: OperatorReader = (word, next) => {
    if (word.text !== '_Pragma') return undefined;
    const [open, text, close] = [next(), next(), next()];
    if (open?.text === '(' && text?.kind === 'string' && close?.text === ')') {
      const { tokens } = lex(text.text.slice(1, -1).replace(/\\(["\\])/g, '$1'), undefined);
      this.pragma(tokens.map((token) => ({ ...token, span: word.span })));
    } else this.reporter.error(word.span, '_Pragma takes one string in brackets');
    return [];
  };

  private define(directive: Token, line: readonly Token[]): void {
    if (!this.namesMacro(directive, line)) return;
    const [{ text, span }] = line;
    if (text === 'defined') return this.reporter.error(span, "'defined' cannot be the name of a macro");
    const macro = this.recovering(() => readDefinition(line, span));
    if (!macro) return;
    const earlier = this.macros.defined.get(text);
    if (
      earlier &&
      (spell(earlier.body) !== spell(macro.body) || earlier.parameters?.join() !== macro.parameters?.join())
    ) {
      this.reporter.warning(span, `the macro '${text}' is redefined`);
      this.reporter.note(earlier.span, 'the earlier definition is here');
    }
    this.macros.defined.set(text, macro);
    this.macros.uses.push({ span, symbol: macro });
  }

  private headerName(directive: Token, tokens: readonly Token[]): HeaderName | undefined {
    const header = readHeaderName(tokens) ?? readHeaderName(this.expand(tokens));
    if (!header) this.reporter.error((tokens[0] ?? directive).span, 'expected "FILENAME" or <FILENAME>');
    return header;
  }

  private find(header: HeaderName): SourceFile | undefined {
    const includers = this.open.map(({ path }) => path);
    return findInclude(this.files, header, includers, this.options.includeDirectories ?? []);
  }

  private include(directive: Token, rest: readonly Token[]): void {
    const header = this.headerName(directive, rest);
    if (!header) return;
    const last = rest[rest.length - 1].span;
    const span = last.line === rest[0].span.line ? { ...rest[0].span, endColumn: last.endColumn } : rest[0].span;
    const source = this.find(header);
    if (!source) {
      this.missingFiles.add(header.name);
      return this.reporter.fatal(span, `the included file '${header.name}' was not found`);
    }
    this.inclusions.push({ span, name: header.name, path: source.path });
    if (this.includedOnce.has(source.path)) return;
    if (this.open.length > LIMITS.includeDepth) {
      throw new InputError(`#include is nested more than ${LIMITS.includeDepth} deep`, span);
    }
    const { lexed } = this.enter(source);
    // Looking for a file costs about as much as reading a few dozen tokens.
    this.macros.spend(50 + (this.isGuarded(lexed) ? lexed.directives.length : lexed.tokens.length), span);
  }

  /** Whether the file is one `#ifndef` of a macro that is defined by now. */
  private isGuarded({ tokens, directives }: LexedFile): boolean {
    if (directives[0] !== 0 || tokens[1]?.text !== 'ifndef' || !this.macros.defined.has(tokens[2]?.text)) return false;
    let depth = 0;
    const end = directives.find((at) => {
      const name = tokens[at + 1]?.text ?? '';
      if (name.startsWith('if')) depth++;
      return name === 'endif' ? --depth === 0 : depth === 1 && name.startsWith('el');
    });
    return end === tokens.length - 2;
  }

  private setLine(directive: Token, [number, path]: readonly Token[]): void {
    if (!/^\d+$/.test(number?.text ?? '')) return this.reporter.error(directive.span, '#line needs a line number');
    this.file.lineShift = Number(number.text) - directive.span.line - 1;
    if (path?.kind === 'string') this.file.presumedPath = path.text.slice(1, -1);
  }

  private pragma(tokens: readonly Token[]): void {
    const [name, , operand] = tokens;
    if (name?.text === 'once') this.includedOnce.add(this.file.path);
    else if ((name?.text === 'push_macro' || name?.text === 'pop_macro') && operand?.kind === 'string') {
      const macro = operand.text.slice(1, -1);
      const pushed = this.pushedMacros.get(macro) ?? [];
      this.pushedMacros.set(macro, pushed);
      if (name.text === 'push_macro') pushed.push(this.macros.defined.get(macro));
      else if (pushed.length > 0) {
        const restored = pushed.pop();
        if (restored) this.macros.defined.set(macro, restored);
        else this.macros.defined.delete(macro);
      }
    } else if (name) {
      this.pragmas.push({
        before: this.output.length,
        tokens: name.text === 'pack_matrix' ? this.expand(tokens) : tokens,
      });
    }
  }
}

export function preprocess(files: SourceFiles, options: PreprocessorOptions, reporter: Reporter): Preprocessed {
  return new Preprocessor(files, options, reporter).run();
}
