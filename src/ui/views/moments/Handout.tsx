import '../cfg/cfg.css';
import './moments.css';
import './handout.css';
import { Printer, X } from 'lucide-react';
import { Dialog } from 'radix-ui';
import { useEffect, useState, type ReactNode } from 'react';
import type { Answer } from '../../../protocol/index.ts';
import { IconButton } from '../../controls/IconButton.tsx';
import { counted } from '../../controls/words.ts';
import { useSession } from '../../state/session.ts';
import { showHandout } from '../../state/step-through.ts';
import { useFocus } from '../../state/steps.ts';
import { useWorkspace } from '../../state/workspace.ts';
import { Answered } from '../Answered.tsx';
import { momentSequence, stepSequence, type Page, type Sequence } from './handout-pages.ts';
import { HandoutPage } from './HandoutPage.tsx';

const MAX_PAGES = 100;

/** Covers the page with a preview, and is all that the browser prints meanwhile. */
export default function Handout(): ReactNode {
  const sequence = useSequence();
  return (
    <Dialog.Root open onOpenChange={showHandout}>
      <Dialog.Portal>
        <Dialog.Content className="handout" aria-describedby={undefined}>
          <div className="bar handout-controls">
            <Dialog.Title>Handout</Dialog.Title>
            <span className="spacer" />
            <IconButton icon={X} label="Close the handout" onClick={() => showHandout(false)} />
          </div>
          <Answered answer={sequence}>{(ready) => <Pages key={ready.count} sequence={ready} />}</Answered>
        </Dialog.Content>
      </Dialog.Portal>
    </Dialog.Root>
  );
}

function useSequence(): Answer<Sequence> | undefined {
  const focus = useFocus();
  const generation = useSession((session) => session.generation);
  const algorithm = useWorkspace((workspace) => workspace.stepThrough?.algorithm);
  const [sequence, setSequence] = useState<Answer<Sequence>>();
  useEffect(() => {
    let wanted = true;
    const load = async (): Promise<Answer<Sequence>> => {
      if (!focus?.functionName) return { unavailable: 'No function has compiled, so there is nothing to print.' };
      return algorithm ? momentSequence(focus, focus.functionName, algorithm) : stepSequence(focus.functionName);
    };
    void load().then((loaded) => wanted && setSequence(loaded));
    return () => void (wanted = false);
  }, [focus, algorithm, generation]);
  return sequence;
}

function Pages({ sequence }: { readonly sequence: Sequence }): ReactNode {
  const { unit, count } = sequence;
  const [from, setFrom] = useState('1');
  const [to, setTo] = useState(String(Math.min(count, MAX_PAGES)));
  const [namesOnly, setNamesOnly] = useState(useWorkspace.getState().namesOnly);
  const [first, last] = [Number(from), Number(to)];
  const problem = whyNotPrintable(first, last, count);
  const key = `${first} ${last} ${namesOnly}`;
  const [loaded, setLoaded] = useState<{ key: string; sequence: Sequence; pages: Page[] }>();
  useEffect(() => {
    let wanted = !problem;
    const load = async (): Promise<void> => {
      const pages: Page[] = [];
      for (let index = first - 1; index < last && wanted; index++) pages.push(await sequence.page(index, namesOnly));
      if (wanted) setLoaded({ key, sequence, pages });
    };
    void load();
    return () => void (wanted = false);
  }, [sequence, first, last, namesOnly, key, problem]);
  const pages = loaded?.key === key && loaded.sequence === sequence ? loaded.pages : undefined;

  const field = (label: string, value: string, set: (value: string) => void): ReactNode => (
    <label>
      {label}{' '}
      <input
        className="text-field"
        type="number"
        min={1}
        max={count}
        value={value}
        onChange={(event) => set(event.target.value)}
      />
    </label>
  );
  return (
    <>
      <div className="handout-controls handout-range">
        {field(`From ${unit}`, from, setFrom)}
        {field('to', to, setTo)}
        <span className="muted">of {count}</span>
        {sequence.codeIsOptional && (
          <label>
            <input type="checkbox" checked={namesOnly} onChange={(event) => setNamesOnly(event.target.checked)} /> Names
            only
          </label>
        )}
        <span className="spacer" role="status">
          {problem ?? (pages ? '' : 'Drawing…')}
        </span>
        <button className="btn outlined" disabled={!pages} onClick={() => print()}>
          <Printer />
          Print{pages && ` ${counted(pages.length, 'page')}`}
        </button>
      </div>
      <div className="handout-pages" role="group" aria-label="Pages" tabIndex={0}>
        {pages?.map((page) => (
          <HandoutPage key={page.heading} page={page} />
        ))}
      </div>
    </>
  );
}

function whyNotPrintable(first: number, last: number, count: number): string | undefined {
  const isRange = Number.isInteger(first) && Number.isInteger(last) && 1 <= first && first <= last && last <= count;
  if (!isRange) return `Choose a range from 1 to ${count}.`;
  return last - first >= MAX_PAGES ? `A handout has at most ${MAX_PAGES} pages. Print it in parts.` : undefined;
}
