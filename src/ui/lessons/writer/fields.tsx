/** The controls that the forms of several exercises share. */
import { useId, type ReactNode } from 'react';
import type { StepKey } from '../../../formats/workspace.ts';
import { COUNTED_SHAPES } from '../../../protocol/index.ts';
import { Select } from '../../controls/Select.tsx';
import { useSession } from '../../state/session.ts';
import { keyOfStep } from '../../state/steps.ts';

const COMMON_COUNTS = [...COUNTED_SHAPES, 'phi', 'select', 'switch', 'ret', 'load', 'store', 'alloca', 'call'];

interface FieldProps<T> {
  readonly label: string;
  readonly value: T;
  readonly onChange: (value: T) => void;
}

/** Offers the steps that are IR, from the index `first` on. */
export function StepField({
  label,
  value,
  onChange,
  first = 0,
}: FieldProps<StepKey> & { readonly first?: number }): ReactNode {
  const steps = useSession((session) => session.steps);
  const offered = steps
    .filter(({ kind, index }) => kind === 'ir' && index >= first)
    .map(({ index }) => keyOfStep(steps, index));
  const keys = new Map(
    [...offered, value].map((key) => [key.occurrence > 0 ? `${key.name} (${key.occurrence + 1})` : key.name, key]),
  );
  const names = [...keys.keys()];
  return (
    <Select
      label={label}
      value={names.find((name) => keys.get(name) === value) ?? ''}
      options={names.map((name) => [name, name])}
      onChange={(name) => onChange(keys.get(name) ?? value)}
    />
  );
}

export function CountedField({ label, value, onChange }: FieldProps<string>): ReactNode {
  const list = useId();
  return (
    <>
      <input
        className="text-field"
        aria-label={label}
        title="An opcode with any flags, a callee such as @llvm.sin, or one of the suggestions"
        list={list}
        spellCheck={false}
        value={value}
        onChange={({ target }) => onChange(target.value)}
      />
      <datalist id={list}>
        {COMMON_COUNTS.map((name) => (
          <option key={name} value={name} />
        ))}
      </datalist>
    </>
  );
}

export function NumberField({ label, value, onChange }: FieldProps<number>): ReactNode {
  return (
    <input
      className="text-field lesson-number"
      type="number"
      min={0}
      aria-label={label}
      value={value}
      onChange={({ target }) => onChange(Math.max(0, Math.trunc(Number(target.value))))}
    />
  );
}

export function TextField({ label, value, onChange }: FieldProps<string>): ReactNode {
  return (
    <input
      className="text-field writer-remark"
      aria-label={label}
      placeholder={label}
      value={value}
      onChange={({ target }) => onChange(target.value)}
    />
  );
}

/** A choice among a record's keys, shown as its values. */
export function Choice<K extends string>({
  titles,
  ...rest
}: FieldProps<K> & { readonly titles: Record<K, string>; readonly disabled?: boolean }): ReactNode {
  return <Select {...rest} options={Object.entries(titles) as [K, string][]} />;
}
