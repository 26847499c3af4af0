// What each function and initialiser calls, reads and writes, found by one walk over the tree.

import { stronglyConnectedComponents } from '../../graph/components.ts';
import { InputError } from '../../support/diagnostics.ts';
import type { Call, Expression } from '../tree/expressions.ts';
import type { ShaderFunction, Statement, Variable } from '../tree/program.ts';
import { visitTree } from '../tree/visit.ts';

/** The variable that a place is part of, unless it lies in a resource or a temporary. */
export function rootOf(place: Expression): Variable | undefined {
  let part = place;
  while (part.kind === 'field' || part.kind === 'index' || part.kind === 'swizzle') part = part.object;
  return part.kind === 'variable' ? part.variable : undefined;
}

interface Facts {
  readonly calls: Call[];
  readonly variables: Set<Variable>;
  /** Leaves out the objects of methods, which `writes` looks into. */
  readonly written: Set<Variable | undefined>;
  hasWaveOperations: boolean;
}

function factsOf(root: Statement | Expression | undefined): Facts {
  const facts: Facts = { calls: [], variables: new Set(), written: new Set(), hasWaveOperations: false };
  visitTree(root, (node) => {
    if (node.kind === 'variable') facts.variables.add(node.variable);
    else if (node.kind === 'builtin') facts.hasWaveOperations ||= /^(wave|quad)(?!Lane)/.test(node.builtin);
    else if (node.kind === 'assign' || node.kind === 'update' || node.kind === 'atomic')
      facts.written.add(rootOf(node.target));
    else if ((node.kind === 'element' || node.kind === 'sample') && node.status) facts.written.add(rootOf(node.status));
    else if (node.kind === 'call') {
      facts.calls.push(node);
      for (const [at, { direction }] of node.callee.parameters.entries()) {
        if (direction === 'out' || direction === 'inout') facts.written.add(rootOf(node.arguments[at]));
      }
    }
  });
  return facts;
}

export class Usage {
  /** What the roots can reach, in the order found. */
  readonly functions: ShaderFunction[] = [];
  /** Those at file scope, and others, that the roots can reach. */
  readonly variables = new Set<Variable>();
  private readonly facts = new Map<ShaderFunction, Facts>();

  /** Throws an `InputError` at a call that is recursive or has nothing to call, if `isShader`. */
  constructor(roots: readonly ShaderFunction[], statics: readonly Variable[], isShader: boolean) {
    const pending: Facts[] = [];
    const reach = (fn: ShaderFunction): void => {
      if (this.facts.has(fn)) return;
      this.functions.push(fn);
      this.facts.set(fn, factsOf(fn.body));
      pending.push(this.factsFor(fn));
    };
    const use = (variable: Variable): void => {
      if (this.variables.has(variable)) return;
      this.variables.add(variable);
      if (variable.storage === 'static') pending.push(factsOf(variable.initialiser));
    };
    for (const root of roots) reach(root);
    for (const variable of statics) if (hasEffects(variable)) use(variable);
    for (const { calls, variables } of pending) {
      for (const variable of variables) use(variable);
      for (const { callee, span } of calls) {
        if (!callee.body && isShader) throw new InputError(`'${callee.name}' is declared but has no body`, span);
        reach(callee);
      }
    }
    this.lookThroughCalls(isShader);
  }

  /** Whether the function may change one of its parameters. */
  writes(fn: ShaderFunction, parameter: Variable): boolean {
    return !fn.body || this.factsFor(fn).written.has(parameter);
  }

  hasWaveOperations(statement: Statement): boolean {
    const { hasWaveOperations, calls } = factsOf(statement);
    return hasWaveOperations || calls.some(({ callee }) => this.factsFor(callee).hasWaveOperations);
  }

  private factsFor(fn: ShaderFunction): Facts {
    return this.facts.get(fn) ?? factsOf(fn.body);
  }

  private lookThroughCalls(isShader: boolean): void {
    const { functions } = this;
    const nodes = new Map(functions.map((fn, node) => [fn, node]));
    const successors = functions.map((fn) => this.factsFor(fn).calls.flatMap(({ callee }) => nodes.get(callee) ?? []));
    for (const component of stronglyConnectedComponents({ size: functions.length, successors }, functions.keys())) {
      const members = new Set(component.map((node) => functions[node]));
      for (const facts of [...members].map((fn) => this.factsFor(fn))) {
        for (const { callee, arguments: args, span } of facts.calls) {
          const isRecursive = members.has(callee);
          if (isRecursive && isShader)
            throw new InputError(
              `a shader cannot be recursive, and line ${span.line} calls '${callee.name}' again`,
              callee.span,
            );
          facts.hasWaveOperations ||= this.factsFor(callee).hasWaveOperations;
          const [object] = callee.parameters;
          if (object?.direction === 'reference' && (isRecursive || this.writes(callee, object)))
            facts.written.add(rootOf(args[0]));
        }
      }
    }
  }
}

/** An initialiser that changes something runs even if nothing reads its variable. */
function hasEffects({ initialiser, isConstant }: Variable): boolean {
  if (isConstant) return false;
  const { calls, written } = factsOf(initialiser);
  return calls.length > 0 || written.size > 0;
}

/** Whether evaluating it may change a variable. */
export function mayWrite(expression: Expression): boolean {
  const { calls, written } = factsOf(expression);
  return written.size > 0 || calls.some(({ callee }) => callee.parameters.at(0)?.direction === 'reference');
}

/** Whether it is made of constants alone, so that evaluating it twice does no harm. */
export function isPlainConstant(expression: Expression): boolean {
  const { calls, written, variables } = factsOf(expression);
  const isFixed = ({ isConstant, storage }: Variable): boolean => isConstant && storage !== 'uniform';
  return calls.length === 0 && written.size === 0 && [...variables].every(isFixed);
}
