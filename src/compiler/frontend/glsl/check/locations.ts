// Gives each scalar or vector of the inputs and outputs its location, or its built-in meaning.

import type { Expression, StageSlot } from '../../tree/expressions.ts';
import type { StageOutput } from '../../tree/program.ts';
import { componentCount, isNumeric, storedBytes, type NumericType } from '../../tree/types.ts';
import type { Checker, Placement, Varying } from './checker.ts';
import { Maker, range } from './maker.ts';
import { fragmentCoordinates } from './picture-size.ts';
import { contentsOf, partTypesOf } from './types.ts';

const LOCATIONS = 128;
const WORDS = 4;

interface Leaf {
  readonly place: Expression;
  readonly slot: StageSlot;
  /** The words that it takes, four to a location. */
  readonly words: readonly number[];
}

function wordCount(type: NumericType): number {
  return componentCount(type) * (storedBytes(type.scalar) === 8 ? 2 : 1);
}

function leavesOf(c: Checker, varying: Varying, first: number): Leaf[] {
  const make = new Maker(c.mentioned.get(varying.variable) ?? varying.variable.span);
  const leaves: Leaf[] = [];
  let location = first;
  const visit = (place: Expression, { component = 0, modifiers }: Placement): void => {
    const { type } = place;
    if (isNumeric(type) && type.kind !== 'matrix') {
      const start = WORDS * location + component;
      const { builtIn } = varying;
      const slot = builtIn ? { builtIn, element: leaves.length } : { location, component, modifiers };
      leaves.push({ place, slot, words: builtIn ? [] : range(start, start + wordCount(type)) });
      location += Math.ceil(wordCount(type) / WORDS);
      return;
    }
    for (const at of partTypesOf(type).keys()) {
      const own = type.kind === 'struct' ? c.placements.get(type.fields[at]) : undefined;
      location = own?.location ?? location;
      visit(make.part(place, at), {
        component: own?.component ?? component,
        modifiers: [...modifiers, ...(own?.modifiers ?? [])],
      });
    }
  };
  visit(make.variable(varying.variable), varying);
  return leaves;
}

export function isPlaced(c: Checker, { builtIn, location, variable: { type } }: Varying): boolean {
  const inFirstMember = type.kind === 'struct' ? c.placements.get(type.fields[0])?.location : undefined;
  return builtIn !== undefined || (location ?? inFirstMember) !== undefined;
}

/** Those without a location take the lowest that are free, in the order of their declarations. */
function placeAll(c: Checker, direction: Varying['direction']): Map<Varying, Leaf[]> {
  const all = c.varyings.filter((varying) => varying.direction === direction);
  const owners = new Map<number, string>();
  const placed = new Map<Varying, Leaf[]>();
  const isTaken = (word: number): boolean => range(0, WORDS).some((at) => owners.has(word - (word % WORDS) + at));
  for (const varying of all.toSorted((a, b) => Number(isPlaced(c, b)) - Number(isPlaced(c, a)))) {
    const { name, span, type } = varying.variable;
    const candidates =
      contentsOf(type).count > WORDS * LOCATIONS
        ? []
        : isPlaced(c, varying)
          ? [varying.location ?? 0]
          : range(0, LOCATIONS);
    const first = candidates.find(
      (each) => isPlaced(c, varying) || !leavesOf(c, varying, each).some(({ words }) => words.some(isTaken)),
    );
    const leaves = first === undefined ? [] : leavesOf(c, varying, first);
    const words = leaves.flatMap((leaf) => leaf.words);
    const other = words.map((word) => owners.get(word)).find(Boolean);
    if (first === undefined || words.some((word) => word >= WORDS * LOCATIONS))
      c.error(span, `'${name}' does not fit in ${LOCATIONS} locations`);
    else if (other) c.error(span, `'${name}' has the same location as '${other}'`);
    for (const word of words) owners.set(word, name);
    if (words.length > 0) c.locations.set(varying.variable, Math.floor(words[0] / WORDS));
    placed.set(varying, leaves);
  }
  return placed;
}

/** Gives the inputs their initialisers. Outputs that the source never mentions are left out. */
export function connectVaryings(c: Checker): StageOutput[] {
  for (const [{ variable, builtIn }, leaves] of placeAll(c, 'in')) {
    const { type, span } = variable;
    const make = new Maker(span);
    const parts = leaves.map(({ place, slot }): Expression => ({ kind: 'input', type: place.type, span, slot }));
    const given = parts[0]?.type === type ? parts[0] : make.compose(type, parts);
    variable.initialiser = builtIn === 'FragCoord' ? fragmentCoordinates(c, make, given) : given;
  }
  return [...placeAll(c, 'out')]
    .flatMap(([{ variable }, leaves]) => (c.mentioned.has(variable) ? leaves : []))
    .map(({ place, slot }) => ({ slot, value: place }));
}
