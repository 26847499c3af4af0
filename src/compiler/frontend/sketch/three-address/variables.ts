// Sorts the names in three-address code into arrays, arguments and variables.

import { reachableFrom } from '../../../graph/orders.ts';
import { cfgFromSuccessors, ENTRY } from '../../../graph/cfg.ts';
import { InputError } from '../../../support/diagnostics.ts';
import type { CodeBlock } from './blocks.ts';
import { LANE, placesReadBy, variableSetBy, type Name, type Place } from './syntax.ts';

export interface Variable extends Name {
  readonly isArray: boolean;
  readonly isSet: boolean;
  /** Whether some path reads it before setting it, so that the launch has to give its first value. */
  readonly isArgument: boolean;
}

interface Uses {
  readonly first: Place;
  /** The blocks that set it, and those that read it before they do. */
  readonly setIn: Set<number>;
  readonly readFirstIn: Set<number>;
}

/** In the order of their first mention. `lane` is among them if it is read. */
export function variablesOf(blocks: readonly CodeBlock[]): Variable[] {
  const uses = new Map<string, Uses>();
  const usesOf = (place: Place): Uses => {
    const { name, kind, span } = place;
    const known = uses.get(name) ?? { first: place, setIn: new Set(), readFirstIn: new Set() };
    if (kind !== known.first.kind) throw new InputError(`'${name}' cannot be both an array and a number`, span);
    if (name === LANE && kind === 'element') throw new InputError(`'${LANE}' is the lane's number, not an array`, span);
    uses.set(name, known);
    return known;
  };
  blocks.forEach(({ statements }, at) => {
    for (const { action } of statements) {
      const set = variableSetBy(action);
      if (set?.name === LANE) throw new InputError(`'${LANE}' is the lane's number, and cannot be set`, set.span);
      const ofSet = set && usesOf(set);
      for (const { setIn, readFirstIn } of placesReadBy(action).map(usesOf)) if (!setIn.has(at)) readFirstIn.add(at);
      ofSet?.setIn.add(at);
    }
  });
  const { predecessors } = cfgFromSuccessors(blocks.map(({ successors }) => successors));
  return [...uses.values()].map(({ first: { name, span, kind }, setIn, readFirstIn }) => {
    const liveIn = reachableFrom(readFirstIn, (block) => predecessors[block].filter((before) => !setIn.has(before)));
    const isSet = setIn.size > 0;
    return {
      name,
      span,
      isArray: kind === 'element',
      isSet,
      isArgument: name !== LANE && (!isSet || liveIn.has(ENTRY)),
    };
  });
}
