/** Reads what a launch needs from the YAML between `.amdgpu_metadata` and its end. */
import { refuse } from '../faults.ts';
import { unquote } from './expression.ts';

export interface ArgumentMetadata {
  readonly name?: string;
  readonly offset: number;
  readonly size: number;
  /** `global_buffer`, `by_value`, `hidden_block_count_x`… */
  readonly kind: string;
  readonly pointeeAlignment: number | undefined;
}

export interface KernelMetadata {
  readonly args: readonly ArgumentMetadata[];
  readonly requiredWorkgroupSize: readonly number[] | undefined;
  readonly maxWorkgroupSize: number | undefined;
  /** By axis, with zero for no limit. */
  readonly maxWorkgroups: readonly number[];
}

/** A YAML scalar, list or mapping. */
interface Node {
  readonly indent: number;
  text: string;
  readonly items: Node[];
  readonly fields: Map<string, Node>;
}

function createNode(indent: number, text: string = ''): Node {
  return { indent, text: unquote(text.replace(/^!str /, '')).replace(/^'(.*)'$/, '$1'), items: [], fields: new Map() };
}

function valueNode(indent: number, text: string): Node {
  const node = createNode(indent, text);
  if (text.startsWith('[')) {
    for (const item of text.match(/[^[\],\s]+/g) ?? []) node.items.push(createNode(indent, item));
  }
  return node;
}

/** Block-style YAML, with one-line lists of scalars. */
function parseYaml(lines: readonly string[]): Node {
  const root = createNode(-1);
  const open = [root];
  function attach(node: Node): Node {
    while (open[open.length - 1].indent >= node.indent) open.pop();
    open.push(node);
    return open[open.length - 2];
  }
  for (const line of lines.map((padded) => padded.trimEnd())) {
    if (/^\s*(---|\.\.\.|#.*)?$/.test(line)) continue;
    const [, spaces, dash = '', key, value] = /^(\s*)(-\s+)?(?:([\w.]+):(?:\s+|$))?(.*)$/s.exec(line) ?? [];
    if (dash) {
      // A list's dashes may stand in the column of its key, so they count as lying just inside it.
      const item = valueNode(spaces.length + 0.5, key ? '' : value);
      attach(item).items.push(item);
    }
    if (key) {
      const field = valueNode(spaces.length + dash.length, value);
      attach(field).fields.set(key, field);
    }
  }
  return root;
}

function wholeNumber(node: Node): number {
  return /^(\d+|0x[\da-f]+)$/i.test(node.text) ? Number(node.text) : refuse(`'${node.text}' is not a whole number`);
}

function optionalNumber(node: Node, key: string): number | undefined {
  const field = node.fields.get(key);
  return field && wholeNumber(field);
}

function readArgument(node: Node): ArgumentMetadata {
  const required = (key: string): Node => node.fields.get(key) ?? refuse(`an argument's metadata lacks ${key}`);
  return {
    name: node.fields.get('.name')?.text,
    offset: wholeNumber(required('.offset')),
    size: wholeNumber(required('.size')),
    kind: required('.value_kind').text,
    pointeeAlignment: optionalNumber(node, '.pointee_align'),
  };
}

export function findKernelMetadata(lines: readonly string[], name: string): KernelMetadata | undefined {
  const kernels = parseYaml(lines).fields.get('amdhsa.kernels')?.items ?? [];
  const kernel = kernels.find(({ fields }) => fields.get('.symbol')?.text === `${name}.kd`);
  if (!kernel) return undefined;
  return {
    args: kernel.fields.get('.args')?.items.map(readArgument) ?? [],
    requiredWorkgroupSize: kernel.fields.get('.reqd_workgroup_size')?.items.map(wholeNumber),
    maxWorkgroupSize: optionalNumber(kernel, '.max_flat_workgroup_size'),
    maxWorkgroups: ['x', 'y', 'z'].map((axis) => optionalNumber(kernel, `.max_num_workgroups_${axis}`) ?? 0),
  };
}
