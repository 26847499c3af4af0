// Finds whether control can reach the end of a function.

import type { Expression } from './expressions.ts';
import type { Statement, Switch } from './program.ts';

/** The jumps that were found live within a loop or a switch. */
interface Exits {
  breaks: boolean;
  continues: boolean;
}

function knownTruth(condition: Expression | undefined): boolean | undefined {
  return !condition || (condition.kind === 'constant' ? condition.components[0] !== 0n : undefined);
}

/** `exhaustive` are the switches that have a label for every value. */
export function fallsOffEnd(body: Statement, exhaustive: ReadonlySet<Switch>): boolean {
  /** Whether what follows the statement is live. `isEntered` says whether the switch around it is. */
  function pass(statement: Statement, isLive: boolean, exits: Exits, isEntered: boolean): boolean {
    switch (statement.kind) {
      case 'block':
        return statement.statements.reduce((live, each) => pass(each, live, exits, isEntered), isLive);
      case 'if': {
        const { condition, ifTrue, ifFalse } = statement;
        const truth = knownTruth(condition);
        const afterTrue = pass(ifTrue, isLive && truth !== false, exits, isEntered);
        const beforeFalse = isLive && truth !== true;
        return (ifFalse ? pass(ifFalse, beforeFalse, exits, isEntered) : beforeFalse) || afterTrue;
      }
      case 'loop': {
        const inner = { breaks: false, continues: false };
        const repeats = pass(statement.body, isLive, inner, isEntered) || inner.continues;
        const isTested = repeats || (isLive && statement.form !== 'do');
        return inner.breaks || (isTested && knownTruth(statement.condition) !== true);
      }
      case 'switch': {
        const inner = { breaks: false, continues: false };
        const runsOut = pass(statement.body, false, inner, isLive);
        exits.continues ||= inner.continues;
        return runsOut || inner.breaks || (isLive && !exhaustive.has(statement));
      }
      case 'case':
        return isLive || isEntered;
      case 'break':
        exits.breaks ||= isLive;
        return false;
      case 'continue':
        exits.continues ||= isLive;
        return false;
      default:
        return isLive && statement.kind !== 'return';
    }
  }
  return pass(body, true, { breaks: false, continues: false }, false);
}
