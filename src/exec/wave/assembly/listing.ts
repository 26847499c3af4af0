/** Sorts the lines of an assembly file into instructions, labels, data, kernel descriptors and metadata. */
import type { Span } from '../../../compiler/support/diagnostics.ts';
import { placed, refuse } from '../faults.ts';
import { unquote } from './expression.ts';
import { splitOutsideBrackets } from './operands.ts';

/** An expression or other text that is read later, once every symbol is known. */
export interface Text {
  readonly text: string;
  readonly span: Span;
}

/** An instruction as written. `text` is what follows the mnemonic. */
export interface Statement extends Text {
  readonly mnemonic: string;
  /** From the start of the code. */
  readonly offset: number;
  readonly function: string;
  readonly block: string;
}

export interface DataDirective extends Text {
  readonly name: string;
}

export interface DataSection {
  readonly name: string;
  readonly contents: (DataDirective | { readonly label: string })[];
}

export interface DescriptorText {
  readonly span: Span;
  /** Without the `.amdhsa_` prefix. */
  readonly fields: Map<string, Text>;
}

export interface Listing {
  readonly statements: Statement[];
  /** The index of the statement that follows each label. */
  readonly codeLabels: Map<string, number>;
  /** The indices of the statements that follow padding. */
  readonly afterPadding: number[];
  readonly definitions: Map<string, Text>;
  readonly sections: Map<string, DataSection>;
  readonly descriptors: Map<string, DescriptorText>;
  metadata?: { readonly span: Span; readonly lines: string[]; readonly isForGraphics: boolean };
  /** The processor that `.amdgcn_target` names. */
  target?: Text;
}

const NO_EFFECT =
  /^\.(globl|global|weak|local|hidden|protected|internal|type|size|ident|file|loc|cfi_\w+|no_dead_strip|addrsig(_sym)?|amdhsa_code_object_version|amd_amdgpu_isa)$/;
const ALIGNMENT = /^\.(p2align[wl]?|b?align)$/;
/** Sections that no kernel can reach. */
const UNLOADED_SECTION = /^\.(debug|note|comment|eh_frame|AMDGPU\.|llvm)/;
const LABEL = /^("(?:[^"\\]|\\.)*"|[\w.$]+):\s*/;
const BLOCK_COMMENT = /^\s*; %(bb\.\d+):/;
/** Everything up to a comment, skipping over strings. */
const BEFORE_COMMENT = /^(?:[^";/]+|"(?:[^"\\]|\\.)*"|\/(?!\/)|")*/;

export function readListing(source: string, lineNumbers?: readonly number[]): Listing {
  const reader = new ListingReader();
  source.split(/\r?\n/).forEach((line, index) => reader.readLine(line, lineNumbers?.[index] ?? index + 1));
  return reader.listing;
}

class ListingReader {
  readonly listing: Listing = {
    statements: [],
    codeLabels: new Map(),
    afterPadding: [],
    definitions: new Map(),
    sections: new Map(),
    descriptors: new Map(),
  };
  private readonly labels = new Set<string>();
  private section: DataSection | 'code' | 'unloaded' = 'code';
  private descriptor: DescriptorText | undefined;
  private metadataLines: string[] | undefined;
  private offset = 0;
  private function = '';
  private block = '';

  readLine(line: string, number: number): void {
    if (this.metadataLines) {
      if (/^\s*\.end_amdgpu(_pal)?_metadata/.test(line)) this.metadataLines = undefined;
      else this.metadataLines.push(line);
      return;
    }
    this.block = BLOCK_COMMENT.exec(line)?.[1] ?? this.block;
    const code = (BEFORE_COMMENT.exec(line)?.[0] ?? '').trimEnd();
    let rest = code.trimStart();
    if (rest === '' || rest.startsWith('#')) return;
    const spanOfRest = (): Span => ({
      line: number,
      column: code.length - rest.length + 1,
      endColumn: code.length + 1,
    });
    try {
      for (let label = LABEL.exec(rest); label; label = LABEL.exec(rest)) {
        this.addLabel(unquote(label[1]));
        rest = rest.slice(label[0].length);
      }
      if (rest !== '') this.readStatement(rest, spanOfRest());
    } catch (error) {
      throw placed(error, spanOfRest());
    }
  }

  private addLabel(label: string): void {
    if (this.labels.has(label)) refuse(`the label ${label} is defined twice`);
    this.labels.add(label);
    if (this.section === 'unloaded') return;
    if (this.section !== 'code') {
      this.section.contents.push({ label });
      return;
    }
    this.listing.codeLabels.set(label, this.listing.statements.length);
    if (!/^(\.L|BB\d)/.test(label)) this.function = label;
    this.block = label;
  }

  private readStatement(statement: string, span: Span): void {
    const [word] = statement.split(/\s/, 1);
    const text = statement.slice(word.length).trimStart();
    if (text.startsWith('=')) this.listing.definitions.set(word, { text: text.slice(1), span });
    else if (this.descriptor) this.readDescriptorField(this.descriptor, word, { text, span });
    else if (word.startsWith('.')) this.readDirective({ name: word, text, span });
    else this.addInstruction(word, { text, span });
  }

  private addInstruction(mnemonic: string, { text, span }: Text): void {
    if (this.section !== 'code') refuse(`${mnemonic} stands outside the .text section`);
    this.listing.statements.push({
      mnemonic,
      text,
      span,
      offset: this.offset,
      function: this.function,
      block: this.block,
    });
    // Code can observe only the distance from s_getpc_b64 to a relocated literal, so other sizes need not be true.
    this.offset += text.includes('@') ? 8 : 4;
  }

  private readDescriptorField(descriptor: DescriptorText, name: string, value: Text): void {
    if (name === '.end_amdhsa_kernel') this.descriptor = undefined;
    else if (name.startsWith('.amdhsa_')) descriptor.fields.set(name.slice('.amdhsa_'.length), value);
    else refuse(`expected .end_amdhsa_kernel before ${name}`);
  }

  private readDirective(directive: DataDirective): void {
    const { name, text, span } = directive;
    const [head = '', ...rest] = splitOutsideBrackets(text, ',');
    const subject = unquote(head);
    const tail = rest.join(',');
    switch (name) {
      case '.text':
      case '.data':
      case '.bss':
      case '.rodata':
        return this.enterSection(name);
      case '.section':
        return this.enterSection(subject);
      case '.set':
      case '.equ':
        this.listing.definitions.set(subject, { text: tail, span });
        return;
      case '.comm':
      case '.lcomm': {
        const contents = [{ label: subject }, { name: '.zero', text: tail.split(',')[0], span }];
        this.listing.sections.set(`.bss.${subject}`, { name: `.bss.${subject}`, contents });
        return;
      }
      case '.amdgcn_target':
        this.listing.target = { text: /gfx\w+/.exec(text)?.[0] ?? text, span };
        return;
      case '.amdhsa_kernel':
        this.descriptor = { span, fields: new Map() };
        this.listing.descriptors.set(subject, this.descriptor);
        return;
      case '.amdgpu_metadata':
      case '.amdgpu_pal_metadata':
        this.metadataLines = [];
        this.listing.metadata = { span, lines: this.metadataLines, isForGraphics: name.includes('_pal_') };
        return;
      default:
        return this.addContent(directive);
    }
  }

  private addContent(directive: DataDirective): void {
    const { name } = directive;
    if (NO_EFFECT.test(name) || this.section === 'unloaded') return;
    if (this.section !== 'code') this.section.contents.push(directive);
    // In code, `.fill` is the padding after the last function.
    else if (!ALIGNMENT.test(name) && name !== '.fill') refuse(`the emulator does not know ${name} in a code section`);
    else this.listing.afterPadding.push(this.listing.statements.length);
  }

  private enterSection(name: string): void {
    if (name.startsWith('.text')) this.section = 'code';
    else if (UNLOADED_SECTION.test(name)) this.section = 'unloaded';
    else {
      this.section = this.listing.sections.get(name) ?? { name, contents: [] };
      this.listing.sections.set(name, this.section);
    }
  }
}
