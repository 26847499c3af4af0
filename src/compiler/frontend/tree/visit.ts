import type { Expression } from './expressions.ts';
import type { Statement } from './program.ts';

type TreeNode = Statement | Expression;

/** Visits every statement and expression under `root`, in no particular order. Calls are not followed. */
export function visitTree(root: TreeNode | undefined, visit: (node: TreeNode) => void): void {
  const pending = [root];
  while (pending.length > 0) {
    const node = pending.pop();
    if (!node) continue;
    visit(node);
    const children = childrenOf(node);
    for (let index = children.length - 1; index >= 0; index--) pending.push(children[index]);
  }
}

function childrenOf(node: TreeNode): readonly (TreeNode | undefined)[] {
  switch (node.kind) {
    case 'block':
      return node.statements;
    case 'declare':
      return [node.variable.initialiser];
    case 'evaluate':
      return [node.expression];
    case 'if':
    case 'conditional':
      return [node.condition, node.ifTrue, node.ifFalse];
    case 'loop':
      return [node.condition, node.step, node.body];
    case 'switch':
      return [node.selector, node.body];
    case 'return':
      return [node.value];
    case 'field':
    case 'swizzle':
      return [node.object];
    case 'index':
      return [node.object, node.index];
    case 'unary':
    case 'convert':
      return [node.operand];
    case 'binary':
    case 'logical':
      return [node.left, node.right];
    case 'compose':
      return node.parts;
    case 'assign':
      return [node.target, node.value];
    case 'update':
      return [node.target, node.operand];
    case 'call':
    case 'builtin':
      return node.arguments;
    case 'sequence':
      return node.expressions;
    case 'let':
      return [node.value, node.body];
    case 'element':
      return [node.resource, node.index, node.level, node.offset, node.status];
    case 'sample': {
      const { resource, sampler, coordinates, level, bias, gradients = [], compare, clamp, offsets, status } = node;
      const lod = level === 'zero' ? undefined : level;
      return [resource, sampler, coordinates, lod, bias, ...gradients, compare, clamp, ...offsets, status];
    }
    case 'atomic':
      return [node.target, node.value, node.compare];
    case 'input':
    case 'specialised':
    case 'constant':
    case 'variable':
    case 'case':
    case 'break':
    case 'continue':
    case 'discard':
      return [];
  }
}
