import type { ReactNode } from 'react';

interface PlaceholderProps {
  readonly text: string;
  /** Buttons for what can be done about it. */
  readonly children?: ReactNode;
}

/** Stands where a view would be, and says why it is not. */
export function Placeholder({ text, children }: PlaceholderProps): ReactNode {
  return (
    <div className="empty-note">
      <p>{text}</p>
      {children}
    </div>
  );
}
