/** Tells which of a block's edges a step kept, added and removed. */
import type { CfgEdge, Edge } from '../../protocol/index.ts';

/** A longer list of cases would not fit beside an edge. */
const MAX_NAMED_TWINS = 3;

/**
 * The block's edges, then those that it lost. An edge of a switch is its case and its target, so it pairs only with
 * the same case. Other edges may change their labels, as when a condition is inverted.
 */
export function mergeEdges(earlier: readonly Edge[], current: readonly Edge[]): CfgEdge[] {
  const lost = new Set(earlier);
  const kept = new Set<Edge>();
  const pairBy = (keyOf: (edge: Edge) => string | number): void => {
    const waiting = groupBy([...lost].reverse(), keyOf);
    for (const edge of current) {
      const partner = kept.has(edge) ? undefined : waiting.get(keyOf(edge))?.pop();
      if (partner && lost.delete(partner)) kept.add(edge);
    }
  };
  pairBy(({ to, label, taken }) => `${to} ${isSwitch(earlier) ? (taken ?? label) : label}`);
  const unpaired = [...lost];
  if (!isSwitch(earlier) || !isSwitch(current)) pairBy(({ to }) => to);

  // Where twins became one edge and nothing says which, none of their cases may be called dead.
  const twins = groupBy(unpaired, ({ to }) => to);
  const isInDoubt = new Set(unpaired.filter((edge) => !lost.has(edge)).map(({ to }) => to));
  const labelOf = ({ to, label }: Edge): string => (isInDoubt.has(to) ? anyOf(twins.get(to) ?? []) : label);
  return [
    ...current.map((edge): CfgEdge => {
      // The case that was taken is worth naming for as long as the others are drawn.
      const label = isSwitch(earlier) ? (edge.taken ?? edge.label) : edge.label;
      return { ...edge, label, change: kept.has(edge) ? 'same' : 'added' };
    }),
    ...[...lost].map((edge): CfgEdge => ({ ...edge, label: labelOf(edge), change: 'removed' })),
  ];
}

function isSwitch(edges: readonly Edge[]): boolean {
  return edges.at(0)?.label === 'default';
}

function anyOf(twins: readonly Edge[]): string {
  const labels = twins.map(({ label }) => label);
  return labels.length > MAX_NAMED_TWINS || labels.includes('') ? '' : labels.join(' or ');
}

function groupBy<Key>(edges: readonly Edge[], keyOf: (edge: Edge) => Key): Map<Key, Edge[]> {
  const groups = new Map<Key, Edge[]>();
  for (const edge of edges) {
    const group = groups.get(keyOf(edge));
    if (group) group.push(edge);
    else groups.set(keyOf(edge), [edge]);
  }
  return groups;
}
