import { ChevronDown } from 'lucide-react';
import type { ReactNode } from 'react';

/** Options without a `group` come first, and the others follow under its heading. */
type Option<Value> = readonly [value: Value, text: string, group?: string];

interface SelectProps<Value extends string> {
  readonly label: string;
  readonly value: Value;
  readonly options: readonly Option<Value>[];
  readonly disabled?: boolean;
  readonly onChange: (value: Value) => void;
}

export function Select<Value extends string>({
  label,
  value,
  options,
  disabled,
  onChange,
}: SelectProps<Value>): ReactNode {
  const optionsIn = (group: string | undefined): ReactNode =>
    options
      .filter((option) => option[2] === group)
      .map(([optionValue, text]) => (
        <option key={optionValue} value={optionValue}>
          {text}
        </option>
      ));
  const groups = new Set(options.flatMap(([, , group]) => group ?? []));
  return (
    <span className="select">
      <select
        className="text-field"
        aria-label={label}
        value={value}
        disabled={disabled}
        onChange={(event) => onChange(event.target.value as Value)}
      >
        {optionsIn(undefined)}
        {[...groups].map((group) => (
          <optgroup key={group} label={group}>
            {optionsIn(group)}
          </optgroup>
        ))}
      </select>
      <ChevronDown />
    </span>
  );
}
