import { Component, type ReactNode } from 'react';
import { copyText } from '../state/notices.ts';
import { Placeholder } from './Placeholder.tsx';

interface State {
  readonly error: Error | null;
}

/** A part of the page that throws takes down only itself. */
export class ErrorBoundary extends Component<{ readonly children: ReactNode }, State> {
  override state: State = { error: null };

  static getDerivedStateFromError(error: Error): State {
    return { error };
  }

  override render(): ReactNode {
    const { error } = this.state;
    if (!error) return this.props.children;
    const report = [String(error), error.stack, navigator.userAgent].join('\n');
    return (
      <Placeholder text={`This part of the page failed. Your source is safe. ${String(error)}`}>
        <button className="btn outlined" onClick={() => this.setState({ error: null })}>
          Try again
        </button>
        <button className="text-button" onClick={() => void copyText(report, 'Report copied.')}>
          Copy a report
        </button>
      </Placeholder>
    );
  }
}
