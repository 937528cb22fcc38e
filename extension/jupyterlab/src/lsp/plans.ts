import type { Hover, Position, Range } from 'vscode-languageserver-protocol';

import type { Plan } from '../../../protocol';
import type { Connection } from './connection';

/** The plans of a whole file, or with a position those that have a call on its line. */
export async function requestPlans(
  connection: Connection,
  uri: string,
  position?: Position
): Promise<Plan[] | null> {
  const theme = document.body.dataset.jpThemeLight === 'false' ? 'dark' : 'light';
  return connection.request('cvlint/plans', { textDocument: { uri }, position, theme });
}

/** The name at a position, if the server has something to say about it. */
export async function explainedRange(
  connection: Connection,
  uri: string,
  position: Position
): Promise<Range | undefined> {
  const params = { textDocument: { uri }, position };
  return (await connection.request<Hover | null>('textDocument/hover', params))?.range;
}
