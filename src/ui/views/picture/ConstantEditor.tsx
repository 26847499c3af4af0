import { RotateCcw } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { ConstantField } from '../../../protocol/index.ts';
import { IconButton } from '../../controls/IconButton.tsx';
import { clearBisection } from '../../state/bisect.ts';
import { updateWorkspace, useWorkspace } from '../../state/workspace.ts';
import { withSetting } from './launch-settings.ts';
import { spellNumber, type Range } from './layers.ts';

const COLOUR_NAME = /colou?r|tint|albedo|diffuse|ambient|emissi|specular|rgb/i;
/** Nobody slides one side of a screen. */
const SIZE_NAME = /resolution|(screen|viewport|texel|texture)_?size/i;
const SLIDER_STEPS = 1000;

interface ConstantEditorProps {
  readonly field: ConstantField;
  /** What the launch sets it to. That is known at once, whereas the field's values take a trip to the worker. */
  readonly setting: unknown;
}

/** A slider does this many times a second, so a bisection is dropped and not run again. */
function setConstant(name: string, value: unknown): void {
  updateWorkspace({ launch: withSetting(useWorkspace.getState().launch, 'constants', name, value) });
  clearBisection();
}

export function ConstantEditor({ field, setting }: ConstantEditorProps): ReactNode {
  const { name, kind, columns } = field;
  const given = [setting ?? []].flat();
  const fits = given.length === field.values.length && given.every((each) => typeof each === 'number');
  const values = fits ? given : field.values;
  const change = (changed: readonly number[]): void => {
    // JSON has no number for these, and a launch spells them out.
    const spelled = changed.map((each) => (Number.isFinite(each) ? each : spellNumber(each).toLowerCase()));
    setConstant(name, spelled.length === 1 ? spelled[0] : spelled);
  };
  const isMatrix = values.length > columns;
  const isColour = kind === 'float' && !isMatrix && columns >= 3 && COLOUR_NAME.test(name.replace(/^.*\./, ''));
  const partAt = (index: number): PartProps => {
    const suffix = isMatrix
      ? `[${Math.floor(index / columns)}][${index % columns}]`
      : `.${(isColour ? 'rgba' : 'xyzw')[index]}`;
    return {
      label: values.length === 1 ? name : name + suffix,
      kind,
      value: values[index],
      onChange: (value) => change(values.with(index, value)),
    };
  };
  const inGrid =
    isMatrix || kind === 'bool' || (columns > 1 && SIZE_NAME.test(name)) ? values.length : isColour ? 3 : 0;

  return (
    <div className="constant" data-set={setting !== undefined}>
      <div className="constant-name">
        <code className="truncated" title={name}>
          {name}
        </code>
        {setting !== undefined && (
          <IconButton icon={RotateCcw} label={`Reset ${name}`} onClick={() => setConstant(name, undefined)} />
        )}
      </div>
      {inGrid > 0 && (
        <div className="constant-grid" style={{ gridTemplateColumns: `repeat(${isColour ? 4 : columns}, 1fr)` }}>
          {isColour && (
            <input
              type="color"
              aria-label={name}
              value={hexOf(values)}
              onChange={(event) => change([...componentsOf(event.target.value), ...values.slice(3)])}
            />
          )}
          {values.slice(0, inGrid).map((_, index) => (
            <NumberField key={index} {...partAt(index)} />
          ))}
        </div>
      )}
      {values.slice(inGrid).map((_, index) => (
        <Slider key={index} {...partAt(inGrid + index)} />
      ))}
    </div>
  );
}

function hexOf(values: readonly number[]): string {
  const byte = (value: number): number => Math.round(255 * Math.min(Math.max(value || 0, 0), 1));
  return `#${values
    .slice(0, 3)
    .map((value) => byte(value).toString(16).padStart(2, '0'))
    .join('')}`;
}

function componentsOf(hex: string): number[] {
  return [1, 3, 5].map((at) => Number((Number.parseInt(hex.slice(at, at + 2), 16) / 255).toFixed(3)));
}

interface PartProps {
  readonly label: string;
  readonly kind: ConstantField['kind'];
  readonly value: number;
  readonly onChange: (value: number) => void;
}

/** Round ends that leave the value room to move. */
function rangeFor({ label, kind, value }: PartProps): Range {
  const least = kind !== 'float' ? 10 : /time/i.test(label) ? 20 : 1;
  const size = Number.isFinite(value) ? Math.abs(value) : 0;
  const wanted = size <= least ? least : 1.5 * size;
  const power = 10 ** Math.floor(Math.log10(wanted));
  const end = power * ([1, 2, 5].find((factor) => factor * power >= wanted) ?? 10);
  const isSigned = value < 0 || (kind !== 'unsigned' && /dir|pos|offset|cent(er|re)|eye|normal/i.test(label));
  return [isSigned ? -end : 0, end];
}

function Slider(props: PartProps): ReactNode {
  const { label, kind, value, onChange } = props;
  // The ends stay put under the thumb, until a value is typed that lies beyond them.
  const [[least, greatest], setRange] = useState(() => rangeFor(props));
  if (Number.isFinite(value) && (value < least || value > greatest)) setRange(rangeFor(props));
  return (
    <div className="constant-slider">
      <input
        type="range"
        className="slider"
        aria-label={label}
        min={least}
        max={greatest}
        step={kind === 'float' ? greatest / SLIDER_STEPS : 1}
        value={value || 0}
        onChange={(event) => onChange(event.target.valueAsNumber)}
      />
      <NumberField {...props} />
    </div>
  );
}

function NumberField({ label, kind, value, onChange }: PartProps): ReactNode {
  const [typed, setTyped] = useState<string>();
  if (kind === 'bool') {
    return (
      <input
        type="checkbox"
        aria-label={label}
        checked={value !== 0}
        onChange={(event) => onChange(Number(event.target.checked))}
      />
    );
  }
  const isValid = (text: string): boolean =>
    kind === 'float'
      ? text.trim() !== '' && Number.isFinite(Number(text))
      : (kind === 'signed' ? /^\s*-?\d+\s*$/ : /^\s*\d+\s*$/).test(text);
  return (
    <input
      className="text-field"
      aria-label={label}
      aria-invalid={typed !== undefined && !isValid(typed)}
      spellCheck={false}
      value={typed ?? spellNumber(value)}
      onChange={({ target: { value: text } }) => {
        setTyped(text);
        if (isValid(text)) onChange(Number(text));
      }}
      onBlur={() => setTyped(undefined)}
    />
  );
}
