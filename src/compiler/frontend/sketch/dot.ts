// Reads a graph in Graphviz's DOT, as people write it and as `opt -passes=dot-cfg` does. Only its shape is taken.

import { dot } from '@viz-js/lang-dot';
import { reachableFrom } from '../../graph/orders.ts';
import { InputError, type Diagnostic, type Span } from '../../support/diagnostics.ts';
import { isLlvmNode, nameInLabel } from './dot-labels.ts';
import { SketchGraph, type SketchNode } from './graph.ts';

const { parser } = dot().language;
type Syntax = ReturnType<typeof parser.parse>['topNode'];
type Attributes = ReadonlyMap<string, string>;

const MAX_NESTING = 100;

export interface DotGraph {
  readonly graph: SketchGraph;
  readonly diagnostics: readonly Diagnostic[];
}

/** Throws an `InputError`. */
export function parseDot(text: string): DotGraph {
  return new DotReader(text).read();
}

/** A node at one end of an edge, and where the edge names it. */
interface End {
  readonly node: SketchNode;
  readonly span: Span;
}

class DotReader {
  private readonly text: string;
  private readonly lineStarts: readonly number[];
  private readonly graph = new SketchGraph();
  private readonly labels = new Map<SketchNode, string>();
  private readonly falseFirst = new Set<SketchNode>();
  private isStrict = false;
  private isFromLlvm = false;
  private firstSource: SketchNode | undefined;

  constructor(text: string) {
    this.text = text;
    this.lineStarts = [0, ...Array.from(text.matchAll(/\r\n?|\n/g), ({ 0: end, index }) => index + end.length)];
  }

  read(): DotGraph {
    const tree = parser.parse(this.text);
    tree.iterate({ enter: ({ node }) => this.check(node) });
    const header = tree.topNode.getChild('Header');
    if (!header?.getChild('Graphtype')?.getChild('digraph'))
      throw new InputError("control flow has a direction: write 'digraph', with '->'", this.spanOf(tree.topNode));
    this.isStrict = header.getChild('strict') !== null;
    this.readBody(tree.topNode, { node: new Map(), edge: new Map() }, 0);
    this.takeNamesFromLabels();
    return { graph: this.graph, diagnostics: [...this.chooseEntry(), ...this.noteOnCode()] };
  }

  /** Returns whether to look inside. */
  private check(syntax: Syntax): boolean {
    // Graphviz itself wants a value, but `[divergent]` is how an edge list says it.
    if (syntax.name === 'Attribute' && this.source(syntax).trim() === 'divergent') return false;
    if (syntax.name === '--') throw new InputError("control flow has a direction: write '->'", this.spanOf(syntax));
    if (!syntax.type.isError) return syntax.name !== 'HTMLString';
    const found = /\w+|\S/.exec(this.text.slice(syntax.from))?.[0];
    const isAfterGraph = syntax.parent?.name === 'Graph' && syntax.prevSibling?.name === 'Body';
    const problem = found ? `'${found}' is out of place in DOT` : "the graph ends before its closing '}'";
    const from = found ? this.text.indexOf(found, syntax.from) : Math.max(this.text.trimEnd().length - 1, 0);
    const span = this.spanOf({ from, to: from + (found?.length ?? 1) });
    throw new InputError(isAfterGraph ? 'nothing may follow the graph; open one graph at a time' : problem, span);
  }

  /** Returns the nodes that a graph or subgraph names. */
  private readBody(owner: Syntax, inherited: Record<'node' | 'edge', Attributes>, depth: number): End[] {
    if (depth > MAX_NESTING) throw new InputError(`subgraphs may nest ${MAX_NESTING} deep`, this.spanOf(owner));
    const defaults = { ...inherited };
    const named = new Map<SketchNode, End>();
    for (const statement of childrenOf(owner.getChild('Body'))) {
      if (statement.name === 'AttributeStatement') {
        const kind = statement.firstChild?.name;
        if (kind === 'node' || kind === 'edge') defaults[kind] = this.attributesOf(statement, defaults[kind]);
        continue;
      }
      const groups = childrenOf(statement).flatMap((part): End[][] => {
        if (part.name === 'Subgraph') return [this.readBody(part, defaults, depth + 1)];
        const nodes = part.name === 'Node' ? [part] : part.getChildren('Node');
        return nodes.length > 0 ? [nodes.map((node) => this.readNode(node, defaults.node))] : [];
      });
      for (const end of groups.flat()) if (!named.has(end.node)) named.set(end.node, end);
      if (statement.name === 'EdgeStatement') this.connect(groups, this.attributesOf(statement, defaults.edge));
      else for (const end of groups.flat()) this.describe(end, this.attributesOf(statement));
    }
    return [...named.values()];
  }

  private readNode(syntax: Syntax, defaults: Attributes): End {
    const [span, known] = [this.spanOf(syntax), this.graph.nodes.length];
    const node = this.graph.node(this.valueOf(syntax), span);
    if (node.index === known) this.describe({ node, span }, defaults);
    return { node, span };
  }

  private describe({ node, span }: End, attributes: Attributes): void {
    const [label, divergent] = [attributes.get('label'), attributes.get('divergent')];
    if (label !== undefined) this.labels.set(node, label);
    if (divergent !== undefined) node.divergentAt = /^(?:false|no|0)$/i.test(divergent) ? undefined : span;
  }

  /** The edges are those that Graphviz would show, pointing as it would show them. */
  private connect(groups: readonly End[][], attributes: Attributes): void {
    if (attributes.get('style')?.includes('invis')) return;
    const direction = attributes.get('dir');
    for (let at = 0; at + 1 < groups.length; at++) {
      for (const tail of groups[at]) {
        for (const head of groups[at + 1]) {
          if (direction !== 'back') this.addEdge(tail, head, attributes);
          if (direction === 'back' || direction === 'both') this.addEdge(head, tail, attributes);
        }
      }
    }
  }

  private addEdge({ node, span }: End, to: End, attributes: Attributes): void {
    if (this.isStrict && node.successors.includes(to.node)) return;
    this.firstSource ??= node;
    this.graph.connect(node, to.node, span);
    // The first of two edges is drawn as the true one.
    const label = attributes.get('label')?.trim() ?? '';
    if (node.successors.length === 1 && /^(?:f|false|n|no|else)$/i.test(label)) this.falseFirst.add(node);
    if (node.successors.length === 2 && (this.falseFirst.has(node) || /^(?:t|true|y|yes|then)$/i.test(label)))
      node.successors.reverse();
    if (attributes.has('divergent')) this.describe({ node, span }, new Map([...attributes].filter(isMark)));
  }

  private attributesOf(statement: Syntax, defaults: Attributes = new Map()): Attributes {
    const given = statement.getChildren('Attributes').flatMap((list) => list.getChildren('Attribute'));
    const entries = given.map((attribute): [string, string] => {
      const value = attribute.getChild('AttributeValue');
      return [this.valueOf(attribute.getChild('AttributeName')), value ? this.valueOf(value) : 'true'];
    });
    return new Map([...defaults, ...entries]);
  }

  /** Of the identifier that `holder` starts with. */
  private valueOf(holder: Syntax | null): string {
    const id = holder?.firstChild;
    if (!id) return '';
    if (id.name === 'HTMLString')
      return this.source(id)
        .slice(1, -1)
        .replace(/<br\b[^>]*>|<\/tr>/gi, '\\n')
        .replace(/<[^>]*>/g, '');
    if (id.name === 'Name' || id.name === 'Number') return this.source(id);
    const unescaped = (escape: string): string => (escape === '\\"' ? '"' : escape.endsWith('\n') ? '' : escape);
    const parts = id.name === 'String' ? [id] : id.getChildren('String');
    return parts
      .map((part) =>
        this.source(part)
          .slice(1, -1)
          .replace(/\\(?:\r\n|[^])/g, unescaped),
      )
      .join('');
  }

  /** A label that several nodes have, or that is another node's id, names none of them. */
  private takeNamesFromLabels(): void {
    const { nodes } = this.graph;
    const names = nodes.map((node) => nameInLabel(this.labels.get(node) ?? '', node.name) ?? node.name);
    for (let clash = true; clash;) {
      const clashing = nodes.filter(({ name }, at) => {
        return names[at] !== name && names.indexOf(names[at]) !== names.lastIndexOf(names[at]);
      });
      for (const { index, name } of clashing) names[index] = name;
      clash = clashing.length > 0;
    }
    this.isFromLlvm = nodes.some(({ name }) => isLlvmNode(name));
    for (const node of nodes) node.name = names[node.index];
  }

  /** People often list nodes for their looks, in any order, before the edges. */
  private chooseEntry(): Diagnostic[] {
    const { nodes } = this.graph;
    const first = this.firstSource;
    if (!first || this.isFromLlvm) return [];
    const targets = new Set(nodes.flatMap(({ successors }) => successors));
    const leadsToFirst = (node: SketchNode): boolean => reachableFrom([node], (each) => each.successors).has(first);
    const entry =
      nodes.find((node) => /^(?:entry|start)$/i.test(node.name) && node.successors.length > 0) ??
      nodes.find((node) => !targets.has(node) && leadsToFirst(node)) ??
      nodes.find(leadsToFirst) ??
      first;
    if (entry === nodes[0]) return [];
    this.graph.makeEntry(entry);
    return [{ severity: 'note', message: `'${entry.name}' is taken to be the entry`, span: entry.span }];
  }

  private noteOnCode(): Diagnostic[] {
    const coded = [...this.labels].find(([, label]) => /[^=]=|\bret\b|\bbr\b/.test(label));
    const message = 'only the shape of the graph is read, and not the code in its labels';
    return coded ? [{ severity: 'note', message, span: coded[0].span }] : [];
  }

  private source({ from, to }: Pick<Syntax, 'from' | 'to'>): string {
    return this.text.slice(from, to);
  }

  private spanOf({ from, to }: Pick<Syntax, 'from' | 'to'>): Span {
    const index = this.lineStarts.findLastIndex((start) => start <= from);
    const start = this.lineStarts[index];
    const end = Math.min(to, (this.lineStarts.at(index + 1) ?? Infinity) - 1);
    return { line: index + 1, column: from - start + 1, endColumn: end - start + 1 };
  }
}

function isMark([name]: readonly [string, string]): boolean {
  return name === 'divergent';
}

function childrenOf(syntax: Syntax | null): Syntax[] {
  const children: Syntax[] = [];
  for (let child = syntax?.firstChild; child; child = child.nextSibling) children.push(child);
  return children;
}
