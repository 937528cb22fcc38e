import { Notification } from '@jupyterlab/apputils';

const SHOWN_MS = 6_000;

export function tell(text: string, type: Notification.TypeOptions = 'info'): void {
  Notification.emit(`cvlint: ${text}`, type, { autoClose: SHOWN_MS });
}

/** Runs something that the user asked for, and tells them if it fails. */
export async function attempt(action: () => unknown): Promise<void> {
  try {
    await action();
  } catch (error) {
    tell(error instanceof Error ? error.message : String(error), 'warning');
  }
}
