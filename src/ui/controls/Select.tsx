import { ChevronDown } from 'lucide-react';
import type { ReactNode } from 'react';

interface SelectProps<Value extends string> {
  readonly label: string;
  readonly value: Value;
  readonly options: readonly (readonly [value: Value, text: string])[];
  readonly onChange: (value: Value) => void;
}

export function Select<Value extends string>({ label, value, options, onChange }: SelectProps<Value>): ReactNode {
  return (
    <span className="select">
      <select
        className="text-field"
        aria-label={label}
        value={value}
        onChange={(event) => onChange(options[event.target.selectedIndex][0])}
      >
        {options.map(([optionValue, text]) => (
          <option key={optionValue} value={optionValue}>
            {text}
          </option>
        ))}
      </select>
      <ChevronDown />
    </span>
  );
}
