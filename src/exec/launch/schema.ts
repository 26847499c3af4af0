/** The pieces that the schema of launch files is made of. */
import * as v from 'valibot';
import { ELEMENT_TYPES, type Element, type ElementType } from './elements.ts';

export function fields<Entries extends v.ObjectEntries>(
  entries: Entries,
): v.StrictObjectSchema<Entries, v.ErrorMessage<v.StrictObjectIssue>> {
  return v.strictObject(entries, (issue) => {
    if (issue.expected === 'never') return `unknown field; the fields here are ${Object.keys(entries).join(', ')}`;
    return issue.expected === 'Object' ? 'expected an object' : 'this field is missing';
  });
}

export function wholeNumber(low: number, high: number): v.GenericSchema<number> {
  const message = `expected a whole number from ${low} to ${high}`;
  return v.pipe(v.number(message), v.integer(message), v.minValue(low, message), v.maxValue(high, message));
}

export function choice<Option extends string | number>(options: readonly Option[]): v.GenericSchema<Option> {
  return v.picklist(options, `expected one of ${options.join(', ')}`);
}

export function elementType(): v.GenericSchema<ElementType> {
  return choice(ELEMENT_TYPES);
}

export function singleElement(): v.GenericSchema<Element> {
  return v.union([v.number(), v.string()], 'expected a number');
}

export function elementList(): v.GenericSchema<Element[]> {
  return v.array(singleElement(), 'expected a list of numbers');
}
