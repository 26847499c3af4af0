import { Check, Info, TriangleAlert, X } from 'lucide-react';
import { useEffect, type ReactNode } from 'react';
import { IconButton } from '../controls/IconButton.tsx';
import { notify, useNotice, type Notice } from '../state/notices.ts';

const DONE_VISIBLE_MS = 6000;
const ICONS = { done: Check, info: Info, problem: TriangleAlert };

export function Toast(): ReactNode {
  const notice = useNotice();
  useEffect(() => {
    if (notice?.tone !== 'done') return undefined;
    const timer = setTimeout(() => notify(null), DONE_VISIBLE_MS);
    return () => clearTimeout(timer);
  }, [notice]);
  return <div role={notice?.tone === 'problem' ? 'alert' : 'status'}>{notice && <Message notice={notice} />}</div>;
}

function Message({ notice: { tone, text, action, copyable } }: { readonly notice: Notice }): ReactNode {
  const Icon = ICONS[tone];
  const act = (): void => {
    notify(null);
    action?.run();
  };
  return (
    <div className="floating toast" data-tone={tone}>
      <Icon />
      <p>{text}</p>
      {copyable && (
        <textarea
          className="text-field"
          aria-label="Text to copy"
          rows={1}
          readOnly
          autoFocus
          value={copyable}
          onFocus={(event) => event.target.select()}
        />
      )}
      {action && (
        <button className="text-button" onClick={act}>
          {action.label}
        </button>
      )}
      <IconButton icon={X} label="Dismiss" onClick={() => notify(null)} />
    </div>
  );
}
