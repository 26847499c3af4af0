// The three-address code of textbooks as a front end.

import { lowerThreeAddress } from '../../compiler/frontend/sketch/three-address/lower.ts';
import { isValidName, parseThreeAddress } from '../../compiler/frontend/sketch/three-address/parse.ts';
import {
  isNumber,
  LANE,
  placesReadBy,
  targetsOf,
  variableSetBy,
  type Name,
  type Place,
} from '../../compiler/frontend/sketch/three-address/syntax.ts';
import type { Frontend } from './frontend.ts';
import { sketchQueries, symbolsOf, type SketchSymbol } from './sketch-queries.ts';
import { readSketch } from './sketch-reading.ts';

export const threeAddressFrontend: Frontend = {
  read: (source) =>
    readSketch(source, 'three-address', (text) => {
      const { statements, diagnostics } = parseThreeAddress(text);
      return { diagnostics, lower: () => lowerThreeAddress(statements) };
    }),
  queries: ({ text }) =>
    sketchQueries(namesIn(text), (name) => (isValidName(name) && name !== LANE ? name : undefined)),
};

function namesIn(text: string): SketchSymbol[] {
  const { statements } = parseThreeAddress(text);
  const actions = statements.map(({ action }) => action);
  const labels: Name[] = [...statements.flatMap((statement) => statement.labels), ...actions.flatMap(targetsOf)];
  const set = actions.flatMap((action) => variableSetBy(action) ?? []);
  const meaningOf = (first: Place): string => {
    if (first.name === LANE) return "The lane's number, from 0 to 31";
    if (first.kind === 'element') return 'An array of 32-bit integers, which the launch gives';
    return set.includes(first) ? 'A variable' : 'An argument, since it is read and never set';
  };
  return [
    ...symbolsOf(labels, 'label', (first) => (isNumber(first) ? "A statement's number" : 'A label')),
    ...symbolsOf([...set, ...actions.flatMap(placesReadBy)], 'variable', meaningOf),
  ];
}
